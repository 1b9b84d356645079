//! What the core asks of the engine, and what the engine answers.
//!
//! The C# layer performs each [`Op`] without judging it, and answers with any number of [`Fact`]s.

use crate::{Point, Quad};
use statebridge_protocol::{InputRoute, Role};

/// A handle that the C# layer gives to an object. It is never reused, not even after a domain reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// The start of Update, when input is given.
    Act,
    /// The end of the frame, when layout is final.
    #[default]
    Observe,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Op {
    /// Report what changed in uGUI's registries and in labels. With `fresh`, read all of them again.
    Sync {
        fresh: bool,
    },
    /// Follow hints to at most `objects` objects, and read `names` known ones again.
    Sweep {
        objects: u32,
        names: u32,
    },
    /// Read every object again, or those under one.
    Scan {
        under: Option<NodeId>,
        inactive: bool,
    },
    /// Read the name, parent, activity and text of an object and its ancestors again.
    Refresh(NodeId),
    /// Read whether an object is alive and active.
    Poll(NodeId),
    /// → `Status` and `Barrier`s, unless the object is inactive.
    Status(NodeId),
    /// → what `Status` gives, with `Shape`, `Clip`s and `Fade`s.
    Look(NodeId),
    /// → `Yes` if the object is itself a control, and not interactable. Far cheaper than `Status`.
    IsDisabled(NodeId),
    /// → `Number`: the place among its siblings.
    Order(NodeId),
    /// → `Yes` if the object has the tag.
    HasTag(NodeId, String),
    /// → `Yes` if the object has a component of this class or interface.
    HasComponent(NodeId, String),
    /// → a `Text` for each loaded scene.
    Scenes,
    /// → `Shape`: the safe area.
    SafeArea,
    /// → `Hit`s from the top down, or `Refused` if no input could arrive.
    Raycast(Point),
    /// → `Yes` if the object's own raycast filters let it be hit there.
    Catches(NodeId, Point),
    /// Count the object's activations from now on, however brief the time between them.
    CountActivations(NodeId),
    /// → a `Text` for each option of a dropdown.
    Options(NodeId),
    /// → `Track` of a slider, for this value.
    Track(NodeId, f32),
    /// → `Scroller`: the nearest scroll view at or above the object.
    Scroller(NodeId),
    /// → `Overflow` and `Text` (the characters that the font lacks) of a label.
    Proofread(NodeId),
    /// The text is a class and a member, on two lines. → `Text` (JSON) or `Refused`.
    Get(NodeId, String),
    /// → `Shape`, whose least corner is a person's pointer, and `Yes` if that is down; or `Refused`.
    RealPointer,
    /// Take a picture at the end of the next frame, or answer `Refused`.
    Capture {
        id: u64,
        half: bool,
    },

    /// Get ready to play, or answer `Refused`.
    Begin {
        route: InputRoute,
        turbo: bool,
    },
    /// Let go of everything, and undo what was changed since `Begin`.
    End,
    Pointer {
        finger: Finger,
        motion: Motion,
        at: Point,
    },
    /// Stop a scroll view, as a finger does that rests before it lifts.
    Rest(NodeId),
    /// Replace the text of a focused field key by key. → `Text`: what it holds then.
    Type(NodeId, String),
    /// Send an event to the selected object. → `Yes` if it has a handler.
    Navigate(Navigation),
    /// Press or release a control of a virtual device. → `Refused`, or `Text` with a caveat.
    Key {
        name: String,
        down: bool,
    },
    /// As `Get`, with the value to write on a third line.
    Set(NodeId, String),
    /// Stop game time, or give the game its own scale back.
    Freeze(bool),
    /// Call a game command. → `Text` (JSON), `Refused`, or nothing if it goes on.
    Call {
        command: String,
        arguments: Vec<String>,
    },
    /// → as `Call`, for the command that went on.
    AwaitCall,
    Quit,
}

impl Op {
    /// Whether the game may look different afterwards.
    pub(crate) fn changes_game(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Begin { .. } | End | Pointer { .. } | Rest(_) | Type(..) | Navigate(_) | Key { .. } | Call { .. } | Set(..)
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finger {
    /// The mouse, or the only touch.
    Only,
    First,
    Second,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Move,
    Press,
    /// Lift and leave.
    Release,
    /// Lift and leave with no click and no drop.
    Abandon,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Navigation {
    Submit,
    Cancel,
    Left,
    Right,
    Up,
    Down,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    /// Any op may be answered with changes to the mirror.
    Change(Change),
    Status(Status),
    Barrier(Barrier, NodeId),
    /// Where the object is. Absent if no camera shows it.
    Shape(Quad),
    Clip(NodeId, Quad),
    /// The alpha of a group at or above the object.
    Fade(NodeId, f32),
    Hit(Hit),
    Track(Track),
    Scroller(Scroller),
    /// By how many units a label's text is wider and taller than its box.
    Overflow(Point),
    Yes,
    Number(i32),
    Text(String),
    Refused(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Node {
        id: NodeId,
        parent: Option<NodeId>,
        name: String,
        active: bool,
        /// It has an enabled graphic or control.
        ui: bool,
        /// Its activation shows in uGUI's registries, so it need not be polled.
        tracked: bool,
    },
    Label {
        id: NodeId,
        text: String,
        markup: Markup,
        /// How many characters a typewriter effect has revealed.
        shown: Option<usize>,
    },
    Gone(NodeId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Plain,
    /// The tags of uGUI's `Text`.
    Legacy,
    /// The tags of TextMeshPro and UI Toolkit.
    Rich,
    /// The content of a text field, which a label below it repeats.
    Field,
}

/// The nearest objects, at or above one, that handle each kind of event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Handlers {
    pub press: Option<NodeId>,
    pub click: Option<NodeId>,
    pub drag: Option<NodeId>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Status {
    pub role: Role,
    pub handlers: Handlers,
    /// The nearest handler is a standard control, whose parts all stand for it.
    pub in_control: bool,
    /// It has a graphic or renderer of its own, enabled or not.
    pub drawable: bool,
    /// Of that graphic alone; 0 if it is disabled.
    pub alpha: f32,
    pub raycast_target: bool,
    /// Its hit area is not simply its rectangle.
    pub filtered: bool,
    /// It is a 2D or 3D object, not UI.
    pub world: bool,
    pub focused: bool,
    pub read_only: bool,
    pub sorting_order: i32,
    /// Its place in the draw order of its canvas.
    pub depth: i32,
    pub activations: u32,
    pub value: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    CanvasDisabled,
    NotInteractable,
    /// A group lets raycasts through.
    PassThrough,
    /// The canvas has no raycaster.
    NoRaycaster,
    /// A style hides the element.
    Undisplayed,
    /// An ancestor has scale 0. Only `Look` reports it.
    Collapsed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub node: NodeId,
    pub handlers: Handlers,
    /// The input module does not listen to the device in use.
    pub deaf: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Track {
    pub handle: Option<NodeId>,
    /// Where the present value lies, and where the one asked for.
    pub now: Point,
    pub wanted: Point,
    pub min: f32,
    pub max: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scroller {
    pub view: NodeId,
    pub viewport: NodeId,
    /// From 0 (left, bottom) to 1 on each axis that can scroll.
    pub x: Option<f32>,
    pub y: Option<f32>,
    /// Pixels that a pointer must travel before a drag begins.
    pub threshold: f32,
}
