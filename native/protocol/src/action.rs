//! The verbs of the scenario language. Whatever lists or classifies them derives from the table and the `spec` here.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::MapAccess;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::parts::Parts;
use crate::{
    ActionSpec, Assignment, Background, Button, Call, Choose, Click, Condition, Drag, Effect, Gesture, Hold, Include,
    Key, KeyNames, LooksLike, Member, Note, Pinch, Place, Remembered, Rule, ScrollTo, Selector, Slide, Span, Stick,
    Swipe, TargetSpec, Type, Wheel, is_default,
};

macro_rules! actions {
    ($($(#[$doc:meta])* $verb:literal => $variant:ident($argument:ty), $example:literal;)+) => {
        #[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
        pub enum Action {
            $($(#[$doc])* #[serde(rename = $verb)] $variant($argument),)+
        }

        impl Action {
            pub const VERBS: &[&str] = &[$($verb),+];
            /// A step with each verb, as JSON.
            pub const EXAMPLES: &[&str] = &[$(concat!("{\"", $verb, "\": ", $example, "}")),+];

            pub fn verb(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $verb,)+
                }
            }

            /// Reads the value of the key `verb`, or nothing if that is no verb.
            pub(crate) fn read<'de, A: MapAccess<'de>>(verb: &str, map: &mut A) -> Result<Option<Self>, A::Error> {
                match verb {
                    $($verb => map.next_value().map(Self::$variant).map(Some),)+
                    _ => Ok(None),
                }
            }

            fn argument(&self) -> String {
                match self {
                    $(Self::$variant(argument) => crate::inline(argument),)+
                }
            }
        }
    };
}

actions! {
    /// Press in one frame and release in the next.
    "click" => Click(Click), r#""SEL""#;
    "double_click" => DoubleClick(Click), r#""SEL""#;
    "right_click" => RightClick(Place), r#""SEL""#;
    /// Move the mouse there, and leave it until the next gesture.
    "hover" => Hover(Place), r#""SEL""#;
    "wheel" => Wheel(Wheel), r#"{"target": "SEL", "by": -3}"#;
    /// Put a finger down, and leave it there while other steps use another.
    "press" => Press(Click), r#""SEL""#;
    /// Lift what `press` has put down at this place, or else all of it.
    "release" => Release(Option<Place>), r#""SEL""#;
    "hold" => Hold(Hold), r#"{"target": "SEL", "for": "1.2s"}"#;
    "drag" => Drag(Drag), r#"{"from": "SEL", "to": "SEL"}"#;
    "swipe" => Swipe(Swipe), r#"{"from": "SEL", "direction": "left"}"#;
    "pinch" => Pinch(Pinch), r#"{"target": "SEL", "scale": 2}"#;
    "type" => Type(Type), r#"{"into": "SEL", "text": "Ada", "submit": true}"#;
    "choose" => Choose(Choose), r#"{"in": "SEL", "option": "Hard"}"#;
    "slide" => Slide(Slide), r#"{"target": "SEL", "to": 0.5}"#;
    /// Drag a scroll view until the target is in it.
    "scroll_to" => ScrollTo(ScrollTo), r#""SEL""#;
    /// Press a key, or several together.
    "key" => Key(Key), r#""escape""#;
    /// Press a key, and hold it until `key_up`.
    "key_down" => KeyDown(KeyNames), r#""d""#;
    "key_up" => KeyUp(KeyNames), r#""d""#;
    "stick" => Stick(Stick), r#"{"name": "left", "to": [1, 0], "for": "1s"}"#;
    /// Send the game to the background, and bring it back that much later by its clocks.
    "background" => Background(Background), r#"{"for": "25h"}"#;
    "wait" => Wait(Span), r#""10f""#;
    /// Wait until the condition holds.
    "expect" => Expect(Condition), r#"{"visible": "SEL"}"#;
    "play" => Play(Play), r#"{"rules": [{"click": "SEL"}], "until": {"gone": "SEL"}}"#;
    /// Call a command that the game registered, and return its value.
    "call" => Call(Call), r#"{"command": "give", "args": {"count": 2}}"#;
    /// Return the value of a component's field or property.
    "get" => Get(Member), r#"{"target": "SEL", "component": "Health", "member": "hp"}"#;
    /// Write a field or property, where the game allows it.
    "set" => Set(Assignment), r#"{"target": "SEL", "component": "Health", "member": "hp", "value": 1}"#;
    /// Put advice in the report. It always passes.
    "note" => Note(Note), r#"{"opinion": "warn", "reason": "Too slow"}"#;
    /// Store each text, number or published value under a name, for `{of: NAME}`.
    "remember" => Remember(BTreeMap<String, Remembered>), r#"{"coins": "SEL"}"#;
    /// Take a picture with this name.
    "screenshot" => Screenshot(Option<String>), r#""shop""#;
    /// Wait until the screen looks like a stored picture.
    "looks_like" => LooksLike(LooksLike), r#"{"name": "shop", "of": "SEL"}"#;
    /// Look for controls that are off screen or out of reach, and for broken text.
    "audit" => Audit(Option<Audit>), r#"{"strict": true}"#;
    /// End a launched game and start it again with the same saves.
    "restart" => Restart(Restart), r#""quit""#;
    /// Wait for a person at the terminal, who can look at the game in the inspector and is shown this text.
    "pause" => Pause(Option<String>), r#""Is the shop open?""#;
    /// The steps of another file, which the CLI puts in this step's place.
    "include" => Include(Include), r#""login.yaml""#;
}

impl Action {
    /// A click of the left button, anywhere on an object.
    pub fn click(target: Selector) -> Self {
        Self::Click(Place::Target(target).into())
    }

    /// The selector, if this is such a click.
    pub fn clicked(&self) -> Option<&Selector> {
        let Self::Click(Click { target: Place::Target(selector), button: Button::Left }) = self else { return None };
        Some(selector)
    }

    /// `None` if the action has no choice of button.
    pub(crate) fn button_mut(&mut self) -> Option<&mut Button> {
        match self {
            Self::Click(it) | Self::DoubleClick(it) | Self::Press(it) => Some(&mut it.button),
            Self::Hold(Hold { button, .. }) | Self::Drag(Drag { button, .. }) | Self::Swipe(Swipe { button, .. }) => {
                Some(button)
            }
            _ => None,
        }
    }

    /// The names of the remembered values that it uses.
    pub fn remembered_names(&self) -> impl Iterator<Item = &str> {
        Parts::of_action(self).names()
    }

    pub fn spec(&self) -> ActionSpec<'_> {
        let input = |target| ActionSpec { target, ..ActionSpec::of(Effect::Input) };
        let at = |place, gesture, button| ActionSpec { button, ..input(TargetSpec::of_place(place, Some(gesture))) };
        let drag = |place, button, span| ActionSpec { span, ..at(place, Gesture::Drag, button) };
        let control = |selector| input(TargetSpec::Reach(Gesture::Press, selector, None));
        match self {
            Self::Click(it) | Self::DoubleClick(it) => at(&it.target, Gesture::Press, it.button),
            Self::RightClick(place) => at(place, Gesture::Press, Button::Right),
            Self::Hover(place) => ActionSpec { lasts: true, ..at(place, Gesture::Hover, Button::Left) },
            Self::Wheel(it) => at(&it.target, Gesture::Hover, Button::Left),
            Self::Press(it) => ActionSpec { lasts: true, ..at(&it.target, Gesture::Press, it.button) },
            Self::Release(place) => ActionSpec {
                others: Vec::from_iter(place.as_ref().and_then(Place::selector)),
                ..input(TargetSpec::None)
            },
            Self::Hold(it) => ActionSpec {
                span: Some(it.span),
                call: it.before_release.as_ref(),
                ..at(&it.target, Gesture::Press, it.button)
            },
            Self::Drag(it) => ActionSpec {
                others: Vec::from_iter(it.to.selector()),
                ..drag(&it.from, it.button, it.span.or(it.hold).or(it.rest))
            },
            Self::Swipe(it) => drag(&it.from, it.button, it.span),
            Self::Pinch(it) => drag(&it.target, Button::Left, it.span),
            Self::Type(it) => control(&it.into),
            Self::Choose(it) => ActionSpec { text: Some(&it.option), ..control(&it.dropdown) },
            Self::Slide(it) => control(&it.target),
            Self::ScrollTo(it) => {
                ActionSpec { others: Vec::from_iter(&it.view), ..input(TargetSpec::Search(&it.target)) }
            }
            Self::Key(it) => ActionSpec { keys: &it.name.0, span: it.span, ..input(TargetSpec::None) },
            Self::KeyDown(it) => ActionSpec { keys: &it.0, lasts: true, ..input(TargetSpec::None) },
            Self::KeyUp(it) => ActionSpec { keys: &it.0, ..input(TargetSpec::None) },
            Self::Stick(it) => {
                ActionSpec { span: it.span, lasts: it.span.is_none() && it.to != [0.0; 2], ..input(TargetSpec::None) }
            }
            Self::Background(_) => input(TargetSpec::None),
            Self::Wait(_) => ActionSpec::of(Effect::Wait),
            Self::Expect(it) => ActionSpec { condition: Some(it), ..ActionSpec::of(Effect::Wait) },
            Self::Play(it) => {
                ActionSpec { condition: Some(&it.until), rules: &it.rules, ..ActionSpec::of(Effect::Wait) }
            }
            Self::Call(it) => ActionSpec { call: Some(it), ..ActionSpec::of(Effect::Command) },
            Self::Get(it) => ActionSpec { target: TargetSpec::Existing(&it.target), ..ActionSpec::of(Effect::Read) },
            Self::Set(it) => ActionSpec { target: TargetSpec::Active(&it.target), ..ActionSpec::of(Effect::Write) },
            Self::Remember(it) => ActionSpec {
                others: it.values().filter_map(Remembered::selector).collect(),
                ..ActionSpec::of(Effect::Read)
            },
            Self::LooksLike(it) => ActionSpec {
                others: it.of.iter().chain(&it.ignore).collect(),
                suspends: true,
                ..ActionSpec::of(Effect::Read)
            },
            Self::Note(_) | Self::Screenshot(_) | Self::Audit(None) => ActionSpec::of(Effect::Report),
            Self::Audit(Some(it)) => {
                ActionSpec { others: Vec::from_iter(&it.ignore), ..ActionSpec::of(Effect::Report) }
            }
            Self::Restart(_) | Self::Pause(_) | Self::Include(_) => ActionSpec::of(Effect::Host),
        }
    }
}

/// Fire rules until a condition holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Play {
    #[serde(default)]
    pub rules: Vec<Rule>,
    pub until: Condition,
    /// Fail after this long with no action and no change of text or published state; 15s if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stall: Option<Span>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Audit {
    /// Fail the step on any finding. Otherwise findings are advice.
    #[serde(skip_serializing_if = "is_default")]
    pub strict: bool,
    /// Objects to leave out, with all below them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<Selector>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    /// Let the game quit and write its saves.
    Quit,
    /// End the process without warning.
    Kill,
}

/// The action in one line, as every view shows it.
impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Play(play) => write!(formatter, "play until {}", crate::inline(&play.until)),
            Self::Hold(hold) if hold.button == Button::Left => {
                write!(formatter, "hold {} for {}", crate::inline(&hold.target), hold.span)
            }
            Self::Call(Call { command, args: Value::Null, returns: None, .. }) => write!(formatter, "call {command}"),
            Self::Key(Key { name, span: None }) => write!(formatter, "key {}", name.0.join("+")),
            Self::LooksLike(it) => write!(formatter, "looks_like {}", it.name),
            Self::Note(_) => formatter.write_str("note"),
            Self::ScrollTo(scroll) => write!(formatter, "scroll_to {}", scroll.target),
            Self::Screenshot(None) | Self::Release(None) | Self::Pause(None) | Self::Audit(_) => {
                formatter.write_str(self.verb())
            }
            _ => write!(formatter, "{} {}", self.verb(), self.argument()),
        }
    }
}
