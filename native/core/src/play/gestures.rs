//! What a pointer does, frame by frame.

use super::session::Session;
use super::targets::{Setback, Spot};
use crate::scene::{Need, Obstacle};
use crate::{Finger, Motion, NodeId, Op, Point};
use statebridge_protocol::{Cause, Direction, Failure, Hold, Pinch, Span, Swipe};

pub(super) const DRAG_SPAN: Span = Span::Frames(10);
const SWIPE_SPAN: Span = Span::Frames(6);
const SWIPE_DISTANCE: f32 = 0.25;

impl Session<'_> {
    /// In [`Phase::Act`](crate::Phase::Act).
    pub async fn point(&self, motion: Motion, at: Point) {
        self.game.ask(Op::Pointer { finger: Finger::Only, motion, at: at.on_screen(self.game.screen()) }).await;
    }

    /// Checks the spot once more at the start of the next frame, and presses. Ends in `Act` if it did.
    pub async fn press(&self, spot: &Spot) -> Result<Spot, Setback> {
        let spot = self.confirm(spot).await?;
        self.point(Motion::Press, spot.point()).await;
        Ok(spot)
    }

    async fn confirm(&self, spot: &Spot) -> Result<Spot, Setback> {
        self.next_act().await?;
        let confirmed = match spot {
            Spot::Target(aim, need) => {
                let aim = self
                    .reach
                    .confirm(self.game, aim, *need)
                    .await
                    .map_err(|obstacle| Setback::Blocked(aim.node, obstacle));
                aim.map(|aim| Spot::Target(aim, *need))
            }
            other => self.check_point(other.point()).await.map(|()| other.clone()),
        };
        if confirmed.is_err() {
            self.frame().await?;
        }
        confirmed
    }

    /// A press on a bare point may hit nothing, but must at least have a way into the game.
    async fn check_point(&self, point: Point) -> Result<(), Setback> {
        let refusal = |obstacle: Obstacle| {
            let predicate = obstacle.predicate(&self.game.mirror.borrow(), NodeId(0));
            Setback::NotYet(Failure::new(obstacle.cause(), format!("the point {predicate}")))
        };
        let handled = |hit: &&crate::Hit| hit.handlers != crate::Handlers::default();
        match self.game.raycast(point).await {
            Ok(hits) if hits.first().filter(handled).is_some_and(|hit| hit.deaf) => {
                return Err(refusal(Obstacle::Deaf));
            }
            _ if self.reach.by_device => {}
            Err(obstacle) => return Err(refusal(obstacle)),
            Ok(hits) if hits.first().filter(handled).is_none() => {
                self.warn(format!(
                    "the point {}",
                    Obstacle::NoHandler.predicate(&self.game.mirror.borrow(), NodeId(0))
                ));
            }
            Ok(_) => {}
        }
        Ok(())
    }

    /// Lifts the pointer in this frame, from `Act`.
    pub async fn lift(&self, motion: Motion, at: Point) -> Result<(), Setback> {
        self.point(motion, at).await;
        Ok(self.frame().await?)
    }

    pub async fn click(&self, spot: &Spot) -> Result<(), Setback> {
        let pressed = self.press(spot).await?;
        self.next_act().await?;
        // What acts on the press alone has had all that it needs, and may well be gone or covered by now.
        let (Spot::Target(aim, _), Some(_)) = (&pressed, pressed_for_click(&pressed)) else {
            return self.lift(Motion::Release, pressed.point()).await;
        };
        match self.reach.confirm_release(self.game, aim).await {
            Ok(point) => self.lift(Motion::Release, point).await,
            Err(obstacle) => {
                let Failure { cause, message, .. } = self.game.blame(aim.node, &obstacle);
                self.lift(Motion::Abandon, aim.point).await?;
                Err(Setback::NotYet(Failure::new(cause, format!("between press and release, {message}"))))
            }
        }
    }

    pub async fn double_click(&self, spot: &Spot) -> Result<(), Setback> {
        self.click(spot).await?;
        let Err(setback) = self.click(spot).await else { return Ok(()) };
        let failure = self.explain_for_good(setback, None).await;
        Err(Failure { message: format!("after the first click, {}", failure.message), ..failure }.into())
    }

    pub async fn hold(&self, hold: &Hold, spot: &Spot) -> Result<(), Setback> {
        let call = hold.before_release.as_ref().map(|call| self.prepare_call(call)).transpose()?;
        let at = self.press(spot).await?.point();
        self.travel(hold.span, async |_| {}).await?;
        let pending = match &call {
            Some(call) => self.begin_call(call).await?,
            None => false,
        };
        self.lift(Motion::Release, at).await?;
        match call.filter(|_| pending) {
            Some(call) => Ok(self.await_call(&call).await?),
            None => Ok(()),
        }
    }

    /// From `Act`, calls `each_frame` with the share of `span` that has passed, at the start of every
    /// frame up to the first that is at or past its end. Ends in that frame's `Act`.
    pub async fn travel(&self, span: Span, each_frame: impl AsyncFn(f32)) -> Result<(), Failure> {
        let start = self.game.now();
        let mut before = start;
        loop {
            self.next_act().await?;
            let progress = self.spend(&start, &before, span)?;
            before = self.game.now();
            each_frame(progress).await;
            if progress >= 1.0 {
                return Ok(());
            }
        }
    }

    /// Drags from a spot by `offset`, and lets go in the frame after it arrives.
    pub async fn stroke(&self, spot: &Spot, offset: impl Fn(Point) -> Point, span: Span) -> Result<(), Setback> {
        let from = self.press(spot).await?.point();
        let to = from + offset(from);
        self.travel(span, async |share| self.point(Motion::Move, from.towards(to, share)).await).await?;
        self.next_act().await?;
        self.lift(Motion::Release, to).await
    }

    pub async fn swipe(&self, swipe: &Swipe, spot: &Spot) -> Result<(), Setback> {
        let (screen, distance) = (self.game.screen(), swipe.distance.unwrap_or(SWIPE_DISTANCE));
        let offset = match swipe.direction {
            Direction::Left => Point::new(-screen.x, 0.0),
            Direction::Right => Point::new(screen.x, 0.0),
            Direction::Up => Point::new(0.0, screen.y),
            Direction::Down => Point::new(0.0, -screen.y),
        };
        self.stroke(spot, |_| offset * distance, swipe.span.unwrap_or(SWIPE_SPAN)).await
    }

    pub async fn pinch(&self, pinch: &Pinch, spot: &Spot) -> Result<(), Setback> {
        let spot = self.confirm(spot).await?;
        let (centre, screen) = (spot.point(), self.game.screen());
        let room = centre.x.min(screen.x - centre.x) * 0.9 / pinch.scale.max(1.0);
        let within_target = match &spot {
            Spot::Target(aim, _) => (centre.x - aim.region.bounds().0.x).min(aim.region.bounds().1.x - centre.x) * 0.8,
            _ => f32::INFINITY,
        };
        let first_reach = room.min(within_target).min(screen.x / 8.0);
        let fingers = |reach: f32| {
            [(Finger::First, -reach), (Finger::Second, reach)].map(|(finger, x)| (finger, centre + Point::new(x, 0.0)))
        };
        if let Spot::Target(aim, _) = &spot {
            for (_, at) in fingers(first_reach) {
                if let Err(obstacle) = self.reach.check(self.game, aim.node, Need::Drag, at).await {
                    self.frame().await?;
                    return Err(Setback::Blocked(aim.node, obstacle));
                }
            }
        }
        let touch = async |motion, reach| {
            self.game.ask_each(fingers(reach).map(|(finger, at)| Op::Pointer { finger, motion, at })).await
        };
        if let Some(crate::Fact::Refused(reason)) = touch(Motion::Press, first_reach).await.concat().pop() {
            return Err(Failure::new(Cause::Undeliverable, reason).into());
        }
        let reach = |share: f32| first_reach * (1.0 + (pinch.scale - 1.0) * share);
        self.travel(pinch.span.unwrap_or(DRAG_SPAN), async |share| drop(touch(Motion::Move, reach(share)).await))
            .await?;
        self.next_act().await?;
        touch(Motion::Release, reach(1.0)).await;
        Ok(self.frame().await?)
    }
}

/// The object that waits for the release in order to take a click. A control that acts on the press,
/// such as a slider, does not wait just because a panel around it takes clicks.
fn pressed_for_click(spot: &Spot) -> Option<NodeId> {
    let Spot::Target(aim, _) = spot else { return None };
    aim.handlers.click.filter(|click| aim.handlers.press != Some(aim.node) || *click == aim.node)
}
