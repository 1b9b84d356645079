//! `${name}` and `${secret.NAME}`. They are filled in after parsing, so a value never becomes YAML.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use statebridge_protocol::REDACTED;

use super::diagnostic::Diagnostic;
use super::document::{Document, Location};
use super::returned::Returned;
use super::tree::{self, Node, Value};
use super::{limits, traps};

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Variables {
    /// Give ${NAME} a value; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    pub values: Vec<(String, String)>,
    /// Take variables from a YAML or JSON map; may be repeated
    #[arg(long = "vars", value_name = "FILE")]
    pub vars_files: Vec<PathBuf>,
    /// Set where an agent chooses or writes what is read.
    #[arg(skip)]
    pub confinement: Option<Confinement>,
}

/// What may be read on an agent's behalf.
#[derive(Debug, Clone)]
pub struct Confinement {
    /// The real path of the folder that included files must lie in.
    pub folder: PathBuf,
    /// The names of the secrets that the user allows.
    pub secrets: BTreeSet<String>,
}

/// The name of an environment variable, for a list of secrets.
pub fn secret_name(text: &str) -> Result<String, String> {
    // The text is not quoted, since it may be the value that was given by mistake.
    check_name(text).map(|()| text.into()).map_err(|_| "give only the name of the environment variable".into())
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    check_name(name)?;
    Ok((name.to_owned(), value.to_owned()))
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    if name.starts_with("secret.") {
        Err(format!("`{name}` cannot be defined: secrets come only from the environment"))
    } else if name.is_empty() || !name.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character))
    {
        Err(format!("`{name}` cannot name a variable: use letters, digits, `_`, `-` and `.`"))
    } else {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub enum SecretSource {
    Environment,
    /// Each secret reads as `[secret]`.
    StandIn,
    /// The caller could not keep a secret out of its output.
    Refused,
}

enum Definition {
    /// From `--var`, taken as it is.
    Literal(String),
    /// From a file, where it may use secrets and other variables.
    Written(Node),
    /// From an `include`, filled in where that stands.
    Argument { value: Filled, is_used: Cell<bool> },
}

/// What all the scopes of one load share.
struct LoadState {
    source: SecretSource,
    confinement: Option<Confinement>,
    secrets: RefCell<BTreeSet<String>>,
    /// The names from `--var` that were filled in.
    used: RefCell<BTreeSet<String>>,
    unset_secret: RefCell<Option<Diagnostic>>,
    spent_bytes: Cell<usize>,
    returned: Returned,
    files: Files,
}

/// Those that were asked for in any reading, with the text of each that could be read.
type Files = Rc<RefCell<BTreeMap<PathBuf, Option<Rc<Document>>>>>;

#[derive(Clone)]
pub struct Scope {
    /// The first layer that defines a name wins.
    layers: Vec<Rc<BTreeMap<String, Definition>>>,
    /// The `selectors` of files. The first to have a name wins.
    pub(super) selectors: Vec<Node>,
    /// How many named selectors are being expanded.
    pub(super) selector_depth: usize,
    load: Rc<LoadState>,
}

/// A scalar with its variables filled in.
#[derive(Clone)]
pub struct Filled {
    pub text: String,
    /// Whether it may be read as a number or a boolean. A lone `${name}` is as plain as its definition.
    pub plain: bool,
    /// The variables in it whose commands have not returned yet. They stand in the text as they were written.
    pub awaits: Vec<String>,
}

impl Filled {
    pub fn new(text: impl Into<String>, plain: bool) -> Self {
        Self { text: text.into(), plain, awaits: Vec::new() }
    }
}

impl LoadState {
    fn new(source: SecretSource, confinement: Option<Confinement>, files: Files) -> Rc<Self> {
        let (secrets, used, unset_secret, spent_bytes, returned) = Default::default();
        Rc::new(Self { source, confinement, secrets, used, unset_secret, spent_bytes, returned, files })
    }
}

impl Scope {
    pub fn new(variables: &Variables, source: SecretSource) -> Result<Self, Diagnostic> {
        let given = variables.values.iter().map(|(name, value)| (name.clone(), Definition::Literal(value.clone())));
        let load = LoadState::new(source, variables.confinement.clone(), Rc::default());
        let mut scope = Self { layers: vec![Rc::new(given.collect())], selectors: Vec::new(), selector_depth: 0, load };
        for path in variables.vars_files.iter().rev() {
            let root = tree::parse(Document::read(path)?)?;
            if !root.is_empty() {
                scope.layers.push(definitions(&root)?);
            }
        }
        Ok(scope)
    }

    /// The same variables, for a second reading.
    pub fn again(&self, source: SecretSource) -> Self {
        Self { load: LoadState::new(source, self.load.confinement.clone(), self.load.files.clone()), ..self.clone() }
    }

    /// A file is read once, however often it is included.
    pub fn read(&self, path: &Path) -> Result<Rc<Document>, Diagnostic> {
        let mut files = self.load.files.borrow_mut();
        let known = files.entry(path.into()).or_default();
        Ok(known.insert(known.clone().map_or_else(|| Document::read(path), Ok)?).clone())
    }

    /// What [`Self::read`] was asked for, and gave.
    pub fn files(&self) -> BTreeMap<PathBuf, Option<String>> {
        self.load
            .files
            .borrow()
            .iter()
            .map(|(path, it)| (path.clone(), it.as_ref().map(|it| it.text.clone())))
            .collect()
    }

    /// Has [`Self::read`] give what it gave another scope.
    pub fn use_files(&self, files: &BTreeMap<PathBuf, Option<String>>) {
        let documents =
            files.iter().map(|(path, text)| (path.clone(), text.as_ref().map(|text| Document::new(path, text))));
        self.load.files.borrow_mut().extend(documents);
    }

    pub fn returned(&self) -> &Returned {
        &self.load.returned
    }

    pub fn defines(&self, name: &str) -> bool {
        self.layers.iter().any(|layer| layer.contains_key(name))
    }

    /// Adds the `vars` and `selectors` of a scenario, if there is one, and of its defaults.
    pub fn with_files(&self, root: Option<&Node>, defaults: Option<&Node>) -> Result<Self, Diagnostic> {
        self.with_vars_of(root)?.with_vars_of(defaults)?.with_selectors_of(defaults)?.with_selectors_of(root)
    }

    /// Adds the `vars` of a file, which yield to all that this scope defines.
    pub fn with_vars_of(&self, root: Option<&Node>) -> Result<Self, Diagnostic> {
        let mut scope = self.clone();
        match root.and_then(|root| root.entry("vars")) {
            Some(entry) if entry.value.is_empty() => return Err(traps::empty(&entry.value, Some(entry))),
            Some(entry) => scope.layers.push(definitions(&entry.value)?),
            None => {}
        }
        Ok(scope)
    }

    /// Adds the fields of a row of `examples`, to which all that this scope defines yields.
    pub fn with_fields(&self, fields: &[(String, Node)]) -> Self {
        let mut scope = self.clone();
        scope.layers.insert(
            0,
            Rc::new(fields.iter().map(|(name, node)| (name.clone(), Definition::Written(node.clone()))).collect()),
        );
        scope
    }

    /// Adds the `vars` of an `include` or a `use`, to which all that this scope defines yields.
    pub fn with_arguments(&self, vars: Option<&Node>) -> Result<Self, Diagnostic> {
        let mut arguments = BTreeMap::new();
        for (name, node) in vars.map(fields).transpose()?.unwrap_or_default() {
            arguments.insert(name, Definition::Argument { value: self.fill(&node)?, is_used: Cell::new(false) });
        }
        let mut scope = self.clone();
        scope.layers.insert(0, Rc::new(arguments));
        Ok(scope)
    }

    /// Refuses any of the `vars` that made this scope which was never filled in. A misspelt one would leave `user` with
    /// its default.
    pub fn require_arguments_used(&self, vars: Option<&Node>, user: &str) -> Result<(), Diagnostic> {
        let is_used =
            |name| matches!(self.layers[0].get(name), Some(Definition::Argument { is_used, .. }) if is_used.get());
        let Some(unused) = vars.and_then(|vars| vars.entries().iter().find(|it| !is_used(&*it.key))) else {
            return Ok(());
        };
        let error = unused.key_spot.error(format!("nothing in `{user}` uses the variable `{}`", unused.key));
        Err(error.help("correct its name, or remove it"))
    }

    /// The names from `--var` that were filled in so far.
    pub fn used(&self) -> BTreeSet<String> {
        self.load.used.borrow().clone()
    }

    /// The names of the secrets in this scope's definitions.
    pub fn secrets_in_definitions(&self) -> impl Iterator<Item = String> {
        self.layers.iter().flat_map(|layer| layer.values()).flat_map(|definition| match definition {
            Definition::Written(node) => secrets_in(node),
            Definition::Literal(_) | Definition::Argument { .. } => Vec::new(),
        })
    }

    /// Whether a file may be included. One that is not there is judged by the nearest folder that is, so that the
    /// answer does not tell what exists elsewhere.
    pub fn may_include(&self, path: &Path) -> bool {
        self.load.confinement.as_ref().is_none_or(|confinement| {
            let path = Path::new(".").join(path);
            let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
            existing.and_then(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(&confinement.folder))
        })
    }

    pub fn secrets(&self) -> Vec<String> {
        self.load.secrets.borrow().iter().cloned().collect()
    }

    /// The one error of a reading with real secrets that is sure to quote none.
    pub fn unset_secret(&self) -> Option<Diagnostic> {
        self.load.unset_secret.take()
    }

    /// Counts work against [`limits::EXPANDED_BYTES`].
    pub fn spend(&self, bytes: usize, location: &Location) -> Result<(), Diagnostic> {
        self.load.spent_bytes.update(|spent| spent + bytes + limits::BYTES_PER_VALUE);
        if self.load.spent_bytes.get() <= limits::EXPANDED_BYTES {
            return Ok(());
        }
        let limit = limits::EXPANDED_BYTES >> 20;
        Err(location.error(format!("includes, aliases and variables expand to more than the limit of {limit} MiB")))
    }

    pub fn fill(&self, node: &Node) -> Result<Filled, Diagnostic> {
        self.fill_within(node, 0)
    }

    fn fill_within(&self, node: &Node, depth: usize) -> Result<Filled, Diagnostic> {
        let (whole, location) = (node.text().unwrap_or_default(), &node.location);
        self.spend(whole.len(), location)?;
        let mut filled = Filled::new("", node.is_plain());
        let mut rest = whole;
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                filled.text.extend([before, "${"]);
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}') else {
                return Err(location.error("`${` is not closed").help("for the characters themselves, write `$${`"));
            };
            let value = self.value_of(name.trim(), location, depth)?;
            self.spend(value.text.len(), location)?;
            filled.plain = value.plain && whole.len() == "${}".len() + name.len();
            filled.text.extend([before, &value.text]);
            filled.awaits.extend(value.awaits);
            rest = after;
        }
        filled.text.push_str(rest);
        Ok(filled)
    }

    fn value_of(&self, name: &str, location: &Location, depth: usize) -> Result<Filled, Diagnostic> {
        if let Some(name) = name.strip_prefix("secret.") {
            return self.secret(name, location).map(|text| Filled::new(text, false));
        }
        match self.layers.iter().find_map(|layer| layer.get(name)) {
            Some(Definition::Literal(text)) => {
                self.load.used.borrow_mut().insert(name.into());
                Ok(Filled::new(text, true))
            }
            Some(Definition::Argument { value, is_used }) => {
                is_used.set(true);
                value.awaits.iter().for_each(|name| self.returned().note_awaited(name));
                Ok(value.clone())
            }
            Some(Definition::Written(_)) if depth == limits::VARIABLE_DEPTH => Err(location.error(format!(
                "`{name}` is defined by itself, or through more than {} other variables",
                limits::VARIABLE_DEPTH
            ))),
            Some(Definition::Written(node)) => self.fill_within(node, depth + 1),
            None => {
                if let Some(value) = self.returned().fill(name) {
                    return value.map_err(|message| location.error(message));
                }
                let known: BTreeSet<&str> =
                    self.layers.iter().flat_map(|layer| layer.keys()).map(String::as_str).collect();
                let error = location.error(format!("the variable `{name}` is not defined"));
                let error = error.suggest(name, known, "the variables are");
                Err(error.note("define it under `vars` or with --var NAME=VALUE; for the characters `${`, write `$${`"))
            }
        }
    }

    fn secret(&self, name: &str, location: &Location) -> Result<String, Diagnostic> {
        check_name(name).map_err(|message| location.error(message))?;
        if self.load.confinement.as_ref().is_some_and(|confinement| !confinement.secrets.contains(name)) {
            return Err(location.error(format!("the secret `{name}` is not one that the user has named")).help(
                format!(
                    "only the user can allow it, by starting the server with `--secret {name}` or with \
                 `secrets: [{name}]` in statebridge.yaml"
                ),
            ));
        }
        let value = match self.load.source {
            SecretSource::Refused => return Err(location.error("a secret cannot be used here")),
            SecretSource::StandIn => REDACTED.to_owned(),
            // CI services hand an empty value to a job that may not see the secret.
            SecretSource::Environment => {
                std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(|| {
                    let error = location.error(format!("the secret `{name}` is not set"));
                    let error = error.help(format!("give the environment variable {name} a value"));
                    self.load.unset_secret.replace(Some(error.clone()));
                    error
                })?
            }
        };
        self.load.secrets.borrow_mut().insert(value.clone());
        Ok(value)
    }
}

