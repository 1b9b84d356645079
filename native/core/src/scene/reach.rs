//! Finds a point at which a player's press would reach an object, with as few raycasts as will do.

use super::{Look, Obstacle};
use crate::game::Game;
use crate::geometry::Region;
use crate::{Barrier, Fact, Handlers, Hit, NodeId, Op, Point};
use std::cell::RefCell;
use std::collections::HashMap;

/// A raycast costs about three engine calls for each raycastable graphic in the scene.
const RAYCASTS_PER_TRY: usize = 12;
/// For this many frames, what blocked an object is taken to block it still, unless it is seen to change.
const TRUSTED_FRAMES: u64 = 12;
/// The engine reports no more hits than this at one point.
const DEEPEST_HIT: usize = 24;
/// Graphics below an object that are tried when it is no raycast target itself.
const PARTS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Press,
    Drag,
}

#[derive(Debug, Clone)]
pub(crate) struct Aim {
    pub node: NodeId,
    pub point: Point,
    pub region: Region,
    /// Who would get the events.
    pub handlers: Handlers,
    pub in_control: bool,
}

/// Remembers what blocked each object, in order to ration raycasts.
#[derive(Default)]
pub(crate) struct Reach {
    /// Input comes from a device, which game code may read with no handler and no EventSystem.
    pub by_device: bool,
    blocked: RefCell<HashMap<NodeId, Blocked>>,
}

#[derive(Clone)]
struct Blocked {
    obstacle: Obstacle,
    /// The frame of the last try that started from nothing.
    since: u64,
    covers: Vec<NodeId>,
    /// Whether the covers' rectangles alone account for it.
    plainly: bool,
    /// Samples that earlier tries have used up.
    tried: usize,
    regions: Vec<Region>,
}

struct Cover {
    node: NodeId,
    region: Region,
    filtered: bool,
}

/// What a press at one point would do.
enum Probe {
    Lands(Handlers),
    Covered(NodeId),
    Misses,
}

impl Reach {
    pub fn new(by_device: bool) -> Self {
        Self { by_device, ..Self::default() }
    }

    /// Makes the next try start from nothing.
    pub fn forget(&self) {
        self.blocked.borrow_mut().clear();
    }

    pub async fn aim(&self, game: &Game, node: NodeId, need: Need) -> Result<Aim, Obstacle> {
        let look = game.look(node).await?;
        look.shown()?;
        let regions = regions(game, node, &look).await?;
        if let Some(by) =
            look.barrier(Barrier::NotInteractable).filter(|_| need == Need::Press || owns_drag(&look, node))
        {
            return Err(Obstacle::NotInteractable(by));
        }
        let (point, handlers) = self.search(game, node, &look, need, &regions).await?;
        if need == Need::Press
            && let Some(inner) = handlers.press.or(handlers.click).filter(|_| handlers != look.status.handlers)
            && let Some(by) = game.status(inner).await?.barrier(Barrier::NotInteractable)
        {
            return Err(Obstacle::NotInteractable(by));
        }
        let region = regions.into_iter().next().unwrap_or_default();
        Ok(Aim { node, point, region, handlers, in_control: look.status.in_control })
    }

    /// Checks an aim just before it is used, and follows the target if it has moved.
    pub async fn confirm(&self, game: &Game, aim: &Aim, need: Need) -> Result<Aim, Obstacle> {
        let look = game.status(aim.node).await?;
        let unbarred = look.is_enabled() && look.shown().is_ok();
        if unbarred
            && let Probe::Lands(handlers) = self.probe(game, aim.node, &look, need, aim.point).await?
            && (need == Need::Drag || handlers == look.status.handlers)
        {
            return Ok(Aim { handlers, ..aim.clone() });
        }
        self.aim(game, aim.node, need).await
    }

    /// Finds where letting go completes the click that was pressed at `aim`.
    pub async fn confirm_release(&self, game: &Game, aim: &Aim) -> Result<Point, Obstacle> {
        let now = self.confirm(game, aim, Need::Press).await?;
        match now.handlers.click {
            click if click == aim.handlers.click => Ok(now.point),
            Some(other) => Err(Obstacle::Covered(other)),
            None => Err(Obstacle::NoHandler),
        }
    }

    /// Fails unless a press at this very point would reach the object.
    pub async fn check(&self, game: &Game, node: NodeId, need: Need, point: Point) -> Result<(), Obstacle> {
        let look = game.status(node).await?;
        match self.probe(game, node, &look, need, point).await? {
            Probe::Lands(_) => Ok(()),
            Probe::Covered(by) => Err(Obstacle::Covered(by)),
            Probe::Misses => Err(look.why_missed(false)),
        }
    }

