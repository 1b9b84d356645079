//! Makes the save folder like its backup again.

use crate::error::{Error, Result};
use crate::journal::{self, FILES, Journal, Owner, PREFS_COPY, PrefsRecord, Record, SWAPPED};
use crate::prefs::{self, MARKER, PlayerPrefs};
use crate::tree::{self, Kind, Tree};
use crate::{disk, scope, transition};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

const UNREADABLE_PREFS: &str = "prefs.before-swap";

/// What becomes of the saves that a restore finds in the folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Displaced {
    /// Only for the owner of the swap, which knows that nobody but its test has played.
    Discard,
    SetAside,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Restored {
    pub folder: PathBuf,
    /// The user's files that had been removed or changed, by path from the folder.
    pub put_back: Vec<String>,
    /// Files that did not exist before the swap.
    pub removed: Vec<String>,
    /// Whether PlayerPrefs are known to be as they were.
    pub prefs: bool,
    /// What had no backup, being too large or a link, and stays as the game left it.
    pub left_alone: Vec<String>,
    /// Where the displaced saves are kept.
    pub set_aside: Option<PathBuf>,
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "restored the saves in {}", self.folder.display())?;
        if !self.prefs {
            write!(f, "; PlayerPrefs had no verified backup")?;
        }
        if !self.left_alone.is_empty() {
            write!(f, "; no backup of {}", self.left_alone.join(", "))?;
        }
        match &self.set_aside {
            Some(place) => write!(f, "; what was there is kept in {}", place.display()),
            None => Ok(()),
        }
    }
}

impl Journal {
    /// Returns `None` if nothing was swapped. Refuses while an owner other than `caller` is alive.
    ///
    /// A process that runs the game's engine must pass its PlayerPrefs: the engine has loaded the
    /// test's, and would write them over a restored file.
    pub fn restore(
        &self,
        caller: Option<&Owner>,
        displaced: Displaced,
        engine: Option<&mut dyn PlayerPrefs>,
    ) -> Result<Option<Restored>> {
        let not_restored = |cause| Error::NotRestored { backup: self.place.backup(), cause: Box::new(cause) };
        let Some(record) = self.place.record().map_err(not_restored)? else { return Ok(None) };
        self.place.require_no_other_run(&record, caller)?;
        let displaced = if Some(&record.owner) == caller { displaced } else { Displaced::SetAside };
        let restored = self.put_back(&record, displaced, engine).map_err(not_restored)?;
        transition::reached("restored");
        // The saves are back. What this fails to remove, the next swap does.
        let _ = disk::remove(&self.place.scratch());
        Ok(Some(restored))
    }

    fn put_back(
        &self,
        record: &Record,
        displaced: Displaced,
        engine: Option<&mut dyn PlayerPrefs>,
    ) -> Result<Restored> {
        let (folder, backup) = (&self.place.folder, self.place.backup());
        let own = self.intact_backup(record)?;
        disk::remove(&backup.join(SWAPPED))?;
        disk::remove(&self.place.scratch())?;
        transition::reached("restoring");

        disk::create_folder(folder)?;
        let live = scope::list(folder, &record.left_alone)?;
        let (foreign, missing) = (live.unlike(&own)?, own.unlike(&live)?);
        let prefs_file = prefs::storage(folder).filter(|_| record.prefs.is_some());
        let prefs_differ = match &prefs_file {
            Some(file) => !tree::same_content(file, &backup.join(PREFS_COPY))?,
            None => false,
        };
        let is_wanted = displaced == Displaced::SetAside || may_hold_the_only_copy(&live, record)?;
        let keep = is_wanted && (!foreign.is_empty() || prefs_differ);
        let set_aside = keep.then(|| self.set_aside(&live, prefs_file.as_deref())).transpose()?;
        if let (Some(place), Some(PrefsRecord { had_file: true, values: None, .. })) = (&set_aside, &record.prefs) {
            // A running engine cannot be given these back, and the backup is about to go.
            disk::copy_file(&backup.join(PREFS_COPY), &place.join(UNREADABLE_PREFS))?;
        }
        transition::reached("set_aside");

        foreign.iter().try_for_each(|path| disk::remove(&folder.join(path)))?;
        transition::reached("cleared");
        missing.iter().try_for_each(|path| own.copy_entry(path, folder))?;
        if let Some(path) = own.unlike(&scope::list(folder, &record.left_alone)?)?.first() {
            return Err(Error::unusable(&folder.join(path), "it changed while it was being restored"));
        }
        transition::reached("files_restored");

        let prefs = match (&record.prefs, &prefs_file, engine) {
            (Some(saved), Some(file), Some(engine)) => restore_through(engine, saved, file, keep)?,
            (Some(saved), Some(file), None) if prefs_differ => {
                disk::remove(file)?;
                saved.had_file.then(|| disk::copy_file(&backup.join(PREFS_COPY), file)).transpose()?;
                saved.complete
            }
            (saved, ..) => saved.as_ref().is_some_and(|saved| saved.complete),
        };
        transition::reached("prefs_restored");
        disk::rename(&backup, &self.place.scratch())?;

        Ok(Restored {
            folder: folder.clone(),
            put_back: file_names(&own, missing),
            removed: file_names(&live, foreign.into_iter().filter(|path| !own.entries.contains_key(*path))),
            prefs,
            left_alone: record.left_alone.iter().map(|path| path.display().to_string()).collect(),
            set_aside,
        })
    }

