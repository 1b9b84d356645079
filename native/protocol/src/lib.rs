//! The one vocabulary of StateBridge: scenarios, requests, events and results.
//!
//! A scenario step, a `do` request, a CLI call and a C# call are all [`Step`]. Values are checked
//! as they are read, so whatever deserializes is fit to run.

mod action;
mod condition;
mod control;
mod discovery;
mod editor;
mod element;
mod event;
mod gesture;
pub mod limits;
mod matcher;
mod path;
mod poll;
mod request;
mod result;
pub mod rpc;
mod scenario;
mod secrets;
mod selector;
pub mod shorthand;
mod span;
mod step;

pub use action::*;
pub use condition::*;
pub use control::*;
pub use discovery::*;
pub use editor::*;
pub use element::*;
pub use event::*;
pub use gesture::*;
pub use matcher::*;
pub use path::*;
pub use poll::*;
pub use request::*;
pub use result::*;
pub use scenario::*;
pub use secrets::*;
pub use selector::*;
pub use span::*;
pub use step::*;

/// Rises only when a client written against an earlier release could misread the port.
pub const PROTOCOL_VERSION: u32 = 1;

/// Writes a value on one line, much as a user would type it in a scenario.
pub fn inline(value: &impl serde::Serialize) -> String {
    use serde_json::Value;
    fn write(value: &Value) -> String {
        match value {
            Value::String(text) => {
                let plain = |c: char| c.is_alphanumeric() || "_/().-".contains(c);
                if !text.is_empty() && text.chars().all(plain) { text.clone() } else { value.to_string() }
            }
            Value::Array(items) => format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", ")),
            Value::Object(fields) => {
                let fields: Vec<_> = fields.iter().map(|(key, value)| format!("{key}: {}", write(value))).collect();
                format!("{{{}}}", fields.join(", "))
            }
            Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
            other => other.to_string(),
        }
    }
    serde_json::to_value(value).as_ref().map(write).unwrap_or_default()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
