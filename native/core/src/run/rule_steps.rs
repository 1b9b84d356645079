//! The later steps of a rule that has `steps`. No other rule fires during them.

use statebridge_protocol::{Action, Condition, Failure, Rule, Step};

use super::waits;
use crate::actions::{self, Origin};
use crate::context::{ActionContext, ActionError, ActionResult, MatchPolicy, is_missing};

/// Any failure is final, since the game has had the first step.
pub(super) async fn play(cx: &ActionContext<'_>, rule: &Rule) -> ActionResult {
    for step in &rule.later_steps {
        let outcome =
            async { play_one(cx, rule, step).await.map_err(|error| error.after_timeout(cx.frames.timeout())) };
        match cx.frames.with_timeout(step.timeout, outcome).await {
            Err(ActionError::Failed(Failure { cause, .. })) if step.optional && is_missing(cause) => {}
            outcome => outcome.map_err(|error| error.with_prefix(&format!("at `{}`", step.action)))?,
        }
    }
    Ok(())
}

async fn play_one(cx: &ActionContext<'_>, rule: &Rule, Step { action, .. }: &Step) -> ActionResult {
    let spec = action.spec();
    let try_once = async || {
        let target = cx.targets.resolve(spec.target, spec.button, MatchPolicy::Topmost, |_| true).await?;
        let origin = Origin { rule: Some(rule), is_later_step: true, is_of_step: false };
        actions::perform(cx, action, &target, origin).await.outcome
    };
    match action {
        Action::Wait(span) => waits::wait(cx, &[], *span).await,
        Action::Expect(condition) => expect(cx, condition).await,
        _ => cx.retry_until_timeout(spec.target.selector(), async || Ok(false), try_once).await,
    }
}

async fn expect(cx: &ActionContext<'_>, condition: &Condition) -> ActionResult {
    while !cx.conditions.surely_holds(condition).await? {
        if cx.frames.is_late() {
            return waits::check_last_time(cx, condition).await;
        }
        cx.frames.end_frame().await?;
    }
    Ok(())
}
