//! `statebridge poll`: a run's progress, one word at a time, for a caller that keeps no connection.

use super::{Error, Exit};
use crate::client::Connection;
use crate::launch::Launcher;
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;
use statebridge_protocol::{PollParams, Polled, Request, RunParams, Status};
use std::path::PathBuf;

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

pub async fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let mut start = None;
    if let Some(file) = &args.start {
        let loaded = scenario::load(file, &args.variables)?;
        let needs = loaded
            .needs_runner()
            .map(|what| format!("{what} needs the command line throughout; use `statebridge run`"));
        let Loaded { scenario, secrets, .. } = loaded;
        terminal.conceal(&secrets);
        if let Some(refusal) = args.connection.refusal(&scenario).or(needs) {
            return Err(Error::usage(refusal));
        }
        start = Some(Box::new(RunParams { scenario, secrets, ..RunParams::default() }));
    }
    let polled: Polled = args.connection.open().await?.call(&Request::Poll(PollParams { start })).await?;
    terminal.result(&polled, || polled.word.clone());
    Ok(if polled.status == Status::Running { Exit::Passed } else { polled.status.into() })
}
