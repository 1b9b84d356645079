//! Keeps secret text out of everything that leaves the game or the CLI.

use serde_json::Value;
use std::borrow::Cow;

pub const REDACTED: &str = "[secret]";

/// Keys whose values are words of the protocol, which a secret such as `pass` must not damage.
const PROTOCOL_WORDS: &[&str] = &[
    "jsonrpc", "method", "event", "status", "cause", "level", "role", "reason", "verb", "kind", "id", "parent", "png",
];
/// Keys under which the game or the user chooses every key and value.
const FREE_FORM: &[&str] = &["state", "values", "value"];

#[derive(Clone, Default)]
pub struct Secrets {
    /// Longest first, so that a secret which contains another is removed whole.
    spellings: Vec<String>,
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        // Messages quote text as JSON does, and text is trimmed before it is compared or shown.
        let quoted = Value::from(secret).to_string();
        for spelling in [secret, secret.trim(), &quoted[1..quoted.len() - 1]] {
            if !spelling.trim().is_empty() && !self.contains(spelling) {
                self.spellings.push(spelling.to_owned());
            }
        }
        self.spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    }

    /// How many spellings are searched for.
    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub fn contains(&self, secret: &str) -> bool {
        self.spellings.iter().any(|known| known == secret)
    }

    /// Whether `text` has a secret in it.
    pub fn appear_in(&self, text: &str) -> bool {
        self.spellings.iter().any(|secret| text.contains(secret))
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        fn without(text: &str, secrets: &[String]) -> String {
            match secrets.iter().position(|secret| text.contains(secret)) {
                None => text.to_owned(),
                Some(first) => {
                    let pieces = text.split(&secrets[first]).map(|piece| without(piece, &secrets[first + 1..]));
                    pieces.collect::<Vec<_>>().join(REDACTED)
                }
            }
        }
        if self.appear_in(text) { Cow::Owned(without(text, &self.spellings)) } else { Cow::Borrowed(text) }
    }

    /// Redacts a protocol message or result, leaving it readable as one.
    pub fn redact_json(&self, value: &mut Value) {
        if !self.is_empty() {
            self.redact_within(value, false);
        }
    }

    fn redact_within(&self, value: &mut Value, free_form: bool) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(redacted) = self.redact(text) {
                    *text = redacted;
                }
            }
            Value::Number(number) if free_form && self.spellings.contains(&number.to_string()) => {
                *value = REDACTED.into()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_within(item, free_form)),
            Value::Object(fields) if free_form => {
                for (key, mut field) in std::mem::take(fields) {
                    self.redact_within(&mut field, true);
                    fields.insert(self.redact(&key).into_owned(), field);
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields.iter_mut().filter(|(key, _)| !PROTOCOL_WORDS.contains(&key.as_str())) {
                    // An element's `value` is a number by schema, and stays one.
                    self.redact_within(field, FREE_FORM.contains(&key.as_str()) && !field.is_f64());
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn removes_secrets_but_not_protocol_words() {
        let mut secrets = Secrets::default();
        ["pass", "a\"b", "1234", "secret"].into_iter().for_each(|secret| secrets.add(secret));
        let mut message = json!({
            "status": "passed", "frame": 1234, "message": r#"typed "a\"b" and pass"#,
            "state": {"status": "pass", "pin": 1234, "user pass": true},
        });
        secrets.redact_json(&mut message);
        assert_eq!(
            message,
            json!({
                "status": "passed", "frame": 1234, "message": r#"typed "[secret]" and [secret]"#,
                "state": {"status": "[secret]", "pin": "[secret]", "user [secret]": true},
            })
        );
    }
}