/// The names of the secrets that are written in the values of a tree.
pub fn secrets_in(node: &Node) -> Vec<String> {
    let text = node.text().unwrap_or_default().replace("$${", "");
    let names = text.split("${").skip(1).filter_map(|rest| rest.split_once('}')?.0.trim().strip_prefix("secret."));
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    names.map(String::from).chain(children.flat_map(secrets_in)).collect()
}

fn definitions(node: &Node) -> Result<Rc<BTreeMap<String, Definition>>, Diagnostic> {
    Ok(Rc::new(fields(node)?.into_iter().map(|(name, node)| (name, Definition::Written(node))).collect()))
}

/// Reads a map of variables.
pub(super) fn fields(node: &Node) -> Result<Vec<(String, Node)>, Diagnostic> {
    let Value::Map(entries) = &node.value else {
        return Err(node
            .location
            .error("variables are a map of names and values")
            .help("write `name: value` for each"));
    };
    let define = |entry: &tree::Entry| {
        check_name(&entry.key).map_err(|message| entry.key_spot.error(message))?;
        match entry.value.value {
            Value::Scalar { .. } => Ok((entry.key.to_string(), entry.value.clone())),
            Value::Empty => Err(traps::empty(&entry.value, Some(entry))),
            _ => Err(entry.value.location.error("a variable holds one value, not a map or a list")),
        }
    };
    entries.iter().map(define).collect()
}
