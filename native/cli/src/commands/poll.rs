//! `statebridge poll` and `statebridge bundle`: scenarios that play with no controller connected.

use super::{Error, Exit};
use crate::client::Connection;
use crate::launch::Launcher;
use crate::project::Project;
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;
use serde_json::json;
use statebridge_protocol::{Action, PollParams, Polled, Request, RunParams, Status};
use std::path::{Path, PathBuf};

/// Where the package's build step looks.
const BUNDLED_FILE: &str = "ProjectSettings/StateBridgeScenario.json";

#[derive(clap::Args)]
pub struct Args {
    /// First start this scenario, which then plays on by itself
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args)]
pub struct BundleArgs {
    /// The scenario that builds are to play as they start
    file: PathBuf,
    /// The folder that holds Assets and Packages
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    variables: Variables,
}

pub fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let mut start = None;
    if let Some(file) = &args.start {
        let Loaded { scenario, secrets, .. } = scenario::load(file, &args.variables)?;
        terminal.conceal(&secrets);
        if let Some(refusal) = args.connection.refusal(&scenario) {
            return Err(Error::usage(refusal));
        }
        start = Some(Box::new(RunParams { scenario, secrets, ..RunParams::default() }));
    }
    let polled: Polled = args.connection.open()?.call(&Request::Poll(PollParams { start }))?;
    terminal.result(&polled, || polled.word.clone());
    Ok(if polled.status == Status::Running { Exit::Passed } else { polled.status.into() })
}

pub fn bundle(args: BundleArgs, terminal: Terminal) -> Result<Exit, Error> {
    let project = Project::open(&args.project).map_err(Error::usage)?;
    let Loaded { scenario, secrets, .. } = scenario::load(&args.file, &args.variables)?;
    if !secrets.is_empty() {
        return Err(Error::usage("a bundled scenario cannot use secrets: anyone with the build could read them"));
    }
    if scenario.saves.is_some() || scenario.steps.iter().any(|step| matches!(step.action, Action::Restart(_))) {
        return Err(Error::usage("a bundled scenario has no launcher, which `saves` and `restart` need"));
    }
    project.write(Path::new(BUNDLED_FILE), format!("{:#}\n", json!(scenario)).as_bytes()).map_err(Error::usage)?;
    terminal.result(&json!({"status": Status::Passed, "written": [BUNDLED_FILE]}), || {
        format!("Builds with the bridge will play it as they start, until {BUNDLED_FILE} is deleted.")
    });
    Ok(Exit::Passed)
}
