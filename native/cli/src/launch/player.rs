//! A desktop player, started afresh for each scenario.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use statebridge_protocol::{
    BootSettings, Cause, Discovery, Failure, Info, LaunchSettings, LogEntry, Nothing, Request, Restart, Saves,
    Scenario, Screen, Secrets,
};
use statebridge_saves::{ERRORS_AT_QUIT, Launch, Plan, Retry, with_progress};
use tokio_util::sync::CancellationToken;

use super::jobs::changes_own_saves;
use super::output::Output;
use super::tree::ProcessTree;
use super::watchdog::{self, SaveWatchdog};
use super::{GameHandle, LaunchContext, Launcher, Target, await_first_frame, errors_in, errors_since, saves_failure};
use crate::client::{self, Client, discoveries};
use crate::report::model::{SavesOutcome, ScenarioReport};
use crate::terminal::Terminal;
use crate::wait::{FOR_EVER, POLL, interrupted, unless_cancelled, wait_until};

/// A player's socket can close before its process ends, as while it writes a crash dump.
const DYING_TIMEOUT: Duration = Duration::from_secs(10);
/// After Ctrl-C. A player that is killed at once might be in the middle of writing a save.
pub const HURRIED_QUIT: Duration = Duration::from_secs(3);
const BRIEF_ANSWER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct PlayerLauncher {
    program: PathBuf,
    target: Target,
}

impl PlayerLauncher {
    pub fn new(player: &Path, target: &Target) -> Self {
        Self { program: program(player), target: target.clone() }
    }

    fn command(&self, settings: &LaunchSettings) -> Command {
        let mut command = Command::new(&self.program);
        // A word of the command line need not be Unicode.
        let as_given = |word: &String| self.target.arguments.iter().find(|it| it.to_string_lossy() == *word).cloned();
        command.args(settings.args.iter().map(|word| as_given(word).unwrap_or(word.into()))).envs(&settings.env);
        // Unity would otherwise write a log of its own, with any secret in it.
        if !settings.args.iter().any(|word| word.eq_ignore_ascii_case("-logFile")) {
            command.args(["-logFile", "-"]);
        }
        if let Some(Screen { width, height }) = settings.screen {
            command.args(format!("-screen-width {width} -screen-height {height} -screen-fullscreen 0").split(' '));
        }
        command
    }
}

/// The program inside a macOS bundle; otherwise the file of that name, before any on the `PATH`.
pub fn program(player: &Path) -> PathBuf {
    let mut bundled = player.join("Contents/MacOS").read_dir().into_iter().flatten().flatten();
    match (bundled.next(), bundled.next()) {
        (Some(only), None) => only.path(),
        _ if player.is_file() && player.parent() == Some(Path::new("")) => Path::new(".").join(player),
        _ => player.into(),
    }
}

/// Whether the build is seen to have no bridge. Mono shows its assemblies and IL2CPP its plugins; a script hides both.
fn lacks_the_bridge(program: &Path) -> bool {
    let has_library = |folder: PathBuf| {
        let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
        files.any(|file| file.file_name().to_string_lossy().contains("statebridge"))
    };
    let lacks_it = |data: &PathBuf| {
        let plugins = [data.join("Plugins"), program.with_file_name("../PlugIns")];
        data.join("Managed/UnityEngine.dll").exists() && !data.join("Managed/StateBridge.Runtime.dll").exists()
            || data.join("il2cpp_data").exists() && !plugins.into_iter().any(has_library)
    };
    let data = format!("{}_Data", program.file_stem().unwrap_or_default().display());
    [data.as_str(), "../Resources/Data"].map(|data| program.with_file_name(data)).iter().any(lacks_it)
}

#[async_trait(?Send)]
impl Launcher for PlayerLauncher {
    fn refusal(&self, scenario: &Scenario) -> Option<String> {
        Plan::new(scenario.saves.as_ref()?).err().map(|error| error.to_string())
    }

