"""The command line together with the game that misbehaves on request."""

import json
import re
from dataclasses import dataclass

from harness.files import write
from harness.port import start_game
from harness.process import is_alive

REPORTS = ("result.json", "report.md", "junit.xml", "report.html")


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
        write(self.sandbox.folder / name, text)
        return name

    def scenario(self, *steps, head="", name="scenario.yaml"):
        return self.write(name, f"{head}\nsteps:\n" + "".join(f"  - {step}\n" for step in steps))

    def script(self, body):
        """An executable shell script, to launch in place of the player."""
        path = self.sandbox.folder / self.write("wrapper.sh", f"#!/bin/sh\necho $$ >> pids\n{body}\n")
        path.chmod(0o755)
        return path

    def give_user_a_save(self):
        write(self.save, "41")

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
        process, discovery = start_game(self.sandbox, self.player, *arguments)
        process.wait_for(re.compile(r"(screen|boot) \d+x"))
        return process, discovery
