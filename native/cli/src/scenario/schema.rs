//! The top-level keys of scenario files and of `statebridge.yaml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use statebridge_protocol::{
    Budget, InputRoute, LaunchSettings, LogMatch, Numbers, Rule, SCENARIO_VERSION, Saves, Selector, Span, Step,
};

use super::diagnostic::Diagnostic;
use super::reader::Reader;
use super::tree::Node;
use super::variables::{Scope, secret_name};

pub const MOST_RETRIES: u32 = 100;

/// Steps, rules, variables, selectors and examples are only found to be there. They are read one by one.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "StateBridge scenario", description = "")]
pub struct ScenarioFile {
    /// That of the file format.
    pub version: Option<u32>,
    /// For reports; the file's name if left out.
    pub name: Option<String>,
    /// For reports.
    pub description: Option<String>,
    /// For `run --tag`.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Names and values for reports, such as the id in a test management tool.
    #[serde(default)]
    pub meta: BTreeMap<String, String>,
    /// Why the scenario is not played.
    pub skip: Option<Reason>,
    /// Why the scenario is known to fail. A pass then fails the run.
    pub expect_failure: Option<Reason>,
    pub retries: Option<Retries>,
    /// The scene that the Editor opens.
    pub start: Option<String>,
    pub saves: Option<Saves>,
    #[serde(default)]
    pub launch: LaunchSettings,
    /// What the game's random numbers start from.
    pub seed: Option<u32>,
    pub budget: Option<Budget>,
    /// Rows of variables, each of which gives a result, or a CSV file of them.
    #[serde(default, rename = "examples")]
    #[schemars(with = "Option<Examples>")]
    _examples: IgnoredAny,
    #[serde(default)]
    pub logs: Logs,
    pub input: Option<InputRoute>,
    pub numbers: Option<Numbers>,
    /// For steps that give none.
    pub timeout: Option<Span>,
    /// Defaults for ${name}.
    #[serde(default, rename = "vars")]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    _vars: IgnoredAny,
    /// For {use: name}.
    #[serde(default, rename = "selectors")]
    #[schemars(with = "Option<BTreeMap<String, Selector>>")]
    _selectors: IgnoredAny,
    /// They may fire during any step.
    #[serde(default, rename = "rules")]
    #[schemars(with = "Vec<Rule>")]
    _rules: Vec<IgnoredAny>,
    /// Played first.
    #[serde(default, rename = "before")]
    #[schemars(with = "Vec<Step>")]
    _before: Vec<IgnoredAny>,
    #[schemars(with = "Vec<Step>")]
    steps: Vec<IgnoredAny>,
    /// Played last, also after a failure.
    #[serde(default, rename = "after")]
    #[schemars(with = "Vec<Step>")]
    _after: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "StateBridge defaults")]
pub struct DefaultsFile {
    /// That of the file format.
    #[serde(rename = "version")]
    #[schemars(with = "Option<u32>")]
    _version: IgnoredAny,
    /// They may fire during any step.
    #[serde(rename = "rules")]
    #[schemars(with = "Vec<Rule>")]
    _rules: Vec<IgnoredAny>,
    pub logs: Logs,
    /// For steps that give none.
    pub timeout: Option<Span>,
    pub input: Option<InputRoute>,
    pub numbers: Option<Numbers>,
    pub budget: Option<Budget>,
    pub saves: Option<Saves>,
    pub launch: LaunchSettings,
    /// Added to those of each scenario.
    pub tags: Vec<String>,
    pub retries: Option<Retries>,
    /// The environment variables that an agent may use as secrets.
    pub secrets: Vec<SecretName>,
    /// Defaults for ${name}.
    #[serde(rename = "vars")]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    _vars: IgnoredAny,
    /// For {use: name}.
    #[serde(rename = "selectors")]
    #[schemars(with = "Option<BTreeMap<String, Selector>>")]
    _selectors: IgnoredAny,
    /// Played before each scenario.
    #[serde(rename = "before")]
    #[schemars(with = "Vec<Step>")]
    _before: Vec<IgnoredAny>,
    /// Played after each scenario, also after a failure.
    #[serde(rename = "after")]
    #[schemars(with = "Vec<Step>")]
    _after: Vec<IgnoredAny>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Examples {
    Rows(Vec<BTreeMap<String, String>>),
    File(String),
}

/// Switches off the rule of this name, which statebridge.yaml or an included file gives.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleSwitch {
    pub name: String,
    pub off: bool,
}

