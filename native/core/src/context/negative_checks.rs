//! A negative check holds for anything that is misspelt. This finds the checks that hold for no other reason.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use statebridge_protocol::{Cause, Condition, Failure, Selector, SelectorFields, Status, Step, inline};

use super::conditions::Conditions;
use super::respelling::{Respelling, respelt, with_selector};
use super::results::Results;
use crate::engine::Engine;
use crate::scene::{Freshness, Scene, is_typo};
use crate::{Job, Op};

/// Checks of other steps that are tried in each frame.
const WATCHED_AHEAD: usize = 16;
/// Other spellings that are tried for one check.
const MOST_RESPELLINGS: usize = 64;

/// A part of a step's condition that is content with finding nothing, and has found nothing so far.
struct NegativeCheck<'a> {
    step: usize,
    whole: &'a Condition,
    part: &'a Condition,
    /// What `part` comes to while it finds nothing.
    expected: bool,
    respellings: RefCell<Vec<Respelling>>,
    /// The mirror's count of changes when it was last searched for near names.
    searched: Cell<Option<u64>>,
    /// Set once a near name would have failed the step.
    doubt: RefCell<Option<Failure>>,
}

/// In the order of their steps.
fn negative_checks(steps: &[Step]) -> Vec<Rc<NegativeCheck<'_>>> {
    let mut checks = Vec::new();
    for (step, Step { action, .. }) in steps.iter().enumerate().filter(|(_, step)| !step.exact) {
        let Some(whole) = action.spec().condition else { continue };
        let mut pending = vec![(whole, true)];
        while let Some((part, expected)) = pending.pop() {
            let with_nothing = match part {
                Condition::Not(inner) => {
                    pending.push((inner, !expected));
                    continue;
                }
                Condition::All(parts) | Condition::Any(parts) => {
                    pending.extend(parts.iter().rev().map(|part| (part, expected)));
                    continue;
                }
                Condition::Log(_) | Condition::ReadsKey(_) | Condition::Member(_) | Condition::Stable(_) => continue,
                Condition::Gone(_) => true,
                Condition::Count(count) => count.range().contains(&0),
                _ => false,
            };
            if with_nothing == expected && part.selector().is_none_or(|selector| !selector.exact) {
                let (respellings, searched, doubt) = Default::default();
                checks.push(Rc::new(NegativeCheck { step, whole, part, expected, respellings, searched, doubt }));
            }
        }
    }
    checks
}

pub(crate) struct NegativeChecks<'a> {
    engine: &'a Engine,
    scene: &'a Scene,
    job: &'a Job,
    conditions: &'a Conditions<'a>,
    results: &'a Results<'a>,
    /// Those that have not matched anything yet.
    unseen: RefCell<Vec<Rc<NegativeCheck<'a>>>>,
}

impl<'a> NegativeChecks<'a> {
    pub fn new(job: &'a Job, conditions: &'a Conditions<'a>, results: &'a Results<'a>) -> Self {
        let unseen = RefCell::new(negative_checks(&job.params.scenario.steps));
        Self { engine: conditions.engine, scene: conditions.scene, job, conditions, results, unseen }
    }

