//! What `run`, `smoke`, `monkey`, `cases` and `open` share: their flags, and the way from scenarios to reports.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use statebridge_protocol::{Cause, Evidence, Failure, Secrets};

use super::progress::Printer;
use super::{Error, Exit};
use crate::launch::Target;
use crate::report::{self, model::ScenarioReport, model::Suite};
use crate::run::{Driver, FailedStarts, OutFolder, PlaySettings, Progress, Prompt, Runner, Schedule};
use crate::scenario::{self, Loaded, MOST_RETRIES, Variables};
use crate::terminal::Terminal;
use crate::wait;

#[derive(clap::Args)]
pub struct Options {
    /// The folder for reports and evidence; those of an earlier run are removed
    #[arg(long, value_name = "DIR", default_value = "statebridge-out")]
    pub(super) out: PathBuf,
    /// Fix the time step and lift the frame cap
    #[arg(long)]
    turbo: bool,
    /// Start the game's random numbers from this, as a result names it
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Write the pictures that `looks_like` compares with, where they are missing or differ
    #[arg(long)]
    update_baselines: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    /// Exit with 0 whatever the verdict, unless the saves are not back; the reports keep the true one
    #[arg(long)]
    advisory: bool,
    /// A name for this run in the reports, such as the build or the device
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Which pictures to take [default: actions, or end with --turbo]
    #[arg(long, value_name = "WHEN", help_heading = "Evidence")]
    pictures: Option<Pictures>,
    /// Record a video at half size
    #[arg(long, help_heading = "Evidence")]
    video: bool,
    /// Play everything this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=10_000), help_heading = "Suites")]
    pub(super) repeat: u32,
    /// Try again this often after a scenario does not pass; a pass on a retry is reported as flaky [default: the
    /// scenario's `retries`, or 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_RETRIES)), help_heading = "Suites")]
    pub(super) retries: Option<u32>,
    /// Start no more scenarios once this many have not passed; the rest are reported as unverified
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Suites")]
    max_failures: Option<u32>,
    /// Play this many scenarios side by side: Linux players on copies of your saves, or apps on several Android devices
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=64), help_heading = "Suites")]
    pub(super) jobs: u16,
    #[arg(skip)]
    pub(super) shard: Option<(usize, usize)>,
    #[arg(skip)]
    pub(super) prompt: Option<Prompt>,
    #[arg(skip)]
    pub(super) pauses_on_failure: bool,
    #[command(flatten)]
    pub(super) target: Target,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, clap::ValueEnum)]
enum Pictures {
    /// Only those of `screenshot` steps, and no record of how the UI changed
    None,
    /// Also one on failure, or else at the end
    End,
    /// Also one of each action
    Actions,
}

/// Clears the reports of an earlier run, loads every scenario, plays them, and reports.
/// `driver` goes on after each scenario that passes.
pub async fn play(
    options: &Options,
    terminal: Terminal,
    driver: Option<&dyn Driver>,
    load: impl FnOnce() -> Result<Vec<Loaded>, Error>,
) -> Result<Exit, Error> {
    let play_one = async |runner: &Runner<'_>, loaded: &Loaded, number, unplayed: &ScenarioReport| {
        runner.with_retries(loaded, driver, number, unplayed).await
    };
    play_each(options, terminal, load, play_one, |_, _| Ok(())).await
}

