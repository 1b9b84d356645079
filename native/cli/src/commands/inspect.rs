//! `statebridge inspect`: a local page that shows a running game.

use super::{Error, Exit};
use crate::client::Connection;
use crate::inspector::{InspectorApi, Server};
use crate::scenario;
use crate::terminal::Terminal;
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The port of the page, on this machine only [default: any free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    connection: Connection,
}

pub async fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let defaults = scenario::defaults(Path::new("."), &Default::default())?;
    terminal.conceal(&defaults.secrets);
    let api = InspectorApi::open(args.connection, defaults).await?;
    let server = Server::bind(args.port)
        .await
        .map_err(|error| Error::usage(format!("cannot listen on port {}: {error}", args.port)))?;
    let url = server.url();
    terminal.result(&json!({"url": url}), || {
        format!("Open {url}\nWhoever has this address can play the game. Ctrl-C stops.")
    });
    server.serve(api, Default::default()).await.map(|()| Exit::Passed).map_err(Error::unverified)
}
