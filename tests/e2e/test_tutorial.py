"""The tutorial sample, played from its first launch by `statebridge run --launch`."""

import json
from functools import partial

import pytest

from harness import TUTORIAL
from harness.playing import SCENARIOS, play

# The development dialog, the terms, the opening and the hold, then the main loop.
MAIN_LOOP_ACTIONS = 65
ACTIONS = 4 + MAIN_LOOP_ACTIONS

# On a step of 1/60 s the wheel turns 19 frames at time scale 1, 35 at 0.35 and 26 at 1.6.
PERFECT_HOLD_FRAMES = 80

HOLD = "for: 1.2s, before_release: { command: stop_wheel }"


@pytest.fixture
def tutorial(sandbox, cli, build_player):
    return partial(play, sandbox, cli, build_player(TUTORIAL))


@pytest.fixture
def minigame(sandbox, tutorial):
    """Plays the tutorial's scenario as far as the main loop, with other arguments to its `hold`."""

    def hold(arguments):
        opening, _ = (SCENARIOS / "tutorial.yaml").read_text().split("  - name: play the main loop")
        assert HOLD in opening
        scenario = sandbox.folder / "minigame.yaml"
        scenario.write_text(opening.replace(HOLD, arguments))
        return tutorial(scenario, "--seed", 1)

    return hold


@pytest.fixture
def developers_save(sandbox):
    """The files of someone who has finished the tutorial, by name."""
    files = {
        "MyGame.db": b'{"version":1,"tutorialFinished":true,"coins":4321,"power":99}',
        "prefs": b'<unity_prefs version_major="1" version_minor="1">\n'
        b'  <pref name="launches" type="int">41</pref>\n'
        b'  <pref name="terms_accepted" type="int">1</pref>\n'
        b"</unity_prefs>\n",
    }
    sandbox.saves.mkdir(parents=True)
    for name, contents in files.items():
        (sandbox.saves / name).write_bytes(contents)
    return files


def saved_files(sandbox):
    return {path.name: path.read_bytes() for path in sandbox.saves.iterdir() if path.is_file()}


def assert_finished(played):
    played.assert_passed()
    state = played.result["state"]
    assert (state["phase"], state["actions"], state["wheel_frames_off"]) == ("FreePlay", ACTIONS, 0)
    assert len(played.result["actions"]) == ACTIONS
    assert [entry["ignored"] for entry in played.logged("Curl error 6")] == [True]


def test_the_game_can_be_finished_through_unitys_own_input_module(sandbox, build_player):
    measurement = sandbox.folder / "measurement.json"
    env = {"TUTORIAL_DRIVER": "oracle", "TUTORIAL_SEED": "1", "TUTORIAL_MEASUREMENT": str(measurement)}
    done = sandbox.run(build_player("tutorial_drivers", TUTORIAL), env=env)
    assert done.returncode == 0, done.stdout
    assert f"Tutorial finished after {ACTIONS} actions" in done.stdout
    assert json.loads(measurement.read_text())["actions"] == MAIN_LOOP_ACTIONS
    assert json.loads((sandbox.saves / "MyGame.db").read_text())["tutorialFinished"] is True


@pytest.mark.parametrize("seed", range(1, 21))
def test_passes_under_turbo(tutorial, seed):
    played = tutorial("tutorial.yaml", "--seed", seed)
    assert_finished(played)
    assert played.result["state"]["seed"] == seed


def test_passes_in_real_time(tutorial):
    assert_finished(tutorial("tutorial.yaml", "--seed", 21, turbo=False))


def test_the_seed_decides_the_order_of_the_dialogs(tutorial):
    def order(*arguments, env=None):
        return [
            action.get("rule") for action in tutorial("tutorial.yaml", *arguments, env=env).result["actions"]
        ]

    first = order("--seed", 1)
    assert order(env={"TUTORIAL_SEED": "1"}) == first
    second = order("--seed", 2, env={"TUTORIAL_SEED": "1"})
    assert second != first
    assert sorted(second, key=str) == sorted(first, key=str)


@pytest.mark.parametrize(
    ("bug", "step", "cause", "words"),
    [
        (
            "exception",
            "play the main loop",
            "error_log",
            ["InvalidOperationException", "no slot for a sword"],
        ),
        ("stuck_dialog", "play the main loop", "stalled", ["rescue", "RescueDialog(Clone)"]),
        ("off_screen", "click: StartButton", "off_screen", ["StartButton", "off screen"]),
    ],
)
def test_a_planted_bug_fails_with_its_step_line_and_cause(tutorial, bug, step, cause, words):
    tutorial("tutorial.yaml", "--seed", 1, "--bug", bug).assert_failed(at=step, cause=cause, saying=words)


@pytest.mark.parametrize(
    ("name", "step", "cause", "words"),
    [
        ("tutorial-covered", "click: StartButton", "covered", ["RemoteConfigDialog"]),
        ("tutorial-short-hold", "expect:", "mismatch", ["Lost"]),
    ],
)
def test_a_scenario_that_must_fail_does(tutorial, name, step, cause, words):
    tutorial(f"must-fail/{name}.yaml", "--seed", 1).assert_failed(at=step, cause=cause, saying=words)


def test_an_error_at_boot_fails_a_run_whose_steps_all_pass(tutorial):
    played = tutorial("must-fail/tutorial-error-log.yaml", "--seed", 1)
    assert (played.exit_code, played.result["failure"]["cause"]) == (1, "error_log")
    assert "Curl error 6" in played.result["failure"]["message"]
    assert [step["status"] for step in played.result["steps"]] == ["passed", "passed"]


@pytest.mark.parametrize("frames_off", [-2, -1, 1, 2])
def test_the_minigame_forgives_one_frame_and_not_two(minigame, frames_off):
    played = minigame(HOLD.replace("1.2s", f"{PERFECT_HOLD_FRAMES + frames_off}f"))
    assert played.result["state"]["wheel_frames_off"] == frames_off
    if abs(frames_off) == 1:
        played.assert_passed()
    else:
        played.assert_failed(at="win the minigame", cause="mismatch", saying=["Lost"])


def test_the_minigame_is_lost_if_the_wheel_is_not_stopped(minigame):
    minigame("for: 1.2s").assert_failed(at="win the minigame", cause="mismatch", saying=["Lost"])


def test_a_developers_save_is_reset_and_put_back(sandbox, tutorial, developers_save):
    played = tutorial("tutorial.yaml", "--seed", 1)
    assert_finished(played)
    assert played.result["state"]["launches"] == 1
    assert saved_files(sandbox) == developers_save

    scenario = sandbox.folder / "returning.yaml"
    scenario.write_text(
        "logs: { ignore: [Curl error 6] }\n"
        "steps:\n"
        "  - click: RemoteConfigCanvas//CloseButton\n"
        "  - expect: { state: { phase: FreePlay, coins: 4321, launches: 42, actions: 1 } }\n"
    )
    tutorial(scenario).assert_passed()


def test_a_developers_save_is_put_back_after_a_failure(sandbox, tutorial, developers_save):
    played = tutorial("tutorial.yaml", env={"TUTORIAL_BUG": "off_screen"})
    played.assert_failed(at="click: StartButton", cause="off_screen", saying=[])
    assert saved_files(sandbox) == developers_save


def test_a_run_leaves_no_save_where_there_was_none(sandbox, tutorial):
    assert_finished(tutorial("tutorial.yaml", "--seed", 1))
    assert "MyGame.db" not in saved_files(sandbox)
