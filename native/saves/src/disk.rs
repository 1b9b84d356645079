//! Every change to the disk. Each is synced before it returns, and none follows a symbolic link.

use crate::error::{Doing, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The version of every JSON file that this crate writes.
pub const FORMAT_VERSION: u32 = 1;

fn change<T>(action: &'static str, path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(test)]
    crate::tests::faults::before(action).doing(action, path)?;
    operation().doing(action, path)
}

fn sync(file: &File) -> io::Result<()> {
    // Unit tests make thousands of swaps, and only a power cut could tell the difference.
    if cfg!(test) { Ok(()) } else { file.sync_all() }
}

/// `None` if nothing is there.
pub fn inspect(path: &Path) -> Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some).doing("read", path),
    }
}

pub fn exists(path: &Path) -> Result<bool> {
    Ok(inspect(path)?.is_some())
}

pub fn create_folder(path: &Path) -> Result<()> {
    create_folder_with(&fs::DirBuilder::new(), path)
}

/// Like [`create_folder`], but other users cannot look into it.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    create_folder_with(builder, path)
}

fn create_folder_with(builder: &fs::DirBuilder, path: &Path) -> Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_folder)?;
    change("create", path, || builder.create(path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) }))?;
    sync_parent(path)
}

/// Copies to a path where nothing is yet, with the permissions and the time of the last change.
pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut source = File::open(from).doing("read", from)?;
    let metadata = source.metadata().doing("read", from)?;
    let mut target = change("create", to, || File::create_new(to))?;
    change("write", to, || {
        io::copy(&mut source, &mut target)?;
        // Some storage, such as Android's shared one, keeps neither. The content is what counts.
        let _ = metadata.modified().and_then(|time| target.set_modified(time));
        let _ = target.set_permissions(metadata.permissions());
        sync(&target)
    })?;
    sync_parent(to)
}

pub fn create_empty_file(path: &Path) -> Result<()> {
    change("create", path, || File::create(path))?;
    sync_parent(path)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    change("move", from, || fs::rename(from, to))?;
    sync_parent(to)
}

/// Removes whatever is there, if anything.
pub fn remove(path: &Path) -> Result<()> {
    if !exists(path)? {
        return Ok(());
    }
    remove_unsynced(path)?;
    sync_parent(path)
}

fn remove_unsynced(path: &Path) -> Result<()> {
    if !inspect(path)?.is_some_and(|metadata| metadata.is_dir()) {
        return change("remove", path, || fs::remove_file(path));
    }
    for entry in fs::read_dir(path).doing("read", path)? {
        remove_unsynced(&entry.doing("read", path)?.path())?;
    }
    change("remove", path, || fs::remove_dir(path))
}

/// Syncs a file that someone else wrote.
pub fn sync_file(path: &Path) -> Result<()> {
    change("sync", path, || sync(&File::options().write(true).open(path)?))?;
    sync_parent(path)
}

fn sync_parent(path: &Path) -> Result<()> {
    // Windows cannot sync a folder, and some Unix file systems say that they cannot.
    let Some(parent) = path.parent().filter(|_| cfg!(unix)) else { return Ok(()) };
    change("sync", parent, || match sync(&File::open(parent)?) {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        other => other,
    })
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Replaces the file in one step: a reader finds the old content or the new.
pub fn write_json(path: &Path, content: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(&Versioned { version: FORMAT_VERSION, content })
        .map_err(|error| Error::unusable(path, error))?;
    let draft = path.with_extension("draft");
    let mut file = change("create", &draft, || File::create(&draft))?;
    change("write", path, || file.write_all((text + "\n").as_bytes()).and_then(|()| sync(&file)))?;
    drop(file);
    rename(&draft, path)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).doing("read", path)?;
    let text = text.trim_start_matches('\u{feff}');
    let damaged = |error| Error::unusable(path, format!("it is damaged ({error})"));
    match serde_json::from_str::<Versioned<()>>(text).map_err(damaged)?.version {
        FORMAT_VERSION => serde_json::from_str(text).map_err(damaged),
        other => Err(Error::unusable(
            path,
            format!("it has format version {other}, and this release of StateBridge reads version {FORMAT_VERSION}"),
        )),
    }
}

pub fn read_json_if_present<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    exists(path)?.then(|| read_json(path)).transpose()
}
