//! What an agent may do. Looking, waiting and checking are always allowed.

use super::reply::Reply;
use crate::scenario::{self, Confinement, Loaded};
use statebridge_protocol::{Action, Effect, Rule, Scenario};
use std::path::{Component, Path, PathBuf};

/// The tools that do more than look, besides `do`, which is judged by its steps.
pub const GUARDED_TOOLS: &[&str] = &["launch", "lockstep", "record", "run", "tests"];

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits on the agent")]
pub struct Policy {
    /// Let the agent look at a running game, and change nothing
    #[arg(long, conflicts_with_all = ["allow", "launch"])]
    read_only: bool,
    /// Allow only these: verbs such as click, call:COMMAND, and the tools launch, lockstep, record, run and tests
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = known_name)]
    allow: Option<Vec<String>>,
    /// Let the agent use this environment variable as ${secret.NAME}; may be repeated
    #[arg(long = "secret", value_name = "NAME", value_delimiter = ',', value_parser = scenario::secret_name)]
    secrets: Vec<String>,
}

fn known_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if name.starts_with("call:") || Action::VERBS.contains(&name) || GUARDED_TOOLS.contains(&name) {
        return Ok(name.into());
    }
    Err(format!("use call:COMMAND, or one of {}, {}", GUARDED_TOOLS.join(", "), Action::VERBS.join(", ")))
}

impl Policy {
    pub fn allows(&self, name: &str) -> bool {
        !self.read_only && self.allow.as_ref().is_none_or(|names| names.iter().any(|allowed| allowed == name))
    }

    /// Unless the user has said what is allowed, leaves out what could put an expected result in place.
    pub fn as_a_player(&self) -> Self {
        let verbs = Action::VERBS.iter().filter(|verb| !matches!(**verb, "set" | "call")).chain(&["lockstep"]);
        Self { allow: self.allow.clone().or(Some(verbs.map(|verb| (*verb).into()).collect())), ..self.clone() }
    }

    pub fn unlimited(&self) -> Self {
        Self { read_only: false, allow: None, ..self.clone() }
    }

    /// Those that the agent may use, of which it must not be told even before it has.
    pub fn secret_values(&self, defaults: &Loaded) -> Vec<String> {
        self.secrets.iter().chain(&defaults.named_secrets).filter_map(|name| std::env::var(name).ok()).collect()
    }

    /// `defaults` are those from when the server started, so an agent cannot allow itself more by editing them.
    pub(super) fn confinement(&self, defaults: &Loaded) -> Result<Confinement, Reply> {
        let folder = Path::new(".").canonicalize();
        let folder = folder.map_err(|error| Reply::error(format!("cannot read the working folder: {error}")))?;
        Ok(Confinement { folder, secrets: self.secrets.iter().chain(&defaults.named_secrets).cloned().collect() })
    }

    pub(super) fn require(&self, name: &str) -> Result<(), Reply> {
        let limit = match &self.allow {
            _ if self.allows(name) => return Ok(()),
            Some(names) => format!("allows only {}", names.join(", ")),
            None => "is read-only".into(),
        };
        Err(Reply::error(format!(
            "`{name}` is not allowed: this server {limit}. You can look and `expect`; only the user can allow more."
        )))
    }

    pub(super) fn require_action(&self, action: &Action) -> Result<(), Reply> {
        let spec = action.spec();
        match spec.effect {
            // It is passed over, as no person is there to end it.
            _ if matches!(action, Action::Pause(_)) => {}
            Effect::Input | Effect::Write | Effect::Host => self.require(action.verb())?,
            Effect::Command | Effect::Read | Effect::Report | Effect::Wait => {}
        }
        let call = spec.call.filter(|_| !self.allows("call"));
        call.map_or(Ok(()), |call| self.require(&format!("call:{}", call.command)))?;
        self.require_rules(spec.rules)
    }

    pub(super) fn require_rules(&self, rules: &[Rule]) -> Result<(), Reply> {
        rules.iter().flat_map(Rule::actions).try_for_each(|action| self.require_action(action))
    }

    /// To start the game in a way that `defaults` do not is to `launch` it.
    pub(super) fn require_scenario(&self, scenario: &Scenario, defaults: &Loaded) -> Result<(), Reply> {
        if scenario.launch.affects_game() && !defaults.scenario.launch.covers(&scenario.launch) {
            self.require("launch")?;
        }
        self.require_rules(&scenario.rules)?;
        scenario.steps.iter().try_for_each(|step| self.require_action(&step.action))
    }
}

/// The path, if it stays within the working folder, links and all.
pub(super) fn confined(path: &str) -> Result<PathBuf, Reply> {
    let is_inside = || {
        let (root, path) = (Path::new(".").canonicalize().ok()?, std::path::absolute(path).ok()?);
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        Some(existing.canonicalize().ok()?.starts_with(root) && !path.components().any(|it| it == Component::ParentDir))
    };
    match is_inside() {
        Some(true) => Ok(path.into()),
        _ => Err(Reply::error(format!("`{path}` is outside the working folder; give a path such as scenarios/a.yaml"))),
    }
}
