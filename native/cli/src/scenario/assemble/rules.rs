//! The rules of a scenario, from all its files.

use std::mem;

use statebridge_protocol::Rule;
use statebridge_protocol::limits::RULES;

use super::Assembly;
use crate::scenario::diagnostic::Diagnostic;
use crate::scenario::document::Location;
use crate::scenario::keys;
use crate::scenario::reader::Reader;
use crate::scenario::schema::RuleSwitch;
use crate::scenario::tree::Node;
use crate::scenario::variables::Scope;

pub(super) fn rules_of(node: &Node) -> &[Node] {
    node.get("rules").map_or(&[], Node::items)
}

impl Assembly {
    /// Adds a file's rules, but for those that an earlier file gave or replaced by name.
    pub(super) fn add_rules(&mut self, root: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let earlier = self.loaded.scenario.rules.len();
        for node in rules_of(root) {
            if node.entry("off").is_some() {
                let RuleSwitch { name, off } = Reader::new(node, scope).read()?;
                self.switches.extend(off.then(|| node.location.clone()));
                self.loaded.rules_off.extend(off.then_some(name));
                continue;
            }
            scope.returned().take_awaited();
            let rule = Rule { source: Some(node.location.source()), ..Reader::new(node, scope).read()? };
            if let Some(name) = scope.returned().take_awaited() {
                return Err(node.location.error(format!("a rule holds for the whole run, so it cannot use `{name}`")));
            }
            keys::check_rule(&rule, node)?;
            let rules = &mut self.loaded.scenario.rules;
            let replaces = |other: &Rule| {
                if rule.name.is_some() { other.name == rule.name } else { is_unnamed_copy(other, &rule) }
            };
            if rules[..earlier].iter().any(replaces) {
                continue;
            } else if rules.len() == RULES {
                return Err(node.location.error(format!("at most {RULES} rules may be active at once")));
            }
            rules.push(rule);
            self.rule_spots.push(node.location.clone());
        }
        Ok(())
    }

    /// A misspelt name would leave the rule to close the very popup that is being tested.
    pub(super) fn switch_rules_off(&mut self) -> Result<(), Diagnostic> {
        let (rules, off) = (&mut self.loaded.scenario.rules, &self.loaded.rules_off);
        let names = || rules.iter().filter_map(|rule| rule.name.as_deref());
        if let Some((name, spot)) = off.iter().zip(&self.switches).find(|(name, _)| names().all(|it| it != *name)) {
            let error = spot.error(format!("there is no rule named `{name}` to switch off"));
            return Err(error.help("give the rule a `name` in statebridge.yaml").suggest(
                name,
                names(),
                "the rules are",
            ));
        }
        let all = mem::take(rules).into_iter().zip(mem::take(&mut self.rule_spots));
        (*rules, self.rule_spots) =
            all.filter(|(rule, _)| rule.name.as_ref().is_none_or(|it| !off.contains(it))).unzip();
        Ok(())
    }

    /// Finds the rule behind a flaw by arming each alone.
    pub(super) fn invalid_rule(&mut self) -> Option<Location> {
        let scenario = &mut self.loaded.scenario;
        let position = mem::take(&mut scenario.rules).into_iter().position(|rule| {
            scenario.rules = vec![rule];
            scenario.check([]).is_err()
        });
        position.map(|index| self.rule_spots[index].clone())
    }
}

fn is_unnamed_copy(original: &Rule, copy: &Rule) -> bool {
    original.action == copy.action && Rule { name: None, ..original.clone() }.is_same(copy)
}
