//! Loads a scenario: each of its examples, first without its secrets, and again once commands have returned.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::assemble::Assembly;
use super::diagnostic::Diagnostic;
use super::examples::{self, Example};
use super::loaded::Loaded;
use super::returned::Values;
use super::tree;
use super::variables::{Scope, SecretSource, Variables};

/// How a scenario was loaded, so that it can be again.
#[derive(Clone)]
pub struct Origin {
    /// A file, or for an opening the folder of its defaults.
    path: PathBuf,
    role: Role,
    /// Which of the examples it is.
    row: usize,
    variables: Variables,
    /// The text of each file at the first reading, since a file may be edited or removed during the run.
    files: BTreeMap<PathBuf, Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// One of a suite, where `skip` and `expect_failure` count.
    Test,
    /// Something else goes on where it ends.
    Start,
    /// It is played within another.
    Part,
    /// The defaults alone.
    Opening,
}

impl Origin {
    /// The scenario with what its commands have returned.
    pub fn load(&self, values: &Values) -> Result<Loaded, Diagnostic> {
        let scope = Scope::new(&self.variables, SecretSource::StandIn)?;
        scope.use_files(&self.files);
        let examples = self.examples(&scope)?;
        self.load_row(examples.get(self.row).map_or(&[], |it| &it.fields), values)
    }

    pub(super) fn new(path: &Path, role: Role, variables: &Variables) -> Self {
        Self { path: path.into(), role, row: 0, variables: variables.clone(), files: BTreeMap::new() }
    }

    /// The file is taken to have this text.
    pub(super) fn with_text(self, text: &str) -> Self {
        Self { files: [(self.path.clone(), Some(text.into()))].into(), ..self }
    }

    fn examples(&self, scope: &Scope) -> Result<Vec<Example>, Diagnostic> {
        if self.role == Role::Opening { Ok(Vec::new()) } else { examples::read(&self.path, scope) }
    }

    fn assemble(&self, scope: &Scope) -> Result<Loaded, Diagnostic> {
        let mut loaded = match self.role {
            Role::Opening => Assembly::opening(&self.path, scope)?,
            role => Loaded { file: self.path.clone(), ..Assembly::scenario(&self.path, role == Role::Part, scope)? },
        };
        if self.role != Role::Test {
            (loaded.about.skip, loaded.about.expect_failure) = (None, None);
        }
        let origin = (!loaded.layout.awaited.is_empty()).then(|| Self { files: scope.files(), ..self.clone() });
        Ok(Loaded { origin, ..loaded })
    }

    fn load_row(&self, fields: &[(String, tree::Node)], values: &Values) -> Result<Loaded, Diagnostic> {
        let read = |scope: &Scope| {
            scope.use_files(&self.files);
            scope.returned().values.replace(values.clone());
            self.assemble(&scope.with_fields(fields))
        };
        let (loaded, secrets) = with_secrets(&self.variables, read, |loaded| loaded.about.skip.is_none())?;
        Ok(Loaded { secrets, ..loaded })
    }

    /// `read` gives the scenario of one row.
    fn each_example(
        mut self,
        scope: &Scope,
        mut read: impl FnMut(&Self, &[(String, tree::Node)]) -> Result<Loaded, Diagnostic>,
    ) -> Result<Vec<Loaded>, Diagnostic> {
        let examples = self.examples(scope)?;
        let mut scenarios = for_each_example(&examples, |fields| read(&self, fields).inspect(|_| self.row += 1))?;
        examples::tell_apart(&mut scenarios, &examples);
        Ok(scenarios)
    }

    pub(super) fn load_all(self) -> Result<Vec<Loaded>, Diagnostic> {
        let scope = Scope::new(&self.variables, SecretSource::StandIn)?;
        self.each_example(&scope, |origin, fields| origin.load_row(fields, &Values::new()))
    }

    pub(super) fn load_only(self) -> Result<Loaded, Diagnostic> {
        let path = self.path.clone();
        let several =
            |_| Diagnostic::in_file(&path, format!("{} has `examples`, which only `run` plays", path.display()));
        <[_; 1]>::try_from(self.load_all()?).map(|[only]| only).map_err(several)
    }

    /// Reads every example with stand-ins for the secrets. Returns them, and the names from `--var` that any uses.
    pub(super) fn dry_run(self, scope: &Scope) -> Result<(Vec<Loaded>, BTreeSet<String>), Diagnostic> {
        let mut used = BTreeSet::new();
        let scenarios = self.each_example(scope, |origin, fields| {
            let own = scope.again(SecretSource::StandIn).with_fields(fields);
            origin.assemble(&own).inspect(|_| used.extend(own.used()))
        })?;
        Ok((scenarios, &used | &scope.used()))
    }
}

/// With no examples, `read` is called once, with no fields.
fn for_each_example<T>(
    examples: &[Example],
    mut read: impl FnMut(&[(String, tree::Node)]) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    if examples.is_empty() {
        return Ok(vec![read(&[])?]);
    }
    examples
        .iter()
        .map(|it| read(&it.fields).map_err(|error| error.note(format!("in the example at {}", it.location.source()))))
        .collect()
}

/// Reads with stand-ins first, so that `check` and a run find the same faults and no message can quote a secret.
/// Only then, if there are secrets and it `is_played`, reads again with their values.
pub(super) fn with_secrets<T>(
    variables: &Variables,
    read: impl Fn(&Scope) -> Result<T, Diagnostic>,
    is_played: impl Fn(&T) -> bool,
) -> Result<(T, Vec<String>), Diagnostic> {
    let dry_run = Scope::new(variables, SecretSource::StandIn)?;
    let value = read(&dry_run)?;
    if dry_run.secrets().is_empty() || !is_played(&value) {
        return Ok((value, Vec::new()));
    }
    let scope = dry_run.again(SecretSource::Environment);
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
