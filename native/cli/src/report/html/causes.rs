//! Groups the scenarios of a suite that did not pass for the same reason.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex_lite::Regex;
use statebridge_protocol::{Cause, Source};

use crate::report::model::ScenarioReport;

/// What differs from one scenario to the next although the reason is the same.
static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^after \S+( real)?, ").expect("it is valid"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\d([\d.,]*\d)?\b").expect("it is valid"));

pub struct SharedCause<'a> {
    pub cause: Cause,
    /// What all their messages have in common.
    pub message: String,
    /// The index of each among the reports.
    pub scenarios: Vec<usize>,
    /// These two are of the first. It is its message with `…` for each number.
    pattern: String,
    source: Option<&'a Source>,
}

/// Those that several scenarios have, the commonest first. They share a message, or a line of an included file.
pub fn shared<'a>(reports: &[&'a ScenarioReport]) -> Vec<SharedCause<'a>> {
    let mut groups = Vec::<SharedCause>::new();
    for (index, report) in reports.iter().enumerate().filter(|(_, report)| report.needs_attention()) {
        let Some(failure) = &report.result.failure else { continue };
        let cause = failure.cause;
        let logged = report.error_logs().next().filter(|_| cause == Cause::ErrorLog);
        let message = logged.map_or(&failure.message, |entry| &entry.message).lines().next().unwrap_or_default();
        let message = TIMEOUT.replace(message, "").into_owned();
        let pattern = NUMBER.replace_all(&message, "…").into_owned();
        let source = failure.source.as_ref().filter(|_| logged.is_none());
        let is_alike = |it: &&mut SharedCause| it.pattern == pattern || source.is_some() && it.source == source;
        let Some(group) = groups.iter_mut().filter(|group| group.cause == cause).find(is_alike) else {
            groups.push(SharedCause { cause, message, scenarios: vec![index], pattern, source });
            continue;
        };
        if let Some(source) = source.filter(|_| group.pattern != pattern) {
            group.message = format!("at {source}, such as: {}", group.pattern);
        } else if group.message != message && NUMBER.replace_all(&group.message, "…") == pattern {
            group.message = pattern;
        }
        group.scenarios.push(index);
    }
    groups.retain(|group| group.scenarios.len() > 1);
    groups.sort_by_key(|group| Reverse(group.scenarios.len()));
    groups
}
