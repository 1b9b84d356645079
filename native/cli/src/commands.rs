//! The subcommands. Each is a module with its clap `Args` and `fn run(Args, Terminal) -> Result<Exit, Error>`.

mod bundle;
mod cases;
mod check;
mod completion;
mod defaults;
mod doctor;
mod editor;
mod inspect;
mod install;
mod look;
mod mcp;
mod merge;
mod monkey;
mod open;
mod playing;
mod poll;
mod progress;
mod run;
mod saves;
mod smoke;
mod step;
mod uninstall;
mod unity_tests;
mod watch;

use crate::client::{self, Connection};
use crate::scenario::Diagnostic;
use crate::terminal::Terminal;
use clap::{Parser, Subcommand};
use serde_json::{Value, json};
use statebridge_protocol::Status;
use std::fmt::Display;
use std::process::ExitCode;

/// Plays a Unity game end to end from inside the game.
#[derive(Parser)]
#[command(name = "statebridge", version)]
#[command(after_help = "Exit codes: 0 passed, 1 failed, 2 bad usage or scenario, 3 unverified.")]
struct CommandLine {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play scenarios and write reports
    Run(run::Args),
    /// Check that the game boots, offers something to press and logs no error; presses nothing
    Smoke(smoke::Args),
    /// Play at random, and write a scenario for each error and dead end
    Monkey(monkey::Args),
    /// Play test cases in plain language with a model, and save each as a scenario
    Cases(Box<cases::Args>),
    /// Join the reports of several runs, such as the shards of a CI matrix
    Merge(merge::Args),
    /// Validate scenarios, with no game
    Check(check::Args),
    /// Print the rules and other defaults of statebridge.yaml that hold for single steps
    Defaults(defaults::Args),
    /// Print the JSON Schema of scenarios, or of statebridge.yaml
    Schema(completion::SchemaArgs),
    /// Print a script that completes commands and flags in a shell
    Completions(completion::ShellArgs),
    /// Add the package, the symbol and a first scenario to a Unity project
    Install(install::Args),
    /// Take the package and the symbol out of a Unity project
    Uninstall(uninstall::Args),
    /// Find what is wrong with a project or a build
    Doctor(doctor::Args),
    /// Have a project's builds play a scenario by themselves
    Bundle(bundle::Args),
    /// Print the next word of a run's progress, for shell loops
    Poll(poll::Args),
    /// Perform one step in a running game
    Do(step::DoArgs),
    /// Click one object in a running game
    Click(step::ClickArgs),
    /// Print the UI as an outline
    Snapshot(look::SnapshotArgs),
    /// List what a selector matches
    Find(look::FindArgs),
    /// Write a picture of the screen
    Screenshot(look::ScreenshotArgs),
    /// Print changes as the game pushes them
    Watch(watch::Args),
    /// Serve an agent over the Model Context Protocol, on standard input and output
    Mcp(crate::agent::Options),
    /// Print the game's log
    Logs(watch::LogsArgs),
    /// Print the game's versions and clocks
    Info(Connection),
    /// List the commands that the game offers now
    Commands(Connection),
    /// Play, pause, step or stop in the open Editor
    Editor(editor::Args),
    /// List, run and write Test Runner tests in the Editor
    Tests(unity_tests::Args),
    /// Serve a page with the live picture and tree, to pick elements, try selectors and record
    Inspect(inspect::Args),
    /// Launch a game for another program to play, until standard input ends
    Open(open::Args),
    /// Capture a save, see whether yours are swapped, or restore them
    Saves(saves::Args),
}

