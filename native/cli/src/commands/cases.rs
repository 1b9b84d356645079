//! `statebridge cases`: plays the test cases of a sheet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use statebridge_protocol::Scenario;

use super::playing::{Options, play_each};
use super::{Error, Exit};
use crate::agent::{self, Policy};
use crate::cases::sheet::{self, Sheet};
use crate::cases::{Case, CaseRunner, model, screen, written_rules};
use crate::recording::as_written;
use crate::run::Selection;
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;
use crate::text::counted;

#[derive(clap::Args)]
#[command(mut_arg("read_only", |arg| arg.hide(true)))]
pub struct Args {
    /// Sheets: CSV, .xlsx or Markdown
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show the cases as they were read, and play nothing
    #[arg(long)]
    list: bool,
    /// The team's words on screens and terms, for the model
    #[arg(long, value_name = "FILE")]
    notes: Option<PathBuf>,
    /// A scenario with the saves, scene and first steps of every case
    #[arg(long, value_name = "FILE", conflicts_with = "screen_only")]
    setup: Option<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    sheets: sheet::Options,
    #[command(flatten)]
    model: model::Options,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    screen: screen::Options,
}

pub async fn run(mut args: Args, terminal: Terminal) -> Result<Exit, Error> {
    args.options.target.withhold(model::KEY_VARIABLES);
    args.options.shard = args.selection.shard();
    if args.list {
        let sheets = args.read_sheets()?;
        let (chosen, by_file) = (args.chosen(&sheets)?, by_file(&sheets));
        let cases = Vec::from_iter(chosen.iter().map(|it| by_file[&*it.file]));
        let texts = || cases.iter().map(|case| case.text() + "\n").collect::<String>() + &counted(cases.len(), "case");
        terminal.result(&json!({"cases": cases}), texts);
        return Ok(Exit::Passed);
    }
    if args.screen.screen_only && std::mem::replace(&mut args.options.jobs, 1) > 1 {
        terminal.note("The jobs take turns, since --screen-only plays on your own saves.");
    }
    let prepared = args.read_sheets().and_then(|sheets| Ok((args.case_runner(&sheets, terminal)?, sheets)));
    // What is wrong is told only once the reports of an earlier run have been cleared.
    let (runner, sheets, problem) = match prepared {
        Ok((runner, sheets)) => (Some(runner), sheets, None),
        Err(problem) => (None, Vec::new(), Some(problem)),
    };
    let by_file = by_file(&sheets);
    play_each(
        &args.options,
        terminal,
        || {
            let mut stubs = problem.map_or_else(|| args.chosen(&sheets), Err)?;
            let saves = runner.as_ref().and_then(|it| it.setup.saves.clone());
            stubs.iter_mut().for_each(|stub| stub.scenario.saves.clone_from(&saves));
            Ok(stubs)
        },
        async |suite, stub, number, unplayed| match &runner {
            Some(runner) => runner.play(suite, by_file[&*stub.file], stub.scenario.seed, number, unplayed).await,
            None => unplayed.clone(),
        },
        |suite, folder| {
            let secrets = terminal.conceal([]);
            let suite = suite.redacted(&secrets)?;
            sheets.iter().try_for_each(|sheet| sheet::results::write(sheet, &suite.worst_first(), folder, &secrets))
        },
    )
    .await
}

fn by_file(sheets: &[Sheet]) -> HashMap<&Path, &Case> {
    sheets.iter().flat_map(|sheet| &sheet.cases).map(|case| (&*case.scenario, case)).collect()
}

impl Args {
    fn read_sheets(&self) -> Result<Vec<Sheet>, Error> {
        let mut folders = HashMap::new();
        for file in &self.files {
            if let Some(other) = folders.insert(file.with_extension(""), file) {
                let (other, file) = (other.display(), file.display());
                return Err(Error::usage(format!("{other} and {file} would share a folder of scenarios; rename one")));
            }
        }
        self.files.iter().map(|file| Sheet::read(file, &self.sheets).map_err(Error::usage)).collect()
    }

