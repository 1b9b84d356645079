//! A scenario may be played as several runs, in several processes of the game, and has one result.

use std::ops::Range;

use statebridge_protocol::{
    Action, BootSettings, Cause, Failure, FrameTime, GameView, LogEntry, Moment, Picture, PictureReason, RunResult,
    Scenario, Span, Status, StepResult,
};

use crate::scenario::Loaded;

/// Clocks, picture ids and log numbers go on across restarts, as if one game had played it all.
#[derive(Default)]
pub struct MergedResult {
    pub result: RunResult,
    /// What is added to the clocks, log numbers and picture ids of the game's present process.
    origin: Moment,
    first_line: u64,
    first_picture: u64,
    next_picture: u64,
    restarts: u32,
    /// Whether the present process has played a run.
    has_played: bool,
    /// How many of the last steps are those of `after`.
    after: usize,
    /// As it was just before the latest action that has `changes`.
    view: Option<GameView>,
}

impl MergedResult {
    pub fn new(loaded: &Loaded) -> Self {
        Self {
            result: RunResult::unreached(0, &loaded.scenario),
            after: loaded.layout.after.iter().sum(),
            ..Self::default()
        }
    }

    /// Whether the next run is to know what rules have fired on. One that is past its `max` would fail it at once.
    pub fn can_continue(&self) -> bool {
        self.has_played && self.result.failure.as_ref().is_none_or(|failure| failure.cause != Cause::RuleMax)
    }

    /// What the game is sent for a part.
    pub fn scenario_of(&self, whole: &Scenario, part: Range<usize>) -> Scenario {
        // A part with no steps is still played for a frame, so that the errors of its boot count.
        let steps =
            if part.is_empty() { vec![Action::Wait(Span::Frames(1)).into()] } else { whole.steps[part].to_vec() };
        let mut scenario = Scenario { saves: None, seed: None, launch: Default::default(), steps, ..whole.clone() };
        let known = || self.result.remembered.keys().chain(self.result.remembered_texts.keys()).map(String::as_str);
        if scenario.check(known()).is_err() {
            // A rule that needs a number which only a later part remembers cannot fire yet.
            let mut trial = scenario.clone();
            scenario.rules.retain(|rule| {
                trial.rules = vec![rule.clone()];
                trial.check(known()).is_ok()
            });
        }
        scenario
    }

    pub fn place_picture(&mut self, picture: &mut Picture) {
        picture.id = self.picture_id(picture.id);
        self.shift(&mut picture.at);
    }

    pub fn place_step(&self, step: &mut StepResult) {
        step.started.iter_mut().chain(&mut step.ended).for_each(|at| self.shift(at));
    }

    /// Adds steps that the scenario does not have, before those of `after`. Returns the index of the first.
    pub fn insert_steps(&mut self, steps: Vec<StepResult>) -> usize {
        let index = self.result.steps.len() - self.after;
        self.result.pictures.retain(|picture| picture.reason != PictureReason::End);
        self.result.steps.splice(index..index, steps);
        index
    }

    /// Takes in the run of these steps, and returns its outcome. The verdict stays as it is.
    pub fn add(&mut self, part: Range<usize>, mut run: RunResult) -> Result<(), Failure> {
        // What happens in an empty part belongs to the step beside it.
        let index = |step: usize| if part.is_empty() { part.start.saturating_sub(1) } else { part.start + step };
        run.steps.iter_mut().for_each(|step| self.place_step(step));
        self.append_records(&mut run, index);
        let failure = run.failure.map(|failure| Failure { step: failure.step.map(index), ..failure });

        let whole = &mut self.result;
        if !std::mem::replace(&mut self.has_played, true) && self.restarts == 0 {
            (whole.run, whole.started, whole.seed) = (run.run, run.started, run.seed);
        }
        whole.steps[part].iter_mut().zip(run.steps).for_each(|(place, step)| *place = step);
        whole.remembered.retain(|name, _| !run.remembered_texts.contains_key(name));
        whole.remembered.extend(run.remembered);
        whole.remembered_texts.extend(run.remembered_texts);
        whole.clock_shift = whole.clock_shift.max(run.clock_shift);
        if whole.failure.is_none() {
            (whole.state, whole.ui) = (run.state, run.ui);
        }
        failure.map_or(Ok(()), Err)
    }

