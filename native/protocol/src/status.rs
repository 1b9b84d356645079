//! Verdicts, their causes and their times.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Passed,
    Failed,
    /// An optional step whose target was absent or inactive, or what was left out on purpose.
    Skipped,
    /// Could not be checked. Steps after a failure are unverified too.
    #[default]
    Unverified,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&crate::inline(self))
    }
}

/// A frame, on each of the game's clocks. Times are seconds since the game started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Moment {
    pub frame: u64,
    pub game_time: f64,
    pub real_time: f64,
}

/// What was in the way, for programs. The message beside it says the same to people.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Absent,
    Inactive,
    Transparent,
    OffScreen,
    Clipped,
    Disabled,
    Covered,
    Ambiguous,
    /// The input has no way to reach the game, or nothing there handles it.
    Undeliverable,
    /// A condition did not hold, or a control did not take the value.
    Mismatch,
    /// A negative check found nothing in the whole run, and a near name would have failed it.
    Misspelt,
    /// A number could be read in several ways, or was too rounded to decide a check.
    UnclearNumber,
    Timeout,
    Stalled,
    RuleMax,
    ErrorLog,
    Command,
    Audit,
    /// A frame was too slow, or memory too high.
    Budget,
    /// The game cannot tell what a `budget` limits, or take a picture to compare.
    Unmeasured,
    /// The screen does not look like its baseline.
    Looks,
    NoBaseline,
    NoFrames,
    LostLogs,
    /// Every step was skipped.
    NothingRan,
    /// A scenario with `expect_failure` passed.
    UnexpectedPass,
    Cancelled,
    /// There was no game to talk to, or the connection to it broke.
    NoGame,
    Crashed,
    Saves,
    /// The bridge itself broke, or scripts were reloaded.
    Bridge,
    /// A cause from a later release.
    #[serde(other)]
    Other,
}
