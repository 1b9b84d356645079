//! The argument of `call`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::ValueMatch;
use crate::shorthand::{self, Shorthand, deserialize_shorthand, schema_of_forms};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Call {
    pub command: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub args: Value,
    /// The command line fills this variable into later steps.
    #[serde(rename = "as")]
    pub variable: Option<String>,
    pub returns: Option<ValueMatch>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CallWithArgs {
    #[serde(deserialize_with = "shorthand::text")]
    command: String,
    /// A map by parameter name, a list in order, or the only argument.
    #[serde(default)]
    args: Value,
    /// Later steps of a scenario file can use the command's value as this variable.
    #[serde(default, rename = "as", deserialize_with = "shorthand::some_text")]
    variable: Option<String>,
    /// The step fails unless the command's value passes this test.
    #[serde(default, deserialize_with = "shorthand::some")]
    returns: Option<ValueMatch>,
}

impl Shorthand for Call {
    const EXPECTING: &'static str = "the name of a command, or {command, args}";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { command: text.to_owned(), ..Self::default() })
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let CallWithArgs { command, args, variable, returns } = CallWithArgs::deserialize(map)?;
        Ok(Self { command, args, variable, returns })
    }
}
deserialize_shorthand!(Call);
schema_of_forms!(Call, "A game command.", String, CallWithArgs);
