//! What can stand between a player and an object, and how to say it.

use super::Mirror;
use crate::NodeId;
use statebridge_protocol::Cause;

const POLLING: &str = "If the game polls the Input System, set `input: mouse` or `input: touch`; nothing can reach code \
                       that polls legacy Input, so `call` a game command there";

/// In the order in which they are met, so the greatest belongs to the match that came closest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Destroyed,
    Inactive(NodeId),
    CanvasDisabled(NodeId),
    Faded(NodeId),
    Collapsed(NodeId),
    NoSize,
    /// No camera projects it onto the screen at all.
    OutOfView,
    OffScreen,
    Clipped(NodeId),
    /// Its own graphic is transparent or disabled.
    Clear,
    NotInteractable(NodeId),
    ReadOnly,
    /// The engine's reason why no input could arrive.
    NoInput(String),
    PassThrough(NodeId),
    NoRaycaster(NodeId),
    /// A 2D or 3D object that no raycast finds.
    NoCollider,
    NoRaycastTarget,
    /// A raycast target that raycasts miss all the same.
    NotHit,
    NoHandler,
    Deaf,
    Covered(NodeId),
}

impl Obstacle {
    pub fn cause(&self) -> Cause {
        match self {
            Self::Destroyed => Cause::Absent,
            Self::Inactive(_) => Cause::Inactive,
            Self::CanvasDisabled(_) | Self::Faded(_) | Self::Collapsed(_) | Self::NoSize | Self::Clear => {
                Cause::Transparent
            }
            Self::OutOfView | Self::OffScreen => Cause::OffScreen,
            Self::Clipped(_) => Cause::Clipped,
            Self::NotInteractable(_) | Self::ReadOnly | Self::NoInput(_) | Self::PassThrough(_) => Cause::Disabled,
            Self::NoRaycaster(_)
            | Self::NoCollider
            | Self::NoRaycastTarget
            | Self::NotHit
            | Self::NoHandler
            | Self::Deaf => Cause::Undeliverable,
            Self::Covered(_) => Cause::Covered,
        }
    }

    /// What follows the name of `node` in a sentence.
    pub fn predicate(&self, mirror: &Mirror, node: NodeId) -> String {
        let path = |by: &NodeId| mirror.path(*by);
        match self {
            Self::Destroyed => "was destroyed".into(),
            Self::Inactive(by) if *by == node => "is inactive".into(),
            Self::Inactive(by) => format!("is inactive, because {} is", path(by)),
            Self::CanvasDisabled(by) => format!("is hidden: the Canvas on {} is disabled", path(by)),
            Self::Faded(by) => format!("is transparent: {} is faded to alpha 0", path(by)),
            Self::Collapsed(by) => format!("is invisible: {} has scale 0", path(by)),
            Self::NoSize => "is invisible: its size or scale is 0".into(),
            Self::OutOfView => "is off screen: no enabled camera has it in view".into(),
            Self::OffScreen => "is off screen".into(),
            Self::Clipped(by) => format!("is clipped by {}", path(by)),
            Self::Clear => "is transparent: its graphic is disabled or has alpha 0".into(),
            Self::NotInteractable(by) if *by == node => "is disabled: it is not interactable".into(),
            Self::NotInteractable(by) => format!("is disabled by {}, which is not interactable", path(by)),
            Self::ReadOnly => "is disabled: the field is read-only".into(),
            Self::NoInput(reason) => format!("gets no input: {reason}"),
            Self::PassThrough(by) => format!("is disabled by {}, whose CanvasGroup does not block raycasts", path(by)),
            Self::NoRaycaster(by) => {
                format!("cannot be hit: the Canvas on {} has no enabled GraphicRaycaster", path(by))
            }
            Self::NoCollider => format!(
                "cannot be hit: it has no collider that a camera's PhysicsRaycaster or Physics2DRaycaster sees. {POLLING}"
            ),
            Self::NoRaycastTarget => "cannot be hit: neither it nor a part of it is a raycast target".into(),
            Self::NotHit => {
                "cannot be hit: raycasts pass through it, as when it faces away or a filter rejects them".into()
            }
            Self::NoHandler => format!("has no handler for pointer events. {POLLING}"),
            Self::Deaf => "does not hear virtual devices, because the EventSystem has no InputSystemUIInputModule; \
                           use `input: events`"
                .into(),
            Self::Covered(by) => format!("is covered by {}", path(by)),
        }
    }
}
