//! What the page may ask of the game. Selectors and steps cross as the text that a person types.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use statebridge_protocol::{Element, Found, Scenario, SelectorFields, Snapshot, Span};

use crate::baselines::Baselines;
use crate::client::{self, Connection};
use crate::recording::{InputRecorder, Recording, as_written};
use crate::scenario::{self, Loaded, Variables};
use crate::session::{GameSession, step_refusal};

/// Someone is watching, and would rather hear soon what is in the way.
const STEP_TIMEOUT: Span = Span::Game(3.0);
/// As many as the game judges in one `find`.
const MOST_MATCHES: usize = 200;

type Answer = Result<Value, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "snake_case", deny_unknown_fields)]
pub enum InspectorRequest {
    Look,
    Picture,
    /// The selector and verdict of any element; a snapshot has them only for some.
    Examine {
        id: String,
        name: String,
    },
    Find {
        selector: String,
    },
    Do {
        step: String,
    },
    Record {
        on: bool,
    },
    /// Makes the recorded clicks on these selectors rules, and all others steps.
    Rules {
        selectors: Vec<String>,
    },
}

pub struct InspectorApi {
    connection: Connection,
    defaults: Loaded,
    /// `None` after the game was lost, until one answers again.
    game: tokio::sync::Mutex<Option<Arc<GameSession>>>,
    recorded: tokio::sync::Mutex<Option<RecordingState>>,
}

struct RecordingState {
    recording: Arc<Mutex<Recording>>,
    /// `None` once the recording is stopped.
    input_recorder: Option<InputRecorder>,
    problems: Vec<String>,
}

impl InspectorApi {
    pub async fn open(connection: Connection, mut defaults: Loaded) -> Result<Self, client::Error> {
        // One would close the very popup that is being looked at.
        defaults.scenario.rules.clear();
        let api = Self { connection, defaults, game: Default::default(), recorded: Default::default() };
        api.game().await?;
        Ok(api)
    }

    pub(super) async fn handle(&self, request: InspectorRequest) -> Answer {
        match request {
            InspectorRequest::Look => self.look().await,
            InspectorRequest::Picture => Ok(json!(self.game().await?.screenshot().await?)),
            InspectorRequest::Examine { id, name } => {
                let selector = SelectorFields { name: Some(name), ..Default::default() }.try_into()?;
                let found = self.game().await?.find(selector, Some(usize::MAX)).await?;
                Ok(shown(found.matches.iter().find(|element| element.id == id).ok_or("it is gone or inactive")?))
            }
            InspectorRequest::Find { selector } => {
                let selector = scenario::selector(&selector).map_err(|diagnostic| diagnostic.to_string())?;
                let Found { matches, total, message, .. } =
                    self.game().await?.find(selector, Some(MOST_MATCHES)).await?;
                Ok(json!({"matches": Vec::from_iter(matches.iter().map(shown)), "total": total, "message": message}))
            }
            InspectorRequest::Do { step } => self.perform(&step).await,
            InspectorRequest::Record { on } => self.record(on).await,
            InspectorRequest::Rules { selectors } => {
                let recorded = self.recorded.lock().await;
                let recorded = recorded.as_ref().ok_or("nothing was recorded")?;
                recorded.recording.lock().make_rules(&selectors)?;
                Ok(json!({"recorded": recorded.shown()}))
            }
        }
    }

    /// Connects anew after the game has ended, so that the page outlives a restart.
    async fn game(&self) -> Result<Arc<GameSession>, client::Error> {
        let mut known = self.game.lock().await;
        if let Some(game) = known.as_ref().filter(|game| game.client().is_ok_and(|client| !client.is_closed())) {
            return Ok(Arc::clone(game));
        }
        let game = GameSession::attach(&self.connection).await?;
        // The game must know the secrets before the page looks.
        game.configure(&self.defaults, false).await?;
        Ok(Arc::clone(known.insert(Arc::new(game))))
    }

    async fn look(&self) -> Answer {
        let Snapshot { at, scenes, elements, state, screen, .. } = self.game().await?.snapshot(true).await?;
        let product = self.game().await?.info().await?.game.product;
        let recorded = self.recorded.lock().await.as_ref().map(RecordingState::shown);
        Ok(json!({
            "product": product,
            "frame": at.frame,
            "screen": screen,
            "scenes": scenes,
            "state": state,
            "elements": Vec::from_iter(elements.iter().map(shown)),
            "recorded": recorded,
        }))
    }

    async fn perform(&self, text: &str) -> Answer {
        let (step, secrets) = scenario::step(text, &Variables::default()).map_err(|error| error.to_string())?;
        if !secrets.is_empty() {
            return Err("the page cannot use secrets, which would end up in its recording".into());
        } else if let Some(refusal) = step_refusal(&step.action) {
            return Err(refusal.into());
        }
        let game = self.game().await?;
        let recording = self
            .recorded
            .lock()
            .await
            .as_ref()
            .filter(|recorded| recorded.input_recorder.is_some())
            .map(|it| it.recording.clone());
        if let Some(recording) = &recording {
            let before = game.snapshot(true).await?;
            recording.lock().saw(&before);
        }
        let mut brief = step.clone();
        brief.timeout.get_or_insert(STEP_TIMEOUT);
        let (result, _) =
            game.step(brief, &self.defaults, &mut Baselines::beside(Path::new(""), false), &Default::default()).await?;
        if let Some(recording) = recording {
            recording.lock().played(&as_written(&step, &[])?, &result);
        }
        Ok(json!(result))
    }

    async fn record(&self, on: bool) -> Answer {
        let mut recorded = self.recorded.lock().await;
        if on {
            let Scenario { logs, input, .. } = self.defaults.scenario.clone();
            let header = as_written(&Scenario { logs, input, ..Scenario::default() }, &self.defaults.secrets)?;
            let recording = Arc::new(Mutex::new(Recording::new(header)));
            let input_recorder =
                Some(InputRecorder::start(self.game().await?.client()?, Arc::clone(&recording)).await?);
            *recorded = Some(RecordingState { recording, input_recorder, problems: Vec::new() });
        } else if let Some(recorded) = recorded.as_mut()
            && let Some(input_recorder) = recorded.input_recorder.take()
        {
            recorded.problems.extend(input_recorder.finish().await);
        }
        Ok(json!({"recorded": recorded.as_ref().map(RecordingState::shown)}))
    }
}

impl RecordingState {
    fn shown(&self) -> Value {
        let recording = self.recording.lock();
        let draft = (!recording.is_empty()).then(|| recording.draft());
        let advice = Vec::from_iter(draft.iter().flat_map(|draft| &draft.advice).chain(&self.problems));
        let clicks = Vec::from_iter(draft.iter().flat_map(|draft| &draft.clicks));
        let yaml = draft.as_ref().map(|draft| draft.yaml());
        json!({"running": self.input_recorder.is_some(), "advice": advice, "clicks": clicks, "yaml": yaml})
    }
}

/// With its selector as it is written in a scenario, and as `fields` that the page can add to.
fn shown(element: &Element) -> Value {
    let mut value = json!(element);
    value["fields"] = match value["selector"].take() {
        path @ Value::String(_) => json!({"path": path}),
        fields => fields,
    };
    value["selector"] = json!(element.selector.as_ref().map(|selector| selector.to_string().replace("${", "$${")));
    value
}
