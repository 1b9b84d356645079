//! The methods of the port, with their params and the results that have no other home.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    InputRoute, LogEntry, LogLevel, LogMatch, Moment, Numbers, Rule, Scenario, Selector, Step, Topic, is_default,
};

macro_rules! methods {
    ($($(#[$doc:meta])* $method:literal => $variant:ident($params:ty) -> $result:ty,)+) => {
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(tag = "method", content = "params")]
        pub enum Request {
            $($(#[$doc])* #[serde(rename = $method)] $variant($params),)+
        }

        impl Request {
            pub const METHODS: &[&str] = &[$($method),+];

            /// `None` if there is no such method.
            pub fn read(method: &str, params: Value) -> Option<serde_json::Result<Self>> {
                match method {
                    $($method => Some(serde_json::from_value(params).map(Self::$variant)),)+
                    _ => None,
                }
            }

            /// The params and result of every method, and the notifications, as one JSON Schema document.
            pub fn schema() -> Value {
                let mut generator = schemars::SchemaGenerator::default();
                let methods = serde_json::json!({$($method: {
                    "params": generator.subschema_for::<$params>(),
                    "result": generator.subschema_for::<$result>(),
                },)+});
                serde_json::json!({
                    "$schema": "https://json-schema.org/draft/2020-12/schema",
                    "methods": methods,
                    "step": generator.subschema_for::<Step>(),
                    "notification": generator.subschema_for::<crate::Event>(),
                    "$defs": generator.take_definitions(true),
                })
            }
        }
    };
}

methods! {
    "info" => Info(Nothing) -> Info,
    /// Answered once the step has ended.
    "do" => Do(Box<Step>) -> crate::StepResult,
    /// Answered at once. The caller then gets the run's notifications without subscribing.
    "run" => Run(Box<RunParams>) -> RunId,
    "run.status" => RunStatus(RunId) -> crate::RunResult,
    "run.cancel" => RunCancel(RunId) -> crate::RunResult,
    /// Answers a `suspended` notification.
    "run.resume" => RunResume(Box<crate::Resumption>) -> Nothing,
    /// The next word of the latest run's progress.
    "poll" => Poll(PollParams) -> Polled,
    "snapshot" => Snapshot(SnapshotParams) -> crate::Snapshot,
    "find" => Find(FindParams) -> crate::Found,
    "screenshot" => Screenshot(ScreenshotParams) -> crate::Picture,
    "logs" => Logs(LogsParams) -> Logs,
    /// Replaces the connection's topics.
    "subscribe" => Subscribe(Topics) -> Topics,
    /// Sets how this connection's `do` steps behave.
    "configure" => Configure(StepSettings) -> Nothing,
    /// Freezes game time between this connection's steps, and keeps others from acting, until it is turned off.
    "lockstep" => Lockstep(crate::Lockstep) -> Info,
    "editor.status" => EditorStatus(Nothing) -> crate::EditorStatus,
    /// Enters Play mode, or goes on after a pause. Like the next three, it is answered once the Editor is there.
    "editor.play" => EditorPlay(Box<crate::EditorPlayParams>) -> crate::EditorStatus,
    "editor.pause" => EditorPause(Nothing) -> crate::EditorStatus,
    "editor.step" => EditorStep(Nothing) -> crate::EditorStatus,
    "editor.stop" => EditorStop(crate::EditorStopParams) -> crate::EditorStatus,
    /// Closes the Editor, unless it is busy or a scene has changes. The answer may be lost to the quit itself.
    "editor.quit" => EditorQuit(Nothing) -> Nothing,
    "tests.list" => TestsList(crate::TestListParams) -> crate::Listing<crate::ListedTest>,
    "tests.categories" => TestsCategories(crate::TestListParams) -> crate::Listing<crate::TestCategory>,
    /// Answered once the tests are chosen. The caller then gets the run's notifications without subscribing.
    "tests.run" => TestsRun(crate::TestRunParams) -> RunId,
    "tests.status" => TestsStatus(crate::TestRunId) -> crate::TestRun,
    "tests.cancel" => TestsCancel(crate::TestRunId) -> crate::TestRun,
    "tests.summary" => TestsSummary(Nothing) -> crate::TestSummary,
    "tests.create" => TestsCreate(crate::NewTestParams) -> crate::NewTest,
    "schema" => Schema(Nothing) -> Value,
    /// Asks the game to quit as it would by itself, writing its saves.
    "quit" => Quit(Nothing) -> Nothing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunParams {
    pub scenario: Scenario,
    /// Fix the time step and lift the frame cap while the run lasts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turbo: bool,
    /// Text that the game must never send to any client from now on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    /// Numbers that were stored before a restart.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub remembered: BTreeMap<String, crate::Amount>,
    /// The same for texts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub remembered_texts: BTreeMap<String, String>,
    /// The remembered names that later runs use as numbers.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub later_numbers: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: Evidence,
    /// Other runs make up the rest of the scenario, so this one may pass with no step played.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partial: bool,
    /// Do not wait for the errors that the last input may yet cause: the run that follows answers for them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip_final_wait: bool,
    /// It goes on where the previous run ended: rules remember what they have fired on, and `log` counts from the
    /// same action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub continues: bool,
    /// If it passes, input that is being held stays down for the run that follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_input: bool,
    /// The caller answers `suspended` notifications.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resumes: bool,
}

/// Pictures to take besides those of `screenshot` steps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Evidence {
    /// One on failure, or else at the end.
    pub end: bool,
    /// One of each action at half size, with the UI as it was.
    pub actions: bool,
    /// What changed in the UI and the published state from each action to the next.
    pub changes: bool,
    /// A stream at half size.
    pub video: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct StepSettings {
    pub input: InputRoute,
    /// Errors whose message contains or matches one of these do not fail a step.
    pub ignore_logs: Vec<LogMatch>,
    /// They fire during the connection's steps, and between them while nothing else plays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// The rules remember what they have fired on in the previous run.
    #[serde(skip_serializing_if = "is_default")]
    pub continues: bool,
    /// How the game writes numbers, for the rules and for steps that do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbers: Option<Numbers>,
    /// Fix the time step and lift the frame cap while a step lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub turbo: bool,
    /// Text that the game must never send to any client from now on.
    pub secrets: Vec<String>,
    /// The connection answers `suspended` notifications.
    #[serde(skip_serializing_if = "is_default")]
    pub resumes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunId {
    pub run: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SnapshotParams {
    /// Also say of each control whether a player could press it, and if not, why.
    pub clickable: bool,
    /// Give every element a selector. With `clickable`, also say why each control that cannot be seen is not.
    #[serde(skip_serializing_if = "is_default")]
    pub detailed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ScreenshotParams {
    /// At half size, as a frame of a video is.
    #[serde(skip_serializing_if = "is_default")]
    pub video: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindParams {
    pub selector: Selector,
    /// 50 if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LogsParams {
    /// Only lines whose `seq` is above this.
    pub since: u64,
    /// Only lines of this level or a graver one.
    pub level: LogLevel,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Logs {
    pub entries: Vec<LogEntry>,
    /// Lines that were asked for but are no longer kept.
    pub dropped: u64,
    /// Errors since boot, kept or not.
    pub errors: u64,
    /// The `seq` of the newest line.
    pub last: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Topics {
    pub topics: Vec<Topic>,
}

/// What a launcher wants of a game from its first moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BootSettings {
    /// The game picks one if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Seconds by which its date and time are ahead.
    pub clock_shift: f64,
}

impl BootSettings {
    /// The environment variables that give them to a player.
    pub const SEED_VARIABLE: &str = "STATEBRIDGE_SEED";
    pub const SHIFT_VARIABLE: &str = "STATEBRIDGE_CLOCK_SHIFT_MS";
}

/// What the game says of itself as it starts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GameInfo {
    pub company: String,
    pub product: String,
    /// The name of the bundle or package.
    #[serde(skip_serializing_if = "is_default")]
    pub identifier: String,
    pub game_version: String,
    pub unity_version: String,
    /// A name of Unity's `RuntimePlatform`.
    pub platform: String,
    pub persistent_data_path: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Info {
    pub version: String,
    pub protocol_version: u32,
    pub abi_version: u32,
    pub pid: u32,
    #[serde(flatten)]
    pub game: GameInfo,
    /// The last frame that ran.
    #[serde(flatten)]
    pub at: Moment,
    pub time_scale: f32,
    /// Width and height in pixels.
    pub screen: [u32; 2],
    /// What the game's random numbers started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    pub frames_running: bool,
    /// A connection holds the game in lock-step.
    #[serde(skip_serializing_if = "is_default")]
    pub lockstep: bool,
    /// The run that holds the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PollParams {
    /// First start this run, which belongs to the game and so outlives the connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Box<RunParams>>,
}

/// A run's progress, one word at a time.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Polled {
    /// `ACTION:<rule>`, `NO_ACTION`, `STATE:paused`, `COMPLETE`, `TIMEOUT` or `ERROR:<message>`.
    pub word: String,
    /// The latest run of this Play, for `run.status` and `run.cancel`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
    /// `running` until the word is the last one.
    pub status: crate::Status,
}
