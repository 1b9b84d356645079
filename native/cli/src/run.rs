//! Plays scenarios: from one run on the port up to a whole suite.

mod attempt;
mod driver;
mod failed_starts;
mod last_failed;
pub mod late_errors;
mod merged;
mod out;
mod pause;
mod playthrough;
mod runner;
mod schedule;
mod select;

pub use driver::Driver;
pub use failed_starts::FailedStarts;
pub use last_failed::LastFailed;
pub use merged::MergedResult;
pub use out::OutFolder;
pub use pause::Prompt;
pub use playthrough::{ActiveScenario, PlaySettings, Playthrough};
pub use runner::Runner;
pub use schedule::Schedule;
pub use select::Selection;

use crate::report::model::ScenarioReport;
use statebridge_protocol::{ActionRecord, StepResult};

/// What a [`Runner`] tells while it works.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    /// An attempt at a scenario begins. `retry` is 0 for the first.
    Began {
        report: &'a ScenarioReport,
        retry: u32,
    },
    /// A step began (its status is `running`) or ended.
    Step(&'a StepResult),
    Action(&'a ActionRecord),
    Ended(&'a ScenarioReport),
    Note(&'a str),
}
