//! Plays the steps of a scenario in a game that has started.
//!
//! The game plays a stretch of steps as one run. A stretch ends at a step of the command line's, and before a step that
//! needs the value of a command.

use std::ops::Range;

use statebridge_protocol::{
    Action, Cause, Effect, Event, Evidence, Failure, PictureReason, Restart, RunEvent, RunParams, RunResult, Span,
    Status,
};
use tokio_util::sync::CancellationToken;

use super::merged::MergedResult;
use super::{Progress, Prompt, late_errors};
use crate::baselines::Baselines;
use crate::report::Pictures;
use crate::scenario::{Loaded, Values};
use crate::session::GameSession;
use crate::wait::interrupted;

#[derive(Clone, Copy)]
pub struct PlaySettings<'a> {
    pub turbo: bool,
    pub evidence: Evidence,
    pub update_baselines: bool,
    /// `None` if nobody could end a pause.
    pub prompt: Option<&'a Prompt>,
    pub cancel: &'a CancellationToken,
    pub progress: &'a dyn Fn(Progress),
}

impl PlaySettings<'_> {
    /// The flag that asked for no picture of each action.
    pub(super) fn pictures_limited_by(&self) -> Option<&'static str> {
        match self.evidence {
            Evidence { actions: true, .. } => None,
            Evidence { end: false, .. } => Some("--pictures none"),
            _ if self.turbo => Some("--turbo"),
            _ => Some("--pictures end"),
        }
    }
}

/// A game and the report of it so far.
pub struct Playthrough<'a> {
    pub game: &'a mut GameSession,
    pub settings: PlaySettings<'a>,
    pub merged: &'a mut MergedResult,
    pub pictures: &'a mut Pictures,
}

/// A scenario that is being played.
pub struct ActiveScenario {
    pub loaded: Loaded,
    /// What is added to the index of a step to give its place in the result.
    pub offset: usize,
    /// Other steps follow its own, so that it may pass with none played.
    pub is_partial: bool,
    values: Values,
}

impl ActiveScenario {
    pub fn new(loaded: Loaded, is_partial: bool) -> Self {
        Self { loaded, offset: 0, is_partial, values: Values::new() }
    }

    /// Fills the values so far into the steps from this one on, if this one needs any.
    fn fill_in(&mut self, index: usize) -> Result<(), Failure> {
        let Loaded { scenario, layout, origin: Some(origin), .. } = &mut self.loaded else { return Ok(()) };
        if layout.awaited.contains_key(&index) {
            let mut filled =
                origin.load(&self.values).map_err(|error| Failure::new(Cause::Mismatch, error.message()))?;
            scenario.steps.splice(index.., filled.scenario.steps.drain(index..));
            *layout = filled.layout;
        }
        Ok(())
    }

    /// The steps that the game can play in one run.
    fn stretch(&self, steps: Range<usize>) -> Range<usize> {
        let Loaded { scenario, layout, .. } = &self.loaded;
        let ends_it = |index: &usize| {
            scenario.steps[*index].action.spec().effect == Effect::Host || layout.awaited.contains_key(index)
        };
        steps.start..steps.clone().find(ends_it).unwrap_or(steps.end)
    }

    fn keep_values(&mut self, steps: Range<usize>, result: &RunResult) {
        for (index, step) in steps.map(|index| (index, &result.steps[self.offset + index])) {
            let keeps =
                self.loaded.scenario.steps[index].action.spec().call.is_some_and(|call| call.variable.is_some());
            // A value that fails `returns` may still name what `after` has to clean up.
            if keeps && (step.status == Status::Passed || !step.value.is_null()) {
                self.values.insert(self.loaded.layout.numbers[index], step.value.clone());
            }
        }
    }
}

