//! What the page's script steps through: each action of a scenario, and its end. All text is ready to be shown.

use serde::Serialize;
use statebridge_protocol::{
    ActionRecord, Cause, Element, GameView, LogEntry, Moment, Rect, Role, RunResult, Status, StepResult, inline,
};

use super::changes::{self, Change};
use super::files::{Files, SourceLine};
use crate::report::model::ScenarioReport;
use crate::text::{counted, printable_lines as shown, seconds};

/// Of one scenario; the latest are kept.
const ENTRIES: usize = 5_000;
/// Changes, log lines or waits of one entry.
const ROWS: usize = 100;
const WAITING_VERBS: [&str; 5] = ["wait", "expect", "play", "restart", "pause"];

#[derive(Serialize)]
pub struct Trace {
    entries: Vec<Entry>,
    /// What is missing, and why.
    notices: Vec<String>,
    video_start: Option<f64>,
    /// What can be picked in the picture of a failure.
    elements: Vec<PickedElement>,
}

/// Its waits, logs and changes are those since the entry before it.
#[derive(Default, Serialize)]
struct Entry {
    /// From 1. The end has none, and its picture is the scenario's screenshot.
    number: Option<usize>,
    /// `action`, `rule`, or the verdict at the end.
    kind: &'static str,
    title: String,
    at: Moment,
    picture: Option<String>,
    target: Option<String>,
    rect: Option<Rect>,
    step: Option<String>,
    lines: Vec<SourceLine>,
    waits: Listed<[String; 2]>,
    logs: Listed<LogLine>,
    /// `None` if they were not recorded.
    changes: Option<Listed<Change>>,
}

#[derive(Serialize)]
struct Listed<T> {
    items: Vec<T>,
    more: usize,
}

#[derive(Serialize)]
struct LogLine {
    level: String,
    message: String,
    stack: String,
}

#[derive(Serialize)]
struct PickedElement {
    path: String,
    selector: Option<String>,
    role: Role,
    state: String,
    rect: Option<Rect>,
    sorting_order: i32,
}

/// An action with its number, or the end.
type Event<'a> = Option<(usize, &'a ActionRecord)>;

impl Trace {
    /// `rows` is the room that the page has left. Both it and the room for pictures go to the last moments first.
    pub fn of(report: &ScenarioReport, files: &mut Files, rows: &mut usize) -> Self {
        let result = &report.result;
        let events = events(report);
        let (mut entries, mut logs, mut view) = (Vec::new(), &result.logs[..], GameView::default());
        let (mut previous, mut previous_view) = (None::<(Moment, usize)>, None);
        for (index, event) in events.iter().enumerate() {
            let (mut entry, step) = Entry::of(report, *event, files);
            let is_earlier = |log: &&LogEntry| index + 1 == events.len() || log.at.frame < entry.at.frame;
            let since;
            (since, logs) = logs.split_at(logs.iter().take_while(is_earlier).count());
            entry.logs = log_lines(since);
            entry.waits = waits(result, previous, entry.at, step, event.map(|(_, action)| action)).into();
            let now = view_at(result, *event, &mut view);
            entry.changes =
                previous_view.as_ref().zip(now.as_ref()).map(|(from, to)| changes::between(from, to).into());
            (previous, previous_view) = (Some((entry.at, step)), now);
            entries.push(entry);
        }
        let fits = |entry: &&Entry| rows.checked_sub(entry.rows()).inspect(|left| *rows = *left).is_some();
        let left_out = entries.len() - entries.iter().rev().take(ENTRIES).take_while(fits).count();
        entries.drain(..left_out);
        for (entry, event) in entries.iter_mut().zip(&events[left_out..]).rev() {
            entry.picture = event.and_then(|(_, action)| files.picture(report.media.stills.get(&action.picture?)?));
        }
        let elements = result.ui.iter().filter(|_| result.failure.is_some()).map(PickedElement::of).collect();
        Self { notices: notices(report, left_out), entries, video_start: report.media.video_start, elements }
    }
}

impl Entry {
    /// Also returns the index of its step, which is past the last at the end of a pass.
    fn of(report: &ScenarioReport, event: Event, files: &mut Files) -> (Self, usize) {
        let RunResult { failure, steps, .. } = &report.result;
        let (entry, step, source) = match event {
            Some((number, action)) => {
                let kind = if action.rule.is_some() { "rule" } else { "action" };
                let (title, target) = (shown(&action.title()), action.target.as_deref().map(shown));
                let entry = Self { kind, title, target, rect: action.rect, ..Self::default() };
                (Self { number: Some(number), at: action.at, ..entry }, Some(action.step), action.source.as_ref())
            }
            None => {
                let title = failure.as_ref().map_or("the end".into(), |it| shown(first_line(&it.message)));
                let entry = Self { kind: report.verdict(), title, at: end_of(report), ..Self::default() };
                let (step, source) = failure.as_ref().map(|it| (it.step, it.source.as_ref())).unwrap_or_default();
                (entry, step, source)
            }
        };
        let own = step.and_then(|index| Some((index, steps.get(index)?)));
        let mut sources = Vec::from_iter(own.and_then(|(_, step)| step.source.as_ref()).into_iter().chain(source));
        sources.dedup();
        let lines = sources.into_iter().map(|source| files.line(source)).collect();
        let entry = Self { step: own.map(|(index, step)| step_title(index, step)), lines, ..entry };
        let has_gone_on = event.is_none() && failure.as_ref().is_some_and(|it| it.cause == Cause::ErrorLog);
        (entry, step.filter(|_| !has_gone_on).unwrap_or(steps.len()))
    }

