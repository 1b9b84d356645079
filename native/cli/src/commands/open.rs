//! `statebridge open`: launches a game for another program to play, and cleans up after it.

mod messages;
mod program;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use statebridge_protocol::Saves;

use super::playing::{Options, opening, play};
use super::{Error, Exit};
use crate::scenario::{self, Variables};
use crate::terminal::Terminal;
use program::ExternalDriver;

#[derive(clap::Args)]
#[command(mut_arg("launch", |launch| launch.required(true)))]
#[command(mut_arg("jobs", |jobs| jobs.hide(true)), mut_arg("retries", |retries| retries.hide(true)))]
pub struct Args {
    /// A scenario to play first, with the saves and ignored logs of the whole run; or a folder, for its statebridge.yaml
    #[arg(value_name = "FILE|DIR")]
    scenario: Option<PathBuf>,
    /// In place of the scenario's `saves`, as JSON
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Saves>(text))]
    saves: Option<Saves>,
    /// Switch the rule of this name off; may be repeated
    #[arg(long = "rule-off", value_name = "NAME")]
    rules_off: Vec<String>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    options: Options,
}

pub async fn run(
    Args { scenario, saves, rules_off, variables, mut options }: Args,
    terminal: Terminal,
) -> Result<Exit, Error> {
    options.retries = Some(0);
    let driver = ExternalDriver { terminal, default_rules: OnceCell::new() };
    play(&options, terminal, Some(&driver), || {
        let mut loaded = opening(scenario.as_deref(), &variables)?;
        loaded.scenario.name.get_or_insert("Open".into());
        loaded.scenario.saves = saves.or(loaded.scenario.saves);
        for name in rules_off {
            let rules = &mut loaded.scenario.rules;
            let index = rules.iter().position(|rule| rule.name.as_ref() == Some(&name));
            rules.remove(index.ok_or_else(|| Error::usage(format!("there is no rule named `{name}` to switch off")))?);
            loaded.rules_off.push(name);
        }
        let folder = loaded.file.parent().or(scenario.as_deref()).unwrap_or(Path::new("."));
        let mut rules = scenario::defaults(folder, &variables)?.scenario.rules;
        rules.retain(|rule| rule.name.as_ref().is_none_or(|name| !loaded.rules_off.contains(name)));
        driver.default_rules.get_or_init(|| rules);
        Ok(vec![loaded])
    })
    .await
}
