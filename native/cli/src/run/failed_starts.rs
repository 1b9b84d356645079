//! Keeps a build that cannot start from being launched again for every scenario and retry.

use std::cell::RefCell;

use statebridge_protocol::{Cause, Failure, LaunchSettings, Saves, Scenario};

use crate::report::model::ScenarioReport;

/// What became of the launches of one job, but for those that are like one that worked.
#[derive(Default)]
pub struct FailedStarts(RefCell<Vec<Start>>);

struct Start {
    launch: LaunchSettings,
    saves: Option<Saves>,
    /// With the name of the scenario. `None` if the game started.
    failure: Option<(String, Failure)>,
}

impl FailedStarts {
    pub fn note(&self, scenario: &Scenario, report: &ScenarioReport) {
        let mut starts = self.0.borrow_mut();
        if !starts.iter().any(|start| start.launch == scenario.launch && start.failure.is_none()) {
            let failure = report.result.failure.clone().filter(|_| report.game.is_none());
            let failure = failure.map(|failure| (report.result.name.clone(), failure));
            starts.push(Start { launch: scenario.launch.clone(), saves: scenario.saves.clone(), failure });
        }
    }

    /// Why there is no point in launching the game for this scenario.
    pub fn refusal(&self, scenario: &Scenario) -> Option<Failure> {
        let starts = self.0.borrow();
        let alike = || starts.iter().filter(|start| start.launch == scenario.launch);
        let failures: Vec<_> =
            alike().map(|start| start.failure.as_ref().map(|failure| (start, failure))).collect::<Option<_>>()?;
        let never_opened = failures.iter().find(|(_, (_, failure))| failure.cause == Cause::NoGame);
        // A crash or a hang at boot may come from the saves, or by chance.
        let mut broke = failures.iter().filter(|(start, (_, failure))| {
            start.saves == scenario.saves && matches!(failure.cause, Cause::Crashed | Cause::NoFrames)
        });
        let (_, (name, failure)) = never_opened.or(broke.nth(1))?;
        let why = &failure.message;
        Some(Failure::new(Cause::NoGame, format!("not launched, since the game did not start for `{name}`: {why}")))
    }
}
