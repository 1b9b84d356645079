//! What is in a running game now: `info`, `commands`, `snapshot`, `find` and `screenshot`.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use statebridge_core::GameCommand;
use statebridge_protocol::Picture;

use super::{Error, Exit};
use crate::client::Connection;
use crate::owned::{self, stamp};
use crate::scenario;
use crate::session::GameSession;
use crate::terminal::{Terminal, describe};
use crate::text::printable;

pub const SCREENSHOT_FILE: &str = "screenshot.png";

pub async fn info(connection: Connection, terminal: Terminal) -> Result<Exit, Error> {
    let info = GameSession::attach(&connection).await?.info().await?;
    terminal.result(&info, || describe::info(&info));
    Ok(Exit::Passed)
}

pub async fn commands(connection: Connection, terminal: Terminal) -> Result<Exit, Error> {
    let commands = GameSession::attach(&connection).await?.commands().await?;
    let line = |(name, schema)| {
        let signature = GameCommand::from_schema(schema).unwrap_or_default().signature();
        format!("{}\n", printable(&format!("{name}: {signature}")))
    };
    terminal.result(&json!({"commands": commands}), || match commands.is_empty() {
        true => "The game has no command at present.".into(),
        false => commands.iter().map(line).collect(),
    });
    Ok(Exit::Passed)
}

#[derive(clap::Args)]
pub struct SnapshotArgs {
    /// Also say of each control whether a player could press it, and if not, why
    #[arg(long)]
    clickable: bool,
    /// Print only what a model needs: controls with their selectors, state and texts, in at most 2 KB
    #[arg(long)]
    outline: bool,
    /// Leave out this many lines of an outline that was cut
    #[arg(long, value_name = "N", default_value_t = 0, requires = "outline")]
    skip: usize,
    #[command(flatten)]
    connection: Connection,
}

pub async fn snapshot(args: SnapshotArgs, terminal: Terminal) -> Result<Exit, Error> {
    let snapshot = GameSession::attach(&args.connection).await?.snapshot(args.clickable || args.outline).await?;
    if args.outline {
        let outline = crate::agent::outline::Outline::of(&snapshot, |_, _| None).page(args.skip);
        terminal.result(&json!({"outline": outline}), || outline.clone());
        return Ok(Exit::Passed);
    }
    terminal.result(&snapshot, || describe::snapshot(&snapshot));
    Ok(Exit::Passed)
}

#[derive(clap::Args)]
pub struct FindArgs {
    /// A path such as Shop//BuyButton, or a map such as '{text: Skip}'
    selector: String,
    /// List at most this many matches [default: 50]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    connection: Connection,
}

pub async fn find(args: FindArgs, terminal: Terminal) -> Result<Exit, Error> {
    let selector = scenario::selector(&args.selector)?;
    let found = GameSession::attach(&args.connection).await?.find(selector, args.limit).await?;
    terminal.result(&found, || {
        let mut lines: Vec<_> = found.matches.iter().map(|element| describe::element(element, &element.path)).collect();
        lines.extend((found.total > lines.len()).then(|| format!("and {} more", found.total - lines.len())));
        lines.extend(found.message.clone());
        lines.join("\n")
    });
    Ok(if found.total == 0 { Exit::Failed } else { Exit::Passed })
}

#[derive(clap::Args)]
pub struct ScreenshotArgs {
    /// The PNG file to write; only an earlier screenshot is replaced
    #[arg(default_value = SCREENSHOT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    connection: Connection,
}

pub async fn screenshot(args: ScreenshotArgs, terminal: Terminal) -> Result<Exit, Error> {
    let picture = GameSession::attach(&args.connection).await?.screenshot().await?;
    store(&png_of(&picture)?, &args.file)?;
    let (file, Picture { width, height, at, .. }) = (args.file.display().to_string(), picture);
    let written = json!({"file": file, "width": width, "height": height, "frame": at.frame});
    terminal.result(&written, || format!("wrote {file} ({width}x{height}, frame {})", at.frame));
    Ok(Exit::Passed)
}

pub fn png_of(picture: &Picture) -> Result<Vec<u8>, Error> {
    if let Some(error) = &picture.error {
        return Err(Error::unverified(format!("the game could not take a picture: {error}")));
    }
    BASE64_STANDARD.decode(&picture.png).map_err(|error| Error::unverified(format!("bad picture: {error}")))
}

pub fn store(png: &[u8], file: &Path) -> Result<(), Error> {
    // A pipe or a device holds nothing to lose.
    let is_stream = file.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    let unwritable = |error| Error::usage(format!("cannot write {}: {error}", file.display()));
    if !is_stream && !owned::is_replaceable(file, stamp::is_unedited_png).map_err(unwritable)? {
        return Err(Error::usage(owned::refusal(file, "move it away, or name another file")));
    }
    std::fs::write(file, stamp::png(png)).map_err(unwritable)
}