    async fn search(
        &self,
        game: &Game,
        node: NodeId,
        look: &Look,
        need: Need,
        regions: &[Region],
    ) -> Result<(Point, Handlers), Obstacle> {
        let frame = game.now().frame();
        let last = self.blocked.borrow_mut().remove(&node);
        let tried = last.as_ref().map_or(0, |last| last.tried);
        let recent = last.filter(|last| frame < last.since + TRUSTED_FRAMES);
        let mut covers = Vec::new();
        for cover in recent.iter().flat_map(|last| &last.covers) {
            covers.extend(read_cover(game, *cover).await);
        }
        let since = recent.as_ref().map_or(frame, |last| last.since);
        let unchanged = |last: &Blocked| {
            let lifted =
                matches!(last.obstacle, Obstacle::PassThrough(_) | Obstacle::NoRaycaster(_)) && !look.has_barrier();
            let moved_in = last.covers.is_empty() && last.regions != regions;
            !last.plainly && last.covers.len() == covers.len() && !lifted && !moved_in
        };
        let mut blocked = match recent {
            Some(last) if unchanged(&last) => last,
            _ => match self.sample(game, node, look, need, regions, &mut covers, tried).await {
                Ok(landing) => return Ok(landing),
                // Finding out that there is no EventSystem takes no raycast.
                Err((obstacle @ Obstacle::NoInput(_), _)) => return Err(obstacle),
                Err((obstacle, tried)) => Blocked {
                    plainly: tried == 0 && !covers.is_empty() && covers.iter().all(|cover| !cover.filtered),
                    covers: covers.iter().map(|cover| cover.node).collect(),
                    obstacle,
                    since,
                    tried,
                    regions: regions.to_vec(),
                },
            },
        };
        blocked.since = since;
        let obstacle = blocked.obstacle.clone();
        let mut known = self.blocked.borrow_mut();
        known.retain(|_, other| frame < other.since + 2 * TRUSTED_FRAMES);
        known.insert(node, blocked);
        Err(obstacle)
    }

    /// Tries points that no known cover takes. On failure, also returns where the next try should go on.
    #[expect(clippy::too_many_arguments, reason = "they are the state of one search")]
    async fn sample(
        &self,
        game: &Game,
        node: NodeId,
        look: &Look,
        need: Need,
        regions: &[Region],
        covers: &mut Vec<Cover>,
        tried: usize,
    ) -> Result<(Point, Handlers), (Obstacle, usize)> {
        let enclosed = |covers: &[Cover]| {
            regions.iter().all(|region| covers.iter().any(|cover| !cover.filtered && cover.region.encloses(region)))
        };
        let mut points: Vec<Point> = Vec::new();
        if !enclosed(covers) {
            points.extend(regions.iter().map(Region::centre));
            points.extend(regions.iter().flat_map(|region| region.samples().skip(1)).skip(tried));
        }
        let (mut cover_seen, mut applied, mut misses) = (covers.first().map(|cover| cover.node), 0, 0);
        for _ in 0..RAYCASTS_PER_TRY {
            for cover in &covers[applied..] {
                points = cover.leaves(game, points).await;
            }
            applied = covers.len();
            if points.is_empty() {
                break;
            }
            let point = points.remove(0);
            match self.probe(game, node, look, need, point).await.map_err(|obstacle| (obstacle, 0))? {
                Probe::Lands(handlers) => return Ok((point, handlers)),
                Probe::Covered(by) => {
                    cover_seen = cover_seen.or(Some(by));
                    misses += 1;
                    if covers.iter().all(|cover| cover.node != by) {
                        covers.extend(read_cover(game, by).await);
                    }
                }
                Probe::Misses if look.has_barrier() && points.len() >= regions.len() => {
                    points.truncate(regions.len() - 1)
                }
                Probe::Misses => misses += 1,
            }
        }
        let obstacle = cover_seen.map_or_else(|| look.why_missed(regions.len() > 1), Obstacle::Covered);
        Err((obstacle, if points.is_empty() { 0 } else { tried + misses }))
    }

