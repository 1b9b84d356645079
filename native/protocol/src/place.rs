//! Where a pointer goes, and the arguments that are little more than such a place.

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::shorthand::{self, AnyText, Shorthand, deserialize_shorthand, schema_of_forms};
use crate::{Selector, SelectorFields};

pub(crate) const AT_STANDS_ALONE: &str =
    "`at` names a place to press: write {at: [x, y]}, {at: SELECTOR} or {in: SELECTOR, at: [x, y]}";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Place {
    /// A point at which this object takes the pointer.
    Target(Selector),
    /// A point, whatever is on top there.
    At { at: At },
    /// One point of this object, which must take the pointer there.
    In {
        #[serde(rename = "in")]
        target: Selector,
        #[serde(flatten)]
        spot: Spot,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum At {
    /// From 0 to 1, from the top left of the screen.
    Point([f32; 2]),
    Object(Selector),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    /// From 0 to 1, from the object's top left.
    At([f32; 2]),
    /// The id of a link in a TextMeshPro label.
    Link(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Click {
    pub target: Place,
    pub button: Button,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScrollTo {
    pub target: Selector,
    /// The scroll view or scrollbar. Needed only if it cannot be told from the target.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub view: Option<Selector>,
}

impl Place {
    pub fn selector(&self) -> Option<&Selector> {
        match self {
            Self::Target(target) | Self::At { at: At::Object(target) } | Self::In { target, .. } => Some(target),
            Self::At { at: At::Point(_) } => None,
        }
    }
}

impl From<Place> for Click {
    fn from(target: Place) -> Self {
        Self { target, button: Button::Left }
    }
}

/// The keys that may stand in one map with those of a selector, or in their place.
#[derive(Default, PartialEq)]
pub(crate) struct OtherKeys {
    pub at: Option<At>,
    inside: Option<Selector>,
    link: Option<String>,
    target: Option<Place>,
    button: Option<Button>,
    pub state: Option<String>,
}

impl OtherKeys {
    /// Reads those of its keys that are `allowed`, and all others as a selector's.
    pub fn read<'de, D: Deserializer<'de>>(map: D, allowed: &[&str]) -> Result<(SelectorFields, Self), D::Error> {
        let mut keys = Self::default();
        let fields = map.deserialize_map(Splitter { rest: (), allowed, keys: &mut keys })?;
        Ok((fields, keys))
    }

    fn into_place(self, fields: SelectorFields) -> Result<Place, &'static str> {
        let is_bare = fields == SelectorFields::default();
        match (self.target, self.inside, self.at, self.link) {
            (None, None, None, None) => fields.try_into().map(Place::Target),
            (Some(place), None, None, None) if is_bare => Ok(place),
            (None, None, Some(at), None) if is_bare => Ok(Place::At { at }),
            (None, Some(target), Some(At::Point(point)), None) if is_bare => {
                Ok(Place::In { target, spot: Spot::At(point) })
            }
            (None, Some(target), None, Some(id)) if is_bare => Ok(Place::In { target, spot: Spot::Link(id) }),
            (_, None, Some(_), None) => Err(AT_STANDS_ALONE),
            (Some(_), None, None, None) => Err("`target` holds the whole selector; move the other keys into it"),
            _ => Err("a part of an object is {in: SELECTOR, at: [x, y]} or {in: SELECTOR, link: ID}; \
                      to find an object below another, use `within`"),
        }
    }
}

/// Takes [`OtherKeys`] out of a map as the rest is read, so that an error still points at its own value.
struct Splitter<'a, A> {
    rest: A,
    allowed: &'a [&'a str],
    keys: &'a mut OtherKeys,
}

impl<'de> Visitor<'de> for Splitter<'_, ()> {
    type Value = SelectorFields;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, rest: A) -> Result<SelectorFields, A::Error> {
        let Self { allowed, keys, .. } = self;
        SelectorFields::deserialize(MapAccessDeserializer::new(Splitter { rest, allowed, keys }))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Splitter<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.rest.next_key::<String>()? {
            match key.as_str() {
                other if !self.allowed.contains(&other) => return seed.deserialize(key.into_deserializer()).map(Some),
                "at" => self.keys.at = Some(self.rest.next_value()?),
                "in" => self.keys.inside = Some(self.rest.next_value()?),
                "link" => self.keys.link = Some(self.rest.next_value::<AnyText>()?.0),
                "state" => self.keys.state = Some(self.rest.next_value::<AnyText>()?.0),
                "target" => self.keys.target = Some(self.rest.next_value()?),
                _ => self.keys.button = Some(self.rest.next_value()?),
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}

impl Shorthand for Place {
    const EXPECTING: &'static str = "a selector, {at: [x, y]} or {at: SELECTOR}";
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Target)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (fields, keys) = OtherKeys::read(map, &["at", "in", "link"])?;
        keys.into_place(fields).map_err(D::Error::custom)
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        At::from_list(list).map(|at| Self::At { at })
    }
}

impl Shorthand for At {
    const EXPECTING: &'static str = "[x, y] or a selector";
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Object)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        Selector::from_map(map).map(Self::Object)
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        match Vec::<f32>::deserialize(list)?[..] {
            [x, y] if (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) => Ok(Self::Point([x, y])),
            _ => Err(D::Error::custom("a point is [x, y], each from 0 to 1 from the top left")),
        }
    }
}

