//! Writes a simulated player or Editor into a folder, with a script that starts it.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::toolchain::Toolchain;
use crate::workspace;

pub struct Layout {
    /// The name of the shell script.
    pub script: &'static str,
    /// The folder of the assemblies, from that of the script.
    pub managed: &'static str,
    /// The assembly that Mono runs.
    pub program: &'static str,
    pub mono_flags: &'static str,
}

impl Layout {
    /// Returns the path of the script. Of two `files` with one name, the later wins. The `scripting` ones are
    /// searched for start-up hooks.
    pub fn install(&self, tools: &Toolchain, out: &Path, files: &[PathBuf], scripting: &[PathBuf]) -> Result<PathBuf> {
        let out = path::absolute(out)?;
        let Self { script, managed, program, mono_flags } = self;
        let mono = tools.mono().display().to_string().replace('\'', r"'\''");
        let text = format!(
            "#!/bin/sh\nself=$(readlink -f -- \"$0\")\n\
             exec '{mono}' {mono_flags} \"${{self%/*}}/{managed}/{program}\" \"$@\"\n"
        );
        fill(&out.join(managed), files, scripting)
            .and_then(|()| replace(&out.join(script), text.as_bytes(), 0o755))
            .with_context(|| format!("cannot write the {script} into {}", out.display()))?;
        Ok(out.join(script))
    }
}

fn fill(managed: &Path, files: &[PathBuf], scripting: &[PathBuf]) -> Result<()> {
    fs::create_dir_all(managed)?;
    for file in files {
        let name = file.file_name().unwrap_or_default();
        replace(&managed.join(name), &fs::read(file)?, 0o644)?;
    }
    for extension in ["dll", "pdb", "so"] {
        for old in workspace::files(managed, extension)? {
            if !files.iter().any(|file| file.file_name() == old.file_name()) {
                fs::remove_file(old)?;
            }
        }
    }
    let names: Vec<_> = scripting.iter().map(|path| workspace::stem(path)).collect();
    replace(&managed.join("ScriptingAssemblies.txt"), names.join("\n").as_bytes(), 0o644)
}

/// Swaps a whole file in, which disturbs neither another build nor a player that has it open.
fn replace(path: &Path, contents: &[u8], mode: u32) -> Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    fs::set_permissions(&file, Permissions::from_mode(mode))?;
    Ok(file.into_temp_path().persist(path)?)
}
