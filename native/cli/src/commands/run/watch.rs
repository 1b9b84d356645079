//! `run --watch`: plays a scenario again when one of its files is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Args;
use crate::commands::playing::play;
use crate::commands::{Error, Exit};
use crate::scenario;
use crate::terminal::Terminal;
use crate::wait::{self, FOR_EVER, wait_until};

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// When each file was written, and its length.
type Versions = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn versions(files: impl IntoIterator<Item = PathBuf>) -> Versions {
    let version = |file: &Path| file.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    files.into_iter().map(|file| (file.clone(), version(&file))).collect()
}

/// Returns the exit code of the last run that was not interrupted.
pub async fn run(args: &Args, terminal: Terminal) -> Result<Exit, Error> {
    let cancel = wait::cancel_on_signals().map_err(Error::unverified)?;
    scenario::files(&args.paths)?;
    let (mut played, mut exit) = (BTreeMap::new(), Exit::Unverified);
    while !cancel.is_cancelled() {
        // Before the run, so that a file that is saved during it counts.
        let seen = in_folders(&args.paths);
        let files = scenario::files(&args.paths).unwrap_or_default().into_iter();
        let now =
            BTreeMap::from_iter(files.map(|file| (file.clone(), versions(scenario::sources(&file, &args.variables)))));
        let changed = Vec::from_iter(now.keys().filter(|file| played.get(*file) != now.get(*file)).cloned());
        let outcome = match args.choose(Some(&changed), terminal) {
            Ok(none) if none.is_empty() => None,
            // They stay due until they load.
            Err(error) => Some(Err(error)),
            Ok(scenarios) => {
                played.clone_from(&now);
                Some(play(&args.options, terminal, None, || Ok(scenarios)).await)
            }
        };
        if let Some(outcome) = outcome.filter(|_| !cancel.is_cancelled()) {
            exit = outcome.unwrap_or_else(|error| error.show(terminal));
            terminal.note("\nWaiting for a file to be saved. Ctrl-C stops.");
        }
        let sources = Versions::from_iter(now.into_values().flatten());
        cancel.run_until_cancelled(await_change(&args.paths, (seen, sources))).await;
    }
    Ok(exit)
}

/// An editor may save in several writes, so a change counts once two looks agree.
async fn await_change(paths: &[PathBuf], known: (Versions, Versions)) {
    let mut earlier = known.clone();
    let settled = wait_until(LOOK_EVERY, FOR_EVER, async || {
        let now = (in_folders(paths), versions(known.1.keys().cloned()));
        Ok::<_, ()>((std::mem::replace(&mut earlier, now.clone()) == now && now != known).then_some(()))
    });
    settled.await.ok();
}

/// The files that could be, or become, scenarios.
fn in_folders(paths: &[PathBuf]) -> Versions {
    let entries = paths.iter().flat_map(WalkDir::new).flatten().map(|entry| entry.into_path());
    versions(entries.filter(|file| crate::build::has_extension(file, &["yaml", "yml", "json"])))
}