    fn checks_where(&self, wanted: impl Fn(&NegativeCheck) -> bool, most: usize) -> Vec<Rc<NegativeCheck<'a>>> {
        self.unseen.borrow().iter().filter(|check| wanted(check)).take(most).cloned().collect()
    }

    /// A `gone` that follows the click which closed its dialog never sees the dialog, and another may come before the
    /// dialog first opens. So checks are tried before and after their steps too.
    pub async fn watch(&self) {
        let step = self.results.step();
        let earlier = self.checks_where(|check| check.step < step, usize::MAX);
        for check in &earlier {
            check.doubt.borrow().iter().for_each(|doubt| self.results.run.borrow_mut().steps[check.step].fail(doubt));
        }
        let coming = self.checks_where(|check| check.step >= step, WATCHED_AHEAD);
        self.engine.spread(self.drop_matched(earlier.into_iter().take(WATCHED_AHEAD).chain(coming).collect())).await;
    }

    async fn drop_matched(&self, checks: Vec<Rc<NegativeCheck<'a>>>) {
        for check in checks {
            if !self.matches_something(check.part).await {
                continue;
            }
            let same = |other: &NegativeCheck| match check.part.selector() {
                Some(selector) => other.part.selector() == Some(selector),
                None => other.part == check.part,
            };
            let matched: Vec<_> = self.unseen.borrow_mut().extract_if(.., |other| same(other)).collect();
            for step in matched.iter().map(|check| check.step).filter(|step| *step < self.results.step()) {
                let is_cleared = self.checks_where(|other| other.step == step, 1).is_empty();
                let result = &mut self.results.run.borrow_mut().steps[step];
                if is_cleared && result.cause == Some(Cause::Misspelt) {
                    (result.status, result.cause, result.message) = (Status::Passed, None, None);
                }
            }
        }
    }

    async fn matches_something(&self, part: &Condition) -> bool {
        match (part, part.selector()) {
            (_, Some(selector)) => !self.scene.select(selector, Freshness::WithInactive).await.is_empty(),
            (Condition::State(tests), _) => tests.keys().all(|key| self.engine.shared.lock().state.contains_key(key)),
            _ => self.conditions.part_holds(part, Freshness::Cached).await,
        }
    }

    /// Tries the near names that are there now on the negative checks of the step that is playing.
    pub(super) async fn try_near_names(&self) -> Result<(), Failure> {
        let step = self.results.step();
        for check in self.checks_where(|check| check.step == step && check.doubt.borrow().is_none(), usize::MAX) {
            self.respell(&check).await;
            let respellings = check.respellings.borrow().clone();
            for Respelling { written, near, part } in respellings {
                let differs = async |freshness| self.conditions.part_holds(&part, freshness).await != check.expected;
                let supposed = Some((check.part, !check.expected));
                if differs(Freshness::Cached).await
                    && differs(Freshness::Verified).await
                    && self.conditions.decide(check.whole, Freshness::Verified, supposed).await? != Ok(true)
                {
                    let (subject, place) = match check.part.selector() {
                        Some(selector) => (selector.to_string(), "in the selector"),
                        None => (inline(&written), "beside the step"),
                    };
                    let message = format!(
                        "{subject} matched nothing in the whole run, and {} would have failed this check; correct \
                         the spelling, or write `exact: true` {place} if it is meant",
                        inline(&near)
                    );
                    check.doubt.replace(Some(Failure { step: Some(step), ..Failure::new(Cause::Misspelt, message) }));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds the ways to write the check with one name replaced by a near one that the game has.
    async fn respell(&self, check: &NegativeCheck<'_>) {
        let mut found = Vec::new();
        let mut add = |written: &str, near: &str, part| {
            found.push(Respelling { written: written.into(), near: near.into(), part });
        };
        match (check.part, check.part.selector()) {
            (_, Some(selector)) => {
                let mirror = self.scene.mirror.borrow();
                let changed = check.searched.replace(Some(mirror.change_count)).and_then(|it| mirror.changed_since(it));
                let mut nodes = changed.map_or_else(|| mirror.all().collect(), Vec::from_iter);
                nodes.retain(|node| mirror.is_active(*node));
                let names: BTreeSet<_> = nodes.iter().map(|node| mirror.name(*node)).collect();
                let texts: BTreeSet<_> = nodes.iter().filter_map(|node| mirror.text(*node)).collect();
                selector.walk(&mut |_| self.engine.budget.spend_on_texts(names.len() + texts.len()));
                for (written, near, other) in respelt(selector, &names, &texts) {
                    // A single step has no earlier steps in which to see what has gone since.
                    if self.job.is_run() || !mirror.had(&written) {
                        add(&written, near, with_selector(check.part, other));
                    }
                }
            }
            (Condition::Scene(name), _) => {
                let loaded = self.engine.ask_texts(Op::Scenes).await.unwrap_or_default();
                for near in loaded.iter().filter(|near| is_typo(name, near)) {
                    add(name, near, Condition::Scene(near.clone()));
                }
            }
            (Condition::State(tests), _) => {
                let published: Vec<_> = self.engine.shared.lock().state.keys().cloned().collect();
                for key in tests.keys().filter(|key| !published.contains(key)) {
                    self.engine.budget.spend_on_texts(published.len());
                    for near in published.iter().filter(|near| is_typo(key, near)) {
                        let rename = |other: &String| if other == key { near.clone() } else { other.clone() };
                        let tests = tests.iter().map(|(other, test)| (rename(other), test.clone()));
                        add(key, near, Condition::State(tests.collect()));
                    }
                }
            }
            _ => {}
        }
        let mut known = check.respellings.borrow_mut();
        for respelling in found {
            if !known.contains(&respelling) {
                known.insert(0, respelling);
                known.truncate(MOST_RESPELLINGS);
            }
        }
    }

    /// Whether it has only names, and the game has had each. What a check is about may have gone in an earlier run.
    fn names_existed(&self, selector: &Selector) -> bool {
        let (name, path, mirror) = (selector.name.clone(), selector.path.clone(), self.scene.mirror.borrow());
        let segments = selector.path.iter().flat_map(|path| path.segments()).map(|segment| &segment.pattern);
        **selector == SelectorFields { name, path, ..SelectorFields::default() }
            && selector.name.iter().chain(segments).all(|name| mirror.had(name) || mirror.named(name).next().is_some())
    }

    /// Called as a step passes. A check is judged on the whole run, so only the last step can fail for it.
    pub async fn judge(&self) -> Result<(), Failure> {
        let step = self.results.step();
        // No skipped step gets here, so the last one that must pass has to stand for the end.
        let is_last = self.job.params.scenario.steps[step + 1..].iter().all(|later| later.optional);
        let due = self.checks_where(|check| check.step == step || is_last && check.step < step, usize::MAX);
        if due.is_empty() {
            return Ok(());
        }
        if due.iter().any(|check| check.part.selector().is_some()) {
            self.scene.scan(true).await;
        }
        self.drop_matched(due).await;
        self.try_near_names().await?;
        let own: Vec<_> =
            self.unseen.borrow_mut().extract_if(.., |it| it.step <= step && it.doubt.borrow().is_none()).collect();
        for check in own.iter().filter(|check| check.step == step) {
            if let Condition::Gone(selector) = check.part
                && !self.names_existed(selector)
            {
                self.results
                    .warn(format!("{selector} never matched anything, so `gone` proves little; check its spelling"));
            }
        }
        let doubt = self.unseen.borrow().iter().find_map(|check| check.doubt.borrow().clone());
        match doubt.filter(|_| is_last) {
            Some(doubt) => {
                if self.checks_where(|check| check.step == step, 1).is_empty() {
                    self.results.update_step(|result| {
                        (result.status, result.ended) = (Status::Passed, Some(self.engine.now().at()))
                    });
                }
                Err(doubt)
            }
            None => Ok(()),
        }
    }
}
