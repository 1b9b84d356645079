//! Lays a scenario out as a person would write it: one step or rule on a line.

use serde_json::{Map, Value, json};
use statebridge_protocol::{SCENARIO_VERSION, Scenario};

pub fn write(scenario: &Scenario, rules_off: &[String]) -> String {
    let switches = rules_off.iter().map(|name| json!({"name": name, "off": true}));
    let rules = Vec::from_iter(switches.chain(scenario.rules.iter().map(|rule| json!(rule))));
    let mut scenario = json!(Scenario { version: Some(SCENARIO_VERSION), ..scenario.clone() });
    if let Some(fields) = scenario.as_object_mut().filter(|_| !rules.is_empty()) {
        // The steps stay last.
        let steps = fields.shift_remove("steps");
        fields.extend([("rules".into(), rules.into()), ("steps".into(), steps.into())]);
    }
    block(scenario.as_object().unwrap_or(&Map::new())).into_iter().map(|line| line + "\n").collect()
}

/// A step as it is typed by itself.
pub fn one_line(step: &Value) -> String {
    match step.as_object().map(Vec::from_iter).as_deref() {
        Some([(verb, Value::Null)]) => (*verb).clone(),
        Some([(verb, argument)]) => format!("{verb}: {}", flow(argument)),
        _ => flow(step),
    }
}

fn block(fields: &Map<String, Value>) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, value) in fields {
        let nested = match (key.as_str(), value) {
            ("play", Value::Object(play)) => block(play),
            ("rules", Value::Array(rules)) if !rules.is_empty() => {
                rules.iter().map(|rule| format!("- {}", flow(rule))).collect()
            }
            ("steps", Value::Array(steps)) => steps.iter().filter_map(Value::as_object).flat_map(step).collect(),
            _ => {
                lines.push(format!("{key}: {}", flow(value)));
                continue;
            }
        };
        lines.push(format!("{key}:"));
        lines.extend(nested.into_iter().map(|line| format!("  {line}")));
    }
    lines
}

fn step(step: &Map<String, Value>) -> Vec<String> {
    match step.iter().next() {
        Some((verb, Value::Null)) if step.len() == 1 => vec![format!("- {verb}")],
        _ => (0..).zip(block(step)).map(|(row, line)| format!("{} {line}", if row == 0 { '-' } else { ' ' })).collect(),
    }
}

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            let fields: Vec<_> =
                fields.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value))).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        // Points are single precision, and would show the noise of their widening.
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(real) if real.fract() != 0.0 && f64::from(real as f32) == real => (real as f32).to_string(),
            Some(real) => real.to_string(),
            None => number.to_string(),
        },
        other => other.to_string(),
    }
}

/// Quoted unless YAML is sure to read it as this text.
fn scalar(text: &str) -> String {
    let is_word = ["true", "false", "null"].contains(&text.to_lowercase().as_str()) || text.parse::<f64>().is_ok();
    let is_plain = text.starts_with(char::is_alphanumeric)
        && !text.starts_with("0x")
        && !text.starts_with("0o")
        && !text.ends_with(' ')
        && text.chars().all(|character| character.is_alphanumeric() || " _/().-".contains(character));
    if is_plain && !is_word {
        return text.to_owned();
    }
    // JSON leaves these as they are, and YAML forbids them or takes them for line breaks.
    let escape = |character: char| match character {
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    json!(text).to_string().chars().map(escape).collect()
}