    /// Counts what a run did towards one step, and leaves the verdict as it is.
    pub fn add_to_step(&mut self, step: usize, mut run: RunResult) {
        self.result.steps[step].actions += run.actions.len() as u64;
        if self.append_records(&mut run, |_| step) {
            self.result.state = run.state;
        }
    }

    /// Moves the run's actions, logs and pictures into the result, and puts the run's own times on its clocks.
    /// Returns whether it ended later than all before it.
    fn append_records(&mut self, run: &mut RunResult, step_index: impl Fn(usize) -> usize) -> bool {
        self.shift(&mut run.started);
        self.shift(&mut run.ended);
        if !run.actions.is_empty() && self.result.failure.is_none() {
            self.result.ui.clear();
        }
        for mut action in run.actions.drain(..) {
            // Each run lists the whole screen once, and the monkey has a run for each action.
            if let Some(changes) = &mut action.changes {
                let view = self.view.clone().unwrap_or_default().with(changes);
                *changes = view.changes_since(self.view.as_ref());
                self.view = Some(view);
            }
            (action.step, action.picture) = (step_index(action.step), action.picture.map(|id| self.picture_id(id)));
            self.shift(&mut action.at);
            self.result.actions.push(action);
        }
        for mut entry in run.logs.drain(..) {
            entry.seq += self.first_line;
            self.shift(&mut entry.at);
            self.result.logs.push(entry);
        }
        for mut picture in run.pictures.drain(..) {
            picture.id = self.picture_id(picture.id);
            self.shift(&mut picture.at);
            self.result.pictures.push(picture);
        }
        let (origin, times) = (self.origin.frame, run.frame_times.drain(..));
        self.result.frame_times.extend(times.map(|it| FrameTime {
            frame: it.frame + origin,
            step: step_index(it.step),
            ..it
        }));
        self.result.errors += run.errors;
        self.result.logs_dropped += run.logs_dropped;
        for (rule, count) in std::mem::take(&mut run.rules) {
            *self.result.rules.entry(rule).or_default() += count;
        }
        let is_latest = run.ended.frame > self.result.ended.frame;
        if is_latest {
            self.result.ended = run.ended;
        }
        is_latest
    }

    /// Keeps those lines of the latest process of the game that no run has seen, numbered and timed like the rest.
    pub fn place_unseen(&self, mut entries: Vec<LogEntry>) -> Vec<LogEntry> {
        let seen = self.result.logs.last().map_or(0, |entry| entry.seq);
        for entry in &mut entries {
            (entry.seq, entry.at) = (entry.seq + self.first_line, self.result.ended);
        }
        entries.retain(|entry| entry.seq > seen);
        entries
    }

    /// Returns what the next process of the game starts with. A game that drew the same numbers again would hide that
    /// it had not saved them.
    pub fn begin_process(&mut self) -> BootSettings {
        (self.origin, self.first_picture) = (self.result.ended, self.next_picture);
        self.first_line = self.result.logs.last().map_or(0, |entry| entry.seq);
        (self.restarts, self.has_played) = (self.restarts + 1, false);
        BootSettings {
            seed: self.result.seed.map(|seed| seed.wrapping_add(self.restarts)),
            clock_shift: self.result.clock_shift,
        }
    }

    /// Marks a step that no run plays as under way.
    pub fn begin_step(&mut self, index: usize) -> &StepResult {
        let step = &mut self.result.steps[index];
        (step.status, step.started) = (Status::Running, Some(self.result.ended));
        step
    }

    /// `at` is on the clocks of the game's present process.
    pub fn end_step(&mut self, index: usize, mut at: Moment) -> &StepResult {
        self.shift(&mut at);
        let step = &mut self.result.steps[index];
        (step.status, step.ended, self.result.ended) = (Status::Passed, Some(at), at);
        step
    }

    /// Blames a step that no run plays.
    pub fn fail_step(&mut self, index: usize, failure: Failure) -> Failure {
        let step = &mut self.result.steps[index];
        step.started.get_or_insert(self.result.ended);
        step.fail(&failure);
        Failure { step: Some(index), source: step.source.clone(), ..failure }
    }

