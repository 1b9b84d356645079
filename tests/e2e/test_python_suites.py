"""Python beside YAML: rules, files, restarts, locators, types, reports, and several games in one test."""

import json
import re
import shutil
import sys
import time

import pytest

import statebridge
from harness import ROOT, SAMPLES
from harness.fickle import Fickle
from harness.lobby import DAILY_RULE
from harness.python import PACKAGE, run_pytest, use_sandbox

SHOP_SUITE = ROOT / "scenarios" / "shop-suite"


@pytest.fixture(autouse=True)
def environment(sandbox, cli, monkeypatch):
    use_sandbox(sandbox, cli, monkeypatch)


def reports_in(output):
    """The result of each test whose report pytest has printed."""
    found = re.findall(r"^\S+::(\w+): (\S+)/report.html$", output, re.MULTILINE)
    return {
        test: json.loads((ROOT / folder / "result.json").read_text())["scenarios"][0]
        for test, folder in found
    }


POPUP_TEST = """
import time

def test_play(game):
    time.sleep(max(0, 2.5 - game.info()["game_time"]))
    game.click("Play", timeout="1s")
"""


@pytest.mark.parametrize("is_launched", [True, False])
def test_the_projects_rules_are_armed_for_the_whole_test(lobby, is_launched):
    lobby.defaults(DAILY_RULE + "launch: {args: [--popup-at, 2]}")
    flags = [f"--statebridge-launch={lobby.player}"] * is_launched
    if not is_launched:
        lobby.start_game("--popup-at", "2")
    assert "1 passed" in run_pytest(lobby.sandbox, POPUP_TEST, *flags).stdout
    assert lobby.received() == ["click Claim", "click Close", "click Play"]


def test_rules_fire_between_steps_and_can_be_added_and_removed(lobby):
    lobby.defaults(DAILY_RULE)
    with statebridge.launch(lobby.player, args=["--popup-at", "1"]) as game:
        while not any(line["message"] == "click Close" for line in game.logs()["entries"]):
            time.sleep(0.05)
        game.remove_rule("daily")
        game.call("popup")
        with pytest.raises(statebridge.NotPassed, match="covered"):
            game.click("Play", timeout="10f")
        with pytest.raises(statebridge.Refused, match="must act"):
            game.add_rule({"wait": "1s"})
        game.add_rule({"name": "own", "steps": [{"click": "Claim"}, {"click": "Close"}], "max": 1})
        game.click("Play")
        game.call("popup")
        with pytest.raises(statebridge.NotPassed, match="rule `own`"):
            game.click("Play")
        game.remove_rule("own")
    assert lobby.received() == ["click Claim", "click Close"] * 2 + ["click Play"]


@pytest.mark.parametrize("is_launched", [True, False])
def test_a_file_is_played_with_its_variables_and_without_the_defaults_before(lobby, is_launched):
    lobby.defaults("before: [{call: {command: mark, args: set-up}}]\nsaves: {reset: ['.']}")
    steps = ["call: {command: make_user, as: uid}", '{click: "${what}", timeout: 10f}']
    part = lobby.scenario(*steps, head='after: [{call: {command: delete_user, args: "${uid}"}}]')
    if not is_launched:
        lobby.start_game()
    with statebridge.launch(lobby.player) if is_launched else statebridge.connect() as game:
        assert game.run_file(part, vars={"what": "Play"})["status"] == "passed"
        with pytest.raises(statebridge.NotPassed, match="Nowhere is absent") as failed:
            game.run_file(part, vars={"what": "Nowhere"})
        assert failed.value.result["failure"]["step"] == 1
        with pytest.raises(statebridge.Error, match="the variable `what` is not defined"):
            game.run_file(part)
    words = [line.split()[0] for line in lobby.received()]
    assert words == ["set-up"] * is_launched + ["make", "click", "delete", "make", "delete"]


def test_a_restart_keeps_the_saves_the_rules_and_the_object(lobby):
    lobby.defaults(DAILY_RULE)
    with statebridge.launch(lobby.player, saves={"reset": ["."]}) as game:
        score, first = game.locator("Score"), game.info()["pid"]
        game.click("Play")
        game.restart()
        assert (score.number(), game.info()["pid"] != first) == (1, True)
        game.call("popup")
        game.click("Play")
        game.run({"steps": [{"restart": "kill"}, {"expect": {"visible": "Score"}}]})
        assert score.number() == 1
    assert not (lobby.sandbox.saves / "plays.txt").exists()
    lobby.start_game()
    with statebridge.connect() as game, pytest.raises(statebridge.Refused, match="restart"):
        game.restart()


