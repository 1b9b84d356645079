//! Reads scenario files and command-line arguments into the protocol's types.

mod assemble;
mod diagnostic;
mod document;
mod files;
mod limits;
mod reader;
mod schema;
mod traps;
mod tree;
mod variables;

pub use diagnostic::Diagnostic;
pub use files::files;
pub use variables::Variables;

use assemble::Assembly;
use document::Document;
use reader::Reader;
use statebridge_protocol::{Scenario, Selector, Source, Step};
use std::ops::Range;
use std::path::{Path, PathBuf};
use variables::{Scope, SecretSource};

/// A scenario that is ready to run: defaults merged, includes expanded, variables and sources filled in.
#[derive(Clone)]
pub struct Loaded {
    pub file: PathBuf,
    pub scenario: Scenario,
    /// The values of the secrets that it uses.
    pub secrets: Vec<String>,
}

pub fn load(path: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    let (scenario, secrets) = with_secrets(variables, |scope| Assembly::scenario(path, scope))?;
    Ok(Loaded { file: path.to_owned(), scenario, secrets })
}

/// Validates a scenario without reading any secret. `[secret]` stands in for each.
pub fn check(path: &Path, variables: &Variables) -> Result<Scenario, Diagnostic> {
    Assembly::scenario(path, &Scope::new(variables, SecretSource::StandIn)?)
}

/// What the nearest `statebridge.yaml` gives, as a scenario with no steps. `file` is empty if there is none.
pub fn defaults(folder: &Path) -> Result<Loaded, Diagnostic> {
    defaults_with(folder, &Variables::default())
}

/// As [`defaults`], for a command that takes variables.
pub fn defaults_with(folder: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    let (scenario, secrets) = with_secrets(variables, |scope| Assembly::defaults(folder, scope))?;
    Ok(Loaded { file: files::defaults_file(folder).unwrap_or_default(), scenario, secrets })
}

/// Reads a step given on the command line, with the variables of the working folder's defaults.
/// Returns it with the values of the secrets that it uses.
pub fn step(text: &str, variables: &Variables) -> Result<(Step, Vec<String>), Diagnostic> {
    let root = tree::parse(Document::argument(text))?;
    with_secrets(variables, |scope| {
        let defaults = assemble::open_defaults(Path::new("."), scope)?;
        Reader::new(&root, &scope.with_vars_of(defaults.as_ref())?).read()
    })
}

/// Reads a selector given on the command line. All but a map or a quoted string is a path, taken as it is.
pub fn selector(text: &str) -> Result<Selector, Diagnostic> {
    if text.trim_start().starts_with(['{', '"']) {
        let root = tree::parse(Document::argument(text))?;
        Reader::new(&root, &Scope::new(&Variables::default(), SecretSource::Refused)?).read()
    } else {
        text.parse().map_err(Diagnostic::new)
    }
}

/// The line that `source` points at, as the file is now, and the bytes of it from that column on.
pub(crate) fn source_line(source: &Source) -> Option<(String, Range<usize>)> {
    let document = Document::read(Some(Path::new(&source.file)).filter(|path| path.is_file())?).ok()?;
    let line = document.text.lines().nth(source.line.checked_sub(1)?)?.trim_end();
    let (start, _) = line.char_indices().nth(source.column.checked_sub(1)?)?;
    Some((line.to_owned(), start..line.len()))
}

/// Reads with stand-ins first, so that `check` and a run find the same faults and no message can quote a secret.
/// Only then, if there are secrets, reads again with their values.
fn with_secrets<T>(
    variables: &Variables,
    read: impl Fn(&Scope) -> Result<T, Diagnostic>,
) -> Result<(T, Vec<String>), Diagnostic> {
    let rehearsal = Scope::new(variables, SecretSource::StandIn)?;
    let value = read(&rehearsal)?;
    if rehearsal.secrets().is_empty() {
        return Ok((value, Vec::new()));
    }
    let scope = rehearsal.again(SecretSource::Environment);
    match read(&scope) {
        Ok(value) => Ok((value, scope.secrets())),
        Err(diagnostic) => Err(scope.unset_secret().unwrap_or_else(|| {
            diagnostic.reworded(
                "the value of a secret cannot be used here",
                "the reason is not shown, as it would quote the secret",
            )
        })),
    }
}
