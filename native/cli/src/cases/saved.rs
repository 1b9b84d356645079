//! The scenarios of a case. Their steps' names tie checks to expected results, and a tag ties them to the row.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use statebridge_protocol::{Action, Cause, Effect, Rule, Scenario, Step};

use super::Case;
use crate::owned::{self, Staged, stamp};
use crate::recording::{Draft, as_written, seen_from};
use crate::scenario::{self, Loaded, Variables};

const TRUE_BEFORE: &str = " (true before the steps)";

pub fn check_name(number: usize, text: &str) -> String {
    format!("expected {number}: {}", text.replace("${", "$${"))
}

pub fn picture_name(number: usize) -> String {
    format!("expected-{number}")
}

/// Which expected result, from 1, the step checks or takes the picture for.
pub fn expected_by(step: &Step) -> Option<usize> {
    let name = step.name.as_ref().filter(|_| matches!(step.action, Action::Expect(_) | Action::Screenshot(_)))?;
    name.strip_prefix("expected ")?.split([':', ' ']).next()?.parse().ok()
}

/// What a repair may not change: the checks, and what they compare with.
pub fn is_fixed(step: &Step) -> bool {
    expected_by(step).is_some() || matches!(step.action, Action::Remember(_))
}

/// Whether a step that failed so may only have been renamed, moved or covered. A disabled control is a fault.
pub fn may_be_repaired(step: &Step, cause: Cause) -> bool {
    match cause {
        _ if is_fixed(step) => false,
        Cause::Absent | Cause::Ambiguous | Cause::Misspelt => true,
        Cause::Covered | Cause::Inactive | Cause::OffScreen | Cause::Clipped => {
            step.action.spec().effect == Effect::Input
        }
        _ => false,
    }
}

pub fn mark_true_before(step: &mut Step) {
    if !was_true_before(step) {
        step.name = step.name.take().map(|name| name.replacen(':', &format!("{TRUE_BEFORE}:"), 1));
    }
}

pub fn was_true_before(step: &Step) -> bool {
    step.name.as_ref().and_then(|name| name.split(':').next()).is_some_and(|label| label.ends_with(TRUE_BEFORE))
}

/// The steps as a file has them, without those of the defaults.
pub fn written_steps(loaded: &Loaded) -> Vec<Step> {
    let steps = loaded.scenario.steps[loaded.own_steps()].iter().map(|step| Step { source: None, ..step.clone() });
    steps.map(|step| as_written(&step, &loaded.secrets).unwrap_or(step)).collect()
}

/// The file's own, without those of the defaults.
pub fn written_rules(loaded: &Loaded) -> Vec<Rule> {
    let is_own = |rule: &&Rule| {
        rule.source.as_ref().is_some_and(|it| Path::new(&it.file).file_name() == loaded.file.file_name())
    };
    let rules = loaded.scenario.rules.iter().filter(is_own).map(|rule| Rule { source: None, ..rule.clone() });
    rules.map(|rule| as_written(&rule, &loaded.secrets).unwrap_or(rule)).collect()
}

/// So that it is the same in every checkout.
fn with_relative_saves(mut scenario: Scenario, file: &Path) -> Scenario {
    if let Some(from) = scenario.saves.as_mut().and_then(|saves| saves.from.as_mut()) {
        *from = seen_from(file, Path::new(from));
    }
    scenario
}

pub struct SavedScenario<'a> {
    pub file: PathBuf,
    tag: String,
    variables: &'a Variables,
}

impl<'a> SavedScenario<'a> {
    /// The one that passed, and the one that shows a fault of the game. `setup` is played first.
    pub fn of(case: &Case, setup: &Scenario, variables: &'a Variables) -> [Self; 2] {
        let setup = serde_json::json!(with_relative_saves(setup.clone(), &case.scenario)).to_string();
        let tag = format!("row-{}", owned::checksum((case.text() + &setup).as_bytes()));
        [case.scenario.clone(), case.scenario.with_extension("failed.yaml")].map(|file| Self {
            file,
            tag: tag.clone(),
            variables,
        })
    }

    /// `None` if there is none for the row as it is now.
    pub fn load(&self) -> Result<Option<Loaded>, String> {
        let loaded = self.file.exists().then(|| scenario::load(&self.file, self.variables)).transpose();
        Ok(loaded.map_err(|it| it.to_string())?.filter(|it| it.scenario.tags.contains(&self.tag)))
    }

    pub fn require_replaceable(&self) -> io::Result<()> {
        match owned::is_replaceable(&self.file, stamp::is_unedited_yaml)? {
            true => Ok(()),
            false => Err(owned::refusal(&self.file, "delete it to have the model write another")),
        }
    }

    pub fn yaml(&self, case: &Case, scenario: &Scenario) -> String {
        let (name, tags) = (Some(case.name()), [&case.tags[..], std::slice::from_ref(&self.tag)].concat());
        let (name, tags) = as_written(&(name, tags), &[]).unwrap_or_default();
        let scenario = with_relative_saves(Scenario { name, tags, ..scenario.clone() }, &self.file);
        Draft { scenario, ..Draft::default() }.yaml()
    }

    /// Reads `yaml` as it would be read once stored, with the defaults and paths of that folder.
    pub fn load_draft(&self, yaml: &str) -> Result<Loaded, String> {
        let folder = self.file.parent().unwrap_or(Path::new("."));
        let write = || {
            std::fs::create_dir_all(folder)?;
            let mut draft = tempfile::Builder::new().prefix(".").suffix(".yaml").tempfile_in(folder)?;
            draft.write_all(yaml.as_bytes()).map(|()| draft)
        };
        let draft = write().map_err(|error| format!("cannot write in {}: {error}", folder.display()))?;
        let mut loaded = scenario::load(draft.path(), self.variables).map_err(|it| it.to_string())?;
        loaded.scenario.steps.iter_mut().for_each(|step| step.source = None);
        Ok(Loaded { file: self.file.clone(), ..loaded })
    }

    pub fn store(&self, yaml: &str) -> io::Result<()> {
        self.require_replaceable()?;
        Staged::new(&self.file, stamp::yaml(yaml).as_bytes())?.commit()
    }

    /// One that somebody has edited stays.
    pub fn remove(&self) {
        self.require_replaceable().and_then(|()| std::fs::remove_file(&self.file)).ok();
    }
}
