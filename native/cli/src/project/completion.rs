//! Has editors complete and check a project's scenarios: the schemas, and the settings of VS Code that name them.

use std::fs;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};

use super::{BYTE_ORDER_MARK, Project, SCENARIOS};
use crate::owned::{self, stamp};
use crate::scenario::FileKind;

const VS_CODE_SETTINGS: &str = ".vscode/settings.json";
const SETTING: &str = "yaml.schemas";

/// Each with its place in the folder of the scenarios, and the files that it is for. A name with `_` may be a `--vars` file.
const SCHEMAS: [(FileKind, &str, &[&str]); 2] = [
    (
        FileKind::Scenario,
        ".schemas/scenario.json",
        &["scenarios/**/*.yaml", "scenarios/**/*.yml", "!**/statebridge.yaml", "!**/statebridge.yml", "!**/_*.yaml"],
    ),
    (FileKind::Defaults, ".schemas/statebridge.json", &["statebridge.yaml", "statebridge.yml"]),
];

pub fn schema_files() -> [PathBuf; 2] {
    SCHEMAS.map(|(_, name, _)| Path::new(SCENARIOS).join(name))
}

fn key(schema: &str) -> String {
    format!("./{SCENARIOS}/{schema}")
}

impl Project {
    /// The files to write. What cannot be is told to `note`, since the project works without it.
    pub fn completion_files(&self, note: &dyn Fn(&str)) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = Vec::new();
        for ((kind, ..), path) in SCHEMAS.into_iter().zip(schema_files()) {
            match owned::is_replaceable(&self.folder.join(&path), stamp::is_unedited_json) {
                Ok(true) => files.push((path, stamp::json(&format!("{:#}\n", kind.json_schema())).into_bytes())),
                _ => note(&format!("keeping {}, which was changed", path.display())),
            }
        }
        match self.vs_code_settings(true) {
            Some(settings) => files.push(settings),
            None => note(&format!("{VS_CODE_SETTINGS} cannot be changed, so VS Code will not complete scenarios")),
        }
        files
    }

    /// The settings with or without the schemas, and all else as it was laid out. `None` if they have to stay as they are.
    pub fn vs_code_settings(&self, with_schemas: bool) -> Option<(PathBuf, Vec<u8>)> {
        let file = self.folder.join(VS_CODE_SETTINGS);
        let text = match file.metadata() {
            Ok(metadata) if metadata.permissions().readonly() => return None,
            Ok(_) => fs::read_to_string(&file).ok()?,
            Err(_) => with_schemas.then(|| "{}\n".into())?,
        };
        let json = text.trim_start_matches(BYTE_ORDER_MARK);
        let root = CstRootNode::parse(json, &ParseOptions::default()).ok()?;
        let settings = root.object_value_or_create()?;
        let schemas =
            if with_schemas { settings.object_value_or_create(SETTING) } else { settings.object_value(SETTING) }?;
        for (_, name, patterns) in SCHEMAS {
            match (schemas.get(&key(name)), with_schemas) {
                (None, true) => {
                    _ = schemas
                        .append(&key(name), CstInputValue::Array(patterns.iter().map(|it| (*it).into()).collect()))
                }
                (Some(present), false) => present.remove(),
                _ => {}
            }
        }
        if schemas.properties().is_empty() {
            settings.get(SETTING)?.remove();
        }
        Some((VS_CODE_SETTINGS.into(), [&text[..text.len() - json.len()], &root.to_string()].concat().into_bytes()))
    }
}

/// Whether settings say nothing at all.
pub fn is_blank(settings: &[u8]) -> bool {
    settings.iter().all(|byte| byte.is_ascii_whitespace() || b"{}".contains(byte))
}
