"""Finds and runs the `statebridge` program."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from statebridge.errors import Error

StrPath = str | os.PathLike[str]


def own_cli() -> str | None:
    path = os.path.join(os.path.dirname(__file__), "bin", "statebridge" + ".exe" * (os.name == "nt"))
    return path if os.path.isfile(path) else None


def find_cli(given: StrPath | None = None) -> StrPath:
    """The wheel of a release holds the program, which then fits this package better than any on the PATH."""
    cli = given or os.environ.get("STATEBRIDGE_CLI") or own_cli() or "statebridge"
    return os.path.abspath(cli) if os.path.dirname(cli) else cli


def cannot_start(cli: StrPath, error: OSError) -> Error:
    return Error(f"cannot start {cli}: {error}; put it on the PATH, or set STATEBRIDGE_CLI")


def run_cli(
    cli: StrPath | None, words: Sequence[str], *, cwd: StrPath = ".", env: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """What the command prints with `--json`. Raises `Error` if it cannot do its work."""
    cli, environment = find_cli(cli), os.environ | dict(env or {})
    try:
        done = subprocess.run(
            [cli, "--json", *words],
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
    except OSError as error:
        raise cannot_start(cli, error) from error
    printed: dict[str, Any] = json.loads(done.stdout or "{}")
    if not printed or "error" in printed:
        raise Error(done.stderr.strip().removeprefix("error: "))
    return printed


def as_argument(value: object) -> str:
    """A step or a selector, for a command line that would take `${` for a variable."""
    return json.dumps(value, ensure_ascii=False).replace("${", "$${")
