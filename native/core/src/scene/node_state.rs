//! How an object looks in this frame, and where it is on the screen.

use std::rc::Rc;

use super::{Obstacle, Scene};
use crate::geometry::Region;
use crate::{Barrier, Fact, Handlers, NodeId, Op, Point, Quad, Status};

/// Below this alpha, nothing is seen.
const FAINTEST: f32 = 0.01;
/// Above this alpha, nothing behind is seen.
const OPAQUE: f32 = 0.995;
/// A texture may be shown within another, and a camera may even see its own.
const NESTED_TEXTURES: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct NodeState {
    pub status: Status,
    barriers: Vec<(Barrier, NodeId)>,
    pub shape: Option<Region>,
    /// Those of the shape, from the bottom left and clockwise.
    corners: Quad,
    /// What its text or renderer takes up, if that is not its shape.
    drawn: Option<Region>,
    viewports: Vec<Region>,
    /// What shows the texture that it is drawn into.
    pub shown_on: Option<NodeId>,
    /// The nearest first.
    pub clips: Vec<(NodeId, Region)>,
    fades: Vec<(NodeId, f32)>,
}

impl NodeState {
    /// `None` if the object is inactive or gone. `display` is the look of what it is shown on, if anything.
    fn read(facts: Vec<Fact>, display: Option<&Self>) -> Option<Self> {
        let (mut state, mut active) = (Self::default(), false);
        let on_screen = |quad: Quad| display.map_or(quad, |display| quad.map(|share| display.point_at(share)));
        for fact in facts {
            match fact {
                Fact::Status(status) => (state.status, active) = (status, true),
                Fact::Barrier(barrier, by) => state.barriers.push((barrier, by)),
                Fact::Shape(quad) => (state.corners, state.shape) = (on_screen(quad), Some(on_screen(quad).into())),
                Fact::Drawn(quad) => state.drawn = Some(on_screen(quad).into()),
                Fact::Viewport(quad) => state.viewports.push(on_screen(quad).into()),
                Fact::ShownOn(display) => state.shown_on = Some(display),
                Fact::Clip(by, quad) => state.clips.push((by, on_screen(quad).into())),
                Fact::Fade(by, alpha) => state.fades.push((by, alpha)),
                _ => {}
            }
        }
        // A label's box may have no size, with its text flowing over it.
        if state.drawn.is_some() && state.shape.as_ref().is_some_and(Region::is_empty) {
            state.shape.clone_from(&state.drawn);
        }
        match state.shown_on.map(|node| (node, display.filter(|display| display.shape.is_some()))) {
            Some((node, Some(display))) => state.inherit(node, display),
            Some(_) => state.shape = None,
            None => {}
        }
        active.then_some(state)
    }

    /// What hides a texture hides all that is in it.
    fn inherit(&mut self, node: NodeId, display: &Self) {
        use Barrier::*;
        let hides = |barrier| matches!(barrier, CanvasDisabled | Culled | Overdrawn | TextureUnshown | TextureUnused);
        self.barriers.extend(display.barriers.iter().filter(|(barrier, _)| hides(*barrier)));
        self.viewports.extend(display.viewports.iter().chain(&display.shape).cloned());
        self.clips.extend_from_slice(&display.clips);
        self.fades.extend(display.fades.iter().copied().chain([(node, display.status.alpha)]));
    }

    /// The point at these shares of the shape's width and height.
    pub fn point_at(&self, share: Point) -> Point {
        let [bottom_left, top_left, top_right, bottom_right] = self.corners;
        bottom_left.towards(top_left, share.y).towards(bottom_right.towards(top_right, share.y), share.x)
    }

    pub fn barrier(&self, wanted: Barrier) -> Option<NodeId> {
        self.barriers.iter().find(|(barrier, _)| *barrier == wanted).map(|(_, by)| *by)
    }

    pub fn has_barrier(&self) -> bool {
        !self.barriers.is_empty()
    }

    pub fn is_enabled(&self) -> bool {
        self.barrier(Barrier::NotInteractable).is_none()
    }

    pub fn group_alpha(&self) -> f32 {
        self.fades.iter().map(|(_, alpha)| alpha).product()
    }

