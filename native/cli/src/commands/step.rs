//! `statebridge do` and `statebridge click`: one step in a running game.

use std::path::{Path, PathBuf};

use statebridge_protocol::{Action, Span, Step};

use super::{Error, Exit, look};
use crate::baselines::Baselines;
use crate::client::Connection;
use crate::scenario::{self, Variables};
use crate::session::{GameSession, step_refusal};
use crate::terminal::{Terminal, describe};

#[derive(clap::Args)]
pub struct DoArgs {
    /// A step as in a scenario, such as 'expect: {visible: Shop}'
    step: String,
    /// Write the picture that `looks_like` compares with, in ./baselines
    #[arg(long)]
    update_baselines: bool,
    /// Where a `screenshot` step puts its picture, and a `looks_like` that fails its differences
    #[arg(long, value_name = "FILE", default_value = look::SCREENSHOT_FILE)]
    out: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub struct ClickArgs {
    /// A path such as Shop//BuyButton, or a map such as '{text: Skip}'
    selector: String,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    /// How long the step may wait
    #[arg(long, value_name = "SPAN")]
    timeout: Option<Span>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    connection: Connection,
}

pub async fn run(args: DoArgs, terminal: Terminal) -> Result<Exit, Error> {
    let (step, secrets) = scenario::step(&args.step, &args.shared.variables)?;
    scenario::require_used_by_step(Some(&args.step), &args.shared.variables)?;
    if let Some(refusal) = step_refusal(&step.action) {
        return Err(Error::usage(format!("{refusal}: use `statebridge run`")));
    }
    perform(step, secrets, Some(&args.out), args.update_baselines, args.shared, terminal).await
}

pub async fn click(args: ClickArgs, terminal: Terminal) -> Result<Exit, Error> {
    let step = Action::click(scenario::selector(&args.selector)?).into();
    scenario::require_used_by_step(None, &args.shared.variables)?;
    perform(step, Vec::new(), None, false, args.shared, terminal).await
}

async fn perform(
    mut step: Step,
    secrets: Vec<String>,
    picture_file: Option<&Path>,
    update_baselines: bool,
    shared: Shared,
    terminal: Terminal,
) -> Result<Exit, Error> {
    let mut defaults = scenario::defaults(Path::new("."), &shared.variables)?;
    defaults.secrets.extend(secrets);
    defaults.scenario.rules.clear();
    terminal.conceal(&defaults.secrets);
    step.timeout = shared.timeout.or(step.timeout);
    if step.action.spec().lasts {
        terminal.note("This is let go as the command ends. To hold it across steps, use a scenario, Python or MCP.");
    }
    let game = GameSession::attach(&shared.connection).await?;
    let mut baselines = Baselines::beside(Path::new(""), update_baselines);
    let (result, pictures) = game.step(step, &defaults, &mut baselines, &Default::default()).await?;
    let png = pictures.last().map(look::png_of).transpose()?.or(baselines.take_mismatch().pop().map(|(_, png)| png));
    if let Some((png, file)) = png.zip(picture_file) {
        look::store(&png, file)?;
        terminal.note(&format!("wrote {}", file.display()));
    }
    terminal.result(&result, || describe::step(&result));
    Ok(result.status.into())
}