    fn settings(&self, scenario: &Scenario) -> LaunchSettings {
        let args = self.target.arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        LaunchSettings { args, screen: self.target.screen, ..LaunchSettings::default() }.over(scenario.launch.clone())
    }

    async fn prepare(&self, attempt: LaunchContext<'_>) -> Result<Box<dyn GameHandle>, Failure> {
        if lacks_the_bridge(&self.program) {
            let message = "the player was built without the STATEBRIDGE symbol, so it could not protect your saves";
            return Err(Failure::new(Cause::NoGame, message));
        }
        let is_private = self.target.private_saves && cfg!(target_os = "linux") && !changes_own_saves(attempt.scenario);
        let saves = match Saves::to_swap(attempt.scenario.saves.as_ref()) {
            Some(swap) if is_private => Launch::begin_private(&swap, &self.program).map_err(saves_failure)?,
            swap => attempt.take_turn(swap.as_ref()).await?,
        };
        // Windows ends a program within seconds when its console is closed.
        let needs_watchdog = self.target.expects_to_be_killed || cfg!(windows);
        let watchdog = needs_watchdog.then(|| SaveWatchdog::spawn(&saves.request_file())).transpose();
        let unguarded = |error| Failure::new(Cause::Saves, format!("cannot start the guard of the saves: {error}"));
        Ok(Box::new(Player {
            launcher: self.clone(),
            settings: self.settings(attempt.scenario),
            log: attempt.folder.join("player.log"),
            tail: String::new(),
            secrets: attempt.secrets.clone(),
            cancel: attempt.cancel.clone(),
            process: None,
            saves,
            watchdog: watchdog.map_err(unguarded)?,
        }))
    }
}

struct Player {
    launcher: PlayerLauncher,
    settings: LaunchSettings,
    log: PathBuf,
    /// The end of the latest process's output, once it has ended.
    tail: String,
    secrets: Secrets,
    cancel: CancellationToken,
    /// Declared before `saves`, so that on a panic too the processes end before the saves go back.
    process: Option<PlayerProcess>,
    saves: Launch,
    watchdog: Option<SaveWatchdog>,
}

fn note(text: &str) {
    Terminal { json: false }.note(text);
}

/// One process of the player.
struct PlayerProcess {
    tree: ProcessTree,
    output: Output,
    token: String,
    client: Option<Client>,
}

impl Player {
    fn spawn(&self, boot: BootSettings) -> io::Result<PlayerProcess> {
        if self.launcher.program.is_dir() {
            return Err(io::Error::other("it is a folder; name the program in it"));
        }
        let token = crate::token::new()?;
        let mut secrets = self.secrets.clone();
        secrets.add(&token);

        let log = File::options().create(true).append(true).open(&self.log)?;
        let (printed, printing) = io::pipe()?;
        let port = std::env::var_os("STATEBRIDGE_PORT").filter(|_| !self.launcher.target.private_saves);
        let port = port.filter(|port| !port.is_empty()).unwrap_or("0".into());
        let mut command = self.launcher.command(&self.settings);
        command.envs(self.saves.env());
        command.env("STATEBRIDGE_PORT", port).env("STATEBRIDGE_TOKEN", &token);
        command.envs(boot.seed.map(|seed| (BootSettings::SEED_VARIABLE, seed.to_string())));
        command.env(BootSettings::SHIFT_VARIABLE, format!("{:.0}", boot.clock_shift * 1e3));
        self.launcher.target.withheld.iter().for_each(|name| _ = command.env_remove(name));
        command.stdin(Stdio::null()).stdout(printing.try_clone()?).stderr(printing);
        let tree = ProcessTree::spawn(command, watchdog::mark(&self.saves.request_file()))?;
        Ok(PlayerProcess { tree, output: Output::copy(printed, log, secrets), token, client: None })
    }

    fn errors_at_quit(&self) -> Vec<LogEntry> {
        let file = self.saves.request_file().with_file_name(ERRORS_AT_QUIT);
        let text = fs::read_to_string(&file).unwrap_or_default();
        fs::remove_file(file).ok();
        errors_in(&text)
    }

