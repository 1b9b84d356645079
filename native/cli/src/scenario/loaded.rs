//! A scenario as the command line holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use statebridge_protocol::{Action, Effect, LaunchSettings, Scenario, Span, Step};

use super::Origin;

/// A scenario that is ready to run: defaults merged, includes expanded, variables and sources filled in.
#[derive(Clone, Default)]
pub struct Loaded {
    pub file: PathBuf,
    /// Its steps begin with those of `before`, and end with those of `after`.
    pub scenario: Scenario,
    pub about: About,
    pub retries: Option<u32>,
    /// The names of the rules that it switches off.
    pub rules_off: Vec<String>,
    pub layout: Layout,
    /// The index of the first step to play.
    pub first_step: usize,
    /// The values of the secrets that it uses.
    pub secrets: Vec<String>,
    /// From [`defaults`](super::defaults): the names of the secrets that it lists or uses, and of those in `--vars` files.
    pub named_secrets: BTreeSet<String>,
    /// Kept if a step awaits the value of a command.
    pub origin: Option<Origin>,
}

/// What a scenario says of itself for reports. It is a part of `result.json`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub description: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub meta: BTreeMap<String, String>,
    pub skip: Option<String>,
    pub expect_failure: Option<String>,
}

/// What is known of the steps besides their actions.
#[derive(Clone, Default)]
pub struct Layout {
    /// How many come from `before`.
    pub before: usize,
    /// The length of each list of `after`, in the order in which they are played.
    pub after: Vec<usize>,
    /// For each step, its number in the order of reading.
    pub numbers: Vec<usize>,
    /// The steps that cannot be played until a command has returned, each with the variable that it awaits.
    pub awaited: BTreeMap<usize, String>,
}

impl Loaded {
    /// Those that come from `steps`.
    pub fn own_steps(&self) -> Range<usize> {
        self.layout.before..self.scenario.steps.len() - self.layout.after.iter().sum::<usize>()
    }

    pub fn after_lists(&self) -> Vec<Range<usize>> {
        let mut end = self.own_steps().end;
        let next = |length: &usize| {
            end += length;
            end - length..end
        };
        self.layout.after.iter().map(next).collect()
    }

    /// What it uses that only a run of the command line can do.
    pub fn needs_runner(&self) -> Option<String> {
        let is_outside = |action: &&Action| action.spec().effect == Effect::Host || action.spec().suspends;
        let verb = self.scenario.steps.iter().map(|step| &step.action).find(is_outside).map(Action::verb);
        let keys = [("after", !self.layout.after.is_empty()), ("as", !self.layout.awaited.is_empty())];
        verb.or(keys.into_iter().find_map(|(key, is_used)| is_used.then_some(key))).map(|word| format!("`{word}`"))
    }

    /// Leaves out what is settled as a game starts.
    pub fn for_running_game(&mut self) {
        (self.scenario.saves, self.scenario.seed, self.scenario.launch) = (None, None, LaunchSettings::default());
    }

    /// Leaves out the steps before the one with this number, from 1, which keep their places in the report.
    pub fn start_from(&mut self, number: usize) -> Result<(), String> {
        let (first, count) = (number.saturating_sub(1), self.own_steps().end);
        if first >= count {
            return Err(format!("there is no step {number} to start from: the last is step {count}"));
        }
        for step in &mut self.scenario.steps[..first] {
            *step =
                Step { name: Some(step.title()), source: step.source.take(), ..Action::Wait(Span::Frames(1)).into() };
        }
        let earlier = |problem| format!("{problem}; start from an earlier step");
        self.scenario.check([]).map_err(|error| earlier(error.message))?;
        let kept = self.scenario.steps.iter().filter_map(|step| step.action.spec().call?.variable.clone());
        let (kept, mut awaited) = (Vec::from_iter(kept), self.layout.awaited.range(first..count).map(|(_, name)| name));
        if let Some(name) = awaited.find(|name| kept.iter().all(|kept| name.split('.').next() != Some(kept))) {
            return Err(earlier(format!("`{name}` is used before a `call` step keeps it")));
        }
        self.first_step = first;
        *self.scenario.name.get_or_insert_default() += &format!(", from step {number}");
        self.for_running_game();
        Ok(())
    }
}
