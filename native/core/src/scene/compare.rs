//! Tests texts, numbers and other values, and says so where a text does not decide a test on its number.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde_json::Value;
use statebridge_protocol::{Amount, Notation, NumberMatch, NumberRange, Of, TextMatch, ValueMatch, inline, quoted};

use super::Scene;
use super::numbers::readings;

#[derive(Default)]
pub(crate) struct NumberReader {
    pub remembered: RefCell<BTreeMap<String, Amount>>,
    pub remembered_texts: RefCell<BTreeMap<String, String>>,
    pub(super) notation: Cell<Option<Notation>>,
    /// Why a number did not decide its test, and whether such a number counts as a match; see [`Self::either_way`].
    undecided: RefCell<Option<String>>,
    assumes_match: Cell<bool>,
}

impl NumberReader {
    pub fn describe_number(&self, test: &NumberMatch) -> String {
        match self.base_of(test).map(|base| test.bounds(base.value())) {
            None => {
                let missing = test.remembered().find(|name| !self.remembered.borrow().contains_key(*name));
                self.describe_text(&TextMatch::Remembered(Of { of: missing.unwrap_or_default().into() }))
            }
            Some((min, max)) if min == max => min.to_string(),
            Some((min, max)) if max.is_infinite() => format!("at least {min}"),
            Some((min, max)) if min.is_infinite() => format!("at most {max}"),
            Some((min, max)) => format!("from {min} to {max}"),
        }
    }

    pub fn describe_text(&self, test: &TextMatch) -> String {
        match test.remembered().map(|name| (name, self.remembered_texts.borrow().get(name).cloned())) {
            Some((name, Some(text))) => format!("{}, where `{name}` is {}", inline(test), quoted(&text)),
            Some((_, None)) => format!("{}, of which nothing is remembered", inline(test)),
            None => inline(test),
        }
    }

    pub fn describe_value(&self, test: &ValueMatch) -> String {
        match test {
            ValueMatch::Number(test) => self.describe_number(test),
            ValueMatch::Text(test) => self.describe_text(test),
        }
    }

    pub fn readings(&self, text: &str) -> Vec<Amount> {
        readings(text, self.notation.get())
    }

    /// `None` while a remembered number that `test` needs is not stored.
    pub fn base_of(&self, test: &NumberMatch) -> Option<Amount> {
        test.base(|name| self.remembered.borrow().get(name).copied())
    }

    /// `None` if the test holds for some of what the amounts may stand for, and not for the rest.
    pub fn compare(&self, test: &NumberMatch, amounts: &[Amount]) -> Option<bool> {
        let Some(base) = self.base_of(test) else { return Some(false) };
        let mut answers = amounts.iter().map(|amount| test.decide(*amount, base));
        let first = answers.next().unwrap_or(Some(false));
        first.filter(|_| answers.all(|answer| answer == first))
    }

    /// Whether the test holds. Where that is open, it notes why and gives `assumes_match`.
    pub fn number_fits(&self, test: &NumberMatch, text: &str, subject: impl FnOnce() -> String) -> bool {
        self.amounts_fit(test, &self.readings(text), || format!("{} reads {}", subject(), quoted(text)))
    }

    /// As [`Self::number_fits`]. A published number is exact, but a remembered one may not be.
    fn exact_fits(&self, test: &NumberMatch, number: f64, subject: impl FnOnce() -> String) -> bool {
        self.amounts_fit(test, &[Amount::Exact(number)], || format!("{} is {number}", subject()))
    }

    fn amounts_fit(&self, test: &NumberMatch, amounts: &[Amount], seen: impl FnOnce() -> String) -> bool {
        self.compare(test, amounts).unwrap_or_else(|| {
            self.undecided.borrow_mut().get_or_insert_with(|| {
                format!("{}, {}", seen(), why_ambiguous(amounts).unwrap_or_else(|| self.why_too_rounded(test)))
            });
            self.assumes_match.get()
        })
    }

