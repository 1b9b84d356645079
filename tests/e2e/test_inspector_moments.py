"""The inspector shows one moment, and says when the game has moved on from it."""

import re
import signal

import pytest
from playwright.sync_api import expect

from harness import SAMPLES
from harness.browser import assert_usable
from harness.inspector import Inspector, start_game
from harness.process import eventually


@pytest.fixture
def game(lobby):
    return start_game(lobby.sandbox, lobby.player)


@pytest.fixture
def inspector(lobby, game, page):
    return Inspector(lobby.sandbox, lobby.cli, page)


def in_the_game(lobby, *steps):
    assert [lobby.command("do", step).returncode for step in steps] == [0] * len(steps)


def close_popup(lobby):
    in_the_game(lobby, "click: Claim", "click: Close")


def test_a_recording_ends_with_its_game_and_is_kept(lobby, game, inspector, page):
    inspector.record()
    inspector.do("click: Play")
    game.kill()
    expect(inspector["problems"]).to_contain_text("the recording ended early")
    expect(inspector["record"]).to_have_text("Record")
    page.reload()
    expect(inspector["status"]).to_contain_text("no running game")
    expect(inspector["yaml"]).to_contain_text("click: Play")
    assert_usable(page)

    start_game(lobby.sandbox, lobby.player)
    inspector.do("click: Card")
    inspector.record()
    inspector.do("click: Sound")
    expect(inspector["yaml"]).to_have_text(re.compile(r"steps:\s+- click: Sound\s*$"))
    page.get_by_label("Earlier ones are kept").select_option("recording 1, 1 step")
    expect(inspector["yaml"]).to_have_text(re.compile(r"steps:\s+- click: Play\s*$"))


def test_a_recording_ends_when_the_editor_leaves_play_mode(editor, page):
    assert editor.open().statebridge("editor", "play")[0] == 0
    inspector = Inspector(editor.sandbox, editor.cli, page)
    inspector.record()
    assert editor.statebridge("editor", "stop")[0] == 0
    expect(inspector["problems"]).to_contain_text("the Editor left Play mode")
    expect(inspector["status"]).to_have_text("the Editor is not in Play mode")


def test_with_live_off_a_pick_is_judged_as_pictured(lobby, inspector, page):
    inspector.do("call: popup")
    page.get_by_label("Live").uncheck()
    picture = inspector["picture"].get_attribute("src")
    close_popup(lobby)
    inspector.submit("Selector", "Play")
    expect(inspector["found"]).to_contain_text("not in the picture's")
    for pick in [lambda: inspector.pick("Card"), inspector["matches"].get_by_role("treeitem").click]:
        pick()
        expect(inspector["verdict"]).to_have_text(
            re.compile("^In this picture: .* covered by Canvas/DailyPopup")
        )
    assert inspector["picture"].get_attribute("src") == picture
    page.get_by_label("Live").check()
    expect(inspector["verdict"]).to_have_text("A player can click it.")


def test_a_double_click_is_one_press(lobby, inspector, page):
    inspector.pick("Play")
    inspector.button("Click it").dblclick(delay=120)
    expect(inspector["outcome"]).to_have_text("passed")
    inspector.button("Do").dblclick()
    inspector.do("click: Card")
    assert lobby.received() == ["click Play", "click Play", "click Card"]


def test_a_pick_follows_a_dialog_that_opens_again_and_a_game_that_restarts(lobby, game, inspector):
    inspector.do("call: popup")
    inspector.pick("Claim")
    close_popup(lobby)
    expect(inspector["verdict"]).to_contain_text("gone or inactive")
    expect(inspector.button("Click it")).to_be_disabled()
    in_the_game(lobby, "call: popup")
    expect(inspector["verdict"]).to_have_text("A player can click it.")
    game.kill()
    expect(inspector["verdict"]).to_contain_text("only as it was last seen")
    expect(inspector.button("Click it")).to_be_disabled()
    start_game(lobby.sandbox, lobby.player, "--popup-at", "0")
    expect(inspector["verdict"]).to_have_text("A player can click it.")
    expect(inspector["picked-selector"]).to_have_text("DailyPopup(Clone)//Claim")


def test_a_plain_label_has_its_text_and_selector_and_no_verdict(inspector):
    inspector.submit("Selector", "Score")
    expect(inspector["matches"]).to_have_text("Score“Plays: 0”")
    inspector.point_at(0.5, 0.25)
    expect(inspector["picked-selector"]).to_have_text("Score")
    expect(inspector["facts"]).to_contain_text("Plays: 0")
    expect(inspector["verdict"]).to_have_text("")
    inspector.button("Copy selector").click()
    expect(inspector["copy"]).to_have_text("Copied")


def test_matches_can_be_told_apart_and_the_tree_follows_a_pick(sandbox, cli, build_player, page):
    start_game(sandbox, build_player(SAMPLES / "Shop"))
    inspector = Inspector(sandbox, cli, page)
    inspector.submit("Selector", "Buy")
    rows = inspector["matches"].get_by_role("treeitem")
    expect(rows).to_have_count(12)
    assert len(set(rows.all_inner_texts())) == 12
    rows.last.click()
    expect(inspector["verdict"]).to_contain_text("It cannot be clicked")
    row, tree = (
        inspector["tree"].locator('[aria-selected="true"]').bounding_box(),
        inspector["tree"].bounding_box(),
    )
    assert tree["y"] <= row["y"] <= tree["y"] + tree["height"] - row["height"]
    assert inspector["tree"].evaluate("tree => tree.scrollTop") > 0


def test_the_tree_keeps_its_place_under_the_pointer_and_the_focus(lobby, inspector, page):
    def place():
        return inspector.row("Sound").bounding_box()

    inspector.row("Sound").hover()
    before = place()
    inspector.row("Sound").click()
    in_the_game(lobby, "call: popup")
    expect(inspector["tree-note"]).to_contain_text("2 more will be listed")
    expect(inspector["verdict"]).to_contain_text("covered")
    assert place() == before
    page.mouse.move(0, 0)
    expect(inspector.row("Claim")).to_be_attached()
    for key in ["ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(inspector["picked-selector"]).to_contain_text("Claim")
    close_popup(lobby)
    expect(page.locator(":focus")).to_contain_text("Sound")


@pytest.mark.parametrize("cause", ["stopped process", "long frame"])
def test_a_frozen_game_is_told_and_the_count_only_rises(sandbox, cli, build_player, page, cause):
    game = start_game(sandbox, build_player(SAMPLES / "Shop", "Customer.cs"))
    inspector = Inspector(sandbox, cli, page)
    inspector.pick("Buy")
    if cause == "long frame":
        sandbox.start(cli, "do", "call: {command: hang, args: 8}")
    else:
        game.send_signal(signal.SIGSTOP)
    expect(inspector["status"]).to_contain_text(
        "runs no frames" if cause == "long frame" else "does not answer"
    )
    expect(inspector["verdict"]).to_contain_text("only as it was last seen")
    counts = []
    eventually(lambda: counts.append(int(inspector["clock"].inner_text().strip("( s)"))) or counts[-1] >= 6)
    assert counts == sorted(counts) and counts[0] <= 4
    game.send_signal(signal.SIGCONT)
    expect(inspector["verdict"]).to_have_text("A player can click it.")
