//! Tests on lines of the game's log.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::shorthand::{Shorthand, deserialize_shorthand, schema_of_forms};
use crate::{Pattern, inline, quoted};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum LogMatch {
    Contains(String),
    Matches(LogPattern),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogPattern {
    matches: Pattern,
}

impl LogMatch {
    pub fn holds(&self, message: &str) -> bool {
        match self {
            Self::Contains(text) => message.contains(text),
            Self::Matches(pattern) => pattern.matches.is_match(message),
        }
    }

    /// Whether it holds for any line at all, as an empty text or `.*` does.
    pub fn is_trivial(&self) -> bool {
        ["", "\u{1}"].iter().all(|message| self.holds(message))
    }

    /// What [`Self::holds`] may take beyond a plain search, where trying one object's name takes 1.
    pub fn effort(&self, message: &str) -> usize {
        if let Self::Matches(pattern) = self { pattern.matches.effort(message) } else { 0 }
    }
}

impl fmt::Display for LogMatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&if let Self::Contains(text) = self { quoted(text) } else { inline(self) })
    }
}

impl Shorthand for LogMatch {
    const EXPECTING: &'static str = "text, or {matches: ...}";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self::Contains(text.into()))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        LogPattern::deserialize(map).map(Self::Matches)
    }
}

deserialize_shorthand!(LogMatch);
schema_of_forms!(LogMatch, "A part of a line in the log, or a pattern for it.", String, LogPattern);
