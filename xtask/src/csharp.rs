//! One run of the C# compiler, cached by its inputs.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::process::Run;
use crate::toolchain::Toolchain;
use crate::{cache, workspace};

const ANALYZERS: &str = "Sdks/Microsoft.NET.Sdk/analyzers";

/// Seconds for which the compiler server stays warm after its last job.
const SERVER_IDLE: u32 = 60;

#[derive(Default)]
pub struct Compilation {
    /// The file to make: `Name.dll`, or `Name.exe` for a program.
    pub output: String,
    pub sources: Vec<PathBuf>,
    /// Assemblies in the cache, whose paths therefore stand for their contents.
    pub references: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    pub symbols: Vec<String>,
    /// Further compiler switches.
    pub switches: Vec<String>,
    /// Run the SDK's analyzers, and make every warning an error.
    pub strict: bool,
}

impl Compilation {
    /// Returns the path of the assembly. Its `.pdb` lies beside it.
    pub fn run(&self, tools: &Toolchain) -> Result<PathBuf> {
        let compiler = tools.sdk("Roslyn/bincore/csc.dll");
        let arguments = self.arguments(tools);
        let settings = self.strict.then(|| workspace::root().join(".editorconfig"));
        let contents = (self.sources.iter().chain(&self.resources).chain(&settings))
            .map(|path| fs::read(path).with_context(|| format!("cannot read {}", path.display())))
            .collect::<Result<Vec<_>>>()?;

        let name = format!("assemblies/{}", self.output);
        let folder = cache::entry(&name, (&compiler, &arguments, contents), |folder| {
            let response_file = folder.join("arguments.rsp");
            fs::write(&response_file, arguments.join("\n"))?;
            let warnings = tools
                .dotnet()
                .arg(&compiler)
                .args(["-noconfig", "-shared", &format!("-keepalive:{SERVER_IDLE}")])
                .arg(format!("-pathmap:\"{}\"=.", workspace::root().display()))
                .arg(format!("-out:\"{}\"", folder.join(&self.output).display()))
                .arg(format!("@{}", response_file.display()))
                .read()
                .with_context(|| format!("{} did not compile", self.output))?;
            eprint!("{warnings}");
            Ok(())
        })?;
        Ok(folder.join(&self.output))
    }

    fn arguments(&self, tools: &Toolchain) -> Vec<String> {
        let quoted = |switch: &str, path: &PathBuf| format!("{switch}\"{}\"", workspace::relative(path).display());
        let mut arguments: Vec<String> =
            "-nologo -nostdlib -deterministic -optimize -debug:portable".split(' ').map(String::from).collect();
        if self.output.ends_with(".dll") {
            arguments.push("-target:library".into());
        }
        if self.strict {
            let folder = tools.sdk(ANALYZERS);
            let rules = folder.join("build/config/analysislevel_10_recommended.globalconfig");
            arguments.extend(["-warnaserror", "-analyzerconfig:.editorconfig"].map(String::from));
            // CA1016 asks for an assembly version, which Unity gives to no assembly.
            arguments.push("-nowarn:CA1016".into());
            arguments.push(quoted("-analyzerconfig:", &rules));
            for name in ["NetAnalyzers", "CSharp.NetAnalyzers"] {
                let analyzer = folder.join(format!("Microsoft.CodeAnalysis.{name}.dll"));
                arguments.push(quoted("-analyzer:", &analyzer));
            }
        }
        arguments.extend(self.switches.iter().cloned());
        arguments.extend(self.symbols.iter().map(|name| format!("-define:{name}")));
        arguments.extend(self.references.iter().map(|path| quoted("-r:", path)));
        arguments.extend(self.resources.iter().map(|path| quoted("-res:", path)));
        arguments.extend(self.sources.iter().map(|path| quoted("", path)));
        arguments
    }
}
