//! Play that is made up on the spot, once a scenario's own steps have passed.

use std::path::Path;

use async_trait::async_trait;
use statebridge_protocol::{
    ActionRecord, Evidence, Failure, Picture, PictureReason, PictureRef, RunParams, RunResult, Scenario, Status,
    StepResult,
};

use super::playthrough::is_lost;
use super::{ActiveScenario, Playthrough, Progress};
use crate::baselines::Baselines;
use crate::scenario::Loaded;

#[async_trait(?Send)]
pub trait Driver {
    /// Plays on in the game of `opening`, and leaves the verdict in [`Playthrough::result`]. `round` counts from 1.
    async fn play(&self, cx: &mut Playthrough<'_>, opening: &Loaded, round: u32);

    /// The game's seed in this round, unless the scenario has one.
    fn seed(&self, _round: u32) -> Option<u32> {
        None
    }
}

impl Playthrough<'_> {
    pub fn result(&mut self) -> &mut RunResult {
        &mut self.merged.result
    }

    pub fn note(&self, text: &str) {
        (self.settings.progress)(Progress::Note(text));
    }

    /// Adds a step to the report, which later runs count towards, and returns its index.
    pub fn begin_step(&mut self, name: String, verb: &str) -> usize {
        let index = self.merged.insert_steps(vec![StepResult { name, verb: verb.into(), ..StepResult::default() }]);
        (self.settings.progress)(Progress::Step(self.merged.begin_step(index)));
        index
    }

    /// Plays a few steps. Their actions and logs go into the report, and their verdict only to the caller.
    /// With `continues`, rules remember what they have fired on.
    pub async fn run(&mut self, step: usize, scenario: Scenario, continues: bool) -> RunResult {
        let evidence = Evidence { end: false, ..self.settings.evidence };
        let params =
            RunParams { scenario, evidence, continues, partial: true, skip_final_wait: true, ..RunParams::default() };
        let run = self.play_run(params, &mut Baselines::beside(Path::new(""), false), false, false).await;
        self.merged.add_to_step(step, run.clone());
        run
    }

    /// Adds what another client has played to the report, and leaves the verdict as it is.
    pub fn add_played(&mut self, mut run: RunResult) {
        let first = self.merged.insert_steps(run.steps.clone());
        // Its pictures went to that client.
        run.pictures.clear();
        run.ui = if run.actions.is_empty() { self.result().ui.clone() } else { Vec::new() };
        self.merged.add(first..first + run.steps.len(), run).ok();
    }

    /// Plays a scenario with its `after`. It goes into the report, and its verdict only to the caller.
    pub async fn play_part(&mut self, loaded: Loaded) -> RunResult {
        let (mut part, mut active) = (RunResult::unreached(0, &loaded.scenario), ActiveScenario::new(loaded, false));
        let (first, lines) = (self.merged.insert_steps(part.steps.clone()), self.result().logs.len());
        active.offset = first;
        // Only the end of the whole has a picture.
        let end = std::mem::take(&mut self.settings.evidence.end);
        let failure = self.play_steps(&mut active).await.err();
        let after = if failure.as_ref().is_some_and(is_lost) { Vec::new() } else { self.play_after(&mut active).await };
        self.settings.evidence.end = end;

        let whole = self.result();
        whole.ui.clear();
        part.steps = whole.steps[first..][..part.steps.len()].to_vec();
        part.actions = whole
            .actions
            .iter()
            .filter(|it| it.step >= first)
            .map(|it| ActionRecord { step: it.step - first, ..it.clone() })
            .collect();
        part.failure = failure
            .into_iter()
            .chain(after)
            .next()
            .map(|it| Failure { step: it.step.and_then(|step| step.checked_sub(first)), ..it });
        part.status = part.failure.as_ref().map_or(Status::Passed, Failure::status);
        (part.logs, part.state, part.ended) = (whole.logs[lines..].to_vec(), whole.state.clone(), whole.ended);
        (part.remembered, part.remembered_texts) = (whole.remembered.clone(), whole.remembered_texts.clone());
        part
    }

    /// Takes the picture of a failure or of the end, if the run is to have one and the game can.
    pub async fn take_picture(&mut self, reason: PictureReason) {
        if self.settings.evidence.end
            && let Ok(picture) = self.game.screenshot().await
        {
            let mut picture = Picture { reason, ..picture };
            self.merged.place_picture(&mut picture);
            self.merged.result.pictures.push(PictureRef { id: picture.id, reason, at: picture.at, name: None });
            self.pictures.add(picture);
        }
    }

    /// Ends a step that [`Self::begin_step`] began.
    pub fn end_step(&mut self, index: usize, outcome: Result<(), Failure>) {
        let result = &mut self.merged.result;
        let step = &mut result.steps[index];
        (step.status, step.ended) = (Status::Passed, Some(result.ended));
        if let Err(failure) = outcome {
            step.fail(&failure);
            (result.status, result.failure) = (step.status, Some(Failure { step: Some(index), ..failure }));
        }
        (self.settings.progress)(Progress::Step(step));
    }
}