impl Shorthand for Click {
    const EXPECTING: &'static str = Place::EXPECTING;
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        Place::from_text(text).map(Self::from)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (fields, keys) = OtherKeys::read(map, &["at", "in", "link", "target", "button"])?;
        let button = keys.button.unwrap_or_default();
        Ok(Self { target: keys.into_place(fields).map_err(D::Error::custom)?, button })
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        Place::from_list(list).map(Self::from)
    }
}

impl Serialize for Click {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.button {
            Button::Left => self.target.serialize(serializer),
            button => ClickWith { target: self.target.clone(), button }.serialize(serializer),
        }
    }
}

impl Shorthand for ScrollTo {
    const EXPECTING: &'static str = "a selector, or {target, in}";
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { target: text.parse()?, view: None })
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (fields, mut keys) = OtherKeys::read(map, &["target", "in"])?;
        let view = keys.inside.take();
        match keys.into_place(fields).map_err(D::Error::custom)? {
            Place::Target(target) => Ok(Self { target, view }),
            _ => Err(D::Error::custom("`scroll_to` takes an object, not a point")),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct ClickWith {
    target: Place,
    #[serde(default)]
    button: Button,
}

/// The other written forms.
#[expect(dead_code, reason = "only their schemas are used")]
mod forms {
    use super::{At, JsonSchema, Selector};

    #[derive(JsonSchema)]
    #[schemars(deny_unknown_fields)]
    pub struct AtPlace {
        at: At,
    }

    #[derive(JsonSchema)]
    #[schemars(deny_unknown_fields)]
    pub struct PointIn {
        r#in: Selector,
        /// From 0 to 1, from the object's top left.
        at: [f32; 2],
    }

    #[derive(JsonSchema)]
    #[schemars(deny_unknown_fields)]
    pub struct LinkIn {
        r#in: Selector,
        /// The id of a link in a TextMeshPro label.
        link: String,
    }

    #[derive(JsonSchema)]
    #[schemars(deny_unknown_fields)]
    pub struct ScrollToIn {
        target: Selector,
        r#in: Option<Selector>,
    }
}

deserialize_shorthand!(Place, At, Click, ScrollTo);
schema_of_forms!(
    Place,
    "An object, a point of it or a point on the screen.",
    Selector,
    forms::AtPlace,
    forms::PointIn,
    forms::LinkIn,
    [f32; 2]
);
schema_of_forms!(At, "[x, y] from 0 to 1 from the top left, or the middle of an object.", [f32; 2], Selector);
schema_of_forms!(Click, "A place, or one with a button of the mouse.", Place, ClickWith);
schema_of_forms!(ScrollTo, "What to bring into view.", Selector, forms::ScrollToIn);
