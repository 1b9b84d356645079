//! `statebridge smoke`: a built-in scenario that presses nothing.

use super::playing::{Options, play};
use super::{Error, Exit};
use crate::scenario::{self, Loaded, Variables};
use crate::terminal::Terminal;
use statebridge_protocol::{Action, Audit, Condition, Scenario, Span, Step};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Fail on any finding of the audit, which is otherwise advice
    #[arg(long)]
    strict: bool,
    /// How long the first screen may take to offer something to press
    #[arg(long, value_name = "SPAN", default_value = "30s")]
    timeout: Span,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    options: Options,
}

pub async fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    play(&args.options, terminal, None, || {
        scenario::require_used_by_step(None, &args.variables)?;
        let defaults = scenario::defaults(Path::new("."), &args.variables)?;
        let step = |name: &str, action: Action| Step { name: Some(name.into()), ..action.into() };
        let anything = "*".parse().map_err(Error::usage)?;
        let pressable =
            Action::Expect(Condition::Any(vec![Condition::ReadsKey("*".into()), Condition::Clickable(anything)]));
        let steps = vec![
            step("frames run", Action::Wait(Span::Frames(10))),
            Step { timeout: Some(args.timeout), ..step("the first screen has something to press", pressable) },
            // The audit would find fault with a screen that is still sliding in.
            step("the screen settles", Action::Wait(Span::Real(1.0))),
            step("audit", Action::Audit(Some(Audit { strict: args.strict, ..Audit::default() }))),
        ];
        let Scenario { logs, saves, launch, .. } = defaults.scenario;
        let scenario = Scenario { name: Some("Smoke".into()), logs, saves, launch, steps, ..Scenario::default() };
        Ok(vec![Loaded { file: PathBuf::new(), scenario, ..defaults }])
    })
    .await
}
