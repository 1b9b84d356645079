//! The reverse of filling in variables, for text on its way into a scenario.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use statebridge_protocol::Selector;

/// `filled` as a file would have it: the game's own `${` is escaped, and each of `secrets` is its variable again.
pub fn as_written<T: Serialize + DeserializeOwned>(filled: &T, secrets: &[String]) -> serde_json::Result<T> {
    let mut value = serde_json::to_value(filled)?;
    restore_references(&mut value, &references(secrets));
    serde_json::from_value(value)
}

/// A selector from the game, as it is typed in a scenario.
pub fn written_selector(selector: &Selector) -> String {
    unfilled(&selector.to_string(), &[])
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

fn restore_references(value: &mut Value, references: &[(&str, String)]) {
    match value {
        Value::String(text) => *text = unfilled(text, references),
        Value::Array(items) => items.iter_mut().for_each(|item| restore_references(item, references)),
        Value::Object(fields) => fields.values_mut().for_each(|field| restore_references(field, references)),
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
