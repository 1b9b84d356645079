//! A step: an action with the keys that may stand beside it.

use std::fmt;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::parts::Parts;
use crate::shorthand::{Shorthand, deserialize_shorthand};
use crate::step_keys::{self, Beside, Keys};
use crate::{Action, Budget, Numbers, Span, is_default, limits};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(transform = describe_forms)]
pub struct Step {
    #[serde(flatten)]
    pub action: Action,
    /// Shown in place of the action.
    pub name: Option<String>,
    /// 10s if left out; the step's own span is added.
    pub timeout: Option<Span>,
    /// Skip the step if its target stays absent or inactive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Beside `expect`: the condition must then stay true this long.
    #[serde(rename = "for")]
    pub stays: Option<Span>,
    /// Beside `expect` or `play`: every name in the condition is spelt as it is meant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// How the game writes numbers during this step.
    pub numbers: Option<Numbers>,
    pub budget: Option<Budget>,
    pub source: Option<Source>,
}

/// Where a step or rule was written. The CLI fills it in; lines and columns count from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        let (name, timeout, optional, stays, exact, numbers, budget, source) = Default::default();
        Self { action, name, timeout, optional, stays, exact, numbers, budget, source }
    }
}

impl Step {
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.action.to_string())
    }
}

/// The steps that may be written as their verb alone.
const BARE_VERBS: [&str; 4] = ["screenshot", "audit", "release", "pause"];

static STEP_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let of_actions = ["button", "of", "ignore", "tolerance"];
    [Action::VERBS, &["name"], &of_actions, &["timeout", "optional", "for", "exact", "numbers", "budget", "source"]]
        .concat()
});

impl Shorthand for Step {
    const EXPECTING: &'static str = "a step such as {click: SELECTOR}";

    fn from_text(text: &str) -> Result<Self, String> {
        match text {
            "screenshot" => Ok(Action::Screenshot(None).into()),
            "audit" => Ok(Action::Audit(None).into()),
            "release" => Ok(Action::Release(None).into()),
            "pause" => Ok(Action::Pause(None).into()),
            _ => {
                Err(format!("`{text}` is not a step: write the verb, a colon and a space, as in `click: StartButton`"))
            }
        }
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (action, Beside { name, timeout, optional, stays, exact, numbers, budget, source, .. }) =
            map.deserialize_map(Keys(&STEP_KEYS))?;
        let action = action.ok_or_else(step_keys::no_action)?;
        if stays.is_some() && !matches!(action, Action::Expect(_)) {
            return Err(D::Error::custom(format_args!(
                "`for` stands beside `expect` only, not beside `{}`",
                action.verb()
            )));
        }
        if exact && action.spec().condition.is_none() {
            return Err(D::Error::custom("`exact` stands in a selector, or beside `expect` or `play`"));
        }
        if matches!(&action, Action::Remember(labels) if labels.is_empty()) {
            return Err(D::Error::custom("`remember` needs a name and a label, as in {coins: CoinLabel}"));
        }
        if action.spec().rules.len() > limits::RULES {
            return Err(D::Error::custom(format_args!("at most {} rules may be active at once", limits::RULES)));
        }
        Parts::of_action(&action).check().map_err(D::Error::custom)?;
        Ok(Self { action, name, timeout, optional, stays, exact, numbers, budget, source })
    }
}

deserialize_shorthand!(Step);

fn describe_forms(schema: &mut Schema) {
    step_keys::flatten(schema, &STEP_KEYS);
    *schema = json_schema!({"anyOf": [schema, {"type": "string", "enum": BARE_VERBS}]});
}
