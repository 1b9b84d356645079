//! Backs the user's saves up, then puts a test's in their place.

use crate::error::{Error, Result};
use crate::journal::{self, FILES, Journal, Owner, PREFS_COPY, PrefsRecord, RECORD, Record, SWAPPED};
use crate::prefs::{self, MARKER, PlayerPrefs, Pref};
use crate::tree::{self, Kind, Tree};
use crate::{Displaced, Plan, disk, scope, transition};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The captured files, copied in advance so that a full disk shows before anything has moved.
const INCOMING: &str = "incoming";

impl Journal {
    /// On an error the user's saves are in place, unless it is [`Error::NotRestored`].
    /// An earlier swap must have been restored first.
    pub fn swap(&self, plan: &Plan, owner: &Owner, engine: &mut dyn PlayerPrefs) -> Result<()> {
        let (scratch, backup) = (self.place.scratch(), self.place.backup());
        if self.place.has_backup()? {
            return Err(Error::unusable(&backup, "it is a backup that has not been restored"));
        }
        if plan.changes_prefs() && prefs::STORAGE_FILE.is_none() {
            return Err(Error::Prefs(
                "can be backed up only on Linux, so `prefs: reset`, `preset` and captured prefs are refused".into(),
            ));
        }
        transition::reached("locked");
        let (mut record, doomed) = self.prepare(plan, owner, engine).inspect_err(|_| drop(disk::remove(&scratch)))?;
        transition::reached("copied");

        let swapped = disk::rename(&scratch, &backup).and_then(|()| {
            transition::reached("backed_up");
            self.swap_prefs(plan, &mut record, engine)?;
            transition::reached("prefs_swapped");
            self.swap_files(&doomed)?;
            transition::reached("files_swapped");
            disk::create_empty_file(&backup.join(SWAPPED))
        });
        if swapped.is_err() {
            self.restore(Some(owner), Displaced::Discard, Some(engine))?;
        }
        swapped.inspect(|()| transition::reached("swapped"))
    }

    /// Makes the backup in the scratch folder, and returns the paths that the swap will remove.
    fn prepare(&self, plan: &Plan, owner: &Owner, engine: &mut dyn PlayerPrefs) -> Result<(Record, Vec<PathBuf>)> {
        let (folder, scratch) = (&self.place.folder, self.place.scratch());
        disk::remove(&scratch)?;
        disk::create_folder(folder)?;
        let left_alone = scope::left_alone(folder, &plan.named())?;
        let live = scope::list(folder, &left_alone)?;
        let doomed = doomed(plan, &live)?;
        require_writable(&live, &doomed)?;

        live.copy_to(&scratch.join(FILES))?;
        let copy = Tree::whole(&scratch.join(FILES))?;
        if let Some(path) = live.unlike(&copy)?.first() {
            return Err(Error::unusable(&folder.join(path), "it changed while it was being backed up"));
        }
        if let Some(files) = &plan.files {
            files.copy_to(&scratch.join(INCOMING))?;
        }
        let prefs = prefs::storage(folder).map(|file| copy_prefs(plan, &file, &scratch, engine)).transpose()?;
        let record = Record { owner: owner.clone(), files: journal::manifest(&copy), left_alone, prefs };
        disk::write_json(&scratch.join(RECORD), &record)?;
        Ok((record, doomed))
    }

    /// Comes after the backup because even `Save()` rewrites the user's file, and can be killed halfway.
    fn swap_prefs(&self, plan: &Plan, record: &mut Record, engine: &mut dyn PlayerPrefs) -> Result<()> {
        let backup = record.prefs.as_mut().filter(|backup| backup.values.is_some());
        let (Some(file), Some(backup)) = (prefs::storage(&self.place.folder), backup) else { return Ok(()) };
        engine.set(MARKER, &Pref::Int(1))?;
        engine.save()?;
        let listed = match prefs::stores_marker(&file) {
            Ok(true) => prefs::read_all(&file, engine),
            Ok(false) => {
                Err(Error::Prefs(format!("cannot be backed up: saving them did not change {}", file.display())))
            }
            Err(error) => Err(error),
        };
        match listed {
            Ok(values) => (backup.values, backup.complete) = (Some(values), true),
            Err(error) if plan.changes_prefs() => return Err(error),
            Err(_) => return engine.delete(MARKER).and_then(|()| engine.save()),
        }
        disk::write_json(&self.place.backup().join(RECORD), record)?;
        transition::reached("prefs_backed_up");

        if plan.clear_prefs {
            engine.delete_all()?;
            engine.set(MARKER, &Pref::Int(1))?;
        }
        if plan.changes_prefs() { prefs::write_all(&plan.set_prefs, &file, engine) } else { Ok(()) }
    }

