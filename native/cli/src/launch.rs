//! Where the game of a scenario comes from. Each kind of target implements [`Launcher`] and [`GameHandle`].

mod android;
mod app;
mod device;
mod editor;
mod ios;
mod jobs;
mod output;
mod player;
mod running;
mod tool;
mod tree;
mod watchdog;

pub use android::{Adb, start_afresh};
pub use device::{DeviceApp, DeviceLauncher, lock_device};
pub use output::Output;
pub use player::{HURRIED_QUIT, program};
pub use tree::{ProcessTree, in_own_group};
pub use watchdog::restore_when_abandoned;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use clap::builder::{PathBufValueParser, TypedValueParser};
use statebridge_protocol::{
    BootSettings, Cause, Failure, LaunchSettings, LogEntry, LogLevel, Logs, LogsParams, Request, Restart, Saves,
    Scenario, Screen, Secrets, Span,
};
use statebridge_saves::Launch;
use tokio_util::sync::CancellationToken;

use crate::client::{Client, Connection};
use crate::editor::StartOptions;
use crate::report::model::ScenarioReport;
use crate::wait::{FOR_EVER, POLL, unless_cancelled, wait_until};

/// How much of its log a report shows of a game that was lost.
const TAIL_LINES: usize = 40;

#[async_trait(?Send)]
pub trait Launcher: Send + Sync {
    /// Says why the scenario cannot be played on this target. Asked of every scenario before any game starts.
    fn refusal(&self, _scenario: &Scenario) -> Option<String> {
        None
    }

    /// What the game is started with: the flags of the command, and what the scenario adds.
    fn settings(&self, _scenario: &Scenario) -> LaunchSettings {
        LaunchSettings::default()
    }

    /// Whether each attempt gets a game of its own.
    fn starts_afresh(&self) -> bool {
        true
    }

    /// Gets ready for one attempt at a scenario, waiting for its turn if need be.
    async fn prepare(&self, attempt: LaunchContext<'_>) -> Result<Box<dyn GameHandle>, Failure>;
}

pub struct LaunchContext<'a> {
    pub scenario: &'a Scenario,
    /// An existing folder for this attempt's evidence.
    pub folder: &'a Path,
    pub secrets: &'a Secrets,
    pub cancel: &'a CancellationToken,
    /// Tells the user what the attempt is waiting for.
    pub note: &'a dyn Fn(&str),
}

impl LaunchContext<'_> {
    /// Waits until no other launch may be using the same saves.
    async fn take_turn(&self, saves: Option<&Saves>) -> Result<Launch, Failure> {
        let mut note = Some("waiting for another run that may use the same saves");
        let turn = wait_until(Launch::RETRY, FOR_EVER, async || {
            let turn = Launch::begin(saves).map_err(saves_failure)?;
            note.take_if(|_| turn.is_none()).into_iter().for_each(self.note);
            Ok::<_, Failure>(turn)
        });
        unless_cancelled(self.cancel, turn).await??.ok_or_else(crate::wait::interrupted)
    }
}

/// The game during one attempt. A `restart` step is a `stop` and another `start`, with the same saves.
#[async_trait(?Send)]
pub trait GameHandle: Send + Sync {
    /// Returns once the game is ready to play. `timeout` is that of a `restart` step.
    async fn start(&mut self, boot: BootSettings, timeout: Option<Duration>) -> Result<Client, Failure>;

    /// Fails if the game did not end well. Stopping twice is harmless. `errors` gets those that the game logged
    /// before it had ended, some of which a run may have seen.
    async fn stop(&mut self, how: Restart, errors: &mut Vec<LogEntry>) -> Result<(), Failure>;

    /// Adds what only the launcher knows to a run that could not be checked: a lost connection may be a crash.
    async fn explain(&mut self, failure: Failure) -> Failure {
        failure
    }

    /// Whether the target is sure to run frames unless it hangs. An Editor may be paused, and a phone asleep.
    fn always_runs(&self) -> bool {
        false
    }

    /// Ends whatever still runs, puts the saves back, and notes both in the report.
    async fn finish(self: Box<Self>, _report: &mut ScenarioReport) {}
}

fn saves_failure(error: statebridge_saves::Error) -> Failure {
    Failure::new(Cause::Saves, error.to_string())
}

/// Whether frames came to run in time. A slow first scene must not use up the timeout of the first step.
async fn await_first_frame(client: &Client, timeout: Duration, cancel: &CancellationToken) -> Result<bool, Failure> {
    let running = async || client.info().await.map(|info| (info.frames_running && info.at.frame > 0).then_some(()));
    Ok(unless_cancelled(cancel, wait_until(POLL, timeout, running)).await??.is_some())
}