impl Command {
    async fn run(self, terminal: Terminal) -> Result<Exit, Error> {
        match self {
            Self::Run(args) => run::run(args, terminal).await,
            Self::Smoke(args) => smoke::run(args, terminal).await,
            Self::Monkey(args) => monkey::run(args, terminal).await,
            Self::Cases(args) => cases::run(*args, terminal).await,
            Self::Merge(args) => merge::run(args, terminal).await,
            Self::Check(args) => check::run(args, terminal),
            Self::Defaults(args) => defaults::run(args, terminal),
            Self::Schema(args) => completion::schema(args, terminal),
            Self::Completions(args) => completion::completions(args, terminal),
            Self::Install(args) => install::run(args, terminal),
            Self::Uninstall(args) => uninstall::run(args, terminal),
            Self::Doctor(args) => doctor::run(args, terminal),
            Self::Bundle(args) => bundle::run(args, terminal),
            Self::Poll(args) => poll::run(args, terminal).await,
            Self::Do(args) => step::run(args, terminal).await,
            Self::Click(args) => step::click(args, terminal).await,
            Self::Snapshot(args) => look::snapshot(args, terminal).await,
            Self::Find(args) => look::find(args, terminal).await,
            Self::Screenshot(args) => look::screenshot(args, terminal).await,
            Self::Watch(args) => watch::run(args, terminal).await,
            Self::Mcp(options) => mcp::run(options, terminal).await,
            Self::Logs(args) => watch::logs(args, terminal).await,
            Self::Info(connection) => look::info(connection, terminal).await,
            Self::Commands(connection) => look::commands(connection, terminal).await,
            Self::Editor(args) => editor::run(args, terminal).await,
            Self::Tests(args) => unity_tests::run(args, terminal).await,
            Self::Inspect(args) => inspect::run(args, terminal).await,
            Self::Open(args) => open::run(args, terminal).await,
            Self::Saves(args) => saves::run(args, terminal).await,
        }
    }
}

pub fn main() -> Exit {
    let CommandLine { json, command } = match CommandLine::try_parse() {
        Ok(line) => line,
        Err(error) if error.use_stderr() => {
            let json = std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json");
            let text = error.to_string();
            return Error { text: text.clone(), ..Error::usage(text.trim()) }.show(Terminal { json });
        }
        Err(help) => help.exit(),
    };
    let terminal = Terminal { json };
    #[cfg(windows)]
    statebridge_os::windows::stop_inheriting_standard_handles();
    // Commands run on this thread, and may block it on files. Connections go on beside it.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let outcome = runtime.map_err(Error::unverified).and_then(|runtime| {
        let outcome = runtime.block_on(command.run(terminal));
        runtime.block_on(crate::editor::close_started(&|text| terminal.note(text)));
        // A read of standard input cannot be interrupted, and must not be waited for.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| error.show(terminal))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    /// Bad usage or a bad scenario.
    Usage = 2,
    Unverified = 3,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Passed | Status::Skipped => Self::Passed,
            Status::Failed => Self::Failed,
            Status::Running | Status::Unverified => Self::Unverified,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command could not do its work.
#[derive(Debug)]
pub struct Error {
    pub exit: Exit,
    /// The whole text for standard error.
    pub text: String,
    /// The value of `error` in the output of `--json`.
    pub json: Value,
}

impl Error {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, text: format!("error: {message}"), json: json!({"message": message.to_string()}) }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Exit::Usage, message)
    }

    pub fn unverified(message: impl Display) -> Self {
        Self::new(Exit::Unverified, message)
    }

    fn show(self, terminal: Terminal) -> Exit {
        terminal.note(&self.text);
        let status = if self.exit == Exit::Failed { Status::Failed } else { Status::Unverified };
        terminal.result(&json!({"status": status, "error": self.json}), String::new);
        self.exit
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { exit: Exit::Usage, text: diagnostic.to_string(), json: json!(diagnostic) }
    }
}

impl From<client::Error> for Error {
    fn from(error: client::Error) -> Self {
        Self::new(if error.is_usage() { Exit::Usage } else { Exit::Unverified }, error)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_of_every_command_fit_together() {
        <super::CommandLine as clap::CommandFactory>::command().debug_assert();
    }
}
