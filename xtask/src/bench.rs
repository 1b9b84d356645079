//! Measures StateBridge against its speed targets.

mod tutorial;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::test;
use crate::toolchain::Toolchain;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only these
    #[arg(value_enum)]
    only: Vec<Subject>,
    /// Measure an unoptimised build, which is quicker to make and slower to run
    #[arg(long)]
    debug: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Subject {
    /// Frames for each action of the tutorial, beside other drivers, and its speed under --turbo
    Tutorial,
    /// What a frame costs in a crowded scene, and the library's size and threads
    Cost,
    /// What single requests cost in that scene, and the longest frame of long work
    Requests,
    /// The gain from --jobs, the memory of --repeat, and the time to load 500 scenarios
    Suites,
    /// The time that a large report takes to open
    Report,
}

pub fn run(options: &Options) -> Result<()> {
    let tools = Toolchain::set_up()?;
    let release = !options.debug;
    let mut failed = Vec::new();
    for &subject in Subject::value_variants() {
        if options.only.is_empty() || options.only.contains(&subject) {
            let outcome = match subject {
                Subject::Tutorial => tutorial::run(&tools, release),
                Subject::Cost => test::measure(&tools, "tests/bench/bench_cost.py", release, &[]),
                Subject::Requests => test::measure(&tools, "tests/bench/bench_requests.py", release, &[]),
                Subject::Suites => test::measure(&tools, "tests/bench/bench_suites.py", release, &[]),
                Subject::Report => test::measure(&tools, "tests/bench/bench_report.py", release, &[]),
            };
            if let Err(error) = outcome {
                eprintln!("error: {error:#}");
                failed.push(subject);
            }
        }
    }
    ensure!(failed.is_empty(), "these benchmarks failed: {failed:?}");
    Ok(())
}