/// The same, with another way to play each. `write_more` adds to the reports in their folder.
pub async fn play_each(
    options: &Options,
    terminal: Terminal,
    load: impl FnOnce() -> Result<Vec<Loaded>, Error>,
    play_one: impl AsyncFn(&Runner, &Loaded, usize, &ScenarioReport) -> ScenarioReport,
    write_more: impl FnOnce(&Suite, &Path) -> std::io::Result<()>,
) -> Result<Exit, Error> {
    let cancel = wait::cancel_on_signals().map_err(Error::unverified)?;
    let unwritable = |error| format!("cannot write reports in {}: {error}", options.out.display());
    let waiting = || {
        terminal.note(&format!(
            "waiting for another run that writes to {}; --out can name another folder",
            options.out.display()
        ))
    };
    let earlier = (options.jobs > 1).then(|| Suite::read(&options.out).ok()).flatten();
    let out = OutFolder::claim(&options.out, &cancel, waiting).await.map_err(|error| match cancel.is_cancelled() {
        true => Error::unverified(wait::interrupted().message),
        false => Error::usage(unwritable(error)),
    })?;
    let suite = |reports| Suite::new(options.label.clone(), reports).of_shard(options.shard);

    let launcher = options.target.launcher();
    let scenarios = load().and_then(|mut scenarios| {
        let seed = options
            .seed
            .map(u32::try_from)
            .transpose()
            .map_err(|_| Error::usage(format!("a seed is at most {}", u32::MAX)))?;
        scenarios.iter_mut().for_each(|loaded| loaded.scenario.seed = seed.or(loaded.scenario.seed));
        terminal.conceal(scenarios.iter().flat_map(|loaded| &loaded.secrets));
        let refusal = |it: &Loaded| Some(format!("{}: {}", it.file.display(), launcher.refusal(&it.scenario)?));
        let refusal = scenarios.iter().filter(|it| it.about.skip.is_none()).find_map(refusal);
        refusal.map_or(Ok(scenarios), |refusal| Err(Error::usage(refusal)))
    });
    let secrets = terminal.conceal([]);
    let scenarios = scenarios.inspect_err(|error| {
        report::write(&suite(vec![not_started(error)]), out.path(), &secrets).ok();
    })?;

    let pictures = options.pictures.unwrap_or(if options.turbo { Pictures::End } else { Pictures::Actions });
    let mut launchers = vec![launcher];
    if options.jobs > 1 {
        match options.target.jobs(options.jobs.into(), scenarios.iter().map(|it| &it.scenario)).await {
            Ok(several) => launchers = several,
            Err(reason) => terminal.note(&format!("The jobs take turns, since {reason}.")),
        }
    }
    let printers = Vec::from_iter(launchers.iter().map(|_| {
        let printer = Printer::new(terminal, options.quiet, launchers.len());
        move |progress: Progress| printer.show(progress)
    }));
    let (end, actions) = (pictures >= Pictures::End, pictures == Pictures::Actions);
    let evidence = Evidence { end, actions, changes: end, video: options.video };
    let failed_starts = Vec::from_iter(launchers.iter().map(|_| FailedStarts::default()));
    let Options { turbo, update_baselines, retries, pauses_on_failure, .. } = *options;
    let jobs = Vec::from_iter(launchers.iter().zip(&failed_starts).zip(&printers).map(
        |((launcher, failed_starts), progress)| {
            let settings = PlaySettings {
                turbo,
                evidence,
                update_baselines,
                prompt: options.prompt.as_ref(),
                cancel: &cancel,
                progress,
            };
            Runner { launcher, failed_starts, out: &out, settings, retries, pauses_on_failure, secrets: &secrets }
        },
    ));
    let mut schedule = Schedule::new(&scenarios, options.repeat);
    schedule.max_failures = options.max_failures;
    earlier.iter().filter(|_| jobs.len() > 1).for_each(|earlier| schedule.start_longest_first(earlier));
    let (began, next_write) = (Instant::now(), Cell::new(Instant::now()));
    let write_so_far = |schedule: &Schedule| {
        let now = Instant::now();
        if now >= next_write.get() {
            report::write(&suite(schedule.reports()), out.path(), &terminal.conceal([])).ok();
            // Reports grow with the suite, and rewriting them must stay a small part of it.
            next_write.set(now + now.elapsed() * 11);
        }
    };
    let reports = schedule.play(&jobs, &write_so_far, play_one).await;

    let elapsed = (jobs.len() > 1).then(|| began.elapsed().as_secs_f64());
    let (suite, secrets) = (Suite { elapsed, ..suite(reports) }, terminal.conceal([]));
    let stored = report::write(&suite, out.path(), &secrets).and_then(|()| write_more(&suite, out.path()));
    if let Err(error) = stored {
        terminal.note(&summary(&suite, &secrets, None));
        return Err(Error::unverified(unwritable(error)));
    }
    terminal.result(&suite, || summary(&suite, &secrets, Some(out.path())));
    let saves_are_back = suite.scenarios.iter().filter_map(|report| report.saves.as_ref()).all(|saves| saves.restored);
    Ok(if options.advisory && !cancel.is_cancelled() && saves_are_back { Exit::Passed } else { suite.status.into() })
}

/// CI readers take a missing report for an error of their own, so even a bad scenario leaves one.
fn not_started(error: &Error) -> ScenarioReport {
    let why = Failure::new(Cause::Other, error.text.trim_start_matches("error: "));
    ScenarioReport::not_played("Load the scenarios".into(), why)
}

pub(super) fn summary(suite: &Suite, secrets: &Secrets, out: Option<&Path>) -> String {
    // Before the layout, which may shorten a secret beyond recognition.
    let suite = &suite.redacted(secrets).unwrap_or_else(|_| suite.clone());

    let played = suite.scenarios.iter().filter(|report| report.timestamp.is_some() && report.needs_attention());
    let mut parts: Vec<_> = played.map(|it| report::failure(it, secrets)).collect();
    parts.push(report::table(suite));
    parts.extend(out.map(|out| format!("Reports: {}", out.join("report.html").display())));
    parts.iter().map(|part| format!("\n{}\n", part.trim_end())).collect()
}

/// The scenario in a file, or else one that only waits for frames, with the defaults of a folder or the working one.
pub fn opening(path: Option<&Path>, variables: &Variables) -> Result<Loaded, Error> {
    if let Some(file) = path.filter(|path| !path.is_dir()) {
        scenario::require_used(&[file.into()], variables)?;
        return Ok(scenario::load(file, variables)?);
    }
    scenario::require_used_by_step(None, variables)?;
    Ok(scenario::opening(path.unwrap_or(Path::new(".")), variables)?)
}
