//! Writes a scenario that was loaded and extended back to a file that needs no other.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use statebridge_protocol::{Action, Rule, Scenario};

use crate::owned::{self, Staged, stamp};
use crate::recording::{Draft, as_written};
use crate::scenario::{self, Loaded};

/// `scenario` begins with the steps of `opening`. The file gets the names of its secrets in place of their values.
/// If a file of that name has to stay, the name gets a number.
pub fn write(mut scenario: Scenario, opening: &Loaded, folder: &Path, stem: &str) -> Result<PathBuf, Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    scenario.tags.clear();
    // Their baselines are in another folder.
    scenario.steps.retain(|step| !matches!(step.action, Action::LooksLike(_)));
    forget_sources(&mut scenario.rules);
    for step in &mut scenario.steps {
        step.source = None;
        if let Action::Play(play) = &mut step.action {
            forget_sources(&mut play.rules);
        }
    }
    // The file gets these from its own folder's defaults, and would play each of them twice.
    let none = Default::default();
    let defaults = scenario::opening(folder, &none).or_else(|_| scenario::defaults(folder, &none)).unwrap_or_default();
    scenario.rules.retain(|rule| !defaults.scenario.rules.iter().any(|default| default.is_same(rule)));
    let before = defaults.scenario.steps[..defaults.layout.before].iter().zip(&opening.scenario.steps);
    let shared = before.take_while(|(default, own)| default.source == own.source).map(|(_, own)| own);
    scenario.steps.drain(..shared.filter(|step| !matches!(step.action, Action::LooksLike(_))).count());
    let mut rules_off = opening.rules_off.clone();
    rules_off.retain(|name| defaults.scenario.rules.iter().any(|rule| rule.name.as_ref() == Some(name)));
    if let Some(from) = scenario.saves.as_mut().and_then(|saves| saves.from.as_mut()) {
        *from = std::path::absolute(&from)?.to_string_lossy().into_owned();
    }

    let yaml = Draft { scenario: as_written(&scenario, &opening.secrets)?, rules_off, ..Draft::default() }.yaml();
    let is_ours = |present: &[u8]| stamp::is_unedited_yaml(present) || present == yaml.as_bytes();
    for file in owned::numbered(stem).map(|stem| folder.join(stem + ".yaml")) {
        if owned::is_replaceable(&file, is_ours)? {
            Staged::new(&file, stamp::yaml(&yaml).as_bytes())?.commit()?;
            return Ok(file);
        }
    }
    unreachable!("the numbers do not end")
}

fn forget_sources(rules: &mut [Rule]) {
    rules.iter_mut().for_each(|rule| rule.source = None);
}
