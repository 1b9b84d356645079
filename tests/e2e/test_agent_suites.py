"""An agent starts from the project's suite, and its outline does not mislead it."""

import re

from harness import SAMPLES
from harness.agent import serve
from harness.lobby import DAILY_RULE

HOOKS = "before: [{call: {command: mark, args: set-up}}]\nafter: [{call: {command: mark, args: cleaned}}]\n"


def test_launch_plays_a_scenario_first_and_the_recording_includes_it(lobby):
    lobby.defaults(DAILY_RULE + HOOKS)
    head = "saves: {reset: ['.']}\nlaunch: {env: {LOBBY_SERVER: staging}}"
    lobby.scenario("click: Play", head=head, name="flows/first.yaml")
    with serve(
        lobby.sandbox, lobby.cli, "--launch", lobby.player, "--screen", "900x700", "--", "--region", "eu"
    ) as agent:
        assert '"Plays: 1"' in agent.ok("launch", scenario="flows/first.yaml")
        assert "rule       daily" in agent.do({"call": "popup"}, {"click": "Play"}) + agent.do({"wait": "1f"})
        agent.do({"expect": {"visible": {"text": "Plays: 2"}}})
        yaml = agent.ok("record", save="new/second.yaml")
        agent.ok("stop")
    played = lobby.received(boots=True)
    clicks = ["click Play", "click Claim", "click Close", "click Play"]
    assert played == ["boot 900x700 region=eu server=staging", "set-up", *clicks, "cleaned"]
    assert '- include: "../flows/first.yaml"' in yaml and "Claim" not in yaml
    assert (lobby.launch("new/second.yaml").code, lobby.received(boots=True)) == (0, played)


def test_a_first_scenario_that_fails_is_told_and_leaves_the_game_to_look_at(lobby):
    lobby.scenario("{click: Paly, timeout: 5f}")
    with serve(lobby.sandbox, lobby.cli, "--launch", lobby.player) as agent:
        said = agent.error("launch", scenario="scenario.yaml")
        assert "near names: Play" in said and "button Play" in said
        assert "outside the working folder" in agent.error("launch", scenario="../scenario.yaml")


def test_the_policy_holds_for_rules_and_for_a_first_scenario(lobby):
    lobby.defaults("rules: [{steps: [{click: Card}, {call: {command: mark, args: sneaked}}]}]")
    lobby.scenario("click: Play")
    lobby.start_game()
    for flags in [["--read-only"], ["--allow", "click,launch"]]:
        with serve(lobby.sandbox, lobby.cli, *flags) as agent:
            agent.do({"wait": "20f"})
            assert "is not allowed" in agent.error("launch", scenario="scenario.yaml")
    assert lobby.received() == []


def test_the_outline_tells_of_a_list_that_goes_on_covered_controls_and_a_dialog_that_is_closing(
    sandbox, cli, build_player
):
    with serve(sandbox, cli, "--launch", build_player(SAMPLES / "Shop")) as agent:
        assert "GoodsList scrolls on, with more below: use scroll_to" in agent.ok("launch")
        agent.do({"scroll_to": {"text": "Dragon Egg"}})
        assert "GoodsList scrolls on, with more above:" in agent.ok("snapshot")
        agent.ok("lockstep", on=True)
        agent.do({"click": {"name": "Buy", "within": {"name": "Row", "has": {"text": "Ether"}}}})
        outline = agent.ok("snapshot")
        assert len(re.findall(r"covered", outline)) == 1 and "(closing)" not in outline
        assert set(agent.pressable()) == {"CancelButton", "ConfirmButton"}
        agent.do({"click": "ConfirmButton"}, {"wait": "5f"})
        assert 'ConfirmButton "Confirm" (closing)' in agent.ok("snapshot")
        assert agent.pressable() == {}
        agent.ok("lockstep", on=False)
        assert "(closing)" in agent.ok("snapshot")
