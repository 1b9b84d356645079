//! Builds the Rust parts, and asks Cargo where it put them.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::process;

pub fn command() -> Command {
    process::command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Builds the library that a game loads.
pub fn library(release: bool) -> Result<PathBuf> {
    build("statebridge", "libstatebridge.so", release)
}

/// Builds the `statebridge` program.
pub fn cli(release: bool) -> Result<PathBuf> {
    build("statebridge-cli", "statebridge", release)
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    filenames: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
}

/// Builds the library, and finds a file that its build script wrote.
pub fn generated(file: &str) -> Result<PathBuf> {
    let folders = messages("statebridge", false)?.into_iter().filter_map(|message| message.out_dir);
    folders
        .map(|folder| folder.join(file))
        .find(|path| path.exists())
        .with_context(|| format!("no {file} was generated"))
}

fn build(package: &str, file: &str, release: bool) -> Result<PathBuf> {
    messages(package, release)?
        .into_iter()
        .flat_map(|message| message.filenames)
        .find(|path| path.ends_with(file))
        .with_context(|| format!("building {package} made no {file}"))
}

fn messages(package: &str, release: bool) -> Result<Vec<Message>> {
    let output = command()
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(["--package", package])
        .args(release.then_some("--release"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{package} did not build");
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}
