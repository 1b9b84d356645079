"""Finding objects: every selector field and condition, and steps that may be skipped."""

import pytest

from harness.stage import after, button, canvas, change, edit, game, group, image, text, thing


def row(n, item, price, **settings):
    label = text("Label", id=f"label {n}", text=item, at=(-200, 0))
    cost = text("Price", id=f"price {n}", text=price, at=(200, 0))
    return group(
        "Row", label, cost, button("Buy", id=item, label="Get", **settings), id=f"row {n}", at=(0, -50 * n)
    )


def shop():
    rows = [
        row(0, "Sword", "1,200 G", tag="Weapon"),
        row(1, "Potion", "３００円", add="Drops"),
        row(2, "Shield", "7/10", Button_interactable=False),
    ]
    popup = canvas(button("Buy", id="Offer", at=(0, 200)), name="Popup", Canvas_sortingOrder=50)
    return canvas(group("Shop", *rows)) + popup


def beside(**has):
    return {"name": "Buy", "within": {"name": "Row", "has": has}}


@pytest.mark.parametrize(
    ("selector", "clicked"),
    [
        ("Popup/Buy", "Offer"),
        ("/Pop*//B*y", "Offer"),
        ({"path": "Shop//Buy", "nth": 1}, "Potion"),
        ({"name": "Buy", "tag": "Weapon"}, "Sword"),
        ({"component": "Drops"}, "Potion"),
        ({"component": "IDropHandler"}, "Potion"),
        ({"component": "UnityEngine.UI.Selectable", "within": "Popup"}, "Offer"),
        ({"name": "Buy", "sorting_order": {"min": 10}}, "Offer"),
        ({"name": "Buy", "enabled": True, "nth": 2}, "Offer"),
        ({"text": "Button"}, "Offer"),
        (beside(text="Potion"), "Potion"),
        (beside(text={"contains": "wor"}), "Sword"),
        (beside(text={"matches": "^P.t"}), "Potion"),
        (beside(number=1200), "Sword"),
        (beside(number={"min": 100, "max": 500}), "Potion"),
    ],
    ids=str,
)
def test_each_selector_field_picks_its_object(stage, selector, clicked):
    stage.show(shop())
    stage.passes({"click": selector})
    assert stage.received() == [f"{clicked}:click"]


def test_a_selector_that_picks_nothing_says_what_is_there_instead(stage):
    stage.show(shop())
    for selector, hint in [
        ("/Shop", "it exists elsewhere: Canvas/Shop"),
        ({"name": "Buy", "nth": 4}, "there are 4 matches, and `nth` counts from 0"),
        ({"path": "Popup/Buy", "enabled": False}, "Popup/Buy is enabled"),
        ({"path": "Popup/Buy", "sorting_order": 3}, "Popup/Buy has sorting order 50"),
        ({"path": "Popup/Buy", "tag": "Weapon"}, "`tag` rules out Popup/Buy"),
        ({"text": "Potoin"}, "near texts: Potion"),
        (beside(text="Potoin"), "near texts: Potion"),
        ("Button", "to match the label that reads so, write {text: Button}"),
        ({"text": "Po\u0301tion"}, r'{text: "Po\u0301tion"} is absent; near texts: Potion'),
    ]:
        cause, message = stage.fails({"click": selector})
        assert cause == "absent" and hint in message, message
    cause, message = stage.fails({"click": {"path": "Popup/Buy", "text": "Button"}})
    assert cause == "mismatch" and 'its label reads "Button", which `has` can test' in message
    assert stage.received() == []


def test_several_usable_matches_are_ambiguous_and_unusable_ones_are_dropped(stage):
    stage.show(shop())
    cause, message = stage.fails({"click": "Buy"})
    assert cause == "ambiguous" and message.count(" picks ") == 3 and "Popup/Buy" in message
    assert "{name: Buy, within: {name: Row, has: {text: Potion}}} picks Canvas/Shop/Row/Buy" in message
    assert stage.received() == []
    stage.passes(edit(change("row 0", alpha=0), change("Offer", at=(0, 900))), {"click": "Buy"})
    assert stage.received() == ["Potion:click"]


@pytest.mark.parametrize("name", ["A/B", "Q&A", "5*", "42", "購入", "🎁 Gift", " padded ", "<b>", "Item (1)"])
def test_any_name_and_any_text_can_be_matched(stage, name):
    labelled = button("Other", text("Caption", Text_supportRichText=False, text=name), at=(0, -100))
    stage.show(canvas(button(name, id="It"), button("55", at=(0, 100)), labelled))
    stage.passes({"click": {"name": name}}, {"click": {"text": name}})
    assert stage.received() == ["It:click", "Other:click"]


def test_a_path_that_is_really_one_name_gets_a_hint(stage):
    stage.show(canvas(button("On/Off")))
    assert 'write {name: "On/Off"}' in stage.fails({"click": "On/Off"})[1]


@pytest.mark.parametrize("home", [{"keep": True}, {"scene": "Extra"}], ids=str)
def test_objects_outside_the_active_scene_are_found(stage, home):
    stage.show()
    arrives = canvas(button("Buy"), **home) + thing("empty", "Manager", **dict.fromkeys(home, "Another"))
    stage.passes(edit(after(5, arrives)), {"click": "Buy"}, {"expect": {"visible": "Manager"}})
    assert stage.received() == ["Buy:click"]


