//! From a case to its verdict, which always comes from a scenario that was played on a fresh launch.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use statebridge_protocol::{Action, Cause, Failure, Scenario, Status, Step};

use super::model::{Budgeted, Model, unverified};
use super::saved::{self, SavedScenario};
use super::screen::ScreenOnly;
use super::{Case, questions};
use crate::agent;
use crate::report::case::{CaseReport, Check, Expectation, Source};
use crate::report::model::ScenarioReport;
use crate::run::{PlaySettings, Progress, Runner};
use crate::scenario::Loaded;
use crate::terminal::Terminal;

/// What all cases of a run share.
pub struct CaseRunner<'a> {
    pub model: Option<Model<'a>>,
    pub notes: String,
    pub agent: agent::Options,
    /// Of each sheet, by the folder of its scenarios.
    pub defaults: HashMap<PathBuf, Loaded>,
    /// The saves, seed and first steps of every case, as a file would have them.
    pub setup: Scenario,
    pub screen_only: Option<ScreenOnly>,
    pub terminal: Terminal,
    /// By scenario. Rounds of one case take turns, so that only the first has it written.
    pub turns: HashMap<PathBuf, tokio::sync::Mutex<()>>,
}

impl CaseRunner<'_> {
    /// `seed` is that of `--seed`, and `number` counts the suite's cases from 1.
    pub async fn play(
        &self,
        runner: &Runner<'_>,
        case: &Case,
        seed: Option<u32>,
        number: usize,
        unplayed: &ScenarioReport,
    ) -> ScenarioReport {
        let _turn = self.turns[&case.scenario].lock().await;
        let began = Instant::now();
        (runner.settings.progress)(Progress::Began { report: unplayed, retry: 0 });
        let steps_only = |progress: Progress| match progress {
            Progress::Began { .. } | Progress::Ended(_) => {}
            other => (runner.settings.progress)(other),
        };
        let model =
            self.model.as_ref().map(|model| Budgeted { model, cancel: runner.settings.cancel, cost: Cell::default() });
        let expectations = case.expected.iter().map(|it| Expectation { text: it.text.clone(), checks: Vec::new() });
        let mut play = CasePlay {
            shared: self,
            defaults: &self.defaults[&case.scenario.with_file_name("")],
            runner: &Runner { settings: PlaySettings { progress: &steps_only, ..runner.settings }, ..*runner },
            model: model.as_ref(),
            case,
            seed,
            number,
            report: unplayed.clone(),
            account: CaseReport { id: case.id.clone(), expectations: expectations.collect(), ..CaseReport::default() },
        };
        if let Err(failure) = play.decide().await {
            play.report.overrule(failure);
        }
        let CasePlay { mut report, account, .. } = play;
        report.case = Some(CaseReport { cost: model.map(|it| it.cost.get()).unwrap_or_default(), ..account });
        (report.file, report.result.name, report.repeat) = (case.scenario.clone(), case.name(), unplayed.repeat);
        report.stamp(began);
        (runner.settings.progress)(Progress::Ended(&report));
        report
    }
}

/// `report` is that of the latest replay.
pub(super) struct CasePlay<'a> {
    pub shared: &'a CaseRunner<'a>,
    pub defaults: &'a Loaded,
    pub runner: &'a Runner<'a>,
    model: Option<&'a Budgeted<'a>>,
    pub case: &'a Case,
    pub seed: Option<u32>,
    number: usize,
    pub report: ScenarioReport,
    pub account: CaseReport,
}

impl<'a> CasePlay<'a> {
    pub fn model(&self) -> Result<&'a Budgeted<'a>, Failure> {
        self.model.ok_or_else(|| unverified("this case needs a model; give --model PROVIDER:NAME"))
    }

    pub fn evidence_folder(&self) -> PathBuf {
        self.runner.out.evidence(self.number, &self.case.scenario, 0)
    }

    async fn decide(&mut self) -> Result<(), Failure> {
        if self.case.expected.is_empty() {
            return Err(unverified("the case has no expected result"));
        } else if let Some(screen_only) = &self.shared.screen_only {
            return screen_only.play(self).await;
        }

        let [passing, failing] = SavedScenario::of(self.case, &self.shared.setup, &self.shared.agent.variables);
        if let Some(loaded) = failing.load().map_err(unverified)? {
            self.replay(&loaded).await;
            if self.shows_fault(&loaded) || self.is_blocked_at_end(&loaded) || self.must_stop() {
                return Ok(());
            }
        }
        let Some(old) = passing.load().map_err(unverified)? else {
            return self.write_scenario(&passing, &failing, None).await;
        };
        self.replay(&old).await;
        if !self.is_repairable(&old) || self.model.is_none() || self.must_stop() {
            self.judge_pass(&old).await?;
            if self.report.result.status == Status::Passed {
                failing.remove();
            }
            return Ok(());
        }
        let (broken, expectations) = (self.report.clone(), self.account.expectations.clone());
        let repaired = self.write_scenario(&passing, &failing, Some(&old)).await;
        if let Some(why) = repaired.as_ref().err().filter(|_| !self.must_stop() && !self.account.is_model_judged) {
            (self.report, self.account.expectations, self.account.source) = (broken, expectations, Source::Replay);
            self.report
                .result
                .failure
                .iter_mut()
                .for_each(|it| it.message += &format!("\nIt was not repaired: {}", why.message));
            return Ok(());
        }
        repaired
    }

