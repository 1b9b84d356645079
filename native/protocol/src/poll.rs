//! A run's progress, one word at a time, for loops that poll.

use crate::RunParams;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PollParams {
    /// First start this run, which belongs to the game and so outlives the connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Box<RunParams>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Polled {
    /// `ACTION:<rule>`, `NO_ACTION`, `STATE:paused`, `COMPLETE`, `TIMEOUT` or `ERROR:<message>`.
    pub word: String,
    /// The latest run of this Play, for `run.status` and `run.cancel`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
    /// `running` until the word is the last one.
    pub status: crate::Status,
}
