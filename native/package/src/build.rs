//! Builds the native library for this computer.

use crate::Platform;
use serde_json::Value;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Builds in the `checkout` of StateBridge, and returns the library's path. Cargo's progress goes to standard error.
pub fn build_library(
    checkout: &Path,
    target_folder: Option<&Path>,
    release: bool,
) -> io::Result<(&'static Platform, PathBuf)> {
    let platform = Platform::host().ok_or_else(|| io::Error::other("the package has no library for this system"))?;
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--locked", "--package=statebridge", "--message-format=json-render-diagnostics"]);
    cargo.args(release.then_some("--release")).envs(target_folder.map(|folder| ("CARGO_TARGET_DIR", folder)));
    let output = cargo.current_dir(checkout).stderr(Stdio::inherit()).output();
    let output = output.map_err(crate::about(Path::new("cargo")))?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    let mut files = messages.filter_map(|message| message["filenames"].as_array().cloned()).flatten();
    let library = files.find_map(|file| file.as_str().map(PathBuf::from).filter(|path| path.ends_with(platform.file)));
    let library = library.filter(|_| output.status.success());
    Ok((platform, library.ok_or_else(|| io::Error::other("the native library did not build"))?))
}
