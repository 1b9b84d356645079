//! Tests on text and on published values.

use std::borrow::Cow;

use regex_lite::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::shorthand::{Shorthand, deserialize_shorthand, schema_of_forms};
use crate::{NumberMatch, NumberRange, Operand, limits};

/// A regular expression, which matches anywhere in the text unless it is anchored.
#[derive(Debug, Clone)]
pub struct Pattern {
    regex: Regex,
    /// The compiled size, rounded up. Matching may take time in proportion to it.
    bytes: usize,
}

/// The compiled sizes of a few words, and of a sentence or two.
const SMALL_BYTES: usize = 2 << 10;
const MEDIUM_BYTES: usize = 8 << 10;
/// Stepping this much of a compiled pattern over one byte takes about as long as trying one object's name.
const BYTES_PER_EFFORT: usize = 512;

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// The most that [`Self::is_match`] may take, where trying one object's name takes 1.
    pub fn effort(&self, text: &str) -> usize {
        text.len() * (self.bytes / BYTES_PER_EFFORT)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.regex.as_str() == other.regex.as_str()
    }
}

impl Shorthand for Pattern {
    const EXPECTING: &'static str = "a regular expression";

    fn from_text(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("an empty `matches` would hold for every text".into());
        }
        if text.len() > limits::PATTERN_BYTES {
            return Err(format!("a pattern may be at most {} bytes long", limits::PATTERN_BYTES));
        }
        let compile = |bytes| RegexBuilder::new(text).size_limit(bytes).build();
        // Messages are cut short where they are shown, and the reason must not be lost.
        let quoted = text.char_indices().nth(100).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]));
        let unusable = |reason| format!("`{quoted}` is not a usable regular expression: {reason}");
        if let Ok(regex) = compile(SMALL_BYTES) {
            return Ok(Self { regex, bytes: SMALL_BYTES });
        }
        let regex = compile(limits::COMPILED_BYTES).map_err(|error| unusable(error.to_string()))?;
        let room = limits::MATCHING_BYTES / (regex.captures_len() + 1);
        if room < limits::COMPILED_BYTES && compile(room).is_err() {
            return Err(unusable("it has too many groups for its size; write (?:...) for (...)".into()));
        }
        let bytes = if compile(MEDIUM_BYTES).is_ok() { MEDIUM_BYTES } else { limits::COMPILED_BYTES };
        Ok(Self { regex, bytes })
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.regex.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TextMatch {
    Exact(String),
    Contains { contains: String },
    Matches { matches: Pattern },
    Remembered(Of),
    ContainsRemembered { contains: Of },
}

/// What a `remember` step stored under this name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Of {
    pub of: String,
}

impl TextMatch {
    /// The name of the remembered text that this test depends on.
    pub fn remembered(&self) -> Option<&str> {
        match self {
            Self::Remembered(it) | Self::ContainsRemembered { contains: it } => Some(&it.of),
            _ => None,
        }
    }

    /// False if it depends on a remembered text.
    pub fn holds(&self, text: &str) -> bool {
        self.holds_given(text, None)
    }

    /// `remembered` is the text that [`Self::remembered`] names.
    pub fn holds_given(&self, text: &str, remembered: Option<&str>) -> bool {
        let is = |wanted: &str| plainly_spaced(text.trim()) == plainly_spaced(wanted.trim());
        let has = |wanted: &str| plainly_spaced(text).contains(&*plainly_spaced(wanted));
        match self {
            Self::Exact(wanted) => is(wanted),
            Self::Contains { contains } => has(contains),
            Self::Matches { matches } => {
                matches.is_match(text) || text.contains(BREAKS) && matches.is_match(&plainly_spaced(text))
            }
            Self::Remembered(_) => remembered.is_some_and(is),
            Self::ContainsRemembered { .. } => {
                remembered.is_some_and(|wanted| !wanted.trim().is_empty() && has(wanted.trim()))
            }
        }
    }

    /// The most that [`Self::holds`] may take, where trying one object's name takes 1.
    pub fn effort(&self, text: &str) -> usize {
        match self {
            Self::Matches { matches } => matches.effort(text),
            _ => text.len() / 256,
        }
    }
}

