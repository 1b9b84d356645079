//! The result table and the compiler-style failure, for a terminal.

use statebridge_protocol::{Secrets, Status, inline};

use super::model::{ScenarioReport, Suite};
use super::summary::verdict;
use crate::excerpt::{self, Excerpt};
use crate::scenario::source_line;
use crate::text::{counted, printable, seconds, shortened, slashed};

const NAME_CHARS: usize = 100;
const ERRORS_SHOWN: usize = 3;
const LINES_OF_AN_ERROR: usize = 6;

/// Each check of a single scenario, or each scenario of several.
pub fn table(suite: &Suite) -> String {
    let rows = match &suite.scenarios[..] {
        [only] => checks(only),
        several => several.iter().map(scenario_row).collect(),
    };
    let label = suite.label.as_deref().map(|label| format!(" ({})", printable(label))).unwrap_or_default();
    format!("{rows}\n{}: {}{label}\n", verdict(suite.status).to_uppercase(), suite.totals())
}

fn scenario_row(report: &ScenarioReport) -> String {
    // Any failure is excused, so the reader has to see whether this is the one that is meant.
    let known_bug = report.about.expect_failure.as_ref().filter(|_| report.failed_as_expected);
    let known_bug = known_bug.map(|reason| format!("{reason}; {}", shortened(&report.headline(), 2 * NAME_CHARS)));
    let reason = report.about.skip.iter().chain(&known_bug).map(|reason| format!(": {reason}"));
    let line = [heading(report)].into_iter().chain(reason).collect::<String>();
    format!("  {:<10} {:>10}  {}\n", report.verdict(), seconds(report.duration), printable(&line))
}

fn heading(report: &ScenarioReport) -> String {
    let file = slashed(&report.file);
    if file.is_empty() { report.title() } else { format!("{} ({file})", report.title()) }
}

pub(super) fn checks(report: &ScenarioReport) -> String {
    let row = |[status, actions, game, real, number, name]: [&str; 6]| {
        format!("  {status:<10} {actions:>7} {game:>10} {real:>10}  {number:>3}  {}", shortened(name, NAME_CHARS))
    };
    let mut lines = vec![heading(report), row(["result", "actions", "game time", "real time", "#", "check"])];
    for check in report.checks() {
        let name = match &check.message {
            Some(message) if check.number.is_empty() => format!("{}: {message}", check.name),
            _ => check.name,
        };
        lines.push(row([
            verdict(check.status),
            &check.actions,
            &check.game_time,
            &check.real_time,
            &check.number,
            &name,
        ]));
        let skipped = check.message.iter().filter(|_| check.status == Status::Skipped);
        lines.extend(skipped.chain(&check.remarks).map(|remark| format!("{:49}{remark}", "")));
    }
    lines.push(String::new());
    lines.extend(report.facts().iter().map(|(label, fact)| format!("  {label}: {fact}")));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect::<String>().trim_end().to_owned() + "\n"
}

/// Why a scenario did not pass: the step, its line in the file, and the cause. Empty if it passed.
/// The report is already free of `secrets`, but the scenario's file may not be.
pub fn failure(report: &ScenarioReport, secrets: &Secrets) -> String {
    let Some(failure) = &report.result.failure else { return String::new() };
    let step_source = || report.result.steps.get(failure.step?)?.source.as_ref();
    let source = failure.source.as_ref().or_else(step_source);
    let line = source.and_then(source_line).filter(|(text, _)| !secrets.appear_in(text));
    let excerpt = source.map(|source| Excerpt {
        file: &source.file,
        line: source.line,
        column: source.column,
        text: line.as_ref().map(|(text, marked)| (text.as_str(), marked.clone())),
    });

    let mut notes = Vec::new();
    notes.extend(failure.message.split_once('\n').map(|(_, rest)| ("note", rest.to_owned())));
    notes.push(("scenario", heading(report)));
    for entry in report.error_logs().take(ERRORS_SHOWN) {
        let lines: Vec<_> = entry.message.lines().chain(entry.stack.lines()).take(LINES_OF_AN_ERROR).collect();
        notes.push(("log", format!("frame {}: {}", entry.at.frame, lines.join("\n"))));
    }
    if let Some(more @ 1..) = report.result.errors.checked_sub(ERRORS_SHOWN as u64) {
        notes.push(("log", format!("and {}", counted(more, "more error"))));
    }
    notes.extend(Some(("player log", report.log_tail.clone())).filter(|(_, tail)| !tail.is_empty()));
    notes.extend(report.screenshot().map(|path| ("screenshot", slashed(path))));

    notes.extend(report.media.mismatch.iter().map(|(name, path)| (name.as_str(), slashed(path))));
    notes.extend(
        report
            .result
            .seed
            .map(|seed| ("seed", format!("{seed}; with --launch, --seed {seed} gives the same random numbers"))),
    );
    let kind = if report.result.status == Status::Failed { "error" } else { "unverified" };
    excerpt::render(&format!("{kind}[{}]", inline(&failure.cause)), &report.headline(), excerpt, &notes)
}
