"""Starts a game through `statebridge open`, which owns its process and its saves."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from statebridge.baselines import Baselines
from statebridge.cli import StrPath, cannot_start, find_cli
from statebridge.defaults import read_defaults
from statebridge.errors import Error, NotPassed
from statebridge.game import Game
from statebridge.host import Host
from statebridge.types import Saves

# For each open launch: its thread, what it takes turns at, and whether it has a copy of its own.
_open_launches: list[tuple[int, str, bool]] = []


@contextmanager
def launch(
    player: StrPath,
    *,
    scenario: StrPath | None = None,
    saves: Saves | None = None,
    rules_off: Sequence[str] = (),
    seed: int | None = None,
    turbo: bool = False,
    video: bool = False,
    update_baselines: bool = False,
    private_saves: bool = False,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    screen: str | None = None,
    out: StrPath | None = None,
    cli: StrPath | None = None,
) -> Iterator[Game]:
    """Starts `player`, plays `scenario` if there is one, and lends the game to the `with` block.

    A folder as `scenario` stands for its statebridge.yaml.
    Afterwards the game is ended and the saves are put back, also if this process is killed.
    A crash, or an error in the game's log that is not ignored, then raises `NotPassed`.
    What the block raises goes into the reports.
    """
    cli, environment, opening = find_cli(cli), os.environ | dict(env or {}), os.path.abspath(scenario or ".")
    with ExitStack() as stack:
        stack.enter_context(_turn(os.fspath(player), private_saves and saves != "live", environment))
        out = out or stack.enter_context(TemporaryDirectory(prefix="statebridge-"))
        values = {"launch": os.fspath(player), "out": os.fspath(out), "seed": seed, "screen": screen}
        values["saves"] = None if saves is None else json.dumps(saves)
        switches = {
            "turbo": turbo,
            "video": video,
            "update-baselines": update_baselines,
            "private-saves": private_saves,
        }
        words = [f"--{flag}={value}" for flag, value in values.items() if value is not None]
        words += [f"--{flag}" for flag, is_on in switches.items() if is_on]
        words += [f"--rule-off={name}" for name in rules_off] + [opening] * bool(scenario)
        command, pipe = [cli, "open", "--json", "--quiet", *words, "--", *args], subprocess.PIPE
        try:
            host = Host(subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, encoding="utf-8"))
        except OSError as error:
            raise cannot_start(cli, error) from error
        try:
            if opened := host.read():
                folder = opening if os.path.isdir(opening) else os.path.dirname(opening)
                defaults = read_defaults(opened["defaults"], environment, folder)
                with Game(opened["url"], opened["token"], defaults, host) as game:
                    game.configure(input=opened["input"], turbo=turbo)
                    game.baselines = Baselines(update=update_baselines, cli=cli)
                    yield game
        except BaseException as error:
            host.tell_failure(error)
            raise
        finally:
            outcome = host.finish()
            # Whatever the block raised, this matters more.
            _require_saves_back(outcome)
        _judge(outcome)


@contextmanager
def _turn(player: str, is_private: bool, env: Mapping[str, str]) -> Iterator[None]:
    """Refuses a launch that would wait for one that this thread has yet to end."""
    if player.startswith("android:") or player.lower().endswith(".apk"):
        shared = f"Android {env.get('ANDROID_SERIAL')}"
    else:
        shared = "iOS" if player.startswith("ios:") else "saves"
    has_copy = is_private and shared == "saves" and player != "editor" and sys.platform == "linux"
    own = (threading.get_ident(), shared, has_copy)
    if any(other[:2] == own[:2] and not (other[2] and own[2]) for other in _open_launches):
        raise Error(
            "this launch would wait for ever for the game that is open. Two games need Linux players "
            "that are both launched with private_saves=True, or Android devices with an ANDROID_SERIAL each"
        )
    _open_launches.append(own)
    try:
        yield
    finally:
        _open_launches.remove(own)


@contextmanager
def open_editor(unity: str | None, args: Sequence[str], env: Mapping[str, str] | None) -> Iterator[None]:
    """Starts the project's Editor if it is not open, and in that case closes it after the `with` block."""
    cli = find_cli(None)
    command = [cli, "editor", "open", "--json", *(f"--unity-arg={arg}" for arg in args)]
    command += [f"--unity={unity}"] if unity else []
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, env=os.environ | dict(env or {}), stdin=pipe, stdout=pipe)
    except OSError as error:
        raise cannot_start(cli, error) from error
    with process:
        assert process.stdout
        status = json.loads(process.stdout.readline() or "{}")
        if "project" not in status:
            raise Error(status.get("error", {}).get("message", "`statebridge editor open` ended"))
        yield


def _require_saves_back(outcome: Mapping[str, Any]) -> None:
    for scenario in outcome.get("scenarios", []):
        if not scenario.get("saves", {}).get("restored", True):
            raise NotPassed(scenario)


def _judge(outcome: Mapping[str, Any]) -> None:
    if outcome["code"] == 0:
        return
    if outcome.get("scenarios"):
        raise NotPassed(outcome["scenarios"][0])
    raise Error(
        outcome.get("error", {}).get("message", f"`statebridge open` ended with code {outcome['code']}")
    )
