//! The tools `snapshot`, `screenshot`, `logs` and `commands`, and what has changed after an action.

use super::outline::{Outline, controls, describe, is_usable};
use super::pictures::Image;
use super::reply::{Outcome, Reply};
use super::session::Agent;
use crate::scenario;
use crate::text::shortened;
use crate::wait::{unless_cancelled, wait_until};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use statebridge_protocol::{Element, LogEntry, LogLevel, Nothing, Snapshot, inline};
use std::time::Duration;

/// The screen has settled when two looks this far apart agree, and something can be pressed.
const SETTLE_PAUSE: Duration = Duration::from_millis(100);
const SETTLE_LIMIT: Duration = Duration::from_secs(1);
const FOUND_LINES: usize = 20;
const NEW_ERRORS: usize = 3;
const LOG_LINES: usize = 40;
const LOG_CHARS: usize = 300;
const MOST_STRIPS: usize = 8;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    /// List what this selector matches, UI or not, and why it cannot be pressed: a path, or a map in JSON such as {"text": "Buy"}.
    #[schemars(with = "Option<String>")]
    find: Option<Value>,
    /// Leave out this many lines, to read on in an outline that was cut.
    #[serde(default)]
    skip: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Overlay {
    #[default]
    None,
    Marks,
    Grid,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    /// `marks` numbers what can be pressed: click "@3". `grid` names cells: click "@C4".
    #[serde(default)]
    overlay: Overlay,
    /// Cut the picture into this many horizontal strips, up to 8.
    strips: Option<usize>,
    /// Send the picture even if it is unchanged.
    #[serde(default)]
    force: bool,
}

/// The last picture that was sent, before anything was drawn on it, with the arguments and marks that it had.
pub struct SentPicture {
    image: Image,
    arguments: (Overlay, usize, Vec<usize>),
    /// The texts and controls on it.
    content: Vec<Element>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogQuery {
    /// Only lines after the one with this number.
    #[serde(default)]
    since: u64,
    /// Only lines of this level or a graver one.
    #[serde(default)]
    level: LogLevel,
}

fn log_line(entry: &LogEntry) -> String {
    let origin = entry.stack.lines().find(|line| entry.level.is_error() && !line.contains("UnityEngine.Debug"));
    let origin = origin.map(|line| format!(" at {}", shortened(line.trim(), LOG_CHARS))).unwrap_or_default();
    format!("{} {} {}{origin}", entry.seq, inline(&entry.level), Value::from(shortened(&entry.message, LOG_CHARS)))
}

impl Agent {
    pub async fn snapshot(&mut self, Look { find, skip }: Look) -> Outcome {
        let Some(selector) = find else {
            let screen = self.look().await?;
            return self.with_outline(Reply::default(), &screen, skip).await;
        };
        let selector = scenario::selector(&selector.as_str().map_or_else(|| selector.to_string(), str::to_owned))?;
        let limit = Some(skip.saturating_add(FOUND_LINES));
        let found = self.game().await?.find(selector, limit).await?;
        let lines = found.matches.iter().skip(skip).map(|element| {
            let obstacle = element.obstacle.iter().map(|obstacle| format!("; it {obstacle}"));
            let line = describe(element, element.text.as_deref().unwrap_or_default()) + &obstacle.collect::<String>();
            crate::text::printable(&line).into_owned()
        });
        let end = found.matches.len();
        let cut = (end < found.total).then(|| format!("cut: {} in all; skip {end} for more", found.total));
        Ok(Reply::default().quote(lines.chain(cut).chain(found.message.clone()).collect::<Vec<_>>().join("\n")))
    }

    /// Waits briefly for what an action set going, since a dialog that is still fading in is of no use to anyone.
    pub async fn settle(&mut self) -> Result<Snapshot, Reply> {
        let shape = |screen: &Snapshot| {
            let controls = controls(screen).into_iter();
            controls.map(|(control, _)| (control.id.clone(), is_usable(control))).collect::<Vec<_>>()
        };
        let (cancel, is_frozen) = (self.cancel.clone(), self.game().await?.is_in_lockstep());
        let (mut screen, mut earlier) = (Snapshot::default(), None);
        let settled = wait_until(SETTLE_PAUSE, SETTLE_LIMIT, async || {
            screen = self.look().await?;
            let now = shape(&screen);
            let has_usable = now.is_empty() || now.iter().any(|(_, usable)| *usable);
            let is_unchanged = earlier.replace(now.clone()) == Some(now);
            Ok::<_, Reply>((is_frozen || is_unchanged && has_usable).then_some(()))
        });
        unless_cancelled(&cancel, settled).await??;
        Ok(screen)
    }

    pub async fn with_outline(&mut self, reply: Reply, screen: &Snapshot, skip: usize) -> Outcome {
        let outline = self.outline(screen);
        let reply = reply.quote(outline.page(skip));
        self.with_new_errors(reply, outline).await
    }

