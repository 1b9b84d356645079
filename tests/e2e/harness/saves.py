"""A user's saves for `tests/games/SaveGame.cs`, and ways to put them at risk."""

import base64
import contextlib
import fcntl
import json
import os
import signal
from xml.etree import ElementTree

from harness.files import write
from harness.process import eventually

OWN_FILES = ["game.db", "game.db-wal", "settings.json", "slots/one.sav"]
OWN_PREFS = {
    "level": ("int", "7"),
    "volume": ("float", "0.1"),
    "hero": ("string", base64.b64encode("ゆうしゃ".encode()).decode()),
    '<名前> & "x"': ("string", ""),
    "best": ("float", "INF"),
}
FOUND_OWN = (
    "found files [game.db=own, game.db-wal=own, settings.json=own, slots/one.sav=own] "
    "prefs [level=7, volume=0.1f, hero='ゆうしゃ']"
)
FULL_SWAP = "{ from: captured, prefs: reset, preset: { seen: 1 } }"
FOUND_FULL_SWAP = "found files [game.db=captured, slots/two.sav=captured] prefs [seen=1]"


def contents(folder):
    """The files of a save folder and its PlayerPrefs, read without StateBridge."""
    paths = sorted(path for path in folder.rglob("*") if path != folder / "prefs")
    files = {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in paths}
    prefs = ElementTree.parse(folder / "prefs").getroot() if (folder / "prefs").exists() else []
    return files, {pref.get("name"): (pref.get("type"), pref.text or "") for pref in prefs}


class Saves:
    """Fills the sandbox's save folder with the user's own saves."""

    def __init__(self, sandbox, cli, player):
        self.sandbox, self.cli, self.player = sandbox, cli, player
        self.folder = sandbox.saves
        self.journal = self.folder.with_name("Product.statebridge")
        for name in OWN_FILES:
            write(self.folder / name, "own")
        root = ElementTree.Element("unity_prefs", version_major="1", version_minor="1")
        for name, (kind, text) in OWN_PREFS.items():
            ElementTree.SubElement(root, "pref", name=name, type=kind).text = text
        write(self.folder / "prefs", ElementTree.tostring(root, encoding="unicode"))
        for name in ["game.db", "slots/two.sav"]:
            write(sandbox.folder / "captured" / name, "captured")
        self.own = contents(self.folder)

    def scenario(self, saves=FULL_SWAP, steps="[wait: 1f]", name="scenario"):
        path = self.sandbox.folder / f"{name}.yaml"
        write(path, (f"saves: {saves}\n" if saves else "") + f"steps: {steps}\n")
        return path

    def start_run(self, scenario, *game_arguments, env=None):
        out = self.sandbox.folder / f"out-{scenario.stem}"
        command = ["run", scenario, "--launch", self.player, "--out", out, "--", *game_arguments]
        return self.sandbox.start(self.cli, *command, env=env)

    def found_by_run(self, name="scenario"):
        """What the launched game found, at each of its boots."""
        logs = sorted((self.sandbox.folder / f"out-{name}").rglob("*.log"))
        lines = [line for log in logs for line in log.read_text(encoding="utf-8").splitlines()]
        return [line for line in lines if line.startswith("found files")]

    def pause_at(self, transition):
        """Returns the environment that stops a process at a transition, and a wait for its pid."""
        file = self.sandbox.folder / transition

        def paused():
            text = file.read_text() if file.exists() else ""
            return text.endswith("\n") and int(text)

        return {"STATEBRIDGE_SAVES_PAUSE": str(file)}, lambda: eventually(paused, f"a pause at {transition}")

    def resume(self, transition):
        (self.sandbox.folder / transition).unlink()

    def interrupt_a_run(self):
        """Leaves the test's saves in the folder, as a power cut during a run would."""
        run = self.start_run(self.scenario(steps="[wait: 5m]", name="interrupted"))
        eventually(lambda: list(self.sandbox.bridge_home.glob("games/*.json")), "the game's start")
        eventually(lambda: b'"level"' in (self.folder / "prefs").read_bytes(), "the game's first save")
        eventually(lambda: (self.folder / "prefs").read_bytes().endswith(b">\n"), "the end of that save")
        run.kill()
        self.wait_until_unused()

    def wait_until_unused(self):
        def unused():
            with open(self.journal / "lock") as lock, contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True

        eventually(unused, "the end of the game")

    def boot(self, *arguments, player=None):
        """The user starts the game, with the port off, and quits it. Returns its output."""
        done = self.sandbox.run(player or self.player, "--quit", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def command(self, *arguments, exit_code=0):
        done = self.sandbox.run(self.cli, "saves", *arguments, "--json")
        assert done.returncode == exit_code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def assert_own(self):
        assert contents(self.folder) == self.own
        assert not (self.journal / "backup").exists()


def kill(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
