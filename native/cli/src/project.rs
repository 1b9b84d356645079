//! A Unity project on disk, as `install` changes it and `doctor` reads it.

pub mod completion;
pub mod metadata;
pub mod package;
pub mod plugins;
pub mod symbols;

use crate::owned::Staged;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use statebridge_package::NAME;
use std::fs;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "Packages/manifest.json";
pub const SETTINGS: &str = "ProjectSettings/ProjectSettings.asset";
pub const AXES: &str = "ProjectSettings/InputManager.asset";
pub const SCENARIOS: &str = "scenarios";

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Project {
    pub folder: PathBuf,
    manifest: Value,
    manifest_text: String,
}

impl Project {
    pub fn is_at(folder: &Path) -> bool {
        folder.join("Assets").is_dir() && folder.join(MANIFEST).is_file()
    }

    pub fn open(folder: &Path) -> Result<Self, String> {
        if !Self::is_at(folder) {
            return Err(format!("{} is not a Unity project: it needs Assets and {MANIFEST}", folder.display()));
        }
        let manifest_text = read(&folder.join(MANIFEST))?;
        let manifest: Value = serde_json::from_str(manifest_text.trim_start_matches(BYTE_ORDER_MARK))
            .map_err(|error| format!("{MANIFEST} is not valid JSON: {error}"))?;
        if !manifest["dependencies"].is_object() {
            return Err(format!("{MANIFEST} has no `dependencies`"));
        }
        Ok(Self { folder: folder.into(), manifest, manifest_text })
    }

    /// Where the manifest says that the package comes from.
    pub fn dependency(&self) -> Option<&str> {
        self.manifest["dependencies"][NAME].as_str()
    }

    /// A copy in `Packages` wins over the manifest.
    pub fn embedded_package(&self) -> Option<PathBuf> {
        Some(self.folder.join("Packages").join(NAME)).filter(|folder| folder.is_dir())
    }

    /// The folders that the manifest names as packages.
    pub fn local_packages(&self) -> impl Iterator<Item = PathBuf> {
        let sources = self.manifest["dependencies"].as_object().into_iter().flat_map(|all| all.values());
        let paths = sources.filter_map(|source| source.as_str()?.strip_prefix("file:"));
        paths.filter_map(|path| self.folder.join("Packages").join(path).canonicalize().ok()).filter(|it| it.is_dir())
    }

    /// Whether the manifest, or a package that it names, asks for this one.
    pub fn has_package(&self, name: &str) -> bool {
        let lock = read(&self.folder.join("Packages/packages-lock.json")).unwrap_or_default();
        !self.manifest["dependencies"][name].is_null()
            || lock.contains(&format!("\"{name}\""))
            || self.folder.join("Packages").join(name).is_dir()
    }

    /// The manifest's text with the package coming from `source`, or else without it, and all else as it was laid out.
    pub fn manifest_with(&self, source: Option<&str>) -> Result<String, String> {
        if self.dependency() == source {
            return Ok(self.manifest_text.clone());
        }
        let json = self.manifest_text.trim_start_matches(BYTE_ORDER_MARK);
        let mut wanted = self.manifest.clone();
        match source {
            Some(source) => wanted["dependencies"][NAME] = source.into(),
            None => drop(wanted["dependencies"].as_object_mut().map(|all| all.shift_remove(NAME))),
        }
        let edited = CstRootNode::parse(json, &ParseOptions::default()).ok().and_then(|root| {
            let dependencies = root.object_value()?.object_value("dependencies")?;
            match (dependencies.get(NAME), source) {
                (Some(present), Some(source)) => present.set_value(source.into()),
                (None, Some(source)) => _ = dependencies.append(NAME, source.into()),
                (present, None) => present?.remove(),
            }
            Some(root.to_string())
        });
        let edited = edited.filter(|text| serde_json::from_str::<Value>(text).is_ok_and(|it| it == wanted));
        let edited = edited.ok_or(format!("{MANIFEST} has `dependencies` or {NAME} twice; keep one"))?;
        Ok([&self.manifest_text[..self.manifest_text.len() - json.len()], &edited].concat())
    }

    pub fn settings(&self) -> Result<String, String> {
        read(&self.folder.join(SETTINGS))
    }

    /// Such as `6000.0.30f1`.
    pub fn unity_version(&self) -> Option<String> {
        let text = read(&self.folder.join("ProjectSettings/ProjectVersion.txt")).ok()?;
        text.lines().find_map(|line| Some(line.split_once("m_EditorVersion:")?.1.trim().to_owned()))
    }

    /// Replaces the files whose content differs, and returns them. If one cannot be written, none is.
    pub fn write_all(&self, mut files: Vec<(PathBuf, Vec<u8>)>) -> Result<Vec<PathBuf>, String> {
        files.retain(|(path, content)| !fs::read(self.folder.join(path)).is_ok_and(|present| present == *content));
        let unwritable = |path: &Path, error| format!("cannot write {}: {error}", self.folder.join(path).display());
        let mut staged = Vec::new();
        for (path, content) in files {
            let file = Staged::new(&self.folder.join(&path), &content).map_err(|error| unwritable(&path, error))?;
            staged.push((path, file));
        }
        let commit = |(path, file): (PathBuf, Staged)| file.commit().map_err(|it| unwritable(&path, it)).map(|()| path);
        staged.into_iter().map(commit).collect()
    }
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