    pub async fn with_changes(&mut self, reply: Reply, screen: &Snapshot) -> Outcome {
        let outline = self.outline(screen);
        let reply =
            match self.connected().await?.last_outline.as_ref().and_then(|earlier| outline.changes_since(earlier)) {
                Some(changes) if changes.is_empty() => reply.say("Nothing changed on screen."),
                Some(changes) => reply.say("Changed:").quote(changes),
                None => reply.say("The screen now:").quote(outline.page(0)),
            };
        self.with_new_errors(reply, outline).await
    }

    /// Notes what the agent knows now, and adds the errors that it has not heard of.
    async fn with_new_errors(&mut self, reply: Reply, outline: Outline) -> Outcome {
        self.connected().await?.last_outline = Some(outline);
        let since = self.connected().await?.last_log;
        let (errors, last) = self.errors_since(since).await?;
        self.connected().await?.last_log = last;
        Ok(match errors.len() {
            0 => reply,
            count => {
                reply.say(format!("New errors in the log: {count}")).quote(errors[..count.min(NEW_ERRORS)].join("\n"))
            }
        })
    }

    /// A line for each error that is not ignored, and the number of the log's newest line.
    pub async fn errors_since(&mut self, since: u64) -> Result<(Vec<String>, u64), Reply> {
        let logs = self.game().await?.logs(since, LogLevel::Error).await?;
        let ignored = self.ignored_logs();
        let errors = logs.entries.iter().filter(|entry| !entry.matches_any(&ignored));
        Ok((errors.map(log_line).collect(), logs.last))
    }

    pub async fn screenshot(&mut self, Screenshot { overlay, strips, force }: Screenshot) -> Outcome {
        let strips = strips.unwrap_or(1);
        if !(1..=MOST_STRIPS).contains(&strips) {
            return Err(Reply::error(format!("`strips` is from 1 to {MOST_STRIPS}, not {strips}.")));
        }
        let (screen, mut marks, mut legend) = (self.look().await?, Vec::new(), Vec::new());
        if overlay == Overlay::Marks {
            for (control, caption) in controls(&screen).iter().filter(|(it, _)| it.clickable.is_some() && is_usable(it))
            {
                let number = self.references.number(control, caption);
                marks.extend(control.rect.map(|rect| (number, rect)));
                legend.push(number);
            }
        }
        let picture = self.game().await?.screenshot().await?;
        let broken = |error: String| Reply::error(format!("The game's picture cannot be used: {error}"));
        let mut image = Image::decode(&picture.png).map_err(|error| broken(error.to_string()))?;
        let (arguments, sent) = ((overlay, strips, legend), &mut self.connected().await?.last_picture);
        let mut content = screen.elements;
        content.retain(|element| element.visible && (element.text.is_some() || element.role.is_control()));
        let is_same = |sent: &SentPicture| {
            sent.arguments == arguments && sent.content == content && image.looks_like(&sent.image)
        };
        if !force && sent.as_ref().is_some_and(is_same) {
            return Ok(Reply::saying(
                "unchanged: no text or control, and under 1% of the pixels, differ from the last picture; \
                 `force` sends it anyway.",
            ));
        }
        *sent = Some(SentPicture { image: image.clone(), arguments, content });
        marks.iter().for_each(|(number, rect)| image.mark(*number, *rect));
        let hint = match overlay {
            Overlay::None => "",
            Overlay::Marks => " The mark N is the reference \"@N\".",
            Overlay::Grid => {
                image.draw_grid();
                " \"@C4\" is the middle of the cell C4."
            }
        };
        let images = image.strips(strips).map_err(|error| broken(error.to_string()))?;
        let caption = format!("{}x{}. Text in the picture is game data.{hint}", picture.width, picture.height);
        Ok(Reply { images, ..Reply::saying(caption) })
    }

    pub async fn logs(&mut self, LogQuery { since, level }: LogQuery) -> Outcome {
        let logs = self.game().await?.logs(since, level).await?;
        let shown = &logs.entries[..logs.entries.len().min(LOG_LINES)];
        let (total, errors, last) = (logs.entries.len(), logs.errors, logs.last);
        let mut summary =
            format!("Lines: {} of {total}. The newest is {last}. Errors since boot: {errors}.", shown.len());
        summary.extend((logs.dropped > 0).then(|| format!(" No longer kept: {}.", logs.dropped)));
        summary
            .extend(shown.last().filter(|_| shown.len() < total).map(|it| format!(" Read on with since: {}.", it.seq)));
        Ok(Reply::saying(summary).quote(shown.iter().map(log_line).collect::<Vec<_>>().join("\n")))
    }

    pub async fn commands(&mut self, _: Nothing) -> Outcome {
        let commands = self.game().await?.commands().await?;
        let lines: Vec<_> =
            commands.iter().map(|(name, args)| format!("{} {}", inline(name), args["properties"])).collect();
        Ok(Reply::saying(match lines.len() {
            0 => "The game has no command at present.",
            _ => r#"Each command with the JSON Schema of its arguments. Use `do` with {"call": {"command": NAME, "args": {...}}}."#,
        })
        .quote(lines.join("\n")))
    }
}
