//! Lends the game to another program, and makes a report of what that says it did.

use std::cell::OnceCell;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use statebridge_protocol::{
    Action, Cause, Failure, Picture, PictureReason, Request, Rule, RunResult, Scenario, ScreenshotParams, Span, Status,
};
use tokio::time::MissedTickBehavior;

use super::messages::{Message, PlayRequest};
use crate::commands::Error;
use crate::commands::defaults::for_other_programs;
use crate::run::{Driver, Playthrough, late_errors};
use crate::scenario::Loaded;
use crate::terminal::Terminal;
use crate::wait::{input_lines, interrupted, wait_until};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// For the game to notice that the other program has gone, and to cancel its run.
const HANDOVER: Duration = Duration::from_secs(5);
const FINAL_WAIT: Span = Span::Real(0.5);
const VIDEO_FRAME: Duration = Duration::from_millis(1000 / 15);

pub struct ExternalDriver {
    pub terminal: Terminal,
    /// Those of `statebridge.yaml`, which outlast the first scenario.
    pub default_rules: OnceCell<Vec<Rule>>,
}

#[async_trait(?Send)]
impl Driver for ExternalDriver {
    async fn play(&self, cx: &mut Playthrough<'_>, opening: &Loaded, _round: u32) {
        let first = cx.merged.insert_steps(Vec::new());
        let verdict = self.hand_over(cx, opening).await;
        let name = if cx.merged.insert_steps(Vec::new()) == first {
            "another program plays"
        } else {
            "the rest of the program"
        };
        let step = cx.begin_step(name.into(), "open");
        let outcome = match verdict {
            Ok(verdict) => verdict.and(await_last_errors(cx, step, opening).await),
            Err(lost) => Err(lost),
        };
        if !cx.result().pictures.iter().any(|picture| picture.reason == PictureReason::Failure) {
            cx.take_picture(if outcome.is_err() { PictureReason::Failure } else { PictureReason::End }).await;
        }
        conclude(cx, first, step, outcome);
    }
}

/// Answers for the errors since the previous run, and those that the last input is about to cause.
async fn await_last_errors(cx: &mut Playthrough<'_>, step: usize, opening: &Loaded) -> Result<(), Failure> {
    let (logs, steps) = (opening.scenario.logs.clone(), vec![Action::Wait(FINAL_WAIT).into()]);
    let run = cx.run(step, Scenario { logs, steps, ..Scenario::default() }, true).await;
    let logged = late_errors::failure_of(&run.logs, "while it was open");
    logged.filter(|_| run.status == Status::Failed).or(run.failure).map_or(Ok(()), Err)
}

/// Blames the program's step that the verdict quotes, or else `last`. Any other that did not pass, it has let pass.
fn conclude(cx: &mut Playthrough<'_>, first: usize, last: usize, outcome: Result<(), Failure>) {
    let result = cx.result();
    let is_quoted = |index: &usize| {
        let message = result.steps[*index].message.as_ref().filter(|_| result.steps[*index].status != Status::Skipped);
        outcome
            .as_ref()
            .err()
            .zip(message.and_then(|it| it.lines().next()))
            .is_some_and(|(failure, line)| failure.message.contains(line))
    };
    let blamed = (first..last).rfind(is_quoted);
    for (index, step) in result.steps.iter_mut().enumerate().take(last).skip(first) {
        if step.status == Status::Failed && Some(index) != blamed {
            step.warnings.push("the program went on after this".into());
        }
    }
    if outcome.is_ok() {
        result.errors = 0;
        result.logs.iter_mut().for_each(|entry| entry.ignored = entry.level.is_error());
    }
    match (blamed, outcome) {
        (Some(index), Err(failure)) => {
            let step = &result.steps[index];
            let (message, source) = (step.message.clone().unwrap_or_default(), step.source.clone().or(failure.source));
            (result.steps[last].status, result.steps[last].started) = (Status::Unverified, None);
            cx.merged.conclude(Err(Failure { step: Some(index), message, source, ..failure }));
        }
        (_, outcome) => cx.end_step(last, outcome),
    }
}

