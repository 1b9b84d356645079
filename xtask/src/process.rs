//! Runs other programs, and turns their failure into an error that names them.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::workspace;

pub trait Run {
    /// Runs to the end, sharing this terminal.
    fn run(&mut self) -> Result<()>;

    /// Runs to the end and returns standard output, which is shown only on failure.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let name = describe(self);
        let status = self.status().with_context(|| format!("cannot start {name}"))?;
        ensure!(status.success(), "{name} failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let name = describe(self);
        let output = self.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {name}"))?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(output.status.success(), "{name} failed\n{text}");
        Ok(text)
    }
}

/// A command that runs at the top of the checkout.
pub fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(workspace::root());
    command
}

fn describe(command: &Command) -> String {
    workspace::stem(Path::new(command.get_program()))
}
