"""The command line together with the game that misbehaves on request."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from harness.process import PATIENCE

REPORTS = ("result.json", "report.md", "junit.xml", "report.html")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@dataclass
class Ran:
    code: int
    terminal: str
    suite: dict

    @property
    def only(self):
        (scenario,) = self.suite["scenarios"]
        return scenario

    @property
    def verdict(self):
        """The exit code, status and cause of the only scenario."""
        return self.code, self.only["status"], self.only.get("failure", {}).get("cause")


class Fickle:
    def __init__(self, sandbox, cli, player):
        self.sandbox, self.cli, self.player = sandbox, cli, player
        self.out = sandbox.folder / "statebridge-out"
        self.save = sandbox.saves / "count.txt"

    def write(self, name, text):
        path = self.sandbox.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def scenario(self, *steps, head="", name="scenario.yaml"):
        return self.write(name, f"{head}\nsteps:\n" + "".join(f"  - {step}\n" for step in steps))

    def script(self, body):
        """An executable shell script, to launch in place of the player."""
        path = self.sandbox.folder / self.write("wrapper.sh", f"#!/bin/sh\necho $$ >> pids\n{body}\n")
        path.chmod(0o755)
        return path

    def give_user_a_save(self):
        self.save.parent.mkdir(parents=True)
        self.save.write_text("41")

    def command(self, *arguments, env=None):
        return self.sandbox.run(self.cli, *arguments, env=env)

    def reported(self, *arguments, env=None):
        """Runs a command that must leave every report, and no process of a game that it launched."""
        before = self.pids()
        done = self.command(*arguments, env=env)
        assert [pid for pid in self.pids() if pid not in before and is_alive(pid)] == []
        return Ran(done.returncode, done.stdout + done.stderr, self.suite())

    def launch(self, *arguments, game=(), player=None, env=None):
        return self.reported("run", *arguments, "--launch", player or self.player, "--", *game, env=env)

    def suite(self):
        assert [name for name in REPORTS if not (self.out / name).exists()] == []
        return json.loads((self.out / "result.json").read_text())

    def pids(self):
        path = self.sandbox.folder / "pids"
        return [int(line) for line in path.read_text().split()] if path.exists() else []

    def start_game(self, *arguments):
        """Starts the game by itself, and returns its process and the content of its discovery file."""
        process = self.sandbox.start(self.player, *arguments, env={"STATEBRIDGE_PORT": "0"})
        process.wait_for("screen ")
        discovery = self.sandbox.bridge_home / "games" / f"{process.pid}.json"
        eventually(discovery.exists)
        return process, json.loads(discovery.read_text())
