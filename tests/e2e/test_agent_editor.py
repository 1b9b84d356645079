"""An agent in the simulated Editor: Play mode, and Unity's tests."""

from harness.agent import serve
from harness.editor import Editor, build_editor


def test_an_agent_plays_in_the_editor_and_runs_its_tests(sandbox, cli, build_player):
    editor = Editor(sandbox, cli, build_editor(build_player.folder / "editor"))
    with serve(sandbox, cli, "--launch", "editor") as agent:
        assert "need an open Editor" in agent.error("tests", mode="edit")
        editor.open()
        agent.ok("launch", start="Boot", saves={"reset": ["coins"]})
        agent.do({"click": agent.pressable()["Earn"]}, {"expect": {"log": "earned 1"}})
        agent.ok("stop")
        assert editor.saves() == editor.own

        assert "Shop.Checks.Fails" in agent.ok("tests", mode="edit", dry_run=True)
        assert agent.ok("tests", mode="edit", names=["Passes"]).startswith("passed: 1 passed, 0 failed")
        assert "failed Shop.Checks.Fails" in agent.error("tests", mode="edit", names=["Fails"])
        assert agent.error("tests", mode="edit", names=["IsIgnored"]).startswith("unverified")
