//! What a run leaves behind for people and for CI.

pub mod model;
pub(crate) mod text;

pub use text::printable;
