"""Pauses, `--from-step`, `--watch`, and what a failure says of rules and of several matches."""

import json
import re
import signal
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from harness import SAMPLES
from harness.playing import play
from harness.process import eventually

FAILS = "{click: Nowhere, timeout: 5f}"
AFTER = "after: [{call: {command: mark, args: cleaned}}]"
NO_CI = dict.fromkeys(["CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "BUILDKITE"], "")


def at_terminal(lobby, *words, env=NO_CI):
    return lobby.sandbox.start(lobby.cli, "run", *words, "--launch", lobby.player, env=env, terminal=True)


def inspector_of(process):
    address, token = re.search(r"(http://\S+/)#(\S+)", process.wait_for("Inspect the game at")).groups()

    def ask(**request):
        sent = Request(address + "game", json.dumps(request).encode(), {"Authorization": f"Bearer {token}"})
        with build_opener(ProxyHandler({})).open(sent) as answer:
            return json.load(answer)

    return ask


@pytest.mark.parametrize("ending", ["enter", signal.SIGINT, signal.SIGHUP])
def test_a_pause_on_failure_keeps_the_game_for_the_inspector_and_the_saves_come_back(lobby, ending):
    save = lobby.write(lobby.sandbox.saves / "plays.txt", "41")
    lobby.write("suite/statebridge.yaml", "selectors: {score: Score}\nretries: 1")
    scenario = lobby.scenario("click: Play", FAILS, head=AFTER, name="suite/a.yaml")
    process = at_terminal(lobby, scenario, "--pause-on-failure")
    ask = inspector_of(process)
    assert "step 2: after 5f, Nowhere is absent" in process.output
    assert ask(request="find", selector="{use: score}")["matches"][0]["text"] == "Plays: 42"
    assert "Nowhere is absent" in ask(request="start")["pause"]
    assert lobby.received() == ["click Play"]
    process.press_enter() if ending == "enter" else process.send_signal(ending)
    assert (process.wait(), save.read_text()) == (1, "41")
    assert lobby.received() == ["cleaned"] * (ending == "enter")


def test_a_pause_step_goes_on_when_told_and_its_inspector_ends(lobby):
    process = at_terminal(lobby, lobby.scenario("pause: Have a look", "click: Play"))
    ask = inspector_of(process)
    assert "Paused: Have a look" in process.output
    assert ask(request="do", step="click: Card")["status"] == "passed"
    assert lobby.received() == ["click Card"]
    process.press_enter()
    assert (process.wait(), lobby.received()) == (0, ["click Play"])
    with pytest.raises(OSError):
        ask(request="look")


def test_a_pause_that_is_interrupted_is_no_pass(lobby):
    process = at_terminal(lobby, lobby.scenario("click: Play", "pause"))
    inspector_of(process)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 3


def test_no_pause_holds_up_a_job(lobby):
    scenario = lobby.scenario("pause", FAILS)
    piped = lobby.launch(scenario, "--pause-on-failure")
    assert [step["status"] for step in piped.only["steps"]] == ["skipped", "failed"]
    assert "nobody is at the terminal" in piped.terminal
    assert at_terminal(lobby, scenario, "--pause-on-failure", env={"CI": "true"}).wait() == 1


def test_from_step_plays_the_rest_in_a_running_game(lobby):
    lobby.start_game()
    steps = ["click: Card", "remember: {plays: Score}", "click: Play"]
    steps += ["expect: {visible: {name: Score, number: {of: plays, plus: 1}}}"]
    scenario = lobby.scenario(*steps, head=f"saves: {{reset: ['.']}}\nbefore: [click: Card]\n{AFTER}")
    ran = lobby.reported("run", scenario, "--from-step", "3")
    assert (ran.code, lobby.received()) == (0, ["click Play", "cleaned"])
    assert [step["status"] for step in ran.only["steps"]][:3] == ["skipped", "skipped", "passed"]
    assert ran.only["name"] == "scenario, from step 3"
    for number, words in [("4", "`plays` is used before"), ("6", "the last is step 5")]:
        done = lobby.command("run", scenario, "--from-step", number)
        assert (done.returncode, words in done.stderr, lobby.received()) == (2, True, [])


def test_watch_plays_again_what_was_saved_and_outlasts_a_typing_error(lobby):
    def save(name, text):
        start = len(process.lines)
        lobby.write(name, text)
        process.wait_for("Waiting for a file", start=start)
        return lobby.received(), "\n".join(process.lines[start:])

    lobby.write("suite/_part.yaml", "- click: Play")
    lobby.scenario("include: _part.yaml", name="suite/a.yaml")
    lobby.scenario("click: Card", name="suite/b.yaml")
    process = lobby.sandbox.start(lobby.cli, "run", "suite", "--watch", "--turbo", "--launch", lobby.player)
    process.wait_for("Waiting for a file")
    assert lobby.received() == ["click Play", "click Card"]
    received, said = save("suite/_part.yaml", "- clik: Play")
    assert (received, "did you mean `click`?" in said) == ([], True)
    assert save("suite/_part.yaml", "- double_click: Play")[0] == ["click Play"] * 2
    received, said = save("suite/c.yaml", f"steps: [{FAILS}]")
    assert (received, "Nowhere is absent" in said) == ([], True)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 1
    eventually(lambda: not list(lobby.sandbox.bridge_home.glob("games/*")))


def test_a_failure_names_the_rule_that_never_matched_and_what_could_be_pressed(lobby):
    rules = "[{name: go, click: Play}, {name: daily, click: DailyPopup//Claim}, {name: rare, click: Xyzzy}]"
    ran = lobby.play("call: popup", f"play: {{rules: {rules}, until: {{gone: DailyPopup*}}, stall: 30f}}")
    message = ran.only["failure"]["message"]
    assert ran.verdict == (1, "failed", "stalled")
    assert re.search(
        r"rule `daily` never matched: DailyPopup//Claim .* near names: DailyPopup.Clone", message
    )
    assert "these rules never matched: `rare`" in message
    assert "a player could press DailyPopup(Clone)//Claim" in message and "`go` never" not in message
    assert ran.only["rules"] == {"go": 0, "daily": 0, "rare": 0}
    assert "daily ×0" in ran.terminal and "daily ×0" in (lobby.out / "report.md").read_text()


def test_each_selector_that_ambiguous_offers_picks_its_match(sandbox, cli, build_player):
    shop, file = build_player(SAMPLES / "Shop"), sandbox.folder / "buy.yaml"
    file.write_text("- {click: Buy, timeout: 10f}")
    offered = re.findall(
        r'^(.+) picks \S+/Buy, which reads "Buy"$',
        play(sandbox, cli, shop, file).result["failure"]["message"],
        re.M,
    )
    assert len(set(offered)) == len(offered) == 5
    file.write_text(f"- click: {offered[1]}\n- click: ConfirmButton")
    assert play(sandbox, cli, shop, file).logged("Charged 45 for Torch")


def test_a_click_that_an_ancestor_handled_names_it(lobby):
    ran = lobby.play("click: Icon", "click: Play")
    assert lobby.received() == ["click Card", "click Play"]
    assert [action.get("handled_by") for action in ran.only["actions"]] == ["Canvas/Card", None]
    assert "click Icon (handled by Canvas/Card)" in ran.terminal
