//! Lays a recording out as steps and rules.
//!
//! A click is a step unless the user has made it a rule. Where such clicks repeat the same controls between dialogs,
//! the stretch becomes a `play` step; all others become rules of the scenario.

use std::collections::BTreeSet;
use std::ops::Range;

use statebridge_protocol::{Action, Condition, Play, Rule, Scenario, Span, Step};

use super::{Click, Draft, Entry, Press, Recording, last_name};

/// Presses of one control, and kinds of dialog, from which a stretch is taken for a loop.
const LOOP_PRESSES: usize = 3;
const LOOP_DIALOGS: usize = 2;
const SECONDS_PER_LOOP_ACTION: f64 = 3.0;
const USUAL_TIMEOUT: f64 = 10.0;

pub fn draft(recording: &Recording) -> Draft {
    let entries = &recording.entries;
    let is_chosen = |press: &Press| recording.rules.contains(&press.selector);
    let (mut steps, mut advice, mut answers, mut waited) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
    let mut has_added_waits = false;
    for stretch in stretches(entries, is_chosen) {
        let played = &entries[stretch.clone()];
        let looped = is_loop(played);
        if looped {
            if let Some(until) = end_of_loop(recording, stretch.clone()) {
                answers.extend(presses(played).filter(|press| press.dialog.is_some()));
                steps.push(play(played, until));
                steps.extend(played.iter().filter(|entry| entry.is_note()).map(|entry| entry.step.clone()));
                continue;
            }
            advice.push("a loop is replayed click by click, as nothing tells when it is over; `expect` its end".into());
        }
        for (index, entry) in stretch.zip(played) {
            waited += entry.waited;
            match entry.press.as_ref().filter(|press| is_chosen(press) && (!looped || press.dialog.is_some())) {
                Some(press) => answers.push(press),
                None => {
                    steps.push(with_waits_added(entry, &mut waited));
                    steps.extend(closing(entry, &entries[index + 1..]).inspect(|_| has_added_waits = true));
                }
            }
        }
    }
    if !entries.iter().any(|entry| matches!(entry.step.action, Action::Expect(_))) {
        advice.push("nothing is checked; end with an `expect` of what the flow should lead to".into());
    }
    if entries.iter().rfind(|entry| !entry.is_note()).and_then(|entry| entry.press.as_ref()).is_some_and(is_chosen) {
        advice.push("a run does not wait for a rule after its last step; end with an `expect`".into());
    }
    let scenario = Scenario { rules: rules(answers.into_iter()), steps, ..recording.header.clone() };
    Draft { scenario, advice, has_added_waits, clicks: clicks(recording), ..Draft::default() }
}

/// Runs of the presses that `joins` accepts, with the notes among them, and each other entry by itself.
fn stretches(entries: &[Entry], joins: impl Fn(&Press) -> bool) -> Vec<Range<usize>> {
    let joins = |entry: &Entry| entry.is_note() || entry.press.as_ref().is_some_and(&joins);
    let mut next = 0;
    let place = |chunk: &[Entry]| {
        next += chunk.len();
        next - chunk.len()..next
    };
    entries.chunk_by(|a, b| joins(a) && joins(b)).map(place).collect()
}

fn clicks(recording: &Recording) -> Vec<Click> {
    let (entries, dialogs) = (&recording.entries, dismissed_dialogs(recording));
    let answers = |press: &Press| press.dialog.as_ref().is_some_and(|answer| dialogs.contains(&*answer.path));
    let repeats = |press: &Press| {
        let same = || presses(entries).filter(|other| other.selector == press.selector);
        press.dialog.is_none() && same().count() > 1 && same().any(|other| other.rearmed)
    };
    let routines = stretches(entries, |press| answers(press) || repeats(press)).into_iter().map(|it| &entries[it]);
    let looped: Vec<_> = routines.filter(|it| is_loop(it)).flat_map(presses).map(|press| &press.selector).collect();
    let mut clicks: Vec<Click> = Vec::new();
    for press in presses(entries) {
        let (selector, is_rule) = (press.selector.to_string(), recording.rules.contains(&press.selector));
        if clicks.iter().all(|click| click.selector != selector) {
            clicks.push(Click { selector, is_rule, may_vary: answers(press) || looped.contains(&&press.selector) });
        }
    }
    clicks
}