    async fn probe(&self, game: &Game, node: NodeId, look: &Look, need: Need, point: Point) -> Result<Probe, Obstacle> {
        let read_directly = self.by_device && look.status.world;
        let hits = match game.raycast(point).await {
            Err(_) if read_directly && look.status.handlers == Handlers::default() => Vec::new(),
            hits => hits?,
        };
        let leads = |hit: &Hit| leads_to(game, hit, node, look, need);
        let Some(top) = hits.first() else {
            let polled = read_directly && look.status.handlers == Handlers::default();
            return Ok(if polled { Probe::Lands(Handlers::default()) } else { Probe::Misses });
        };
        if !leads(top) {
            let is_inside = game.mirror.borrow().is_within(top.node, node);
            let lies_below = read_directly || is_inside || hits.len() == DEEPEST_HIT || hits.iter().any(leads);
            return Ok(if lies_below { Probe::Covered(top.node) } else { Probe::Misses });
        }
        let Handlers { press, click, drag } = top.handlers;
        match press.or(click).or(drag.filter(|_| need == Need::Drag)) {
            Some(_) if top.deaf => Err(Obstacle::Deaf),
            None if !self.by_device => Err(Obstacle::NoHandler),
            _ => Ok(Probe::Lands(top.handlers)),
        }
    }
}

impl Game {
    /// What the event system hits at a point, from the top down.
    pub async fn raycast(&self, point: Point) -> Result<Vec<Hit>, Obstacle> {
        let facts = self.ask(Op::Raycast(point)).await.into_iter();
        facts
            .filter_map(|fact| match fact {
                Fact::Hit(hit) => Some(Ok(hit)),
                Fact::Refused(reason) => Some(Err(Obstacle::NoInput(reason))),
                _ => None,
            })
            .collect()
    }
}

/// A disabled slider takes no drag, but a list still scrolls from a disabled row.
fn owns_drag(look: &Look, node: NodeId) -> bool {
    let Handlers { press, drag, .. } = look.status.handlers;
    drag.is_none() || drag == press || drag == Some(node)
}

/// Whether pressing `hit` is pressing `node`.
fn leads_to(game: &Game, hit: &Hit, node: NodeId, look: &Look, need: Need) -> bool {
    let mirror = game.mirror.borrow();
    let (own, theirs, me) = (look.status.handlers, hit.handlers, Some(node));
    if mirror.is_within(hit.node, node) {
        // A control inside the object must not take what the object itself would handle.
        return match need {
            Need::Drag if own.drag == me => theirs.drag == me,
            Need::Drag => true,
            Need::Press if own.click == me => theirs.click == me,
            Need::Press => own.press != me || theirs.press == me,
        };
    }
    // A label or icon that takes no raycasts is pressed through what lies behind it.
    let belongs = own.press.or(own.click).is_some() || mirror.is_within(node, hit.node);
    own == theirs && (look.status.in_control || !look.status.raycast_target && belongs)
}

/// Where to look for a point: the object's own area and, if that takes no raycasts, its parts'.
async fn regions(game: &Game, node: NodeId, look: &Look) -> Result<Vec<Region>, Obstacle> {
    let own = look.region(game.screen());
    let mut regions: Vec<_> = own.iter().cloned().collect();
    if !look.status.raycast_target || own == Err(Obstacle::NoSize) {
        let parts: Vec<_> = game.mirror.borrow().ui_below(node).take(PARTS).collect();
        let parts = game.looks(&parts).await.into_iter().flatten();
        let usable = parts.filter(|part| part.status.raycast_target && part.shown().is_ok());
        regions.extend(usable.filter_map(|part| part.region(game.screen()).ok()));
    }
    match own {
        Err(obstacle) if regions.is_empty() => Err(obstacle),
        _ => Ok(regions),
    }
}

/// `None` if the object no longer takes raycasts.
async fn read_cover(game: &Game, node: NodeId) -> Option<Cover> {
    let look = game.look(node).await.ok().filter(|look| look.status.raycast_target)?;
    let lets_through = [Barrier::CanvasDisabled, Barrier::PassThrough, Barrier::NoRaycaster, Barrier::Undisplayed];
    let region =
        look.region(game.screen()).ok().filter(|_| lets_through.iter().all(|it| look.barrier(*it).is_none()))?;
    Some(Cover { node, region, filtered: look.status.filtered })
}

impl Cover {
    /// Those of `points` that this does not take.
    async fn leaves(&self, game: &Game, points: Vec<Point>) -> Vec<Point> {
        let (inside, mut free): (Vec<_>, Vec<_>) = points.into_iter().partition(|point| self.region.contains(*point));
        if self.filtered {
            let answers = game.ask_each(inside.iter().map(|point| Op::Catches(self.node, *point))).await;
            free.extend(
                inside
                    .into_iter()
                    .zip(answers)
                    .filter(|(_, facts)| !facts.contains(&Fact::Yes))
                    .map(|(point, _)| point),
            );
        }
        free
    }
}
