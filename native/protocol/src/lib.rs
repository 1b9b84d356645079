//! The one vocabulary of StateBridge: scenarios, requests, events and results.
//!
//! A scenario step, a `do` request, a CLI call and a C# call are all [`Step`]. Values are checked
//! as they are read, so whatever deserializes is fit to run.

mod action;
mod budget;
mod call;
mod changes;
mod condition;
mod control;
mod discovery;
mod editor;
mod element;
mod event;
mod gesture;
mod include;
mod keys;
mod launch;
pub mod limits;
mod log_match;
mod looks;
mod matcher;
mod number_match;
mod numbers;
mod parts;
mod path;
mod place;
mod request;
mod result;
pub mod rpc;
mod rule;
mod saves;
mod scenario;
mod secrets;
mod selector;
pub mod shorthand;
mod span;
mod spec;
mod status;
mod step;
mod step_keys;
mod wording;

pub use action::*;
pub use budget::*;
pub use call::Call;
pub use changes::*;
pub use condition::*;
pub use control::*;
pub use discovery::*;
pub use editor::*;
pub use element::*;
pub use event::*;
pub use gesture::*;
pub use include::Include;
pub use keys::*;
pub use launch::*;
pub use log_match::*;
pub use looks::*;
pub use matcher::*;
pub use number_match::*;
pub use numbers::*;
pub use path::*;
pub use place::*;
pub use request::*;
pub use result::*;
pub use rule::Rule;
pub use saves::*;
pub use scenario::*;
pub use secrets::*;
pub use selector::*;
pub use span::*;
pub use spec::*;
pub use status::*;
pub use step::*;
pub use wording::{inline, quoted};

/// Rises only when a client written against an earlier release could misread the port.
pub const PROTOCOL_VERSION: u32 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