    /// A scenario with no steps stands for each case.
    fn chosen(&self, sheets: &[Sheet]) -> Result<Vec<Loaded>, Error> {
        let stub = |case: &Case| Loaded {
            file: case.scenario.clone(),
            scenario: Scenario { name: Some(case.name()), tags: case.tags.clone(), ..Scenario::default() },
            ..Loaded::default()
        };
        self.selection.apply(sheets.iter().flat_map(|sheet| &sheet.cases).map(stub).collect()).map_err(Error::usage)
    }

    fn case_runner(&self, sheets: &[Sheet], terminal: Terminal) -> Result<CaseRunner<'_>, Error> {
        let (target, model) = (&self.options.target, self.model.model(terminal).map_err(Error::usage)?);
        let screen_only = self.screen.screen_only(target, model.is_some(), terminal).map_err(Error::usage)?;
        if target.launch.is_none() && screen_only.is_none() {
            return Err(Error::usage("give --launch, since each case needs a fresh game"));
        }
        let read = |file: &PathBuf| {
            sheet::read_text(file, encoding_rs::UTF_8).map_err(|it| format!("{}: {it}", file.display()))
        };
        let notes = self.notes.as_ref().map(read).transpose().map_err(Error::usage)?.unwrap_or_default();
        let defaults = sheets.iter().map(|it| Ok((it.scenario_folder(), self.defaults_for(&it.path, terminal)?)));
        let defaults = defaults.collect::<Result<_, Error>>()?;
        let setup = self.setup.as_ref().map(|file| self.read_setup(file, terminal)).transpose()?.unwrap_or_default();
        let agent = agent::Options::for_cases(self.variables.clone(), self.policy.as_a_player(), target.clone());
        let turns = by_file(sheets).into_keys().map(|file| (file.into(), Default::default())).collect();
        Ok(CaseRunner { turns, model, notes, agent, defaults, setup, screen_only, terminal })
    }

    /// With every secret that the model may use, so that the game hides each in its pictures.
    fn defaults_for(&self, file: &Path, terminal: Terminal) -> Result<Loaded, Error> {
        let mut defaults = scenario::defaults(file.parent().unwrap_or(Path::new(".")), &self.variables)?;
        defaults.secrets.extend(self.policy.secret_values(&defaults));
        terminal.conceal(&defaults.secrets);
        Ok(defaults)
    }

    fn read_setup(&self, file: &Path, terminal: Terminal) -> Result<Scenario, Error> {
        let loaded = scenario::load_part(file, &self.variables)?;
        terminal.conceal(&loaded.secrets);
        if !loaded.layout.after.is_empty() || !loaded.layout.awaited.is_empty() || !loaded.rules_off.is_empty() {
            return Err(Error::usage(format!("{}: --setup cannot have `after`, `as` or `off`", file.display())));
        }
        if let Some(refusal) = self.options.target.launcher().refusal(&loaded.scenario) {
            return Err(Error::usage(format!("{}: {refusal}", file.display())));
        }
        let (defaults, rules) = (self.defaults_for(file, terminal)?.scenario, written_rules(&loaded));
        let mut setup = Scenario { version: None, name: None, tags: Vec::new(), rules, ..loaded.scenario };
        // What the defaults gave stays theirs, so that a change to them makes no scenario out of date.
        setup.timeout.take_if(|it| Some(*it) == defaults.timeout);
        setup.input.take_if(|it| Some(*it) == defaults.input);
        setup.budget.take_if(|it| Some(*it) == defaults.budget);
        setup.numbers.take_if(|it| Some(&*it) == defaults.numbers.as_ref());
        setup.saves.take_if(|it| Some(&*it) == defaults.saves.as_ref());
        if setup.launch == defaults.launch {
            setup.launch = Default::default();
        }
        setup.logs.ignore.retain(|it| !defaults.logs.ignore.contains(it));
        setup.steps.iter_mut().for_each(|step| step.source = None);
        as_written(&setup, &loaded.secrets).map_err(Error::usage)
    }
}
