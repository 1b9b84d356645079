//! What the game says, as lines for people. The game's own text never starts a line of its own.

use std::collections::HashMap;

use statebridge_protocol::{
    ActionRecord, Element, Event, Info, LogEntry, RunEvent, Snapshot, Status, StepResult, inline,
};

use crate::client::Notification;
use crate::text::printable;

/// An outline of the hierarchy, followed by the published state.
pub fn snapshot(snapshot: &Snapshot) -> String {
    let Snapshot { at, screen: [width, height], scenes, elements, keys, state, .. } = snapshot;
    let mut lines = vec![format!("frame {}, {width}x{height}, scenes: {}", at.frame, printable(&scenes.join(", ")))];
    let mut depths: HashMap<&str, usize> = HashMap::new();
    for item in elements {
        let depth = item.parent.as_deref().and_then(|parent| depths.get(parent)).map_or(0, |depth| depth + 1);
        depths.insert(&item.id, depth);
        lines.push("  ".repeat(depth) + &element(item, &item.name));
    }
    lines.extend((!keys.is_empty()).then(|| format!("keys read: {}", printable(&keys.join(" ")))));
    lines.extend(state.iter().map(|(key, value)| format!("state {} = {value}", printable(key))));
    lines.join("\n")
}

pub fn element(element: &Element, called: &str) -> String {
    let mut line = format!("{} {}", inline(&element.role), printable(called));
    line.extend(element.text.iter().map(|text| format!(" \"{}\"", printable(text))));
    line.extend(element.value.iter().map(|value| format!(" = {value}")));
    let obstacle = element.obstacle.clone().or_else(|| element.cause.as_ref().map(inline));
    let marks = [
        (!element.visible).then(|| "hidden".to_owned()),
        (element.role.is_control() && !element.enabled).then(|| "disabled".to_owned()),
        (element.clickable == Some(true)).then(|| "clickable".to_owned()),
        element.fading.then(|| "closing".to_owned()),
        obstacle.map(|obstacle| format!("not clickable: {}", printable(&obstacle))),
    ];
    line.extend(marks.iter().flatten().map(|mark| format!(" [{mark}]")));
    line
}

pub fn log(entry: &LogEntry) -> String {
    let mut lines = entry.message.lines().chain(entry.stack.lines()).map(printable);
    let first = format!("{:>7} {:<9} {}", entry.at.frame, inline(&entry.level), lines.next().unwrap_or_default());
    lines.fold(first, |text, line| format!("{text}\n{:20}{line}", ""))
}

/// A line for an action that its step does not tell of: that of a rule, or one that an ancestor of its target handled.
pub fn action(action: &ActionRecord) -> Option<String> {
    let kind = action.rule.as_ref().map(|_| "rule").or(action.handled_by.as_ref().map(|_| "action"))?;
    Some(format!("{kind:<10} {}", printable(&action.title())))
}

/// The verdict and name of a step, with its value, message, warnings and findings below.
pub fn step(step: &StepResult) -> String {
    // The rules of `play` are the step itself.
    let actions = step.performed.iter().filter(|_| step.verb != "play").filter_map(action);
    let mut text: String = actions.map(|line| line + "\n").collect();
    text += &format!("{:<10} {}", step.status, printable(&step.name));
    if let Some((started, ended)) = step.started.zip(step.ended) {
        text += &format!(" ({:.2} s)", ended.real_time - started.real_time);
    }
    let value = (!step.value.is_null()).then(|| format!("value: {}", step.value));
    let warnings = step.warnings.iter().map(|warning| format!("warning: {warning}"));
    let findings = step.findings.iter().map(|it| format!("{}: {}: {}", it.kind, it.path, it.message));
    let value = value.or(step.note.as_ref().map(|note| format!("advice: {note}")));
    for detail in value.into_iter().chain(step.message.clone()).chain(warnings).chain(findings) {
        text.extend(detail.lines().map(|line| format!("\n{:11}{}", "", printable(line))));
    }
    text
}

