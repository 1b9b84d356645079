//! Inputs and words for the fuzzers to start from, made of the checkout's scenarios, tests, docs and schemas.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use crate::workspace;

/// What the schemas do not show.
const SYNTAX: &[&str] = &[
    "${a}",
    "${secret.A}",
    "$${",
    "vars: ",
    "&a ",
    "*a",
    "\n  - ",
    ": ",
    " #",
    "|\n",
    "---\n",
    "\n--- b.yaml\n",
    "//",
    "(a|b)",
    "{9,99}",
    "1e308",
    "-1",
    "0f",
    "s real",
    "18446744073709551615",
    "4294967296",
    "null",
    "true",
    "<b>",
    "語",
    "：",
    "\u{a0}",
    "\u{feff}",
    "\\ud800",
];

fn read(path: &str) -> Result<String> {
    Ok(fs::read_to_string(workspace::root().join(path))?)
}

fn read_all(folder: &str, extension: &str) -> Result<Vec<String>> {
    let files = workspace::files(&workspace::root().join(folder), extension)?;
    files.into_iter().map(|file| Ok(fs::read_to_string(file)?)).collect()
}

fn port_schema() -> Result<Value> {
    Ok(serde_json::from_str(&read("bindings/schemas/port.schema.json")?)?)
}

/// `value` and all that is within it.
fn parts(value: &Value) -> Vec<&Value> {
    let items = value.as_array().into_iter().flatten();
    let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
    items.chain(fields).flat_map(parts).chain([value]).collect()
}

/// Every method, key and fixed word of the protocol, in libFuzzer's format.
pub fn dictionary() -> Result<String> {
    let schema = port_schema()?;
    let mut words: BTreeSet<String> = SYNTAX.iter().map(|&word| word.into()).collect();
    for part in parts(&schema) {
        let keys = ["methods", "properties"].into_iter().filter_map(|key| part[key].as_object());
        words.extend(keys.flat_map(|keys| keys.keys()).flat_map(|key| [key.clone(), format!("\"{key}\":1,")]));
        let fixed = parts(&part["enum"]).into_iter().chain([&part["const"]]);
        words.extend(fixed.filter_map(Value::as_str).map(String::from));
    }
    let escaped = |word: &String| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    Ok(words.iter().map(|word| format!("\"{}\"\n", escaped(word))).collect())
}

/// Each target's own file says what its input is.
pub fn inputs(target: &str) -> Result<Vec<Vec<u8>>> {
    let steps: Vec<Value> = read("fuzz/steps.jsonl")?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let texts = match target {
        "scenario" => scenarios(&steps)?,
        "request" => requests(&steps)?,
        "selector" => steps.iter().flat_map(parts).map(|part| format!("{part}\nA\n7 coins")).collect(),
        _ => {
            let mut random = fastrand::Rng::with_seed(1);
            let frames = |step| [step as u8].into_iter().chain((0..400).map(|_| random.u8(..20))).collect();
            return Ok((0..steps.len()).map(frames).collect());
        }
    };
    Ok(texts.into_iter().map(String::into_bytes).collect())
}

fn scenarios(steps: &[Value]) -> Result<Vec<String>> {
    let mut texts = read_all("scenarios", "yaml")?;
    texts.extend(steps.iter().flat_map(|step| [json!({"steps": [step]}).to_string(), format!("- {step}")]));
    for page in read_all("docs", "md")? {
        texts.extend(page.split("```yaml\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0.into())));
    }
    for cases in read_all("native/cli/tests/bad_scenarios", "txt")? {
        let files = |case: &str| {
            let (_title, files) = case.split_once("\n--- stderr")?.0.split_once("\n--- ")?;
            Some(files.split_once('\n')?.1.to_owned())
        };
        texts.extend(cases.split("=== ").filter_map(files));
    }
    Ok(texts)
}

fn requests(steps: &[Value]) -> Result<Vec<String>> {
    let call = |method: &str, params: Value| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let methods = port_schema()?["methods"].as_object().cloned().unwrap_or_default();
    let mut texts: Vec<_> = methods.keys().map(|method| call(method, json!({})).to_string()).collect();
    let others = [
        call("subscribe", json!({"topics": ["ui", "logs", "run", "state", "pointer"]})),
        call("configure", json!({"input": "touch", "ignore_logs": ["x"], "secrets": ["7"]})),
        call("lockstep", json!({"on": true})),
        call("find", json!({"selector": "A//*", "limit": 1})),
        call("snapshot", json!({"clickable": true})),
        call("run.cancel", json!({"run": 1})),
        call("poll", json!({"start": {"scenario": {"steps": ["audit"]}}})),
    ];
    for (step, other) in steps.iter().zip(others.iter().cycle()) {
        let scenario = json!({"timeout": "3f", "rules": [{"click": "C"}], "steps": [step]});
        let run = call("run", json!({"scenario": scenario, "turbo": true, "evidence": {"end": true, "actions": true}}));
        let step = call("do", step.clone());
        texts.extend([step.to_string(), format!("{other}\n{step}"), format!("{run}\n\n{other}")]);
    }
    Ok(texts)
}
