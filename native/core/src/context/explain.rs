//! Says why a condition does not hold.

use statebridge_protocol::{Cause, Condition, Failure, ValueMatch, inline};

use super::conditions::Conditions;
use super::error::is_missing;
use crate::Op;
use crate::scene::{Freshness, about, nearest};

impl Conditions<'_> {
    /// For a condition that [`holds_after_scan`](Self::holds_after_scan) has found false. Fails if it is neither
    /// true nor false.
    pub async fn why_not(&self, condition: &Condition) -> Result<Failure, Failure> {
        self.decide(condition, Freshness::Verified, None).await??;
        let mismatch = |message: String| Failure::new(Cause::Mismatch, message);
        let nodes = match condition.selector() {
            Some(selector) => self.scene.select(selector, Freshness::Verified).await,
            None => Vec::new(),
        };
        let mut failure = match condition {
            Condition::Visible(selector) => match self.targets.visible_matches(&nodes).await {
                Err(error) => self.targets.explain(error, Some(selector)).await,
                Ok(_) => mismatch(format!("{selector} was not visible")),
            },
            Condition::Clickable(selector) => match self.targets.first_clickable(&nodes).await {
                Err(error) => self.targets.explain(error, Some(selector)).await,
                Ok(()) => mismatch(format!("{selector} was not clickable")),
            },
            Condition::Exists(selector) => self.targets.absence(selector).await,
            Condition::Gone(it) => {
                match (self.scene.visible_as(it, &nodes, 6).await, self.scene.present(&nodes, 1).await.pop()) {
                    (visible, Some(node)) if visible.is_empty() => {
                        let obstacle = self.scene.visibility(node).await.err();
                        let hidden = obstacle.map(|it| self.scene.blame(node, &it).message).unwrap_or_default();
                        mismatch(format!("{hidden}, but it is still there; `not: {{visible: ...}}` holds"))
                    }
                    (visible, _) => about(
                        &visible,
                        Cause::Mismatch,
                        format!("{} is still visible", self.scene.list_paths(&visible)),
                    ),
                }
            }
            Condition::Count(count) => {
                let visible = self.scene.visible_as(&count.of, &nodes, usize::MAX).await.len();
                let wanted = match (*count.range().start(), *count.range().end()) {
                    (min, max) if min == max => min.to_string(),
                    (min, usize::MAX) => format!("at least {min}"),
                    (min, max) => format!("from {min} to {max}"),
                };
                mismatch(format!("{} has {visible} visible matches, not {wanted}", count.of))
            }
            Condition::ReadsKey(name) => mismatch(match Vec::from_iter(self.input.keys_read().await).join(", ") {
                keys if keys.is_empty() => "the game reads no key".into(),
                keys => format!("the game does not read the key `{name}`; it reads {keys}"),
            }),
            Condition::Scene(name) => {
                let loaded = self.engine.ask_texts(Op::Scenes).await.unwrap_or_default().join(", ");
                mismatch(format!("the scene {name} is not loaded; loaded: {loaded}"))
            }
            Condition::Log(test) => mismatch(format!("nothing with {test} was logged since the previous action began")),
            Condition::State(tests) => {
                let failing = tests.iter().filter(|(key, test)| !self.state_fits(key, test));
                mismatch(failing.map(|(key, test)| self.actual_state(key, test)).collect::<Vec<_>>().join("; "))
            }
            Condition::Member(test) => {
                let (subject, value) = self.read_member(test, Freshness::Verified).await?;
                mismatch(format!("{subject} is {value}, not {}", self.scene.numbers.describe_value(&test.is)))
            }
            Condition::Stable(stable) => {
                let change =
                    self.stillness.borrow().get(&super::stillness::key_of(stable)).and_then(|still| still.change);
                mismatch(format!("{} is not stable: {}", stable.of, change.unwrap_or_default()))
            }
            Condition::Not(inner) => mismatch(format!("{} holds", inline(inner))),
            Condition::All(parts) | Condition::Any(parts) => {
                let mut reasons = Vec::new();
                for part in parts {
                    if self.decide(part, Freshness::Verified, None).await? == Ok(false) {
                        reasons.push(Box::pin(self.why_not(part)).await?);
                    }
                }
                // Only a step whose every part is missing may be skipped as optional.
                let causes = || reasons.iter().map(|reason| reason.cause);
                let cause = causes().find(|cause| !is_missing(*cause)).or(causes().next()).unwrap_or(Cause::Mismatch);
                let message = reasons.iter().map(|reason| reason.message.as_str()).collect::<Vec<_>>().join("; and ");
                let objects = reasons.into_iter().flat_map(|reason| reason.objects).collect();
                Failure { objects, ..Failure::new(cause, message) }
            }
        };
        // An object that is there in another state is not missing, so `optional` does not excuse it.
        if let Some(selector) = condition.selector().filter(|_| is_missing(failure.cause) && nodes.is_empty())
            && !self.scene.named_by(selector).await.is_empty()
        {
            failure.cause = Cause::Mismatch;
        }
        Ok(failure)
    }

    fn actual_state(&self, key: &str, test: &ValueMatch) -> String {
        let wanted = self.scene.numbers.describe_value(test);
        let value = self.engine.shared.lock().state.get(key).cloned();
        value.map_or_else(|| self.why_unpublished(key), |value| format!("`{key}` is {value}, not {wanted}"))
    }

    pub fn why_unpublished(&self, key: &str) -> String {
        let shared = self.engine.shared.lock();
        let near = nearest(key, shared.state.keys().map(String::as_str))
            .first()
            .map(|near| format!("; did you mean `{near}`?"));
        format!("the game has not published `{key}`{}", near.unwrap_or_default())
    }
}
