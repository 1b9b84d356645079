//! Judges the errors that the game logs during a run.

use crate::engine::Engine;
use crate::logs::LogMark;
use statebridge_protocol::{Cause, Failure, LogEntry, LogPolicy, RunResult};

pub(crate) struct ErrorLogs<'a> {
    policy: &'a LogPolicy,
    since: LogMark,
    read: LogMark,
    count: u64,
    /// Errors that were pushed out of the log before they could be judged.
    lost: u64,
    /// With the step that was playing.
    first: Option<(LogEntry, Option<usize>)>,
}

impl<'a> ErrorLogs<'a> {
    pub fn new(policy: &'a LogPolicy, since: LogMark) -> Self {
        Self { policy, since, read: since, count: 0, lost: 0, first: None }
    }

    /// Takes in new errors. Fails if the scenario stops at the first.
    pub fn collect(&mut self, engine: &Engine, step: Option<usize>) -> Result<(), Failure> {
        let excerpt = {
            let shared = engine.shared.lock();
            shared.logs.errors_after(std::mem::replace(&mut self.read, shared.logs.end()).errors)
        };
        self.lost += excerpt.lost;
        for entry in excerpt.entries {
            engine.budget.spend_on_objects(self.policy.ignore.iter().map(|test| test.effort(&entry.message)).sum());
            if !entry.matches_any(&self.policy.ignore) {
                self.count += 1;
                self.first.get_or_insert_with(|| {
                    let secrets = engine.shared.lock().secrets.clone();
                    let message = secrets.redact_log(&entry.message).into_owned();
                    (LogEntry { message, ..LogEntry::clone(&entry) }, step)
                });
            }
        }
        self.failure().filter(|_| self.policy.stop).map_or(Ok(()), Err)
    }

    fn failure(&self) -> Option<Failure> {
        let (entry, step) = self.first.as_ref()?;
        let when = if step.is_some() { "" } else { " before the first step" };
        let what = if self.count == 1 {
            format!("an error{when}")
        } else {
            format!("{} errors, starting{when} with", self.count)
        };
        let origin =
            entry.stack.lines().map(str::trim).find(|line| !line.is_empty() && !line.contains("UnityEngine.Debug"));
        let origin = origin.map(|line| format!(" ({line})")).unwrap_or_default();
        let message = format!("the game logged {what}: {}{origin}", entry.message.lines().next().unwrap_or_default());
        Some(Failure { step: *step, ..Failure::new(Cause::ErrorLog, message) })
    }

    /// The failure of the run, if any. An error often explains why a later step failed, so both are told.
    pub fn judge(&self, stopped_by: Option<Failure>) -> Option<Failure> {
        match (stopped_by, self.failure()) {
            (Some(stop), Some(error)) if !matches!(stop.cause, Cause::ErrorLog | Cause::Cancelled) => {
                let step =
                    error.step.filter(|_| error.step != stop.step).map(|step| format!(", in step {},", step + 1));
                let message = format!("{}\nBefore that{} {}", stop.message, step.unwrap_or_default(), error.message);
                Some(Failure {
                    message,
                    ..if matches!(stop.cause, Cause::LostLogs | Cause::NothingRan) { error } else { stop }
                })
            }
            (Some(stop), Some(error)) if stop.cause == Cause::ErrorLog => Some(error),
            (Some(failure), _) | (None, Some(failure)) => Some(failure),
            (None, None) if self.lost == 0 => None,
            (None, None) => {
                let message =
                    format!("the game logged {} errors faster than they could be kept and checked", self.lost);
                Some(Failure::new(
                    if self.policy.ignore.is_empty() { Cause::ErrorLog } else { Cause::LostLogs },
                    message,
                ))
            }
        }
    }

    /// Puts the run's log in its result. The next run answers only for what comes later.
    pub fn fill_in(&self, engine: &Engine, result: &mut RunResult) {
        let excerpt = {
            let mut shared = engine.shared.lock();
            shared.judged = self.read;
            shared.logs.everything_after(self.since.lines)
        };
        result.errors = self.count;
        result.logs_dropped = excerpt.lost;
        result.logs = excerpt.to_vec();
        result.logs.retain(|entry| entry.seq <= self.read.lines);
        for entry in result.logs.iter_mut().filter(|entry| entry.level.is_error()) {
            entry.ignored = entry.matches_any(&self.policy.ignore);
        }
    }
}
