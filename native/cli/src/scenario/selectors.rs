//! `selectors`, which names a selector once, and `use`, which stands for its keys.

use std::collections::BTreeSet;

use super::diagnostic::Diagnostic;
use super::tree::{Entry, Node, Value};
use super::variables::Scope;
use super::{limits, traps};

/// A map with `use`, as it would be written in full.
pub struct Expanded {
    /// Each with the scope in which it is read.
    pub entries: Vec<(Entry, Scope)>,
    /// For each `use`: the scope of its selector, its `vars`, and the selector's name.
    uses: Vec<(Scope, Option<Node>, String)>,
}

impl Scope {
    /// Adds the `selectors` of a file, to which all that this scope has yields.
    pub fn with_selectors_of(&self, root: Option<&Node>) -> Result<Self, Diagnostic> {
        let mut scope = self.clone();
        let Some(entry) = root.and_then(|root| root.entry("selectors")) else { return Ok(scope) };
        if !matches!(entry.value.value, Value::Map(_)) {
            let error = entry.value.location.error("`selectors` is a map of names and selectors");
            return Err(error.help("write `name: selector` for each, and {use: name} where it is wanted"));
        }
        for named in entry.value.entries() {
            match named.value.value {
                Value::Empty => return Err(traps::empty(&named.value, Some(named))),
                Value::List(_) => return Err(named.value.location.error("a selector is a path or a map, not a list")),
                Value::Scalar { .. } | Value::Map(_) => {}
            }
        }
        scope.selectors.insert(0, entry.value.clone());
        Ok(scope)
    }

    fn selector(&self, name: &str, node: &Node) -> Result<&Entry, Diagnostic> {
        if self.selector_depth == limits::SELECTOR_DEPTH {
            let most = limits::SELECTOR_DEPTH;
            return Err(node
                .location
                .error(format!("`{name}` uses itself, or more than {most} selectors within one another")));
        }
        self.selectors.iter().find_map(|named| named.entry(name)).ok_or_else(|| {
            let known = BTreeSet::from_iter(self.selectors.iter().flat_map(Node::entries).map(|it| &*it.key));
            let error = node.location.error(format!("there is no selector named `{name}`"));
            error.help("define it under `selectors`, here or in statebridge.yaml").suggest(
                name,
                known,
                "the selectors are",
            )
        })
    }
}

impl Expanded {
    /// The keys beside `use` are added to those of the named selector, and replace any of the same name.
    pub fn of(node: &Node, scope: &Scope) -> Result<Self, Diagnostic> {
        let own = node.entries().iter().map(|entry| (entry.clone(), scope.clone()));
        let Some(used) = node.entry("use") else { return Ok(Self { entries: own.collect(), uses: Vec::new() }) };
        if used.value.text().is_none() {
            return Err(used
                .key_spot
                .error("`use` takes the name of a selector")
                .help("give arguments in `vars`, beside it"));
        }
        let name = scope.fill(&used.value)?.text;
        let named = scope.selector(&name, &used.value)?;
        let mut inner = scope.with_arguments(node.get("vars"))?;
        inner.selector_depth += 1;
        let mut whole = Self::of(&named.value, &inner)?;
        if named.value.text().is_some() {
            whole.entries.push((Entry { key: "path".into(), ..named.clone() }, inner.clone()));
        }
        let overrides = Vec::from_iter(own.filter(|(entry, _)| !["use", "vars"].contains(&&*entry.key)));
        whole.entries.retain(|(entry, _)| overrides.iter().all(|(other, _)| other.key != entry.key));
        whole.entries.extend(overrides);
        whole.uses.push((inner, node.get("vars").cloned(), name));
        Ok(whole)
    }

    /// Once the entries have been read.
    pub fn require_arguments_used(&self) -> Result<(), Diagnostic> {
        self.uses.iter().try_for_each(|(scope, vars, name)| scope.require_arguments_used(vars.as_ref(), name))
    }
}
