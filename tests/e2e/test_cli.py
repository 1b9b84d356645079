"""The commands that talk to a running game, finding that game, and what may appear in the output."""

import json
import re
import socket

import pytest

from harness.fickle import Fickle


@pytest.fixture
def fickle(sandbox, cli, build_player):
    return Fickle(sandbox, cli, build_player("fickle"))


def answer(fickle, *arguments, env=None):
    done = fickle.command(*arguments, "--json", env=env)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize(
    "command", ["info", "snapshot", "find A", "click A", "do audit", "watch", "logs", "screenshot", "smoke"]
)
def test_no_game_is_unverified_and_says_how_to_start_one(sandbox, cli, command):
    done = sandbox.run(cli, *command.split(), "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "unverified")
    assert "--launch PLAYER" in done.stdout + done.stderr


def test_a_run_with_no_game_writes_its_reports(fickle):
    ran = fickle.reported("run", fickle.scenario("click: Count"))
    assert ran.verdict == (3, "unverified", "no_game")
    assert "STATEBRIDGE_PORT=auto" in ran.terminal


def test_a_port_where_nothing_listens_is_unverified(fickle):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{reserved.getsockname()[1]}"
        done = fickle.command("info", "--url", url)
    assert (done.returncode, f"no game answers at {url}" in done.stderr) == (3, True)


def test_a_bad_scenario_stops_everything_before_any_game_starts_and_replaces_old_reports(fickle):
    fickle.write("statebridge-out/result.json", '{"status": "passed"}')
    fickle.write("statebridge-out/notes.txt", "mine")
    files = fickle.scenario("click: Count", name="a.yaml"), fickle.scenario("clik: Count", name="b.yaml")
    ran = fickle.launch(*files, "--advisory")
    assert (ran.code, ran.suite["status"], fickle.pids()) == (2, "unverified", [])
    assert "b.yaml:3" in ran.terminal and "b.yaml:3" in ran.only["failure"]["message"]
    assert (fickle.out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("head", "step"), [("saves: {reset: [count.txt]}", "wait: 1f"), ("", "restart: quit")]
)
def test_a_running_game_is_refused_a_scenario_that_needs_a_launch(fickle, head, step):
    game, _ = fickle.start_game()
    ran = fickle.reported("run", fickle.scenario("click: Count", step, head=head))
    assert (ran.code, "--launch" in ran.terminal) == (2, True)
    game.stop()
    assert fickle.save.read_text() == "0"


def test_a_game_is_found_by_its_file_its_flags_or_the_environment(fickle):
    killed, _ = fickle.start_game()
    killed.kill()
    _, first = fickle.start_game()
    assert answer(fickle, "info")[1]["pid"] == first["pid"]

    _, second = fickle.start_game()
    done = fickle.command("info")
    assert (done.returncode, first["url"] in done.stderr, second["url"] in done.stderr) == (2, True, True)
    assert first["token"] not in done.stderr

    elsewhere = {"STATEBRIDGE_HOME": str(fickle.sandbox.folder / "elsewhere")}
    for flags, env in [
        (["--url", second["url"]], {"STATEBRIDGE_URL": first["url"]}),
        (["--url", second["url"], "--token", second["token"]], elsewhere),
        ([], {"STATEBRIDGE_URL": second["url"]}),
        ([], {"STATEBRIDGE_PORT": str(second["port"])}),
        ([], {"STATEBRIDGE_PORT": "auto", "STATEBRIDGE_TOKEN": second["token"]}),
    ]:
        assert answer(fickle, "info", *flags, env=env)[1]["pid"] == second["pid"]

    for flags, env, words in [
        (["--token", "wrong"], None, "is the token right"),
        ([], elsewhere, "needs a token"),
    ]:
        done = fickle.command("info", "--url", second["url"], *flags, env=env)
        assert (done.returncode, words in done.stderr) == (3, True), done.stderr
    done = fickle.command("info", "--token", "wrong")
    assert (done.returncode, "no running game has that token" in done.stderr) == (3, True), done.stderr


def test_single_steps_and_looks(fickle):
    game, _ = fickle.start_game()
    assert fickle.command("click", "Count").returncode == 0
    assert fickle.command("do", "call: {command: act, args: count}").returncode == 0
    assert answer(fickle, "do", "remember: {n: CountLabel}")[1]["value"] == {"n": 2}
    code, result = answer(fickle, "click", "Cuont", "--timeout", "5f")
    assert (code, result["cause"]) == (1, "absent")
    assert [fickle.command("do", step).returncode for step in ("clik: Count", "restart: quit")] == [2, 2]

    outline = fickle.command("snapshot", "--clickable").stdout.splitlines()
    assert {"  button Count [clickable]", '  text CountLabel "2"', "state count = 2"} <= set(outline)
    assert [match["name"] for match in answer(fickle, "find", "{text: '2'}")[1]["matches"]] == ["CountLabel"]
    assert fickle.command("find", "Nothing").returncode == 1
    assert fickle.command("logs").stdout.count("about to count") == 2
    assert answer(fickle, "logs", "--level", "error")[1]["entries"] == []
    for command in (["screenshot", "a.png"], ["do", "screenshot", "--out", "b.png"]):
        assert fickle.command(*command).returncode == 0
        assert (fickle.sandbox.folder / command[-1]).read_bytes()[:4] == b"\x89PNG"
    game.stop()
    assert fickle.save.read_text() == "2"


def test_a_running_game_plays_on_after_a_run_and_its_crash_is_only_unverified(fickle):
    game, _ = fickle.start_game()
    code, suite = answer(fickle, "run", fickle.scenario("click: Count"))
    assert (code, suite["status"], game.running) == (0, "passed", True)
    ran = fickle.reported("run", fickle.scenario("click: Crash", "wait: 1s"))
    assert ran.verdict == (3, "unverified", "no_game")


def test_watchers_are_pushed_changes_until_they_or_the_game_stop(fickle):
    game, _ = fickle.start_game()
    text = fickle.sandbox.start(fickle.cli, "watch")
    lines = fickle.sandbox.start(fickle.cli, "watch", "state", "--json")
    logs = fickle.sandbox.start(fickle.cli, "logs", "--follow")
    for watcher, first in [(text, "+ button"), (lines, "count"), (logs, "screen")]:
        watcher.wait_for(first)
    fickle.command("click", "Count")
    text.wait_for(re.compile(r'~ text /?Canvas/CountLabel "1"'))
    logs.wait_for("about to count")
    assert json.loads(lines.wait_for('"count":1'))["method"] == "state"
    assert (text.stop(), logs.stop()) == (0, 0)
    game.kill()
    assert lines.wait() == 3


def test_text_from_the_game_cannot_steer_the_terminal(fickle):
    fickle.start_game("--on-boot", "hostile")
    file = fickle.scenario("click: Evil*", "click: Hostile")
    for command in (["snapshot"], ["logs"], ["find", "Evil*"], ["run", file]):
        for flags in ([], ["--json"]):
            done = fickle.command(*command, *flags)
            output = done.stdout + done.stderr
            assert "evil" in output.lower()
            assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]|^fake line|^log", output, re.MULTILINE)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_secret_reaches_the_game_and_no_output(fickle, flags):
    say = "call: {command: say, args: '${secret.PASSWORD}'}"
    file = fickle.scenario(say, "click: Crash", "wait: 1s", say)
    ran = fickle.launch(file, *flags, env={"PASSWORD": "hunter2-xyzzy"})
    assert "said [secret]" in (fickle.out / ran.only["player_log"]).read_text()
    assert (ran.code, "hunter2" in ran.terminal) == (1, False)
    files = [path for path in fickle.sandbox.folder.rglob("*") if path.is_file()]
    assert [path for path in files if b"hunter2" in path.read_bytes()] == []