    /// Restoring from a backup that has lost a file would delete that file from the folder too.
    fn intact_backup(&self, record: &Record) -> Result<Tree> {
        let backup = self.place.backup();
        let own = Tree::whole(&backup.join(FILES))?;
        let found = BTreeSet::from_iter(journal::manifest(&own));
        let damaged = |path: PathBuf| Err(Error::unusable(&path, "this part of the backup is missing or has changed"));
        if let Some((name, _)) = record.files.iter().find(|file| !found.contains(file)) {
            return damaged(own.root.join(name));
        }
        if record.prefs.as_ref().is_some_and(|prefs| prefs.had_file) && !disk::exists(&backup.join(PREFS_COPY))? {
            return damaged(backup.join(PREFS_COPY));
        }
        Ok(own)
    }

    /// Keeps a whole save rather than the files that differ, so that it can be played as it is.
    fn set_aside(&self, live: &Tree, prefs_file: Option<&Path>) -> Result<PathBuf> {
        let scratch = self.place.scratch();
        live.copy_to(&scratch)?;
        if let (Some(file), Some(copy)) = (prefs_file, prefs::storage(&scratch))
            && disk::exists(file)?
        {
            disk::copy_file(file, &copy)?;
        }
        disk::create_folder(&self.place.set_aside())?;
        let earlier = tree::children(&self.place.set_aside(), Path::new(""))?;
        let last = earlier.iter().filter_map(|(name, _)| name.to_str()?.parse::<u32>().ok()).max();
        let place = self.place.set_aside().join(format!("{:04}", u64::from(last.unwrap_or(0)) + 1));
        disk::rename(&scratch, &place)?;
        Ok(place)
    }
}

/// Something with no backup has left its place. If the game moved it, it now looks like a file of the test's.
fn may_hold_the_only_copy(live: &Tree, record: &Record) -> Result<bool> {
    for path in &record.left_alone {
        if !disk::exists(&live.root.join(path))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns whether PlayerPrefs are known to be exactly as they were.
fn restore_through(engine: &mut dyn PlayerPrefs, saved: &PrefsRecord, file: &Path, set_aside: bool) -> Result<bool> {
    let Some(values) = &saved.values else { return Ok(false) };
    if saved.complete {
        engine.delete_all()?;
    } else {
        // The engine may have keys that no file names. Only those that were set aside can go.
        let kept = prefs::stored_names(file).ok().filter(|_| set_aside).unwrap_or_default();
        kept.iter()
            .map(String::as_str)
            .filter(|key| !values.contains_key(*key))
            .chain([MARKER])
            .try_for_each(|key| engine.delete(key))?;
    }
    prefs::write_all(values, file, engine)?;
    // A `Save()` that fails says nothing, and the engine would load the test's keys again next time.
    if saved.complete && prefs::stored_names(file)?.len() != values.len() {
        return Err(Error::Prefs(format!("were not written to {}", file.display())));
    }
    Ok(saved.complete)
}

fn file_names<'a>(tree: &Tree, paths: impl IntoIterator<Item = &'a Path>) -> Vec<String> {
    let files = paths.into_iter().filter(|path| tree.entries[*path] != Kind::Folder);
    files.map(|path| path.display().to_string()).collect()
}
