//! Hands the scenarios of a suite to its jobs, round after round, and keeps their reports in the order given.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::join_all;
use statebridge_protocol::{Cause, Failure};

use super::{Progress, Runner};
use crate::report::model::{ScenarioReport, Suite};
use crate::scenario::Loaded;

pub struct Schedule<'a> {
    scenarios: &'a [Loaded],
    rounds: u32,
    /// In which each round is started.
    order: Vec<usize>,
    started: Cell<usize>,
    is_stopped: Cell<bool>,
    /// No scenario is started once so many have not passed.
    pub max_failures: Option<u32>,
    /// Those of the rounds that have begun, played or not.
    reports: RefCell<Vec<ScenarioReport>>,
}

impl<'a> Schedule<'a> {
    pub fn new(scenarios: &'a [Loaded], rounds: u32) -> Self {
        let (started, is_stopped, reports) = Default::default();
        Self {
            scenarios,
            rounds,
            order: (0..scenarios.len()).collect(),
            started,
            is_stopped,
            max_failures: None,
            reports,
        }
    }

    /// One that `earlier` did not play may be the longest.
    pub fn start_longest_first(&mut self, earlier: &Suite) {
        let played = earlier.scenarios.iter().filter(|it| it.timestamp.is_some());
        let seconds: HashMap<_, _> = played.map(|it| ((&it.file, &it.result.name), it.duration)).collect();
        let seconds_of = |index: &usize| {
            let Loaded { file, scenario, .. } = &self.scenarios[*index];
            scenario.name.as_ref().and_then(|name| seconds.get(&(file, name)).copied()).unwrap_or(f64::INFINITY)
        };
        self.order.sort_by(|a, b| seconds_of(b).total_cmp(&seconds_of(a)));
    }

    /// `so_far` is called whenever there is more to tell. `play_one` gets the arguments of [`Runner::with_retries`].
    pub async fn play(
        &self,
        jobs: &[Runner<'_>],
        so_far: &dyn Fn(&Self),
        play_one: impl AsyncFn(&Runner, &Loaded, usize, &ScenarioReport) -> ScenarioReport,
    ) -> Vec<ScenarioReport> {
        let (working, failures) = (Cell::new(jobs.len()), Cell::new(0));
        let work = async |runner: &Runner<'_>| {
            let has_own_device = jobs.iter().filter(|it| Arc::ptr_eq(it.launcher, runner.launcher)).count() == 1;
            while let Some(index) = self.start_next() {
                so_far(self);
                let (loaded, unplayed) =
                    (&self.scenarios[index % self.order.len()], self.reports.borrow()[index].clone());
                let report = play_one(runner, loaded, index + 1, &unplayed).await;
                self.is_stopped.update(|is_stopped| is_stopped || runner.must_stop(&report));
                failures.update(|count| count + u32::from(report.needs_attention()));
                let has_more = self.started.get() < self.order.len() * self.rounds as usize;
                if self.max_failures == Some(failures.get()) && has_more && !self.is_stopped.replace(true) {
                    (runner.settings.progress)(Progress::Note(
                        "--max-failures is reached, so no more scenarios are started",
                    ));
                }
                let has_no_game = report.result.failure.as_ref().is_some_and(|it| it.cause == Cause::NoGame);
                self.reports.borrow_mut()[index] = report;
                // It would fail the rest faster than the others can play them.
                if has_no_game && has_own_device && working.get() > 1 {
                    (runner.settings.progress)(Progress::Note("a device that had no game gets no more scenarios"));
                    working.update(|count| count - 1);
                    break;
                }
            }
            if jobs.len() > 1 {
                so_far(self);
            }
        };
        join_all(jobs.iter().map(work)).await;
        self.reports()
    }

    /// The index of its report.
    fn start_next(&self) -> Option<usize> {
        let (round, place) = (self.started.get().checked_div(self.order.len())?, self.started.get() % self.order.len());
        if self.is_stopped.get() || round == self.rounds as usize {
            return None;
        } else if place == 0 {
            let repeat = (self.rounds > 1).then_some(round as u32 + 1);
            self.reports.borrow_mut().extend(self.scenarios.iter().map(|it| ScenarioReport::unplayed(it, repeat)));
        }
        self.started.update(|started| started + 1);
        Some(round * self.order.len() + self.order[place])
    }

    /// What would be true if this process died now. One report stands for all the rounds that have not begun.
    pub fn reports(&self) -> Vec<ScenarioReport> {
        let mut reports = self.reports.borrow().clone();
        let next = reports.len().checked_div(self.order.len()).unwrap_or_default() + 1;
        if next <= self.rounds as usize {
            let stopped = Failure::new(Cause::Cancelled, "the run was stopped before these rounds began");
            reports.push(ScenarioReport::not_played(format!("Rounds {next} to {}", self.rounds), stopped));
        }
        reports
    }
}
