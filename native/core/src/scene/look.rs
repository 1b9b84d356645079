//! How an object looks in this frame, and whether a player can see it.

use super::Obstacle;
use crate::game::Game;
use crate::geometry::Region;
use crate::{Barrier, Fact, NodeId, Op, Point, Status};
use std::rc::Rc;

/// Below this alpha, nothing is seen.
const FAINTEST: f32 = 0.01;
/// Objects looked at in one round while searching for one that is visible.
const LOOKS_PER_ROUND: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Look {
    pub status: Status,
    barriers: Vec<(Barrier, NodeId)>,
    pub shape: Option<Region>,
    /// The nearest first.
    pub clips: Vec<(NodeId, Region)>,
    fades: Vec<(NodeId, f32)>,
}

impl Look {
    /// `None` if the object is inactive or gone.
    fn read(facts: Vec<Fact>) -> Option<Self> {
        let (mut look, mut active) = (Self::default(), false);
        for fact in facts {
            match fact {
                Fact::Status(status) => (look.status, active) = (status, true),
                Fact::Barrier(barrier, by) => look.barriers.push((barrier, by)),
                Fact::Shape(quad) => look.shape = Some(quad.into()),
                Fact::Clip(by, quad) => look.clips.push((by, quad.into())),
                Fact::Fade(by, alpha) => look.fades.push((by, alpha)),
                _ => {}
            }
        }
        active.then_some(look)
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

    fn group_alpha(&self) -> f32 {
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
        match self.fades.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((by, _)) if self.group_alpha() < FAINTEST => Err(Obstacle::Faded(*by)),
            _ => Ok(()),
        }
    }

    /// The part of the object that masks and the screen's edges leave.
    pub fn region(&self, screen: Point) -> Result<Region, Obstacle> {
        let mut region = self.shape.clone().ok_or(Obstacle::OutOfView)?;
        if region.is_empty() {
            return Err(self.barrier(Barrier::Collapsed).map_or(Obstacle::NoSize, Obstacle::Collapsed));
        }
        for (by, clip) in &self.clips {
            region = region.clipped_to(clip);
            if region.is_empty() {
                return Err(Obstacle::Clipped(*by));
            }
        }
        Some(region.clipped_to(&Region::screen(screen))).filter(|region| !region.is_empty()).ok_or(Obstacle::OffScreen)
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
            _ if self.status.world => Obstacle::NoCollider,
            _ if self.status.raycast_target || has_parts => Obstacle::NotHit,
            _ => Obstacle::NoRaycastTarget,
        }
    }

    /// The greater is drawn later.
    pub fn rank(&self) -> (i32, i32) {
        (self.status.sorting_order, self.status.depth)
    }

    /// Fails unless the object's own graphic can be seen.
    pub fn drawn(&self, screen: Point) -> Result<(), Obstacle> {
        self.shown()?;
        self.region(screen)?;
        if self.status.drawable && self.status.alpha * self.group_alpha() >= FAINTEST {
            Ok(())
        } else {
            Err(Obstacle::Clear)
        }
    }
}

impl Game {
    pub async fn looks(&self, nodes: &[NodeId]) -> Vec<Option<Rc<Look>>> {
        self.budget.spend_on_objects(nodes.len());
        let unread: Vec<_> = nodes.iter().copied().filter(|id| !self.looks.borrow().contains_key(id)).collect();
        let answers = self.ask_each(unread.iter().map(|id| Op::Look(*id))).await;
        let mut known = self.looks.borrow_mut();
        known.extend(unread.into_iter().zip(answers.into_iter().map(|facts| Look::read(facts).map(Rc::new))));
        nodes.iter().map(|id| known.get(id).cloned().flatten()).collect()
    }

    pub async fn look(&self, node: NodeId) -> Result<Rc<Look>, Obstacle> {
        self.looks(&[node]).await.pop().flatten().ok_or_else(|| self.inactivity(node))
    }

    /// Looks without geometry, which cost fewer engine calls.
    pub async fn statuses(&self, nodes: &[NodeId]) -> Vec<Option<Look>> {
        self.ask_each(nodes.iter().map(|id| Op::Status(*id))).await.into_iter().map(Look::read).collect()
    }

    pub async fn status(&self, node: NodeId) -> Result<Look, Obstacle> {
        self.statuses(&[node]).await.pop().flatten().ok_or_else(|| self.inactivity(node))
    }

    /// Blames the highest inactive object in the lineage.
    pub fn inactivity(&self, node: NodeId) -> Obstacle {
        let mirror = self.mirror.borrow();
        let highest = mirror.lineage(node).filter(|id| !mirror.is_active(*id)).last();
        if mirror.get(node).is_some() { Obstacle::Inactive(highest.unwrap_or(node)) } else { Obstacle::Destroyed }
    }

    /// An object is visible if it, or a graphic below it, is drawn on screen. With no graphic in it
    /// at all, it need only be active and not hidden.
    pub async fn sight(&self, node: NodeId) -> Result<(), Obstacle> {
        let look = self.look(node).await?;
        let own = if look.status.drawable { look.drawn(self.screen()) } else { look.shown() };
        if look.status.drawable && own.is_ok() {
            return own;
        }
        let below: Vec<_> = self.mirror.borrow().ui_below(node).collect();
        self.budget.spend_on_objects(below.len());
        let mut first_obstacle = own.err();
        for chunk in below.chunks(LOOKS_PER_ROUND) {
            for look in self.looks(chunk).await.into_iter().flatten().filter(|look| look.status.drawable) {
                match look.drawn(self.screen()) {
                    Ok(()) => return Ok(()),
                    Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
                }
            }
        }
        first_obstacle.map_or(Ok(()), Err)
    }

    /// The visible ones among `nodes`, up to `enough`.
    pub async fn visible(&self, nodes: &[NodeId], enough: usize) -> Vec<NodeId> {
        let mut visible = Vec::new();
        for chunk in nodes.chunks(LOOKS_PER_ROUND) {
            self.looks(chunk).await;
            for node in chunk {
                if visible.len() == enough {
                    return visible;
                }
                if self.sight(*node).await.is_ok() {
                    visible.push(*node);
                }
            }
        }
        visible
    }
}
