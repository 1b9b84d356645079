use super::TestGame;
use crate::{FrameCommand, FrameEvent, Job, Phase};
use serde_json::json;
use statebridge_protocol::RunEvent;

#[test]
fn a_rule_fires_once_for_each_appearance_and_not_for_being_uncovered() {
    let mut test = TestGame::new();
    let buy = test.engine.button("Buy", 0.0);
    let cover = test.engine.add("Cover", None, Some([0.0, 0.0, 500.0, 500.0]));
    test.run(json!({"rules": [{"click": "Buy"}], "steps": [{"wait": "100f"}]}), |game| {
        let frame = game.frame();
        game.get(cover).active = (10..20).contains(&frame);
        game.get(buy).active = frame != 40;
        game.get(buy).interactable = frame != 60;
        game.get(buy).activations = u32::from(frame >= 80);
    });
    let presses: Vec<_> = test.engine.events.iter().filter(|event| event.2 == "down").map(|event| event.0).collect();
    assert_eq!(presses, [2, 42, 62, 81]);
}

#[test]
fn a_step_refuses_several_matches_and_a_rule_takes_the_topmost_first() {
    let mut test = TestGame::new();
    test.engine.button("Close1", 0.0);
    test.engine.button("Close2", 200.0);
    let step = test.step(json!({"click": "Close*", "timeout": "5f"}));
    assert_eq!(step["cause"], "ambiguous");
    assert!(step["message"].as_str().unwrap().contains("\nClose1 picks Close1\nClose2 picks Close2"));
    test.run(json!({"rules": [{"click": "Close*"}], "steps": [{"wait": "10f"}]}), |_| {});
    assert_eq!(test.engine.clicks(), ["Close2", "Close1"]);
}

#[test]
fn every_repeats_until_max_fails_the_run() {
    let mut test = TestGame::new();
    test.engine.button("Spin", 0.0);
    test.engine.clocks.time_scale = 0.0;
    let rules = json!([{"name": "spin", "click": "Spin", "every": "500ms", "max": 3}]);
    let result = test.run(json!({"rules": rules, "steps": [{"wait": "200f"}]}), |_| {});
    assert_eq!((test.engine.clicks().len(), &result["ended"]["frame"]), (3, &json!(91)));
    assert_eq!(result["failure"]["message"], "rule `spin`: it would fire more than its `max` of 3 times, on Spin");
}

#[test]
fn a_stall_says_which_rules_matched_and_why_they_held_back() {
    let mut test = TestGame::new();
    test.engine.button("Spin", 0.0);
    test.engine.button("Close", 200.0);
    test.engine.add("Dimmer", None, Some([0.0, 0.0, 150.0, 150.0]));
    let rules = json!([{"name": "close", "click": "Close"}, {"name": "spin", "click": "Spin"}, {"click": "Absent"}]);
    let step = test.step(json!({"play": {"rules": rules, "until": {"visible": "Done"}}, "timeout": "1m"}));
    assert_eq!(
        step["message"],
        "stalled: no action and no change of text or state for 15s\n\
         `until` does not hold: Done is absent\n\
         rule `close`: it already fired on Close, which is still there (`every` would repeat it)\n\
         rule `spin`: Spin is covered by Dimmer"
    );
}

#[test]
fn a_condition_that_holds_for_one_frame_is_seen_during_a_gesture() {
    let mut test = TestGame::new();
    test.engine.button("Pad", 0.0);
    let flash = test.engine.button("Flash", 200.0);
    let rules = json!([{"hold": {"target": "Pad", "for": "30f"}}]);
    let result = test.run(json!({"rules": rules, "steps": [{"expect": {"visible": "Flash"}}]}), |game| {
        game.get(flash).active = game.frame() == 10;
    });
    assert_eq!(result["status"], "passed");
}

#[test]
fn many_covered_matches_take_one_raycast_a_frame_and_each_has_its_turn() {
    let mut test = TestGame::new();
    let slots: Vec<_> = (0..40).map(|_| test.engine.button("Slot", 0.0)).collect();
    test.engine.add("Dimmer", None, Some([0.0, 0.0, 500.0, 500.0]));
    let badge = test.engine.add("Badge", Some(slots[0]), Some([600.0, 0.0, 700.0, 100.0]));
    let mut raycasts = Vec::new();
    test.run(json!({"rules": [{"click": "Slot"}], "steps": [{"wait": "200f"}]}), |game| {
        raycasts.push(std::mem::take(&mut game.raycasts));
        if game.frame() == 100 {
            // Above the dimmer, it leads to the slot that is tried last. Only a new raycast can show that.
            game.get(badge).area = Some([0.0, 0.0, 100.0, 100.0]);
        }
    });
    assert_eq!(raycasts[..100].iter().filter(|count| **count > 1).collect::<Vec<_>>(), [&40]);
    let (frame, ..) = test.engine.events.iter().find(|event| event.2 == "click").unwrap();
    assert!((101..=143).contains(frame), "{frame}");
}

#[test]
fn long_records_lose_their_details_before_they_fill_the_game() {
    let mut test = TestGame::new();
    test.engine.button("Spin", 0.0);
    let rules = json!([{"name": "x".repeat(1 << 20), "click": "Spin", "every": "1f"}]);
    let job = serde_json::from_value(json!({"scenario": {"rules": rules, "steps": [{"wait": "60f"}]}})).unwrap();
    test.bridge.handle_command(FrameCommand::Play(1, Box::new(Job::new(crate::JobKind::Run, job))));
    let mut named = Vec::new();
    for _ in 0..60 {
        test.engine.advance();
        [Phase::Act, Phase::Observe].into_iter().for_each(|phase| test.engine.serve(&mut test.bridge, phase));
        for report in test.bridge.take_events() {
            if let FrameEvent::Run(_, RunEvent::Action { action }) = report {
                named.push(action.rule.is_some());
            }
        }
    }
    assert_eq!(named, [[true; 24].as_slice(), &[false; 5]].concat());
}
