//! One job of a suite: it plays a scenario at a time, with retries.

use std::sync::Arc;

use statebridge_protocol::{Cause, Failure, RunResult, Secrets, Status};

use super::attempt::attempt;
use super::{Driver, FailedStarts, OutFolder, PlaySettings, Progress, late_errors};
use crate::launch::Launcher;
use crate::report::model::ScenarioReport;
use crate::scenario::Loaded;

pub struct Runner<'a> {
    pub launcher: &'a Arc<dyn Launcher>,
    pub failed_starts: &'a FailedStarts,
    pub out: &'a OutFolder,
    pub settings: PlaySettings<'a>,
    /// How many more attempts a scenario gets that does not pass, in place of its own `retries`.
    pub retries: Option<u32>,
    pub pauses_on_failure: bool,
    pub secrets: &'a Secrets,
}

impl Runner<'_> {
    /// `driver` goes on in the game if the scenario has passed. `number` counts the suite's scenarios from 1.
    pub async fn with_retries(
        &self,
        loaded: &Loaded,
        driver: Option<&dyn Driver>,
        number: usize,
        unplayed: &ScenarioReport,
    ) -> ScenarioReport {
        let (mut attempts, progress) = (Vec::<ScenarioReport>::new(), self.settings.progress);
        if let Some(report) = self.without_game(loaded, unplayed) {
            progress(Progress::Began { report: &report, retry: 0 });
            progress(Progress::Ended(&report));
            return report;
        }
        loop {
            let retry = attempts.len() as u32;
            let mut report = unplayed.clone();
            progress(Progress::Began { report: &report, retry });
            attempt(self, loaded, driver, &self.out.evidence(number, &loaded.file, retry), &mut report).await;
            if self.launcher.starts_afresh() {
                self.failed_starts.note(&loaded.scenario, &report);
            }
            // A retry on the same game does not undo what that game logged before the first attempt.
            let first = attempts.iter().find(|it| !it.result.logs.is_empty() && !self.launcher.starts_afresh());
            let errors = first.map(|first| late_errors::before(&first.result)).unwrap_or_default();
            let logged =
                late_errors::hold_against(&mut report.result, errors, &loaded.scenario.logs, "before the first step");
            if let Some(failure) = logged.filter(|_| report.result.failure.is_none()) {
                report.result.logs.sort_by_key(|entry| entry.seq);
                report.result.cut_short(failure);
            }
            report.flaky = report.result.status == Status::Passed && retry > 0;
            progress(Progress::Ended(&report));
            let has_passed =
                report.result.failure.as_ref().is_none_or(|failure| failure.cause == Cause::UnexpectedPass);
            let is_last = retry == self.retries.or(loaded.retries).unwrap_or(0)
                || self.failed_starts.refusal(&loaded.scenario).is_some();
            if has_passed || report.failed_as_expected || is_last || self.must_stop(&report) {
                return ScenarioReport { attempts, ..report };
            }
            attempts.push(report);
        }
    }

    /// The report of a scenario that is skipped, or whose game is known not to start.
    fn without_game(&self, loaded: &Loaded, unplayed: &ScenarioReport) -> Option<ScenarioReport> {
        if loaded.about.skip.is_some() {
            return Some(unplayed.clone());
        }
        let (refusal, mut report) = (self.failed_starts.refusal(&loaded.scenario)?, unplayed.clone());
        report.overrule(refusal);
        Some(report)
    }

    /// No other game is started on top of saves that are not back in place.
    pub fn must_stop(&self, report: &ScenarioReport) -> bool {
        self.settings.cancel.is_cancelled() || report.saves.as_ref().is_some_and(|saves| !saves.restored)
    }
}

impl ScenarioReport {
    pub(crate) fn unplayed(loaded: &Loaded, repeat: Option<u32>) -> Self {
        let mut result = RunResult::unreached(0, &loaded.scenario);
        if loaded.about.skip.is_some() {
            result.status = Status::Skipped;
            result.steps.iter_mut().for_each(|step| step.status = Status::Skipped);
        } else {
            result.cut_short(Failure::new(Cause::Cancelled, "the run was stopped before this scenario had a result"));
        }
        let (about, tags) = (loaded.about.clone(), loaded.scenario.tags.clone());
        Self { file: loaded.file.clone(), result, about, tags, repeat, ..Self::default() }
    }
}
