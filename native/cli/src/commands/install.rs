//! `statebridge install`: adds the package, the symbol and a first scenario to a Unity project.

use super::{Error, Exit};
use crate::owned::{self, stamp};
use crate::project::package::{self, Choice};
use crate::project::{MANIFEST, Project, SCENARIOS, SETTINGS, symbols};
use crate::terminal::Terminal;
use serde_json::json;
use statebridge_protocol::Status;
use std::path::{Path, PathBuf};

pub(super) const FIRST_SCENARIO: &str = include_str!("../../templates/first.yaml");
pub(super) const SKILL_FILE: &str = "statebridge/SKILL.md";
const SKILL: &str = include_str!("../../../../bindings/skill/SKILL.md");
/// The checksum of the skill of the one release that did not stamp it.
const UNSTAMPED_SKILL: &str = "e14-9770eef8";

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
    let written = project.write_all(files).map_err(Error::usage)?;
    written.iter().for_each(|path| terminal.note(&format!("wrote {}", path.display())));
    terminal.result(&json!({"status": Status::Passed, "written": written}), || {
        let state = if written.is_empty() { "was installed already" } else { "is installed" };
        format!(
            "StateBridge {state}. In the project's folder, run:\n  statebridge run {SCENARIOS} --launch editor\n\
             While a platform has the symbol {}, its development builds hold the bridge and its release builds fail.\n\
             Take the symbol out for a release, in Project Settings > StateBridge.",
            symbols::BRIDGE
        )
    });
    Ok(Exit::Passed)
}

/// Everything is read and checked before anything is written. The project works after each file.
fn plan(project: &Project, args: &Args, terminal: Terminal) -> Result<Vec<(PathBuf, Vec<u8>)>, String> {
    let mut files = Vec::new();
    let with_symbol = |wanted: &dyn Fn(&str) -> bool| {
        let advice = "use --no-symbol, and set the symbol in Unity's Project Settings > StateBridge";
        let settings = project.settings().map_err(|problem| format!("{problem}; {advice}"))?;
        symbols::add(&settings, symbols::BRIDGE, wanted).map_err(|error| match error {
            symbols::Error::UnknownForm => format!("{error}; {advice}"),
            symbols::Error::Damaged { .. } => error.to_string(),
        })
    };
    (!args.no_symbol).then(|| with_symbol(&|_| true)).transpose()?;
    if project.folder.join(SCENARIOS).symlink_metadata().is_err() {
        files.push((Path::new(SCENARIOS).join("first.yaml"), FIRST_SCENARIO.into()));
    }
    files.extend(project.completion_files(&|text| terminal.note(text)));
    if let Some(skills) = &args.skill {
        files.push(skill(project, skills.join(SKILL_FILE))?);
    }
    // Last, as it may take a build.
    let (package, platforms) = match package::choose(project, args.package.as_deref(), &|text| terminal.note(text))? {
        Choice::Keep(reason) => {
            terminal.note(&reason);
            (Vec::new(), package::installed(project).ok().flatten().map(|summary| summary.platforms))
        }
        Choice::Install { name, tarball, platforms } => {
            let manifest = project.manifest_with(Some(&format!("file:{name}")))?.into_bytes();
            (vec![(Path::new("Packages").join(name), tarball), (MANIFEST.into(), manifest)], Some(platforms))
        }
    };
    if !args.no_symbol {
        // With the symbol and no library, an iOS build would not link.
        let is_served = |group: &str| platforms.as_ref().is_none_or(|platforms| symbols::is_served(group, platforms));
        for (group, _) in symbols::GROUPS.into_iter().filter(|(group, _)| !is_served(group)) {
            terminal.note(&format!("{group} gets no symbol, since this package has no library for it"));
        }
        files.insert(0, (SETTINGS.into(), with_symbol(&is_served)?.into_bytes()));
    }
    Ok([package, files].concat())
}

fn skill(project: &Project, path: PathBuf) -> Result<(PathBuf, Vec<u8>), String> {
    let (skill, file) = (stamp::with_unix_endings(SKILL.as_bytes()), project.folder.join(&path));
    let is_ours = |present: &[u8]| {
        let text = stamp::with_unix_endings(present);
        stamp::is_unedited_markup(present) || text == skill || owned::checksum(text.as_bytes()) == UNSTAMPED_SKILL
    };
    match owned::is_replaceable(&file, is_ours) {
        Ok(true) => Ok((path, stamp::markup(&skill).into_bytes())),
        Ok(false) => Err(owned::refusal(&file, "move it away, or leave out --skill").to_string()),
        Err(error) => Err(format!("cannot read {}: {error}", file.display())),
    }
}
