//! Statements about the game that hold or do not in a given frame.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::shorthand::{self, AnyText, Shorthand, deserialize_shorthand};
use crate::{LogMatch, Selector, Span, ValueMatch};

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// A match is drawn on screen, and not wholly behind something opaque. An object with nothing to draw need only be active.
    Visible(Selector),
    /// No match is visible, or merely hidden behind something opaque or by its camera.
    Gone(Selector),
    /// A match is active, drawn or not.
    Exists(Selector),
    /// A player could press a match now.
    Clickable(Selector),
    Count(Count),
    /// The game is asking about this key, or with `*` about any key of play: it polls it, or has an action for it.
    ReadsKey(String),
    /// A scene of this name is loaded.
    Scene(String),
    /// A line with this text was logged since the previous action began.
    Log(LogMatch),
    /// Every listed value that the game publishes passes its test.
    State(BTreeMap<String, ValueMatch>),
    /// A field or property passes its test.
    Member(Box<MemberTest>),
    Stable(Stable),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
}

/// How many matches are visible.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Count {
    pub of: Selector,
    pub is: Option<usize>,
    pub min: Option<usize>,
    pub max: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberTest {
    /// One object, active or else inactive.
    pub target: Selector,
    #[serde(deserialize_with = "shorthand::text")]
    pub component: String,
    /// With dots for a member of a member: `position.x`.
    #[serde(deserialize_with = "shorthand::text")]
    pub member: String,
    pub is: ValueMatch,
}

/// The visible matches have kept their text and their place for this long.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stable {
    pub of: Selector,
    #[serde(rename = "for")]
    pub span: Span,
}

impl Count {
    pub fn range(&self) -> std::ops::RangeInclusive<usize> {
        self.is.or(self.min).unwrap_or(0)..=self.is.or(self.max).unwrap_or(usize::MAX)
    }
}

impl Condition {
    /// Each kind of condition, as JSON in which `"SEL"` stands for a selector.
    pub const EXAMPLES: &[&str] = &[
        r#"{"visible": "SEL"}"#,
        r#"{"gone": "SEL"}"#,
        r#"{"exists": "SEL"}"#,
        r#"{"clickable": "SEL"}"#,
        r#"{"count": {"of": "SEL", "is": 3}}"#,
        r#"{"reads_key": "space"}"#,
        r#"{"scene": "Shop"}"#,
        r#"{"log": "saved"}"#,
        r#"{"state": {"coins": {"min": 5}}}"#,
        r#"{"member": {"target": "SEL", "component": "Health", "member": "hp", "is": 3}}"#,
        r#"{"stable": {"of": "SEL", "for": "0.5s"}}"#,
        r#"{"all": [{"gone": "SEL"}]}"#,
        r#"{"any": [{"gone": "SEL"}]}"#,
        r#"{"not": {"gone": "SEL"}}"#,
    ];

    /// Calls `visit` on this condition and on those nested in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Condition)) {
        visit(self);
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Not(inner) => inner.walk(visit),
            _ => {}
        }
    }

    /// This condition's own selector, not those of its parts.
    pub fn selector(&self) -> Option<&Selector> {
        match self {
            Self::Visible(selector) | Self::Gone(selector) | Self::Exists(selector) | Self::Clickable(selector) => {
                Some(selector)
            }
            Self::Count(count) => Some(&count.of),
            Self::Member(test) => Some(&test.target),
            Self::Stable(stable) => Some(&stable.of),
            _ => None,
        }
    }

    /// Says why the condition could never fail or never hold.
    fn error(&self) -> Option<&'static str> {
        match self {
            Self::All(parts) | Self::Any(parts) if parts.is_empty() => Some("the list of conditions is empty"),
            Self::State(values) if values.is_empty() => Some("`state` needs a key and the value to expect"),
            Self::Log(test) if test.is_trivial() => Some("`log` needs some text to look for"),
            Self::ReadsKey(name) if name.is_empty() => Some("`reads_key` needs the name of a key, or `*`"),
            Self::Count(count) if count.is.is_some() == (count.min.is_some() || count.max.is_some()) => {
                Some("`count` needs either `is`, or `min` and `max`")
            }
            Self::Stable(stable) if stable.span.duration().is_zero() => Some("`for` must be longer than nothing"),
            Self::Count(count) if count.range().is_empty() => Some("`min` is above `max`"),
            _ => None,
        }
    }
}

#[serde_with::apply(Option => #[serde(deserialize_with = "shorthand::some")])]
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Keys {
    visible: Option<Selector>,
    gone: Option<Selector>,
    exists: Option<Selector>,
    clickable: Option<Selector>,
    count: Option<Count>,
    reads_key: Option<AnyText>,
    scene: Option<AnyText>,
    log: Option<LogMatch>,
    state: Option<BTreeMap<String, ValueMatch>>,
    member: Option<Box<MemberTest>>,
    stable: Option<Stable>,
    all: Option<Vec<Condition>>,
    any: Option<Vec<Condition>>,
    not: Option<Box<Condition>>,
}

impl Shorthand for Condition {
    const EXPECTING: &'static str = "a condition such as {visible: SELECTOR}";

    fn from_text(text: &str) -> Result<Self, String> {
        Err(format!("`{text}` is not a condition; did you mean {{visible: {text}}}?"))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let keys = Keys::deserialize(map)?;
        let given = [
            keys.visible.map(Self::Visible),
            keys.gone.map(Self::Gone),
            keys.exists.map(Self::Exists),
            keys.clickable.map(Self::Clickable),
            keys.count.map(Self::Count),
            keys.reads_key.map(|text| Self::ReadsKey(text.0)),
            keys.scene.map(|text| Self::Scene(text.0)),
            keys.log.map(Self::Log),
            keys.state.map(Self::State),
            keys.member.map(Self::Member),
            keys.stable.map(Self::Stable),
            keys.all.map(Self::All),
            keys.any.map(Self::Any),
            keys.not.map(Self::Not),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(condition), None) => condition.error().map_or(Ok(condition), |error| Err(D::Error::custom(error))),
            (None, _) => Err(D::Error::custom(format_args!("expected {}", Self::EXPECTING))),
            _ => Err(D::Error::custom("a condition has one key; join several with `all: [...]` or `any: [...]`")),
        }
    }
}
deserialize_shorthand!(Condition);

/// False for Escape and the function keys, which tend to quit a game or work its debug tools.
pub fn is_key_of_play(name: &str) -> bool {
    name != "escape" && name.strip_prefix('f').is_none_or(|number| number.parse::<u8>().is_err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_an_example() {
        let schema = schemars::schema_for!(Condition);
        let kinds = schema.get("oneOf").unwrap().as_array().unwrap().iter().map(|kind| kind["required"][0].clone());
        let examples =
            Condition::EXAMPLES.iter().map(|text| serde_json::json!(serde_json::from_str::<Condition>(text).unwrap()));
        let keys = examples.map(|example| example.as_object().unwrap().keys().next().unwrap().clone());
        assert_eq!(Vec::from_iter(keys), Vec::from_iter(kinds));
    }
}
