//! Groups the scenarios of a suite that did not pass for the same reason.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use statebridge_protocol::{Cause, inline};

use crate::report::model::ScenarioReport;

/// What differs from one scenario to the next although the reason is the same.
static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^after \S+( real)?, ").expect("it is valid"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\d([\d.,]*\d)?\b").expect("it is valid"));

pub struct SharedCause {
    pub cause: String,
    /// With `…` for each number, unless all have the same.
    pub message: String,
    /// The index of each among the reports.
    pub scenarios: Vec<usize>,
}

/// Those that several scenarios have, the commonest first.
pub fn shared(reports: &[&ScenarioReport]) -> Vec<SharedCause> {
    let mut groups = BTreeMap::<_, SharedCause>::new();
    for (index, report) in reports.iter().enumerate().filter(|(_, report)| report.needs_attention()) {
        let Some(failure) = &report.result.failure else { continue };
        let logged = report.error_logs().next().filter(|_| failure.cause == Cause::ErrorLog);
        let message = logged.map_or(&failure.message, |entry| &entry.message).lines().next().unwrap_or_default();
        let (cause, message) = (inline(&failure.cause), TIMEOUT.replace(message, "").into_owned());
        let pattern = NUMBER.replace_all(&message, "…").into_owned();
        let first = || SharedCause { cause: cause.clone(), message: message.clone(), scenarios: Vec::new() };
        let group = groups.entry((cause.clone(), pattern.clone())).or_insert_with(first);
        if group.message != message {
            group.message = pattern;
        }
        group.scenarios.push(index);
    }
    let mut groups = Vec::from_iter(groups.into_values().filter(|group| group.scenarios.len() > 1));
    groups.sort_by_key(|group| Reverse(group.scenarios.len()));
    groups
}
