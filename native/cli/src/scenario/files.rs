//! Finds scenario files, and the files that they refer to.

use super::diagnostic::Diagnostic;
use super::document::Document;
use super::{schema, tree};
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const DEFAULTS_NAMES: [&str; 2] = ["statebridge.yaml", "statebridge.yml"];

/// Replaces each folder by the scenarios below it, in order of name. No file is listed twice.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(scenarios_in(path)?);
        } else if let Err(error) = path.metadata() {
            return Err(Diagnostic::in_file(path, format!("cannot read {}: {error}", path.display())));
        } else if !is_defaults(path) {
            found.push(path.clone());
        }
    }
    if let (Some(path), true) = (paths.first(), found.is_empty()) {
        return Err(Diagnostic::in_file(path, format!("there is no scenario in {}", path.display()))
            .help("name a .yaml, .yml or .json file with steps, or a folder of them"));
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(real(path)));
    Ok(found)
}

fn scenarios_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let (mut found, mut defaults) = (Vec::new(), Vec::from_iter(defaults_file(folder).ok().flatten()));
    for entry in walk.filter_entry(|entry| !is_set_aside(entry)) {
        let entry = entry.map_err(|error| Diagnostic::in_file(folder, format!("cannot list scenarios: {error}")))?;
        let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
        let readable = ["yaml", "yml", "json"].iter().any(|known| extension == *known);
        if entry.file_type().is_file() && readable && entry.file_name() != "result.json" {
            if is_defaults(entry.path()) { &mut defaults } else { &mut found }.push(entry.into_path());
        }
    }
    Ok(without_fragments(found, &defaults))
}

/// Hidden files, those that the user marks with `_`, and captured saves.
fn is_set_aside(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(['.', '_']) || entry.path().join("statebridge-save.json").exists()
}

/// Leaves out each bare list of steps that a file with `steps` or one of the `defaults` includes, directly or not.
/// A file that does not parse stays, so that loading it reports why.
fn without_fragments(mut paths: Vec<PathBuf>, defaults: &[PathBuf]) -> Vec<PathBuf> {
    let parse = |path: &PathBuf| tree::parse(Document::read(path).ok()?).ok();
    let included_by = |root: &tree::Node| -> Vec<PathBuf> {
        let lists = [Some(schema::steps_of(root)), root.get("before"), root.get("after")].into_iter().flatten();
        let includes = lists.flat_map(tree::Node::items).filter_map(|step| step.get("include"));
        let names = includes.filter_map(|include| include.get("file").unwrap_or(include).text());
        names.map(|name| real(&beside(&root.location.document, name))).collect()
    };
    let mut pending: Vec<_> = paths
        .iter()
        .chain(defaults)
        .filter_map(parse)
        .filter(|root| !root.is_list())
        .flat_map(|root| included_by(&root))
        .collect();
    let (mut seen, mut fragments) = (HashSet::new(), HashSet::new());
    while let Some(path) = pending.pop() {
        if let Some(root) = seen.insert(path.clone()).then(|| parse(&path)).flatten() {
            pending.extend(included_by(&root));
            if root.is_list() {
                fragments.insert(path);
            }
        }
    }
    paths.retain(|path| !fragments.contains(&real(path)));
    paths
}

fn is_defaults(path: &Path) -> bool {
    path.file_name().is_some_and(|own| DEFAULTS_NAMES.iter().any(|name| own.eq_ignore_ascii_case(name)))
}

/// The nearest `statebridge.yaml` in `folder` or above, relative to the working folder if it is below that.
/// Its name counts in any case, as it does on Windows and macOS.
pub fn defaults_file(folder: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let working = real(Path::new("."));
    for folder in real(&Path::new(".").join(folder)).ancestors() {
        let mut found: Vec<_> = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).filter(|path| is_defaults(path)).collect(),
            // A folder may let its files be read, but not listed.
            Err(_) => DEFAULTS_NAMES.map(|name| folder.join(name)).into(),
        };
        found.retain(|path| path.is_file());
        found.sort();
        found.dedup_by_key(|path| real(path));
        match found.iter().map(|path| path.strip_prefix(&working).unwrap_or(path)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(Some(only.to_owned())),
            [one, other, ..] => {
                let message = format!("both {} and {} give defaults", one.display(), other.display());
                return Err(Diagnostic::in_file(one, message).help("keep one of them"));
            }
        }
    }
    Ok(None)
}

/// The path that `name` means in `document`. Either kind of slash separates, so that a file works on every system.
pub fn beside(document: &Document, name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in document.folder().join(name.replace('\\', "/")).components() {
        let can_leave = path.file_name().is_some() && path.is_dir() && !path.is_symlink();
        if part == Component::ParentDir && can_leave {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}

/// One spelling for each file that exists.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
