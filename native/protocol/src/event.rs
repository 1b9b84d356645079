//! Notifications that the game pushes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ActionRecord, Element, LogEntry, Moment, PictureReason, RunResult, Status, StepResult};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Ui,
    Logs,
    Run,
    Editor,
    Tests,
    State,
    /// What a person does with the real pointer.
    Pointer,
}

/// The method and params of a notification. On the wire, `params` also has `frame` and `seq`,
/// which counts the notifications of one connection from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub enum Event {
    /// With `full`, `added` is everything and replaces what the client knew.
    Ui {
        full: bool,
        added: Vec<Element>,
        changed: Vec<Element>,
        removed: Vec<String>,
    },
    /// With `full`, the lines kept since boot. `dropped` lines came before these and were not kept.
    Logs {
        full: bool,
        entries: Vec<LogEntry>,
        dropped: u64,
    },
    Run {
        run: u64,
        #[serde(flatten)]
        event: RunEvent,
    },
    /// With `full`, every published value; otherwise those that changed.
    State {
        full: bool,
        values: BTreeMap<String, Value>,
    },
    /// The whole status, whenever any of it changes.
    Editor(crate::EditorStatus),
    Tests {
        run: u64,
        #[serde(flatten)]
        event: crate::TestEvent,
    },
    /// Sent to the client whose run asked for the picture.
    Picture(Picture),
    Pointer(crate::RealGesture),
    /// Sent to the client whose run or step it is.
    Suspended(crate::Suspension),
    /// The client read too slowly and missed notifications. Full pictures follow.
    Lagged {
        missed: u64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum RunEvent {
    Started {
        at: Moment,
    },
    /// A step began (its status is `running`) or ended.
    Step {
        index: usize,
        result: Box<StepResult>,
    },
    Action {
        action: Box<ActionRecord>,
    },
    Ended {
        result: Box<RunResult>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Picture {
    pub id: u64,
    pub reason: PictureReason,
    pub at: Moment,
    pub width: u32,
    pub height: u32,
    /// Base64. Empty if there is an `error`.
    pub png: String,
    /// Why the picture could not be taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl RunResult {
    /// Takes in the progress that an event reports, so that a run which is cut off still has a result.
    pub fn follow(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Started { at } => (self.status, self.started, self.ended) = (Status::Running, *at, *at),
            RunEvent::Step { index, result } => {
                self.ended = result.ended.or(result.started).unwrap_or(self.ended);
                if let Some(step) = self.steps.get_mut(*index) {
                    step.clone_from(result);
                }
            }
            RunEvent::Action { action } => {
                self.ended = action.at;
                if let Some(step) = self.steps.get_mut(action.step) {
                    step.actions += 1;
                }
                if let Some(count) = action.fired_rule().and_then(|rule| self.rules.get_mut(rule)) {
                    *count += 1;
                }
                if self.actions.len() < crate::limits::RECORDED_ACTIONS {
                    self.actions.push((**action).clone());
                }
            }
            RunEvent::Ended { result } => self.clone_from(result),
        }
    }
}
