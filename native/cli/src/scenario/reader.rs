//! Deserializes from the tree. The type that is asked for decides what a scalar means, so `007` and `No` can be
//! names and `"${count}"` a number. An error points at the innermost value that was being read.

use std::slice;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use statebridge_protocol::REDACTED;
use statebridge_protocol::shorthand::{SCALAR_AS_TEXT, SELECTOR};

use super::diagnostic::Diagnostic;
use super::selectors::Expanded;
use super::tree::{Entry, Node, Value};
use super::variables::{Filled, Scope};
use super::{limits, traps};

/// Keys that mean something with no value. After any other, an empty value is a slip.
const MAY_STAND_ALONE: &[&str] = &["screenshot", "audit", "release", "pause"];

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    node: &'a Node,
    /// The entry of which the node is the value.
    entry: Option<&'a Entry>,
    scope: &'a Scope,
}

impl<'a> Reader<'a> {
    pub fn new(node: &'a Node, scope: &'a Scope) -> Self {
        Self { node, entry: None, scope }
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        self.seed(std::marker::PhantomData)
    }

    fn seed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Diagnostic> {
        self.scope.spend(0, &self.node.location)?;
        seed.deserialize(self).map_err(|error| {
            if error.has_position() {
                return error;
            }
            if let Some(error) = self.node.text().and_then(|_| traps::odd_colon(&self.node.location)) {
                return error;
            }
            match self.node.text().filter(|text| text.contains("${")).and_then(|_| self.scope.fill(self.node).ok()) {
                Some(Filled { text, .. }) if text.contains(REDACTED) => error.help("a secret can stand only for text"),
                _ => error,
            }
            .or_at(&self.node.location)
        })
    }

    fn scalar(self, expected: &str) -> Result<String, Diagnostic> {
        match self.node.value {
            Value::Scalar { .. } => Ok(self.scope.fill(self.node)?.text),
            _ => Err(self.mismatch(expected)),
        }
    }

    fn parsed<T>(self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Diagnostic> {
        let Value::Scalar { .. } = self.node.value else { return Err(self.mismatch(expected)) };
        let Filled { text, awaits, .. } = self.scope.fill(self.node)?;
        let stand_in = || ["1", "true"].into_iter().find_map(&parse).filter(|_| !awaits.is_empty());
        parse(text.trim())
            .or_else(stand_in)
            .ok_or_else(|| Diagnostic::new(format!("expected {expected}, found `{text}`")))
    }

    fn mismatch(self, expected: &str) -> Diagnostic {
        let found = match &self.node.value {
            Value::Empty => return traps::empty(self.node, self.entry),
            Value::Scalar { text, .. } => format!("`{text}`"),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a map".into(),
        };
        Diagnostic::new(format!("expected {expected}, found {found}"))
    }

    fn list<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        visitor.visit_seq(Items { items: self.node.items().iter(), scope: self.scope })
    }

    fn map<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        read_entries(self.node.entries().iter().map(|entry| (entry, self.scope)), visitor)
    }

    fn named_selector<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        let expanded = Expanded::of(self.node, self.scope)?;
        let value = read_entries(expanded.entries.iter().map(|(entry, scope)| (entry, scope)), visitor);
        let place = self.node.location.source();
        let is_outermost = self.scope.selector_depth == 0;
        let value = value
            .map_err(|it| if it.has_position() && is_outermost { it.note(format!("used at {place}")) } else { it })?;
        expanded.require_arguments_used().map(|()| value)
    }
}

fn read_entries<'a, 'de, V: Visitor<'de>>(
    mut entries: impl Iterator<Item = (&'a Entry, &'a Scope)>,
    visitor: V,
) -> Result<V::Value, Diagnostic> {
    let mut entries = Entries { entries: &mut entries, current: None };
    visitor.visit_map(&mut entries).map_err(|error| match entries.current {
        Some((entry, _)) => error.or_at(&entry.key_spot),
        None => error,
    })
}

/// A decimal number in any of YAML's spellings. Digits with a leading zero, or too many to keep, are an id.
fn number(text: &str) -> Option<serde_json::Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.strip_prefix('0').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit())) {
        None
    } else if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse::<i64>().map(Into::into).or_else(|_| text.parse::<u64>().map(Into::into)).ok()
    } else {
        serde_json::Number::from_f64(text.parse().ok()?)
    }
}

