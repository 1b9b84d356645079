//! What changed in the UI and the published state between two moments of a run.

use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Element, is_default};

/// The visible controls and labels, and the published state, at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GameView {
    pub ui: Vec<Element>,
    pub state: BTreeMap<String, Value>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Changes {
    /// They start from an empty screen, and replace all that came before.
    #[serde(skip_serializing_if = "is_default")]
    pub full: bool,
    /// The elements that are new, or have another path, text, value or `enabled`. Movement is no change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ui: Vec<Element>,
    /// The ids of those that are no longer visible.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub state: BTreeMap<String, Value>,
}

impl GameView {
    pub fn changes_since(&self, earlier: Option<&Self>) -> Changes {
        let Some(earlier) = earlier else {
            return Changes { full: true, ui: self.ui.clone(), removed: Vec::new(), state: self.state.clone() };
        };
        let mut old: HashMap<_, _> = earlier.ui.iter().map(|element| (&element.id, element)).collect();
        let is_same =
            |a: &Element, b: &Element| (&a.path, &a.text, a.value, a.enabled) == (&b.path, &b.text, b.value, b.enabled);
        let ui =
            self.ui.iter().filter(|new| old.remove(&new.id).is_none_or(|old| !is_same(old, new))).cloned().collect();
        let removed = earlier.ui.iter().map(|element| &element.id).filter(|id| old.contains_key(id)).cloned().collect();
        let state = self.state.iter().filter(|(key, value)| earlier.state.get(*key) != Some(value));
        Changes { full: false, ui, removed, state: state.map(|(key, value)| (key.clone(), value.clone())).collect() }
    }

    /// New elements go last.
    pub fn with(&self, changes: &Changes) -> Self {
        let mut view = if changes.full { Self::default() } else { self.clone() };
        let replaced: HashSet<_> = changes.removed.iter().chain(changes.ui.iter().map(|element| &element.id)).collect();
        view.ui.retain(|element| !replaced.contains(&element.id));
        view.ui.extend(changes.ui.iter().cloned());
        view.state.extend(changes.state.clone());
        view
    }
}
