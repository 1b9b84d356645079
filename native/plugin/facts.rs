//! Reads records as the core's facts.

use crate::boundary::{Fault, invalid, number};
use crate::ops::same_variants;
use crate::records::SbFact;
use num_enum::TryFromPrimitive;
use statebridge_core::{Barrier, Change, Fact, Handlers, Hit, Markup, NodeId, Point, Scroller, Status, Track};
use statebridge_protocol::Role;

/// Points are pairs of `values`. "Handlers" are `nodes[1]` to `nodes[3]`: of presses, clicks and drags.
#[repr(u32)]
#[derive(TryFromPrimitive)]
pub enum SbFactKind {
    /// `nodes`: the object and its parent. The text is its name, and `flags` are `SbNodeFlag`s.
    Node = 1,
    /// The text of `nodes[0]`. `numbers`: an `SbMarkup`, and the characters revealed or -1.
    Label = 2,
    /// `nodes[0]` was destroyed.
    Gone = 3,
    /// Handlers and `SbStatusFlag`s. `numbers`: an `SbRole`, sorting order, depth, activations. `values`: alpha, value.
    Status = 10,
    /// `nodes[0]` puts up the `SbBarrier` in `numbers[0]`.
    Barrier = 11,
    /// Four corners.
    Shape = 12,
    /// `nodes[0]` clips to four corners.
    Clip = 13,
    /// `nodes[0]` has the alpha `values[0]`.
    Fade = 14,
    /// `nodes[0]` is hit, with handlers. `flags`: 1 if the input module ignores the device in use.
    Hit = 15,
    /// `nodes[0]` is the handle. `values`: the present point, the wanted point, min, max.
    Track = 16,
    /// `nodes`: the view and its viewport. `values`: x and y (NaN where it cannot scroll), the drag threshold.
    Scroller = 17,
    /// `values`: by how much the text is too wide and too tall.
    Overflow = 18,
    Yes = 30,
    /// `numbers[0]`.
    Number = 31,
    Text = 32,
    /// The text is the reason.
    Refused = 33,
}

#[repr(u32)]
pub enum SbNodeFlag {
    Active = 1,
    Ui = 2,
    Tracked = 4,
}

#[repr(u32)]
pub enum SbStatusFlag {
    InControl = 1,
    Drawable = 2,
    RaycastTarget = 4,
    Filtered = 8,
    World = 16,
    Focused = 32,
    ReadOnly = 64,
    HasValue = 128,
}

#[repr(u32)]
#[derive(TryFromPrimitive)]
pub enum SbMarkup {
    Plain = 0,
    Legacy = 1,
    Rich = 2,
    Field = 3,
}

#[repr(u32)]
#[derive(TryFromPrimitive)]
pub enum SbRole {
    Group = 0,
    Text = 1,
    Image = 2,
    Button = 3,
    Toggle = 4,
    Slider = 5,
    Scrollbar = 6,
    Dropdown = 7,
    Field = 8,
    ScrollView = 9,
    Control = 10,
}

#[repr(u32)]
#[derive(TryFromPrimitive)]
pub enum SbBarrier {
    CanvasDisabled = 0,
    NotInteractable = 1,
    PassThrough = 2,
    NoRaycaster = 3,
    Undisplayed = 4,
    Collapsed = 5,
}

same_variants!(SbMarkup => Markup: Plain, Legacy, Rich, Field);
same_variants!(SbRole => Role: Group, Text, Image, Button, Toggle, Slider, Scrollbar, Dropdown, Field, ScrollView, Control);
same_variants!(SbBarrier => Barrier: CanvasDisabled, NotInteractable, PassThrough, NoRaycaster, Undisplayed, Collapsed);

impl SbFact {
    /// `all_text` is the text that came with the facts.
    pub fn read(&self, all_text: &[u16]) -> Result<Fact, Fault> {
        let range = all_text.get(self.text_start as usize..).and_then(|rest| rest.get(..self.text_length as usize));
        let text = String::from_utf16_lossy(range.ok_or_else(|| invalid("a fact's text lies outside the buffer"))?);
        let (id, [first, second, third, fourth], values) = (NodeId(self.nodes[0]), self.numbers, self.values);
        let node = |index: usize| (self.nodes[index] != 0).then_some(NodeId(self.nodes[index]));
        let handlers = Handlers { press: node(1), click: node(2), drag: node(3) };
        let points = [0, 2, 4, 6].map(|index| Point::new(values[index], values[index + 1]));
        let axis = |value: f32| value.is_finite().then_some(value);
        let is = |flag: SbNodeFlag| self.flags & flag as u32 != 0;
        let has = |flag: SbStatusFlag| self.flags & flag as u32 != 0;
        Ok(match number(self.kind, "kind of fact")? {
            SbFactKind::Node => Fact::Change(Change::Node {
                id,
                parent: node(1),
                name: text,
                active: is(SbNodeFlag::Active),
                ui: is(SbNodeFlag::Ui),
                tracked: is(SbNodeFlag::Tracked),
            }),
            SbFactKind::Label => {
                let markup = number::<SbMarkup>(first as u32, "markup")?.into();
                Fact::Change(Change::Label { id, text, markup, shown: second.try_into().ok() })
            }
            SbFactKind::Gone => Fact::Change(Change::Gone(id)),
            SbFactKind::Status => Fact::Status(Status {
                role: number::<SbRole>(first as u32, "role")?.into(),
                handlers,
                in_control: has(SbStatusFlag::InControl),
                drawable: has(SbStatusFlag::Drawable),
                alpha: values[0],
                raycast_target: has(SbStatusFlag::RaycastTarget),
                filtered: has(SbStatusFlag::Filtered),
                world: has(SbStatusFlag::World),
                focused: has(SbStatusFlag::Focused),
                read_only: has(SbStatusFlag::ReadOnly),
                sorting_order: second,
                depth: third,
                activations: fourth as u32,
                value: axis(values[1]).filter(|_| has(SbStatusFlag::HasValue)),
            }),
            SbFactKind::Barrier => Fact::Barrier(number::<SbBarrier>(first as u32, "barrier")?.into(), id),
            SbFactKind::Shape => Fact::Shape(points),
            SbFactKind::Clip => Fact::Clip(id, points),
            SbFactKind::Fade => Fact::Fade(id, values[0]),
            SbFactKind::Hit => Fact::Hit(Hit { node: id, handlers, deaf: self.flags != 0 }),
            SbFactKind::Track => Fact::Track(Track {
                handle: node(0),
                now: points[0],
                wanted: points[1],
                min: values[4],
                max: values[5],
            }),
            SbFactKind::Scroller => {
                let viewport = node(1).unwrap_or(id);
                Fact::Scroller(Scroller {
                    view: id,
                    viewport,
                    x: axis(values[0]),
                    y: axis(values[1]),
                    threshold: values[2],
                })
            }
            SbFactKind::Overflow => Fact::Overflow(points[0]),
            SbFactKind::Yes => Fact::Yes,
            SbFactKind::Number => Fact::Number(first),
            SbFactKind::Text => Fact::Text(text),
            SbFactKind::Refused => Fact::Refused(text),
        })
    }
}
