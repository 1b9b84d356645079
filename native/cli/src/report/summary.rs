//! What every report says of a scenario, before any layout. All text here is still as the game gave it.

use std::path::Path;

use statebridge_protocol::{Cause, LogEntry, Moment, PictureReason, PictureRef, Status, StepResult};

use super::case::{CaseReport, Source};
use super::model::{GameDetails, ScenarioReport, Suite};
use crate::scenario::About;
use crate::text::{counted, seconds, slashed};

const EXPECTED_FAILURE: &str = "known bug";
/// The worst first.
pub(super) const VERDICTS: [&str; 8] =
    ["failed", "unverified", "model-judged", "repaired", "flaky", EXPECTED_FAILURE, "skipped", "passed"];

/// One row of the result table: a step, the error logs or the saves.
pub struct Check {
    pub status: Status,
    /// A step's number, from 1.
    pub number: String,
    pub name: String,
    pub actions: String,
    pub game_time: String,
    pub real_time: String,
    /// Why it did not pass.
    pub message: Option<String>,
    /// Warnings, findings and returned values.
    pub remarks: Vec<String>,
}

impl Check {
    fn new(status: Status, name: &str, message: Option<String>) -> Self {
        let (number, actions, game_time, real_time, remarks) = Default::default();
        Self { status, number, name: name.into(), actions, game_time, real_time, message, remarks }
    }

    fn of_step(index: usize, step: &StepResult) -> Self {
        let unreached = (step.started.is_none() && step.status == Status::Unverified).then(|| "not reached".into());
        let findings = step.findings.iter().map(|finding| format!("{}: {}", finding.path, finding.message));
        let value = (!step.value.is_null()).then(|| format!("value: {}", statebridge_protocol::inline(&step.value)));
        let value = value.or(step.note.as_ref().map(|note| format!("advice: {note}")));
        Self {
            number: (index + 1).to_string(),
            actions: if step.actions == 0 { String::new() } else { step.actions.to_string() },
            game_time: duration_of(step, |at| at.game_time),
            real_time: duration_of(step, |at| at.real_time),
            remarks: step.warnings.iter().map(|text| format!("warning: {text}")).chain(findings).chain(value).collect(),
            ..Self::new(step.status, &step.name, step.message.clone().or(unreached))
        }
    }
}

fn duration_of(step: &StepResult, clock: fn(Moment) -> f64) -> String {
    step.started.zip(step.ended).map(|(from, to)| seconds(clock(to) - clock(from))).unwrap_or_default()
}

impl ScenarioReport {
    /// The name, and which round of several it was.
    pub fn title(&self) -> String {
        match self.repeat {
            Some(round) => format!("{} (round {round})", self.result.name),
            None => self.result.name.clone(),
        }
    }

