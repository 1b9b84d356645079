//! A whole scenario, as the game receives it: includes expanded and variables filled in.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::parts::Parts;
use crate::{
    Action, Budget, Effect, LaunchSettings, LogMatch, Numbers, Rule, Saves, Span, Step, is_default, limits, shorthand,
};

/// The newest scenario format that this release reads. A scenario without `version` is version 1.
pub const SCENARIO_VERSION: u32 = 1;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: Option<u32>,
    #[serde(default, deserialize_with = "shorthand::some_text")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The scene that the Editor opens.
    #[serde(default, deserialize_with = "shorthand::some_text")]
    pub start: Option<String>,
    pub saves: Option<Saves>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch: LaunchSettings,
    /// What the game's random numbers start from.
    pub seed: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub logs: LogPolicy,
    pub input: Option<InputRoute>,
    /// How the game writes numbers.
    pub numbers: Option<Numbers>,
    pub budget: Option<Budget>,
    /// The timeout of steps that give none.
    pub timeout: Option<Span>,
    /// Active during every step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    pub steps: Vec<Step>,
}

/// Any error, assert or exception fails the run unless it is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LogPolicy {
    /// Errors whose message contains or matches one of these do not count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<LogMatch>,
    /// End the run at the first error.
    #[serde(skip_serializing_if = "is_default")]
    pub stop: bool,
    /// Let a run pass although the game has turned its logger off, so that its errors cannot be seen.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_muted: bool,
}

impl LogPolicy {
    /// Checks a list of errors to ignore.
    pub fn check(ignore: &[LogMatch]) -> Result<(), String> {
        if ignore.len() > limits::IGNORED_LOGS {
            Err(format!("`logs.ignore` may have at most {} entries", limits::IGNORED_LOGS))
        } else if ignore.iter().any(LogMatch::is_trivial) {
            Err("an empty entry in `logs.ignore` would hide every error".into())
        } else {
            Ok(())
        }
    }
}

/// What gestures are made with. Each reaches the EventSystem, legacy Input, `OnMouseDown` and the Input System.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputRoute {
    /// A mouse, and two fingers for a pinch.
    #[default]
    Events,
    /// A mouse alone. It also stands in for UI Toolkit's real one.
    Mouse,
    /// A touchscreen.
    Touch,
}

/// A fault that no single value shows.
#[derive(Debug, Clone, PartialEq)]
pub struct ValidationError {
    /// The index of the step at fault.
    pub step: Option<usize>,
    pub message: String,
}

impl Scenario {
    pub fn has_restart(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::Restart(_)))
    }

    /// Reads by way of a `Value`, as the port does, so that the game's library holds one reader of scenarios and not two.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_value(serde_json::from_str(text)?)
    }

    /// Whether it may use a pointer or a key.
    pub fn gives_input(&self) -> bool {
        let mut specs = self.steps.iter().map(|step| step.action.spec());
        !self.rules.is_empty() || specs.any(|spec| spec.effect == Effect::Input || !spec.rules.is_empty())
    }

    /// Its own rules, and those of its `play` steps.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().chain(self.steps.iter().flat_map(|step| step.action.spec().rules))
    }

    /// The remembered names that its own rules use.
    pub fn names_in_rules(&self) -> impl Iterator<Item = &str> {
        Parts::of_rules(&self.rules).names()
    }

    /// The remembered names that it uses as numbers.
    pub fn remembered_numbers(&self) -> BTreeSet<String> {
        let parts = self.steps.iter().map(|step| Parts::of_action(&step.action)).chain([Parts::of_rules(&self.rules)]);
        parts.flat_map(|parts| parts.numbers).map(String::from).collect()
    }

    /// Checks the scenario as a whole. `remembered` names what was stored before it.
    pub fn check<'a>(&'a self, remembered: impl IntoIterator<Item = &'a str>) -> Result<(), ValidationError> {
        let whole = |message: String| Err(ValidationError { step: None, message });
        if let Some(version) = self.version.filter(|version| !(1..=SCENARIO_VERSION).contains(version)) {
            return whole(format!("this release reads scenarios up to version {SCENARIO_VERSION}, not {version}"));
        }
        if self.steps.is_empty() {
            return whole("the scenario has no steps".into());
        }
        if self.steps.len() > limits::STEPS {
            return whole(format!("a scenario may have at most {} steps", limits::STEPS));
        }
        LogPolicy::check(&self.logs.ignore).or_else(whole)?;
        let in_rules = Parts::of_rules(&self.rules);
        let mut known: BTreeSet<&str> = remembered.into_iter().collect();
        for (index, step) in self.steps.iter().enumerate() {
            let at_step = |message: String| Err(ValidationError { step: Some(index), message });
            let own = Parts::of_action(&step.action);
            if let Some(name) = own.names().find(|name| !known.contains(name)) {
                return at_step(format!("`{name}` is used before a `remember` step stores it"));
            }
            if self.rules.len() + step.action.spec().rules.len() > limits::RULES {
                return at_step(format!("at most {} rules may be active at once", limits::RULES));
            }
            own.check_beside(&in_rules).or_else(at_step)?;
            if let Action::Remember(labels) = &step.action {
                known.extend(labels.keys().map(String::as_str));
            }
        }
        match in_rules.names().find(|name| !known.contains(name)) {
            Some(name) => whole(format!("a rule uses `{name}`, which no `remember` step stores")),
            None => Ok(()),
        }
    }
}
