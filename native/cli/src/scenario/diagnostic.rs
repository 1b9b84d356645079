//! What is wrong with a scenario, and where.

use super::document::Location;
use crate::excerpt::{self, Excerpt};
use crate::text::shortened;
use serde::Serialize;
use serde::de::{self, Expected, Unexpected};
use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

/// Messages quote the file, whose values may be of any length.
const MESSAGE_CHARS: usize = 400;

/// Shown as a compiler would show it; as JSON, `{message, file, line, column, help, notes}`.
#[derive(Debug, Clone, Serialize)]
pub struct Diagnostic(Box<Details>);

#[derive(Debug, Clone, Default, Serialize)]
struct Details {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
struct Position {
    line: usize,
    column: usize,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    marked: Range<usize>,
}

impl Diagnostic {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: shortened(&message.into(), MESSAGE_CHARS).into(), ..Details::default() }))
    }

    /// A fault of a file as a whole, which the message should name.
    pub(super) fn in_file(path: &Path, message: String) -> Self {
        let mut diagnostic = Self::new(message);
        diagnostic.0.file = Some(path.display().to_string());
        diagnostic
    }

    /// Points at `location`, unless a closer place is known.
    pub(super) fn or_at(mut self, location: &Location) -> Self {
        if self.0.position.is_none() {
            let (text, marked) = location.in_line();
            self.0.file = Some(location.source().file);
            self.0.position =
                Some(Position { line: location.line, column: location.column, text: text.to_owned(), marked });
        }
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(super) fn has_position(&self) -> bool {
        self.0.position.is_some()
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(shortened(&help.into(), MESSAGE_CHARS).into());
        self
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// The same place with none of the earlier words.
    pub(super) fn reworded(self, message: &str, note: &str) -> Self {
        Self(Box::new(Details { message: message.into(), help: None, notes: vec![note.into()], ..*self.0 }))
    }

    /// Offers the word that `given` was meant to be, if one is near.
    pub(super) fn suggest_near(self, given: &str, words: &[&str]) -> Self {
        match nearest(given, words) {
            Some(word) => self.help(format!("did you mean `{word}`?")),
            None => self,
        }
    }

    /// Offers the word that `given` was meant to be, or else lists the `words`.
    pub(super) fn suggest<'a>(self, given: &str, words: impl IntoIterator<Item = &'a str>, list_of: &str) -> Self {
        let words: Vec<&str> = words.into_iter().collect();
        match nearest(given, &words) {
            Some(word) => self.help(format!("did you mean `{word}`?")),
            None if words.is_empty() => self,
            None => self.help(format!("{list_of}: {}", words.join(", "))),
        }
    }
}

fn nearest<'a>(given: &str, words: &[&'a str]) -> Option<&'a str> {
    let plain = |word: &str| shortened(word, 64).to_lowercase();
    let given = plain(given);
    let allowed = (given.chars().count() / 3).max(1);
    let distances = words.iter().map(|word| (strsim::damerau_levenshtein(&given, &plain(word)), *word));
    distances.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}

impl Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Details { message, file, position, help, notes } = &*self.0;
        let excerpt = file.as_ref().zip(position.as_ref()).map(|(file, Position { line, column, text, marked })| {
            Excerpt { file, line: *line, column: *column, text: Some((text, marked.clone())) }
        });
        let help = help.iter().map(|help| ("help", help.clone()));
        let notes: Vec<_> = help.chain(notes.iter().map(|note| ("note", note.clone()))).collect();
        formatter.write_str(&excerpt::render("error", message, excerpt, &notes))
    }
}

impl std::error::Error for Diagnostic {}

impl de::Error for Diagnostic {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Map => Self::new(format!("expected {expected}, found a map")),
            Unexpected::Seq => Self::new(format!("expected {expected}, found a list")),
            other => Self::new(format!("expected {expected}, found {other}")),
        }
    }

    fn unknown_field(key: &str, keys: &'static [&'static str]) -> Self {
        let unknown = Self::new(format!("unknown key `{key}`"));
        if key == "<<" {
            return unknown.help("YAML's merge key is not supported; repeat the keys, or alias the whole value");
        }
        // The loader fills in `source`, so it is not offered.
        unknown.suggest(key, keys.iter().copied().filter(|key| *key != "source"), "the keys here are")
    }

    fn unknown_variant(word: &str, words: &'static [&'static str]) -> Self {
        Self::new(format!("unknown value `{word}`")).suggest(word, words.iter().copied(), "the values here are")
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("the key `{key}` is missing"))
    }
}