    fn rows(&self) -> usize {
        1 + self.waits.items.len() + self.logs.items.len() + self.changes.as_ref().map_or(0, |it| it.items.len())
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Listed<T> {
    fn from(mut items: Vec<T>) -> Self {
        let more = items.len().saturating_sub(ROWS);
        items.truncate(ROWS);
        Self { items, more }
    }
}

impl PickedElement {
    fn of(element: &Element) -> Self {
        let &Element { role, rect, sorting_order, .. } = element;
        let selector = element.selector.as_ref().map(|selector| shown(&crate::recording::written_selector(selector)));
        let (path, state) = (shown(&element.path), shown(&changes::state_of(element)));
        Self { path, selector, role, state, rect, sorting_order }
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn step_title(index: usize, step: &StepResult) -> String {
    shown(&format!("{}. {}", index + 1, step.name))
}

/// When the screenshot was taken, which for a failure is before the steps of `after`.
fn end_of(report: &ScenarioReport) -> Moment {
    let RunResult { failure, steps, ended, .. } = &report.result;
    let failed_step = || steps.get(failure.as_ref().filter(|it| it.cause != Cause::ErrorLog)?.step?)?.ended;
    report.last_picture().map(|picture| picture.at).or_else(failed_step).unwrap_or(*ended)
}

/// In the order of time. There are none if no step began.
fn events(report: &ScenarioReport) -> Vec<Event<'_>> {
    let RunResult { actions, steps, logs, .. } = &report.result;
    let mut events = Vec::from_iter((1..).zip(actions).map(Some));
    if !actions.is_empty() || !logs.is_empty() || steps.iter().any(|step| step.started.is_some()) {
        let end = end_of(report).frame;
        events.insert(actions.iter().take_while(|action| action.at.frame <= end).count(), None);
    }
    events
}

/// `latest` is the view that the next action's changes start from.
fn view_at(result: &RunResult, event: Event, latest: &mut GameView) -> Option<GameView> {
    let Some((_, action)) = event else {
        let ui = result.ui.iter().filter(|it| it.visible && (it.role.is_control() || it.text.is_some())).cloned();
        return (!result.ui.is_empty()).then(|| GameView { ui: ui.collect(), state: result.state.clone() });
    };
    *latest = match &action.changes {
        Some(changes) => latest.with(changes),
        // Version 1 of a result has only this.
        None if !action.ui.is_empty() => GameView { ui: action.ui.clone(), state: result.state.clone() },
        None => return None,
    };
    Some(latest.clone())
}

/// Where there are too many, errors are kept first.
fn log_lines(entries: &[LogEntry]) -> Listed<LogLine> {
    let mut kept = Vec::from_iter(entries);
    kept.sort_by_key(|entry| !entry.level.is_error() || entry.ignored);
    let Listed { mut items, more } = kept.into();
    items.sort_by_key(|entry| entry.seq);
    let line = |entry: &LogEntry| LogLine {
        level: if entry.ignored { "ignored".into() } else { inline(&entry.level) },
        message: shown(&entry.message),
        stack: shown(&entry.stack),
    };
    Listed { items: items.into_iter().map(line).collect(), more }
}

/// What was waited for between the previous entry and this one, each with how long. An entry is a moment and a step.
fn waits(
    result: &RunResult,
    previous: Option<(Moment, usize)>,
    at: Moment,
    step: usize,
    action: Option<&ActionRecord>,
) -> Vec<[String; 2]> {
    let (since, first) = previous.unwrap_or_default();
    let span = |from: Moment, to: Moment| duration(if from.frame > since.frame { from } else { since }, to);
    let mut waits = Vec::new();
    for (index, it) in result.steps.iter().enumerate().take(step.saturating_add(1)).skip(first) {
        let Some(started) = it.started.filter(|started| started.frame <= at.frame) else { continue };
        match action.filter(|_| index == step) {
            Some(action) if action.rule.is_some() => waits.push(["for the rule to fire".into(), span(started, at)]),
            Some(action) => {
                let why = action.waited_for.as_ref().map(|why| shown(&format!("for its target: {why}")));
                waits.extend(why.map(|why| [why, span(started, at)]));
            }
            None if WAITING_VERBS.contains(&&*it.verb) || it.status != Status::Passed => {
                waits.push([step_title(index, it), span(started, it.ended.unwrap_or(at))]);
            }
            None => {}
        }
    }
    waits
}

fn duration(from: Moment, to: Moment) -> String {
    let (game, real) = ((to.game_time - from.game_time).max(0.0), (to.real_time - from.real_time).max(0.0));
    let real = if (real - game).abs() > 0.25 { format!(", {} real", seconds(real)) } else { String::new() };
    format!("{}, {}{real}", seconds(game), counted(to.frame.saturating_sub(from.frame), "frame"))
}

fn notices(report: &ScenarioReport, left_out: usize) -> Vec<String> {
    let RunResult { actions, logs_dropped, .. } = &report.result;
    let mut notices = Vec::new();
    if !actions.is_empty()
        && actions.iter().all(|it| it.picture.is_none_or(|id| !report.media.stills.contains_key(&id)))
    {
        notices.push(shown(&match (&report.media.limited_by, report.media.problems.first()) {
            (Some(flag), _) => {
                format!("{flag} takes no pictures of actions. To get them, run with --pictures actions.")
            }
            (None, Some(problem)) => format!("There are no pictures of actions, since {problem}."),
            (None, None) => "There are no pictures of actions. The steps of a scenario file get them.".into(),
        }));
    }
    notices.extend((left_out > 0).then(|| format!("The first {left_out} actions are only in result.json.")));
    notices.extend((*logs_dropped > 0).then(|| format!("The game did not keep {logs_dropped} of its log lines.")));
    notices
}
