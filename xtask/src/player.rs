//! Puts a game, the package, the library and the simulated engine together as a Linux player.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::assemblies::{self, Compiler};
use crate::project::{BRIDGE_SYMBOL, PACKAGE_ASSEMBLIES, Project};
use crate::simulator::{ENGINE, Simulator};
use crate::toolchain::Toolchain;
use crate::{cargo, workspace};

const MANAGED: &str = "player_Data/Managed";

#[derive(clap::Args, Default)]
pub struct Options {
    /// The game's scripts: C# files, or folders of them
    #[arg(required = true)]
    pub scripts: Vec<PathBuf>,
    /// The folder that receives the program `player` and its data
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Use an optimised build of the library
    #[arg(long)]
    pub release: bool,
    /// Build as for a game's release: without the STATEBRIDGE symbol and the library
    #[arg(long)]
    pub no_bridge: bool,
    /// Build as for a project that has not installed the package
    #[arg(long)]
    pub no_package: bool,
    /// Take the package and its library from this unpacked release, not from the checkout
    #[arg(long, value_name = "DIR", conflicts_with_all = ["no_package", "release"])]
    pub package: Option<PathBuf>,
}

/// Returns the path of the player.
pub fn build(tools: &Toolchain, options: &Options) -> Result<PathBuf> {
    let scripts = assemblies::player_scripts(&options.scripts)?;
    let has_bridge = !options.no_bridge && !options.no_package;
    let mut project = Project::linux_player(&tools.unity)?;
    if !has_bridge {
        project.symbols.remove(BRIDGE_SYMBOL);
    }
    let compiler = Compiler { tools, project: &project, strict: false };

    let simulator = Simulator::build(tools, false)?;
    let released = options.package.as_deref().map(path::absolute).transpose()?;
    let mut compiled = match &released {
        Some(package) => compiler.definitions(&package.join("Runtime"))?,
        None if options.no_package => Vec::new(),
        None => compiler.package()?,
    };
    // Samples must work in a real project, so they may not know of the simulation.
    let package = released.clone().unwrap_or_else(|| workspace::root().join("csharp"));
    if !scripts.iter().all(|script| script.starts_with(&package)) {
        compiled.push(simulator.controls);
    }
    compiled.push(compiler.scripts("Assembly-CSharp", &scripts, &compiled)?);

    let mut scripting: Vec<_> =
        (PACKAGE_ASSEMBLIES.iter()).filter_map(|(name, _)| project.package_assembly(name)).collect();
    scripting.extend_from_slice(&compiled);

    let mut files = scripting.clone();
    files.extend(compiled.iter().map(|path| path.with_extension("pdb")));
    files.push(tools.unity.join("UnityEngine.dll"));
    for extension in ["dll", "exe"] {
        files.extend(workspace::files(&simulator.runtime, extension)?);
    }
    if has_bridge {
        let library = released.map(|package| Ok(package.join("Plugins/linux-x64/libstatebridge.so")));
        files.push(library.unwrap_or_else(|| cargo::library(options.release))?);
    }

    let out = path::absolute(&options.out)?;
    install(tools, &out, &files, &scripting)
        .with_context(|| format!("cannot write the player into {}", out.display()))?;
    Ok(out.join("player"))
}

fn install(tools: &Toolchain, out: &Path, files: &[PathBuf], scripting: &[PathBuf]) -> Result<()> {
    let managed = out.join(MANAGED);
    fs::create_dir_all(&managed)?;
    for file in files {
        let name = file.file_name().unwrap_or_default();
        replace(&managed.join(name), &fs::read(file)?, 0o644)?;
    }
    for extension in ["dll", "pdb", "so"] {
        for old in workspace::files(&managed, extension)? {
            if !files.iter().any(|file| file.file_name() == old.file_name()) {
                fs::remove_file(old)?;
            }
        }
    }

    let names: Vec<_> = scripting.iter().map(|path| workspace::stem(path)).collect();
    let list = managed.join("ScriptingAssemblies.txt");
    replace(&list, names.join("\n").as_bytes(), 0o644)?;

    let mono = tools.mono().display().to_string().replace('\'', r"'\''");
    let script = format!(
        "#!/bin/sh\nself=$(readlink -f -- \"$0\")\n\
         exec '{mono}' --debug \"${{self%/*}}/{MANAGED}/{ENGINE}\" \"$@\"\n"
    );
    replace(&out.join("player"), script.as_bytes(), 0o755)
}

/// Swaps a whole file in, which disturbs neither another build nor a player that has it open.
fn replace(path: &Path, contents: &[u8], mode: u32) -> Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    fs::set_permissions(&file, Permissions::from_mode(mode))?;
    Ok(file.into_temp_path().persist(path)?)
}
