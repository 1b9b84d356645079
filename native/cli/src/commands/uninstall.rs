//! `statebridge uninstall`: takes out of a Unity project what `install` put in, and keeps what the user made.

use super::install::{FIRST_SCENARIO, SKILL_FILE};
use super::{Error, Exit};
use crate::owned::stamp;
use crate::project::{MANIFEST, Project, SCENARIOS, SETTINGS, completion, symbols};
use crate::terminal::Terminal;
use serde_json::json;
use statebridge_package::{NAME, Package};
use statebridge_protocol::{Status, home_folder};
use statebridge_saves::{State, known_folders, status};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const SCRIPTS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds Assets and Packages
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Also remove the skill for coding agents from this folder of the project
    #[arg(long, value_name = "DIR")]
    skill: Option<PathBuf>,
}

pub fn run(args: Args, terminal: Terminal) -> Result<Exit, Error> {
    let project = Project::open(&args.project).map_err(Error::usage)?;
    if let Some(folder) = project.embedded_package() {
        return Err(Error::usage(format!("Unity would go on using {}; move it away first", folder.display())));
    }
    let known = home_folder().map(|home| known_folders(&home)).unwrap_or_default();
    if let Some(folder) = known.iter().find(|it| status(it).is_ok_and(|it| it.state == State::Pending)) {
        let advice = "first run `statebridge saves restore`, since a game without the package does not";
        return Err(Error::usage(format!("{} still holds a test's saves; {advice}", folder.display())));
    }
    let written = edits(&project).and_then(|files| project.write_all(files)).map_err(Error::usage)?;
    written.iter().for_each(|path| terminal.note(&format!("wrote {}", path.display())));

    let (removed, kept): (Vec<_>, Vec<_>) =
        installed_files(&project, &args).into_iter().partition(|(_, is_ours)| *is_ours);
    let [removed, kept] = [removed, kept].map(|files| Vec::from_iter(files.into_iter().map(|(path, _)| path)));
    for path in &removed {
        let file = project.folder.join(path);
        fs::remove_file(&file).map_err(|error| Error::usage(format!("cannot remove {}: {error}", file.display())))?;
        // It goes only if it is empty.
        file.parent().map(fs::remove_dir);
        terminal.note(&format!("removed {}", path.display()));
    }
    kept.iter().for_each(|path| terminal.note(&format!("keeping {}, which was changed", path.display())));

    let users = scripts_that_use_it(&project.folder);
    let result = json!({"status": Status::Passed, "written": written, "removed": removed, "still_used_by": users});
    terminal.result(&result, || {
        let state = if written.is_empty() && removed.is_empty() { "was not installed" } else { "is uninstalled" };
        let listed: String = users.iter().take(SCRIPTS_SHOWN).map(|path| format!("\n  {}", path.display())).collect();
        match users.len() {
            0 => format!("StateBridge {state}."),
            count => format!("StateBridge {state}. Scripts that name it, and may no longer compile: {count}{listed}"),
        }
    });
    Ok(Exit::Passed)
}

/// The symbols go first, so that the project works after each file.
fn edits(project: &Project) -> Result<Vec<(PathBuf, Vec<u8>)>, String> {
    let mut files = Vec::new();
    let bytes = fs::read(project.folder.join(SETTINGS)).unwrap_or_default();
    if memchr::memmem::find(&bytes, symbols::BRIDGE.as_bytes()).is_some() {
        let advice =
            |why: String| format!("{why}; first take the symbol out in Unity's Project Settings > StateBridge");
        let without = |settings: String, symbol| symbols::remove(&settings, symbol).map_err(|error| error.to_string());
        let settings =
            project.settings().and_then(|it| [symbols::BRIDGE, symbols::IN_RELEASE].into_iter().try_fold(it, without));
        files.push((SETTINGS.into(), settings.map_err(advice)?.into_bytes()));
    }
    files.push((MANIFEST.into(), project.manifest_with(None)?.into_bytes()));
    files.extend(project.vs_code_settings(false).filter(|(_, settings)| !completion::is_blank(settings)));
    Ok(files)
}

/// Each with whether it is still as `install` wrote it.
fn installed_files(project: &Project, args: &Args) -> Vec<(PathBuf, bool)> {
    let judge = |path: PathBuf, is_ours: fn(&[u8]) -> bool| {
        fs::read(project.folder.join(&path)).ok().map(|content| (path, is_ours(&content)))
    };
    let is_tarball = |name: &str| name.starts_with(&format!("{NAME}-")) && name.ends_with(".tgz");
    let packages = project.folder.join("Packages").read_dir().into_iter().flatten().flatten();
    let tarballs = packages.map(|entry| entry.file_name()).filter(|name| name.to_str().is_some_and(is_tarball));
    let first =
        |content: &[u8]| stamp::with_unix_endings(content) == stamp::with_unix_endings(FIRST_SCENARIO.as_bytes());
    (tarballs.filter_map(|name| judge(Path::new("Packages").join(name), Package::is_as_packed)))
        .chain(completion::schema_files().into_iter().filter_map(|file| judge(file, stamp::is_unedited_json)))
        .chain(
            project
                .vs_code_settings(false)
                .filter(|(_, settings)| completion::is_blank(settings))
                .map(|(file, _)| (file, true)),
        )
        .chain(judge(Path::new(SCENARIOS).join("first.yaml"), first))
        .chain(args.skill.as_ref().and_then(|skills| judge(skills.join(SKILL_FILE), stamp::is_unedited_markup)))
        .collect()
}

fn scripts_that_use_it(project: &Path) -> Vec<PathBuf> {
    let files = WalkDir::new(project.join("Assets")).sort_by_file_name().into_iter().flatten().map(|it| it.into_path());
    let names_it = |path: &PathBuf| fs::read(path).is_ok_and(|it| memchr::memmem::find(&it, b"StateBridge").is_some());
    let users = files.filter(|path| crate::build::has_extension(path, &["cs", "asmdef"])).filter(names_it);
    users.filter_map(|path| Some(path.strip_prefix(project).ok()?.to_owned())).collect()
}
