//! The files of this checkout.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

/// The top folder of the checkout.
pub fn root() -> &'static Path {
    // Cargo's word at run time comes first: checkouts that share a target folder share this program.
    static XTASK: LazyLock<PathBuf> =
        LazyLock::new(|| env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from));
    XTASK.parent().expect("xtask is a folder of the workspace")
}

/// `path` from the top of the checkout, or unchanged if it lies elsewhere.
pub fn relative(path: &Path) -> &Path {
    path.strip_prefix(root()).unwrap_or(path)
}

/// The files with this extension at or under `path`, in a stable order.
///
/// Like Unity, it passes over what is hidden or has a name that ends in `~`.
pub fn files(path: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name.ends_with('~'))
    }) {
        let entry = entry.map_err(|error| anyhow!("{error}"))?;
        if entry.file_type().is_file() && entry.path().extension() == Some(extension.as_ref()) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// What lies directly in `folder`, in a stable order.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    WalkDir::new(folder)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| Ok(entry?.into_path()))
        .collect()
}

/// The name of a file without its folder and last extension.
pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
