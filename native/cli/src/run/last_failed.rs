//! `--last-failed`: the scenarios that did not pass in an earlier run.

use std::path::Path;

use crate::report::model::{ScenarioReport, Suite};
use crate::scenario::{Loaded, real};

pub struct LastFailed {
    pub scenarios: Vec<Loaded>,
    /// The names of what did not pass either, and is in none of the files given.
    pub left_out: Vec<String>,
}

impl LastFailed {
    /// Chooses by the `result.json` in `out`. Choosing nothing is an error.
    pub fn choose(scenarios: Vec<Loaded>, out: &Path) -> Result<Self, String> {
        let earlier = Suite::read(out)
            .map_err(|error| format!("--last-failed cannot read {}: {error}", out.join("result.json").display()))?;
        let mut is_chosen = vec![false; scenarios.len()];
        let mut left_out = Vec::new();
        let files = Vec::from_iter(scenarios.iter().map(|it| real(&it.file)));
        for ScenarioReport { file, result, .. } in earlier.scenarios.iter().filter(|it| it.needs_attention()) {
            let file = real(file);
            let in_file = (0..files.len()).filter(|index| files[*index] == file);
            let (named, others): (Vec<_>, Vec<_>) =
                in_file.partition(|index| scenarios[*index].scenario.name.as_ref() == Some(&result.name));
            // A name that was edited since, or that has a secret in it, may be any of its file.
            let meant = if named.is_empty() { others } else { named };
            if meant.is_empty() {
                left_out.push(result.name.clone());
            }
            meant.into_iter().for_each(|index| is_chosen[index] = true);
        }
        let chosen = scenarios.into_iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen);
        match (Vec::from_iter(chosen.map(|(loaded, _)| loaded)), left_out.first()) {
            (none, None) if none.is_empty() => Err("every scenario of the last run passed".into()),
            (none, Some(name)) if none.is_empty() => {
                Err(format!("what did not pass in the last run, such as `{name}`, is in none of these files"))
            }
            (scenarios, _) => Ok(Self { scenarios, left_out }),
        }
    }
}
