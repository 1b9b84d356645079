//! `statebridge bundle`: has a project's builds play a scenario with no controller connected.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;
use statebridge_protocol::{Saves, Status};

use super::{Error, Exit};
use crate::owned::{self, Record, stamp::with_unix_endings};
use crate::project::Project;
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;

/// Where the package's build step looks.
pub(super) const BUNDLED_FILE: &str = "ProjectSettings/StateBridgeScenario.json";

#[derive(clap::Args)]
pub struct Args {
    /// The scenario that builds are to play as they start
    file: PathBuf,
    /// The folder that holds Assets and Packages
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    variables: Variables,
}

pub fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let project = Project::open(&args.project).map_err(Error::usage)?;
    let loaded = scenario::load(&args.file, &args.variables)?;
    let Loaded { scenario, secrets, .. } = &loaded;
    scenario::require_used(&[args.file], &args.variables)?;
    if !secrets.is_empty() {
        return Err(Error::usage("a bundled scenario cannot use secrets: anyone with the build could read them"));
    }
    let needs_launcher = |saves: &Saves| saves.from.is_some();
    if scenario.saves.as_ref().is_some_and(needs_launcher) || scenario.launch.affects_game() || scenario.has_restart() {
        return Err(Error::usage(
            "a bundled scenario has no launcher, which `restart`, `launch` and `saves.from` need",
        ));
    }
    if let Some(what) = loaded.needs_runner() {
        return Err(Error::usage(format!("a bundled scenario has no command line, which {what} needs")));
    }
    scenario.saves.as_ref().map(statebridge_saves::Plan::new).transpose().map_err(Error::usage)?;
    write(&project.folder.join(BUNDLED_FILE), &format!("{:#}\n", json!(scenario)))
        .map_err(|error| Error::usage(format!("cannot write {BUNDLED_FILE}: {error}")))?;
    terminal.result(&json!({"status": Status::Passed, "written": [BUNDLED_FILE]}), || {
        format!("Builds with the bridge will play it as they start, until {BUNDLED_FILE} is deleted.")
    });
    Ok(Exit::Passed)
}

/// JSON has no comment that could hold a checksum, so the file's folder gets a record.
fn write(file: &Path, text: &str) -> io::Result<()> {
    let (folder, name) = (file.parent().unwrap_or(file), file.file_name().unwrap_or_default().to_string_lossy());
    let (record, mut present) = (Record::of(folder), None);
    let is_ours = |content: &[u8]| {
        let present = present.insert(with_unix_endings(content));
        present == text || record.is_unedited(&name, present.as_bytes()) == Some(true)
    };
    if !owned::is_replaceable(file, is_ours)? {
        return Err(owned::refusal(file, "move or delete it first"));
    }
    record.write_file(folder, &name, text.as_bytes(), present.as_deref().map(str::as_bytes))
}