    /// The status as a word, which is `flaky` for a pass on a retry and `known bug` for an expected failure. A case can also be `repaired` or `model-judged`.
    pub fn verdict(&self) -> &'static str {
        match (self.result.status, &self.case) {
            (Status::Passed, Some(case)) if case.source == Source::Repair => "repaired",
            (Status::Passed, _) if self.flaky => "flaky",
            (Status::Failed, _) if self.failed_as_expected => EXPECTED_FAILURE,
            (Status::Unverified, Some(case)) if case.is_model_judged => "model-judged",
            (status, _) => verdict(status),
        }
    }

    pub(super) fn checks(&self) -> Vec<Check> {
        let mut checks: Vec<_> =
            self.result.steps.iter().enumerate().map(|(at, step)| Check::of_step(at, step)).collect();
        checks.push(match self.result.errors {
            0 if self.result.status == Status::Skipped => Check::new(Status::Skipped, "no error logs", None),
            0 if self.saw_every_log() => Check::new(Status::Passed, "no error logs", None),
            0 => Check::new(Status::Unverified, "no error logs", Some("the logs were not seen to the end".into())),
            errors => Check::new(Status::Failed, "no error logs", Some(counted(errors, "error"))),
        });
        checks.extend(self.saves.iter().map(|saves| match saves.restored {
            true => Check::new(Status::Passed, "saves restored", None),
            false => Check::new(Status::Failed, "saves restored", Some(saves.message.clone())),
        }));
        checks
    }

    fn saw_every_log(&self) -> bool {
        match &self.result.failure {
            Some(failure) => failure.status() == Status::Failed && failure.cause != Cause::Crashed,
            None => self.result.status == Status::Passed,
        }
    }

    pub(super) fn error_logs(&self) -> impl Iterator<Item = &LogEntry> {
        self.result.logs.iter().filter(|entry| entry.level.is_error() && !entry.ignored)
    }

    pub(super) fn screenshot(&self) -> Option<&Path> {
        Some(&self.media.stills[&self.last_picture()?.id])
    }

    /// The picture of the failure, or else of the end, if it has a file.
    pub(super) fn last_picture(&self) -> Option<&PictureRef> {
        [PictureReason::Failure, PictureReason::End].into_iter().find_map(|reason| {
            let mut pictures = self.result.pictures.iter();
            pictures.rfind(|picture| picture.reason == reason && self.media.stills.contains_key(&picture.id))
        })
    }

    /// What the scenario says of itself, and the game that it was played on.
    fn labels(&self) -> Vec<(&'static str, String)> {
        let About { description, meta, skip, expect_failure } = self.about.clone();
        let listed = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
        let game =
            self.game.as_ref().map(|GameDetails { product, version, platform, screen: [width, height], .. }| {
                format!("{product} {version} on {platform}, {width}x{height}")
            });
        let labels = [
            ("Description", description),
            ("Skipped", skip),
            ("Expected to fail", expect_failure),
            ("Tags", listed(&self.tags)),
            ("Meta", listed(&Vec::from_iter(meta.iter().map(|(name, value)| format!("{name}: {value}"))))),
            ("Game", game),
            ("Arguments", self.game.as_ref().map(|game| game.args.join(" ")).filter(|words| !words.is_empty())),
        ];
        labels.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    /// Figures and files, each with its label.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let files = self.files().into_iter().map(|(label, path)| (label, slashed(path)));
        self.figures().into_iter().chain(files).collect()
    }

    pub(super) fn figures(&self) -> Vec<(&'static str, String)> {
        let mut facts = self.labels();
        facts.extend(self.case.iter().flat_map(CaseReport::facts));
        let loops = self.result.steps.iter().filter(|step| step.verb == "play" && step.ended.is_some());
        if let Some(step) = loops.max_by_key(|step| step.actions) {
            let (real, game) = (duration_of(step, |at| at.real_time), duration_of(step, |at| at.game_time));
            facts.push(("Main loop", format!("{} in {real} ({game} of game time)", counted(step.actions, "action"))));
        }
        let mut firings = self.result.rules.clone();
        // Version 1 of a result has only the actions.
        if firings.is_empty() {
            self.result
                .actions
                .iter()
                .filter_map(|it| it.rule.clone())
                .for_each(|rule| *firings.entry(rule).or_default() += 1);
        }
        if !firings.is_empty() && self.result.steps.iter().any(|step| step.started.is_some()) {
            let firings: Vec<_> = firings.iter().map(|(rule, count)| format!("{rule} ×{count}")).collect();
            facts.push(("Rules fired", firings.join(", ")));
        }
        if self.result.errors > 0 || self.saw_every_log() {
            let ignored = self.result.logs.iter().filter(|entry| entry.ignored).count();
            let ignored = if ignored == 0 { String::new() } else { format!(", and {ignored} ignored") };
            facts.push(("Error logs", format!("{}{ignored}", self.result.errors)));
        }
        let slowest = self.result.frame_times.iter().max_by(|a, b| a.ms.total_cmp(&b.ms));
        facts.extend(slowest.map(|it| ("Slowest frame", format!("{} ms, in step {}", it.ms, it.step + 1))));
        facts.extend(self.result.seed.map(|seed| ("Seed", seed.to_string())));
        let saves = self.saves.iter().filter(|saves| saves.restored && !saves.message.is_empty());
        facts.extend(saves.map(|saves| ("Saves", saves.message.clone())));
        facts.extend(self.attempts.iter().map(|attempt| ("Earlier attempt", attempt.headline())));
        facts.extend(self.media.problems.iter().map(|problem| ("Missing", problem.clone())));
        facts
    }

    pub(super) fn files(&self) -> Vec<(&'static str, &Path)> {
        let requested = self.result.pictures.iter().filter(|picture| picture.reason == PictureReason::Request);
        let requested = requested.filter_map(|picture| Some(self.media.stills.get(&picture.id)?.as_path()));
        let mut files = Vec::from_iter(self.screenshot().into_iter().chain(requested).map(|path| ("Screenshot", path)));
        files.extend(self.media.mismatch.iter().map(|(_, path)| ("Compared", path.as_path())));
        files.extend(self.media.video.as_deref().map(|path| ("Video", path)));
        files.extend(self.player_log.as_deref().map(|path| ("Player log", path)));
        files
    }

    /// Why it did not pass, on one line that names the step.
    pub(crate) fn headline(&self) -> String {
        let Some(failure) = &self.result.failure else { return self.verdict().into() };
        let message = failure.message.lines().next().unwrap_or_default();
        match failure.step.and_then(|index| Some((index + 1, self.result.steps.get(index)?))) {
            Some((number, step)) => format!("step {number} ({}): {message}", step.name),
            None => message.into(),
        }
    }
}

/// A stored result that is still `running` was never finished.
pub fn verdict(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Skipped => "skipped",
        Status::Running | Status::Unverified => "unverified",
    }
}

impl Suite {
    /// `1 failed, 2 passed in 12.3 s`.
    pub(super) fn totals(&self) -> String {
        let count = |word| (self.scenarios.iter().filter(|report| report.verdict() == word).count(), word);
        let counts = VERDICTS.map(count).into_iter();
        let counts: Vec<_> =
            counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
        if counts.is_empty() {
            "no scenario ran".into()
        } else {
            format!("{} in {}", counts.join(", "), seconds(self.duration()))
        }
    }

    pub(super) fn duration(&self) -> f64 {
        let attempts = self.scenarios.iter().flat_map(|report| report.attempts.iter().chain([report]));
        self.elapsed.unwrap_or_else(|| attempts.map(|it| it.duration).sum())
    }

    /// Those of one verdict are in the order played.
    pub(crate) fn worst_first(&self) -> Vec<&ScenarioReport> {
        let mut scenarios: Vec<_> = self.scenarios.iter().collect();
        scenarios.sort_by_key(|report| VERDICTS.iter().position(|word| *word == report.verdict()));
        scenarios
    }
}
