"""Builds players and the command-line program."""

import fcntl
import hashlib
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GAMES = ROOT / "tests" / "games"
SAMPLES = ROOT / "csharp" / "Samples~"
TUTORIAL = SAMPLES / "Tutorial"


def cargo(*arguments):
    """Runs Cargo and returns its standard output."""
    done = subprocess.run(["cargo", *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"cargo {' '.join(map(str, arguments))} failed:\n{done.stderr}")
    return done.stdout


def build_cli():
    """Returns the path of the `statebridge` program."""
    output = cargo("build", "--package", "statebridge-cli", "--message-format=json-render-diagnostics")
    messages = map(json.loads, output.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def build_once(program, out, *arguments):
    """Returns the path of a `player` or `editor` in `out`, which only the first worker to ask builds."""
    with open(f"{out}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (out / program).exists():
            cargo("xtask", program, *arguments, "--out", out)
    return out / program


class Builder:
    """Builds each player once, into a folder that all the workers of a test run share."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def __call__(self, *scripts, flags=()):
        """Returns the path of a player made of these files and folders, named from `tests/games`.

        `flags` go to `cargo xtask player`.
        """
        arguments = [*(str(GAMES / script) for script in scripts), *flags]
        digest = hashlib.sha256(repr(arguments).encode()).hexdigest()[:12]
        out = self.folder / f"{Path(scripts[0]).stem}-{digest}"
        return build_once("player", out, *arguments)