    fn swap_files(&self, doomed: &[PathBuf]) -> Result<()> {
        let folder = &self.place.folder;
        doomed.iter().try_for_each(|path| disk::remove(&folder.join(path)))?;
        let incoming = Tree::whole(&self.place.backup().join(INCOMING))?;
        for (path, kind) in &incoming.entries {
            let target = folder.join(path);
            if *kind == Kind::Folder {
                disk::create_folder(&target)?;
            } else if disk::exists(&target)? {
                return Err(Error::unusable(&target, "a captured file would replace it, and it has no backup"));
            } else {
                match disk::rename(&incoming.root.join(path), &target) {
                    Err(Error::Disk { cause, .. }) if cause.kind() == ErrorKind::CrossesDevices => {
                        incoming.copy_entry(path, folder)?;
                    }
                    other => other?,
                }
            }
        }
        Ok(())
    }
}

/// Only paths that were listed, and so backed up, are ever removed.
fn doomed(plan: &Plan, live: &Tree) -> Result<Vec<PathBuf>> {
    for path in plan.reset.iter().filter(|path| !path.as_os_str().is_empty() && !live.entries.contains_key(*path)) {
        if disk::exists(&live.root.join(path))? {
            return Err(Error::unusable(&live.root.join(path), "its name on disk is spelled differently"));
        }
    }
    let is_doomed = |path: &&PathBuf| plan.files.is_some() || plan.reset.iter().any(|reset| path.starts_with(reset));
    let mut paths: Vec<_> = live.entries.keys().filter(is_doomed).cloned().collect();
    // The folder above something that is left alone stays.
    paths.retain(|path| !(live.entries[path] == Kind::Folder && holds_unlisted(live, path)));
    Ok(paths)
}

fn holds_unlisted(live: &Tree, folder: &Path) -> bool {
    Tree::whole(&live.root.join(folder))
        .map_or(true, |inside| inside.entries.keys().any(|path| !live.entries.contains_key(&folder.join(path))))
}

fn require_writable(live: &Tree, doomed: &[PathBuf]) -> Result<()> {
    let parents = doomed.iter().filter_map(|path| path.parent()).chain([Path::new("")]);
    // Windows marks folders read-only for reasons of its own, and does not enforce it.
    for folder in parents.filter(|_| cfg!(unix)).map(|parent| live.root.join(parent).components().collect::<PathBuf>())
    {
        if folder.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Error::unusable(&folder, "the folder is read-only"));
        }
    }
    Ok(())
}

/// Copies the file as it is, and the values that it names so far.
fn copy_prefs(plan: &Plan, file: &Path, scratch: &Path, engine: &mut dyn PlayerPrefs) -> Result<PrefsRecord> {
    let metadata = disk::inspect(file)?;
    if let Some(metadata) = &metadata {
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err(Error::unusable(file, "it is read-only or a link, so PlayerPrefs could not be put back"));
        }
        disk::copy_file(file, &scratch.join(PREFS_COPY))?;
        if !tree::same_content(file, &scratch.join(PREFS_COPY))? {
            return Err(Error::unusable(file, "it changed while it was being backed up"));
        }
    }
    let values = match prefs::read_all(file, engine) {
        Err(error) if plan.changes_prefs() => return Err(error),
        values => values.ok(),
    };
    Ok(PrefsRecord { had_file: metadata.is_some(), complete: false, values })
}
