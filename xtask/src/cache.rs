//! Folders that are made once for given inputs, and then shared by every build and checkout.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result};

use crate::workspace;

/// Written last, so that an entry whose making was interrupted is made again.
const COMPLETE: &str = ".complete";

/// Returns the folder for these inputs, calling `make` to fill it if no one has yet.
///
/// The folder's path changes with `inputs`, so the path can stand for them in a later stage.
/// Processes that want the same entry take turns.
pub fn entry(name: &str, inputs: impl Hash, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    let key = format!("{name}-{:016x}", hasher.finish());
    let cache = root()?;
    let folder = cache.join(&key);
    if folder.join(COMPLETE).exists() {
        return Ok(folder);
    }

    let _turn =
        lock(&cache.join("locks"), &key).with_context(|| format!("cannot write to the cache {}", cache.display()))?;
    if !folder.join(COMPLETE).exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        make(&folder)?;
        File::create(folder.join(COMPLETE))?;
    }
    Ok(folder)
}

fn root() -> io::Result<PathBuf> {
    match env::var_os("STATEBRIDGE_CACHE") {
        Some(folder) => path::absolute(folder),
        None => Ok(workspace::root().join(".cache")),
    }
}

fn lock(folder: &Path, key: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(key.replace('/', "-")))?;
    file.lock()?;
    Ok(file)
}
