//! Decides whether a condition holds in this frame.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde_json::Value;
use statebridge_protocol::{Cause, Condition, Failure, LogMatch, MemberTest, Selector, ValueMatch, is_key_of_play};

use super::ActionError;
use super::stillness::Stillness;
use super::targets::Targets;
use crate::Op;
use crate::engine::Engine;
use crate::game::Game;
use crate::input::{Input, key_named};
use crate::scene::{Freshness, Scene, is_rooted};

/// Whether a condition holds, or why that is open.
pub(super) type Decision = Result<bool, Failure>;

pub(crate) struct Conditions<'a> {
    pub(super) engine: &'a Engine,
    pub(super) input: &'a Input,
    pub(super) scene: &'a Scene,
    pub(super) targets: &'a Targets<'a>,
    action_log_mark: &'a Cell<Option<u64>>,
    log_searches: RefCell<HashMap<String, LogSearch>>,
    pub(super) stillness: RefCell<HashMap<usize, Stillness>>,
}

#[derive(Default)]
struct LogSearch {
    mark: u64,
    read: u64,
    found: bool,
    lost: u64,
}

impl<'a> Conditions<'a> {
    pub fn new(game: &'a Game, targets: &'a Targets<'a>) -> Self {
        let Game { engine, input, scene, action_log_mark, .. } = game;
        Self {
            engine,
            input,
            scene,
            targets,
            action_log_mark,
            log_searches: RefCell::default(),
            stillness: RefCell::default(),
        }
    }

    /// True only on what was read in this frame. False may be the mirror lagging.
    pub async fn surely_holds(&self, condition: &Condition) -> Result<bool, Failure> {
        if !self.engine.spread(self.holds(condition, Freshness::Cached)).await? {
            return Ok(false);
        }
        let mut rests_on_absence = false;
        condition.walk(&mut |part| rests_on_absence |= matches!(part, Condition::Gone(_) | Condition::Count(_)));
        condition.walk(&mut |part| {
            if let Condition::Not(inner) = part {
                inner.walk(&mut |part| rests_on_absence |= part.selector().is_some());
            }
        });
        if rests_on_absence {
            self.scan_for(condition).await;
        }
        self.holds(condition, Freshness::Verified).await
    }

    /// Reads all that the condition could be about.
    async fn scan_for(&self, condition: &Condition) {
        let mut selectors = Vec::new();
        condition.walk(&mut |part| selectors.extend(part.selector().cloned()));
        if !selectors.iter().all(is_rooted) {
            return self.targets.refresh().await;
        }
        for selector in &selectors {
            self.scene.scan_matches(selector).await;
        }
        self.targets.forget_covers();
    }

    /// Exact either way.
    pub async fn holds_after_scan(&self, condition: &Condition) -> Result<bool, Failure> {
        self.targets.refresh().await;
        self.holds(condition, Freshness::Verified).await
    }

    /// False too where that is open.
    pub async fn holds(&self, condition: &Condition, freshness: Freshness) -> Result<bool, Failure> {
        Ok(self.decide(condition, freshness, None).await? == Ok(true))
    }

    /// `supposed` is a part of the condition, with what to take it for.
    pub async fn decide(
        &self,
        condition: &Condition,
        freshness: Freshness,
        supposed: Option<(&Condition, bool)>,
    ) -> Result<Decision, Failure> {
        if let Some((_, holds)) = supposed.filter(|(part, _)| std::ptr::eq(*part, condition)) {
            return Ok(Ok(holds));
        }
        Ok(match condition {
            Condition::Log(test) => Ok(self.was_logged(test, freshness)?),
            Condition::Member(test) => self.decide_member(test, freshness).await,
            Condition::Stable(stable) => self.decide_stable(stable, freshness).await,
            Condition::Not(inner) => Box::pin(self.decide(inner, freshness, supposed)).await?.map(|holds| !holds),
            Condition::All(parts) | Condition::Any(parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                let mut otherwise = Ok(!decisive);
                for part in parts {
                    match Box::pin(self.decide(part, freshness, supposed)).await? {
                        Ok(holds) if holds == decisive => return Ok(Ok(decisive)),
                        decision => otherwise = otherwise.and(decision),
                    }
                }
                otherwise
            }
            _ => self.either_way(async || self.part_holds(condition, freshness).await).await,
        })
    }

    async fn either_way(&self, test: impl AsyncFn() -> bool) -> Decision {
        self.scene.numbers.either_way(test).await.map_err(|reason| Failure::new(Cause::UnclearNumber, reason))
    }

