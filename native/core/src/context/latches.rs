//! What each rule has fired on, so that it fires once each time its target appears.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use statebridge_protocol::{Rule, limits};

use crate::clock::Now;
use crate::scene::{NodeState, Scene};
use crate::{Barrier, NodeId, Op};

/// Whose rules: the scenario's, or those of the `play` step that is running.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Scenario,
    Step,
}

/// From [`Latches::id`].
pub(crate) type RuleId = (Owner, usize);

/// It outlasts a job, or a rule would press a dialog again that is still fading from the job before.
#[derive(Default)]
pub(crate) struct Latches {
    /// The rules of earlier jobs and this one. The id of a scenario's rule is its place here.
    known: RefCell<Vec<Rule>>,
    /// Those places, for the rules of this job.
    ids: RefCell<Vec<usize>>,
    /// What a rule has fired on and must not fire on again. A rule with no target latches on `None`.
    held: RefCell<HashMap<(RuleId, Option<NodeId>), Latch>>,
    fired: RefCell<HashMap<RuleId, u64>>,
    /// The rules whose target has been there.
    matched: RefCell<HashSet<RuleId>>,
}

struct Latch {
    at: Now,
    activations: u32,
}

impl Latches {
    /// Forgets all but the rules that `keeps` picks.
    pub fn retain(&self, keeps: impl Fn(&Rule) -> bool) {
        let mut known = self.known.borrow_mut();
        let (mut places, mut kept) = (Vec::new(), 0..);
        known.retain(|rule| {
            places.push(keeps(rule).then(|| kept.next()).flatten());
            places.last() != Some(&None)
        });
        let moved = |(owner, place): RuleId| Some((owner, (*places.get(place).filter(|_| owner == Owner::Scenario)?)?));
        self.held
            .replace(self.held.take().into_iter().filter_map(|((id, on), it)| Some(((moved(id)?, on), it))).collect());
        self.fired.replace(self.fired.take().into_iter().filter_map(|(id, count)| Some((moved(id)?, count))).collect());
        self.matched.replace(self.matched.take().into_iter().filter_map(moved).collect());
    }

    pub async fn begin_job(&self, scene: &Scene, rules: &[Rule]) {
        if self.known.borrow().len() > limits::RULES {
            self.retain(|known| rules.iter().any(|rule| rule.is_same(known)));
        }
        self.forget_step();
        let mut ids = Vec::new();
        for rule in rules {
            let mut known = self.known.borrow_mut();
            // Two equal rules of one job each fire.
            let place = (0..known.len()).find(|place| known[*place].is_same(rule) && !ids.contains(place));
            ids.push(place.unwrap_or(known.len()));
            known.extend(place.is_none().then(|| rule.clone()));
        }
        self.ids.replace(ids);
        // The engine stops counting activations as a job ends.
        let nodes = self.nodes();
        scene.ask_many(nodes.iter().map(|node| Op::CountActivations(*node))).await;
        let states: HashMap<_, _> = nodes.iter().copied().zip(scene.statuses(&nodes).await).collect();
        for ((_, node), latch) in self.held.borrow_mut().iter_mut() {
            latch.activations = node.and_then(|node| states[&node].as_ref()).map_or(0, |it| it.status.activations);
        }
        self.release_ended(scene).await;
    }

    /// For the rule at this index among those of its owner.
    pub fn id(&self, owner: Owner, index: usize) -> RuleId {
        (owner, if owner == Owner::Scenario { self.ids.borrow()[index] } else { index })
    }

    pub fn note_match(&self, id: RuleId) {
        self.matched.borrow_mut().insert(id);
    }

    pub fn has_matched(&self, id: RuleId) -> bool {
        self.matched.borrow().contains(&id)
    }

    fn nodes(&self) -> Vec<NodeId> {
        let mut nodes: Vec<_> = self.held.borrow().keys().filter_map(|(_, node)| *node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    pub fn allows(&self, id: RuleId, rule: &Rule, node: Option<NodeId>, now: Now) -> bool {
        let repeats = |latch: &Latch| rule.every.is_some_and(|every| now.is_steadily_past(&latch.at, every));
        self.held.borrow().get(&(id, node)).is_none_or(repeats)
    }

    pub fn times_fired(&self, id: RuleId) -> u64 {
        self.fired.borrow().get(&id).copied().unwrap_or(0)
    }

    pub fn count_firing(&self, id: RuleId) {
        *self.fired.borrow_mut().entry(id).or_default() += 1;
    }

    /// `activations` is how often the object had been activated when the rule fired.
    pub fn hold(&self, id: RuleId, node: Option<NodeId>, at: Now, activations: u32) {
        self.held.borrow_mut().insert((id, node), Latch { at, activations });
    }

    /// For a rule with no target, whose `when` has stopped holding.
    pub fn release(&self, id: RuleId) {
        self.held.borrow_mut().remove(&(id, None));
    }

    /// Releases the latches of targets that have been put away or activated anew.
    pub async fn release_ended(&self, scene: &Scene) {
        let nodes = self.nodes();
        let states: HashMap<_, _> = nodes.iter().copied().zip(scene.statuses(&nodes).await).collect();
        self.held.borrow_mut().retain(|(_, node), latch| {
            let is_same = |it: &NodeState| !is_put_away(it) && [latch.activations, 0].contains(&it.status.activations);
            node.is_none_or(|node| states[&node].as_ref().is_some_and(is_same))
        });
    }

    pub fn forget_step(&self) {
        self.held.borrow_mut().retain(|((owner, _), _), _| *owner == Owner::Scenario);
        self.fired.borrow_mut().retain(|(owner, _), _| *owner == Owner::Scenario);
        self.matched.borrow_mut().retain(|(owner, _)| *owner == Owner::Scenario);
    }
}

/// Being covered or fading does not end a target's turn; these do.
fn is_put_away(state: &NodeState) -> bool {
    [Barrier::CanvasDisabled, Barrier::NotInteractable, Barrier::PassThrough, Barrier::Undisplayed]
        .into_iter()
        .any(|barrier| state.barrier(barrier).is_some())
}
