//! What is on the screen.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Cause, Moment, Selector};

/// From 0 to 1, from the top left of the screen, like the points of `click: {at}`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Text,
    Image,
    Button,
    Toggle,
    Slider,
    Scrollbar,
    Dropdown,
    Field,
    ScrollView,
    /// Any other object that handles pointer events.
    Control,
    /// Draws nothing and handles nothing.
    #[default]
    #[serde(other)]
    Group,
}

impl Role {
    pub fn is_control(self) -> bool {
        !matches!(self, Self::Group | Self::Text | Self::Image)
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Element {
    /// The same for as long as the object lives.
    pub id: String,
    pub parent: Option<String>,
    pub name: String,
    pub path: String,
    /// A short selector that picks only this object. Given for controls, labels and by `find`.
    pub selector: Option<Selector>,
    pub role: Role,
    /// As shown: tags removed, passwords masked.
    pub text: Option<String>,
    /// Of a toggle (0 or 1), slider, scrollbar or dropdown (the index).
    pub value: Option<f32>,
    /// The name of the sprite or texture that it shows. Given by `snapshot` and `find`.
    pub sprite: Option<String>,
    pub visible: bool,
    pub enabled: bool,
    pub rect: Option<Rect>,
    pub sorting_order: i32,
    /// It is a 2D or 3D object, not UI.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub world: bool,
    /// Only where it was asked for, since it takes raycasts.
    pub clickable: Option<bool>,
    /// A `CanvasGroup` above the control is fading out. Given by `snapshot` along with `clickable`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fading: bool,
    /// Why it is not clickable.
    pub cause: Option<Cause>,
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Snapshot {
    #[serde(flatten)]
    pub at: Moment,
    /// Width and height in pixels.
    pub screen: [u32; 2],
    pub scenes: Vec<String>,
    /// Active UI objects, the 2D and 3D objects that a player could press, and their ancestors, in hierarchy order.
    pub elements: Vec<Element>,
    /// The keys that the game is asking about.
    pub keys: Vec<String>,
    /// The game polls the left button or touches, and so hears a press anywhere.
    pub reads_pointer: bool,
    pub state: BTreeMap<String, Value>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Found {
    pub frame: u64,
    /// Active matches in hierarchy order, up to the limit.
    pub matches: Vec<Element>,
    pub total: usize,
    /// Why there is no match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}
