//! Reads scenario files and command-line arguments into the protocol's types.

mod assemble;
mod diagnostic;
mod document;
mod examples;
mod files;
mod json_schema;
mod keys;
mod limits;
mod loaded;
mod origin;
mod reader;
mod returned;
mod schema;
mod selectors;
mod traps;
mod tree;
mod variables;

pub use diagnostic::Diagnostic;
pub use files::{files, real};
pub use json_schema::FileKind;
pub use loaded::{About, Loaded};
pub use origin::Origin;
pub use returned::Values;
pub use schema::MOST_RETRIES;
pub use variables::{Confinement, Variables, secret_name};

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use assemble::Assembly;
use document::Document;
use origin::{Role, with_secrets};
use reader::Reader;
use schema::DefaultsFile;
use statebridge_protocol::{REDACTED, Saves, Scenario, Selector, Source, Step};
use statebridge_saves::Plan;
use variables::{Scope, SecretSource};

/// For a command that plays one scenario.
pub fn load(path: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    Origin::new(path, Role::Start, variables).load_only()
}

/// The same, without the `before` and `after` of the defaults.
pub fn load_part(path: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    Origin::new(path, Role::Part, variables).load_only()
}

/// The same, for a text in place of the file at `path`.
pub fn load_text(path: &Path, text: &str, variables: &Variables) -> Result<Loaded, Diagnostic> {
    Origin::new(path, Role::Part, variables).with_text(text).load(&Values::new())
}

/// What the nearest `statebridge.yaml` gives, with its `before` and `after` around a step that only waits for frames.
pub fn opening(folder: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    Origin::new(folder, Role::Opening, variables).load_only()
}

/// A scenario for each row of the file's `examples`, or else the one that it is. One that is skipped needs no secrets.
pub fn load_examples(path: &Path, variables: &Variables) -> Result<Vec<Loaded>, Diagnostic> {
    Origin::new(path, Role::Test, variables).load_all()
}

/// As [`load_examples`], for scenarios that are not to be played: `[secret]` stands in for each secret.
pub fn list_examples(path: &Path, variables: &Variables) -> Result<Vec<Loaded>, Diagnostic> {
    Ok(Origin::new(path, Role::Test, variables).dry_run(&Scope::new(variables, SecretSource::StandIn)?)?.0)
}

/// Validates a scenario without reading any secret, and returns its first example.
pub fn check(path: &Path, variables: &Variables) -> Result<Scenario, Diagnostic> {
    Ok(list_examples(path, variables)?.swap_remove(0).scenario)
}

/// The files that a scenario is made of, as far as it can be read.
pub fn sources(path: &Path, variables: &Variables) -> Vec<PathBuf> {
    let read = Scope::new(variables, SecretSource::StandIn).map(|scope| {
        Origin::new(path, Role::Test, variables).dry_run(&scope).ok();
        scope.files()
    });
    read.unwrap_or_default().into_keys().chain(variables.vars_files.iter().cloned()).chain([path.into()]).collect()
}

/// Refuses a `--var` that none of these scenarios uses. One that does not load is left for [`load`] to report.
pub fn require_used(files: &[PathBuf], variables: &Variables) -> Result<(), Diagnostic> {
    let mut unused: BTreeSet<_> = variables.values.iter().map(|(name, _)| name).collect();
    for path in files {
        if unused.is_empty() {
            break;
        }
        let scope = Scope::new(variables, SecretSource::StandIn)?;
        let Ok((_, used)) = Origin::new(path, Role::Test, variables).dry_run(&scope) else { return Ok(()) };
        unused.retain(|name| !used.contains(*name));
    }
    unused.first().map_or(Ok(()), |name| Err(unused_variable(name)))
}

/// As [`require_used`], for a step given on the command line, or for the defaults alone.
pub fn require_used_by_step(text: Option<&str>, variables: &Variables) -> Result<(), Diagnostic> {
    let scope = Scope::new(variables, SecretSource::StandIn)?;
    Assembly::defaults(Path::new("."), &scope)?;
    // Its `before` and `after` may need variables that only scenarios define.
    Assembly::opening(Path::new("."), &scope).ok();
    text.map(|text| read_step(Path::new("."), text, &scope)).transpose()?;
    let used = scope.used();
    let unused = variables.values.iter().find(|(name, _)| !used.contains(name));
    unused.map_or(Ok(()), |(name, _)| Err(unused_variable(name)))
}

