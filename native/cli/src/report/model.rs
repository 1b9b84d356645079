//! What `result.json` holds. It is a stored format: fields may be added, and readers ignore those they do not know.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use statebridge_protocol::{Failure, Info, RunResult, Status};

use crate::scenario::About;

/// Rises only when a reader of an earlier `result.json` could misread a new one.
pub const RESULT_VERSION: u32 = 1;

/// One invocation of the CLI.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    pub version: u32,
    /// Scenarios that were skipped or failed as expected do not count against it, but one must have been played.
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// I and N of `--shard I/N`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<(usize, usize)>,
    /// The seconds that it took, if scenarios were played side by side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elapsed: Option<f64>,
    pub scenarios: Vec<ScenarioReport>,
}

impl Suite {
    pub fn new(label: Option<String>, scenarios: Vec<ScenarioReport>) -> Self {
        let problems = || scenarios.iter().filter(|it| it.needs_attention());
        let status = if problems().any(|it| it.result.status == Status::Failed) {
            Status::Failed
        } else if problems().next().is_none() && scenarios.iter().any(|it| it.result.status != Status::Skipped) {
            Status::Passed
        } else {
            Status::Unverified
        };
        Self { version: RESULT_VERSION, status, label, shard: None, elapsed: None, scenarios }
    }

    /// A shard may have been dealt only skipped scenarios, where the others play some.
    pub fn of_shard(self, shard: Option<(usize, usize)>) -> Self {
        let is_skipped = shard.is_some() && self.scenarios.iter().all(|it| it.result.status == Status::Skipped);
        Self { shard, status: if is_skipped { Status::Skipped } else { self.status }, ..self }
    }

    /// The `result.json` of a folder, with the paths of evidence as it has them.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let suite: Self = serde_json::from_slice(&fs::read(folder.join("result.json"))?)?;
        match suite.version {
            ..=RESULT_VERSION => Ok(suite),
            version => Err(io::Error::other(format!("it has version {version}, from a later release"))),
        }
    }
}

/// The last attempt at a scenario, with the evidence that the CLI kept of it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScenarioReport {
    /// As the user named it. Empty for a scenario that no file holds.
    pub file: PathBuf,
    #[serde(flatten)]
    pub result: RunResult,
    #[serde(flatten)]
    pub about: About,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// It has `expect_failure`, and failed in its own steps.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub failed_as_expected: bool,
    /// Absent if it did not start.
    pub game: Option<GameDetails>,
    /// Which round of `--repeat` this was, from 1.
    pub repeat: Option<u32>,
    /// When the attempt began, in seconds since 1970.
    pub timestamp: Option<u64>,
    /// Seconds on the CLI's clock, launch included.
    pub duration: f64,
    /// Passed, but only on a retry.
    pub flaky: bool,
    /// The earlier attempts, none of which passed, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<ScenarioReport>,
    /// Absent if the saves were left alone.
    pub saves: Option<SavesOutcome>,
    pub media: Media,
    /// The file with all that a launched player printed.
    pub player_log: Option<PathBuf>,
    /// The last lines of it, if the player crashed, hung or never started.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub log_tail: String,
    /// Of `statebridge cases`.
    pub case: Option<super::case::CaseReport>,
}

impl ScenarioReport {
    /// Whether it keeps its suite from passing.
    pub fn needs_attention(&self) -> bool {
        !matches!(self.result.status, Status::Passed | Status::Skipped) && !self.failed_as_expected
    }

    /// An earlier failure keeps its cause, and gets this one's message too.
    pub fn add_failure(&mut self, failure: Failure) {
        match &mut self.result.failure {
            Some(earlier) => earlier.message += &format!("\nAlso, {}", failure.message),
            None => self.result.cut_short(failure),
        }
    }

    /// Stands for something that is no scenario, and keeps its suite from passing.
    pub(crate) fn not_played(name: String, why: Failure) -> Self {
        let mut report = Self::default();
        report.result.name = name;
        report.result.cut_short(why);
        report
    }

    /// Those of this attempt.
    pub(crate) fn evidence_paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Media { stills, video, mismatch, .. } = &mut self.media;
        stills.values_mut().chain(mismatch.iter_mut().map(|(_, path)| path)).chain(video).chain(&mut self.player_log)
    }

    /// Replaces the verdict by one that no step gave.
    pub(crate) fn overrule(&mut self, failure: Failure) {
        (self.result.status, self.result.failure, self.flaky) = (failure.status(), Some(failure), false);
    }

    /// Notes when it began, and how long it took until now.
    pub(crate) fn stamp(&mut self, began: Instant) {
        let since_1970 = (SystemTime::now() - began.elapsed()).duration_since(SystemTime::UNIX_EPOCH);
        (self.timestamp, self.duration) = (since_1970.ok().map(|it| it.as_secs()), began.elapsed().as_secs_f64());
    }
}

/// The game that was played.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameDetails {
    pub product: String,
    pub version: String,
    pub unity_version: String,
    pub platform: String,
    /// Width and height in pixels.
    pub screen: [u32; 2],
    /// Of a desktop player that was launched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
}

impl GameDetails {
    pub fn new(Info { game, screen, .. }: Info, args: Vec<String>) -> Self {
        let (product, version, unity_version, platform) =
            (game.product, game.game_version, game.unity_version, game.platform);
        Self { product, version, unity_version, platform, screen, args }
    }
}

/// What became of the user's own saves.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavesOutcome {
    /// Whether they are back in place.
    pub restored: bool,
    /// What was put back or set aside, or why that failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
}

/// The files that `Pictures` wrote. In `result.json`, paths are relative to its folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Media {
    /// PNG files, by the ids in the result's `pictures` and `actions`.
    pub stills: BTreeMap<u64, PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub video: Option<PathBuf>,
    /// The `real_time` of the video's first frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub video_start: Option<f64>,
    /// The flag that asked for no picture of each action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limited_by: Option<String>,
    /// Of a `looks_like` that did not pass: `expected`, `actual` and `difference`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mismatch: Vec<(String, PathBuf)>,
    /// Why a picture or the video is missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}
