//! What the other program may write on standard input, one JSON object on a line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, from_value};
use statebridge_protocol::{Cause, Failure, RunResult, Scenario, Source, Status};

use crate::commands::Error;
use crate::scenario::{self, Loaded, Variables};

pub enum Message {
    Verdict(Result<(), Failure>),
    /// Steps that it has played on the port, for the report.
    Played(Box<RunResult>),
    /// It is answered, even if it cannot be read.
    Play(serde_json::Result<Box<PlayRequest>>),
}

#[derive(Deserialize)]
struct Verdict {
    status: Status,
    cause: Option<Cause>,
    #[serde(default)]
    message: String,
    source: Option<Source>,
}

/// Asks for what only the command line can play.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayRequest {
    /// Beside a `file`, it has no steps, and takes the place of that file's defaults for rules.
    play: Scenario,
    file: Option<PathBuf>,
    #[serde(default)]
    vars: BTreeMap<String, String>,
    /// The folder that holds `baselines`, if there is no `file`.
    #[serde(default)]
    beside: PathBuf,
}

impl Message {
    /// `None` unless it begins like an object: a person may have typed anything.
    pub fn read(line: &str) -> Option<Self> {
        let read = |mut value: Value| match (value.get("play"), value.get("played")) {
            (Some(_), _) => Ok(Self::Play(from_value(value))),
            (_, Some(_)) => from_value(value["played"].take()).map(Self::Played),
            _ => from_value(value).map(|verdict: Verdict| Self::Verdict(verdict.outcome())),
        };
        let unreadable =
            |error| Self::Verdict(Err(Failure::new(Cause::Other, format!("the verdict cannot be read: {error}"))));
        line.trim_start().starts_with('{').then(|| serde_json::from_str(line).and_then(read).unwrap_or_else(unreadable))
    }
}

impl Verdict {
    fn outcome(self) -> Result<(), Failure> {
        let Self { status, cause, message, source } = self;
        let fitting = cause.filter(|cause| Failure::new(*cause, "").status() == status);
        let cause = fitting.unwrap_or(if status == Status::Failed { Cause::Mismatch } else { Cause::Cancelled });
        if status == Status::Passed { Ok(()) } else { Err(Failure { source, ..Failure::new(cause, message) }) }
    }
}

impl PlayRequest {
    pub fn load(self) -> Result<Loaded, Error> {
        let Some(file) = self.file else {
            return Ok(Loaded { file: self.beside.join("scenario"), scenario: self.play, ..Loaded::default() });
        };
        let variables = Variables { values: self.vars.into_iter().collect(), ..Variables::default() };
        let mut loaded = scenario::load_part(&file, &variables)?;
        scenario::require_used(std::slice::from_ref(&file), &variables)?;
        let defaults = scenario::defaults(file.parent().unwrap_or(Path::new(".")), &variables)?.scenario.rules;
        let Loaded { scenario, rules_off, .. } = &mut loaded;
        scenario.rules.retain(|rule| !defaults.contains(rule));
        let taken = Vec::from_iter(scenario.rules.iter().filter_map(|rule| rule.name.clone()).chain(rules_off.clone()));
        scenario.rules.extend(
            self.play.rules.into_iter().filter(|rule| rule.name.as_ref().is_none_or(|name| !taken.contains(name))),
        );
        scenario.logs.ignore.extend(self.play.logs.ignore);
        scenario.input = scenario.input.or(self.play.input);
        Ok(loaded)
    }
}
