//! Writes a scenario that was loaded and extended back to a file that needs no other.

use crate::recording::Draft;
use crate::scenario;
use serde_json::Value;
use statebridge_protocol::{Action, Rule, Scenario};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

/// `secrets` are the values that were filled into the scenario. The file gets the names of their variables.
pub fn write(mut scenario: Scenario, secrets: &[String], folder: &Path, stem: &str) -> Result<PathBuf, Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    scenario.tags.clear();
    forget_sources(&mut scenario.rules);
    for step in &mut scenario.steps {
        step.source = None;
        if let Action::Play(play) = &mut step.action {
            forget_sources(&mut play.rules);
        }
    }
    // The file gets these from its own folder's defaults, and a rule that is there twice fires twice.
    if let Ok(mut defaults) = scenario::defaults(folder) {
        forget_sources(&mut defaults.scenario.rules);
        scenario.rules.retain(|rule| !defaults.scenario.rules.contains(rule));
    }
    if let Some(from) = scenario.saves.as_mut().and_then(|saves| saves.from.as_mut()) {
        *from = std::path::absolute(&from)?.to_string_lossy().into_owned();
    }

    let mut value = serde_json::to_value(scenario)?;
    unfill(&mut value, &references(secrets));
    let file = folder.join(format!("{stem}.yaml"));
    fs::write(&file, Draft { scenario: serde_json::from_value(value)?, advice: Vec::new() }.yaml())?;
    Ok(file)
}

fn forget_sources(rules: &mut [Rule]) {
    rules.iter_mut().for_each(|rule| rule.source = None);
}

/// Each secret with what stands for it, longest first.
fn references(secrets: &[String]) -> Vec<(&str, String)> {
    let mut references = Vec::new();
    for secret in secrets.iter().filter(|secret| !secret.is_empty()) {
        let holds = |value: &std::ffi::OsString| value.to_string_lossy().trim() == secret.trim();
        let name = std::env::vars_os().find(|(_, value)| holds(value)).map(|(name, _)| name);
        references.push((&**secret, name.map_or("[secret]".into(), |name| format!("${{secret.{}}}", name.display()))));
    }
    references.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
    references
}

/// The reverse of filling in variables.
fn unfill(value: &mut Value, references: &[(&str, String)]) {
    match value {
        Value::String(text) => *text = unfilled(text, references),
        Value::Array(items) => items.iter_mut().for_each(|item| unfill(item, references)),
        Value::Object(fields) => fields.values_mut().for_each(|field| unfill(field, references)),
        _ => {}
    }
}

fn unfilled(text: &str, references: &[(&str, String)]) -> String {
    match references {
        [] => text.replace("${", "$${"),
        [(secret, reference), others @ ..] => {
            text.split(secret).map(|part| unfilled(part, others)).collect::<Vec<_>>().join(reference)
        }
    }
}
