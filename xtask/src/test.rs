//! Runs the tests.

use anyhow::Result;

use crate::cargo;
use crate::process::{Run, command};
use crate::simulator::Simulator;
use crate::toolchain::Toolchain;

#[derive(clap::Args)]
pub struct Options {
    /// Passed on to pytest. Paths are from the top of the checkout
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pytest_arguments: Vec<String>,
}

pub fn all(options: &Options) -> Result<()> {
    cargo::command().args(["test", "--workspace"]).run()?;
    cargo::library(false)?;
    cargo::cli(false)?;
    pytest(&["--numprocesses=2"], options)
}

pub fn end_to_end(options: &Options) -> Result<()> {
    pytest(&[], options)
}

fn pytest(defaults: &[&str], options: &Options) -> Result<()> {
    let tools = Toolchain::set_up()?;
    // Built here, so that the first test does not spend its time limit on it.
    Simulator::build(&tools, false)?;
    command(tools.python()?).args(["-m", "pytest"]).args(defaults).args(&options.pytest_arguments).run()
}
