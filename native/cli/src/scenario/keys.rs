//! Refuses key names that no game could know.

use statebridge_core::{is_key_name, key_names};
use statebridge_protocol::{Action, Condition, REDACTED, Rule};

use super::diagnostic::Diagnostic;
use super::tree::Node;

/// `node` is where the action was written.
pub fn check_action(action: &Action, node: &Node) -> Result<(), Diagnostic> {
    let spec = action.spec();
    spec.keys.iter().try_for_each(|name| check_name(name, node))?;
    spec.rules.iter().try_for_each(|rule| check_rule(rule, node))?;
    spec.condition.map_or(Ok(()), |condition| check_condition(condition, node))
}

pub fn check_rule(rule: &Rule, node: &Node) -> Result<(), Diagnostic> {
    rule.actions().try_for_each(|action| check_action(action, node))?;
    rule.when.iter().try_for_each(|when| check_condition(when, node))
}

fn check_condition(condition: &Condition, node: &Node) -> Result<(), Diagnostic> {
    let mut names = Vec::new();
    condition.walk(&mut |part| match part {
        Condition::ReadsKey(name) if name != "*" => names.push(name),
        _ => {}
    });
    names.into_iter().try_for_each(|name| check_name(name, node))
}

fn check_name(name: &str, node: &Node) -> Result<(), Diagnostic> {
    if is_key_name(name) || name.contains(REDACTED) || name.contains("${") {
        return Ok(());
    }
    let error = holding(node, name).unwrap_or(node).location.error(format!("there is no key `{name}`"));
    let help = "use the Input System's names, such as a, space, leftShift, f1, gamepad/buttonSouth or gamepad/dpad/up";
    if name.len() > 1 && name.contains('+') {
        return Err(error.help("list keys that are pressed together, as in [leftCtrl, z]"));
    }
    Err(error.help(help).suggest_near(name, &key_names().collect::<Vec<_>>()))
}

/// The first value with this text. There is none if a variable gave it.
fn holding<'a>(node: &'a Node, text: &str) -> Option<&'a Node> {
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    if node.text() == Some(text) { Some(node) } else { children.find_map(|child| holding(child, text)) }
}
