//! What is played before an agent has the game, and after: a scenario that `launch` names, and `before` and `after`.

use std::path::Path;

use statebridge_protocol::{Evidence, Failure, Rule, Scenario};

use super::reply::Reply;
use super::session::Agent;
use crate::recording::as_written;
use crate::report::Pictures;
use crate::report::model::ScenarioReport;
use crate::run::{ActiveScenario, MergedResult, PlaySettings, Playthrough, Progress};
use crate::scenario::{self, Loaded};
use crate::session::GameSession;

/// A scenario whose `after` is yet to be played.
pub struct Opening {
    active: ActiveScenario,
    merged: MergedResult,
}

impl Agent {
    /// `None` unless the defaults have `before` or `after`.
    pub fn default_opening(&self) -> Result<Option<Loaded>, Reply> {
        let Some(folder) = self.defaults.file.parent() else { return Ok(None) };
        let loaded = scenario::opening(&Path::new(".").join(folder), &self.options.variables)?;
        Ok(Some(loaded).filter(|loaded| loaded.own_steps().len() < loaded.scenario.steps.len()))
    }

    /// What a scenario must say that includes this one, without what the defaults say for it.
    pub fn header_for(&self, Loaded { scenario, secrets, .. }: &Loaded) -> Result<Scenario, Reply> {
        let (Scenario { start, saves, launch, seed, mut logs, input, budget, .. }, defaults) =
            (scenario.clone(), &self.defaults.scenario);
        logs.ignore.retain(|it| !defaults.logs.ignore.contains(it));
        let header = Scenario {
            saves: saves.filter(|it| Some(it) != defaults.saves.as_ref()),
            input: input.filter(|it| Some(*it) != defaults.input),
            budget: budget.filter(|it| Some(*it) != defaults.budget),
            start,
            launch,
            seed,
            logs,
            ..Scenario::default()
        };
        as_written(&header, secrets).map_err(|error| Reply::error(error.to_string()))
    }

    /// Plays the opening of a game that has just started, if there is one, and arms the rules.
    pub async fn open(&mut self, opening: Option<Loaded>) -> Result<(), Reply> {
        let mut outcome = Ok(());
        if let Some(loaded) = opening {
            self.terminal.conceal(&loaded.secrets);
            let mut connected = self.connected.take().ok_or_else(|| Reply::error("No game is running."))?;
            let own = &mut connected.settings;
            (own.scenario.rules, own.scenario.input) =
                (loaded.scenario.rules.clone(), loaded.scenario.input.or(own.scenario.input));
            own.secrets.extend(loaded.secrets.iter().cloned());
            let mut opening = Opening { merged: MergedResult::new(&loaded), active: ActiveScenario::new(loaded, true) };
            outcome = self.play_opening(&mut connected.game, &mut opening, false).await;
            connected.opening = Some(opening);
            self.connected = Some(connected);
        }
        self.arm_rules().await?;
        outcome
    }

    /// Plays `after`, or else all before it.
    pub(super) async fn play_opening(
        &self,
        game: &mut GameSession,
        opening: &mut Opening,
        is_after: bool,
    ) -> Result<(), Reply> {
        let Opening { active, merged } = opening;
        let progress = |progress: Progress| {
            if let Progress::Step(step) = progress {
                self.tell(&step.name);
            }
        };
        let (evidence, update_baselines) = (Evidence::default(), self.options.update_baselines);
        let settings = PlaySettings {
            turbo: false,
            evidence,
            update_baselines,
            prompt: None,
            cancel: &self.cancel,
            progress: &progress,
        };
        let mut play = Playthrough { game, settings, merged, pictures: &mut Pictures::new(&self.log_folder, false) };
        let failure: Option<Failure> = if is_after {
            play.play_after(active).await.into_iter().next()
        } else {
            play.play_steps(active).await.err()
        };
        let Some(failure) = failure else { return Ok(()) };
        let mut report =
            ScenarioReport { file: active.loaded.file.clone(), result: merged.result.clone(), ..Default::default() };
        report.overrule(failure);
        let what = if is_after {
            "`after` did not pass"
        } else {
            "The game is running, but what is played first did not pass"
        };
        Err(Reply::error(format!("{}: {what}.", report.result.status))
            .quote(crate::report::failure(&report, &self.terminal.conceal([]))))
    }

    /// The rules that the policy allows fire from now on, between the agent's steps too.
    pub(super) async fn arm_rules(&mut self) -> Result<(), Reply> {
        let Some(connected) = &mut self.connected else { return Ok(()) };
        let is_allowed = |rule: &Rule| self.options.policy.require_rules(std::slice::from_ref(rule)).is_ok();
        connected.settings.scenario.rules.retain(is_allowed);
        if !connected.settings.scenario.rules.is_empty() {
            connected.game.configure(&connected.settings, false).await?;
        }
        Ok(())
    }
}
