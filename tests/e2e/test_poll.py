"""The words that shell loops switch on, from `statebridge poll` and `Bridge.Poll()`."""

import pytest

from harness.process import eventually

TUTORIAL = """
rules: [{ name: terms, click: Terms }]
steps:
  - play:
      rules: [{ name: reward, click: Reward }, { name: spin, click: Spin }]
      until: { gone: Spin }
"""
ACTIONS = ["ACTION:terms", "ACTION:reward", "ACTION:spin"]


@pytest.fixture
def start(sandbox, build_player):
    def start(*arguments):
        game = sandbox.start(build_player("Kiosk.cs"), *arguments, env={"STATEBRIDGE_PORT": "0"})
        game.wait_for("kiosk is ready")
        return game

    return start


def begin(sandbox, cli, text):
    (sandbox.folder / "scenario.yaml").write_text(text)
    return sandbox.run(cli, "poll", "--start", "scenario.yaml")


def loop(sandbox, cli, text):
    """Returns the words that tell of something, and the last exit code."""
    polls = [begin(sandbox, cli, text)]
    while polls[-1].stdout.startswith(("ACTION:", "NO_ACTION", "STATE:")):
        assert polls[-1].returncode == 0
        polls.append(sandbox.run(cli, "poll"))
    words = [poll.stdout.rstrip("\n") for poll in polls]
    return [word for word in words if word not in ("NO_ACTION", "STATE:paused")], polls[-1].returncode


def test_a_loop_hears_each_action_once_and_then_the_end(sandbox, cli, start):
    game = start()
    idle = sandbox.run(cli, "poll")
    assert (idle.stdout, idle.returncode) == ("ERROR:no scenario has been started\n", 3)

    assert loop(sandbox, cli, TUTORIAL) == ([*ACTIONS, "COMPLETE"], 0)
    game.wait_for("pressed Spin")
    assert sandbox.run(cli, "poll").stdout == "COMPLETE\n"
    assert loop(sandbox, cli, "steps: [{ click: Spin, timeout: 2f }]") == (["TIMEOUT"], 1)
    (*_, last), code = loop(sandbox, cli, "steps: [call: complain]")
    assert code == 1 and last.startswith("ERROR:the game logged an error: out of paper") and "\n" not in last


def test_a_run_holds_the_game_and_stopped_frames_are_a_pause(sandbox, cli, start):
    start()
    begin(sandbox, cli, "steps: [{ call: freeze, timeout: 5m }]")
    eventually(lambda: sandbox.run(cli, "poll").stdout == "STATE:paused\n", "a pause")
    assert "holds the game" in begin(sandbox, cli, TUTORIAL).stderr


def test_the_game_hears_the_same_words(sandbox, cli, start):
    game = start("--poll")
    (sandbox.folder / "scenario.yaml").write_text(TUTORIAL)
    assert sandbox.run(cli, "run", "scenario.yaml", "--pictures", "none").returncode == 0
    game.wait_for("word COMPLETE")
    words = [line.removeprefix("word ") for line in game.lines if line.startswith("word ")]
    assert [word for word in words if word.startswith("ACTION:")] == ACTIONS and "NO_ACTION" in words


def test_a_game_that_polls_still_builds_without_the_symbol(sandbox, build_player):
    game = sandbox.start(build_player("Kiosk.cs", flags=["--no-bridge"]), "--poll")
    game.wait_for("word ERROR:the bridge is off")
