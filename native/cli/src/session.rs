//! One game, from its start to its end. Every command that plays does so through a [`GameSession`].

mod run;

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use statebridge_protocol::{
    Action, BootSettings, Effect, Event, Failure, FindParams, Found, Info, Lockstep, LogEntry, LogLevel, Logs,
    LogsParams, Nothing, Picture, Request, Restart, RunParams, RunResult, ScreenshotParams, Selector, Snapshot,
    SnapshotParams, Step, StepResult, StepSettings,
};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::baselines::Baselines;
use crate::client::{Client, Connection, Error};
use crate::launch::{GameHandle, LaunchContext, Launcher};
use crate::report::model::ScenarioReport;
use crate::scenario::Loaded;

pub struct GameSession {
    game: Box<dyn GameHandle>,
    /// `None` while the game is not running.
    client: Option<Client>,
    /// Single steps have a connection of their own, since closing it is what cancels one.
    step_client: Mutex<Option<Client>>,
    lockstep: bool,
}

/// Why an action cannot be a single step.
pub fn step_refusal(action: &Action) -> Option<String> {
    (action.spec().effect == Effect::Host).then(|| format!("`{}` works only in a scenario", action.verb()))
}

impl GameSession {
    /// Protects the saves and waits for its turn, but starts nothing. End it with [`finish`](Self::finish).
    pub async fn prepare(launcher: &dyn Launcher, attempt: LaunchContext<'_>) -> Result<Self, Failure> {
        let game = launcher.prepare(attempt).await?;
        Ok(Self { game, client: None, step_client: Mutex::default(), lockstep: false })
    }

    /// Joins a game that is running, and that plays on when this is dropped.
    pub async fn attach(connection: &Connection) -> Result<Self, Error> {
        let client = Some(connection.open().await?);
        Ok(Self { game: Box::new(connection.clone()), client, step_client: Mutex::default(), lockstep: false })
    }

    /// Returns once frames run. After a [`stop`](Self::stop) it starts the game again, with the same saves.
    pub async fn start(&mut self, boot: BootSettings, timeout: Option<Duration>) -> Result<(), Failure> {
        self.client = Some(self.game.start(boot, timeout).await?);
        Ok(())
    }

    /// Returns whether the game ended well, and the errors that it logged up to its end, some of which a run may
    /// have seen.
    pub async fn stop(&mut self, how: Restart) -> (Result<(), Failure>, Vec<LogEntry>) {
        self.end_steps().await;
        self.client = None;
        let mut errors = Vec::new();
        (self.game.stop(how, &mut errors).await, errors)
    }

    /// Adds what only the launcher knows to a run that could not be checked: a lost connection may be a crash.
    pub async fn explain(&mut self, failure: Failure) -> Failure {
        self.game.explain(failure).await
    }

    /// Whether the game is sure to run frames unless it hangs.
    pub fn always_runs(&self) -> bool {
        self.game.always_runs()
    }

    /// Ends whatever still runs, puts the saves back, and notes both in the report.
    pub async fn finish(self, report: &mut ScenarioReport) {
        self.game.finish(report).await;
    }

    pub fn client(&self) -> Result<&Client, Error> {
        self.client.as_ref().ok_or(Error::NoGame)
    }

