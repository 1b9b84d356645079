//! What a step or a run came to. Readers ignore fields that they do not know.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Cause, Changes, Element, LogMatch, Moment, Rect, Selector, Source, Status, is_default};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    /// The index of the step, from 0.
    pub step: Option<usize>,
    pub source: Option<Source>,
    /// The objects that the message is about. The result's `ui` describes those that are active.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<FailureObject>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailureObject {
    pub id: String,
    /// It lies over the target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_cover: bool,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), step: None, source: None, objects: Vec::new() }
    }

    /// Whether the game was seen to be wrong, or could not be checked.
    pub fn status(&self) -> Status {
        use Cause::*;
        match self.cause {
            NoFrames | LostLogs | Cancelled | NoGame | Saves | Bridge | Other => Status::Unverified,
            NothingRan | Misspelt | UnclearNumber | Unmeasured | NoBaseline => Status::Unverified,
            _ => Status::Failed,
        }
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StepResult {
    /// The step's `name`, or its action in one line.
    pub name: String,
    pub verb: String,
    pub status: Status,
    pub source: Option<Source>,
    /// Why the step did not pass.
    pub message: Option<String>,
    pub cause: Option<Cause>,
    /// What `call` returned, `remember` stored, or a field holds after `type`.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub value: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Actions during the step, those of rules included.
    pub actions: u64,
    /// Absent if the step was never reached.
    pub started: Option<Moment>,
    pub ended: Option<Moment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// What a `note` step says.
    pub note: Option<crate::Note>,
    /// In the answer to `do` with `remember`: each as text, where `value` may have its number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub remembered_texts: BTreeMap<String, String>,
    /// In the answer to `do`: the actions themselves. A run lists them beside its steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub performed: Vec<ActionRecord>,
}

impl StepResult {
    /// The result of a step that has not been reached.
    pub fn unreached(step: &crate::Step) -> Self {
        Self { name: step.title(), verb: step.action.verb().into(), source: step.source.clone(), ..Self::default() }
    }

    /// Those of `performed` that the step itself asked for, and not a rule that was armed beside it.
    pub fn own_actions(&self) -> impl Iterator<Item = &ActionRecord> {
        self.performed.iter().filter(|action| action.rule.is_none() || self.verb == "play")
    }

    pub fn fail(&mut self, failure: &Failure) {
        self.status = failure.status();
        self.cause = Some(failure.cause);
        self.message = Some(failure.message.clone());
    }
}

/// Something that `audit` found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// `off_screen`, `outside_safe_area`, `unreachable`, `text_overflow` or `missing_glyphs`.
    pub kind: String,
    pub path: String,
    pub message: String,
}

/// One gesture, key or command that reached the game.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ActionRecord {
    /// When it began.
    pub at: Moment,
    pub step: usize,
    /// The rule that fired, if the action was not the step's own.
    pub rule: Option<String>,
    /// Where that rule is written.
    pub source: Option<Source>,
    /// It is one of the rule's `steps`, and not the first.
    #[serde(skip_serializing_if = "is_default")]
    pub is_later_step: bool,
    pub action: String,
    /// The game received the press, but the gesture did not end as it was meant to.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The path of the object acted on.
    pub target: Option<String>,
    /// The path of the ancestor that took the press, if the object did not itself.
    pub handled_by: Option<String>,
    /// A selector that picked only that object at the time.
    pub selector: Option<Selector>,
    pub rect: Option<Rect>,
    /// With evidence of each action: the id of its picture.
    pub picture: Option<u64>,
    /// With evidence of each action: the visible controls and labels just before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ui: Vec<Element>,
    /// With evidence of changes: from just before the previous action to just before this one.
    pub changes: Option<Changes>,
    /// With evidence of changes: what was last in the way, if the step had to wait for its target.
    pub waited_for: Option<String>,
}

impl ActionRecord {
    /// The rule that began to fire with this action.
    pub fn fired_rule(&self) -> Option<&str> {
        self.rule.as_deref().filter(|_| !self.is_later_step)
    }

    /// The action in one line, after the name of its rule and before what is unusual about it.
    pub fn title(&self) -> String {
        let rule = self.rule.iter().filter(|rule| **rule != self.action).map(|rule| format!("{rule}: "));
        let handler = self.handled_by.iter().map(|path| format!(" (handled by {path})"));
        let interrupted = self.interrupted.then(|| " (interrupted)".into());
        rule.chain([self.action.clone()]).chain(handler).chain(interrupted).collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    #[default]
    Info,
    Warning,
    Error,
    Assert,
    Exception,
}

impl LogLevel {
    pub fn is_error(self) -> bool {
        self >= Self::Error
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LogEntry {
    /// Counts every line since boot, from 1.
    pub seq: u64,
    pub at: Moment,
    pub level: LogLevel,
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stack: String,
    /// In a result: an error that the scenario ignores.
    #[serde(skip_serializing_if = "is_default")]
    pub ignored: bool,
}

impl LogEntry {
    /// Whether a list of errors to ignore covers this line.
    pub fn matches_any(&self, tests: &[LogMatch]) -> bool {
        tests.iter().any(|test| test.holds(&self.message))
    }
}

/// A picture that a run asked for. Its pixels arrive in a `picture` notification with the same id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PictureRef {
    pub id: u64,
    pub reason: PictureReason,
    pub at: Moment,
    /// What a `screenshot` step called it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PictureReason {
    Failure,
    End,
    Request,
    Action,
    Video,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunResult {
    pub run: u64,
    pub name: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    pub started: Moment,
    pub ended: Moment,
    /// One for each step of the scenario, reached or not.
    pub steps: Vec<StepResult>,
    pub actions: Vec<ActionRecord>,
    /// How often each rule fired, by its name or else its action.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<String, u64>,
    /// Errors since boot, or since the previous run ended, that are not ignored.
    pub errors: u64,
    /// The errors and the latest other lines of that time, in order.
    pub logs: Vec<LogEntry>,
    /// Lines of that time that `logs` leaves out.
    pub logs_dropped: u64,
    pub remembered: BTreeMap<String, crate::Amount>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub remembered_texts: BTreeMap<String, String>,
    /// What the game's random numbers started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Seconds by which `background` steps have put the game's date and time ahead.
    #[serde(skip_serializing_if = "is_default")]
    pub clock_shift: f64,
    /// With a `budget`: the frames in order. In a long run, each entry is the slowest of several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frame_times: Vec<crate::FrameTime>,
    /// What the game had published at the end.
    pub state: BTreeMap<String, Value>,
    /// Every picture but the frames of a video.
    pub pictures: Vec<PictureRef>,
    /// After a failure, or with evidence of changes: the visible controls and labels at the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ui: Vec<Element>,
}

impl RunResult {
    /// The result of a run that has not begun.
    pub fn unreached(run: u64, scenario: &crate::Scenario) -> Self {
        let steps = scenario.steps.iter().map(StepResult::unreached).collect();
        let rules = scenario.all_rules().map(|rule| (rule.title(), 0)).collect();
        Self { run, name: scenario.name.clone().unwrap_or_default(), steps, rules, ..Self::default() }
    }

    /// Ends the run from outside, blaming the step that was under way.
    pub fn cut_short(&mut self, mut failure: Failure) {
        if let Some((index, step)) = self.steps.iter_mut().enumerate().find(|(_, step)| step.status == Status::Running)
        {
            step.fail(&failure);
            step.ended.get_or_insert(self.ended);
            (failure.step, failure.source) = (Some(index), step.source.clone());
        }
        self.status = failure.status();
        self.failure = Some(failure);
    }
}