    /// Fails if a process cannot be ended.
    async fn kill(&mut self) -> Result<(), Failure> {
        if let Some(process) = &mut self.process
            && !process.tree.kill().await
        {
            return Err(Failure::new(Cause::Bridge, "the player cannot be ended, even by force"));
        }
        if let Some(process) = self.process.take() {
            if let Some((stale, _)) = process.discovery() {
                fs::remove_file(stale).ok();
            }
            self.tail = process.output.finish();
        }
        Ok(())
    }
}

impl PlayerProcess {
    fn discovery(&self) -> Option<(PathBuf, Discovery)> {
        discoveries().into_iter().find(|(_, game)| game.token == self.token)
    }

    async fn wait_until_ready(
        &mut self,
        timeout: Duration,
        saves: &Launch,
        cancel: &CancellationToken,
    ) -> Result<Client, Failure> {
        let (mut began, mut last_progress) = (Instant::now(), String::new());
        let seconds = timeout.as_secs_f64();
        let never_started = |message: String| Failure::new(Cause::NoGame, message);
        let port_opened = wait_until(POLL, FOR_EVER, async || {
            // In this order, a player that crashes just after it opened its port is always seen to have started.
            let ended = self.tree.status();
            if let Some((_, game)) = self.discovery() {
                return Ok(Some(game));
            } else if let Some(status) = ended {
                return Err(never_started(format!("the player ended before it opened its port ({status})")));
            } else if let Some(warning) = self.output.port_warning() {
                return Err(never_started(format!("the player did not open its port: {warning}")));
            } else if let Some(progress) = saves.progress() {
                // A long backup does not count against the launch.
                began = Instant::now();
                if !progress.is_empty() && progress != last_progress {
                    note(&progress);
                    last_progress = progress;
                }
            } else if began.elapsed() > timeout {
                return Err(never_started(format!(
                    "the player did not open its port within {seconds} s; was it built with the STATEBRIDGE symbol?"
                )));
            }
            Ok(None)
        });
        let game = unless_cancelled(cancel, port_opened).await??.ok_or_else(interrupted)?;
        let client = self.client.insert(Client::connect(&game.url, &game.token).await?);
        if !await_first_frame(client, timeout.saturating_sub(began.elapsed()), cancel).await? {
            return Err(Failure::new(Cause::NoFrames, format!("no frames were running {seconds} s after the launch")));
        }
        Ok(client.clone())
    }

    async fn quit(&mut self, timeout: Duration, cancel: &CancellationToken) -> Result<(), Failure> {
        let Some(client) = &self.client else { return Ok(()) };
        let began = Instant::now();
        // The answer may be lost to the quit itself. The process tells what happened.
        client.call_within::<Nothing>(&Request::Quit(Nothing {}), BRIEF_ANSWER).await.ok();
        if self.tree.wait(timeout.min(HURRIED_QUIT).saturating_sub(began.elapsed())).await.is_none() {
            unless_cancelled(cancel, self.tree.wait(timeout.saturating_sub(began.elapsed()))).await?;
        }
        let seconds = timeout.as_secs_f64();
        let playing = async || {
            client.call_within(&Request::Info(Nothing {}), BRIEF_ANSWER).await.is_ok_and(|it: Info| it.frames_running)
        };
        match self.tree.status() {
            Some(status) if status.success() => Ok(()),
            Some(status) => Err(Failure::new(Cause::Crashed, format!("the game crashed as it quit ({status})"))),
            None if playing().await => Err(Failure::new(
                Cause::Timeout,
                format!("the game played on for {seconds} s after it was asked to quit"),
            )),
            None => Err(Failure::new(Cause::NoFrames, format!("it was asked to quit and had not after {seconds} s"))),
        }
    }
}

fn ended_early(status: ExitStatus) -> Failure {
    let how = if status.success() { "quit before the scenario ended" } else { "crashed" };
    Failure::new(Cause::Crashed, format!("the game {how} ({status})"))
}

