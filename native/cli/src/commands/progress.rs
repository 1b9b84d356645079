//! A run as it happens, on standard error, in plain lines that read the same in a CI log.

use std::cell::RefCell;

use crate::report::model::ScenarioReport;
use crate::run::Progress;
use crate::scenario::About;
use crate::terminal::{Terminal, describe};
use crate::text::printable;
use statebridge_protocol::{Status, StepResult};

/// Shows the progress of one job.
pub struct Printer {
    terminal: Terminal,
    is_quiet: bool,
    /// Where there are several jobs, a scenario's lines are shown together as it ends.
    held: Option<RefCell<String>>,
}

impl Printer {
    pub fn new(terminal: Terminal, is_quiet: bool, jobs: usize) -> Self {
        Self { terminal, is_quiet, held: (jobs > 1).then(RefCell::default) }
    }

    pub fn show(&self, progress: Progress) {
        if self.is_quiet && !matches!(progress, Progress::Note(_)) {
            return;
        }
        let Some(lines) = lines(progress) else { return };
        match (&self.held, progress) {
            (None, _) | (_, Progress::Note(_)) => self.terminal.note(&lines),
            (Some(held), Progress::Began { .. }) => {
                self.terminal.note(&format!("Started: {lines}"));
                held.replace(lines);
            }
            (Some(held), Progress::Ended(_)) => self.terminal.note(&(held.take() + &lines)),
            (Some(held), _) => *held.borrow_mut() += &lines,
        }
    }
}

fn lines(progress: Progress) -> Option<String> {
    let text = match progress {
        Progress::Began { report, retry } => {
            let mut title = printable(&report.result.name).into_owned();
            title.extend(report.repeat.map(|round| format!(", round {round}")));
            title.extend((retry > 0).then(|| format!(", retry {retry}")));
            return Some(title + "\n");
        }
        Progress::Step(step) if step.status == Status::Running => {
            if !matches!(step.verb.as_str(), "play" | "restart") {
                return None;
            }
            describe::step(step)
        }
        // The summary explains a failure.
        Progress::Step(step) => describe::step(&StepResult { message: None, ..step.clone() }),
        Progress::Action(action) => describe::action(action)?,
        Progress::Note(text) => text.into(),
        Progress::Ended(ScenarioReport { about: About { skip: Some(reason), .. }, .. }) => {
            format!("=> skipped: {}", printable(reason))
        }
        Progress::Ended(report) => {
            let remark = if report.flaky {
                ", but flaky"
            } else if report.failed_as_expected {
                " as expected"
            } else {
                ""
            };
            let why = report.result.failure.iter().filter_map(|failure| failure.message.lines().next());
            let why: String = why.map(|line| format!(": {line}")).collect();
            format!("=> {}{remark} in {:.1} s{why}", report.result.status, report.duration)
        }
    };
    Some(text.lines().map(|line| format!("  {line}\n")).collect())
}
