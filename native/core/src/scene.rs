//! Knowing the scene: the mirror, selectors, and what can be seen and pressed.

mod audit;
mod compare;
mod controls;
mod describe;
mod diagnose;
mod elements;
mod fading;
mod hit_test;
mod mirror;
mod naming;
mod node_state;
mod numbers;
mod obstacle;
mod occlusion;
mod pictures;
mod probe;
mod scan;
mod select;
mod shown_text;
mod spot;
mod text;
mod visibility;
mod watch;
mod world;

pub(crate) use audit::audit;
pub(crate) use compare::why_ambiguous;
pub(crate) use describe::{find, snapshot, ui_at_failure, visible_ui};
pub(crate) use diagnose::about;
pub(crate) use hit_test::{HitPoint, HitTester};
pub(crate) use mirror::Mirror;
pub(crate) use node_state::NodeState;
pub use numbers::readings;
pub(crate) use obstacle::Obstacle;
pub(crate) use pictures::find_masks;
pub(crate) use probe::{Aim, GestureKind, Listener};
pub(crate) use scan::is_rooted;
pub(crate) use select::Freshness;
pub(crate) use shown_text::without_markup;
pub(crate) use text::{is_typo, is_typo_within, nearest};
pub(crate) use watch::{StateWatcher, UiWatcher};

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap as HashMap;
use statebridge_protocol::Notation;

use crate::engine::Engine;
use crate::input::Input;
use crate::{Fact, NodeId, Op};

const OPS_PER_ROUND: usize = 128;

#[derive(Default)]
pub(crate) struct Scene {
    engine: Rc<Engine>,
    input: Rc<Input>,
    pub mirror: RefCell<Mirror>,
    pub numbers: compare::NumberReader,
    pub masks: RefCell<pictures::Masks>,
    /// A selector was tried in this frame, and the mirror may lack one of its matches.
    pub wants_sweep: Cell<bool>,
    /// There were idle frames, in which nothing watched for UI that was renamed or moved.
    pub ui_is_stale: Cell<bool>,
    /// For each control, its alpha at the latest snapshot, and whether that had fallen.
    alphas: RefCell<HashMap<NodeId, (f32, bool)>>,
    selectors: RefCell<select::SelectorCache>,
    frame_cache: RefCell<FrameCache>,
    /// The 2D and 3D objects that a player could press, when they were last listed.
    world_controls: RefCell<BTreeSet<NodeId>>,
}

/// What was read since the game last had a chance to change.
#[derive(Default)]
struct FrameCache {
    /// The [`Engine::revision`] that it holds for.
    revision: u64,
    node_states: HashMap<NodeId, Option<Rc<NodeState>>>,
    overlaps: visibility::Overlaps,
    /// Set by a complete scan, to whether it took in inactive objects.
    scanned: Option<bool>,
    /// The paths from a root that were followed, each with whether inactive objects were taken in.
    followed: BTreeSet<(String, bool)>,
}

impl Scene {
    pub fn new(engine: Rc<Engine>, input: Rc<Input>) -> Self {
        Self { engine, input, ..Self::default() }
    }

    fn frame_cache(&self) -> RefMut<'_, FrameCache> {
        let mut cache = self.frame_cache.borrow_mut();
        if std::mem::replace(&mut cache.revision, self.engine.revision()) != cache.revision {
            cache.node_states.clear();
            cache.overlaps.age();
            cache.scanned = None;
            cache.followed.clear();
        }
        cache
    }

    /// As [`Engine::ask_each`], for any number of ops.
    pub async fn ask_many(&self, ops: impl IntoIterator<Item = Op>) -> Vec<Vec<Fact>> {
        let (mut ops, mut answers) = (ops.into_iter().peekable(), Vec::new());
        while ops.peek().is_some() {
            self.pause_if_due().await;
            answers.append(&mut self.engine.ask_each(ops.by_ref().take(OPS_PER_ROUND)).await);
        }
        answers
    }

    /// Has every selector tried afresh on every object.
    pub fn forget_matches(&self) {
        self.selectors.borrow_mut().forget();
    }

    pub fn set_notation(&self, notation: Option<Notation>) {
        if self.numbers.notation.replace(notation) != notation {
            self.forget_matches();
        }
    }

    pub fn path(&self, node: NodeId) -> String {
        self.mirror.borrow().path(node)
    }

    pub fn is_within(&self, node: NodeId, ancestor: NodeId) -> bool {
        self.mirror.borrow().is_within(node, ancestor)
    }
}