fn unused_variable(name: &str) -> Diagnostic {
    Diagnostic::new(format!("nothing uses the variable `{name}`"))
        .help(format!("correct or remove `--var {name}=...`; a file given with --vars may hold unused variables"))
}

/// Finds what a launch would refuse in a scenario's `saves`, whatever the game.
pub fn check_saves(path: &Path, scenario: &Scenario) -> Result<(), Diagnostic> {
    // The value of a secret is not known here.
    let is_known = |saves: &&Saves| !saves.from.as_ref().is_some_and(|from| from.contains(REDACTED));
    let Some(Err(error)) = scenario.saves.as_ref().filter(is_known).map(Plan::new) else { return Ok(()) };
    let mut root = tree::parse(Document::read(path)?)?;
    if let Some(defaults) =
        files::defaults_file(root.location.document.folder())?.filter(|_| root.entry("saves").is_none())
    {
        root = tree::parse(Document::read(&defaults)?)?;
    }
    Err(root.entry("saves").map_or(&root.location, |entry| &entry.key_spot).error(error.to_string()))
}

/// What the nearest `statebridge.yaml` gives, as a scenario with no steps. `file` is empty if there is none.
pub fn defaults(folder: &Path, variables: &Variables) -> Result<Loaded, Diagnostic> {
    let (loaded, secrets) = with_secrets(variables, |scope| Assembly::defaults(folder, scope), |_| true)?;
    let scope = Scope::new(variables, SecretSource::StandIn)?;
    let mut named_secrets: BTreeSet<_> = scope.secrets_in_definitions().collect();
    if let Some(root) = assemble::open_defaults(folder, &scope)? {
        let file: DefaultsFile = Reader::new(&root, &scope.with_vars_of(Some(&root))?).read()?;
        named_secrets.extend(file.secrets.into_iter().map(|name| name.0).chain(variables::secrets_in(&root)));
    }
    Ok(Loaded { file: files::defaults_file(folder)?.unwrap_or_default(), secrets, named_secrets, ..loaded })
}

/// Reads a step given on the command line, with the variables and `numbers` of the working folder's defaults.
/// Returns it with the values of the secrets that it uses.
pub fn step(text: &str, variables: &Variables) -> Result<(Step, Vec<String>), Diagnostic> {
    step_in(Path::new("."), text, variables)
}

/// The same, with the defaults of this folder.
pub fn step_in(folder: &Path, text: &str, variables: &Variables) -> Result<(Step, Vec<String>), Diagnostic> {
    with_secrets(variables, |scope| read_step(folder, text, scope), |_| true)
}

fn read_step(folder: &Path, text: &str, scope: &Scope) -> Result<Step, Diagnostic> {
    let root = tree::parse(Document::argument(text))?;
    let defaults = assemble::open_defaults(folder, scope)?;
    let scope = scope.with_files(None, defaults.as_ref())?;
    let mut step: Step = Reader::new(&root, &scope).read()?;
    keys::check_action(&step.action, &root)?;
    if let Some(numbers) = defaults.as_ref().and_then(|root| root.get("numbers")).filter(|_| step.numbers.is_none()) {
        step.numbers = Some(Reader::new(numbers, &scope).read()?);
    }
    Ok(step)
}

/// Reads a selector given on the command line. All but a map or a quoted string is a path, taken as it is.
pub fn selector(text: &str) -> Result<Selector, Diagnostic> {
    selector_in(Path::new("."), text)
}

/// The same, with the named selectors of this folder's defaults.
pub fn selector_in(folder: &Path, text: &str) -> Result<Selector, Diagnostic> {
    if !text.trim_start().starts_with(['{', '"']) {
        return text.parse().map_err(Diagnostic::new);
    }
    let (root, scope) =
        (tree::parse(Document::argument(text))?, Scope::new(&Variables::default(), SecretSource::Refused)?);
    // A fault in the defaults need not stop a selector that takes nothing from them.
    let defaults = if text.contains("use") { assemble::open_defaults(folder, &scope)? } else { None };
    Reader::new(&root, &scope.with_files(None, defaults.as_ref())?).read()
}

/// The line that `source` points at, as the file is now, and the bytes of it from that column on.
pub(crate) fn source_line(source: &Source) -> Option<(String, Range<usize>)> {
    let document = Document::read(Some(Path::new(&source.file)).filter(|path| path.is_file())?).ok()?;
    let line = document.text.lines().nth(source.line.checked_sub(1)?)?.trim_end();
    let (start, _) = line.char_indices().nth(source.column.checked_sub(1)?)?;
    Some((line.to_owned(), start..line.len()))
}
