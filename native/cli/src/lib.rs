//! The `statebridge` command line: loads scenarios, launches or finds a game, plays it and writes reports.

pub mod commands;
pub mod report;
pub mod terminal;
