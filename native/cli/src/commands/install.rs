//! `statebridge install`: adds the package, the symbol and a first scenario to a Unity project.

use super::{Error, Exit};
use crate::project::{MANIFEST, Project, SCENARIOS, SETTINGS, symbols};
use crate::terminal::Terminal;
use serde_json::json;
use statebridge_package::{NAME, Package, Summary, VERSION, build_library, file_name};
use statebridge_protocol::{Status, home_folder};
use std::fs;
use std::path::{Path, PathBuf};

const FIRST_SCENARIO: &str = include_str!("../../templates/first.yaml");
const SKILL: &str = include_str!("../../../../bindings/skill/SKILL.md");

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds Assets and Packages
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The package to install [default: the one beside this program, or else one built from its source]
    #[arg(long, value_name = "TGZ")]
    package: Option<PathBuf>,
    /// Leave the scripting define symbols as they are
    #[arg(long)]
    no_symbol: bool,
    /// Also add the skill for coding agents to this folder of the project, such as .claude/skills
    #[arg(long, value_name = "DIR")]
    skill: Option<PathBuf>,
}

pub fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let project = Project::open(&args.project).map_err(Error::usage)?;
    let files = plan(&project, &args, terminal).map_err(Error::usage)?;
    let mut written = Vec::new();
    for (path, content) in files {
        if project.write(&path, &content).map_err(Error::usage)? {
            terminal.note(&format!("wrote {}", path.display()));
            written.push(path);
        }
    }
    terminal.result(&json!({"status": Status::Passed, "written": written}), || {
        let state = if written.is_empty() { "was installed already" } else { "is installed" };
        format!("StateBridge {state}. With the project open in Unity, run in its folder:\n  statebridge run {SCENARIOS} --launch editor")
    });
    Ok(Exit::Passed)
}

/// Everything is read and checked before anything is written. The project works after each file.
fn plan(project: &Project, args: &Args, terminal: Terminal) -> Result<Vec<(PathBuf, Vec<u8>)>, String> {
    let settings = (!args.no_symbol).then(|| Ok(symbols::add(&project.settings()?, symbols::BRIDGE)?));
    let settings = settings.transpose().map_err(|problem: String| {
        format!("{problem}; use --no-symbol, and set the symbol in Unity's Project Settings > StateBridge")
    })?;
    let mut files = Vec::new();
    let foreign = project.dependency().filter(|source| !source.starts_with(&format!("file:{NAME}-")));
    match (project.embedded_package(), foreign, &args.package) {
        (Some(folder), _, Some(_)) => {
            return Err(format!("Unity would go on using {}; move it away", folder.display()));
        }
        (Some(folder), ..) => terminal.note(&format!("keeping the package in {}", folder.display())),
        (None, Some(_), None) => {
            terminal.note(&format!("keeping the package that {MANIFEST} names; --package replaces it"))
        }
        (None, _, given) => {
            let (version, tarball) = find_package(given.as_deref(), terminal)?;
            let name = file_name(&version);
            files.push((Path::new("Packages").join(&name), tarball));
            files.push((MANIFEST.into(), project.manifest_with(&format!("file:{name}")).into_bytes()));
        }
    }
    files.extend(settings.map(|settings| (SETTINGS.into(), settings.into_bytes())));
    if !project.folder.join(SCENARIOS).exists() {
        files.push((Path::new(SCENARIOS).join("first.yaml"), FIRST_SCENARIO.into()));
    }
    files.extend(args.skill.iter().map(|skills| (skills.join("statebridge/SKILL.md"), SKILL.into())));
    Ok(files)
}

fn find_package(given: Option<&Path>, terminal: Terminal) -> Result<(String, Vec<u8>), String> {
    let beside = || Some(std::env::current_exe().ok()?.canonicalize().ok()?.with_file_name(file_name(VERSION)));
    let Some(file) = given.map(PathBuf::from).or_else(|| beside().filter(|file| file.is_file())) else {
        return Ok((VERSION.into(), build_package(terminal)?));
    };
    let read = fs::read(&file).and_then(|tarball| Ok((Summary::of_tarball(&tarball)?.version, tarball)));
    read.map_err(|error| format!("cannot install {}: {error}", file.display()))
}

/// `cargo install` keeps nothing but the program, and the checkout that it was built from.
fn build_package(terminal: Terminal) -> Result<Vec<u8>, String> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    if !Summary::of_folder(&checkout.join("csharp")).is_ok_and(|source| source.version == VERSION) {
        return Err(format!(
            "there is no {} beside this program, and the source that it was built from is gone; \
             name the package with --package, or repeat `cargo install` with --force",
            file_name(VERSION)
        ));
    }
    terminal.note("building the native library for this computer; a released package has those of every platform");
    let target = std::env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).or_else(|| Some(home_folder()?.join("build")));
    let target = target.and_then(|folder| std::path::absolute(folder).ok());
    let optimised = !cfg!(debug_assertions);
    build_library(&checkout, target.as_deref(), optimised)
        .and_then(|library| Package::with_libraries(&checkout, &[library])?.tarball(optimised))
        .map_err(|error| format!("cannot build the package: {error}"))
}
