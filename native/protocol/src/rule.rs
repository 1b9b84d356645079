//! A rule: an action, or a few steps, that fire by themselves.

use std::iter;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error;
use serde::{Deserializer, Serialize, Serializer};

use crate::shorthand::{Shorthand, deserialize_shorthand};
use crate::step_keys::{self, Beside, Keys};
use crate::{Action, Condition, Source, Span, Step};

#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    /// The rule fires when this has a target.
    pub action: Action,
    /// The rest of its `steps`.
    pub later_steps: Vec<Step>,
    pub name: Option<String>,
    pub when: Option<Condition>,
    pub every: Option<Span>,
    pub max: Option<u64>,
    pub source: Option<Source>,
}

/// An action that fires by itself, once each time its target appears.
#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(transform = |schema: &mut Schema| step_keys::flatten(schema, &RULE_KEYS))]
struct WrittenRule<'a> {
    #[serde(flatten)]
    #[schemars(with = "Action")]
    action: Option<&'a Action>,
    /// In place of one action. The rule fires when the first of them has a target.
    steps: Option<Vec<Step>>,
    name: Option<&'a str>,
    /// Fire only while this holds.
    when: Option<&'a Condition>,
    /// Fire again at this interval while the target stays.
    every: Option<Span>,
    /// Fail the run if the rule would fire more often than this.
    max: Option<u64>,
    source: Option<&'a Source>,
}

static RULE_KEYS: LazyLock<Vec<&str>> =
    LazyLock::new(|| [Action::VERBS, &["steps", "name", "button", "when", "every", "max", "source"]].concat());

impl From<Action> for Rule {
    fn from(action: Action) -> Self {
        Self { action, later_steps: Vec::new(), name: None, when: None, every: None, max: None, source: None }
    }
}

impl Rule {
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.action.to_string())
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        iter::once(&self.action).chain(self.later_steps.iter().map(|step| &step.action))
    }

    /// Whether they are the same, wherever they were written.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.name, &self.action, &self.later_steps, &self.when, self.every, self.max)
            == (&other.name, &other.action, &other.later_steps, &other.when, other.every, other.max)
    }

    fn from_steps(mut steps: Vec<Step>) -> Result<Self, String> {
        if steps.is_empty() {
            return Err("there are no steps".into());
        }
        let first = steps.remove(0);
        if first != Step::from(first.action.clone()) {
            return Err("the first step of a rule takes no other keys, since the rule waits for it without end".into());
        }
        for step in &steps {
            if !step.action.spec().acts() && !matches!(step.action, Action::Wait(_) | Action::Expect(_)) {
                return Err(format!("a rule can act, `wait` and `expect`, but not `{}`", step.action.verb()));
            } else if *step != (Step { timeout: step.timeout, optional: step.optional, ..step.action.clone().into() }) {
                return Err("only `timeout` and `optional` can stand beside a step of a rule".into());
            }
        }
        Ok(Self { later_steps: steps, ..first.action.into() })
    }
}

impl Shorthand for Rule {
    const EXPECTING: &'static str = "a rule such as {click: SELECTOR}";

    fn from_text(text: &str) -> Result<Self, String> {
        Err(format!("`{text}` is not a rule; did you mean {{click: {text}}}?"))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (action, Beside { steps, name, when, every, max, source, .. }) = map.deserialize_map(Keys(&RULE_KEYS))?;
        let rule = match (action, steps) {
            (Some(action), None) => Self::from(action),
            (None, Some(steps)) => Self::from_steps(steps).map_err(D::Error::custom)?,
            (None, None) => return Err(step_keys::no_action()),
            _ => return Err(D::Error::custom("a rule has one action or `steps`; move the action into `steps`")),
        };
        if !rule.action.spec().acts() {
            let verb = rule.action.verb();
            return Err(D::Error::custom(format_args!("a rule must act on the game, and `{verb}` does not")));
        } else if rule.actions().any(|action| action.spec().call.is_some_and(|call| call.variable.is_some())) {
            return Err(D::Error::custom("a rule need not fire, so it cannot keep a value with `as`"));
        }
        Ok(Self { name, when, every, max, source, ..rule })
    }
}
deserialize_shorthand!(Rule);

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { action, later_steps, name, when, every, max, source } = self;
        let steps = || iter::once(action.clone().into()).chain(later_steps.iter().cloned()).collect();
        let (action, steps) = if later_steps.is_empty() { (Some(action), None) } else { (None, Some(steps())) };
        let (name, when, source) = (name.as_deref(), when.as_ref(), source.as_ref());
        WrittenRule { action, steps, name, when, every: *every, max: *max, source }.serialize(serializer)
    }
}

impl JsonSchema for Rule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        WrittenRule::json_schema(generator)
    }
}
