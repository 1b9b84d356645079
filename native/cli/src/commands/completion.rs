//! `statebridge schema` and `statebridge completions`: what an editor or a shell needs to offer the next word.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::{CommandLine, Error, Exit};
use crate::scenario::FileKind;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// The kind of file
    #[arg(default_value = "scenario")]
    kind: FileKind,
}

pub fn schema(args: SchemaArgs, terminal: Terminal) -> Result<Exit, Error> {
    let schema = args.kind.json_schema();
    terminal.result(&schema, || format!("{schema:#}"));
    Ok(Exit::Passed)
}

#[derive(clap::Args)]
pub struct ShellArgs {
    shell: Shell,
}

pub fn completions(args: ShellArgs, terminal: Terminal) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "statebridge", &mut script);
    if terminal.json {
        terminal.result(&json!({"script": String::from_utf8_lossy(&script)}), String::new);
    } else {
        // It has no text but this program's own, and escaping would break its syntax.
        std::io::Write::write_all(&mut std::io::stdout(), &script).ok();
    }
    Ok(Exit::Passed)
}
