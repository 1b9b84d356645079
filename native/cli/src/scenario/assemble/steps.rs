//! The steps of a scenario, with its includes expanded.

use std::path::Path;

use statebridge_protocol::limits::STEPS;
use statebridge_protocol::{Action, Step};

use super::rules::rules_of;
use super::{Assembly, open};
use crate::scenario::diagnostic::Diagnostic;
use crate::scenario::document::Location;
use crate::scenario::reader::Reader;
use crate::scenario::schema::{self, ScenarioFile};
use crate::scenario::tree::Node;
use crate::scenario::variables::{Scope, check_name};
use crate::scenario::{files, keys, limits};

pub(super) struct WrittenStep {
    pub step: Step,
    pub location: Option<Location>,
    /// In the order of reading.
    pub number: usize,
    /// A variable in it whose command has not returned yet.
    pub awaited: Option<String>,
}

impl Assembly {
    pub(super) fn push(&mut self, step: Step, location: Option<Location>, awaited: Option<String>) {
        self.steps.push(WrittenStep { step, location, number: self.count, awaited });
        self.count += 1;
    }

    pub(super) fn add_before(&mut self, root: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        self.add_titled("before", root, scope)
    }

    pub(super) fn add_after(&mut self, root: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let (first, kept) = (self.steps.len(), scope.returned().steps.borrow().clone());
        self.add_titled("after", root, scope)?;
        // They are played later than the steps that are read next.
        scope.returned().steps.replace(kept);
        self.after.extend(Some(self.steps.split_off(first)).filter(|list| !list.is_empty()));
        Ok(())
    }

    fn add_titled(&mut self, key: &str, root: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let first = self.steps.len();
        root.get(key).map_or(Ok(()), |list| self.add_steps(list, scope))?;
        self.steps[first..].iter_mut().for_each(|it| it.step.name = Some(format!("{key}: {}", it.step.title())));
        Ok(())
    }

    pub(super) fn add_steps(&mut self, list: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let path = &list.location.document.path;
        self.open_files.push((files::real(path), path.clone()));
        for node in list.items() {
            scope.returned().take_awaited();
            let mut step = Step { source: Some(node.location.source()), ..Reader::new(node, scope).read()? };
            keys::check_action(&step.action, node)?;
            if let Action::Include(include) = &step.action {
                self.include(include.file(), &step, node.get("include").unwrap_or(node), scope)?;
                continue;
            }
            if let (Action::Play(play), Some(node)) = (&mut step.action, node.get("play")) {
                for (rule, node) in play.rules.iter_mut().zip(rules_of(node)) {
                    rule.source = Some(node.location.source());
                }
            }
            if self.count == STEPS {
                return Err(node
                    .location
                    .error(format!("a scenario may have at most {STEPS} steps, includes expanded")));
            }
            if let Some(name) = step.action.spec().call.and_then(|call| call.variable.as_ref()) {
                check_variable(name, scope)
                    .map_err(|message| node.location.error(message).help("choose another name"))?;
                scope.returned().steps.borrow_mut().insert(name.clone(), self.count);
            }
            self.push(step, Some(node.location.clone()), scope.returned().take_awaited());
        }
        self.open_files.pop();
        Ok(())
    }

    fn include(&mut self, name: &str, step: &Step, node: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let path = files::beside(&node.location.document, name);
        if !scope.may_include(&path) {
            return Err(node.location.error(format!("`{name}` is outside the working folder")));
        }
        let real = files::real(&path);
        if let Some(first) = self.open_files.iter().position(|(open, _)| *open == real) {
            let cycle = self.open_files[first..].iter().map(|(_, shown)| shown).chain([&path]);
            let cycle: Vec<_> = cycle.map(|path| path.display().to_string()).collect();
            return Err(node.location.error("a file cannot include itself").note(cycle.join(" includes ")));
        }
        if self.open_files.len() > limits::INCLUDE_DEPTH {
            let most = limits::INCLUDE_DEPTH;
            return Err(node.location.error(format!("includes are nested deeper than the limit of {most}")));
        }
        let first = self.steps.len();
        let inner = scope.with_arguments(node.get("vars"))?;
        self.add_file(&path, &inner).map_err(|error| match error.has_position() {
            true => error.note(format!("included from {}", node.location.source())),
            false => error.or_at(&node.location),
        })?;
        inner.require_arguments_used(node.get("vars"), name)?;
        for WrittenStep { step: included, .. } in &mut self.steps[first..] {
            included.timeout = included.timeout.or(step.timeout);
            included.numbers = included.numbers.take().or(step.numbers.clone());
            included.budget = included.budget.or(step.budget);
            included.optional |= step.optional;
            if let Some(name) = &step.name {
                scope.spend(name.len(), &node.location)?;
                included.name = Some(format!("{name}: {}", included.title()));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, scope: &Scope) -> Result<(), Diagnostic> {
        let root = open(path, scope)?;
        let scope = &scope.with_vars_of(Some(&root))?.with_selectors_of(Some(&root))?;
        let file = ScenarioFile::read(&root, scope)?;
        self.check_agreement(&file, &root)?;
        self.add_rules(&root, scope)?;
        let (first, first_list) = (self.steps.len(), self.after.len());
        self.add_before(&root, scope)?;
        self.add_steps(schema::steps_of(&root), scope)?;
        let of_parts = self.after.split_off(first_list);
        self.add_after(&root, scope)?;
        self.after.extend(of_parts);
        for WrittenStep { step, .. } in
            self.steps[first..].iter_mut().chain(self.after[first_list..].iter_mut().flatten())
        {
            step.timeout = step.timeout.or(file.timeout);
            step.numbers = step.numbers.take().or(file.numbers.clone());
        }
        Ok(())
    }
}

fn check_variable(name: &str, scope: &Scope) -> Result<(), String> {
    check_name(name)?;
    if name.contains('.') {
        Err(format!("`{name}` cannot follow `as`, since a dot picks a field of the value"))
    } else if scope.defines(name) {
        Err(format!("`{name}` is a variable already, so `as` cannot give it a value"))
    } else {
        Ok(())
    }
}