// Unlike the protocol's type, it tells `stop: false` from no `stop`, so that a scenario can undo a default.
/// Any error in the game's log fails the run, unless it is ignored.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Logs {
    pub ignore: Vec<IgnoredLog>,
    /// End the run at the first error.
    pub stop: Option<bool>,
    /// Let a run pass although the game has turned its logger off.
    pub allow_muted: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "LogMatch")]
pub struct IgnoredLog(pub LogMatch);

impl TryFrom<LogMatch> for IgnoredLog {
    type Error = &'static str;

    fn try_from(test: LogMatch) -> Result<Self, Self::Error> {
        match &test {
            LogMatch::Contains(text) if text.trim().is_empty() => {
                Err("an empty entry in `logs.ignore` would hide every error")
            }
            _ if test.is_trivial() => Err("this pattern matches any text, so it would hide every error"),
            _ => Ok(Self(test)),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Reason(pub String);

impl TryFrom<String> for Reason {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // `skip: false` must not skip.
        match text.trim().to_ascii_lowercase().as_str() {
            "" | "true" | "false" | "yes" | "no" | "on" | "off" | "null" | "0" | "1" => {
                Err("give the reason in words, such as the number of the bug, or remove this line")
            }
            _ => Ok(Self(text)),
        }
    }
}

/// How many more attempts a scenario gets that does not pass. A pass on a retry is reported as flaky.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct Retries(pub u32);

impl TryFrom<u32> for Retries {
    type Error = String;

    fn try_from(count: u32) -> Result<Self, String> {
        (count <= MOST_RETRIES).then_some(Self(count)).ok_or_else(|| format!("`retries` is at most {MOST_RETRIES}"))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct SecretName(pub String);

impl TryFrom<String> for SecretName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        secret_name(&text).map(Self)
    }
}

impl ScenarioFile {
    /// Reads a map with `steps`, or a bare list of steps.
    pub fn read(root: &Node, scope: &Scope) -> Result<Self, Diagnostic> {
        if root.is_empty() {
            let path = &root.location.document.path;
            let error = Diagnostic::in_file(path, format!("{} is empty", path.display()));
            return Err(error.help("a scenario is `steps:` and a list, such as `- click: StartButton`"));
        }
        let reader = Reader::new(root, scope);
        let file = if root.is_list() { Self { steps: reader.read()?, ..Self::default() } } else { reader.read()? };
        if file.steps.is_empty() {
            return Err(steps_of(root).location.error("there are no steps"));
        }
        Ok(file)
    }
}

pub fn steps_of(root: &Node) -> &Node {
    root.get("steps").unwrap_or(root)
}

/// Comes before all else, since the keys of a later version would only be reported as unknown.
pub fn check_version(root: &Node) -> Result<(), Diagnostic> {
    let Some(node) = root.get("version") else { return Ok(()) };
    match node.text().and_then(|text| text.parse::<u32>().ok()) {
        Some(version) if version > SCENARIO_VERSION => Err(node
            .location
            .error(format!(
                "this file is of version {version}, and this release reads up to version {SCENARIO_VERSION}"
            ))
            .help("update StateBridge")),
        Some(1..) => Ok(()),
        _ => Err(node
            .location
            .error("`version` is that of the file format")
            .help(format!("write `version: {SCENARIO_VERSION}`"))),
    }
}
