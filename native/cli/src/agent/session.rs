//! What lasts from one tool call to the next.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use statebridge_protocol::{LogMatch, Restart, Snapshot, Step, StepResult};
use tokio_util::sync::CancellationToken;

use super::Policy;
use super::opening::Opening;
use super::outline::Outline;
use super::references::References;
use super::reply::Reply;
use crate::launch::{Launcher, Target};
use crate::recording::{InputRecorder, Recording};
use crate::report::model::SavesOutcome;
use crate::scenario::{Loaded, Variables};
use crate::session::GameSession;
use crate::terminal::Terminal;

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The folder for the player's log and for the reports of `run`
    #[arg(long, value_name = "DIR", default_value = "statebridge-out")]
    pub out: PathBuf,
    /// Let `looks_like` write its pictures, where they are missing or differ
    #[arg(long, conflicts_with = "read_only")]
    pub update_baselines: bool,
    /// After this long a call is answered with a handle for the tool `wait`, before the client gives up
    #[arg(long, value_name = "SPAN", default_value = "45s", value_parser = crate::launch::wall_time)]
    pub reply_within: Duration,
    #[command(flatten)]
    pub variables: Variables,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub target: Target,
}

impl Options {
    /// For an agent that only plays, and whose log's folder is set for each game.
    pub fn for_cases(variables: Variables, policy: Policy, target: Target) -> Self {
        Self { out: PathBuf::new(), update_baselines: false, reply_within: Duration::MAX, variables, policy, target }
    }
}

pub struct Agent {
    pub options: Options,
    /// What the nearest `statebridge.yaml` gives.
    pub defaults: Loaded,
    pub terminal: Terminal,
    /// Set when the present call is cancelled.
    pub cancel: CancellationToken,
    /// What the present call is doing.
    pub progress: Arc<Mutex<String>>,
    pub connected: Option<ConnectedGame>,
    pub references: References,
    pub recording: Arc<Mutex<Recording>>,
    /// In place of a new one for each game. A run's launcher keeps its device to itself.
    pub launcher: Option<Arc<dyn Launcher>>,
    /// For the log of a launched game.
    pub log_folder: PathBuf,
    /// The latest step, as a file would have it, and its result.
    pub last_played: Option<(Step, StepResult)>,
    /// What became of the saves when the last game ended or failed to start.
    pub last_saves: Option<SavesOutcome>,
}

/// The game, and what the agent has been told of it.
pub struct ConnectedGame {
    pub game: GameSession,
    /// The rules and other defaults of its steps.
    pub settings: Loaded,
    pub opening: Option<Opening>,
    pub input_recorder: Option<InputRecorder>,
    pub last_outline: Option<Outline>,
    pub last_log: u64,
    pub last_picture: Option<super::looking::SentPicture>,
}

impl Agent {
    pub fn new(options: Options, defaults: Loaded, terminal: Terminal) -> Self {
        let (cancel, progress, connected, references, recording) = Default::default();
        let log_folder = options.out.join("agent");
        Self {
            options,
            defaults,
            terminal,
            cancel,
            progress,
            connected,
            references,
            recording,
            log_folder,
            last_played: None,
            launcher: None,
            last_saves: None,
        }
    }

    /// Tells the client how far the present call has come.
    pub fn tell(&self, text: &str) {
        let text = self.terminal.conceal([]).redact(text).into_owned();
        *self.progress.lock() = crate::text::printable(&crate::text::shortened(&text, 200)).into_owned();
    }

    /// The same, and in the server's log.
    pub fn note(&self, text: &str) {
        self.tell(text);
        self.terminal.note(text);
    }

    /// Joins a running game unasked, but starts none.
    pub async fn connected(&mut self) -> Result<&mut ConnectedGame, Reply> {
        if self.connected.is_none() && self.options.target.launch.is_none() {
            self.start(&Default::default()).await?;
            self.arm_rules().await?;
        }
        self.connected.as_mut().ok_or_else(|| Reply::error("No game is running. Call `launch` first."))
    }

    pub async fn game(&mut self) -> Result<&GameSession, Reply> {
        Ok(&self.connected().await?.game)
    }

    /// Every look goes through here, so that the recording knows what came and went.
    pub async fn look(&mut self) -> Result<Snapshot, Reply> {
        let snapshot = self.game().await?.snapshot(true).await?;
        if self.connected().await?.input_recorder.is_none() {
            self.recording.lock().saw(&snapshot);
        }
        Ok(snapshot)
    }

    pub fn outline(&mut self, snapshot: &Snapshot) -> Outline {
        Outline::of(snapshot, |control, caption| Some(self.references.number(control, caption)))
    }

    /// Errors that one of these fits do not count.
    pub fn ignored_logs(&self) -> Vec<LogMatch> {
        [&self.defaults.scenario.logs.ignore[..], &self.recording.lock().header.logs.ignore].concat()
    }

    /// For when the client has left.
    pub async fn close(mut self) {
        if self.connected.is_some() {
            // The client may be about to kill this process, and what a test's game would still write is discarded.
            let keeps_saves = self.recording.lock().header.saves.as_ref().is_some_and(|saves| saves.live);
            let reply = self.end_game(if keeps_saves { Restart::Quit } else { Restart::Kill }).await;
            if reply.is_error {
                self.terminal.note(&reply.text);
            }
        }
    }
}
