//! What a run leaves behind for people and for CI.

pub mod model;
