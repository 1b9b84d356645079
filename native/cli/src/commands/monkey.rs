//! `statebridge monkey`: seeded random play, after a scenario or from the boot.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use statebridge_protocol::{Saves, Selector, Span};

use super::playing::{Options, opening, play};
use super::{Error, Exit};
use crate::launch::wall_time;
use crate::monkey::Monkey;
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;

const SEED_HELP: &str = "Decides the monkey's choices and a launched game's random numbers; each round of --repeat takes the next number \
[default: random]";

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.help(SEED_HELP)))]
pub struct Args {
    /// A scenario to play first, with the saves, rules and ignored logs of the whole run
    scenario: Option<PathBuf>,
    /// Stop after this many actions
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=2_000))]
    actions: u32,
    /// Stop after this long on the wall clock
    #[arg(long, value_name = "SPAN", default_value = "5m", value_parser = wall_time)]
    time: Duration,
    /// Never press what this matches, or anything below it; may be given more than once
    #[arg(long, value_name = "SELECTOR", value_parser = selector)]
    deny: Vec<Selector>,
    /// Press what this matches, and anything below it, even if it looks like paying, quitting, deleting an account or
    /// a link; may be given more than once
    #[arg(long, value_name = "SELECTOR", value_parser = selector)]
    allow: Vec<Selector>,
    /// Wait this long after each action [default: 0.5s real, or 30f with --turbo]
    #[arg(long, value_name = "SPAN")]
    pause: Option<Span>,
    /// How long a screen may offer no way on before it is a dead end
    #[arg(long, value_name = "SPAN", default_value = "15s")]
    patience: Span,
    /// Play a game that is already running, on its own saves; what the monkey spends or deletes there is lost
    #[arg(long, conflicts_with = "launch")]
    own_saves: bool,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    options: Options,
}

fn selector(text: &str) -> Result<Selector, String> {
    scenario::selector(text).map_err(|diagnostic| diagnostic.to_string().trim_start_matches("error: ").into())
}

pub async fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let Args { scenario, actions, time, deny, allow, pause, patience, own_saves, variables, mut options } = args;
    let seed = options.seed.take().unwrap_or_else(|| fastrand::u64(..1_000_000));
    let launches = options.target.launch.is_some();
    let monkey =
        Monkey { seed, launches, actions, time, deny, allow, pause, patience, folder: options.out.join("monkey") };
    if options.repeat == 1 {
        options.repeat = options.jobs.into();
    }
    play(&options, terminal, Some(&monkey), || {
        if !launches && !own_saves {
            return Err(Error::usage(
                "the saves of a running game cannot be put back, and the monkey may spend or delete anything in them\n\
                 Use --launch PLAYER, or give --own-saves to play on them all the same.",
            ));
        }
        let mut loaded = Loaded { retries: None, ..opening(scenario.as_deref(), &variables)? };
        loaded.scenario.name =
            Some(loaded.scenario.name.map_or("Monkey".into(), |name| format!("Monkey after {name}")));
        if launches && loaded.scenario.saves.is_none() {
            terminal.note("The monkey starts from your own saves, which are backed up first and put back afterwards.");
            loaded.scenario.saves = Some(Saves::default());
        }
        Ok(vec![loaded])
    })
    .await
}