    /// What cannot be read decides nothing, so that `not` does not pass on a misspelt name.
    async fn decide_member(&self, test: &MemberTest, freshness: Freshness) -> Decision {
        let (subject, value) = self.read_member(test, freshness).await?;
        self.either_way(async || self.scene.value_fits(&test.is, &value, || subject.clone())).await
    }

    /// How a message names the member, and its value.
    pub(super) async fn read_member(
        &self,
        test: &MemberTest,
        freshness: Freshness,
    ) -> Result<(String, Value), Failure> {
        let MemberTest { target, component, member, .. } = test;
        let read = async {
            let node = self.targets.only_existing(target, freshness).await?;
            let value = self.targets.access_member(node, vec![component.clone(), member.clone()]).await?;
            Ok((format!("{component}.{member} of {}", self.scene.path(node)), value))
        };
        match read.await {
            Ok(read) => Ok(read),
            Err(error) => Err(self.explain_if_due(error, target, freshness).await),
        }
    }

    /// Explaining takes a complete scan, which is not made for a condition that is only being waited for.
    pub(super) async fn explain_if_due(
        &self,
        error: ActionError,
        selector: &Selector,
        freshness: Freshness,
    ) -> Failure {
        match freshness {
            Freshness::Cached => Failure::new(Cause::Absent, ""),
            _ => self.targets.explain(error, Some(selector)).await,
        }
    }

    /// For a condition on the scene or the published state, with no others in it.
    pub(super) async fn part_holds(&self, part: &Condition, freshness: Freshness) -> bool {
        let nodes = match part.selector() {
            Some(selector) => self.scene.select(selector, freshness).await,
            None => Vec::new(),
        };
        let visible = async |selector, enough| self.scene.visible_as(selector, &nodes, enough).await.len();
        match part {
            Condition::Visible(selector) => visible(selector, 1).await == 1,
            Condition::Gone(selector) => {
                self.scene.present(&nodes, 1).await.is_empty() && visible(selector, 1).await == 0
            }
            Condition::Exists(_) => !nodes.is_empty(),
            Condition::Count(count) => {
                count.range().contains(&visible(&count.of, count.range().end().saturating_add(1)).await)
            }
            Condition::Clickable(_) => self.targets.first_clickable(&nodes).await.is_ok(),
            Condition::ReadsKey(name) => {
                let (keys, wanted) = (self.input.keys_read().await, key_named(name).control);
                keys.iter().any(|key| name == "*" && is_key_of_play(key) || key.eq_ignore_ascii_case(&wanted))
            }
            Condition::Scene(name) => self.engine.ask_texts(Op::Scenes).await.unwrap_or_default().contains(name),
            Condition::State(tests) => tests.iter().all(|(key, test)| self.state_fits(key, test)),
            Condition::Member(_)
            | Condition::Stable(_)
            | Condition::Log(_)
            | Condition::Not(_)
            | Condition::All(_)
            | Condition::Any(_) => {
                unreachable!("`decide` takes these apart")
            }
        }
    }

    fn was_logged(&self, test: &LogMatch, freshness: Freshness) -> Result<bool, Failure> {
        let mark = self.action_log_mark.get().unwrap_or_else(|| self.engine.shared.lock().judged.lines);
        let mut searches = self.log_searches.borrow_mut();
        let search = searches.entry(test.to_string()).or_default();
        if search.mark != mark {
            *search = LogSearch { mark, read: mark, ..LogSearch::default() };
        }
        if !search.found {
            let excerpt = self.engine.shared.lock().logs.everything_after(search.read);
            self.engine.budget.spend_on_texts(excerpt.entries.len());
            search.read += excerpt.entries.len() as u64 + excerpt.lost;
            search.lost += excerpt.lost;
            search.found = excerpt.entries.iter().any(|entry| {
                self.engine.budget.spend_on_objects(test.effort(&entry.message));
                test.holds(&entry.message)
            });
        }
        if !search.found && search.lost > 0 && freshness == Freshness::Verified {
            let message = format!("{} log lines came too fast to be searched for {test}", search.lost);
            return Err(Failure::new(Cause::LostLogs, message));
        }
        Ok(search.found)
    }

    pub fn state_fits(&self, key: &str, test: &ValueMatch) -> bool {
        let value = self.engine.shared.lock().state.get(key).cloned();
        value.is_some_and(|value| self.scene.value_fits(test, &value, || format!("`{key}`")))
    }
}
