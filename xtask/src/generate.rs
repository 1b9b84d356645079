//! Keeps the committed copies of generated files in step with their sources.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{abi_enums, cargo, package, python_types, workspace};

#[derive(clap::Args)]
pub struct Options {
    /// Change nothing, and fail if a file is stale
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    // The plugin is built to get the others, and needs this one.
    let mut stale = refresh([("native/plugin/enums.rs".into(), Some(abi_enums::generate()?.into()))], options)?;
    let generated = contents()?.into_iter().map(|(file, content)| (file, Some(content)));
    stale.extend(refresh(generated.chain(package::metas()?), options)?);
    ensure!(stale.is_empty() || !options.check, "run `cargo xtask generate`; these files are stale: {stale:?}");
    Ok(())
}

/// Returns the files that were stale. One with no content must not exist.
fn refresh(files: impl IntoIterator<Item = (PathBuf, Option<Vec<u8>>)>, options: &Options) -> Result<Vec<PathBuf>> {
    let mut stale = Vec::new();
    for (file, content) in files {
        let path = workspace::root().join(&file);
        if fs::read(&path).ok() == content {
            continue;
        }
        if !options.check {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            content.map_or_else(|| fs::remove_file(&path), |content| fs::write(&path, content))?;
            eprintln!("Refreshed {}", file.display());
        }
        stale.push(file);
    }
    Ok(stale)
}

fn contents() -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let port = output_of(&["--package=statebridge-protocol", "--example=schema"])?;
    let file_schema = |kind| output_of(&["--package=statebridge-cli", "--", "schema", kind]);
    Ok(vec![
        ("bindings/statebridge.h".into(), fs::read(cargo::generated("statebridge.h")?)?),
        ("csharp/Runtime/Core/Native.g.cs".into(), fs::read(cargo::generated("Native.g.cs")?)?),
        ("bindings/python/statebridge/types.py".into(), python_types::generate(&port)?.into()),
        ("bindings/schemas/port.schema.json".into(), port),
        ("bindings/schemas/scenario.schema.json".into(), file_schema("scenario")?),
        ("bindings/schemas/defaults.schema.json".into(), file_schema("defaults")?),
    ])
}

fn output_of(program: &[&str]) -> Result<Vec<u8>> {
    let output = cargo::command().args(["run", "--quiet"]).args(program).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