    fn why_too_rounded(&self, test: &NumberMatch) -> String {
        let rounded = test.remembered().find_map(|name| match self.remembered.borrow().get(name)? {
            Amount::Rounded { about, .. } => Some(format!("and `{name}` was about {about}, which")),
            Amount::Exact(_) => None,
        });
        let what = rounded.unwrap_or("which".into());
        format!(
            "{what} is too rounded to tell whether it is {}; allow a wider range with `min` and `max`, or test the \
             exact number where the game shows or publishes it",
            self.describe_number(test)
        )
    }

    /// Runs `test` with the numbers that decide nothing left out and then, if there were any, with them taken in.
    /// Fails, saying why, if that makes a difference.
    pub async fn either_way(&self, test: impl AsyncFn() -> bool) -> Result<bool, String> {
        self.undecided.take();
        let without = test().await;
        let Some(reason) = self.undecided.take() else { return Ok(without) };
        self.assumes_match.set(true);
        let with = test().await;
        self.assumes_match.set(false);
        if with == without { Ok(with) } else { Err(reason) }
    }
}

impl Scene {
    /// As [`Engine::pause_if_due`](crate::engine::Engine::pause_if_due). Other tasks read numbers meanwhile.
    pub async fn pause_if_due(&self) {
        let (undecided, assumes_match) = (self.numbers.undecided.take(), self.numbers.assumes_match.take());
        self.engine.pause_if_due().await;
        self.numbers.undecided.replace(undecided);
        self.numbers.assumes_match.set(assumes_match);
    }

    pub fn text_fits(&self, test: &TextMatch, text: &str) -> bool {
        self.engine.budget.spend_on_objects(test.effort(text));
        let texts = self.numbers.remembered_texts.borrow();
        test.holds_given(text, test.remembered().and_then(|name| texts.get(name)).map(String::as_str))
    }

    /// A scalar in the test is read as the type that `value` has.
    pub fn value_fits(&self, test: &ValueMatch, value: &Value, subject: impl FnOnce() -> String) -> bool {
        let text = || value.as_str().map_or_else(|| value.to_string(), String::from);
        match (test, value) {
            (ValueMatch::Text(TextMatch::Exact(wanted)), Value::Bool(value)) => {
                let words = if *value { ["true", "on"] } else { ["false", "off"] };
                words.iter().any(|word| word.eq_ignore_ascii_case(wanted))
            }
            (ValueMatch::Text(TextMatch::Exact(wanted)), Value::Number(number)) => {
                match (wanted.parse::<i64>(), number.as_i64()) {
                    (Ok(wanted), Some(number)) => wanted == number,
                    _ => wanted.parse::<f64>().ok() == number.as_f64(),
                }
            }
            (ValueMatch::Text(test), _) => self.text_fits(test, &text()),
            // What was remembered has no number, so only its text can be meant.
            (
                ValueMatch::Number(
                    number @ NumberMatch::Range(NumberRange {
                        of: Some(of),
                        min: None,
                        max: None,
                        plus: None,
                        minus: None,
                    }),
                ),
                _,
            ) if self.numbers.base_of(number).is_none() => {
                self.text_fits(&TextMatch::Remembered(Of { of: of.clone() }), &text())
            }
            (ValueMatch::Number(test), Value::String(text)) => self.numbers.number_fits(test, text, subject),
            (ValueMatch::Number(test), other) => {
                other.as_f64().is_some_and(|number| self.numbers.exact_fits(test, number, subject))
            }
        }
    }
}

/// What follows a text in a sentence, if it has several readings.
pub(crate) fn why_ambiguous(amounts: &[Amount]) -> Option<String> {
    let values: Vec<_> = amounts.iter().map(|amount| amount.value().to_string()).collect();
    (values.len() > 1).then(|| {
        format!(
            "which may be {}; say how the game writes numbers, as with `numbers: {{locale: de}}` or \
             `numbers: {{locale: en}}`, or else test its `text`",
            values.join(" or ")
        )
    })
}
