//! Reads values that may be written short (a scalar), as a list, or in full (a map).

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

/// The newtype name under which such a value is requested. A YAML reader that sees it should hand
/// over a scalar's source text, so that `007`, `1.50` and `No` stay the names that they are.
/// It hands over as `Some` a text that has a variable in it whose value is not known yet.
pub const SCALAR_AS_TEXT: &str = "$statebridge::scalar_as_text";
/// The same, for a value that may have the keys of a selector.
pub const SELECTOR: &str = "$statebridge::selector";

pub(crate) trait Shorthand: Sized {
    const EXPECTING: &'static str;
    const REQUESTED_AS: &'static str = SCALAR_AS_TEXT;

    fn from_text(text: &str) -> Result<Self, String>;

    fn from_map<'de, D: Deserializer<'de>>(_map: D) -> Result<Self, D::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Map, &Self::EXPECTING))
    }

    fn from_list<'de, D: Deserializer<'de>>(_list: D) -> Result<Self, D::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Seq, &Self::EXPECTING))
    }
}

pub(crate) fn read<'de, T: Shorthand, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_newtype_struct(T::REQUESTED_AS, Reader(PhantomData))
}

/// Implements `Deserialize` for types that implement [`Shorthand`].
macro_rules! deserialize_shorthand {
    ($($type:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::shorthand::read(deserializer)
            }
        }
    )+};
}
pub(crate) use deserialize_shorthand;

/// Implements `JsonSchema` as any one of the listed forms.
macro_rules! schema_of_forms {
    ($type:ident, $description:literal, $($form:ty),+) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({
                    "description": $description,
                    "anyOf": [$(generator.subschema_for::<$form>()),+],
                })
            }
        }
    };
}
pub(crate) use schema_of_forms;

struct Reader<T>(PhantomData<T>);

impl<'de, T: Shorthand> Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(T::EXPECTING)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(E::custom)
    }

    fn visit_some<D: Deserializer<'de>>(self, unfilled: D) -> Result<T, D::Error> {
        let as_number_or_span = |error| T::from_text("1").or_else(|_| T::from_text("1s")).map_err(|_| error);
        T::from_text(&String::deserialize(unfilled)?).or_else(as_number_or_span).map_err(de::Error::custom)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::from_map(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::from_list(SeqAccessDeserializer::new(list))
    }
}

/// Text that may be written as any scalar, such as the name `0`.
pub(crate) struct AnyText(pub String);

impl Shorthand for AnyText {
    const EXPECTING: &'static str = "text";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self(text.to_owned()))
    }
}
deserialize_shorthand!(AnyText);

pub(crate) fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    AnyText::deserialize(deserializer).map(|text| text.0)
}

pub(crate) fn some_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    text(deserializer).map(Some)
}

/// Reads an optional field whose key, once written, must have a value: `text:` alone would
/// otherwise widen a selector without a word.
pub(crate) fn some<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
