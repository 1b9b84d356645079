//! One attempt at one scenario: start the game, play it, stop the game, and settle the verdict.

use std::path::Path;
use std::time::Instant;

use statebridge_protocol::{BootSettings, Cause, Failure, Restart, RunResult, Status};

use super::merged::MergedResult;
use super::playthrough::is_lost;
use super::{ActiveScenario, Driver, Playthrough, Progress, Runner};
use crate::launch::LaunchContext;
use crate::report::Pictures;
use crate::report::model::{GameDetails, ScenarioReport};
use crate::scenario::Loaded;
use crate::session::GameSession;

/// Fills in `report`, whatever happens to the game. Its `game` stays empty if that did not start.
pub async fn attempt(
    runner: &Runner<'_>,
    loaded: &Loaded,
    driver: Option<&dyn Driver>,
    folder: &Path,
    report: &mut ScenarioReport,
) {
    let (began, settings) = (Instant::now(), runner.settings);
    let note = |text: &str| (settings.progress)(Progress::Note(text));
    let attempt = LaunchContext {
        scenario: &loaded.scenario,
        folder,
        secrets: runner.secrets,
        cancel: settings.cancel,
        note: &note,
    };
    let prepared = match std::fs::create_dir_all(folder) {
        Ok(()) => GameSession::prepare(runner.launcher.as_ref(), attempt).await,
        Err(error) => Err(Failure::new(Cause::Bridge, format!("cannot create {}: {error}", folder.display()))),
    };
    let mut has_other_failure = false;
    match prepared {
        Err(failure) => report.result.cut_short(failure),
        Ok(mut game) => {
            let (mut pictures, mut merged) =
                (Pictures::new(folder, settings.evidence.video), MergedResult::new(loaded));
            let mut play = Playthrough { game: &mut game, settings, merged: &mut merged, pictures: &mut pictures };
            let round = report.repeat.unwrap_or(1);
            let seed = loaded.scenario.seed.or_else(|| driver?.seed(round));
            let started = async {
                play.game.start(BootSettings { seed, clock_shift: 0.0 }, None).await?;
                Ok(play.game.info().await?)
            };
            match started.await {
                Ok(info) => {
                    report.game = Some(GameDetails::new(info, runner.launcher.settings(&loaded.scenario).args));
                    has_other_failure = !play.play_whole(runner, loaded, driver, round).await;
                }
                Err(failure) => play.conclude(Err(failure)).await,
            }
            play.end_game(loaded).await;
            report.result = merged.result;
            game.finish(report).await;
            report.media = pictures.finish(&report.result.pictures);
            report.media.limited_by = settings.pictures_limited_by().map(Into::into);
        }
    }
    if let Some(saves) = report.saves.as_ref().filter(|saves| !saves.restored) {
        let message = format!("the saves were not restored: {}", saves.message);
        report.add_failure(Failure::new(Cause::Saves, message));
    } else if report.game.is_some() && !has_other_failure {
        report.apply_expectation(loaded);
    }
    // Goes only if it is empty.
    std::fs::remove_dir(folder).ok();
    report.stamp(began);
}

impl ScenarioReport {
    /// A failure in `before` is not the one that `expect_failure` stands for.
    fn apply_expectation(&mut self, loaded: &Loaded) {
        let Some(reason) = &loaded.about.expect_failure else { return };
        let step = self.result.failure.as_ref().and_then(|failure| failure.step);
        match self.result.status {
            Status::Passed => {
                let message =
                    format!("it passed, but is expected to fail: {reason}\nRemove `expect_failure` if that is fixed.");
                self.overrule(Failure::new(Cause::UnexpectedPass, message));
            }
            Status::Failed => self.failed_as_expected = step.is_none_or(|step| loaded.own_steps().contains(&step)),
            _ => {}
        }
    }
}

impl Playthrough<'_> {
    /// Leaves the verdict in the result, and returns whether `after` passed.
    async fn play_whole(
        &mut self,
        runner: &Runner<'_>,
        loaded: &Loaded,
        driver: Option<&dyn Driver>,
        round: u32,
    ) -> bool {
        let mut active = ActiveScenario::new(loaded.clone(), driver.is_some());
        let outcome = self.play_steps(&mut active).await;
        self.merged.conclude(outcome);
        if let Some(driver) = driver.filter(|_| self.merged.result.status == Status::Passed) {
            driver.play(self, &active.loaded, round).await;
        }
        self.explain().await;
        if runner.pauses_on_failure {
            self.pause_at_failure(loaded).await;
        }
        active.offset = self.merged.result.steps.len() - loaded.scenario.steps.len();
        let failures = self.play_after(&mut active).await;
        let has_passed = failures.is_empty();
        for failure in failures {
            match self.merged.result.failure {
                None => self.conclude(Err(failure)).await,
                Some(_) => self.merged.mention(&failure),
            }
        }
        has_passed
    }

    async fn conclude(&mut self, outcome: Result<(), Failure>) {
        self.merged.conclude(outcome);
        self.explain().await;
    }

    async fn pause_at_failure(&mut self, loaded: &Loaded) {
        let can_be_seen = |failure: &&Failure| !is_lost(failure) && failure.cause != Cause::Cancelled;
        let Some(failure) = self.merged.result.failure.as_ref().filter(can_be_seen) else { return };
        if let Some(prompt) = self.settings.prompt.filter(|_| loaded.about.expect_failure.is_none()) {
            let place = failure.source.as_ref().map(|source| format!(" at {source}")).unwrap_or_default();
            let step = failure.step.map(|index| format!(", step {}", index + 1)).unwrap_or_default();
            let text = format!("Paused{place}{step}: {}", failure.message);
            // However the pause ends, the verdict stands.
            prompt.pause(self.game, loaded, &text, self.settings.cancel).await.ok();
        }
    }

    async fn end_game(&mut self, loaded: &Loaded) {
        let failure = self.merged.result.failure.clone();
        let is_lost = failure.as_ref().is_some_and(is_lost);
        let (stopped, logged) = self.stop(if is_lost { Restart::Kill } else { Restart::Quit }, loaded).await;
        if let Err(stop) = stopped {
            self.report_bad_stop(stop, failure.is_none(), is_lost);
        }
        if let Some(failure) = logged.filter(|_| self.merged.result.failure.is_none()) {
            self.merged.result.cut_short(failure);
        }
    }

    fn report_bad_stop(&mut self, failure: Failure, has_passed: bool, is_lost: bool) {
        // A game may decline to quit, as one that asks the player first does.
        if has_passed && failure.cause != Cause::Timeout {
            self.merged.result.cut_short(failure);
            self.report_hang();
        } else if let Some(step) = self.merged.result.steps.iter_mut().rfind(|step| step.started.is_some())
            && matches!(failure.cause, Cause::Timeout | Cause::Crashed)
            && !is_lost
        {
            step.warnings.push(failure.message);
        }
    }

    /// Lets the launcher say what became of a game that could not be checked.
    async fn explain(&mut self) {
        let RunResult { status: Status::Unverified, failure: Some(failure), .. } = &self.merged.result else { return };
        if self.settings.cancel.is_cancelled() && failure.cause == Cause::Cancelled {
            return;
        }
        let explained = self.game.explain(failure.clone()).await;
        let status = explained.status();
        self.merged.revise(explained, status);
        self.report_hang();
    }

    fn report_hang(&mut self) {
        if let Some(Failure { cause: Cause::NoFrames, message, .. }) = &self.merged.result.failure
            && self.game.always_runs()
        {
            self.merged.revise(Failure::new(Cause::NoFrames, format!("the game hangs: {message}")), Status::Failed);
        }
    }
}
