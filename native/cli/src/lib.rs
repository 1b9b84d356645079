//! The `statebridge` command line: loads scenarios, launches or finds a game, plays it and writes reports.

pub mod agent;
pub mod cancel;
pub mod client;
pub mod commands;
pub mod editor;
mod excerpt;
pub mod inspector;
pub mod launch;
pub mod monkey;
mod project;
pub mod recording;
pub mod report;
pub mod run;
pub mod scenario;
pub mod terminal;