def test_a_locator_acts_and_reads(lobby):
    lobby.defaults('selectors: {button: {name: "${which}"}}')
    with statebridge.launch(lobby.player) as game:
        play, sound = game.use("button", which="Play"), game.locator("Canvas").locator("Sound")
        play.double_click()
        assert (play.text(), play.count(), sound.value()) == ("Go", 1, False)
        assert (game.locator("Score").text(), game.locator("Score").number()) == ("Plays: 2", 2)
        sound.click()
        assert sound.value() is True
        with pytest.raises(statebridge.Error, match="no number"):
            play.number()
        with pytest.raises(statebridge.NotPassed, match="absent"):
            play.nth(1).text(timeout="5f")
        with pytest.raises(statebridge.Error, match="did you mean `button`"):
            game.use("buton")


TYPED = """
import statebridge
from statebridge.types import Step

def play(game: statebridge.Game) -> None:
    steps: list[Step] = ["audit", {"hold": {"target": {"name": "A", "nth": 1}, "for": "1s"}, "timeout": "2s"}]
    game.run({"steps": steps, "rules": [{"click": "B", "when": {"not": {"gone": {"text": "x"}}}}]})
    game.do({"clik": 3})  # wrong
    game.do({"click": {"nmae": "A"}})  # wrong
    game.expect({"visible": 3})  # wrong
    game.add_rule({"click": "A", "max": "many"})  # wrong
"""


def test_mypy_rejects_a_misspelt_step(sandbox):
    (sandbox.folder / "typed.py").write_text(TYPED)
    done = sandbox.run(sys.executable, "-m", "mypy", "--strict", "typed.py", env={"MYPYPATH": str(PACKAGE)})
    wrong = {number for number, line in enumerate(TYPED.splitlines(), 1) if "# wrong" in line}
    assert {int(it) for it in re.findall(r"^\S+:(\d+): error", done.stdout, re.MULTILINE)} == wrong, (
        done.stdout
    )


FAILING = """
import pytest

def test_step(game):
    game.click("Play")
    game.click("Nowhere", timeout="5f")

@pytest.mark.statebridge(saves={"from": "captured"})
def test_assertion(game):
    assert game.locator("Score").number() == 0

def test_passing(game):
    game.do({"wait": "20s"})
    assert game.info()["game_time"] > game.info()["real_time"] + 5
"""


def test_the_report_of_a_test_has_its_steps_its_line_and_its_screen(lobby):
    lobby.write("captured/plays.txt", "7")
    lobby.write("pytest.ini", "[pytest]\nstatebridge_turbo = true\nstatebridge_video = true")
    done = run_pytest(lobby.sandbox, FAILING, f"--statebridge-launch={lobby.player}")
    assert "2 failed, 1 passed" in done.stdout
    step, assertion = reports_in(done.stdout).values()
    names = [(it["name"], it["status"]) for it in step["steps"]]
    assert names[1:3] == [("click Play", "passed"), ("click Nowhere", "failed")]
    assert (step["failure"]["step"], step["failure"]["source"]["line"]) == (2, 6)
    assert "assert 7.0 == 0" in assertion["failure"]["message"]
    assert assertion["failure"]["source"] == {"file": "test_example.py", "line": 10, "column": 5}
    for result in (step, assertion):
        (picture,) = [it for it in result["pictures"] if it["reason"] == "failure"]
        assert str(picture["id"]) in result["media"]["stills"] and "video" in result["media"]
        assert "Score" in [element["name"] for element in result["ui"]]


def test_a_second_launch_that_would_wait_for_ever_is_refused(lobby):
    with statebridge.launch(lobby.player), pytest.raises(statebridge.Error, match="private_saves=True"):
        statebridge.launch(lobby.player).__enter__()


@pytest.fixture
def shop(sandbox, cli, build_player):
    shutil.copytree(SHOP_SUITE, sandbox.folder / "suite", ignore=shutil.ignore_patterns("__pycache__"))
    return Fickle(sandbox, cli, build_player(SAMPLES / "Shop"))


def test_the_shops_suite_passes_in_yaml_and_catches_the_planted_bug(shop):
    ran = shop.launch("suite", "--turbo")
    assert (ran.code, "1 known bug, 1 skipped, 2 passed" in ran.terminal) == (0, True), ran.terminal
    assert "has faded; step 6" in ran.terminal and "check its spelling" not in ran.terminal
    ran = shop.launch("suite", "--turbo", "--tag", "smoke", "--retries", "0", game=["--bug", "double_charge"])
    assert ran.verdict == (1, "failed", "mismatch")


def test_the_shops_suite_passes_in_pytest_and_catches_the_planted_bug(shop):
    def pytest_with(*words, env=None):
        flags = ["-p", "statebridge.pytest_plugin", f"--statebridge-launch={shop.player}", "--basetemp=temp"]
        return shop.sandbox.run(sys.executable, "-m", "pytest", "suite", *flags, *words, env=env).stdout

    assert "5 passed" in pytest_with()
    assert "1 failed" in pytest_with("-k", "Bread", env={"SHOP_BUG": "double_charge"})