impl Playthrough<'_> {
    /// Plays those of `before` and `steps`, up to the first that does not pass.
    pub async fn play_steps(&mut self, active: &mut ActiveScenario) -> Result<(), Failure> {
        let (first, own) = (active.loaded.first_step, active.loaded.own_steps());
        (0..first).for_each(|index| self.skip_step(active.offset + index, "it comes before --from-step"));
        self.play_range(active, first..own.end, false).await?;
        let mut own = self.merged.result.steps[active.offset..][own].iter();
        if !active.is_partial && own.all(|step| step.status == Status::Skipped) {
            return Err(Failure::new(Cause::NothingRan, "no step ran, so nothing was checked"));
        }
        Ok(())
    }

    /// Plays each list of `after` up to its first step that does not pass, while the game answers. Returns why they did not.
    pub async fn play_after(&mut self, active: &mut ActiveScenario) -> Vec<Failure> {
        let mut failures = Vec::<Failure>::new();
        for list in active.loaded.after_lists() {
            if self.settings.cancel.is_cancelled() || self.merged.result.failure.iter().chain(&failures).any(is_lost) {
                break;
            }
            failures.extend(self.play_range(active, list, true).await.err());
        }
        failures
    }

    async fn play_range(
        &mut self,
        active: &mut ActiveScenario,
        steps: Range<usize>,
        is_after: bool,
    ) -> Result<(), Failure> {
        // Errors count on each side of a step of the command line's, even where the game has no step to play.
        let (mut next, mut needs_run) = (steps.start, true);
        while next < steps.end || needs_run {
            if next < steps.end {
                active.fill_in(next).map_err(|failure| self.merged.fail_step(active.offset + next, failure))?;
            }
            let stretch = active.stretch(next..steps.end);
            if !stretch.is_empty() || needs_run {
                self.play_stretch(active, stretch.clone(), &steps, is_after).await?;
                (next, needs_run) = (stretch.end, false);
                continue;
            }
            let place = active.offset + next;
            match (&active.loaded.scenario.steps[next].action, active.loaded.layout.awaited.get(&next)) {
                (_, Some(name)) => {
                    let why = format!("`{name}` has no value, since the step that keeps it did not pass");
                    if !is_after {
                        return Err(self.merged.fail_step(place, Failure::new(Cause::Mismatch, why)));
                    }
                    self.skip_step(place, &why);
                }
                (Action::Restart(how), None) => {
                    (self.settings.progress)(Progress::Step(self.merged.begin_step(place)));
                    let timeout = active.loaded.scenario.steps[next].timeout;
                    self.restart(*how, timeout, &active.loaded, place)
                        .await
                        .map_err(|it| self.merged.fail_step(place, it))?;
                }
                (action, None) => self.pause(action, &active.loaded, place).await?,
            }
            (next, needs_run) = (next + 1, true);
        }
        Ok(())
    }

    async fn play_stretch(
        &mut self,
        active: &mut ActiveScenario,
        stretch: Range<usize>,
        within: &Range<usize>,
        is_after: bool,
    ) -> Result<(), Failure> {
        let Loaded { scenario, secrets, file, .. } = &active.loaded;
        let next = scenario.steps[..within.end].get(stretch.end).map(|step| &step.action);
        let goes_on = next.is_some_and(|action| !matches!(action, Action::Restart(_)));
        let has_failed = self.merged.result.failure.is_some();
        let params = RunParams {
            scenario: self.merged.scenario_of(scenario, stretch.clone()),
            evidence: Evidence { end: self.settings.evidence.end && !has_failed, ..self.settings.evidence },
            secrets: secrets.clone(),
            later_numbers: if stretch.end < scenario.steps.len() {
                scenario.remembered_numbers()
            } else {
                Default::default()
            },
            partial: true,
            skip_final_wait: goes_on,
            keeps_input: goes_on,
            continues: self.merged.can_continue(),
            ..RunParams::default()
        };
        let mut baselines = Baselines::beside(file, self.settings.update_baselines);
        let is_end = next.is_none() && !is_after;
        let run = self.play_run(params, &mut baselines, !stretch.is_empty(), is_end).await;
        self.pictures.add_mismatch(baselines.take_mismatch());
        let outcome = self.merged.add(active.offset + stretch.start..active.offset + stretch.end, run);
        active.keep_values(stretch, &self.merged.result);
        outcome
    }

    /// Completes `params` and plays them. Only with `is_end` is a picture of the end kept.
    pub(super) async fn play_run(
        &mut self,
        params: RunParams,
        baselines: &mut Baselines,
        shows_steps: bool,
        is_end: bool,
    ) -> RunResult {
        let Self { game, settings, merged, pictures } = self;
        let (remembered, remembered_texts) = (merged.result.remembered.clone(), merged.result.remembered_texts.clone());
        let mut observe = |event| match event {
            Event::Picture(mut picture) if is_end || picture.reason != PictureReason::End => {
                merged.place_picture(&mut picture);
                pictures.add(picture);
            }
            Event::Run { event: RunEvent::Step { mut result, .. }, .. } if shows_steps => {
                merged.place_step(&mut result);
                (settings.progress)(Progress::Step(&result));
            }
            Event::Run { event: RunEvent::Action { action }, .. } => (settings.progress)(Progress::Action(&action)),
            _ => {}
        };
        let params = RunParams { turbo: settings.turbo, remembered, remembered_texts, ..params };
        let mut run = game.run(params, baselines, settings.cancel, &mut observe).await;
        run.pictures.retain(|picture| is_end || picture.reason != PictureReason::End);
        run
    }

    async fn restart(
        &mut self,
        how: Restart,
        timeout: Option<Span>,
        loaded: &Loaded,
        place: usize,
    ) -> Result<(), Failure> {
        let (stopped, logged) = self.stop(how, loaded).await;
        stopped.and(logged.or(self.settings.cancel.is_cancelled().then(interrupted)).map_or(Ok(()), Err))?;
        self.game.start(self.merged.begin_process(), timeout.map(Span::duration)).await?;
        let at = self.game.info().await?.at;
        (self.settings.progress)(Progress::Step(self.merged.end_step(place, at)));
        Ok(())
    }

    async fn pause(&mut self, action: &Action, loaded: &Loaded, place: usize) -> Result<(), Failure> {
        let Some(prompt) = self.settings.prompt else {
            self.skip_step(place, "nobody is at the terminal to end a pause");
            return Ok(());
        };
        let text = if let Action::Pause(Some(text)) = action { format!("Paused: {text}") } else { "Paused.".into() };
        self.merged.begin_step(place);
        let paused = async {
            prompt.pause(self.game, loaded, &text, self.settings.cancel).await?;
            Ok(self.game.info().await?.at)
        };
        let at = paused.await.map_err(|failure| self.merged.fail_step(place, failure))?;
        (self.settings.progress)(Progress::Step(self.merged.end_step(place, at)));
        Ok(())
    }

    fn skip_step(&mut self, place: usize, why: &str) {
        let step = &mut self.merged.result.steps[place];
        (step.status, step.message) = (Status::Skipped, Some(why.into()));
        (self.settings.progress)(Progress::Step(step));
    }

    /// Returns whether the game ended well, and the failure that its last errors amount to.
    pub(super) async fn stop(&mut self, how: Restart, loaded: &Loaded) -> (Result<(), Failure>, Option<Failure>) {
        let (stopped, errors) = self.game.stop(how).await;
        let errors = self.merged.place_unseen(errors);
        (stopped, late_errors::hold_against(&mut self.merged.result, errors, &loaded.scenario.logs, "as it ended"))
    }
}

/// Whether the game can play no more after this.
pub(super) fn is_lost(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::Crashed | Cause::NoFrames | Cause::NoGame)
}
