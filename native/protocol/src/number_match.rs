//! Tests on numbers.

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Amount;
use crate::shorthand::{Shorthand, deserialize_shorthand, schema_of_forms};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum NumberMatch {
    Exact(f64),
    Range(NumberRange),
}

/// With `of`, `min` and `max` are relative to `of` plus `plus` minus `minus`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NumberRange {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The name of a number that a `remember` step stored.
    pub of: Option<String>,
    pub plus: Option<Operand>,
    pub minus: Option<Operand>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Operand {
    Number(f64),
    Remembered(String),
}

impl NumberRange {
    pub(crate) fn checked(self) -> Result<NumberMatch, &'static str> {
        match self.of {
            None if self.plus.is_some() => Err("`plus` needs `of`, the name of a remembered number"),
            None if self.minus.is_some() => Err("`minus` needs `of`, the name of a remembered number"),
            None if self.min.or(self.max).is_none() => Err("give `min`, `max` or `of`"),
            _ if self.min.zip(self.max).is_some_and(|(min, max)| min > max) => Err("`min` is above `max`"),
            _ => Ok(NumberMatch::Range(self)),
        }
    }
}

impl NumberMatch {
    /// The names of the remembered numbers that this test depends on.
    pub fn remembered(&self) -> impl Iterator<Item = &str> {
        let range = if let Self::Range(range) = self { Some(range) } else { None };
        range.into_iter().flat_map(|NumberRange { of, plus, minus, .. }| {
            let names = plus.iter().chain(minus).filter_map(|operand| match operand {
                Operand::Remembered(name) => Some(name),
                Operand::Number(_) => None,
            });
            of.iter().chain(names).map(String::as_str)
        })
    }

    /// The number that the test is relative to, or 0. `None` if `recall` lacks one that it needs.
    pub fn base(&self, recall: impl Fn(&str) -> Option<Amount>) -> Option<Amount> {
        let Self::Range(NumberRange { of: Some(of), plus, minus, .. }) = self else { return Some(Amount::Exact(0.0)) };
        let amount = |operand: &Option<Operand>| match operand {
            None => Some(Amount::Exact(0.0)),
            Some(Operand::Number(number)) => Some(Amount::Exact(*number)),
            Some(Operand::Remembered(name)) => recall(name),
        };
        let (of, plus, minus) = (recall(of)?, amount(plus)?, amount(minus)?);
        let about = of.value() + plus.value() - minus.value();
        let min = of.bounds().0 + plus.bounds().0 - minus.bounds().1;
        let max = of.bounds().1 + plus.bounds().1 - minus.bounds().0;
        Some(if min == max { Amount::Exact(about) } else { Amount::Rounded { about, min, max } })
    }

    /// The inclusive bounds, given the value of [`Self::base`].
    pub fn bounds(&self, base: f64) -> (f64, f64) {
        match self {
            Self::Exact(value) => (*value, *value),
            Self::Range(NumberRange { min: None, max: None, .. }) => (base, base),
            Self::Range(NumberRange { min, max, .. }) => {
                (base + min.unwrap_or(f64::NEG_INFINITY), base + max.unwrap_or(f64::INFINITY))
            }
        }
    }

    /// Whether the test holds. `None` if either number is too rounded to tell.
    pub fn decide(&self, number: Amount, base: Amount) -> Option<bool> {
        // Absorbs the rounding of sums such as 0.1 + 0.2, and stays far below 1 for any integer.
        const SLACK: f64 = 1e-6;
        let ((low, high), (least, most)) = (number.bounds(), base.bounds());
        let (lowest, highest) = (self.bounds(least), self.bounds(most));
        // To ask for 1200 is to ask what the label says, and `1.2K` says that.
        let is_as_shown = self.remembered().next().is_none() && lowest == (number.value(), number.value());
        if is_as_shown || low >= highest.0 - SLACK && high <= lowest.1 + SLACK {
            Some(true)
        } else {
            (high < lowest.0 - SLACK || low > highest.1 + SLACK).then_some(false)
        }
    }
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number; write it without separators, such as 1200"))
}

impl Shorthand for NumberMatch {
    const EXPECTING: &'static str = "a number, {min, max} or {of, plus, minus}";

    fn from_text(text: &str) -> Result<Self, String> {
        number(text).map(Self::Exact)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        NumberRange::deserialize(map)?.checked().map_err(D::Error::custom)
    }
}

impl Shorthand for Operand {
    const EXPECTING: &'static str = "a number, or the name of a remembered one";

    fn from_text(text: &str) -> Result<Self, String> {
        match text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            true => Ok(Self::Remembered(text.into())),
            false => number(text).map(Self::Number),
        }
    }
}

deserialize_shorthand!(NumberMatch, Operand);
schema_of_forms!(NumberMatch, "An exact number, or a range.", f64, NumberRange);
schema_of_forms!(Operand, "A number, or the name of a remembered one.", f64, String);