    pub async fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        self.client()?.call(request).await
    }

    pub async fn info(&self) -> Result<Info, Error> {
        self.client()?.info().await
    }

    /// With `clickable`, each control also says whether a player could press it.
    pub async fn snapshot(&self, clickable: bool) -> Result<Snapshot, Error> {
        self.call(&Request::Snapshot(SnapshotParams { clickable, detailed: false })).await
    }

    pub async fn find(&self, selector: Selector, limit: Option<usize>) -> Result<Found, Error> {
        let limit = limit.map(|limit| limit.min(u32::MAX as usize));
        self.call(&Request::Find(FindParams { selector, limit })).await
    }

    pub async fn screenshot(&self) -> Result<Picture, Error> {
        self.call(&Request::Screenshot(ScreenshotParams::default())).await
    }

    /// The commands that the game offers now, each with the JSON Schema of its arguments.
    pub async fn commands(&self) -> Result<Map<String, Value>, Error> {
        let mut schema: Value = self.call(&Request::Schema(Nothing {})).await?;
        serde_json::from_value(schema["commands"].take()).map_err(|error| Error::Unreadable(error.to_string()))
    }

    pub async fn logs(&self, since: u64, level: LogLevel) -> Result<Logs, Error> {
        self.call(&Request::Logs(LogsParams { since, level })).await
    }

    pub fn is_in_lockstep(&self) -> bool {
        self.lockstep
    }

    pub async fn set_lockstep(&mut self, on: bool) -> Result<Info, Error> {
        let info = self.step_client().await?.call(&Request::Lockstep(Lockstep { on })).await?;
        self.lockstep = on;
        Ok(info)
    }

    /// Ends lock-step and disarms the rules, as the end of their connection does.
    pub async fn end_steps(&mut self) {
        if let Some(client) = self.step_client.get_mut().take() {
            client.close().await;
        }
        self.lockstep = false;
    }

    async fn step_client(&self) -> Result<Client, Error> {
        let mut known = self.step_client.lock().await;
        if let Some(client) = known.as_ref().filter(|client| !client.is_closed()) {
            return Ok(client.clone());
        }
        let client = self.client()?.connect_again().await?;
        if self.lockstep {
            client.call::<Info>(&Request::Lockstep(Lockstep { on: true })).await?;
        }
        Ok(known.insert(client).clone())
    }

    /// Gives the game the route, ignored errors and secrets of later steps, and arms the rules.
    pub async fn configure(&self, Loaded { scenario, secrets, .. }: &Loaded, resumes: bool) -> Result<(), Error> {
        let request = Request::Configure(StepSettings {
            input: scenario.input.unwrap_or_default(),
            ignore_logs: scenario.logs.ignore.clone(),
            rules: scenario.rules.clone(),
            continues: true,
            numbers: scenario.numbers.clone(),
            turbo: false,
            secrets: secrets.clone(),
            resumes,
        });
        self.step_client().await?.call::<Nothing>(&request).await.map(drop)
    }

    /// Plays one step, and returns its pictures too. `defaults` must list the step's own secrets.
    pub async fn step(
        &self,
        mut step: Step,
        defaults: &Loaded,
        baselines: &mut Baselines,
        cancel: &CancellationToken,
    ) -> Result<(StepResult, Vec<Picture>), Error> {
        step.timeout = step.timeout.or(defaults.scenario.timeout);
        self.configure(defaults, step.action.spec().suspends).await?;
        let client = self.step_client().await?;
        let (request, mut pictures) = (Request::Do(Box::new(step)), Vec::new());
        let mut follow = async || loop {
            match client.notification().await?.event {
                Event::Picture(picture) => pictures.push(picture),
                Event::Suspended(suspension) => baselines.resume(&client, suspension).await?,
                _ => {}
            }
        };
        let played = async {
            tokio::select! { biased; result = client.call(&request) => result, lost = follow() => lost }
        };
        let Some(result) = cancel.run_until_cancelled(played).await else {
            client.close().await;
            // Lock-step ended with that connection.
            self.step_client().await?;
            return Err(Error::Closed("the step was cancelled".into()));
        };
        while let Some(notification) = client.queued_notification() {
            if let Event::Picture(picture) = notification.event {
                pictures.push(picture);
            }
        }
        Ok((result?, pictures))
    }

    /// Plays a scenario that has no step of the command line's, showing its events and pictures to `observe`.
    /// There is always a result: a run that is cut off has what was seen until then.
    pub async fn run(
        &self,
        params: RunParams,
        baselines: &mut Baselines,
        cancel: &CancellationToken,
        observe: &mut impl FnMut(Event),
    ) -> RunResult {
        let mut result = RunResult::unreached(0, &params.scenario);
        let params =
            RunParams { resumes: params.scenario.steps.iter().any(|step| step.action.spec().suspends), ..params };
        let followed = async { run::follow(self.client()?, params, baselines, cancel, observe, &mut result).await };
        if let Err(failure) = followed.await {
            result.cut_short(failure);
        }
        result
    }
}
