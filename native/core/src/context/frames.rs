//! Letting frames pass during a step: its deadline, and what is checked in each frame whatever else is under way.

use std::cell::{Cell, RefCell};

use statebridge_protocol::{Cause, Condition, Failure, Span};

use super::budgets::Budgets;
use super::conditions::Conditions;
use super::error::{ActionError, ActionResult};
use super::error_logs::ErrorLogs;
use super::latches::Latches;
use super::negative_checks::NegativeChecks;
use super::pace::Pace;
use super::results::Results;
use crate::clock::{DEFAULT_TIMEOUT, Deadline, Now};
use crate::engine::Engine;
use crate::game::Game;
use crate::scene::Scene;
use crate::{Job, Phase};

/// A condition that is checked in every frame, even while a rule's gesture is under way.
#[derive(Clone, Copy)]
pub(crate) enum ConditionWatch {
    /// The step waits for its condition.
    Until,
    /// That was seen to hold.
    Met,
    /// It must go on holding.
    Stays,
}

pub(crate) struct Frames<'a> {
    engine: &'a Engine,
    scene: &'a Scene,
    job: &'a Job,
    conditions: &'a Conditions<'a>,
    results: &'a Results<'a>,
    pub error_logs: RefCell<ErrorLogs<'a>>,
    pub negative_checks: NegativeChecks<'a>,
    pub latches: &'a Latches,
    pub pace: Pace,
    pub budgets: Budgets<'a>,
    deadline: Cell<Deadline>,
    last_ended: Cell<Option<u64>>,
    /// That of the step that is playing.
    condition: Cell<Option<&'a Condition>>,
    pub watch: Cell<ConditionWatch>,
}

impl<'a> Frames<'a> {
    pub fn new(game: &'a Game, job: &'a Job, conditions: &'a Conditions<'a>, results: &'a Results<'a>) -> Self {
        let Game { engine, scene, latches, .. } = game;
        let since = if !job.is_run() { engine.shared.lock().logs.end() } else { engine.shared.lock().judged };
        Self {
            engine,
            scene,
            job,
            conditions,
            results,
            error_logs: RefCell::new(ErrorLogs::new(&job.params.scenario.logs, since)),
            negative_checks: NegativeChecks::new(job, conditions, results),
            latches,
            pace: Pace::default(),
            budgets: Budgets::new(engine, &job.params.scenario, results),
            deadline: Cell::new(Deadline::new(engine.now(), DEFAULT_TIMEOUT)),
            last_ended: Cell::default(),
            condition: Cell::default(),
            watch: Cell::new(ConditionWatch::Until),
        }
    }

    /// Starts the step's timeout and, if it has a condition, checks that for the first time.
    pub async fn begin_step(&self, index: usize) -> ActionResult {
        let scenario = &self.job.params.scenario;
        let step = &scenario.steps[index];
        let mut deadline =
            Deadline::new(self.engine.now(), step.timeout.or(scenario.timeout).unwrap_or(DEFAULT_TIMEOUT));
        step.action.spec().condition.into_iter().for_each(|condition| {
            condition.walk(&mut |part| {
                if let Condition::Stable(stable) = part {
                    deadline.postpone(stable.span)
                }
            })
        });
        self.deadline.set(deadline);
        self.budgets.begin_step(step).await.map_err(ActionError::RunFailed)?;
        self.negative_checks.watch().await;
        self.condition.set(step.action.spec().condition);
        self.watch.set(ConditionWatch::Until);
        self.check_watch().await.map_err(ActionError::RunFailed)
    }

    pub fn end_step(&self) {
        self.condition.set(None);
        self.latches.forget_step();
    }

    /// Gives `work` a timeout of its own, by default the scenario's. The step's goes on running.
    pub async fn with_timeout<T>(&self, timeout: Option<Span>, work: impl Future<Output = T>) -> T {
        let limit = timeout.or(self.job.params.scenario.timeout).unwrap_or(DEFAULT_TIMEOUT);
        let of_step = self.deadline.replace(Deadline::new(self.engine.now(), limit));
        let outcome = work.await;
        self.deadline.set(of_step);
        outcome
    }

    /// Waits for the end of a frame: the next from [`Phase::Observe`], otherwise this one.
    pub async fn end_frame(&self) -> ActionResult {
        self.engine.next(Phase::Observe).await;
        self.last_ended.set(Some(self.engine.frame()));
        self.error_logs.borrow_mut().collect(self.engine, Some(self.results.step())).map_err(ActionError::RunFailed)?;
        self.budgets.end_frame().await.map_err(ActionError::RunFailed)?;
        self.latches.release_ended(self.scene).await;
        self.negative_checks.watch().await;
        self.results.take_video_frame_if_due().await;
        self.check_watch().await.map_err(ActionError::RunFailed)?;
        if self.job.params.turbo {
            self.pace.slow_down(self.engine, self.deadline.get().awaits_real_time(&self.engine.now())).await;
        }
        Ok(())
    }

    /// The frame that [`Self::end_frame`] last waited for. Work that is spread lets others pass besides.
    pub fn last_ended(&self) -> Option<u64> {
        self.last_ended.get()
    }

    /// Waits for the start of the next frame, from any phase. Ends in [`Phase::Act`].
    pub async fn next_act(&self) -> ActionResult {
        if self.engine.phase() != Phase::Observe {
            self.end_frame().await?;
        }
        self.results.keep_screen_before_action().await;
        self.engine.next(Phase::Act).await;
        Ok(())
    }

    async fn check_watch(&self) -> Result<(), Failure> {
        let (conditions, Some(condition)) = (self.conditions, self.condition.get()) else { return Ok(()) };
        match self.watch.get() {
            ConditionWatch::Until if conditions.surely_holds(condition).await? => self.watch.set(ConditionWatch::Met),
            ConditionWatch::Stays
                if conditions.surely_holds(condition).await? || conditions.holds_after_scan(condition).await? =>
            {
                self.negative_checks.try_near_names().await?;
            }
            ConditionWatch::Stays => {
                let failure = conditions.why_not(condition).await?;
                return Err(Failure { message: format!("it held at first, but then {}", failure.message), ..failure });
            }
            ConditionWatch::Until | ConditionWatch::Met => {}
        }
        Ok(())
    }

    /// Whether the step's condition was seen to hold.
    pub fn is_met(&self) -> bool {
        matches!(self.watch.get(), ConditionWatch::Met)
    }

    pub fn timeout(&self) -> Span {
        self.deadline.get().limit
    }

    pub fn is_late(&self) -> bool {
        self.deadline.get().has_passed(&self.engine.now())
    }

    /// Moves the deadline on by the time since `before`, which went into `span`.
    pub fn extend_deadline(&self, before: &Now, span: Span) {
        let mut deadline = self.deadline.get();
        deadline.extend(before, &self.engine.now(), span);
        self.deadline.set(deadline);
    }

    /// How much of `span` has passed. `before` is when the caller last asked.
    pub fn span_progress(&self, start: &Now, before: &Now, span: Span) -> Result<f32, Failure> {
        self.extend_deadline(before, span);
        let now = self.engine.now();
        let progress = now.progress(start, span);
        if progress < 1.0 && self.is_late() {
            let (passed, scale) = (now.at().game_time - start.at().game_time, now.clocks.time_scale);
            let hint = "a span in frames (10f) or real time (2s real) does not depend on it";
            let message = format!("only {passed:.2}s of {span} passed in game time, with timeScale at {scale}; {hint}");
            return Err(Failure::new(Cause::Timeout, message));
        }
        Ok(if progress < 1.0 { (progress as f32).min(0.999_999) } else { 1.0 })
    }
}
