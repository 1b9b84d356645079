//! The JSON Schemas that editors complete and check files with.
//!
//! The derived ones describe values as the game gets them. A file may be looser: any scalar can be text, a number or a
//! boolean can be quoted, a variable can stand for any scalar, and a selector can be named.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::schema::{DefaultsFile, RuleSwitch, ScenarioFile};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FileKind {
    Scenario,
    /// statebridge.yaml
    Defaults,
}

impl FileKind {
    pub fn json_schema(self) -> Value {
        match self {
            Self::Scenario => describe::<ScenarioFile>(json!({"type": "array", "items": named("Step")})),
            Self::Defaults => describe::<DefaultsFile>(json!({"type": "null"})),
        }
    }
}

fn named(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

/// The file is an `F`, or has the `other_form`.
fn describe<F: JsonSchema>(other_form: Value) -> Value {
    let mut generator = SchemaGenerator::default();
    let (file, switch) = (F::json_schema(&mut generator), generator.subschema_for::<RuleSwitch>());
    let mut definitions = Value::from(generator.take_definitions(true));
    definitions["Rule"] = json!({"anyOf": [definitions["Rule"].take(), switch]});
    let selector = &mut definitions["SelectorFields"]["properties"];
    selector["use"] = json!({"description": "The keys of the selector of this name.", "type": "string"});
    selector["vars"] =
        json!({"description": "Arguments for `use`.", "type": "object", "additionalProperties": {"type": "string"}});
    add_keys(&mut definitions, "Click", &["SelectorFields", "AtPlace", "PointIn", "LinkIn"], "button", "Button");
    add_keys(&mut definitions, "ScrollTo", &["SelectorFields"], "in", "Selector");

    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "anyOf": [file, other_form],
        "$defs": definitions,
    });
    loosen(&mut schema);
    schema
}

/// Lets `whole` also be one of the `forms` with one more key.
fn add_keys(definitions: &mut Value, whole: &str, forms: &[&str], key: &str, value: &str) {
    for form in forms {
        let mut form = definitions[*form].clone();
        form["properties"][key] = named(value);
        definitions[whole]["anyOf"].as_array_mut().into_iter().for_each(|all| all.push(form.clone()));
    }
}

/// Widens each scalar type in place.
fn loosen(schema: &mut Value) {
    for key in ["properties", "$defs"] {
        schema
            .get_mut(key)
            .and_then(Value::as_object_mut)
            .into_iter()
            .flat_map(|all| all.values_mut())
            .for_each(loosen);
    }
    for key in ["items", "additionalProperties"] {
        schema.get_mut(key).into_iter().for_each(loosen);
    }
    let Some(fields) = schema.as_object_mut() else { return };
    // An editor would offer to write it, and `check` refuses `null`.
    fields.shift_remove("default");
    if let Some(mut forms) = fields.shift_remove("oneOf").or_else(|| fields.shift_remove("anyOf")) {
        forms.as_array_mut().into_iter().flatten().for_each(loosen);
        fields.insert("anyOf".into(), forms);
    }
    let types = fields.get("type").cloned().unwrap_or_default();
    let is = |name: &str| types == name || types.as_array().is_some_and(|all| all.contains(&name.into()));
    let text = if fields.contains_key("enum") || fields.contains_key("const") {
        r"\$\{"
    } else if is("boolean") {
        r"\$\{|^\s*([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff])\s*$"
    } else if is("integer") || is("number") {
        r"\$\{|^\s*[-+]?[0-9.][0-9.eE+-]*\s*$"
    } else if is("string") {
        fields.shift_remove("pattern");
        return drop(fields.insert("type".into(), json!(["string", "number", "boolean", "null"])));
    } else {
        return;
    };
    let description = fields.shift_remove("description");
    *schema = json!({"anyOf": [schema, {"type": "string", "pattern": text}]});
    description.into_iter().for_each(|description| schema["description"] = description);
}
