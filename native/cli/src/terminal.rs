//! Standard output and standard error.

use serde::Serialize;
use std::io::{self, Write};

/// With `--json`, standard output carries JSON and nothing else, and text for people goes to standard error.
#[derive(Debug, Clone, Copy)]
pub struct Terminal {
    pub json: bool,
}

impl Terminal {
    /// Prints a command's result: `value` with `--json`, otherwise the lines that `text` makes.
    /// Returns false once nobody reads the output any more.
    pub fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> bool {
        let text = if self.json { serde_json::to_string(value).expect("results have string keys") } else { text() };
        write_lines(io::stdout().lock(), &text)
    }

    /// Prints progress, a warning or an error on standard error.
    pub fn note(&self, text: &str) {
        write_lines(io::stderr().lock(), text);
    }
}

fn write_lines(mut stream: impl Write, text: &str) -> bool {
    text.lines().try_for_each(|line| writeln!(stream, "{line}")).is_ok()
}
