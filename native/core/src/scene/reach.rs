//! Finds a point at which a player's press would reach an object, with as few raycasts as will do.

use super::covers::{Blockages, Blocked, Cover, Recollection};
use super::{Look, Obstacle};
use crate::game::Game;
use crate::geometry::Region;
use crate::{Barrier, Fact, Handlers, Hit, NodeId, Op, Point};
use std::cell::RefCell;

/// A raycast costs about three engine calls for each raycastable graphic in the scene.
const RAYCASTS_PER_TRY: usize = 12;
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

#[derive(Default)]
pub(crate) struct Reach {
    /// Input comes from a device, which game code may read with no handler and no EventSystem.
    pub by_device: bool,
    blockages: RefCell<Blockages>,
}

/// An object as it looks now, and what is wanted of it.
#[derive(Clone, Copy)]
struct Target<'a> {
    node: NodeId,
    look: &'a Look,
    need: Need,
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
        self.blockages.take();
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
        let (point, handlers) = self.search(game, Target { node, look: &look, need }, &regions).await?;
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
        let target = Target { node: aim.node, look: &look, need };
        if unbarred
            && let Probe::Lands(handlers) = self.probe(game, target, aim.point).await?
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
        match self.probe(game, Target { node, look: &look, need }, point).await? {
            Probe::Lands(_) => Ok(()),
            Probe::Covered(by) => Err(Obstacle::Covered(by)),
            Probe::Misses => Err(look.why_missed(false)),
        }
    }

    async fn search(&self, game: &Game, target: Target<'_>, regions: &[Region]) -> Result<(Point, Handlers), Obstacle> {
        let frame = game.now().frame();
        let Recollection { trusted, tried, since } = self.blockages.borrow_mut().recall(target.node, frame);
        let mut covers = Vec::new();
        for cover in trusted.iter().flat_map(|last| &last.covers) {
            covers.extend(Cover::read(game, *cover).await);
        }
        let blocked = match trusted {
            Some(last) if last.still_holds(target.look, &covers, regions) => last,
            _ => match self.sample(game, target, regions, &mut covers, tried).await {
                Ok(landing) => return Ok(landing),
                // Finding out that there is no EventSystem takes no raycast.
                Err((obstacle @ Obstacle::NoInput(_), _)) => return Err(obstacle),
                Err((obstacle, tried)) => Blocked {
                    plainly: tried == 0 && !covers.is_empty() && covers.iter().all(|cover| !cover.filtered),
                    covers: covers.iter().map(|cover| cover.node).collect(),
                    obstacle,
                    tried,
                    regions: regions.to_vec(),
                },
            },
        };
        let obstacle = blocked.obstacle.clone();
        self.blockages.borrow_mut().keep(target.node, blocked, since, frame);
        Err(obstacle)
    }

    /// Tries points that no known cover takes. On failure, also returns where the next try should go on.
    async fn sample(
        &self,
        game: &Game,
        target: Target<'_>,
        regions: &[Region],
        covers: &mut Vec<Cover>,
        tried: usize,
    ) -> Result<(Point, Handlers), (Obstacle, usize)> {
        let mut points: Vec<Point> = Vec::new();
        if !regions.iter().all(|region| covers.iter().any(|cover| cover.hides(region))) {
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
            match self.probe(game, target, point).await.map_err(|obstacle| (obstacle, 0))? {
                Probe::Lands(handlers) => return Ok((point, handlers)),
                Probe::Covered(by) => {
                    cover_seen = cover_seen.or(Some(by));
                    misses += 1;
                    if covers.iter().all(|cover| cover.node != by) {
                        covers.extend(Cover::read(game, by).await);
                    }
                }
                Probe::Misses if target.look.has_barrier() && points.len() >= regions.len() => {
                    points.truncate(regions.len() - 1)
                }
                Probe::Misses => misses += 1,
            }
        }
        let obstacle = cover_seen.map_or_else(|| target.look.why_missed(regions.len() > 1), Obstacle::Covered);
        Err((obstacle, if points.is_empty() { 0 } else { tried + misses }))
    }

    async fn probe(&self, game: &Game, target: Target<'_>, point: Point) -> Result<Probe, Obstacle> {
        let Target { node, look, need } = target;
        let read_directly = self.by_device && look.status.world;
        let hits = match game.raycast(point).await {
            Err(_) if read_directly && look.status.handlers == Handlers::default() => Vec::new(),
            hits => hits?,
        };
        let leads = |hit: &Hit| leads_to(game, hit, target);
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
fn leads_to(game: &Game, hit: &Hit, Target { node, look, need }: Target<'_>) -> bool {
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
