//! What an action works with, and the one loop that tries it until it succeeds or its step runs out of time.

mod budgets;
mod conditions;
mod error;
mod error_logs;
mod explain;
mod frames;
mod latches;
mod negative_checks;
mod pace;
mod respelling;
mod results;
mod stillness;
mod targets;

use crate::Pointer;
use crate::clock::Deadline;
pub(crate) use conditions::Conditions;
pub(crate) use error::{ActionError, ActionResult, is_missing};
pub(crate) use frames::{ConditionWatch, Frames};
pub(crate) use latches::{Latches, Owner, RuleId};
pub(crate) use results::Results;
use statebridge_protocol::HostTask;
use statebridge_protocol::Resumption;
use statebridge_protocol::Span;
use std::cell::RefCell;
pub(crate) use targets::{MatchPolicy, ResolvedTarget, Targets};

use crate::engine::Engine;
use crate::game::Game;
use crate::input::{Input, RouteCaps};
use crate::scene::{HitTester, Scene};
use crate::{Job, NodeId, RequestId};
use statebridge_protocol::{Cause, Failure, Selector};
use std::cell::Cell;

/// Telling that a selector is ambiguous takes a raycast for each match, so it is not done in every frame.
const FRAMES_BETWEEN_AMBIGUOUS_TRIES: u64 = 6;
const CLIENT_TIMEOUT: Span = Span::Real(120.0);

#[derive(Clone, Copy)]
pub(crate) struct ActionContext<'a> {
    pub engine: &'a Engine,
    pub input: &'a Input,
    pub scene: &'a Scene,
    pub hit_tester: &'a HitTester<'a>,
    pub targets: &'a Targets<'a>,
    pub conditions: &'a Conditions<'a>,
    pub frames: &'a Frames<'a>,
    pub results: &'a Results<'a>,
    /// The line of the log from which `log` conditions search.
    pub action_log_mark: &'a Cell<Option<u64>>,
    /// The client's answer to a suspension, once it has come.
    pub resumption: &'a RefCell<Option<Resumption>>,
    pub route: RouteCaps,
    /// What makes the gesture.
    pub pointer: Pointer,
    /// The action is a rule of `play`, and holds its input only until that step's `until` is met.
    pub ends_with_step: bool,
}

/// One try of an action.
pub(crate) struct Attempt<T = ()> {
    pub outcome: ActionResult<T>,
    /// A pointer or a key went down, whatever came of it.
    pub delivered: bool,
}

/// Lends `work` the context of a job.
pub(crate) async fn with_context<T>(
    game: &Game,
    request_id: RequestId,
    job: &Job,
    work: impl AsyncFnOnce(&ActionContext<'_>) -> T,
) -> T {
    let Game { engine, input, scene, action_log_mark, resumption, .. } = game;
    let hit_tester = &HitTester::new(scene);
    let targets = &Targets::new(engine, scene, hit_tester);
    let conditions = &Conditions::new(game, targets);
    let results = &Results::new(game, request_id, job);
    let frames = &Frames::new(game, job, conditions, results);
    let route = RouteCaps::of(job.params.scenario.input.unwrap_or_default());
    let ends_with_step = false;
    let cx = ActionContext {
        engine,
        input,
        scene,
        hit_tester,
        targets,
        conditions,
        frames,
        results,
        action_log_mark,
        resumption,
        route,
        pointer: route.pointer,
        ends_with_step,
    };
    work(&cx).await
}

impl ActionContext<'_> {
    pub async fn attempt<T>(&self, action: impl Future<Output = ActionResult<T>>) -> Attempt<T> {
        let presses = self.input.presses();
        let outcome = action.await;
        Attempt { outcome, delivered: self.input.presses() > presses }
    }

    /// Tries `action` once a frame, except in frames in which `fire_rules` fires one. Once the step is late, the scene is
    /// read afresh for a last try, whose error comes back as [`ActionError::NotYet`], explained in terms of `subject`.
    pub async fn retry_until_timeout<T>(
        &self,
        subject: Option<&Selector>,
        fire_rules: impl AsyncFn() -> ActionResult<bool>,
        action: impl AsyncFn() -> ActionResult<T>,
    ) -> ActionResult<T> {
        let (mut next_try, mut failed_press) = (0, None);
        loop {
            let is_last = self.frames.is_late();
            if is_last {
                self.targets.refresh().await;
            } else if fire_rules().await? {
                continue;
            }
            let frame = self.engine.frame();
            if frame >= next_try || is_last {
                let Attempt { outcome, delivered } = self.attempt(action()).await;
                match outcome {
                    Err(error) if is_last && !error.is_final() => {
                        let failure = self.engine.spread(self.targets.explain(error, subject)).await;
                        // A target that went away under the pointer was there, and is not to be skipped.
                        let vanished = failed_press.filter(|_| is_missing(failure.cause));
                        let failure = vanished.map_or(failure, |it| Failure { cause: Cause::Mismatch, ..it });
                        return Err(ActionError::NotYet(failure));
                    }
                    Err(ActionError::NotYet(failure)) if delivered => failed_press = Some(failure),
                    Err(ActionError::Ambiguous(_)) => next_try = frame + FRAMES_BETWEEN_AMBIGUOUS_TRIES,
                    Err(error) if !error.is_final() => {}
                    outcome => return outcome,
                }
            }
            if self.frames.last_ended() <= Some(frame) {
                self.frames.end_frame().await?;
            }
        }
    }

    /// Retries the later part of an action that the game has had some of. No rule fires, and a failure is final.
    pub async fn finish<T>(
        &self,
        subject: Option<&Selector>,
        part: impl AsyncFn() -> ActionResult<T>,
    ) -> ActionResult<T> {
        match self.retry_until_timeout(subject, async || Ok(false), part).await {
            Err(error) => Err(self.targets.to_fatal(error, subject).await),
            done => done,
        }
    }

    /// Lets frames pass until the client has done its part of the step.
    pub async fn suspend(&self, task: HostTask) -> ActionResult<Resumption> {
        let (limit, _pace) = (Deadline::new(self.engine.now(), CLIENT_TIMEOUT), self.frames.pace.real_speed());
        self.resumption.take();
        self.results.suspend(task);
        while !limit.has_passed(&self.engine.now()) {
            self.frames.end_frame().await?;
            if let Some(answer) = self.resumption.take() {
                return Ok(answer);
            }
        }
        Err(Failure::new(Cause::Bridge, format!("the client did not resume the run within {CLIENT_TIMEOUT}")).into())
    }

    /// The one visible match of a selector other than the action's target.
    pub async fn other_object(&self, selector: &Selector) -> ActionResult<NodeId> {
        match self.targets.only_visible(selector).await {
            // The retry loop would explain it in terms of the target.
            Err(error) if self.frames.is_late() => {
                Err(ActionError::NotYet(self.targets.explain(error, Some(selector)).await))
            }
            node => node,
        }
    }
}
