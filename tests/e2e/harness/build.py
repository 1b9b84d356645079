"""Builds players and the command-line program."""

import fcntl
import hashlib
import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GAMES = ROOT / "tests" / "games"
SAMPLES = ROOT / "csharp" / "Samples~"
TUTORIAL = SAMPLES / "Tutorial"
# `cargo xtask bench` and `stress` set this.
PROFILE_FLAGS = ["--release"] if os.environ.get("MEASURED_PROFILE") == "release" else []


def cargo(*arguments):
    """Runs Cargo and returns its standard output."""
    done = subprocess.run(["cargo", *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"cargo {' '.join(map(str, arguments))} failed:\n{done.stderr}")
    return done.stdout


def build_cli():
    """Returns the path of the `statebridge` program."""
    output = cargo(
        "build", *PROFILE_FLAGS, "--package", "statebridge-cli", "--message-format=json-render-diagnostics"
    )
    messages = map(json.loads, output.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


@contextmanager
def locked(path):
    """The workers of a test run take turns at what is inside."""
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def build_once(program, out, *arguments):
    """Returns the path of a `player` or `editor` in `out`, which only the first worker to ask builds."""
    with locked(out):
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
        return self._build(Path(scripts[0]).stem, [*(str(GAMES / script) for script in scripts), *flags])

    def project(self, folder, flags=()):
        """Returns the path of a player of the Unity project in `folder`."""
        return self._build(folder.name, ["--project", str(folder), *flags])

    def _build(self, name, arguments):
        digest = hashlib.sha256(repr(arguments).encode()).hexdigest()[:12]
        return build_once("player", self.folder / f"{name}-{digest}", *arguments)
