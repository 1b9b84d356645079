//! Drags scroll views until an object is in view, or exists at all.

use super::session::Session;
use super::targets::{Setback, Spot};
use crate::scene::{Need, Obstacle, Rigor};
use crate::{Fact, Motion, NodeId, Op, Point, Scroller};
use statebridge_protocol::{Cause, Failure, ScrollTo, Selector, SelectorFields, Span};

/// Strokes that move a view do not count against the timeout, so an endless list needs this bound.
const MOST_STROKES: usize = 2_000;
/// A search moves by this share of the view, so that no row of a recycled list slips past unseen.
const PAGE: f32 = 0.8;
/// A view that moved less than this share of its length is at its end.
const STUCK: f32 = 1e-6;

impl Session<'_> {
    pub async fn scroll_to(&self, scroll: &ScrollTo) -> Result<(), Setback> {
        let view = match &scroll.view {
            Some(selector) => Some(self.named_view(selector).await?),
            None => None,
        };
        let target = match (self.scroll_target(&scroll.target, view).await?, view) {
            (Some(target), _) => target,
            (None, Some(view)) => self.search(&scroll.target, view).await?,
            (None, None) => self.search(&scroll.target, self.implied_view(&scroll.target).await?).await?,
        };
        self.bring_into_view(target).await?;
        // Scrolling may have made a recycled list give the row to another item.
        let matches = self.game.select(&scroll.target, Rigor::Checked).await;
        self.best_sight(&matches).await.map(drop)
    }

    async fn scroller(&self, node: NodeId) -> Option<Scroller> {
        if let Some(Fact::Scroller(scroller)) = self.game.ask(Op::Scroller(node)).await.pop() {
            Some(scroller)
        } else {
            None
        }
    }

    async fn named_view(&self, selector: &Selector) -> Result<NodeId, Setback> {
        let node = match self.only_visible(selector).await {
            Err(setback) if self.is_late() => Err(Setback::NotYet(self.explain(setback, Some(selector)).await)),
            node => node,
        }?;
        let not_a_view = || Failure::new(Cause::Mismatch, format!("{} is not a scroll view", self.game.path(node)));
        Ok(self.scroller(node).await.ok_or_else(not_a_view)?.view)
    }

    /// The only scroll view that is shown, within what the target is within.
    async fn implied_view(&self, target: &Selector) -> Result<NodeId, Setback> {
        if let Some(within) = &target.within
            && let Ok(node) = self.only_visible(within).await
            && let Some(scroller) = self.scroller(node).await
        {
            return Ok(scroller.view);
        }
        let views = SelectorFields { component: Some("ScrollRect".into()), ..Default::default() };
        match self.only_visible(&views.try_into().map_err(|_| Setback::Absent)?).await {
            Err(Setback::Ambiguous(views)) if self.is_late() => {
                let absent = self.game.absence(target).await.message;
                let message = format!("{absent}. Say with `in` which view to search: {}", self.game.list_paths(&views));
                Err(Setback::NotYet(Failure::new(Cause::Ambiguous, message)))
            }
            view => view.map_err(|_| Setback::Absent),
        }
    }

    async fn scroll_target(&self, selector: &Selector, view: Option<NodeId>) -> Result<Option<NodeId>, Setback> {
        let mut nodes = self.game.select(selector, Rigor::Checked).await;
        nodes.retain(|node| view.is_none_or(|view| self.game.mirror.borrow().is_within(*node, view)));
        if nodes.len() > 1 { Err(Setback::Ambiguous(nodes)) } else { Ok(nodes.pop()) }
    }

    /// Pages to the end of the view and then back to its start, until the target exists.
    async fn search(&self, selector: &Selector, view: NodeId) -> Result<NodeId, Setback> {
        let (mut onwards, mut has_moved) = (true, false);
        for _ in 0..MOST_STROKES {
            let scroller = self.scroller(view).await.ok_or(Setback::Absent)?;
            let page = self.viewport(&scroller).await?.size() * if onwards { PAGE } else { -PAGE };
            let offset = if scroller.y.is_some() { Point::new(0.0, page.y) } else { Point::new(-page.x, 0.0) };
            let moved = self.scroll_by(&scroller, offset).await?;
            // A recycled row is renamed with no sign of it in any registry.
            self.game.ask(Op::Scan { under: Some(view), inactive: false }).await;
            match self.scroll_target(selector, Some(view)).await? {
                Some(target) => return Ok(target),
                None if moved => has_moved = true,
                None if onwards => onwards = false,
                None if has_moved => break,
                // A list with nothing to scroll may still be loading.
                None => return Err(Setback::Absent),
            }
        }
        let Failure { cause, message, .. } = self.game.absence(selector).await;
        Err(Failure::new(cause, format!("{message}, after scrolling through {}", self.game.path(view))).into())
    }

    /// Scrolls each view around the object, the innermost first, until the object is wholly in it.
    pub async fn bring_into_view(&self, node: NodeId) -> Result<(), Setback> {
        let parent = |node| self.game.mirror.borrow().get(node).and_then(|node| node.parent);
        let mut inner = node;
        while let Some(above) = parent(inner)
            && let Some(mut scroller) = self.scroller(above).await
        {
            for _ in 0..MOST_STROKES {
                let look = self.game.look(node).await.map_err(|obstacle| Setback::Blocked(node, obstacle))?;
                let shape = look.shape.clone().ok_or(Setback::Blocked(node, Obstacle::OutOfView))?;
                // A view that is itself scrolled away is served after the one around it.
                let Ok(viewport) = self.viewport(&scroller).await else { break };
                let wanted = viewport.centre() - shape.centre();
                let spare = (viewport.size() - shape.size()) * 0.5;
                let along = |axis: Option<f32>, wanted: f32, spare: f32| {
                    if axis.is_some() && wanted.abs() > spare.max(0.0) + 1.0 { wanted } else { 0.0 }
                };
                let offset = Point::new(along(scroller.x, wanted.x, spare.x), along(scroller.y, wanted.y, spare.y));
                if offset == Point::default() || !self.scroll_by(&scroller, offset).await? {
                    break;
                }
                scroller = self.scroller(scroller.view).await.ok_or(Setback::Absent)?;
            }
            inner = scroller.view;
        }
        Ok(())
    }

    async fn viewport(&self, scroller: &Scroller) -> Result<crate::geometry::Region, Setback> {
        let look = self.game.look(scroller.viewport).await;
        look.and_then(|look| look.region(self.game.screen()))
            .map_err(|obstacle| Setback::Blocked(scroller.view, obstacle))
    }

    /// Drags the content by `offset`, or as far as the screen allows, and leaves it at rest.
    /// Returns whether it moved.
    async fn scroll_by(&self, scroller: &Scroller, offset: Point) -> Result<bool, Setback> {
        let (game, view) = (self.game, scroller.view);
        // Dragging towards higher coordinates takes the position towards 0.
        let room = |axis: Option<f32>, offset: f32| {
            axis.is_some_and(|at| offset > 0.0 && at > STUCK || offset < 0.0 && at < 1.0 - STUCK)
        };
        if !room(scroller.x, offset.x) && !room(scroller.y, offset.y) {
            return Ok(false);
        }
        let began = game.now();
        let mut aim =
            self.reach.aim(game, view, Need::Drag).await.map_err(|obstacle| Setback::Blocked(view, obstacle))?;
        // With nothing to take the drag, the stroke could end as a click on a row.
        if aim.handlers.drag != Some(view) {
            return Err(Setback::Blocked(view, Obstacle::NotInteractable(view)));
        }
        let direction = offset * (1.0 / offset.length());
        let size = self.viewport(scroller).await?.size();
        let far_side = aim.point - Point::new(direction.x * size.x, direction.y * size.y) * 0.4;
        if self.reach.check(game, view, Need::Drag, far_side).await.is_ok() {
            aim.point = far_side;
        }
        // The content follows the pointer from where the drag began, not from where it was pressed.
        let grip = self.press(&Spot::Target(aim, Need::Drag)).await?.point() + direction * (scroller.threshold + 1.0);
        for at in [grip, grip + offset] {
            self.next_act().await?;
            self.point(Motion::Move, at).await;
        }
        self.next_act().await?;
        self.point(Motion::Release, grip + offset).await;
        game.ask(Op::Rest(view)).await;
        self.frame().await?;
        let after = self.scroller(view).await.ok_or(Setback::Absent)?;
        let shift =
            |before: Option<f32>, after: Option<f32>| before.zip(after).is_some_and(|(a, b)| (a - b).abs() > STUCK);
        let moved = shift(scroller.x, after.x) || shift(scroller.y, after.y);
        if moved {
            self.excuse(&began, Span::Frames(1));
        }
        Ok(moved)
    }
}
