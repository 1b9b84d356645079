//! The engine as the core's tasks see it.
//!
//! Tasks are futures that [`Bridge`](crate::Bridge) polls one at a time. They suspend for two
//! reasons only: to have the engine perform ops, or to wait for a later phase.

use super::budget::Budget;
use super::{Fact, NodeId, Op, Phase};
use crate::clock::Now;
use crate::{Clocks, FrameEvent, Point, SharedHandle};
use statebridge_protocol::{Event, Moment};
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::Poll;

/// Games rename, move and tag things in answer to input, so they are watched more closely this long after some.
const FRAMES_AFTER_ACTING: u64 = 10;

/// Whether long work may give way to the next frame. The greatest of those that enclose it counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Pausing {
    #[default]
    Off,
    Allowed,
    Forbidden,
}

#[derive(Default)]
pub(crate) struct Engine {
    pub shared: SharedHandle,
    pub budget: Budget,
    pub ops: RefCell<Vec<Op>>,
    /// The answers to the last ops, each with the index of its op.
    pub facts: RefCell<Option<Vec<(usize, Fact)>>>,
    pub events: RefCell<Vec<FrameEvent>>,
    now: Cell<Now>,
    phase: Cell<Phase>,
    phase_count: Cell<u64>,
    revision: Cell<u64>,
    /// When an op first changed the game since this was taken, and the frame in which one last did.
    first_change: Cell<Option<Moment>>,
    last_change: Cell<Option<u64>>,
    /// Of the task that is being polled.
    pausing: Cell<Pausing>,
}

impl Engine {
    pub fn new(shared: SharedHandle) -> Self {
        Self { shared, ..Self::default() }
    }

    pub fn now(&self) -> Now {
        self.now.get()
    }

    pub fn frame(&self) -> u64 {
        self.now().frame()
    }

    pub fn screen(&self) -> Point {
        self.now().clocks.screen
    }

    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// Rises whenever the game may have changed.
    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    pub fn take_first_change(&self) -> Option<Moment> {
        self.first_change.take()
    }

    /// Since [`Self::take_first_change`] was last called.
    pub fn has_changed_game(&self) -> bool {
        self.first_change.get().is_some()
    }

    pub fn has_just_acted(&self) -> bool {
        self.last_change.get().is_some_and(|frame| self.frame() < frame + FRAMES_AFTER_ACTING)
    }

    pub fn begin_phase(&self, phase: Phase, clocks: Clocks) {
        self.now.update(|now| now.advanced_to(clocks));
        self.phase.set(phase);
        self.phase_count.update(|count| count + 1);
        self.revision.update(|revision| revision + 1);
    }

    async fn next_phase(&self) -> Phase {
        let count = self.phase_count.get();
        poll_fn(|_| if self.phase_count.get() > count { Poll::Ready(self.phase()) } else { Poll::Pending }).await
    }

    /// Waits for the next time that `phase` begins.
    pub async fn next(&self, phase: Phase) {
        while self.next_phase().await != phase {}
    }

    /// Lets `work` take several frames if it is long. No verdict may rest on what it finds.
    pub fn spread<T>(&self, work: impl Future<Output = T>) -> impl Future<Output = T> {
        self.with_pausing(Pausing::Allowed, work)
    }

    /// With `is_needed`, nothing within `work` is spread.
    pub fn every_frame<T>(&self, is_needed: bool, work: impl Future<Output = T>) -> impl Future<Output = T> {
        self.with_pausing(if is_needed { Pausing::Forbidden } else { Pausing::Off }, work)
    }

    /// `work` is boxed, since each future around it would hold a copy, and those add up on the game's stack.
    fn with_pausing<T>(&self, pausing: Pausing, work: impl Future<Output = T>) -> impl Future<Output = T> {
        let mut work = Box::pin(work);
        poll_fn(move |context| {
            let outer = self.pausing.replace(self.pausing.get().max(pausing));
            let poll = work.as_mut().poll(context);
            self.pausing.set(outer);
            poll
        })
    }

    /// Within [`Self::spread`], waits for the next frame if this one has had its share.
    pub async fn pause_if_due(&self) {
        let may_pause = self.pausing.get() == Pausing::Allowed && self.phase() == Phase::Observe;
        if let Some(spent) = self.budget.spent_if_due().filter(|_| may_pause) {
            self.next(Phase::Observe).await;
            self.budget.resume(spent);
        }
    }

    /// From [`Phase::Act`], waits for physics to have moved things. Returns false if it does not in this frame.
    pub async fn after_physics(&self) -> bool {
        // The game may have taken that phase's hook out of its player loop.
        self.ask_whether(Op::AwaitPhysics).await && self.next_phase().await == Phase::AfterPhysics
    }

    /// Has the ops performed in one round, and returns the facts of each.
    pub async fn ask_each(&self, ops: impl IntoIterator<Item = Op>) -> Vec<Vec<Fact>> {
        let ops: Vec<Op> = ops.into_iter().collect();
        let mut answers = vec![Vec::new(); ops.len()];
        if ops.is_empty() {
            return answers;
        }
        if ops.iter().any(Op::changes_game) {
            self.revision.update(|revision| revision + 1);
            self.first_change.update(|first| first.or(Some(self.now().at())));
            self.last_change.set(Some(self.frame()));
        }
        self.ops.replace(ops);
        for (op, fact) in poll_fn(|_| self.facts.take().map_or(Poll::Pending, Poll::Ready)).await {
            if let Some(answer) = answers.get_mut(op) {
                answer.push(fact);
            }
        }
        answers
    }

    pub async fn ask(&self, op: Op) -> Vec<Fact> {
        self.ask_each([op]).await.pop().unwrap_or_default()
    }

    pub async fn ask_whether(&self, op: Op) -> bool {
        self.ask(op).await.contains(&Fact::Yes)
    }

    /// The texts that the engine answers, or its reason for refusing.
    pub async fn ask_texts(&self, op: Op) -> Result<Vec<String>, String> {
        let text = |fact| match fact {
            Fact::Text(text) => Some(Ok(text)),
            Fact::Refused(reason) => Some(Err(reason)),
            _ => None,
        };
        self.ask(op).await.into_iter().filter_map(text).collect()
    }

    pub async fn ask_objects(&self, op: Op) -> Vec<NodeId> {
        pick!(self.ask(op).await, Fact::Object(node) => node).collect()
    }

    /// Tells subscribers.
    pub fn publish(&self, event: Event) {
        self.emit(FrameEvent::Change(self.frame(), event));
    }

    pub fn emit(&self, event: FrameEvent) {
        self.events.borrow_mut().push(event);
    }
}
