//! Rules: actions that fire by themselves, once each time their target appears.

use statebridge_protocol::{Cause, Failure, Gesture, Rule, Selector, TargetSpec};

use super::rule_steps;
use crate::actions::{self, Origin};
use crate::context::{ActionContext, ActionError, ActionResult, Attempt, MatchPolicy, Owner, RuleId};
use crate::scene::Freshness;
use crate::{Fact, Op};

/// Fires the first rule that can. Returns whether any took up the frame.
pub(super) async fn fire_rules(cx: &ActionContext<'_>, owner: Owner, rules: &[Rule]) -> ActionResult<bool> {
    for (index, rule) in rules.iter().enumerate() {
        let id = cx.frames.latches.id(owner, index);
        let is_due = cx.engine.spread(is_due(cx, id, rule)).await;
        let frame = cx.engine.frame();
        match if let Ok(true) = is_due { fire(cx, id, rule).await } else { is_due.map(drop) } {
            Err(ActionError::Failed(failure)) => {
                let message = format!("rule `{}`: {}", rule.title(), failure.message);
                return Err(ActionError::RunFailed(Failure { message, source: rule.source.clone(), ..failure }));
            }
            Err(error @ ActionError::RunFailed(_)) => return Err(error),
            _ if cx.engine.frame() != frame => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}

/// What a rule waits for. One that searches for its target waits for nothing.
pub(super) fn awaited(target: TargetSpec<'_>) -> Option<&Selector> {
    target.selector().filter(|_| !matches!(target, TargetSpec::Search(_)))
}

/// Rules spend most frames waiting for a target that is absent or disabled, which this tells cheaply.
async fn may_fire(cx: &ActionContext<'_>, id: RuleId, rule: &Rule, target: TargetSpec<'_>) -> bool {
    let allows = |node| cx.frames.latches.allows(id, rule, node, cx.engine.now());
    let Some(selector) = awaited(target) else { return allows(None) };
    let mut nodes = cx.scene.select(selector, Freshness::Cached).await;
    if !nodes.is_empty() {
        cx.frames.latches.note_match(id);
    }
    nodes.retain(|node| allows(Some(*node)));
    if nodes.is_empty() || !matches!(target, TargetSpec::Reach(Gesture::Press, ..)) {
        return !nodes.is_empty();
    }
    let answers = cx.engine.ask_each(nodes.into_iter().map(Op::IsDisabled)).await;
    answers.iter().any(|facts| !facts.contains(&Fact::Yes))
}

/// By the mirror alone.
async fn is_due(cx: &ActionContext<'_>, id: RuleId, rule: &Rule) -> ActionResult<bool> {
    let (spec, latches) = (rule.action.spec(), &cx.frames.latches);
    spec.call.map_or(Ok(()), |call| actions::check_command_spelling(cx, call))?;
    if let Some(when) = &rule.when
        && !cx.conditions.holds(when, Freshness::Cached).await?
    {
        latches.release(id);
        return Ok(false);
    }
    Ok(may_fire(cx, id, rule, spec.target).await)
}

async fn fire(cx: &ActionContext<'_>, id: RuleId, rule: &Rule) -> ActionResult {
    let (spec, latches) = (rule.action.spec(), &cx.frames.latches);
    let allows = |node| latches.allows(id, rule, node, cx.engine.now());
    let target = cx.targets.resolve(spec.target, spec.button, MatchPolicy::Topmost, |node| allows(Some(node))).await?;
    if let Some(when) = &rule.when
        && !cx.engine.every_frame(true, cx.conditions.surely_holds(when)).await?
    {
        return Ok(());
    }
    if let Some(max) = rule.max.filter(|max| latches.times_fired(id) >= *max) {
        let on = target.node().map(|node| format!(", on {}", cx.scene.path(node))).unwrap_or_default();
        return Err(
            Failure::new(Cause::RuleMax, format!("it would fire more than its `max` of {max} times{on}")).into()
        );
    }
    let mut activations = 0;
    if let Some(node) = target.node() {
        cx.engine.ask(Op::CountActivations(node)).await;
        activations = cx.scene.status(node).await.map_or(0, |state| state.status.activations);
    }
    let (at, is_of_step) = (cx.engine.now(), id.0 == Owner::Step);
    let first = &ActionContext { ends_with_step: is_of_step && spec.span.is_some(), ..*cx };
    let origin = Origin { rule: Some(rule), is_later_step: false, is_of_step };
    // What a rule's command returns must not be taken for the value of the step.
    let value = cx.results.step_value();
    // Boxed, since most frames fire nothing and should not move a future of this size.
    let Attempt { outcome, delivered } = Box::pin(actions::perform(first, &rule.action, &target, origin)).await;
    if outcome.is_ok() || delivered {
        latches.count_firing(id);
    }
    // A press that was interrupted is tried again: at once, or when `every` allows.
    if outcome.is_ok() || delivered && rule.every.is_some() {
        latches.hold(id, target.node(), at, activations);
    }
    outcome?;
    // The action itself may have put the target away, for this frame only.
    latches.release_ended(cx.scene).await;
    if !rule.later_steps.is_empty() {
        Box::pin(rule_steps::play(cx, rule)).await?;
    }
    cx.results.update_step(|step| step.value = value);
    Ok(())
}