def test_a_pooled_object_answers_only_to_its_present_name_and_place(stage):
    stage.show(canvas(group("Left", button("Card", id="pooled")), group("Right", at=(300, 0))))
    renamed = stage.fails({"click": "Left/Card"}, edit(change("pooled", name="Ace")), {"click": "Card"})
    moved = stage.fails({"click": "Ace"}, edit(change("pooled", parent="Right")), {"click": "Left/Ace"})
    assert (renamed[0], moved[0]) == ("absent", "absent")
    reused = change("pooled", active=False) + change("pooled", name="King", parent="Left", active=True)
    stage.passes({"click": "Right/Ace"}, edit(reused), {"click": "Left/King"})
    assert stage.received() == ["pooled:click"] * 4


@pytest.mark.parametrize(("kind", "member"), [("text", "text"), ("tmp_text", "TMP_Text_text")])
def test_rich_text_is_matched_as_it_is_shown(stage, kind, member):
    stage.show(canvas(thing(kind, "Link", add="Clicks", **{member: "<b>Buy</b> <color=red>now</color> <3"})))
    stage.passes({"click": {"text": "Buy now <3"}})
    assert stage.received() == ["Link:click"]


def test_a_typewriter_label_matches_only_what_it_has_revealed(stage):
    line = "Welcome to the village, traveller"
    stage.show(canvas(thing("tmp_text", "Line", TMP_Text_text=f"<i>{line}</i>")))
    stage.passes(edit(change("Line", add="Typewriter")), {"expect": {"visible": {"text": "Welcome to"}}})
    stage.passes(edit(change("Line", Typewriter_enabled=False, TMP_Text_maxVisibleCharacters=7)))
    assert 'reads "Welcome"' in stage.fails({"expect": {"visible": {"name": "Line", "text": line}}})[1]
    stage.passes(edit(change("Line", Typewriter_enabled=True)), {"expect": {"visible": {"text": line}}})
    assert int(stage.read("Line", "TMP_Text.maxVisibleCharacters")) >= len(line)


def test_each_condition_holds_or_says_why_not(stage):
    stage.show(shop(), game(phase="Shop", coins="70"))
    here, absent = {"visible": "Popup"}, {"visible": "Nothing"}
    for true, false, reason in [
        ({"gone": "Nothing"}, {"gone": "Popup/Buy"}, "Popup/Buy is still visible"),
        ({"clickable": "Buy"}, {"clickable": beside(text="Shield")}, "it is not interactable"),
        ({"count": {"of": "Row", "is": 3}}, {"count": {"of": "Row", "max": 2}}, "Row has 3 visible matches"),
        ({"scene": "Boot"}, {"scene": "Town"}, "the scene Town is not loaded; loaded: Boot"),
        ({"state": {"phase": "Shop"}}, {"state": {"phase": "Town"}}, '`phase` is "Shop", not Town'),
        ({"state": {"coins": {"min": 70}}}, {"state": {"coin": 70}}, "did you mean `coins`?"),
        ({"all": [here, here]}, {"all": [here, absent]}, "Nothing is absent"),
        ({"any": [absent, here]}, {"any": [absent, {"scene": "Town"}]}, "Nothing is absent; and the scene"),
        ({"not": absent}, {"not": here}, "{visible: Popup} holds"),
    ]:
        assert reason in stage.fails({"expect": true}, {"expect": false})[1]


def test_a_log_line_counts_only_since_the_previous_action(stage):
    stage.show(canvas(button("Buy")))
    logged = {"expect": {"log": "saved"}}
    assert stage.fails(edit(game(log="game saved")), logged, {"click": "Buy"}, logged)[0] == "mismatch"


def test_gone_warns_only_of_a_selector_that_never_matched(stage):
    stage.show(canvas(button("Buy")))
    assert "never matched" in stage.passes({"expect": {"gone": "Sell"}})["warnings"][0]
    assert "warnings" not in stage.passes(edit(change("Buy", destroy=True)), {"expect": {"gone": "Buy"}})


def test_a_remembered_number_is_compared_and_must_stay(stage):
    stage.show(canvas(text("Coins", text="Coins: 1,200")))
    remember = {"remember": {"coins": "Coins"}}
    paid = {"expect": {"visible": {"name": "Coins", "number": {"of": "coins", "plus": -300}}}, "for": "20f"}
    stage.passes(remember, edit(change("Coins", text="900")), paid)
    twice = edit(change("Coins", text="600"), after(10, change("Coins", text="300")))
    message = stage.fails(remember, twice, paid)[1]
    assert message.startswith("it held at first") and message.endswith('Canvas/Coins reads "300", not 600')
    failure = stage.run(edit(change("Coins", text="none")), remember, paid, timeout="3f")["failure"]
    assert failure["step"] == 1 and 'Canvas/Coins reads "none"' in failure["message"]


def test_for_notices_a_lapse_of_one_frame(stage):
    stage.show(canvas(image("Shield")))
    blink = edit(after(10, change("Shield", alpha=0)), after(11, change("Shield", alpha=1)))
    assert stage.fails(blink, {"expect": {"visible": "Shield"}, "for": "30f"})[0] == "transparent"


def test_optional_skips_only_what_is_absent_or_inactive(stage):
    stage.show(canvas(button("Off", active=False), button("Under"), image("Cover", size=(300, 300))))
    optional = {"optional": True, "timeout": "5f"}
    steps = [
        {"click": "Nothing"},
        {"click": "Off"},
        {"expect": {"visible": "Off"}},
        {"remember": {"n": "Off"}},
    ]
    result = stage.run(*[step | optional for step in steps])
    assert (result["status"], {step["status"] for step in result["steps"]}) == ("passed", {"skipped"})
    assert stage.fails({"click": "Under"} | optional)[0] == "covered"
    assert stage.received() == []
