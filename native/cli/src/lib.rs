//! The `statebridge` command line.

pub mod report;
