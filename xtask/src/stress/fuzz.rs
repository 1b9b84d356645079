//! Runs the targets in `fuzz/` under libFuzzer and AddressSanitizer. What they learn stays in the cache for next time.

mod seeds;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::process::{Run, command};
use crate::{cache, cargo, workspace};

const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";
const PLATFORM: &str = "x86_64-unknown-linux-gnu";
const TARGETS: [&str; 4] = ["scenario", "selector", "request", "frame"];

/// Gives the fuzz crate the versions of the workspace, and returns its manifest.
fn manifest() -> Result<PathBuf> {
    let root = workspace::root();
    fs::copy(root.join("Cargo.lock"), root.join("fuzz/Cargo.lock"))?;
    Ok(root.join("fuzz/Cargo.toml"))
}

/// The fuzz crate is outside the workspace, where `--all` and `--workspace` do not reach.
pub fn lint(fix: bool) -> Result<()> {
    let manifest = manifest()?;
    let tool = |verb| {
        let mut tool = cargo::command();
        tool.args([verb, "--manifest-path"]).arg(&manifest);
        tool
    };
    tool("fmt").args((!fix).then_some("--check")).run()?;
    tool("clippy").args(["--no-default-features", "--target-dir=target", "--", "-D", "warnings"]).run()
}

pub fn run(seed: u64, seconds: u32) -> Result<()> {
    let folder = cache::entry("fuzz", (), |_| Ok(()))?;
    let programs = build(&folder.join("target"))?;
    let dictionary = folder.join("dictionary");
    fs::write(&dictionary, seeds::dictionary()?)?;
    let mut failed = Vec::new();
    println!(
        "| Target | Seconds | Runs | Edges from the start | Edges at the end | Result |\n|---|--:|--:|--:|--:|---|"
    );
    for target in TARGETS {
        let corpus = folder.join("corpus").join(target);
        fs::create_dir_all(&corpus)?;
        for (index, input) in seeds::inputs(target)?.iter().enumerate() {
            fs::write(corpus.join(format!("seed-{index}")), input)?;
        }
        let log = folder.join(format!("{target}.log"));
        let status = (command(programs.join(target)).arg(&corpus))
            .args(["-rss_limit_mb=1024", "-timeout=20", "-max_len=4096", "-print_final_stats=1"])
            .args([format!("-max_total_time={seconds}"), format!("-seed={seed}")])
            .arg(format!("-dict={}", dictionary.display()))
            .arg(format!("-artifact_prefix={}-", folder.join(target).display()))
            .stderr(File::create(&log)?)
            .status()?;
        let text = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let after = |label| text.split(label).skip(1).filter_map(|rest| rest.split_whitespace().next()).last();
        let [runs, first, last] =
            ["number_of_executed_units:", "INITED cov:", " cov:"].map(|label| after(label).unwrap_or("none"));
        let result = if status.success() { "no fault".into() } else { format!("see {}", log.display()) };
        println!("| `{target}` | {seconds} | {runs} | {first} | {last} | {result} |");
        failed.extend((!status.success()).then_some(target));
    }
    ensure!(failed.is_empty(), "these targets found a fault: {failed:?}");
    Ok(())
}

/// Returns the folder of the programs.
fn build(target_folder: &Path) -> Result<PathBuf> {
    let tool = cache::entry("cargo-fuzz", CARGO_FUZZ, |folder| {
        cargo::command().args(["install", CARGO_FUZZ, "--locked", "--debug", "--root"]).arg(folder).run()
    })?;
    manifest()?;
    let mut build = command(tool.join("bin/cargo-fuzz"));
    build.args(["build", "--debug-assertions", "--release", "--codegen-units=16", "--target", PLATFORM]);
    // Sanitizers are unstable, but stable Rust ships them.
    build.arg("--target-dir").arg(target_folder).env("RUSTC_BOOTSTRAP", "1").run()?;
    Ok(target_folder.join(PLATFORM).join("release"))
}
