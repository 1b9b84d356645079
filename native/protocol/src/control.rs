//! What outside controllers need beyond a player's actions: members, notes, lock-step and the real pointer.

use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::place::OtherKeys;
use crate::shorthand::{Shorthand, deserialize_shorthand, schema_of_forms};
use crate::{Selector, Step, shorthand};

/// A field or property of a component.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// One object, active or else inactive.
    pub target: Selector,
    /// A class or base class, with or without its namespace.
    #[serde(deserialize_with = "shorthand::text")]
    pub component: String,
    #[serde(deserialize_with = "shorthand::text")]
    pub member: String,
}

/// A new value for a member that the game has opened with `Bridge.AllowWrite`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub target: Selector,
    #[serde(deserialize_with = "shorthand::text")]
    pub component: String,
    #[serde(deserialize_with = "shorthand::text")]
    pub member: String,
    /// Text, a number, a boolean, the name of an enum value, or a map for a struct such as Vector3.
    pub value: Value,
}

/// What `remember` reads.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Remembered {
    Object(Selector),
    State(StateKey),
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct StateKey {
    pub state: String,
}

impl Remembered {
    pub fn selector(&self) -> Option<&Selector> {
        if let Self::Object(selector) = self { Some(selector) } else { None }
    }
}

impl Shorthand for Remembered {
    const EXPECTING: &'static str = "a selector, or {state: KEY}";
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Object)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        match OtherKeys::read(map, &["state"]).map(|(fields, keys)| (fields, keys.state))? {
            (fields, None) => fields.try_into().map(Self::Object).map_err(D::Error::custom),
            (fields, Some(state)) if fields == Default::default() => Ok(Self::State(StateKey { state })),
            _ => Err(D::Error::custom("`state` names a published value, and stands alone")),
        }
    }
}

deserialize_shorthand!(Remembered);
schema_of_forms!(Remembered, "A label or control, or a published value.", Selector, StateKey);

/// Someone's opinion. Reports show it as advice, and it never changes a verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub opinion: Opinion,
    #[serde(deserialize_with = "shorthand::text")]
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Opinion {
    Pass,
    Warn,
    Fail,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", crate::inline(&self.opinion), self.reason)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lockstep {
    pub on: bool,
}

/// What a person did with the game's own mouse or first finger.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RealGesture {
    /// The step that does the same. Absent if there is a `problem`.
    pub step: Option<Box<Step>>,
    /// The path of the object that was pressed.
    pub target: Option<String>,
    /// Why the pointer cannot be followed, or the gesture has no step.
    pub problem: Option<String>,
}
