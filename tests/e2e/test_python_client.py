"""The Python client, its pytest fixture and the examples of its page, against real players."""

import json
import os
import re
import signal
import sys

import pytest
import tomllib

import statebridge
from harness import ROOT, SAMPLES, TUTORIAL
from harness.port import discover, start_game
from harness.process import eventually, is_alive
from harness.python import PACKAGE, run_pytest, use_sandbox

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def environment(sandbox, cli, monkeypatch):
    use_sandbox(sandbox, cli, monkeypatch)


@pytest.fixture
def player(build_player):
    return build_player("port")


@pytest.fixture
def shop(build_player):
    return build_player(SAMPLES / "Shop")


def test_steps_reads_and_subscriptions(sandbox, player):
    process, _ = start_game(sandbox, player)
    with statebridge.connect() as game:
        game.subscribe("state", "logs")
        game.click("Open")
        assert game.click("Dialog/Ok")["performed"][0]["target"] == "Canvas/Dialog/Ok"
        process.wait_for("ok clicked")
        game.hold("Pad", "200ms")
        assert game.call("last_hold")[0] > 0.199
        game.call("publish", "door", "open")
        assert game.next("state")["params"]["full"]
        assert game.next("state")["params"]["values"] == {"door": "open"}
        assert game.next()["method"] == "logs"
        with pytest.raises(TimeoutError):
            game.next("state", timeout=0.1)

        assert game.info()["pid"] == process.pid
        assert game.snapshot()["state"] == {"door": "open"}
        assert game.find("Open")["matches"][0]["clickable"]
        assert game.logs()["entries"][0]["message"] == "booted"
        assert game.screenshot().startswith(b"\x89PNG")
        assert game.do("audit")["verb"] == "audit"


def test_runs_and_every_way_not_to_pass(sandbox, player):
    process, _ = start_game(sandbox, player)
    with statebridge.connect() as game:
        result = game.run({"steps": [{"click": "Open"}, {"click": "Ok"}]}, turbo=True)
        assert [step["status"] for step in result["steps"]] == ["passed", "passed"]
        with pytest.raises(statebridge.NotPassed, match="near names: Open") as failed:
            game.click("Opne", timeout="2f")
        assert (failed.value.status, failed.value.cause) == ("failed", "absent")
        failing = {"steps": [{"call": {"command": "fail", "args": "bang"}}]}
        with pytest.raises(statebridge.NotPassed, match="bang"):
            game.run(failing)
        assert game.run(failing, check=False)["status"] == "failed"
        game.configure(ignore_logs=["bang"])
        game.run(failing)
        with pytest.raises(statebridge.Refused, match="clik"):
            game.do({"clik": "Open"})

        run = game.start({"steps": [{"wait": "1h"}]})
        assert game.status(run)["status"] == "running"
        game.cancel(run)
        assert game.wait(run)["failure"]["cause"] == "cancelled"
        run = game.start({"steps": [{"wait": "1h"}]})
        process.kill()
        with pytest.raises(statebridge.NoGame):
            game.wait(run)


def test_finds_the_one_live_game(sandbox, player):
    with pytest.raises(statebridge.NoGame, match="STATEBRIDGE_PORT=auto"):
        statebridge.connect()
    (first, _), (second, address) = start_game(sandbox, player), start_game(sandbox, player)
    with pytest.raises(statebridge.Error, match="several games"):
        statebridge.connect()
    with statebridge.connect(str(address["port"])) as game:
        assert game.info()["pid"] == second.pid
    with pytest.raises(statebridge.NoGame, match="401"):
        statebridge.connect(address["url"], "wrong")
    second.kill()
    with statebridge.connect() as game:
        assert game.info()["pid"] == first.pid


def test_a_host_name_reaches_the_game_from_both_clients(sandbox, cli, player):
    game = discover(sandbox, sandbox.start(player, env={"STATEBRIDGE_PORT": "0"}))
    # A name for loopback that the resolver knows and the port does not.
    url = f"ws://127.1:{game['port']}/"
    assert sandbox.run(cli, "info", "--url", url, "--token", game["token"]).returncode == 0
    with statebridge.connect(url, game["token"]) as connected:
        assert connected.info()["product"] == "Product"


def test_the_package_has_the_version_of_the_workspace():
    workspace = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]
    assert project["version"] == workspace["version"]


def test_the_pages_script_runs_on_a_running_game(sandbox, shop):
    start_game(sandbox, shop)
    done = sandbox.run(sys.executable, "-c", EXAMPLES[0])
    assert done.returncode == 0, done.stderr
    assert "button" in done.stdout
    assert "1 passed" in run_pytest(sandbox, EXAMPLES[1], "-k", "buying").stdout


def test_the_pages_tests_pass_on_launched_players(sandbox, shop):
    assert len(EXAMPLES) == 2
    done = run_pytest(sandbox, EXAMPLES[1], f"--statebridge-launch={shop}")
    assert "2 passed in" in done.stdout, done.stdout


def test_the_marker_plays_a_scenario_first_and_a_failed_test_leaves_nothing(sandbox, build_player):
    (sandbox.folder / "terms.yaml").write_text(
        "logs: { ignore: [Curl error 6] }\nsteps: [click: CloseButton, click: StartButton]"
    )
    source = """
import pathlib, pytest

@pytest.mark.statebridge(scenario="terms.yaml", args=["--seed", "7"])
def test_it(game):
    game.expect({"state": {"phase": "Opening", "seed": 7}})
    pathlib.Path("pid").write_text(str(game.info()["pid"]))
    game.click("Nothing", timeout="2f")
"""
    assert "needs a game of its own" in run_pytest(sandbox, source).stdout
    done = run_pytest(sandbox, source, f"--statebridge-launch={build_player(TUTORIAL)}")
    assert "Nothing is absent" in done.stdout and "1 failed in" in done.stdout, done.stdout
    assert not is_alive(int((sandbox.folder / "pid").read_text()))
    assert not (sandbox.saves / "MyGame.db").exists()