pub fn info(info: &Info) -> String {
    let game = &info.game;
    let frames = if info.frames_running { "running" } else { "stopped" };
    let rows = [
        ("game", format!("{} {} by {}", game.product, game.game_version, game.company)),
        ("unity", format!("{} on {}, process {}", game.unity_version, game.platform, info.pid)),
        ("bridge", format!("{}, protocol {}", info.version, info.protocol_version)),
        ("frames", format!("{frames}, at {}", info.at.frame)),
        (
            "time",
            format!(
                "{:.2} s of game time at scale {}, {:.2} s real",
                info.at.game_time, info.time_scale, info.at.real_time
            ),
        ),
        ("saves", game.persistent_data_path.clone()),
        ("run", info.run.map_or("none".into(), |run| run.to_string())),
    ];
    rows.map(|(label, value)| format!("{label:<7} {}", printable(&value))).join("\n")
}

/// One line for each change.
pub fn notification(notification: &Notification) -> String {
    let line = |topic: &str, text: &str| format!("{:>7} {topic:<9} {}", notification.frame, printable(text));
    let lines: Vec<_> = match &notification.event {
        Event::Ui { added, changed, .. } => {
            let marked = added.iter().map(|item| ('+', item)).chain(changed.iter().map(|item| ('~', item)));
            marked.map(|(mark, item)| line("ui", &format!("{mark} {}", element(item, &item.path)))).collect()
        }
        Event::Logs { entries, dropped, .. } => {
            let dropped = (*dropped > 0).then(|| line("logs", &format!("{dropped} lines were not kept")));
            dropped.into_iter().chain(entries.iter().map(log)).collect()
        }
        Event::State { values, .. } => {
            values.iter().map(|(key, value)| line("state", &format!("{key} = {value}"))).collect()
        }
        Event::Run { run, event } => {
            let text = match event {
                RunEvent::Started { .. } => "started".into(),
                RunEvent::Step { result, .. } if result.status == Status::Running => format!("began {}", result.name),
                RunEvent::Step { result, .. } => format!("{} {}", result.status, result.name),
                RunEvent::Action { action: record } => record.title(),
                RunEvent::Ended { result } => format!("ended: {}", result.status),
            };
            vec![line(&format!("run {run}"), &text)]
        }
        Event::Editor(status) => vec![line("editor", &statebridge_protocol::inline(status))],
        Event::Tests { run, event } => vec![line(&format!("tests {run}"), &statebridge_protocol::inline(event))],
        Event::Lagged { missed } => vec![line("lagged", &format!("{missed} notifications were missed"))],
        Event::Pointer(gesture) => {
            let step = gesture.step.iter().map(|step| step.title());
            step.chain(gesture.problem.clone()).map(|text| line("pointer", &text)).collect()
        }
        Event::Picture(_) | Event::Suspended(_) => Vec::new(),
    };
    lines.join("\n")
}

/// Remembers paths by id, since the game names an object that went away only by its id.
#[derive(Default)]
pub struct RemovedElements {
    paths: HashMap<String, String>,
}

impl RemovedElements {
    /// One line for each object that the notification removes.
    pub fn lines(&mut self, notification: &Notification) -> String {
        let Event::Ui { full, added, changed, removed } = &notification.event else { return String::new() };
        let gone = removed.iter().filter_map(|id| self.paths.remove(id));
        let lines =
            gone.map(|path| format!("{:>7} {:<9} - {}\n", notification.frame, "ui", printable(&path))).collect();
        if *full {
            self.paths.clear();
        }
        self.paths.extend(added.iter().chain(changed).map(|item| (item.id.clone(), item.path.clone())));
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn a_snapshot_is_an_outline_whatever_the_names_hold() {
        let text = snapshot(
            &from_value(json!({
                "frame": 7, "game_time": 0.0, "real_time": 0.0, "screen": [1280, 720], "scenes": ["Boot"],
                "state": {"coins": 5},
                "elements": [
                    {"id": "1", "name": "Canvas", "visible": true},
                    {"id": "2", "parent": "1", "name": "Buy", "role": "button", "visible": true},
                    {"id": "3", "parent": "2", "name": "Label", "role": "text", "text": "Go"},
                    {"id": "4", "name": "\u{1b}[2J\npassed", "visible": true},
                ],
            }))
            .unwrap(),
        );
        let lines: Vec<_> = text.lines().collect();
        let outline = ["group Canvas", "  button Buy [disabled]", "    text Label \"Go\" [hidden]"];
        assert_eq!((lines[0], &lines[1..4]), ("frame 7, 1280x720, scenes: Boot", &outline[..]));
        assert!(lines[4].ends_with("passed") && !lines[4].contains(char::is_control));
        assert_eq!(lines[5..], ["state coins = 5"]);
    }
}
