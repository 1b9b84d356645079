//! The steps that let frames pass while rules fire: `wait`, `expect` and `play`. `rules` are the scenario's.

use super::idle_rules::why_rules_hold_back;
use super::rules::fire_rules;
use crate::clock::{DEFAULT_STALL, Deadline};
use crate::context::{ActionContext, ActionError, ActionResult, Owner};
use statebridge_protocol::{Cause, Condition, Failure, Play, Rule, Span};

async fn pass_time(cx: &ActionContext<'_>, rules: &[Rule]) -> ActionResult {
    if fire_rules(cx, Owner::Scenario, rules).await? { Ok(()) } else { cx.frames.end_frame().await }
}

pub(super) async fn wait(cx: &ActionContext<'_>, rules: &[Rule], span: Span) -> ActionResult {
    let (start, _pace) = (cx.engine.now(), cx.frames.pace.for_wait(span));
    let mut before = start;
    while cx.frames.span_progress(&start, &before, span)? < 1.0 {
        before = cx.engine.now();
        pass_time(cx, rules).await?;
    }
    Ok(())
}

pub(super) async fn expect(cx: &ActionContext<'_>, rules: &[Rule], condition: &Condition) -> ActionResult {
    while !cx.frames.is_met() {
        if cx.frames.is_late() {
            return check_last_time(cx, condition).await;
        }
        pass_time(cx, rules).await?;
    }
    Ok(())
}

pub(super) async fn check_last_time(cx: &ActionContext<'_>, condition: &Condition) -> ActionResult {
    if cx.conditions.holds_after_scan(condition).await? {
        return Ok(());
    }
    Err(ActionError::NotYet(cx.engine.spread(cx.conditions.why_not(condition)).await?))
}

pub(super) async fn play(cx: &ActionContext<'_>, rules: &[Rule], play: &Play) -> ActionResult {
    let actions = || cx.results.run.borrow().steps[cx.results.step()].actions;
    let progress = || (actions(), cx.scene.mirror.borrow().text_revision, cx.engine.shared.lock().state_revision);
    let limit = play.stall.unwrap_or(DEFAULT_STALL);
    let (mut last_progress, mut stall) = (progress(), Deadline::new(cx.engine.now(), limit));
    while !cx.frames.is_met() {
        if progress() != last_progress {
            (last_progress, stall) = (progress(), Deadline::new(cx.engine.now(), limit));
        }
        let (late, stalled) = (cx.frames.is_late(), stall.has_passed(&cx.engine.now()));
        if (late || stalled) && cx.conditions.holds_after_scan(&play.until).await? {
            break;
        }
        // After the scan of a stall, a rule gets one more chance at a target that the mirror had missed.
        let fire = async {
            ActionResult::Ok(
                fire_rules(cx, Owner::Scenario, rules).await? || fire_rules(cx, Owner::Step, &play.rules).await?,
            )
        };
        let fired = !late && cx.engine.every_frame(stalled, fire).await?;
        if late || stalled && actions() == last_progress.0 {
            return Err(cx.engine.spread(why_stuck(cx, rules, play, (!late).then_some(limit))).await?.into());
        }
        if !fired {
            let _pace = stall.awaits_real_time(&cx.engine.now()).then(|| cx.frames.pace.real_speed());
            cx.frames.end_frame().await?;
        }
    }
    Ok(())
}

async fn why_stuck(
    cx: &ActionContext<'_>,
    rules: &[Rule],
    play: &Play,
    stalled_for: Option<Span>,
) -> Result<Failure, Failure> {
    let unmet = cx.conditions.why_not(&play.until).await?.message;
    let mut rules = why_rules_hold_back(cx, Owner::Scenario, rules).await?;
    rules.extend(why_rules_hold_back(cx, Owner::Step, &play.rules).await?);
    let rules = if rules.is_empty() { "no rule's target is there".into() } else { rules.join("\n") };
    let (cause, opening) = match stalled_for {
        Some(span) => (Cause::Stalled, format!("stalled: no action and no change of text or state for {span}")),
        None => (Cause::Timeout, format!("timed out after {}", cx.frames.timeout())),
    };
    Ok(Failure::new(cause, format!("{opening}\n`until` does not hold: {unmet}\n{rules}")))
}