#[async_trait(?Send)]
impl GameHandle for Player {
    async fn start(&mut self, boot: BootSettings, timeout: Option<Duration>) -> Result<Client, Failure> {
        let timeout = timeout.unwrap_or(self.launcher.target.launch_timeout);
        let mut waiting = Some("waiting for another run that uses the same saves");
        let started = wait_until(Launch::RETRY, FOR_EVER, async || {
            if !with_progress(note, || self.saves.copy_saves()).map_err(saves_failure)? {
                waiting.take().into_iter().for_each(note);
                return if self.cancel.is_cancelled() { Err(interrupted()) } else { Ok(None) };
            }
            let process = self.spawn(boot).map_err(|error| {
                Failure::new(Cause::NoGame, format!("cannot start {}: {error}", self.launcher.program.display()))
            })?;
            let ready = self.process.insert(process).wait_until_ready(timeout, &self.saves, &self.cancel).await;
            let may_retry = ready.is_err() && !self.cancel.is_cancelled();
            let Some(retry) = may_retry.then(|| self.saves.must_try_again()).flatten() else { return ready.map(Some) };
            self.kill().await?;
            waiting.take_if(|_| retry == Retry::OtherRun).into_iter().for_each(note);
            Ok(None)
        });
        let client = started.await?.ok_or_else(interrupted)?;
        self.saves.confirm().map_err(saves_failure)?;
        Ok(client)
    }

    async fn stop(&mut self, how: Restart, errors: &mut Vec<LogEntry>) -> Result<(), Failure> {
        let ended = match (&mut self.process, how) {
            (None, _) => Ok(()),
            (Some(process), Restart::Quit) => process.quit(self.launcher.target.quit_timeout, &self.cancel).await,
            (Some(process), Restart::Kill) => {
                if let Some(client) = &process.client {
                    *errors = errors_since(client, 0).await.unwrap_or_default().entries;
                }
                process.tree.status().map(ended_early).map_or(Ok(()), Err)
            }
        };
        let killed = self.kill().await;
        errors.extend(self.errors_at_quit());
        killed.and(ended)
    }

    async fn explain(&mut self, failure: Failure) -> Failure {
        if let Some(refusal) = self.saves.refusal() {
            return Failure::new(Cause::Saves, refusal);
        }
        let Some(process) =
            self.process.as_mut().filter(|process| process.client.is_some() || process.discovery().is_some())
        else {
            return failure;
        };
        let mut dying = failure.cause == Cause::NoGame;
        if let Some(client) = process.client.as_ref().filter(|_| !dying) {
            let answer = client.call_within::<Info>(&Request::Info(Nothing {}), BRIEF_ANSWER).await;
            dying = matches!(answer, Err(client::Error::Closed(_)));
        }
        process.tree.wait(if dying { DYING_TIMEOUT } else { Duration::ZERO }).await.map_or(failure, ended_early)
    }

    fn always_runs(&self) -> bool {
        true
    }

    async fn finish(mut self: Box<Self>, report: &mut ScenarioReport) {
        let killed = self.kill().await;
        let Self { log, tail, saves, watchdog: _watchdog, .. } = *self;
        let cause = report.result.failure.as_ref().map(|failure| failure.cause);
        if matches!(cause, Some(Cause::Crashed | Cause::NoFrames | Cause::NoGame)) {
            report.log_tail = tail;
        }
        report.player_log = log.exists().then_some(log);
        let not_restored = |message| Some(SavesOutcome { restored: false, message });
        if let Err(failure) = killed {
            // A game that still runs could write over them. Its next boot restores.
            std::mem::forget(saves);
            report.saves = not_restored(failure.message);
            return;
        }
        report.saves = match with_progress(note, || saves.finish()) {
            Ok(outcome) if outcome == Default::default() => None,
            Ok(outcome) => Some(SavesOutcome { restored: true, message: outcome.to_string() }),
            Err(error) => not_restored(error.to_string()),
        };
    }
}
