//! What the page may ask of the game. Selectors and steps cross as the text that a person types.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use statebridge_protocol::Action;
use tokio::sync::Mutex;

use super::recordings::Recordings;
use crate::client::{self, Connection};
use crate::recording::{as_written, one_line};
use crate::scenario::Loaded;
use crate::session::GameSession;

pub(super) type Problem = Box<dyn std::error::Error + Send + Sync>;
pub(super) type Answer = Result<Value, Problem>;

/// A recording is named by its index.
#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "snake_case", deny_unknown_fields)]
pub enum InspectorRequest {
    /// Whether the game runs. It is answered soon, whatever the game does.
    Status,
    /// One moment: the picture, the elements, and the matches of the selector.
    Look {
        selector: Option<String>,
    },
    Find {
        selector: String,
    },
    /// What never changes: a step with each verb, and why the run is paused.
    Start,
    Do {
        step: String,
        #[serde(default)]
        unrecorded: bool,
    },
    Record {
        on: bool,
    },
    /// That recording, or else the latest. It needs no game.
    Recording {
        recording: Option<usize>,
    },
    /// Makes the recorded clicks on these selectors rules, and all others steps.
    Rules {
        recording: usize,
        selectors: Vec<String>,
    },
    /// Without `step`, removes it.
    Edit {
        recording: usize,
        id: u64,
        step: Option<String>,
    },
    Replay {
        recording: usize,
    },
}

pub struct InspectorApi {
    connection: Connection,
    pub(super) defaults: Loaded,
    /// Where typed steps and selectors find `statebridge.yaml` and included files.
    pub(super) folder: PathBuf,
    /// Why the run is paused, if one is.
    pause: Option<String>,
    /// The latest that was joined, which may have ended.
    game: Mutex<Option<JoinedGame>>,
    pub(super) recordings: Recordings,
}

#[derive(Clone)]
pub(super) struct JoinedGame {
    pub session: Arc<GameSession>,
    /// Counts the games that were joined. The ids of elements hold within one.
    pub number: u64,
}

impl InspectorApi {
    pub async fn open(connection: Connection, mut defaults: Loaded) -> Result<Self, client::Error> {
        // One would close the very popup that is being looked at.
        defaults.scenario.rules.clear();
        let (folder, pause) = (".".into(), None);
        let api =
            Self { connection, defaults, folder, pause, game: Mutex::default(), recordings: Recordings::default() };
        api.game().await?;
        Ok(api)
    }

    /// For the game of a run that is paused, whose scenario was given as the defaults.
    pub fn in_pause(self, reason: &str) -> Self {
        let folder = self.defaults.file.parent().map_or(self.folder, Into::into);
        Self { folder, pause: Some(reason.into()), ..self }
    }

    pub(super) async fn handle(&self, request: InspectorRequest) -> Answer {
        use InspectorRequest::*;
        let recording = match request {
            Status => return Ok(self.status().await),
            Look { selector } => return self.look(selector.as_deref()).await,
            Find { selector } => return self.find(&self.game().await?, &selector).await,
            Start => {
                let examples = Action::EXAMPLES.iter().map(|it| Ok(one_line(&serde_json::from_str(it)?)));
                return Ok(json!({"examples": examples.collect::<Result<Vec<_>, Problem>>()?, "pause": self.pause}));
            }
            Do { step, unrecorded } => return self.perform(&step, !unrecorded).await,
            Replay { recording } => return self.replay(recording).await,
            Record { on: true } => {
                self.recordings.start(&self.game().await?.session, &self.defaults).await?;
                None
            }
            Record { on: false } => {
                self.recordings.stop().await;
                None
            }
            Recording { recording } => recording,
            Rules { recording, selectors } => {
                self.recordings.get(recording)?.lock().make_rules(&selectors)?;
                Some(recording)
            }
            Edit { recording, id, step } => {
                let step = step.map(|text| Ok::<_, Problem>(as_written(&self.typed_step(&text)?, &[])?)).transpose()?;
                self.recordings.get(recording)?.lock().edit(id, step)?;
                Some(recording)
            }
        };
        Ok(json!(self.recordings.shown(recording).await))
    }

    /// Connects anew after the game has ended, so that the page outlives a restart.
    pub(super) async fn game(&self) -> Result<JoinedGame, client::Error> {
        let mut known = self.game.lock().await;
        if let Some(game) = known.as_ref().filter(|game| game.session.client().is_ok_and(|it| !it.is_closed())) {
            return Ok(game.clone());
        }
        let session = GameSession::attach(&self.connection).await?;
        // The game must know the secrets before the page looks.
        session.configure(&self.defaults, false).await?;
        let number = known.as_ref().map_or(1, |game| game.number + 1);
        Ok(known.insert(JoinedGame { session: Arc::new(session), number }).clone())
    }
}
