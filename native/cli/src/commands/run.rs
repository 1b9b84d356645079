//! `statebridge run`: plays scenario files.

mod watch;

use std::path::PathBuf;

use clap::value_parser;
use serde_json::json;

use super::playing::{Options, play};
use super::{Error, Exit};
use crate::run::{LastFailed, Prompt, Selection};
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;
use crate::text::{counted, printable};

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, and folders of them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    selection: Selection,
    /// Only scenarios that did not pass in the run whose reports are in --out
    #[arg(long, conflicts_with = "shard", help_heading = "Suites")]
    last_failed: bool,
    /// Print the scenarios that would be played, and start no game
    #[arg(long, help_heading = "Suites")]
    list: bool,
    /// Keep the game open when a scenario does not pass, with an inspector on it, until Enter is pressed
    #[arg(long, help_heading = "Debugging")]
    pause_on_failure: bool,
    /// Play one scenario in a running game from the step with this number, as the report counts them
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "launch", help_heading = "Debugging")]
    from_step: Option<u32>,
    /// Play in a running game that is set up already: without `saves`, `seed`, `launch`, and the `before` and `after` of
    /// statebridge.yaml
    #[arg(long, conflicts_with_all = ["launch", "from_step", "list"], help_heading = "Debugging")]
    as_part: bool,
    /// Play a scenario again whenever one of its files is saved, until Ctrl-C
    #[arg(long, conflicts_with_all = ["list", "last_failed", "shard"], help_heading = "Debugging")]
    watch: bool,
}

pub async fn run(mut args: Args, terminal: Terminal) -> Result<Exit, Error> {
    if args.list {
        print_list(&args.choose(None, terminal)?, terminal);
        return Ok(Exit::Passed);
    }
    let options = &mut args.options;
    (options.shard, options.prompt, options.pauses_on_failure) =
        (args.selection.shard(), Prompt::open(terminal), args.pause_on_failure);
    if args.pause_on_failure && options.prompt.is_none() {
        terminal.note("--pause-on-failure has no effect, since nobody is at the terminal to end a pause.");
    } else if args.pause_on_failure {
        // A retry would play the file as it was before the fix.
        options.retries.get_or_insert(0);
    }
    if args.watch {
        return watch::run(&args, terminal).await;
    }
    // Before the reports are cleared, so that a typing error does not lose the list of failures.
    let chosen = args.last_failed.then(|| args.choose(None, terminal)).transpose()?;
    play(&args.options, terminal, None, || chosen.map_or_else(|| args.choose(None, terminal), Ok)).await
}

impl Args {
    /// With `only`, the choice is narrowed to those files at the end, and may be empty.
    fn choose(&self, only: Option<&[PathBuf]>, terminal: Terminal) -> Result<Vec<Loaded>, Error> {
        let files = scenario::files(&self.paths)?;
        let mut scenarios = Vec::new();
        for file in &files {
            scenarios.extend(self.load(file)?);
        }
        scenario::require_used(&files, &self.variables)?;
        if self.last_failed {
            let LastFailed { scenarios: failed, left_out } =
                LastFailed::choose(scenarios, &self.options.out).map_err(Error::usage)?;
            for name in left_out {
                terminal.note(&format!("`{}` did not pass either, and is in none of these files.", printable(&name)));
            }
            scenarios = failed;
        }
        let mut scenarios = self.selection.apply(scenarios).map_err(Error::usage)?;
        match (self.from_step, &mut scenarios[..]) {
            (None, _) => {}
            (Some(number), [only]) => only.start_from(number as usize).map_err(Error::usage)?,
            (Some(_), several) => {
                let count = several.len();
                return Err(Error::usage(format!(
                    "--from-step is for one scenario, and {count} are chosen; add --grep"
                )));
            }
        }
        scenarios.retain(|loaded| only.is_none_or(|files| files.contains(&loaded.file)));
        Ok(scenarios)
    }

    fn load(&self, file: &std::path::Path) -> Result<Vec<Loaded>, Error> {
        if self.as_part {
            let mut part = scenario::load_part(file, &self.variables)?;
            part.for_running_game();
            return Ok(vec![part]);
        }
        let load = if self.list { scenario::list_examples } else { scenario::load_examples };
        Ok(load(file, &self.variables)?)
    }
}

fn print_list(scenarios: &[Loaded], terminal: Terminal) {
    let entry = |Loaded { file, scenario, about, .. }: &Loaded| {
        let mut entry = json!({"file": file.display().to_string(), "name": scenario.name, "tags": scenario.tags});
        json!(about).as_object().into_iter().flatten().for_each(|(key, value)| entry[key] = value.clone());
        entry
    };
    let line = |Loaded { file, scenario, about, .. }: &Loaded| {
        let mut line = format!("{}: {}", file.display(), scenario.name.as_deref().unwrap_or_default());
        line.extend((!scenario.tags.is_empty()).then(|| format!(" [{}]", scenario.tags.join(", "))));
        line.extend(about.skip.iter().map(|reason| format!(" (skipped: {reason})")));
        line.extend(about.expect_failure.iter().map(|reason| format!(" (expected to fail: {reason})")));
        format!("{}\n", printable(&line))
    };
    terminal.result(&json!({"scenarios": Vec::from_iter(scenarios.iter().map(entry))}), || {
        scenarios.iter().map(line).chain([counted(scenarios.len(), "scenario")]).collect()
    });
}