    /// Fails if the object is hidden along with everything in it.
    pub fn shown(&self) -> Result<(), Obstacle> {
        if let Some(by) = self.barrier(Barrier::CanvasDisabled) {
            return Err(Obstacle::CanvasDisabled(by));
        }
        if let Some(by) = self.barrier(Barrier::Undisplayed) {
            return Err(Obstacle::Inactive(by));
        }
        if let Some(by) = self.barrier(Barrier::TextureUnshown) {
            return Err(Obstacle::TextureUnshown(by));
        }
        match self.fades.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((by, _)) if self.group_alpha() < FAINTEST => Err(Obstacle::Faded(*by)),
            _ => Ok(()),
        }
    }

    /// Fails if the cameras keep the object out of the picture, though one has it in view.
    pub fn in_picture(&self) -> Result<(), Obstacle> {
        let obstacle = self.barriers.iter().find_map(|&(barrier, by)| match barrier {
            Barrier::Culled => Some(Obstacle::Culled(by)),
            Barrier::Overdrawn => Some(Obstacle::Overdrawn(by)),
            Barrier::TextureUnused => Some(Obstacle::TextureUnused(by)),
            _ => None,
        });
        obstacle.map_or(Ok(()), Err)
    }

    /// The part of the object that masks, its camera's viewport and the screen's edges leave.
    pub fn region(&self, screen: Point) -> Result<Region, Obstacle> {
        self.clipped(self.shape.clone().ok_or(Obstacle::OutOfView)?, screen)
    }

    pub(super) fn clipped(&self, mut region: Region, screen: Point) -> Result<Region, Obstacle> {
        if region.is_empty() {
            return Err(self.barrier(Barrier::Collapsed).map_or(Obstacle::NoSize, Obstacle::Collapsed));
        }
        for (by, clip) in &self.clips {
            region = region.clipped_to(clip);
            if region.is_empty() {
                return Err(Obstacle::Clipped(*by));
            }
        }
        region = self.viewports.iter().fold(region.clipped_to(&Region::screen(screen)), |it, to| it.clipped_to(to));
        Some(region).filter(|region| !region.is_empty()).ok_or(Obstacle::OffScreen)
    }

    /// The middle of what can be seen of the object, or its position if it is a mere marker.
    pub fn middle(&self, screen: Point) -> Result<Point, Obstacle> {
        let marker = self.shape.as_ref().filter(|shape| shape.is_empty() && !self.status.drawable).map(Region::centre);
        match marker.filter(|point| Region::screen(screen).contains(*point)) {
            Some(point) => Ok(point),
            None => self.region(screen).map(|region| region.centre()),
        }
    }

    /// Why raycasts at the object do not find it. `has_parts` if a graphic below it takes them.
    pub fn why_missed(&self, has_parts: bool) -> Obstacle {
        match (self.barrier(Barrier::PassThrough), self.barrier(Barrier::NoRaycaster)) {
            (Some(by), _) => Obstacle::PassThrough(by),
            (_, Some(by)) => Obstacle::NoRaycaster(by),
            _ if self.barrier(Barrier::ColliderOff).is_some() => Obstacle::ColliderOff,
            _ if self.status.world && !self.status.has_collider && self.has_listener() => Obstacle::NoCollider,
            _ if self.status.mouse_listener && self.status.world => Obstacle::NoMessages,
            _ if self.status.world && self.status.handlers != Handlers::default() => Obstacle::NoPhysicsRaycaster,
            _ if self.status.world => Obstacle::NoHandler,
            _ if self.status.raycast_target || has_parts => Obstacle::NotHit,
            _ => Obstacle::NoRaycastTarget,
        }
    }

    /// Whether it has a handler, its own or an ancestor's and enabled or not, or `OnMouseDown`.
    pub fn has_listener(&self) -> bool {
        self.status.mouse_listener || self.status.disabled_handler || self.status.handlers != Handlers::default()
    }

    /// The greater is drawn later.
    pub fn rank(&self) -> (i32, i32) {
        (self.status.sorting_order, self.status.depth)
    }

    /// Where the object's own graphic is drawn, whatever may be drawn over it.
    pub fn drawn(&self, screen: Point) -> Result<Region, Obstacle> {
        self.shown()?;
        let shape = self.shape.as_ref().ok_or(Obstacle::OutOfView)?;
        let region = self.clipped(self.drawn.as_ref().unwrap_or(shape).clone(), screen)?;
        if self.status.drawable && self.status.alpha * self.group_alpha() >= FAINTEST {
            Ok(region)
        } else {
            Err(Obstacle::Clear)
        }
    }

    /// Where it hides all that is behind it.
    pub fn opaque_part(&self, screen: Point) -> Option<Region> {
        let is_opaque = self.status.opaque && self.status.alpha * self.group_alpha() >= OPAQUE;
        self.in_picture().and_then(|()| self.drawn(screen)).ok().filter(|_| is_opaque)
    }
}

impl Scene {
    pub async fn node_states(&self, nodes: &[NodeId]) -> Vec<Option<Rc<NodeState>>> {
        self.node_states_through(nodes, NESTED_TEXTURES).await
    }

    async fn node_states_through(&self, nodes: &[NodeId], textures: usize) -> Vec<Option<Rc<NodeState>>> {
        self.engine.budget.spend_on_objects(nodes.len());
        let unread: Vec<_> =
            nodes.iter().copied().filter(|id| !self.frame_cache().node_states.contains_key(id)).collect();
        for (node, facts) in unread.iter().zip(self.engine.ask_each(unread.iter().map(|id| Op::Geometry(*id))).await) {
            let display = match facts.iter().find(|fact| matches!(fact, Fact::ShownOn(_))) {
                Some(Fact::ShownOn(display)) if textures > 0 => {
                    Box::pin(self.node_states_through(&[*display], textures - 1)).await.pop().flatten()
                }
                _ => None,
            };
            self.frame_cache().node_states.insert(*node, NodeState::read(facts, display.as_deref()).map(Rc::new));
        }
        let known = &self.frame_cache().node_states;
        nodes.iter().map(|id| known.get(id).cloned().flatten()).collect()
    }

    pub async fn node_state(&self, node: NodeId) -> Result<Rc<NodeState>, Obstacle> {
        self.node_states(&[node]).await.pop().flatten().ok_or_else(|| self.inactivity(node))
    }

    /// Without geometry, which takes fewer engine calls.
    pub async fn statuses(&self, nodes: &[NodeId]) -> Vec<Option<NodeState>> {
        let answers = self.ask_many(nodes.iter().map(|id| Op::Status(*id))).await;
        answers.into_iter().map(|facts| NodeState::read(facts, None)).collect()
    }

    pub async fn status(&self, node: NodeId) -> Result<NodeState, Obstacle> {
        self.statuses(&[node]).await.pop().flatten().ok_or_else(|| self.inactivity(node))
    }

    /// Blames the highest inactive object in the lineage.
    pub fn inactivity(&self, node: NodeId) -> Obstacle {
        let mirror = self.mirror.borrow();
        let highest = mirror.lineage(node).filter(|id| !mirror.is_active(*id)).last();
        if mirror.get(node).is_some() { Obstacle::Inactive(highest.unwrap_or(node)) } else { Obstacle::Destroyed }
    }
}
