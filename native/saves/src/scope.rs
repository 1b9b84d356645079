//! Which parts of a save folder a swap answers for.
//!
//! That is the whole folder where possible, because a game writes more than a scenario names, and
//! some of the user's files beside some of the test's would be a save that neither of them made.

use crate::error::{Error, Result};
use crate::prefs;
use crate::tree::{self, Kind, Tree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How much is backed up beyond what a scenario names: far more than saves take, and little enough
/// to copy at each boot. It keeps out the downloaded assets that some games store here.
const UNNAMED_BUDGET: Size = Size { bytes: 64 << 20, entries: 1000 };

/// What Unity keeps in the save folder, and may have open.
const ENGINE_FILES: [&str; 5] = ["Player.log", "Player-prev.log", "Unity", "UnityCache", "il2cpp"];

/// A database is only consistent together with these.
const SQLITE_SUFFIXES: [&str; 3] = ["-wal", "-shm", "-journal"];

pub fn engine_files() -> impl Iterator<Item = &'static str> {
    ENGINE_FILES.into_iter().chain(prefs::STORAGE_FILE)
}

/// A path and the SQLite files that belong with it, whether or not they exist. The database is first.
pub fn family(path: &Path) -> Vec<PathBuf> {
    let database = path.to_str().and_then(|text| SQLITE_SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix)));
    let database = database.filter(|text| !text.is_empty() && !text.ends_with(['/', '\\', '.']));
    let database = database.map_or(path, Path::new);
    let with_suffix = |suffix: &str| {
        let mut name = database.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    [""].into_iter().chain(SQLITE_SUFFIXES).map(with_suffix).collect()
}

/// The folder without the engine's files and the families of `left_alone`.
pub fn list(folder: &Path, left_alone: &BTreeSet<PathBuf>) -> Result<Tree> {
    let skip = left_alone.iter().flat_map(|path| family(path)).chain(engine_files().map(PathBuf::from));
    Tree::list(folder, &skip.collect())
}

/// Chooses what to leave alone: whatever is not `named` and is too large or holds a symbolic link.
/// The empty path names everything.
pub fn left_alone(folder: &Path, named: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut families = BTreeMap::<PathBuf, Size>::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(parent) = folders.pop() {
        for (path, kind) in tree::children(folder, &parent)? {
            if engine_files().any(|name| path == Path::new(name)) {
                continue;
            }
            let is_named = named.iter().any(|name| path.starts_with(name));
            if !is_named && !named.iter().any(|name| name.starts_with(&path)) {
                families.entry(family(&path).swap_remove(0)).or_default().add(Size::of(&folder.join(&path), kind));
            } else if kind == Kind::Special {
                let reason = "it is a symbolic link or a special file, and a swap must stay within the save folder";
                return Err(Error::unusable(&folder.join(path), reason));
            } else if kind == Kind::Folder {
                folders.push(path);
            }
        }
    }

    let mut smallest_first = Vec::from_iter(families);
    smallest_first.sort_by_key(|(_, size)| *size);
    let mut taken = Size::default();
    let mut left = BTreeSet::new();
    for (path, size) in smallest_first {
        let mut total = taken;
        total.add(size);
        if total.bytes <= UNNAMED_BUDGET.bytes && total.entries <= UNNAMED_BUDGET.entries {
            taken = total;
        } else {
            left.insert(path);
        }
    }
    Ok(left)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    bytes: u64,
    entries: usize,
}

impl Size {
    const CANNOT_BE_COPIED: Self = Self { bytes: u64::MAX, entries: usize::MAX };

    fn of(path: &Path, kind: Kind) -> Self {
        match kind {
            Kind::File { bytes } => Self { bytes, entries: 1 },
            Kind::Special => Self::CANNOT_BE_COPIED,
            Kind::Folder => match Tree::whole(path) {
                Ok(tree) if tree.first_special().is_none() => {
                    Self { bytes: tree.files().map(|(_, bytes)| bytes).sum(), entries: tree.entries.len() + 1 }
                }
                _ => Self::CANNOT_BE_COPIED,
            },
        }
    }

    fn add(&mut self, other: Self) {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.entries = self.entries.saturating_add(other.entries);
    }
}
