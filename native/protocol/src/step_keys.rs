//! The map in which a step or a rule is written: one verb, and other keys beside it.

use std::fmt;

use schemars::Schema;
use serde::de::{self, DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use crate::shorthand::AnyText;
use crate::{Action, Budget, Condition, Numbers, Selector, Source, Span, Step};

pub(crate) fn no_action<E: Error>() -> E {
    E::custom(format_args!("no action is given; use one of {}", Action::VERBS.join(", ")))
}

/// Makes the derived schema one object with exactly these keys, which an editor can complete and check.
pub(crate) fn flatten(schema: &mut Schema, keys: &[&str]) {
    let verbs = schema.remove("oneOf").unwrap_or_default();
    let mut known = Map::new();
    for verb in verbs.as_array().into_iter().flatten() {
        for (name, argument) in verb["properties"].as_object().into_iter().flatten() {
            let mut argument = argument.clone();
            verb.get("description").into_iter().for_each(|text| argument["description"] = text.clone());
            known.insert(name.clone(), argument);
        }
    }
    known.extend(schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default());
    let named = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    known.extend(
        [("button", "Button"), ("of", "Selector"), ("tolerance", "Share")].map(|(key, it)| (key.into(), named(it))),
    );
    known.insert("ignore".into(), json!({"type": "array", "items": named("Selector")}));
    known.retain(|key, _| keys.contains(&key.as_str()));
    schema.insert("properties".into(), known.into());
    schema.insert("additionalProperties".into(), false.into());
}

#[derive(Default)]
pub(crate) struct Beside {
    pub name: Option<String>,
    pub timeout: Option<Span>,
    pub optional: bool,
    pub stays: Option<Span>,
    pub exact: bool,
    pub numbers: Option<Numbers>,
    pub budget: Option<Budget>,
    pub when: Option<Condition>,
    pub every: Option<Span>,
    pub max: Option<u64>,
    pub steps: Option<Vec<Step>>,
    pub source: Option<Source>,
}

/// Reads a map with these keys, of which at most one is a verb. As a seed, it reads one key.
#[derive(Clone, Copy)]
pub(crate) struct Keys(pub &'static [&'static str]);

impl<'de> Visitor<'de> for Keys {
    type Value = (Option<Action>, Beside);

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map with one verb")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut action, mut button, mut beside) = (None::<Action>, None, Beside::default());
        let mut looks = (None, None, None);
        while let Some(key) = map.next_key_seed(self)? {
            match key {
                "name" => beside.name = Some(map.next_value::<AnyText>()?.0),
                "button" => button = Some(map.next_value()?),
                "of" => looks.0 = Some(map.next_value()?),
                "ignore" => looks.1 = Some(map.next_value()?),
                "tolerance" => looks.2 = Some(map.next_value()?),
                "timeout" => beside.timeout = Some(map.next_value()?),
                "optional" => beside.optional = map.next_value()?,
                "for" => beside.stays = Some(map.next_value()?),
                "exact" => beside.exact = map.next_value()?,
                "numbers" => beside.numbers = Some(map.next_value()?),
                "budget" => beside.budget = Some(map.next_value()?),
                "when" => beside.when = Some(map.next_value()?),
                "every" => beside.every = Some(map.next_value()?),
                "max" => beside.max = Some(map.next_value()?),
                "steps" => beside.steps = Some(map.next_value()?),
                "source" => beside.source = map.next_value()?,
                verb => {
                    if let Some(first) = &action {
                        let first = first.verb();
                        return Err(A::Error::custom(format_args!(
                            "`{first}` and `{verb}` are two actions; start each with `- `"
                        )));
                    }
                    action = Action::read(verb, &mut map)?;
                }
            }
        }
        if let Some(button) = button {
            let misplaced = || A::Error::custom("`button` goes with click, double_click, press, hold, drag and swipe");
            *action.as_mut().and_then(Action::button_mut).ok_or_else(misplaced)? = button;
        }
        match (&mut action, looks) {
            (_, (None, None, None)) => {}
            (Some(Action::LooksLike(it)), (of, ignore, tolerance)) => {
                (it.of, it.tolerance) = (of.or(it.of.take()), tolerance.unwrap_or(it.tolerance));
                it.ignore.extend::<Vec<Selector>>(ignore.unwrap_or_default());
            }
            _ => return Err(A::Error::custom("`of`, `ignore` and `tolerance` stand beside `looks_like` only")),
        }
        Ok((action, beside))
    }
}

impl<'de> DeserializeSeed<'de> for Keys {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        let key = String::deserialize(deserializer)?;
        self.0.iter().copied().find(|known| *known == key).ok_or_else(|| de::Error::unknown_field(&key, self.0))
    }
}
