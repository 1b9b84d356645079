//! The subcommands. Each is a module with its clap `Args` and `fn run(Args, Terminal) -> Result<Exit, Error>`.

mod check;
mod saves;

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
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Validate scenarios, with no game
    Check(check::Args),
    /// Capture a save, see whether yours are swapped, or restore them
    Saves(saves::Args),
}

impl Command {
    fn run(self, terminal: Terminal) -> Result<Exit, Error> {
        match self {
            Self::Check(args) => check::run(args, terminal),
            Self::Saves(args) => saves::run(args, terminal),
        }
    }
}

pub fn main() -> Exit {
    let CommandLine { json, command } = CommandLine::parse();
    let terminal = Terminal { json };
    command.run(terminal).unwrap_or_else(|error| error.show(terminal))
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
