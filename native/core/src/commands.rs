//! Commands that the game registers, and the checking of their arguments.

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct GameCommand {
    parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
struct Parameter {
    name: String,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Kind {
    String,
    Boolean,
    Integer { min: i64, max: i64 },
    Number,
    Enum { choices: Vec<String> },
}

impl Kind {
    /// The argument as C# parses it, if `value` is of this kind. Text may stand for any kind, since
    /// variables and command lines have nothing else.
    fn accept(&self, value: &Value) -> Option<String> {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            _ => return None,
        };
        match self {
            Self::String => Some(text),
            Self::Boolean => text.parse::<bool>().ok().map(|value| value.to_string()),
            Self::Integer { min, max } => {
                let whole = text.strip_suffix(".0").unwrap_or(&text).parse::<i64>().ok();
                whole.filter(|value| (min..=max).contains(&value)).map(|value| value.to_string())
            }
            Self::Number => {
                text.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| format!("{value:e}"))
            }
            Self::Enum { choices } => {
                let exact = choices.iter().find(|choice| **choice == text);
                exact.or_else(|| choices.iter().find(|choice| choice.eq_ignore_ascii_case(&text))).cloned()
            }
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::String => "text".into(),
            Self::Boolean => "true or false".into(),
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::Number => "a number".into(),
            Self::Enum { choices } => format!("one of {}", choices.join(", ")),
        }
    }

    fn schema(&self) -> Value {
        match self {
            Self::String => json!({"type": "string"}),
            Self::Boolean => json!({"type": "boolean"}),
            Self::Integer { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
            Self::Number => json!({"type": "number"}),
            Self::Enum { choices } => json!({"type": "string", "enum": choices}),
        }
    }
}

impl GameCommand {
    /// Puts `args` (a map by name, a list in order, or the only argument) in order, or says what is wrong.
    pub fn arguments(&self, args: &Value) -> Result<Vec<String>, String> {
        let given: Vec<Option<&Value>> = match args {
            Value::Null => Vec::new(),
            Value::Array(list) => list.iter().map(Some).collect(),
            Value::Object(named) => {
                if let Some(key) = named.keys().find(|key| self.parameters.iter().all(|known| known.name != **key)) {
                    return Err(format!("has no parameter `{key}`; it takes {}", self.signature()));
                }
                self.parameters.iter().map(|parameter| named.get(&parameter.name)).collect()
            }
            only => vec![Some(only)],
        };
        if given.len() > self.parameters.len() {
            return Err(format!("was given too many arguments; it takes {}", self.signature()));
        }
        let read = |(index, Parameter { name, kind }): (usize, &Parameter)| match given.get(index).copied().flatten() {
            None => Err(format!("needs `{name}`; it takes {}", self.signature())),
            Some(value) => {
                kind.accept(value).ok_or_else(|| format!("needs {} for `{name}`, not {value}", kind.describe()))
            }
        };
        self.parameters.iter().enumerate().map(read).collect()
    }

    pub fn signature(&self) -> String {
        let parameters: Vec<_> =
            self.parameters.iter().map(|it| format!("`{}` ({})", it.name, it.kind.describe())).collect();
        if parameters.is_empty() { "no arguments".into() } else { parameters.join(", ") }
    }

    /// Reads a command back from the port's `schema`, so that a client can check arguments as the game would.
    pub fn from_schema(schema: &Value) -> Option<Self> {
        let parameter = |(name, schema): (&String, &Value)| {
            let kind = if schema["enum"].is_array() { &json!("enum") } else { &schema["type"] };
            json!({"name": name, "type": kind, "choices": schema["enum"], "min": schema["minimum"], "max": schema["maximum"]})
        };
        let parameters: Vec<_> = schema["properties"].as_object()?.iter().map(parameter).collect();
        serde_json::from_value(json!({"parameters": parameters})).ok()
    }

    /// The JSON Schema of `args` as a map.
    pub(crate) fn schema(&self) -> Value {
        let properties: Map<_, _> = self.parameters.iter().map(|it| (it.name.clone(), it.kind.schema())).collect();
        let required: Vec<_> = properties.keys().cloned().collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_ordered_and_checked() {
        let command: GameCommand = serde_json::from_value(json!({"parameters": [
            {"name": "way", "type": "enum", "choices": ["North", "South"]},
            {"name": "steps", "type": "integer", "min": 0, "max": 9},
        ]}))
        .unwrap();
        assert_eq!(GameCommand::from_schema(&command.schema()).as_ref(), Some(&command));
        assert_eq!(command.arguments(&json!({"steps": "2", "way": "north"})).unwrap(), ["North", "2"]);
        assert_eq!(command.arguments(&json!(["South", 3.0])).unwrap(), ["South", "3"]);
        assert_eq!(
            command.arguments(&json!(["up", 1])).unwrap_err(),
            r#"needs one of North, South for `way`, not "up""#
        );
        for wrong in [json!(["North", 10]), json!(["North", 1.5]), json!("North"), json!({"wya": 1}), json!([1, 2, 3])]
        {
            assert!(command.arguments(&wrong).is_err(), "{wrong}");
        }
    }
}