impl ExternalDriver {
    /// Until standard input ends, which it also does when the other program is killed. Returns its last verdict.
    async fn hand_over(&self, cx: &mut Playthrough<'_>, opening: &Loaded) -> Result<Result<(), Failure>, Failure> {
        let rules = self.default_rules.get().cloned().unwrap_or_default();
        let defaults = for_other_programs(&Scenario { rules, ..opening.scenario.clone() }, &opening.secrets)
            .map_err(|error| Failure::new(Cause::Bridge, error.to_string()))?;
        let mut address = address_of(cx);
        address["input"] = json!(opening.scenario.input.unwrap_or_default());
        (address["ignore_logs"], address["defaults"]) = (json!(opening.scenario.logs.ignore), json!(defaults));
        let url = &cx.game.client()?.url;
        self.terminal.result(&address, || format!("The game is at {url}. Close standard input (Ctrl-D) to end it."));

        let (mut lines, mut verdict, mut frames) = (input_lines(), Ok(()), tokio::time::interval(VIDEO_FRAME));
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let client = cx.game.client()?.clone();
            tokio::select! {
                biased;
                line = lines.recv() => match line.map(|line| Message::read(&line)) {
                    None => break,
                    Some(message) => verdict = self.handle(cx, message).await.unwrap_or(verdict),
                },
                () = cx.settings.cancel.cancelled() => return Err(interrupted()),
                notification = client.notification() => drop(notification?),
                _ = frames.tick(), if cx.settings.evidence.video => take_video_frame(cx).await,
            }
        }
        let client = cx.game.client()?;
        let is_free = async || client.info().await.map(|info| (info.run.is_none() && !info.lockstep).then_some(()));
        wait_until(LOOK_EVERY, HANDOVER, is_free).await?;
        Ok(verdict)
    }

    /// Returns the verdict, if that is the message.
    async fn handle(&self, cx: &mut Playthrough<'_>, message: Option<Message>) -> Option<Result<(), Failure>> {
        match message? {
            Message::Verdict(verdict) => {
                // The screen may not stay as it is until the program has ended.
                if verdict.is_err() && cx.result().ui.is_empty() {
                    cx.take_picture(PictureReason::Failure).await;
                    let elements = cx.game.snapshot(false).await.unwrap_or_default().elements.into_iter();
                    cx.result().ui = elements.filter(|it| it.visible && it.selector.is_some()).collect();
                }
                return Some(verdict);
            }
            Message::Played(run) => cx.add_played(*run),
            Message::Play(request) => {
                let answer = self.play_part(cx, request).await.unwrap_or_else(|error| json!({"error": error.text}));
                Terminal { json: true }.result(&answer, String::new);
            }
        }
        None
    }

    async fn play_part(
        &self,
        cx: &mut Playthrough<'_>,
        request: serde_json::Result<Box<PlayRequest>>,
    ) -> Result<Value, Error> {
        let loaded = request.map_err(Error::usage)?.load()?;
        self.terminal.conceal(&loaded.secrets);
        let restarts = loaded.scenario.has_restart();
        let result: RunResult = cx.play_part(loaded).await;
        Ok(json!({"result": result, "restarted": restarts.then(|| address_of(cx))}))
    }
}

fn address_of(cx: &Playthrough<'_>) -> Value {
    cx.game.client().map_or(Value::Null, |client| json!({"url": client.url, "token": client.token}))
}

async fn take_video_frame(cx: &mut Playthrough<'_>) {
    if let Ok(mut picture) = cx.game.call::<Picture>(&Request::Screenshot(ScreenshotParams { video: true })).await {
        cx.merged.place_picture(&mut picture);
        cx.pictures.add(picture);
    }
}
