//! One step from start to verdict. In each frame: the step's condition, the scenario's rules, then the step's action or
//! rules.

use statebridge_protocol::{Action, Cause, Effect, Failure, Rule, Scenario, Status};

use super::rules::fire_rules;
use super::waits;
use crate::actions::{self, Origin};
use crate::context::{ActionContext, ActionError, ActionResult, ConditionWatch, MatchPolicy, Owner, is_missing};

pub(super) async fn play_step(cx: &ActionContext<'_>, scenario: &Scenario, index: usize) -> ActionResult {
    let (step, rules) = (&scenario.steps[index], &scenario.rules[..]);
    cx.results.begin_step(index);
    cx.scene.set_notation(step.numbers.as_ref().or(scenario.numbers.as_ref()).map(|numbers| numbers.locale.notation));
    cx.targets.other_text_is_absent.set(step.optional && !matches!(step.action, Action::Expect(_)));
    if let Some(name) = step.action.remembered_names().find(|name| {
        !cx.scene.numbers.remembered_texts.borrow().contains_key(*name)
            && !cx.scene.numbers.remembered.borrow().contains_key(*name)
    }) {
        return Err(Failure::new(Cause::Mismatch, format!("nothing is remembered as `{name}`")).into());
    }
    cx.frames.begin_step(index).await?;

    let outcome = match &step.action {
        Action::Wait(span) => waits::wait(cx, rules, *span).await,
        Action::Expect(condition) => waits::expect(cx, rules, condition).await,
        Action::Play(play) => waits::play(cx, rules, play).await,
        action => act(cx, rules, action).await,
    };
    let outcome = outcome.map_err(|error| error.after_timeout(cx.frames.timeout()));
    let status = match outcome {
        Err(ActionError::Failed(Failure { cause, message, .. })) if step.optional && is_missing(cause) => {
            cx.results.update_step(|result| (result.cause, result.message) = (Some(cause), Some(message)));
            Status::Skipped
        }
        outcome => {
            outcome?;
            if let Some(span) = step.stays {
                cx.frames.watch.set(ConditionWatch::Stays);
                let _pace = cx.frames.pace.real_speed();
                waits::wait(cx, rules, span).await?;
            }
            cx.frames.negative_checks.judge().await?;
            Status::Passed
        }
    };
    cx.frames.budgets.end_step().await?;
    cx.frames.end_step();
    cx.results.end_step(status);
    Ok(())
}

async fn act(cx: &ActionContext<'_>, rules: &[Rule], action: &Action) -> ActionResult {
    let spec = action.spec();
    let rules = if spec.effect == Effect::Report { &[] } else { rules };
    // With no rules to hold up, a click that turns out to be covered loses only a frame.
    cx.targets
        .defers_raycast
        .set(rules.is_empty() && cx.results.is_single_step() && matches!(action, Action::Click(_)));
    let try_once = async || {
        let target = cx.targets.resolve(spec.target, spec.button, MatchPolicy::Refuse, |_| true).await?;
        actions::perform(cx, action, &target, Origin { is_of_step: true, ..Origin::default() }).await.outcome
    };
    let try_once = async || try_once().await.inspect_err(|error| cx.results.note_wait(error));
    cx.retry_until_timeout(spec.target.selector(), async || fire_rules(cx, Owner::Scenario, rules).await, try_once)
        .await
}