/// Waits for an answered dialog to go, as the user did. Otherwise the next check would see the screen before the game
/// has finished with the answer, and the next press would meet the dialog that is still fading.
fn closing(entry: &Entry, later: &[Entry]) -> Option<Step> {
    let press = entry.press.as_ref().filter(|it| it.left && it.dialog.is_some() && it.selector.nth.is_none())?;
    let next = later.iter().find(|entry| !entry.is_note())?;
    let is_check = matches!(&next.step.action, Action::Expect(check) if !matches!(check, Condition::Gone(_)));
    (is_check || dialog(next) == dialog(entry)).then(|| Action::Expect(Condition::Gone(press.selector.clone())).into())
}

fn presses(entries: &[Entry]) -> impl Iterator<Item = &Press> {
    entries.iter().filter_map(|entry| entry.press.as_ref())
}

fn dialog(entry: &Entry) -> Option<&str> {
    Some(&entry.press.as_ref()?.dialog.as_ref()?.path)
}

/// The paths of the dialogs that a rule can answer.
fn dismissed_dialogs(recording: &Recording) -> BTreeSet<&str> {
    let entries = &recording.entries;
    // A run ends with its last step, and would not wait for a rule to answer what comes after that.
    let last_step = entries.iter().rposition(|entry| dialog(entry).is_none() && !entry.is_note());
    let mut dialogs: BTreeSet<_> = entries.iter().filter_map(dialog).collect();
    dialogs.retain(|path| {
        let answers = || entries.iter().enumerate().filter(|(_, entry)| dialog(entry) == Some(path));
        let button = answers().find_map(|(_, entry)| Some(&entry.press.as_ref()?.selector));
        answers().all(|(index, entry)| {
            let Some(Press { selector, dialog: Some(answer), .. }) = &entry.press else { return false };
            let plain = Some(selector) == button && selector.nth.is_none();
            plain && answer.closed && !answer.examined && Some(index) < last_step
        }) && !recording.open.contains_key(*path)
    });
    dialogs
}

fn is_loop(stretch: &[Entry]) -> bool {
    let controls = || presses(stretch).filter(|press| press.dialog.is_none());
    stretch.iter().filter_map(dialog).collect::<BTreeSet<_>>().len() >= LOOP_DIALOGS
        && controls().any(|press| controls().filter(|other| other.selector == press.selector).count() >= LOOP_PRESSES)
}

/// The check that follows the loop, or else that the next control can be pressed, if it never could during the loop.
fn end_of_loop(recording: &Recording, stretch: Range<usize>) -> Option<Condition> {
    match recording.entries.get(stretch.end)? {
        Entry { step: Step { action: Action::Expect(check), .. }, .. } => Some(check.clone()),
        Entry { press: Some(press), .. } => {
            let times = recording.pressable.get(&press.path)?;
            (!times.iter().any(|time| stretch.contains(time))).then(|| Condition::Clickable(press.selector.clone()))
        }
        _ => None,
    }
}

fn play(stretch: &[Entry], until: Condition) -> Step {
    let rules = rules(presses(stretch).filter(|press| press.dialog.is_none()));
    let waited: f64 = stretch.iter().map(|entry| entry.waited).sum();
    let seconds = (stretch.len() as f64 * SECONDS_PER_LOOP_ACTION + waited).max(60.0).ceil();
    Step { timeout: Some(Span::Game(seconds)), ..Action::Play(Play { rules, until, stall: None }).into() }
}

/// The step, with time enough for the waits that were left out before it.
fn with_waits_added(entry: &Entry, waited: &mut f64) -> Step {
    let mut step = entry.written();
    if !entry.is_note() {
        let seconds = std::mem::take(waited);
        match step.timeout.unwrap_or(Span::Game(USUAL_TIMEOUT)) {
            Span::Game(given) if seconds >= 1.0 => step.timeout = Some(Span::Game((given + seconds).ceil())),
            _ => {}
        }
    }
    step
}

/// One rule for each selector, in the order of their first use.
fn rules<'a>(presses: impl Iterator<Item = &'a Press>) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for press in presses {
        let action = Action::click(press.selector.clone());
        if rules.iter().all(|rule| rule.action != action) {
            let name = snake_case(last_name(press.dialog.as_ref().map_or(&press.path, |answer| &answer.path)));
            let name =
                Some(name).filter(|name| !name.is_empty() && rules.iter().all(|it| it.name.as_ref() != Some(name)));
            rules.push(Rule { name, ..action.into() });
        }
    }
    rules
}

/// `GotReward(Clone)` becomes `got_reward`.
fn snake_case(name: &str) -> String {
    heck::AsSnakeCase(name.trim_end_matches("(Clone)")).to_string()
}
