//! The tool `do`.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use statebridge_protocol::{Action, Snapshot, Status, Step};

use super::references::Unresolved;
use super::reply::{Outcome, Reply};
use super::session::Agent;
use crate::baselines::Baselines;
use crate::scenario;
use crate::session::step_refusal;
use crate::terminal::describe;
use crate::text::shortened;

const MOST_STEPS: usize = 100;
/// A command can return anything.
const RESULT_CHARS: usize = 4_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Do {
    #[schemars(with = "Vec<serde_json::Map<String, Value>>", description = super::tools::describe_steps())]
    steps: Vec<Value>,
    /// Check the steps, their targets and their arguments, and play nothing.
    #[serde(default)]
    dry_run: bool,
    /// False keeps these steps out of the recording.
    record: Option<bool>,
}

/// A step that is fit to play.
struct CheckedStep {
    step: Step,
    secrets: Vec<String>,
    /// With `${...}` left as it is, if it reads as a step that way.
    as_written: Option<Step>,
}

/// Why `do` does not take the action.
pub fn refusal(action: &Action) -> Option<String> {
    if let Action::Screenshot(_) = action {
        return Some("For a picture, use the tool `screenshot`.".into());
    }
    step_refusal(action).map(|refusal| format!("{refusal}; use `run`."))
}

impl Agent {
    pub async fn act(&mut self, Do { steps, dry_run, record }: Do) -> Outcome {
        if !(1..=MOST_STEPS).contains(&steps.len()) {
            return Err(Reply::error(format!(r#"Give 1 to {MOST_STEPS} steps, as in "steps": [{{"click": "@1"}}]."#)));
        }
        let screen = if dry_run && self.connected().await.is_ok() { Some(self.look().await?) } else { None };
        let mut checked = Vec::new();
        // A fault in a later step must not leave the earlier ones half done.
        for (number, step) in (1..).zip(&steps) {
            let refuse = |reply: Reply| reply.say(format!("That is step {number}. Nothing was played."));
            checked.push(self.prepare(step, screen.as_ref()).map_err(refuse)?.step);
        }
        if screen.is_some() {
            return self.dry_run(&checked).await;
        } else if dry_run {
            return Ok(Reply::saying("Dry run, with no game: the steps are well formed. Nothing was played."));
        }
        if self.connected().await?.input_recorder.is_some() {
            return Err(Reply::error("A person is being recorded. Call `record` with `save` to end that first."));
        }
        let mut reply = Reply::default();
        for (number, step) in (1..).zip(&steps) {
            self.tell(&format!("step {number} of {}", steps.len()));
            let screen = self.look().await?;
            let played = async { self.play(self.prepare(step, Some(&screen))?, record != Some(false)).await }.await;
            let Reply { text, is_error, images } = played.unwrap_or_else(|refusal| refusal);
            reply = Reply { text: reply.text + &text, is_error, images };
            if is_error || self.cancel.is_cancelled() {
                reply = reply.say(if number < steps.len() { "The steps after that were not played." } else { "" });
                break;
            }
        }
        // What was played must be told even if the game has gone since.
        let played = reply.text.clone();
        let changes = async {
            let screen = self.settle().await?;
            self.with_changes(reply, &screen).await
        };
        changes.await.map_err(|lost| Reply { text: played + &lost.text, ..lost })
    }

    fn prepare(&self, written: &Value, screen: Option<&Snapshot>) -> Result<CheckedStep, Reply> {
        // References read as names, so most faults can be shown in the agent's own words.
        scenario::step(&written.to_string(), &self.options.variables)?;
        let mut written = written.clone();
        self.references.resolve(&mut written, screen).map_err(|unresolved| match unresolved {
            Unresolved::Unknown(message) => Reply::error(message),
            Unresolved::Stale(name) => Reply::error(format!(
                "stale: {name} has left the screen, and nothing like it has taken its place. \
                 This is no fault of the game. Use a reference from the screen as it is now."
            )),
        })?;
        let (step, secrets) = scenario::step(&written.to_string(), &self.options.variables)?;
        refusal(&step.action).map_or(Ok(()), |reason| Err(Reply::error(reason)))?;
        self.options.policy.require_action(&step.action)?;
        self.terminal.conceal(&secrets);
        let as_written = serde_json::from_value(written).ok().or_else(|| secrets.is_empty().then(|| step.clone()));
        Ok(CheckedStep { step, secrets, as_written })
    }

    async fn play(&mut self, CheckedStep { step, secrets, as_written }: CheckedStep, record: bool) -> Outcome {
        let (mut defaults, cancel) = (self.connected().await?.settings.clone(), self.cancel.clone());
        defaults.scenario.logs.ignore = self.ignored_logs();
        defaults.secrets.extend(secrets);
        let mut baselines = Baselines::beside(Path::new(""), self.options.update_baselines);
        let (result, _) = self.game().await?.step(step, &defaults, &mut baselines, &cancel).await?;
        let mut reply = Reply::default().quote(shortened(&describe::step(&result), RESULT_CHARS));
        reply.images.extend(baselines.take_mismatch().pop().map(|(_, png)| png));
        reply.is_error = !matches!(result.status, Status::Passed | Status::Skipped);
        self.last_played = as_written.clone().map(|step| (step, result.clone()));
        match as_written {
            Some(step) if record => self.recording.lock().played(&step, &result),
            None if record => {
                reply = reply.say("That step was not recorded, as it cannot be written without its secret.")
            }
            _ => {}
        }
        Ok(reply)
    }
}