    pub fn conclude(&mut self, outcome: Result<(), Failure>) {
        self.result.status = outcome.as_ref().map_or_else(Failure::status, |()| Status::Passed);
        self.result.failure = outcome.err();
    }

    /// Adds a later failure to the message of the first.
    pub fn mention(&mut self, later: &Failure) {
        let step = later.step.map(|index| format!(" in step {} ({}),", index + 1, self.result.steps[index].name));
        let line = format!("\nAlso,{} {}", step.unwrap_or_default(), later.message.lines().next().unwrap_or_default());
        self.result.failure.iter_mut().for_each(|first| first.message += &line);
    }

    /// Replaces the verdict, at the step that it was blamed on.
    pub fn revise(&mut self, failure: Failure, status: Status) {
        let blamed = self.result.failure.take();
        let (step, source) = blamed.map(|failure| (failure.step, failure.source)).unwrap_or_default();
        if let Some(step) = step.and_then(|index| self.result.steps.get_mut(index)) {
            step.fail(&failure);
            step.status = status;
        }
        (self.result.status, self.result.failure) = (status, Some(Failure { step, source, ..failure }));
    }

    fn picture_id(&mut self, id: u64) -> u64 {
        let id = id + self.first_picture;
        self.next_picture = self.next_picture.max(id + 1);
        id
    }

    fn shift(&self, at: &mut Moment) {
        at.frame += self.origin.frame;
        at.game_time += self.origin.game_time;
        at.real_time += self.origin.real_time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    fn at(frame: u64) -> serde_json::Value {
        json!({"frame": frame, "game_time": 0.0, "real_time": 0.0})
    }

    #[test]
    fn a_rule_waits_for_the_part_that_remembers_its_number() {
        let scenario = from_value(json!({
            "rules": [{"click": "A"}, {"click": {"name": "B", "number": {"of": "coins"}}}],
            "steps": [{"click": "A"}, {"restart": "quit"}, {"remember": {"coins": "Coins"}}],
        }))
        .unwrap();
        let merged = MergedResult::default();
        assert_eq!(merged.scenario_of(&scenario, 0..1).rules, scenario.rules[..1]);
        assert_eq!(merged.scenario_of(&scenario, 2..3).rules, scenario.rules);
    }

    #[test]
    fn a_later_part_continues_the_numbers_of_the_earlier() {
        let scenario = from_value(json!({"steps": [{"click": "A"}, {"restart": "quit"}, {"click": "B"}]})).unwrap();
        let run = |status: &str, reason: &str| {
            json!({
                "status": status, "started": at(2), "ended": at(10), "errors": 1,
                "steps": [{"status": status, "started": at(3)}],
                "actions": [{"step": 0, "at": at(4), "picture": 1}],
                "logs": [{"seq": 5, "at": at(1)}],
                "pictures": [{"id": 1, "reason": "action", "at": at(4)}, {"id": 2, "reason": reason, "at": at(10)}],
            })
        };
        let mut second = run("failed", "failure");
        second["failure"] = json!({"cause": "absent", "message": "no B", "step": 0});

        let mut merged = MergedResult::new(&Loaded { scenario, ..Loaded::default() });
        merged.add(0..1, from_value(run("passed", "request")).unwrap()).unwrap();
        merged.begin_process();
        merged.end_step(1, Moment::default());
        let outcome = merged.add(2..3, from_value(second).unwrap());
        merged.conclude(outcome);

        let result = merged.result;
        assert_eq!((result.status, result.failure.unwrap().step, result.errors), (Status::Failed, Some(2), 2));
        assert_eq!((result.started.frame, result.ended.frame), (2, 20));
        let steps: Vec<_> = result.steps.iter().map(|step| step.status).collect();
        assert_eq!(steps, [Status::Passed, Status::Passed, Status::Failed]);
        let actions: Vec<_> = result.actions.iter().map(|it| (it.step, it.at.frame, it.picture)).collect();
        assert_eq!(actions, [(0, 4, Some(1)), (2, 14, Some(4))]);
        assert_eq!(result.pictures.iter().map(|picture| picture.id).collect::<Vec<_>>(), [1, 2, 4, 5]);
        assert_eq!(result.logs.iter().map(|entry| entry.seq).collect::<Vec<_>>(), [5, 10]);
    }
}
