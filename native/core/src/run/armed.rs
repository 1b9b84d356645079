//! A connection's rules, which fire between its steps too.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use statebridge_protocol::{ActionRecord, Failure, Rule, RunEvent, limits};

use super::rules::fire_rules;
use crate::Job;
use crate::context::{ActionContext, ActionError, ActionResult, Owner};
use crate::game::Game;

#[derive(Default)]
pub(crate) struct ArmedRules {
    job: RefCell<Option<Rc<Job>>>,
    /// Their job is to end as soon as no rule is firing.
    pub must_yield: Cell<bool>,
    /// None were armed before, so what equal rules have fired on does not count.
    pub(super) are_new: Cell<bool>,
    /// What the connection has yet to hear of. After a failure, no rule fires until it has.
    actions: RefCell<Vec<ActionRecord>>,
    failure: RefCell<Option<Failure>>,
}

impl ArmedRules {
    pub fn set(&self, job: Option<Job>) {
        self.must_yield.set(true);
        let continues = job.as_ref().is_some_and(|job| job.params.continues);
        if self.job.replace(job.map(Rc::new)).is_none() {
            self.are_new.set(!continues);
            drop((self.actions.take(), self.failure.take()));
        }
    }

    /// Their job, unless that may not play now.
    pub fn due(&self, game: &Game) -> Option<Rc<Job>> {
        self.job.borrow().clone().filter(|_| self.failure.borrow().is_none() && !game.lockstep.on.get())
    }

    pub(super) fn has(&self, rule: &Rule) -> bool {
        self.job.borrow().as_ref().is_some_and(|job| job.params.scenario.rules.iter().any(|it| it.is_same(rule)))
    }

    pub(super) async fn fire(&self, cx: &ActionContext<'_>, job: &Job) -> ActionResult {
        let scenario = &job.params.scenario;
        cx.scene.set_notation(scenario.numbers.as_ref().map(|numbers| numbers.locale.notation));
        while !self.must_yield.get() {
            if !cx.frames.with_timeout(None, fire_rules(cx, Owner::Scenario, &scenario.rules)).await? {
                cx.frames.end_frame().await?;
            }
        }
        Ok(())
    }

    pub(super) fn keep(&self, new_actions: Vec<ActionRecord>, failure: Option<Failure>) {
        let mut actions = self.actions.borrow_mut();
        actions.extend(new_actions);
        actions.truncate(limits::RECORDED_ACTIONS);
        self.failure.replace(failure);
    }

    /// Counts what they did towards the job that is beginning.
    pub(super) fn hand_over(&self, cx: &ActionContext<'_>) -> ActionResult {
        self.actions.take().into_iter().for_each(|action| cx.results.emit(RunEvent::Action { action: action.into() }));
        self.failure.take().map_or(Ok(()), |failure| Err(ActionError::RunFailed(failure)))
    }
}
