//! `junit.xml`: one test case for each scenario. What could not be checked is an `error`, never a pass.

use super::model::{GameDetails, ScenarioReport, Suite};
use super::plain;
use crate::text::{printable, slashed};
use chrono::{DateTime, FixedOffset};
use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use statebridge_protocol::{Secrets, Status, inline};
use std::collections::HashMap;
use std::path::{Component, Path};
use std::time::Duration;
use std::{env, io};

/// GitLab takes the path after this in a case's output for its screenshot.
const ATTACHMENT: &str = "[[ATTACHMENT|";

pub fn render(suite: &Suite, secrets: &Secrets) -> io::Result<String> {
    // GitLab and Jenkins know a test by its suite's name too, so a label with the commit in it may not be that.
    let mut cases = TestSuite::new("statebridge");
    cases.add_properties(
        suite.label.iter().map(|label| ("label", &*printable(label)).into()).collect::<Vec<Property>>(),
    );
    cases.set_time(duration(suite.duration()));
    cases.timestamp = suite.scenarios.iter().find_map(timestamp);
    for report in &suite.scenarios {
        cases.add_test_case(case(report, &class_name(&report.file), &report.title(), secrets));
    }
    number_equal_names(&mut cases);
    if suite.scenarios.is_empty() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message("no scenario ran");
        cases.add_test_case(TestCase::new("statebridge", status));
    }
    let mut whole = Report::new(&*printable(suite.label.as_deref().unwrap_or("statebridge")));
    whole.set_time(duration(suite.duration())).add_test_suite(cases);
    whole.to_string().map_err(io::Error::other)
}

/// Readers drop a case whose name they have seen.
pub fn number_equal_names(suite: &mut TestSuite) {
    let mut seen = HashMap::new();
    for case in &mut suite.test_cases {
        let class = case.classname.as_ref().map(|class| class.as_str().to_owned());
        let count = seen.entry((class, case.name.as_str().to_owned())).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            case.name = format!("{} ({count})", case.name.as_str()).into();
        }
    }
}

fn case(report: &ScenarioReport, class: &str, title: &str, secrets: &Secrets) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(reason) =
        report.about.skip.as_ref().or(report.about.expect_failure.as_ref()).filter(|_| !report.needs_attention())
    {
        status = TestCaseStatus::skipped();
        status.set_message(&*printable(reason)).set_type(if report.failed_as_expected {
            "expect_failure"
        } else {
            "skip"
        });
        status.set_description(plain::failure(report, secrets));
    } else if report.result.status != Status::Passed {
        status = TestCaseStatus::non_success(kind(report));
        status.set_message(&*printable(&report.headline())).set_type(cause(report));
        status.set_description(plain::failure(report, secrets));
    }
    status.add_reruns(report.attempts.iter().map(|attempt| {
        let mut rerun = TestRerun::new(kind(attempt));
        rerun.set_message(&*printable(&attempt.headline())).set_type(cause(attempt));
        rerun.set_stack_trace(plain::failure(attempt, secrets)).set_time(duration(attempt.duration));
        rerun.timestamp = timestamp(attempt);
        rerun
    }));

    let mut case = TestCase::new(&*printable(title), status);
    case.set_classname(&*printable(class)).set_time(duration(report.duration));
    case.timestamp = timestamp(report);
    case.add_properties(
        properties(report).into_iter().map(|(name, value)| Property::new(&*printable(&name), &*printable(&value))),
    );
    let source = report.result.failure.as_ref().and_then(|failure| failure.source.as_ref());
    let file = source.map_or(&*report.file, |source| Path::new(&source.file));
    if !file.as_os_str().is_empty() {
        case.extra.insert("file".into(), (*printable(&slashed(from_here(file)))).into());
        case.extra.insert("line".into(), source.map_or(1, |source| source.line).to_string().into());
    }
    let mut output = plain::checks(report).replace(ATTACHMENT, "[ [ATTACHMENT|");
    output.extend(report.screenshot().map(|path| format!("{ATTACHMENT}{}]]\n", printable(&slashed(from_here(path))))));
    case.set_system_out(output);
    case
}

/// Each name of `meta` is a property as it stands, since test management tools look for names of their own.
fn properties(ScenarioReport { about, tags, game, .. }: &ScenarioReport) -> Vec<(String, String)> {
    let texts = [("description", &about.description), ("skip", &about.skip), ("expect_failure", &about.expect_failure)];
    let mut own = Vec::from_iter(texts.into_iter().filter_map(|(name, text)| Some((name, text.clone()?))));
    own.extend(tags.iter().map(|tag| ("tag", tag.clone())));
    if let Some(GameDetails { version, platform, screen: [width, height], args, .. }) = game {
        own.extend([
            ("game_version", version.clone()),
            ("platform", platform.clone()),
            ("screen", format!("{width}x{height}")),
        ]);
        own.extend((!args.is_empty()).then(|| ("args", args.join(" "))));
    }
    own.into_iter().map(|(name, value)| (name.into(), value)).chain(about.meta.clone()).collect()
}

fn kind(report: &ScenarioReport) -> NonSuccessKind {
    if report.result.status == Status::Failed { NonSuccessKind::Failure } else { NonSuccessKind::Error }
}

fn cause(report: &ScenarioReport) -> String {
    report.result.failure.as_ref().map_or("unverified".into(), |failure| inline(&failure.cause))
}

/// `scenarios/shop.yaml` is `scenarios.shop`: Jenkins splits the name into package and class at its last dot.
fn class_name(file: &Path) -> String {
    let file = from_here(file).with_extension("");
    let parts = file.components().filter(|part| matches!(part, Component::Normal(_)));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy().replace('.', "_")).collect();
    if parts.is_empty() { "statebridge".into() } else { parts.join(".") }
}

/// CI runs at the top of the repository, and its readers want paths from there.
fn from_here(path: &Path) -> &Path {
    let below = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    below.or(path.strip_prefix(".").ok()).unwrap_or(path)
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn timestamp(report: &ScenarioReport) -> Option<DateTime<FixedOffset>> {
    Some(DateTime::from_timestamp(report.timestamp?.try_into().ok()?, 0)?.fixed_offset())
}
