"""Rules fire once each time their target appears, and a stalled `play` says why they held back."""

import pytest

from harness.stage import FULL_SCREEN, after, button, canvas, change, edit, game, group, image, on, text

CLOSE = {"name": "close", "click": "Dialog//Close"}
A_WHILE = {"wait": "40f"}


def dialog(id="", **settings):
    return group("Dialog", button("Close", id=f"Close{id}"), id=f"Dialog{id}", **settings)


def test_a_dialog_that_fades_slowly_is_answered_once(stage):
    stage.show(canvas(dialog()), on("Close:click", change("Dialog", Fade_frames=40)))
    stage.passes({"play": {"rules": [CLOSE], "until": {"gone": "Dialog"}}})
    assert stage.received() == ["Close:click"]


@pytest.mark.parametrize(
    ("away", "back"),
    [
        ({"active": False}, {"active": True}),
        ({"CanvasGroup_interactable": False}, {"CanvasGroup_interactable": True}),
        ({"Canvas_enabled": False}, {"Canvas_enabled": True}),
    ],
    ids=["activated", "made interactable", "canvas enabled"],
)
def test_a_rule_fires_again_when_its_target_comes_back(stage, away, back):
    stage.show(canvas(dialog(add="Canvas,GraphicRaycaster")))
    blink = edit(after(10, change("Dialog", **away)), after(11, change("Dialog", **back)))
    stage.passes(blink, A_WHILE, rules=[CLOSE])
    assert stage.received() == ["Close:click"] * 2


def test_being_uncovered_is_no_new_appearance(stage):
    stage.show(canvas(dialog(), image("Cover", size=FULL_SCREEN, active=False)))
    passes_over = edit(after(10, change("Cover", active=True)), after(20, change("Cover", active=False)))
    stage.passes(passes_over, A_WHILE, rules=[CLOSE])
    assert stage.received() == ["Close:click"]


def test_a_pooled_dialog_that_reopens_within_a_frame_is_answered_each_time_up_to_max(stage):
    stage.show(
        canvas(dialog()), on("Close:click", change("Dialog", active=False), change("Dialog", active=True))
    )
    reason = stage.fails(A_WHILE, rules=[CLOSE | {"max": 3}])
    assert reason == (
        "rule_max",
        "rule `close`: it would fire more than its `max` of 3 times, on Canvas/Dialog/Close",
    )
    assert stage.received() == ["Close:click"] * 3


def test_every_repeats_at_its_interval_whatever_the_time_scale(stage):
    stage.show(canvas(dialog()), game(time_scale=0))
    stage.passes({"wait": "50f"}, rules=[CLOSE | {"every": "250ms"}])
    frames = [event["frame"] for event in stage.journal()]
    assert [frame - frames[0] for frame in frames] == [0, 15, 30, 45]


def test_when_holds_a_rule_back(stage):
    stage.show(canvas(dialog()), game(mood="busy"))
    rules = [CLOSE | {"when": {"state": {"mood": "idle"}}}]
    stage.passes(A_WHILE, rules=rules)
    assert stage.received() == []
    stage.passes(edit(after(5, game(mood="idle"))), A_WHILE, rules=rules)
    assert stage.received() == ["Close:click"]


def test_a_rule_with_no_target_fires_once_each_time_its_condition_comes_true(stage):
    stage.show(canvas(image("Pad", add="Clicks"), text("Hint", at=(0, 200))))
    blink = edit(after(10, change("Hint", active=False)), after(20, change("Hint", active=True)))
    stage.passes(blink, A_WHILE, rules=[{"click": {"at": [0.5, 0.5]}, "when": {"visible": "Hint"}}])
    assert stage.received() == ["Pad:click"] * 2


def test_the_topmost_match_goes_first(stage):
    high = canvas(dialog("High", at=(0, 200)), name="High", Canvas_sortingOrder=3)
    stage.show(high, canvas(dialog("Low"), dialog("Middle", at=(0, 100))))
    stage.passes(A_WHILE, rules=[CLOSE])
    assert stage.received() == ["CloseHigh:click", "CloseMiddle:click", "CloseLow:click"]


def test_scenario_rules_come_before_the_step_and_earlier_rules_before_later(stage):
    stage.show(canvas(*[button(name, at=(0, 50 * n)) for n, name in enumerate("CBAS")]), game(done="no"))
    play = {"play": {"rules": [{"click": "B"}, {"click": "C"}], "until": {"state": {"done": "yes"}}}}
    stage.passes(edit(on("C:click", game(done="yes"))))
    stage.passes(play, {"click": "S"}, rules=[{"click": "A"}])
    assert stage.received() == ["A:click", "B:click", "C:click", "S:click"]


def test_a_stall_says_why_each_rule_held_back(stage):
    others = [button("Spin", at=(0, 100), Button_interactable=False), button("Attack", at=(0, 200))]
    stage.show(canvas(dialog(), *others), game(side="enemy"))
    rules = [
        CLOSE,
        {"name": "spin", "click": "Spin"},
        {"name": "attack", "click": "Attack", "when": {"state": {"side": "mine"}}},
        {"name": "absent", "click": "Nothing"},
    ]
    play = {"play": {"rules": rules, "until": {"gone": "Dialog"}, "stall": "10f"}, "timeout": "1m"}
    cause, message = stage.fails(play)
    assert (cause, message.splitlines()) == (
        "stalled",
        [
            "stalled: no action and no change of text or state for 10f",
            "`until` does not hold: Canvas/Dialog is still visible",
            "rule `close`: it already fired on Canvas/Dialog/Close, which is still there "
            "(`every` would repeat it)",
            "rule `spin`: Canvas/Spin is disabled: it is not interactable",
            'rule `attack`: its `when` does not hold: `side` is "enemy", not mine',
            "these rules never matched: `absent`",
            "a player could press Close, Attack",
        ],
    )
    assert stage.received() == ["Close:click"]


def test_changing_text_is_no_stall(stage):
    stage.show(canvas(text("Clock")))
    ticks = edit(*[after(6 * n, change("Clock", text=n)) for n in range(1, 7)])
    stage.passes(ticks, {"play": {"until": {"visible": {"text": "6"}}, "stall": "10f"}})
