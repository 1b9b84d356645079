//! Each verb alone: one try on a given target, with no runner, rules or port.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Value, json};

use super::TestGame;
use crate::actions::{Origin, perform};
use crate::context::{ActionError, Attempt, MatchPolicy, with_context};
use crate::{Job, Op, Phase};

/// `update` stands for the game's own scripts.
fn try_once(test: &mut TestGame, step: Value, mut update: impl FnMut(&mut super::FakeEngine)) -> Attempt {
    let params = serde_json::from_value(json!({"scenario": {"steps": [step]}})).unwrap();
    let job = Job::new(crate::JobKind::Step, params);
    let attempt = Rc::new(RefCell::new(None));
    let slot = attempt.clone();
    test.bridge.spawn(async move |game| {
        game.engine.next(Phase::Observe).await;
        game.engine.ask(Op::Sync { fresh: true }).await;
        let action = &job.params.scenario.steps[0].action;
        let tried = with_context(game, 1, &job, async |cx| {
            let target = cx
                .targets
                .resolve(action.spec().target, action.spec().button, MatchPolicy::Refuse, |_| true)
                .await
                .unwrap();
            perform(cx, action, &target, Origin { is_of_step: true, ..Origin::default() }).await
        });
        slot.replace(Some(tried.await));
    });
    while test.bridge.is_busy() {
        test.frame(&mut update);
    }
    attempt.take().unwrap()
}

#[test]
fn a_double_click_is_two_clicks() {
    let mut test = TestGame::new();
    test.engine.button("Card", 0.0);
    let attempt = try_once(&mut test, json!({"double_click": "Card"}), |_| {});
    assert!(attempt.outcome.is_ok() && attempt.delivered);
    assert_eq!(test.engine.clicks(), ["Card", "Card"]);
}

#[test]
fn a_click_whose_button_goes_away_under_it_was_delivered_and_may_be_retried() {
    let mut test = TestGame::new();
    let button = test.engine.button("Ok", 0.0);
    let attempt = try_once(&mut test, json!({"click": "Ok"}), |game| game.get(button).active = game.events.is_empty());
    assert!(matches!(attempt, Attempt { outcome: Err(ActionError::NotYet(_)), delivered: true }));
    assert!(test.engine.clicks().is_empty());
}

#[test]
fn typing_into_a_button_fails_before_any_input() {
    let mut test = TestGame::new();
    test.engine.button("Ok", 0.0);
    let attempt = try_once(&mut test, json!({"type": {"into": "Ok", "text": "Ada"}}), |_| {});
    assert!(matches!(attempt, Attempt { outcome: Err(ActionError::Failed(_)), delivered: false }));
    assert!(test.engine.events.is_empty());
}
