//! Plays the sample's tutorial from its first launch to its end.

use anyhow::Result;

use crate::process::{Run, command};
use crate::toolchain::Toolchain;
use crate::{cargo, player, workspace};

pub fn run() -> Result<()> {
    let tools = Toolchain::set_up()?;
    let cli = cargo::cli(false)?;
    let scratch = tempfile::tempdir()?;
    let options = player::Options {
        scripts: vec![workspace::root().join("csharp/Samples~/Tutorial")],
        out: scratch.path().join("game"),
        ..player::Options::default()
    };
    command(cli)
        .args(["run", "scenarios/tutorial.yaml", "--launch"])
        .arg(player::build(&tools, &options)?)
        .args(["--out", "statebridge-out"])
        .env("XDG_CONFIG_HOME", scratch.path().join("config"))
        .run()
}
