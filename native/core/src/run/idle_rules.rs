//! Explains, after a failure, why rules did not fire.

use statebridge_protocol::{Cause, Failure, Rule, Scenario, SnapshotParams};

use super::rules::awaited;
use crate::actions;
use crate::context::{ActionContext, MatchPolicy, Owner};
use crate::scene::{self, Freshness};

/// Each takes a complete scan.
const RULES_EXAMINED: usize = 20;
const CONTROLS_LISTED: usize = 8;

/// Lines that name the rules whose target was never there, with any near name, and what could be pressed instead.
pub(super) async fn never_matched(cx: &ActionContext<'_>, scenario: &Scenario, cause: Cause) -> Vec<String> {
    use Cause::*;
    let is_stuck = matches!(cause, Timeout | Stalled);
    if !is_stuck && !matches!(cause, Absent | Inactive | Transparent | OffScreen | Disabled | Covered | Mismatch) {
        return Vec::new();
    }
    let latches = cx.frames.latches;
    let of_step = scenario.steps[cx.results.step()].action.spec().rules;
    let rules = [(Owner::Step, of_step), (Owner::Scenario, &scenario.rules)].into_iter().flat_map(|(owner, rules)| {
        rules.iter().enumerate().filter(move |(index, _)| !latches.has_matched(latches.id(owner, *index)))
    });
    let (mut lines, mut without_hint) = (Vec::new(), Vec::new());
    let selectors = rules.filter_map(|(_, rule)| Some((rule, awaited(rule.action.spec().target)?)));
    for (number, (rule, selector)) in selectors.enumerate() {
        if !cx.scene.select(selector, Freshness::Cached).await.is_empty() {
            continue;
        }
        let absence = if number < RULES_EXAMINED { Some(cx.scene.absence(selector, false).await) } else { None };
        // While `when` does not hold, nothing looks for the target.
        let verb = if rule.when.is_some() { "fired" } else { "matched" };
        match absence.filter(|it| it.message != format!("{selector} is absent")) {
            Some(absence) => lines.push(format!("rule `{}` never {verb}: {}", rule.title(), absence.message)),
            None => without_hint.push(format!("`{}`", rule.title())),
        }
    }
    if !without_hint.is_empty() {
        lines.push(format!("these rules never matched: {}", without_hint.join(", ")));
    }
    if !lines.is_empty() || is_stuck && !of_step.is_empty() {
        lines.push(pressable(cx).await);
    }
    lines
}

async fn pressable(cx: &ActionContext<'_>) -> String {
    let elements =
        scene::snapshot(cx.scene, SnapshotParams { clickable: true, detailed: false }).await.elements.into_iter();
    let selectors = elements.filter(|it| it.clickable == Some(true)).filter_map(|it| Some(it.selector?.to_string()));
    match Vec::from_iter(selectors).as_slice() {
        [] => "there is no control that a player could press".into(),
        all if all.len() <= CONTROLS_LISTED => format!("a player could press {}", all.join(", ")),
        all => format!("a player could press {} and more", all[..CONTROLS_LISTED].join(", ")),
    }
}

/// A line for each rule whose target is there, on why it does not fire. Needs a complete scan first.
pub(super) async fn why_rules_hold_back(
    cx: &ActionContext<'_>,
    owner: Owner,
    rules: &[Rule],
) -> Result<Vec<String>, Failure> {
    let mut lines = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let (spec, id) = (rule.action.spec(), cx.frames.latches.id(owner, index));
        if let Some(selector) = awaited(spec.target)
            && cx.scene.select(selector, Freshness::Verified).await.is_empty()
        {
            continue;
        }
        let reason =
            match (&rule.when, cx.targets.resolve(spec.target, spec.button, MatchPolicy::Topmost, |_| true).await) {
                (Some(when), _) if !cx.conditions.holds(when, Freshness::Verified).await? => {
                    format!("its `when` does not hold: {}", cx.conditions.why_not(when).await?.message)
                }
                (_, Err(error)) => cx.targets.explain(error, awaited(spec.target)).await.message,
                (_, Ok(target)) if cx.frames.latches.allows(id, rule, target.node(), cx.engine.now()) => {
                    match spec.call.map(|call| actions::prepare_call(cx, call)) {
                        Some(Err(error)) => cx.targets.explain(error, None).await.message,
                        _ => "it is ready to fire".into(),
                    }
                }
                (_, Ok(target)) => match target.node().map(|node| cx.scene.path(node)) {
                    Some(path) => format!("it already fired on {path}, which is still there (`every` would repeat it)"),
                    None => "it already fired (`every` would repeat it)".into(),
                },
            };
        lines.push(format!("rule `{}`: {reason}", rule.title()));
    }
    Ok(lines)
}
