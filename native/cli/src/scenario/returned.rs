//! Variables that get their value during the run, from `call: {as: NAME}`.
//!
//! A scenario is first read with such a variable left as it is written. Before a step that has one is played, the
//! scenario is read again with the values so far.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::variables::Filled;

/// What each command returned, by the number of its step in the order of reading.
pub type Values = BTreeMap<usize, Value>;

#[derive(Default)]
pub struct Returned {
    pub values: RefCell<Values>,
    /// For each name, the latest step that keeps a value under it.
    pub steps: RefCell<BTreeMap<String, usize>>,
    awaited: RefCell<Option<String>>,
}

impl Returned {
    /// `None` if no step so far keeps such a value. `user.id` is a field of `user`.
    pub fn fill(&self, name: &str) -> Option<Result<Filled, String>> {
        let mut parts = name.split('.');
        let step = *self.steps.borrow().get(parts.next()?)?;
        let values = self.values.borrow();
        let Some(whole) = values.get(&step) else {
            self.note_awaited(name);
            return Some(Ok(Filled { text: format!("${{{name}}}"), plain: false, awaits: vec![name.into()] }));
        };
        Some(match whole.pointer(&parts.map(|field| format!("/{field}")).collect::<String>()) {
            Some(Value::String(text)) => Ok(Filled::new(text, false)),
            Some(value @ (Value::Number(_) | Value::Bool(_))) => Ok(Filled::new(value.to_string(), true)),
            _ if whole.is_null() => Err(format!("`{name}` has no value, since its command returned nothing")),
            _ => Err(format!("`{name}` is no text, number or boolean: its command returned {whole}")),
        })
    }

    pub fn note_awaited(&self, name: &str) {
        self.awaited.replace(Some(name.into()));
    }

    /// A variable that was left unfilled since this was last called.
    pub fn take_awaited(&self) -> Option<String> {
        self.awaited.take()
    }
}
