"""Plays a scenario file on a launched player, through the command line."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness.build import ROOT

SCENARIOS = ROOT / "scenarios"


@dataclass
class Played:
    scenario: Path
    exit_code: int
    terminal: str
    # The scenario's entry in result.json.
    result: dict

    def logged(self, text):
        """The game's log lines that have this text in them."""
        return [entry for entry in self.result["logs"] if text in entry["message"]]

    def assert_passed(self):
        assert (self.exit_code, self.result["status"]) == (0, "passed"), self.terminal

    def assert_failed(self, *, at, cause, saying):
        """Checks for exit 1, and for a message that blames the step on the line with the text `at`."""
        assert (self.exit_code, self.result["status"]) == (1, "failed"), self.terminal
        (line,) = [n for n, text in enumerate(self.scenario.read_text().splitlines(), 1) if at in text]
        failure = self.result["failure"]
        assert (failure["cause"], failure["source"]["line"]) == (cause, line), self.terminal
        assert self.result["steps"][failure["step"]]["name"] in self.terminal
        assert f"{self.scenario.name}:{line}:" in self.terminal
        for words in saying:
            assert words in failure["message"]
            assert words in self.terminal


def play(sandbox, cli, player, scenario, *game_arguments, turbo=True, env=None):
    """`scenario` is a path, or a file named from `scenarios/`."""
    scenario = SCENARIOS / scenario
    out = sandbox.folder / "out"
    report = out / "result.json"
    report.unlink(missing_ok=True)
    flags = ["--turbo"] if turbo else []
    done = sandbox.run(
        cli, "run", scenario, "--launch", player, "--out", out, *flags, "--", *game_arguments, env=env
    )
    terminal = done.stdout + done.stderr
    assert report.exists(), terminal
    (result,) = json.loads(report.read_text())["scenarios"]
    return Played(scenario, done.returncode, terminal, result)
