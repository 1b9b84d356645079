//! Writes values into messages.

use serde_json::Value;

/// Writes a value on one line, much as a user would type it in a scenario.
pub fn inline(value: &impl serde::Serialize) -> String {
    // By way of text, since `to_value` would give an `f32` the digits of an `f64`.
    let json = serde_json::to_string(value).and_then(|text| serde_json::from_str(&text));
    json.as_ref().map(write).unwrap_or_default()
}

fn write(value: &Value) -> String {
    match value {
        Value::String(text) => {
            let plain = |c: char| c.is_alphanumeric() && !is_unseen(c) || "_/().-".contains(c);
            if !text.is_empty() && text.chars().all(plain) { text.clone() } else { quoted(text) }
        }
        Value::Array(items) => format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let fields: Vec<_> = fields.iter().map(|(key, value)| format!("{key}: {}", write(value))).collect();
            format!("{{{}}}", fields.join(", "))
        }
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// A JSON string. What would make two different texts look the same is escaped.
pub fn quoted(text: &str) -> String {
    let shown = |c: char| if is_unseen(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Value::from(text).to_string().chars().map(shown).collect()
}

/// Unusual spaces, characters of no width, and accents that are stored apart from their letters.
fn is_unseen(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{2000}'..='\u{200f}' | '\u{202f}')
        || matches!(character, '\u{2060}' | '\u{3099}' | '\u{309a}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_the_digits_that_were_typed() {
        assert_eq!(inline(&[0.2083_f32, 1.0]), "[0.2083, 1]");
    }

    #[test]
    fn texts_that_look_alike_are_written_differently() {
        assert_eq!(inline(&"Café"), "Café");
        assert_eq!(inline(&"Cafe\u{301}"), r#""Cafe\u0301""#);
        assert_eq!(inline(&["Iron\u{a0}Sword", "鉄 の\u{200b}剣"]), r#"["Iron\u00a0Sword", "鉄 の\u200b剣"]"#);
    }
}
