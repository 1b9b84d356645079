//! Runs every formatter and linter, and reports all that fail.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::assemblies::{self, Compiler};
use crate::process::{Run, command};
use crate::project::{BRIDGE_SYMBOL, Project};
use crate::simulator::Simulator;
use crate::toolchain::{Toolchain, conda_environment_of};
use crate::{cargo, workspace};

const BIOME: &str = "biome=2.4.10";

#[derive(clap::Args)]
pub struct Options {
    /// Rewrite files where a tool knows how
    #[arg(long)]
    fix: bool,
    /// Run only these checks
    #[arg(value_enum)]
    only: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Check {
    Rustfmt,
    Clippy,
    Fuzzers,
    CsharpFormat,
    Analyzers,
    Ruff,
    Mypy,
    Biome,
    SetUps,
    Targets,
}

pub fn run(options: &Options) -> Result<()> {
    let tools = Toolchain::set_up()?;
    let mut failed = Vec::new();
    for &check in Check::value_variants() {
        if options.only.is_empty() || options.only.contains(&check) {
            eprintln!("Checking: {check:?}");
            if let Err(error) = run_check(check, &tools, options.fix) {
                eprintln!("error: {error:#}");
                failed.push(check);
            }
        }
    }
    ensure!(failed.is_empty(), "these checks failed: {failed:?}");
    Ok(())
}

fn run_check(check: Check, tools: &Toolchain, fix: bool) -> Result<()> {
    match check {
        Check::Rustfmt => rust_component("fmt", "rustfmt")?.arg("--all").args((!fix).then_some("--check")).run(),
        Check::Clippy => {
            rust_component("clippy", "clippy")?.args(["--workspace", "--all-targets", "--", "-D", "warnings"]).run()
        }
        Check::Fuzzers => crate::stress::fuzz::lint(fix),
        Check::CsharpFormat => ["csharp", "tests"].iter().try_for_each(|folder| {
            (tools.dotnet())
                .args(["format", "whitespace", "--folder", folder])
                .args((!fix).then_some("--verify-no-changes"))
                .run()
        }),
        Check::Analyzers => crate::editor::analyze(tools).and(analyze(tools)),
        Check::SetUps => crate::portability::set_ups(tools),
        Check::Targets => crate::cross::lint(),
        Check::Ruff => {
            let python = tools.python()?;
            let layout = (command(&python).args(["-m", "ruff", "format"])).args((!fix).then_some("--check")).run();
            let rules = (command(&python).args(["-m", "ruff", "check"])).args(fix.then_some("--fix")).run();
            rules.and(layout)
        }
        Check::Biome => {
            let prefix = conda_environment_of("biome", &[BIOME.into()], "to format and lint the pages' scripts")?;
            command(prefix.join("bin/biome"))
                .args(["check", "--error-on-warnings"])
                .args(fix.then_some("--write"))
                .run()
        }
        Check::Mypy => command(tools.python()?).args(["-m", "mypy", "bindings/python"]).run(),
    }
}

fn rust_component(verb: &str, component: &str) -> Result<std::process::Command> {
    let probe = cargo::command().args([verb, "--version"]).output()?;
    ensure!(probe.status.success(), "{component} is missing. Install it with:\n  rustup component add {component}");
    let mut command = cargo::command();
    command.arg(verb);
    Ok(command)
}

/// Compiles all the C# with the analyzers on: the player, the package, samples and test games.
fn analyze(tools: &Toolchain) -> Result<()> {
    let controls = Simulator::build(tools, true)?.controls;
    let bridged = Project::linux_player(&tools.unity)?;
    let mut plain = bridged.clone();
    plain.symbols.remove(BRIDGE_SYMBOL);
    let strict = |project| Compiler { tools, project, strict: true };
    package_and_samples(&strict(&plain))?;
    let compiler = strict(&bridged);
    let mut visible = package_and_samples(&compiler)?;
    visible.push(controls);

    let mut failures = 0;
    for game in workspace::children(&workspace::root().join("tests/games"))? {
        if !workspace::files(&game, "cs")?.is_empty()
            && let Err(error) = compile_folder(&compiler, game, &visible)
        {
            eprintln!("error: {error:#}");
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} test games have findings");
    Ok(())
}

fn package_and_samples(compiler: &Compiler) -> Result<Vec<PathBuf>> {
    let package = compiler.package()?;
    let mut all = package.clone();
    for sample in workspace::children(&workspace::root().join("csharp/Samples~"))? {
        if !workspace::files(&sample, "cs")?.is_empty() {
            all.push(compile_folder(compiler, sample, &package)?);
        }
    }
    Ok(all)
}

fn compile_folder(compiler: &Compiler, path: PathBuf, visible: &[PathBuf]) -> Result<PathBuf> {
    let name = workspace::relative(&path).to_string_lossy().replace(['/', '_'], ".");
    compiler.scripts(&name, &assemblies::player_scripts(&[path])?, visible)
}