/// The errors after line `since`, from a game that still answers.
async fn errors_since(client: &Client, since: u64) -> Option<Logs> {
    client.call_within(&Request::Logs(LogsParams { since, level: LogLevel::Error }), Duration::from_secs(2)).await.ok()
}

/// Reads what a game wrote to [`statebridge_saves::ERRORS_AT_QUIT`]. A kill may have cut the last line short.
fn errors_in(text: &str) -> Vec<LogEntry> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The flags that choose and start the game.
#[derive(Clone, clap::Args)]
pub struct Target {
    /// Start this player afresh for each scenario; `editor` enters Play mode in the project's Editor, and
    /// `android:PACKAGE`, a file `.apk` and `ios:BUNDLE` start an app on a device
    #[arg(long, value_name = "PLAYER", conflicts_with_all = ["url", "token"], help_heading = "Launching")]
    #[arg(value_parser = PathBufValueParser::new().map(LaunchTarget::from))]
    pub launch: Option<LaunchTarget>,
    /// The size of the player's window
    #[arg(long, value_name = "WxH", requires = "launch", help_heading = "Launching")]
    pub screen: Option<Screen>,
    /// How long the player may take to open its port and run a frame
    #[arg(long, value_name = "SPAN", default_value = "60s", value_parser = wall_time, help_heading = "Launching")]
    pub launch_timeout: Duration,
    /// How long the player may take to quit
    #[arg(long, value_name = "SPAN", default_value = "15s", value_parser = wall_time, help_heading = "Launching")]
    pub quit_timeout: Duration,
    /// Play on a copy of your saves, so that launches need not take turns; for Linux players
    #[arg(long, requires = "launch", help_heading = "Launching")]
    pub private_saves: bool,
    #[command(flatten)]
    pub editor: StartOptions,
    /// Arguments for the player, or for an Editor that has to be started
    #[arg(last = true, value_name = "ARGS", requires = "launch")]
    pub arguments: Vec<OsString>,
    #[command(flatten)]
    pub connection: Connection,
    /// Have another process put the saves back if this one is killed.
    #[arg(skip)]
    pub expects_to_be_killed: bool,
    /// The Android device, in place of the one that `adb` would pick.
    #[arg(skip)]
    pub serial: Option<String>,
    /// The variables of the environment that the game must not get.
    #[arg(skip)]
    pub withheld: &'static [&'static str],
}

impl Target {
    /// With every other flag at its default.
    pub fn of(launch: LaunchTarget) -> Self {
        use clap::{Args, FromArgMatches};
        let matches = Self::augment_args(clap::Command::new("")).get_matches_from([""]);
        Self { launch: Some(launch), ..Self::from_arg_matches(&matches).expect("no flag is required") }
    }

    pub fn withhold(&mut self, variables: &'static [&'static str]) {
        (self.withheld, self.editor.withheld) = (variables, variables);
    }

    pub fn launcher(&self) -> Arc<dyn Launcher> {
        match &self.launch {
            None => Arc::new(self.connection.clone()),
            Some(LaunchTarget::Player(player)) => Arc::new(player::PlayerLauncher::new(player, self)),
            Some(LaunchTarget::Editor) => Arc::new(editor::EditorLauncher(self.clone())),
            Some(LaunchTarget::Device(app)) => Arc::new(DeviceLauncher::new(app, self)),
        }
    }
}

/// The value of `--launch`.
#[derive(Clone)]
pub enum LaunchTarget {
    Player(PathBuf),
    Editor,
    Device(DeviceApp),
}

impl From<PathBuf> for LaunchTarget {
    fn from(value: PathBuf) -> Self {
        match value.to_str().and_then(|value| value.split_once(':')) {
            Some(("android", package)) => Self::Device(DeviceApp::Android(package.into())),
            Some(("ios", bundle)) => Self::Device(DeviceApp::Ios(bundle.into())),
            _ if crate::build::has_extension(&value, &["apk"]) => Self::Device(DeviceApp::Apk(value)),
            _ if value.as_os_str() == "editor" => Self::Editor,
            _ => Self::Player(value),
        }
    }
}

pub(crate) fn wall_time(text: &str) -> Result<Duration, String> {
    match text.parse()? {
        Span::Game(seconds) | Span::Real(seconds) => Ok(Duration::from_secs_f64(seconds)),
        Span::Frames(_) => Err("give a time, such as 30s".into()),
    }
}
