//! An Editor, which enters Play for each scenario. It swaps and restores the saves itself.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use statebridge_protocol::{
    Action, BootSettings, Cause, EditorMode, EditorPlayParams, EditorSaves, EditorStatus, EditorStopParams, Failure,
    LogEntry, Request, Restart, Saves, Scenario, Secrets, rpc,
};
use statebridge_saves::{Launch, Plan};
use tokio_util::sync::CancellationToken;

use super::{GameHandle, LaunchContext, Launcher, Target, errors_since};
use crate::client::{self, Client, Connection};
use crate::editor::{self, log_file};
use crate::report::model::{SavesOutcome, ScenarioReport};
use crate::wait::{POLL, interrupted, unless_cancelled, wait_until};

pub struct EditorLauncher(pub Target);

#[async_trait(?Send)]
impl Launcher for EditorLauncher {
    fn refusal(&self, scenario: &Scenario) -> Option<String> {
        if self.0.screen.is_some() {
            return Some("the Editor takes no --screen".into());
        } else if scenario.launch.affects_game() {
            return Some(
                "the Editor takes neither `args` nor `env` from `launch`; run this scenario on a player".into(),
            );
        } else if scenario.steps.iter().any(|step| step.action == Action::Restart(Restart::Kill)) {
            return Some("the Editor cannot end a game without warning; run `restart: kill` on a player".into());
        }
        Plan::new(scenario.saves.as_ref()?).err().map(|error| error.to_string())
    }

    async fn prepare(&self, attempt: LaunchContext<'_>) -> Result<Box<dyn GameHandle>, Failure> {
        let turn = attempt.take_turn(None).await?;
        let Scenario { start, saves, .. } = attempt.scenario.clone();
        let Target { editor: options, arguments, .. } = &self.0;
        let opening = editor::Start { options, arguments, cancel: attempt.cancel, note: attempt.note };
        let client = editor::connect(&Connection::default(), Some(opening)).await?;
        Ok(Box::new(PlayMode {
            log: log_file::path(Path::new(&editor::status(&client).await?.project)),
            secrets: attempt.secrets.clone(),
            client,
            params: EditorPlayParams { scene: start, saves, tied: true, boot: Default::default() },
            target: self.0.clone(),
            cancel: attempt.cancel.clone(),
            has_asked: false,
            _turn: turn,
        }))
    }
}

struct PlayMode {
    client: Client,
    log: PathBuf,
    secrets: Secrets,
    params: EditorPlayParams,
    target: Target,
    cancel: CancellationToken,
    /// Whether a Play may be ours. Somebody else's must not be stopped.
    has_asked: bool,
    _turn: Launch,
}

impl PlayMode {
    async fn leave(&self, keep_saves: bool) -> Result<EditorStatus, client::Error> {
        self.client.call_within(&Request::EditorStop(EditorStopParams { keep_saves }), self.target.quit_timeout).await
    }
}

#[async_trait(?Send)]
impl GameHandle for PlayMode {
    async fn start(&mut self, boot: BootSettings, timeout: Option<Duration>) -> Result<Client, Failure> {
        let (began, timeout) = (Instant::now(), timeout.unwrap_or(self.target.launch_timeout));
        let request = Request::EditorPlay(Box::new(EditorPlayParams { boot, ..self.params.clone() }));
        let answer = self.cancel.run_until_cancelled(self.client.call_within::<EditorStatus>(&request, timeout)).await;
        self.has_asked |= !matches!(answer, Some(Err(client::Error::Refused(rpc::Error { code: rpc::BUSY, .. }))));
        answer.ok_or_else(interrupted)?.map_err(|error| match error {
            client::Error::Refused(rpc::Error { code: rpc::SAVES_REFUSED, message }) => {
                Failure::new(Cause::Saves, message)
            }
            client::Error::Refused(error) => Failure::new(Cause::NoGame, error.message),
            other => other.into(),
        })?;
        // A slow first scene must not use up the timeout of the first step.
        let has_begun = async || {
            let has_frame = self.client.info().await?.at.frame > 0;
            Ok::<_, Failure>(
                (has_frame || editor::status(&self.client).await?.mode != EditorMode::Playing)
                    .then(|| self.client.clone()),
            )
        };
        let begun =
            unless_cancelled(&self.cancel, wait_until(POLL, timeout.saturating_sub(began.elapsed()), has_begun))
                .await??;
        begun.ok_or_else(|| Failure::new(Cause::NoFrames, "the Editor entered Play mode, but ran no frame"))
    }

    async fn stop(&mut self, _: Restart, errors: &mut Vec<LogEntry>) -> Result<(), Failure> {
        if !self.has_asked {
            return Ok(());
        }
        // The Editor's log goes back to earlier Plays.
        let since = errors_since(&self.client, u64::MAX).await.map(|logs| logs.last);
        let left = self.leave(true).await;
        if let Some(since) = since {
            *errors = errors_since(&self.client, since).await.unwrap_or_default().entries;
        }
        match left {
            // The Play is no longer tied to this connection: somebody ended it, and the saves are back.
            Err(error) if error.is_usage() => {
                self.has_asked = false;
                Err(Failure::new(Cause::NoGame, "the Editor left Play mode"))
            }
            left => Ok(left.map(drop)?),
        }
    }

    async fn finish(self: Box<Self>, report: &mut ScenarioReport) {
        let status = if self.has_asked { self.leave(false).await } else { editor::status(&self.client).await };
        self.client.close().await;
        if !self.secrets.is_empty()
            && let Err(error) = log_file::mask_secrets(&self.log, &self.secrets)
        {
            let message = format!("secrets may be left in {}: {error}", self.log.display());
            report.add_failure(Failure::new(Cause::Bridge, message));
        }
        let pending = |why: String| SavesOutcome {
            restored: false,
            message: format!("{why}; the Editor restores them when it leaves Play mode, or at its next start"),
        };
        report.saves = match status {
            _ if Saves::to_swap(self.params.saves.as_ref()).is_none() => None,
            Ok(EditorStatus { saves: Some(EditorSaves { restored, message }), .. }) => {
                Some(SavesOutcome { restored, message })
            }
            Ok(status) => status.saves_swapped.then(|| pending("they are still swapped".into())),
            Err(error) => Some(pending(error.to_string())),
        };
    }
}