macro_rules! read_as {
    ($target:ident: $($method:ident),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
            self.$target(visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Diagnostic;

    /// Free-form values, such as the arguments of a command. A plain scalar may be a number, a boolean or null.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        match self.node.value {
            Value::Empty if self.node.location.text() == "null" => visitor.visit_unit(),
            Value::Empty => Err(traps::empty(self.node, self.entry)),
            Value::List(_) => self.list(visitor),
            Value::Map(_) => self.map(visitor),
            Value::Scalar { .. } => {
                let Filled { text, plain, .. } = self.scope.fill(self.node)?;
                match number(&text) {
                    _ if !plain => visitor.visit_string(text),
                    Some(number) => number.deserialize_any(visitor).map_err(|error| Diagnostic::new(error.to_string())),
                    _ if text.eq_ignore_ascii_case("true") => visitor.visit_bool(true),
                    _ if text.eq_ignore_ascii_case("false") => visitor.visit_bool(false),
                    _ if text == "null" => visitor.visit_unit(),
                    _ => visitor.visit_string(text),
                }
            }
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Diagnostic> {
        match self.node.value {
            _ if name != SCALAR_AS_TEXT && name != SELECTOR => visitor.visit_newtype_struct(self),
            Value::List(_) => self.list(visitor).map_err(|error| match self.node.items() {
                [only] if only.is_plain() && self.node.location.text().starts_with('[') => {
                    traps::indicator(&self.node.location)
                }
                _ => error,
            }),
            Value::Map(_) if name == SELECTOR && self.node.entry("use").is_some() => self.named_selector(visitor),
            Value::Map(_) => self.map(visitor),
            Value::Scalar { .. } => match self.scope.fill(self.node)? {
                Filled { text, awaits, .. } if awaits.is_empty() => visitor.visit_string(text),
                Filled { text, .. } => visitor.visit_some(text.into_deserializer()),
            },
            Value::Empty => Err(self.mismatch("text")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        visitor.visit_string(self.scalar("text")?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        visitor.visit_bool(self.parsed("true or false", |text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        })?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        visitor.visit_u64(
            self.parsed("a whole number from 0", |text| text.strip_suffix(".0").unwrap_or(text).parse().ok())?,
        )
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        let fits = |number: &f64| number.abs() <= f64::from(f32::MAX);
        visitor.visit_f64(self.parsed("a number", |text| text.parse().ok().filter(fits))?)
    }

    read_as!(deserialize_string: deserialize_str, deserialize_char, deserialize_identifier);
    read_as!(deserialize_u64: deserialize_u8, deserialize_u16, deserialize_u32);
    read_as!(deserialize_f64: deserialize_f32);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        let may_stand_alone = self.entry.is_some_and(|entry| MAY_STAND_ALONE.contains(&&*entry.key));
        let nothing = self.node.is_empty() || self.node.is_plain() && self.node.text() == Some("null");
        if may_stand_alone && nothing { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        match self.node.value {
            Value::List(_) => self.list(visitor),
            Value::Empty => Err(traps::empty(self.node, self.entry)),
            _ => Err(self.mismatch("a list").help("start each item with `- ` on a line of its own, or write [a, b]")),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        match self.node.value {
            Value::Map(_) => self.map(visitor),
            _ => Err(self.mismatch("a map such as {name: value}")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Diagnostic> {
        match self.node.value {
            Value::Map(_) => self.map(visitor),
            Value::Empty => Err(traps::empty(self.node, self.entry)),
            _ => Err(self.mismatch("a map").help(format!("the keys here are: {}", keys.join(", ")))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Diagnostic> {
        visitor.visit_enum(self.scalar(&format!("one of {}", words.join(", ")))?.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Diagnostic> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { i8 i16 i32 i64 bytes byte_buf unit unit_struct tuple tuple_struct }
}

struct Items<'a> {
    items: slice::Iter<'a, Node>,
    scope: &'a Scope,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Diagnostic;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Diagnostic> {
        self.items.next().map(|item| Reader::new(item, self.scope).seed(seed)).transpose()
    }
}

struct Entries<'a, 'i> {
    entries: &'i mut dyn Iterator<Item = (&'a Entry, &'a Scope)>,
    /// The entry whose key was read last, until the map is exhausted.
    current: Option<(&'a Entry, &'a Scope)>,
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = Diagnostic;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Diagnostic> {
        self.current = self.entries.next();
        let Some((entry, scope)) = self.current else { return Ok(None) };
        let compiled = if &*entry.key == "matches" { limits::BYTES_PER_PATTERN } else { 0 };
        scope.spend(entry.key.len() + compiled, &entry.key_spot)?;
        if entry.key.contains("${") {
            return Err(entry.key_spot.error("a variable can stand in a value, but not in a key"));
        }
        seed.deserialize((*entry.key).into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Diagnostic> {
        let (entry, scope) = self.current.expect("serde reads a key before its value");
        Reader { node: &entry.value, entry: Some(entry), scope }.seed(seed)
    }
}