const BREAKS: [char; 4] = ['\n', '\r', '\u{b}', '\u{2028}'];

/// A player cannot tell a no-break space from any other, nor a line break from text that wraps.
fn plainly_spaced(text: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for (index, line) in text.replace(NO_BREAK, " ").split(BREAKS).enumerate() {
        if index > 0 {
            plain.truncate(plain.trim_end_matches(' ').len());
            plain.push(' ');
        }
        plain += if index > 0 { line.trim_start_matches(' ') } else { line };
    }
    plain.into()
}

/// What `contains` looks for.
struct Part(TextMatch);

impl Shorthand for Part {
    const EXPECTING: &'static str = "text or {of: NAME}";

    fn from_text(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("an empty `contains` would hold for every text".into());
        }
        Ok(Self(TextMatch::Contains { contains: text.to_owned() }))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        Of::deserialize(map).map(|contains| Self(TextMatch::ContainsRemembered { contains }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextTest {
    contains: Option<Part>,
    matches: Option<Pattern>,
    /// The name of a text that a `remember` step stored.
    of: Option<String>,
}

impl TextTest {
    fn into_match(self) -> Result<TextMatch, &'static str> {
        match (self.contains, self.matches, self.of) {
            (Some(Part(test)), None, None) => Ok(test),
            (None, Some(matches), None) => Ok(TextMatch::Matches { matches }),
            (None, None, Some(of)) => Ok(TextMatch::Remembered(Of { of })),
            _ => Err("give one of `contains`, `matches` and `of`"),
        }
    }
}

impl Shorthand for TextMatch {
    const EXPECTING: &'static str = "text, {contains: ...}, {matches: ...} or {of: NAME}";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self::Exact(text.to_owned()))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        TextTest::deserialize(map)?.into_match().map_err(D::Error::custom)
    }
}

/// A test on a value of any type. A scalar is compared as the type that the game has.
#[derive(Debug, Clone, PartialEq)]
pub enum ValueMatch {
    Text(TextMatch),
    Number(NumberMatch),
}

impl Serialize for ValueMatch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            // A bare `of` would be read back as a number's.
            Self::Text(test @ TextMatch::Remembered(_)) => serializer.collect_map([("text", test)]),
            Self::Text(test) => test.serialize(serializer),
            Self::Number(test) => test.serialize(serializer),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ValueTest {
    text: Option<TextMatch>,
    contains: Option<Part>,
    matches: Option<Pattern>,
    min: Option<f64>,
    max: Option<f64>,
    of: Option<String>,
    plus: Option<Operand>,
    minus: Option<Operand>,
}

impl Shorthand for ValueMatch {
    const EXPECTING: &'static str = "a value, {min, max}, {of, plus}, {contains} or {matches}";

    fn from_text(text: &str) -> Result<Self, String> {
        TextMatch::from_text(text).map(Self::Text)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let ValueTest { text, contains, matches, min, max, of, plus, minus } = ValueTest::deserialize(map)?;
        let range = NumberRange { min, max, of, plus, minus };
        let test = match (text, contains.is_some() || matches.is_some(), range == NumberRange::default()) {
            (None, false, _) => range.checked().map(Self::Number),
            (None, true, true) => TextTest { contains, matches, of: None }.into_match().map(Self::Text),
            (Some(test), false, true) => Ok(Self::Text(test)),
            _ => Err("test a value either as text or as a number"),
        };
        test.map_err(D::Error::custom)
    }
}

schema_of_forms!(Part, "A part of the text.", String, f64, Of);
deserialize_shorthand!(Part, Pattern, TextMatch, ValueMatch);
schema_of_forms!(Pattern, "A regular expression.", String);
schema_of_forms!(TextMatch, "The whole text as shown, or a test on it.", String, f64, TextTest);
schema_of_forms!(ValueMatch, "An exact value, or a test on it.", String, f64, bool, ValueTest);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_effort_of_a_pattern_follows_its_compiled_size() {
        let effort = |source| TextMatch::Matches { matches: Pattern::from_text(source).unwrap() }.effort("ten bytes.");
        assert_eq!([r"^Level \d+$", "(?:a?){60}", "(?:(?:a?){30}){20}b"].map(effort), [40, 160, 1_280]);
    }
}
