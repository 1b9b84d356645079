//! `statebridge defaults`: what `statebridge.yaml` gives a program that plays by itself.

use std::path::PathBuf;

use serde_json::json;
use statebridge_protocol::{Rule, Scenario};

use super::{Error, Exit};
use crate::recording::{Draft, as_written};
use crate::scenario::{self, Variables};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The nearest statebridge.yaml is in this folder or above it
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Print what this selector stands for instead, such as '{use: buy}'
    #[arg(long)]
    selector: Option<String>,
}

pub fn run(Args { folder, selector }: Args, terminal: Terminal) -> Result<Exit, Error> {
    if !folder.is_dir() {
        return Err(Error::usage(format!("{} is not a folder", folder.display())));
    } else if let Some(text) = selector {
        let selector = scenario::selector_in(&folder, &text)?;
        terminal.result(&json!({"selector": selector}), || selector.to_string());
        return Ok(Exit::Passed);
    }
    let loaded = scenario::defaults(&folder, &Variables::default())?;
    let scenario = for_other_programs(&loaded.scenario, &loaded.secrets).map_err(Error::usage)?;
    let (file, input) = (loaded.file.display().to_string(), loaded.scenario.input.unwrap_or_default());
    terminal.result(&json!({"file": file, "input": input, "defaults": scenario}), || match file.as_str() {
        "" => "There is no statebridge.yaml here or above.".into(),
        file => format!(
            "# {file}\n{}",
            Draft { scenario: scenario.clone(), ..Draft::default() }.yaml().trim_end_matches("steps:\n")
        ),
    });
    Ok(Exit::Passed)
}

/// What holds for single steps too, as a scenario with no steps and with the names of its secrets in their place.
pub fn for_other_programs(scenario: &Scenario, secrets: &[String]) -> serde_json::Result<Scenario> {
    let Scenario { logs, numbers, timeout, rules, .. } = scenario.clone();
    let rules = rules.into_iter().map(|rule| Rule { source: None, ..rule }).collect();
    as_written(&Scenario { logs, numbers, timeout, rules, ..Scenario::default() }, secrets)
}