    pub fn must_stop(&self) -> bool {
        self.runner.must_stop(&self.report)
    }

    fn failed_step<'l>(&self, loaded: &'l Loaded) -> Option<&'l Step> {
        loaded.scenario.steps.get(self.report.result.failure.as_ref()?.step?)
    }

    /// Whether the replay failed by a check, an error or a crash, and not by an action that no longer fits.
    pub fn shows_fault(&self, loaded: &Loaded) -> bool {
        let result = &self.report.result;
        let has_ended_badly =
            result.failure.as_ref().is_some_and(|it| matches!(it.cause, Cause::Crashed | Cause::NoFrames));
        let has_failed_check = self.failed_step(loaded).is_some_and(saved::is_fixed);
        result.status == Status::Failed && (has_ended_badly || result.errors > 0 || has_failed_check)
    }

    /// Whether the action that the model blamed, which only a wait follows, still meets an obstacle.
    pub fn is_blocked_at_end(&self, loaded: &Loaded) -> bool {
        let is_obstacle =
            |it: &Failure| it.status() == Status::Failed && !matches!(it.cause, Cause::Absent | Cause::Ambiguous);
        self.report
            .result
            .failure
            .as_ref()
            .is_some_and(|it| is_obstacle(it) && it.step == loaded.scenario.steps.len().checked_sub(2))
    }

    fn is_repairable(&self, loaded: &Loaded) -> bool {
        let failed = self.failed_step(loaded).zip(self.report.result.failure.as_ref());
        !self.shows_fault(loaded) && failed.is_some_and(|(step, failure)| saved::may_be_repaired(step, failure.cause))
    }

    /// Also notes what became of each check.
    pub async fn replay(&mut self, loaded: &Loaded) {
        let mut loaded = loaded.clone();
        loaded.scenario.seed = self.seed.or(loaded.scenario.seed);
        loaded.secrets.extend(self.defaults.secrets.iter().cloned());
        self.shared.terminal.conceal(&loaded.secrets);
        let (secrets, unplayed) =
            (self.shared.terminal.conceal([]), ScenarioReport::unplayed(&loaded, self.report.repeat));
        self.report =
            Runner { secrets: &secrets, ..*self.runner }.with_retries(&loaded, None, self.number, &unplayed).await;
        for (number, expectation) in (1..).zip(&mut self.account.expectations) {
            let steps = loaded.scenario.steps.iter().zip(&self.report.result.steps);
            let checks = steps.filter(|(step, _)| saved::expected_by(step) == Some(number)).map(|(step, result)| {
                let condition = matches!(step.action, Action::Expect(_)).then(|| step.action.to_string());
                let status = if condition.is_some() { result.status } else { Status::Unverified };
                Check { condition, status, was_true_before: saved::was_true_before(step), reason: None }
            });
            expectation.checks = checks.collect();
        }
    }

    /// A replay that passed is a pass only if it checked every expected result, and none by eye.
    pub async fn judge_pass(&mut self, loaded: &Loaded) -> Result<(), Failure> {
        if self.report.result.status != Status::Passed {
            return Ok(());
        } else if let Some(index) = self.account.expectations.iter().position(|it| it.checks.is_empty()) {
            return Err(unverified(format!("{} has no step named `expected {}`", loaded.file.display(), index + 1)));
        }
        for number in 1..=self.case.expected.len() {
            if self.account.expectations[number - 1].checks.iter().any(|check| check.condition.is_none()) {
                let picture =
                    self.report.result.pictures.iter().rfind(|it| it.name == Some(saved::picture_name(number)));
                let png = picture.and_then(|it| std::fs::read(self.report.media.stills.get(&it.id)?).ok());
                let png = png.ok_or_else(|| unverified(format!("there is no picture for expected result {number}")))?;
                let answer =
                    questions::by_eye(self.model()?, &self.case.expected[number - 1].text, &self.shared.notes, png)
                        .await?;
                self.account.note_by_eye(number, answer.yes, answer.reason);
            }
        }
        self.conclude_by_eye();
        Ok(())
    }

    /// What only a model has seen is never a pass.
    pub fn conclude_by_eye(&mut self) {
        let checks =
            (1..).zip(&self.account.expectations).flat_map(|(number, it)| it.checks.iter().map(move |it| (number, it)));
        let by_eye = checks.filter_map(|(number, check)| Some((number, check.status, check.reason.clone()?)));
        match by_eye.min_by_key(|(_, status, _)| *status != Status::Failed) {
            Some((number, Status::Failed, reason)) => {
                self.fail_by_model(&format!("expected result {number} does not hold: {reason}"))
            }
            Some((number, ..)) => {
                self.account.is_model_judged = true;
                self.report.overrule(unverified(format!(
                    "model-judged: expected result {number} seems to hold, but nothing verified it"
                )));
            }
            None => {}
        }
    }

    pub fn fail_by_model(&mut self, reason: &str) {
        self.account.is_model_judged = true;
        self.report.overrule(unverified(format!("model-judged: {reason}")));
        self.report.result.status = Status::Failed;
    }
}
