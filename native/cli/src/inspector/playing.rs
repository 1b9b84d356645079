//! Plays the steps that are typed in the page, and replays recordings.

use std::path::Path;

use serde_json::json;
use statebridge_protocol::{Action, RunParams, RunResult, Span, Status, Step, StepResult};

use super::api::{Answer, InspectorApi, Problem};
use crate::baselines::Baselines;
use crate::recording::{as_written, one_line};
use crate::scenario::{self, Confinement, Loaded, Variables};

/// Someone is watching, and would rather hear soon what is in the way.
const STEP_TIMEOUT: Span = Span::Game(3.0);
/// What messages call the text that is played. No such file is read or written.
const FILE_NAME: &str = "recorded.yaml";
const NO_RESTART: &str = "only `statebridge run --launch` can restart a game, since it must keep the saves in place";

impl InspectorApi {
    /// It may begin with the dash that it has in a file.
    pub(super) fn typed_step(&self, text: &str) -> Result<Step, Problem> {
        let text = text.trim().strip_prefix("- ").filter(|rest| !rest.contains('\n')).unwrap_or(text);
        match scenario::step_in(&self.folder, text, &Variables::default()).map_err(|error| error.to_string())? {
            (step, secrets) if secrets.is_empty() => Ok(step),
            _ => Err("the page cannot use secrets, which would end up in its recording".into()),
        }
    }

    pub(super) async fn perform(&self, text: &str, is_recorded: bool) -> Answer {
        let (step, game) = (self.typed_step(text)?, self.game().await?.session);
        let (written, recording) = (as_written(&step, &[])?, self.recordings.running().await.filter(|_| is_recorded));
        if let Some(recording) = &recording {
            let before = game.snapshot(true).await?;
            recording.lock().saw(&before);
        }
        let result = match &step.action {
            Action::Restart(_) => return Err(NO_RESTART.into()),
            Action::Pause(_) => {
                let message = Some("in a run, this would open the page that you are on".into());
                StepResult { status: Status::Skipped, message, ..StepResult::unreached(&step) }
            }
            Action::Include(_) => {
                let run = self.play(&format!("- {}", one_line(&json!(written)))).await?;
                let (cause, message) = run.failure.map(|failure| (failure.cause, failure.message)).unzip();
                StepResult { status: run.status, cause, message, ..StepResult::unreached(&step) }
            }
            _ => {
                let brief = Step { timeout: step.timeout.or(Some(STEP_TIMEOUT)), ..step };
                game.step(brief, &self.defaults, &mut baselines(), &Default::default()).await?.0
            }
        };
        recording.inspect(|recording| recording.lock().played(&written, &result));
        Ok(json!(result))
    }

    pub(super) async fn replay(&self, recording: usize) -> Answer {
        let text = self.recordings.get(recording)?.lock().draft().yaml();
        let RunResult { status, failure, steps, .. } = self.play(&text).await?;
        Ok(json!({"status": status, "failure": failure, "steps": steps}))
    }

    /// Plays a scenario from the screen that the game is on, as `run --as-part` does.
    async fn play(&self, text: &str) -> Result<RunResult, Problem> {
        let (folder, secrets) = (Path::new(".").canonicalize()?, self.defaults.named_secrets.clone());
        let variables = Variables { confinement: Some(Confinement { folder, secrets }), ..Variables::default() };
        let mut loaded =
            scenario::load_text(&self.folder.join(FILE_NAME), text, &variables).map_err(|error| error.to_string())?;
        loaded.for_running_game();
        let Loaded { mut scenario, secrets, layout, .. } = loaded;
        scenario.steps.retain(|step| !matches!(step.action, Action::Pause(_)));
        if scenario.has_restart() {
            return Err(NO_RESTART.into());
        } else if let Some(name) = layout.awaited.values().next() {
            return Err(format!("only `statebridge run` can fill in `{name}`, which a command returns").into());
        }
        let (params, game) = (RunParams { scenario, secrets, ..RunParams::default() }, self.game().await?.session);
        Ok(game.run(params, &mut baselines(), &Default::default(), &mut drop).await)
    }
}

fn baselines() -> Baselines {
    Baselines::beside(Path::new(""), false)
}
