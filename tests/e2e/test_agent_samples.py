"""An agent plays the samples through MCP, and leaves a scenario behind."""

import json

import pytest

from harness import TUTORIAL
from harness.agent import serve
from harness.playing import SAMPLES, play

OLD_AND_NEW = {"legacy": "2025-11-25", "auto": "2026-07-28"}


def walk_to(agent, goal):
    for _ in range(4):
        (x, y), (goal_x, goal_y) = (map(int, agent.state[key].split(",")) for key in ("player", goal))
        if (x, y) == (goal_x, goal_y) or agent.state["status"] == "Cleared":
            return
        way = "east" if x < goal_x else "west" if x > goal_x else "south" if y < goal_y else "north"
        agent.do({"call": {"command": "move", "args": {"direction": way}}})


@pytest.mark.parametrize("mode", OLD_AND_NEW)
def test_the_grid_is_cleared_on_random_layouts_from_tool_results_alone(sandbox, cli, build_player, mode):
    with serve(sandbox, cli, "--launch", build_player(SAMPLES / "Grid"), mode=mode) as agent:
        assert agent.client.protocol_version == OLD_AND_NEW[mode]
        tools = agent.tools()
        assert "Call `launch` first" in agent.error("snapshot")
        for _ in range(2):
            agent.ok("launch")
            assert (agent.state["status"], agent.state["has_key"]) == ("Playing", False)
            assert '"enum":["North","South","East","West"]' in agent.ok("commands")
            walk_to(agent, "key")
            walk_to(agent, "door")
            assert agent.state["status"] == "Cleared", agent.ok("logs")
            assert "You opened the door" in agent.ok("snapshot")
        assert agent.tools() == tools


def play_tutorial(agent):
    """Presses whatever is offered, and returns the size of the outline of each screen."""
    sizes = []
    while agent.state.get("phase") != "FreePlay":
        sizes.append(len(agent.ok("snapshot").encode()))
        assert len(sizes) < 400, agent.ok("snapshot")
        offered = agent.pressable()
        if "SpinTrigger" in offered and agent.state["wheel"] == "Ready":
            hold = {"target": offered["SpinTrigger"], "for": "1.2s", "before_release": "stop_wheel"}
            agent.do({"hold": hold}, {"expect": {"state": {"wheel": "Won"}}}, {"wait": "0.6s"})
        elif choices := [it for name, it in offered.items() if name not in ("SpinTrigger", "AutoSpinButton")]:
            # A dialog fades for a while after it is answered, and must not be answered twice.
            leaves = "Button" in (name := agent.controls[choices[0]][0]) and name not in ("SpinButton", "AttackButton")
            agent.do({"click": choices[0]})
            if leaves:
                agent.do({"expect": {"gone": choices[0]}}, record=False)
    return sizes


def test_a_recorded_tutorial_passes_on_other_seeds(sandbox, cli, build_player):
    player = build_player(TUTORIAL)
    sandbox.saves.mkdir(parents=True)
    own_save = sandbox.saves / "MyGame.db"
    own_save.write_text(finished := '{"version":1,"tutorialFinished":true,"coins":4321,"power":99}')

    with serve(sandbox, cli, "--launch", player, "--", "--seed", 1) as agent:
        opening = agent.ok("launch", saves={"reset": ["MyGame.db"], "prefs": "reset"})
        assert "New errors in the log: 1" in opening
        sizes = play_tutorial(agent)
        agent.do(
            {"expect": {"visible": {"text": "Tutorial complete!"}}},
            {"note": {"opinion": "fail", "reason": "The boss: too easy"}},
        )
        assert agent.state["actions"] == 69
        assert "will fail the scenario" in agent.ok("record")
        saved = agent.ok("record", save="flows/first.yaml", name="First launch", ignore_logs=["Curl error 6"])
        assert "advice:" not in saved
        assert "passed. Reports:" in agent.ok("run", path="flows", turbo=True)
    assert own_save.read_text() == finished
    assert len(sizes) >= 69
    assert max(sizes) <= 2048

    recording = sandbox.folder / "flows" / "first.yaml"
    rules, steps = recording.read_text().split("\nsteps:\n")
    print(recording.read_text(), f"largest outline: {max(sizes)} bytes")
    for dialog in ("RemoteConfigDialog", "GotReward", "GotQuestReward", "GetGear", "Rescue", "Upgrade", "Swap"):
        assert dialog in rules
        assert dialog not in steps
    assert "wait" not in steps
    assert len(steps.splitlines()) < 15

    orders = set()
    for seed in (2, 3):
        played = play(sandbox, cli, player, recording, "--seed", seed)
        played.assert_passed()
        assert played.result["state"]["actions"] == 69
        orders.add(json.dumps([action["action"] for action in played.result["actions"]]))
    assert len(orders) == 2
    assert played.result["steps"][-1]["note"] == {"opinion": "fail", "reason": "The boss: too easy"}
    for report in ("report.md", "report.html"):
        assert "advice: fail: The boss: too easy" in (sandbox.folder / "out" / report).read_text()


def test_the_saves_go_back_when_the_client_leaves_without_stopping(sandbox, cli, build_player):
    sandbox.saves.mkdir(parents=True)
    (sandbox.saves / "MyGame.db").write_text("mine")
    with serve(sandbox, cli, "--launch", build_player(TUTORIAL)) as agent:
        agent.ok("launch", saves={"reset": ["MyGame.db"]})
        assert agent.state["phase"] == "Terms"
    assert (sandbox.saves / "MyGame.db").read_text() == "mine"


def test_a_long_list_is_outlined_within_the_limit(sandbox, cli, build_player):
    with serve(sandbox, cli, "--launch", build_player(SAMPLES / "Shop")) as agent:
        agent.ok("launch")
        outline = agent.ok("snapshot")
        assert len(outline.encode()) <= 2048
        assert "text CoinLabel" in outline
