//! Measures a message before anything is built from it, since a few bytes of JSON can take hundreds in memory.

use crate::limits;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// What a pattern counts for. Compiled, it is as large as this much JSON can become once it is read.
const BYTES_PER_PATTERN: usize = 2 << 10;

/// What a message counts for against [`limits::WAITING_BYTES`], or the limit that it is past.
/// Text that is not JSON is measured as far as it is.
pub fn weigh(text: &str) -> Result<usize, String> {
    let mut size = Size::default();
    _ = (&mut size).deserialize(&mut serde_json::Deserializer::from_str(text));
    size.excess().map_or(Ok(text.len() + size.patterns * BYTES_PER_PATTERN), Err)
}

#[derive(Default)]
struct Size {
    /// The maps and lists that are open, the envelope among them.
    depth: usize,
    values: usize,
    patterns: usize,
}

impl Size {
    fn excess(&self) -> Option<String> {
        if self.depth > limits::NESTING + 1 {
            Some(format!("params are nested more than {} deep", limits::NESTING))
        } else if self.values > limits::VALUES {
            Some(format!("a request may have at most {} values", limits::VALUES))
        } else if self.patterns > limits::PATTERNS {
            Some(format!("a request may have at most {} patterns", limits::PATTERNS))
        } else {
            None
        }
    }

    fn check<E: Error>(&self) -> Result<(), E> {
        self.excess().map_or(Ok(()), |excess| Err(E::custom(excess)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Size {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.values += 1;
        self.check()?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),+) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for &mut Size {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.depth += 1;
        self.check()?;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.depth += 1;
        self.check()?;
        while let Some(key) = fields.next_key::<String>()? {
            self.patterns += usize::from(key == "matches");
            fields.next_value_seed(&mut *self)?;
        }
        self.depth -= 1;
        Ok(())
    }
}
