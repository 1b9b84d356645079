//! How objects are named.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::parts::Parts;
use crate::place::{AT_STANDS_ALONE, OtherKeys};
use crate::shorthand::{self, Shorthand, deserialize_shorthand, schema_of_forms};
use crate::{NamePath, NumberMatch, TextMatch, ValueMatch};

/// Its clones share their fields, so one of them keeps the address of those from being used again.
#[derive(Debug, Clone, PartialEq)]
pub struct Selector(Arc<SelectorFields>);

/// All that are given must hold.
#[serde_with::apply(Option => #[serde(deserialize_with = "shorthand::some", skip_serializing_if = "Option::is_none")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SelectorFields {
    /// The object's name, taken literally.
    #[serde_with(skip_apply)]
    #[serde(deserialize_with = "shorthand::some_text", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub path: Option<NamePath>,
    /// The object's own text as shown, tags removed.
    pub text: Option<TextMatch>,
    /// The first number in the object's text.
    pub number: Option<NumberMatch>,
    #[serde_with(skip_apply)]
    #[serde(deserialize_with = "shorthand::some_text", skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// A component's class or base class, with or without its namespace.
    #[serde_with(skip_apply)]
    #[serde(deserialize_with = "shorthand::some_text", skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// Whether the control is interactable.
    pub enabled: Option<bool>,
    /// Of a toggle (true or false), slider, scrollbar, dropdown (its option) or field.
    pub value: Option<ValueMatch>,
    /// The name of the sprite or texture that the object itself shows.
    pub sprite: Option<TextMatch>,
    /// The sorting order of the object's canvas.
    pub sorting_order: Option<NumberMatch>,
    /// An ancestor matches this.
    pub within: Option<Selector>,
    /// An active descendant matches this.
    pub has: Option<Selector>,
    /// Which of the active matches, from 0, in hierarchy order.
    pub nth: Option<usize>,
    /// The spelling is meant, though a negative check finds only a near name.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub exact: bool,
}

impl TryFrom<SelectorFields> for Selector {
    type Error = &'static str;

    fn try_from(fields: SelectorFields) -> Result<Self, Self::Error> {
        if fields == (SelectorFields { nth: fields.nth, exact: fields.exact, ..Default::default() }) {
            Err("a selector needs something to match, such as `name`, `path` or `text`")
        } else if fields.tag.iter().chain(&fields.component).any(|name| name.len() > crate::limits::CLASS_BYTES) {
            Err("a `tag` or `component` may be at most 256 bytes long")
        } else {
            Ok(Self(Arc::new(fields)))
        }
    }
}

impl Deref for Selector {
    type Target = SelectorFields;

    fn deref(&self) -> &SelectorFields {
        &self.0
    }
}

impl Selector {
    /// Whether it has a clone.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Calls `visit` on this selector and on those nested in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Selector)) {
        visit(self);
        self.within.iter().chain(&self.has).for_each(|nested| nested.walk(visit));
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(path: &str) -> Result<Self, String> {
        Ok(Self(Arc::new(SelectorFields { path: Some(path.parse()?), ..Default::default() })))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&crate::inline(self))
    }
}

impl Serialize for Selector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.path {
            Some(path) if *self.0 == (SelectorFields { path: Some(path.clone()), ..Default::default() }) => {
                path.serialize(serializer)
            }
            _ => self.0.serialize(serializer),
        }
    }
}

impl Shorthand for Selector {
    const EXPECTING: &'static str = "a selector: a path, or a map such as {text: Skip}";
    const REQUESTED_AS: &'static str = shorthand::SELECTOR;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        let (fields, others) = OtherKeys::read(map, &["at"])?;
        if others.at.is_some() {
            return Err(D::Error::custom(AT_STANDS_ALONE));
        }
        let selector = fields.try_into().map_err(D::Error::custom)?;
        Parts::of_selector(&selector).check().map_err(D::Error::custom)?;
        Ok(selector)
    }
}

deserialize_shorthand!(Selector);
schema_of_forms!(Selector, "Picks objects: a path, or a map of tests.", NamePath, SelectorFields);
