"""The `audit` step finds each kind of fault, and none where there is none."""

import json

import pytest

from harness import SAMPLES
from harness.stage import FULL_SCREEN, button, canvas, game, group, image, rows, scroll_view, text, thing

LONG = "Far too many words for so small a box to hold, however they are wrapped"
FAULTS = {
    "off screen": (canvas(button("It", at=(900, 0))), "off_screen", "is off screen"),
    "half off screen": (canvas(button("It", at=(640, 0))), "off_screen", "is 50% off screen"),
    "under the notch": (
        game(safe_area=(100, 0, 1180, 720)) + canvas(button("It", at=(-550, 0))),
        "outside_safe_area",
        "reaches outside the safe area",
    ),
    "under a clear image": (
        canvas(button("It"), image("Glass", size=FULL_SCREEN, Image_color=(1, 1, 1, 0))),
        "unreachable",
        "is covered by Canvas/Glass",
    ),
    "under a label's box": (
        canvas(button("It"), text("Title", size=(400, 100))),
        "unreachable",
        "is covered by Canvas/Title",
    ),
    "no raycaster": (
        canvas(button("It"), GraphicRaycaster_enabled=False),
        "unreachable",
        "cannot be hit: the Canvas on Canvas has no enabled GraphicRaycaster",
    ),
    "tall text": (canvas(text("It", text=LONG)), "text_overflow", "taller than its box"),
    "wide text": (
        canvas(text("It", text=LONG, Text_horizontalOverflow="Overflow")),
        "text_overflow",
        "wider than",
    ),
    "tall TMP text": (
        canvas(thing("tmp_text", "It", TMP_Text_text=LONG)),
        "text_overflow",
        "taller than its box",
    ),
    "missing glyph": (canvas(text("It", text="Go \x07")), "missing_glyphs", "its font lacks: \x07"),
    "missing TMP glyph": (
        canvas(thing("tmp_text", "It", TMP_Text_text="Go 日")),
        "missing_glyphs",
        "lacks: 日",
    ),
}


@pytest.mark.parametrize("case", FAULTS)
def test_each_fault_is_found(stage, case):
    scene, kind, words = FAULTS[case]
    stage.show(scene)
    [finding] = stage.passes("audit")["findings"]
    assert (finding["kind"], finding["path"]) == (kind, "Canvas/It") and words in finding["message"]
    strict = stage.fails({"audit": {"strict": True, "ignore": ["It"]}}, {"audit": {"strict": True}})
    assert strict == ("audit", finding["message"])


def test_what_is_hidden_covered_or_scrolled_away_on_purpose_is_no_fault(stage):
    kinds = ["toggle", "slider", "scrollbar", "field", "dropdown", "tmp_field", "tmp_dropdown"]
    controls = [thing(kind, kind, at=(400, 50 * n)) for n, kind in enumerate(kinds)]
    put_away = group("Drawer", button("Open", at=(900, 0)), alpha=0)
    stage.show(canvas(*controls, put_away, scroll_view("List", *rows(30), length=1200)))
    stage.passes({"audit": {"strict": True}})
    stage.show(canvas(button("Buy"), image("Dimmer", button("Close"), size=(2000, 2000), add="Clicks")))
    stage.passes({"audit": {"strict": True}})
    stage.show(canvas(button("Buy"), image("Dialog", text("Question", size=(300, 100)), size=(400, 200))))
    stage.passes({"audit": {"strict": True}})


OPENINGS = {
    "Grid": [{"click": "WestButton"}],
    "Shop": [{"click": {"name": "Buy", "nth": 0}}, {"expect": {"clickable": "ConfirmButton"}}],
    "Tutorial": [
        {"click": "RemoteConfigCanvas//CloseButton"},
        {"click": "StartButton"},
        {"click": {"text": "Skip"}},
    ],
}


@pytest.mark.parametrize("sample", OPENINGS)
def test_the_samples_have_no_findings(build_player, cli, sandbox, sample):
    steps = [{"expect": {"clickable": "*"}}, *OPENINGS[sample]]
    audited = [it for step in steps for it in [step, {"wait": "1s"}, {"audit": {"strict": True}}]]
    scenario = sandbox.folder / "audit.json"
    scenario.write_text(json.dumps({"logs": {"ignore": ["Curl error 6"]}, "steps": audited}))
    player = build_player(SAMPLES / sample)
    run = sandbox.run(cli, "run", scenario, "--launch", player, "--turbo", "--pictures", "none")
    assert run.returncode == 0, run.stdout + run.stderr
