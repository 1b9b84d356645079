//! Says in words how the UI and the published state differ between two moments.

use std::collections::HashMap;

use serde::Serialize;
use statebridge_protocol::{Element, GameView, quoted};

use crate::text::{printable, shortened};

const MOST_CHARS: usize = 300;

#[derive(Serialize)]
pub struct Change {
    /// `state`, `changed`, `shown` or `hidden`.
    kind: &'static str,
    subject: String,
    text: String,
}

pub fn between(before: &GameView, after: &GameView) -> Vec<Change> {
    let change = |kind, subject: &str, text: String| Change {
        kind,
        subject: printable(&shortened(subject, MOST_CHARS)).into(),
        text: printable(&shortened(&text, MOST_CHARS)).into(),
    };
    let changes = after.changes_since(Some(before));
    let old: HashMap<_, _> = before.ui.iter().map(|element| (&element.id, element)).collect();
    let mut all = Vec::from_iter(changes.state.iter().map(|(key, value)| {
        let earlier = before.state.get(key).map(|value| format!("{value} → ")).unwrap_or_default();
        change("state", key, format!("{earlier}{value}"))
    }));
    let mut gone = Vec::from_iter(changes.removed.iter().map(|id| old[id]));
    for element in &changes.ui {
        match old.get(&element.id).copied() {
            // A label is disabled along with its button, which says so itself.
            Some(old) if old.path == element.path && state_of(old) == state_of(element) => {}
            Some(old) if old.path == element.path => {
                let [from, to] = [old, element].map(|it| Some(state_of(it)).filter(|state| !state.is_empty()));
                let [from, to] = [from, to].map(|state| state.unwrap_or("enabled".into()));
                all.push(change("changed", &element.path, format!("{from} → {to}")));
            }
            // After a restart, another object may have its id.
            other => {
                gone.extend(other);
                all.push(change("shown", &element.path, state_of(element)));
            }
        }
    }
    all.sort_by_key(|change| change.kind == "shown");
    all.extend(gone.into_iter().map(|element| change("hidden", &element.path, state_of(element))));
    all
}

/// What it reads, its value, and whether it is disabled.
pub fn state_of(element: &Element) -> String {
    let text = element.text.as_deref().map(|text| quoted(text).to_string());
    let value = element.value.map(|value| format!("value {value}"));
    let disabled = (element.role.is_control() && !element.enabled).then(|| "disabled".to_owned());
    Vec::from_iter([text, value, disabled].into_iter().flatten()).join(", ")
}