LATE_ERRORS = """
import time, pytest, statebridge

@pytest.fixture(scope="module")
def own():
    with statebridge.connect() as game:
        yield game

def between_steps(game):
    game.call("fail_later")
    time.sleep(0.5)
    game.click("Left")

def test_between(game):
    between_steps(game)

def test_during(game):
    game.call("fail_later")
    game.do({"wait": "1s"})

def test_ignored(game):
    game.configure(ignore_logs=["is late"])
    between_steps(game)

def test_own_after_the_last_step(own):
    own.call("fail_later")

def test_own_clean(own):
    own.click("Left")
"""


@pytest.mark.parametrize("launched", [False, True])
def test_an_error_fails_a_test_once_whenever_it_is_logged(sandbox, build_player, launched):
    player = build_player("monkey")
    if launched:
        done = run_pytest(sandbox, LATE_ERRORS, f"--statebridge-launch={player}", "-k", "not own")
    else:
        start_game(sandbox, player)
        done = run_pytest(sandbox, LATE_ERRORS)
    failed = ["test_between", "test_during"] + ([] if launched else ["test_own_after_the_last_step"])
    assert re.findall(r"^(?:FAILED|ERROR) test_example.py::(\w+)", done.stdout, re.M) == failed, done.stdout
    assert f" {1 if launched else 2} passed" in done.stdout


FAILING = """
import pytest

def test_assert(game):
    assert game.find("Left")["total"] == 2

def test_step(game):
    game.click("Absent", timeout="1f")

def test_fail(game):
    pytest.fail("no good")

def test_skip(game):
    pytest.skip("not today")
"""


def test_the_reports_of_a_test_have_its_outcome(sandbox, build_player):
    done = run_pytest(sandbox, FAILING, f"--statebridge-launch={build_player('monkey')}")
    assert "3 failed, 1 skipped in" in done.stdout, done.stdout
    for name, status, saying in [
        ("assert", "failed", "assert 1 == 2"),
        ("step", "failed", "Absent is absent"),
        ("fail", "failed", "no good"),
        ("skip", "unverified", "not today"),
    ]:
        out = sandbox.folder / f"temp/test_{name}0/statebridge-out"
        assert json.loads((out / "result.json").read_text())["status"] == status
        assert saying in (out / "junit.xml").read_text()


def test_the_seed_of_a_test_reaches_its_game(sandbox, player):
    source = """
import pytest

@pytest.mark.statebridge(seed=7)
def test_it(game):
    print("seed", game.info()["seed"])
"""
    assert "seed 7" in run_pytest(sandbox, source, "-s", f"--statebridge-launch={player}").stdout
    assert (
        "seed 8"
        in run_pytest(sandbox, source, "-s", f"--statebridge-launch={player}", "--statebridge-seed=8").stdout
    )


def test_a_launch_takes_the_defaults_of_the_folder(sandbox, player):
    defaults = "timeout: 3f\nlogs: {ignore: [bang]}\nrules: [click: Dialog/Ok]"
    (sandbox.folder / "statebridge.yaml").write_text(defaults)
    with statebridge.launch(player) as game:
        game.configure(secrets=["hunter2"])
        game.call("fail", "bang")
        absent = game.do({"click": "Absent"}, check=False)
        assert absent["ended"]["frame"] - absent["started"]["frame"] < 10
        result = game.run({"steps": [{"click": "Open"}, {"wait": "10f"}]})
        assert [action["target"] for action in result["actions"]] == ["Canvas/Open", "Canvas/Dialog/Ok"]


def test_configure_keeps_what_it_is_not_given(sandbox, player):
    start_game(sandbox, player)
    with statebridge.connect() as game:
        game.configure(ignore_logs=["bang"])
        game.configure(secrets=["hunter2"])
        game.call("fail", "bang")
        game.run({"steps": [{"call": {"command": "fail", "args": "bang"}}]})
        game.configure(ignore_logs=[])
        with pytest.raises(statebridge.NotPassed) as failed:
            game.call("fail", "bang hunter2 ##vso[task.complete]")
    assert "bang [secret] ##vso\\[task.complete]" in str(failed.value)


def test_a_killed_python_takes_its_player_along(sandbox, player):
    source = f"""
import statebridge, time
with statebridge.launch({str(player)!r}, out="out") as game:
    print("player", game.info()["pid"], flush=True)
    time.sleep(600)
"""
    python = sandbox.start(sys.executable, "-c", source)
    pid = int(python.wait_for(re.compile(r"^player \d+")).split()[1])
    python.send_signal(signal.SIGKILL)
    eventually(lambda: not is_alive(pid), "the player's end")


def test_a_launch_reports_errors_crashes_and_what_never_started(sandbox, player):
    with pytest.raises(statebridge.NotPassed, match="bang"), statebridge.launch(player) as game:
        game.do({"call": {"command": "fail", "args": "bang"}}, check=False)
    with pytest.raises(statebridge.NotPassed) as crashed, statebridge.launch(player) as game:
        os.kill(game.info()["pid"], signal.SIGKILL)
    assert crashed.value.cause == "crashed"
    with (
        pytest.raises(statebridge.NotPassed, match="unverified"),
        statebridge.launch(sandbox.folder / "absent"),
    ):
        pytest.fail("there is no game")
    with (
        pytest.raises(statebridge.Error, match="absent.yaml"),
        statebridge.launch(player, scenario="absent.yaml"),
    ):
        pytest.fail("there is no scenario")
