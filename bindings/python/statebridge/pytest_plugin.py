"""The fixtures `game` and `launch_game`, and the check of the game's log that ends each test."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pytest

from statebridge import Error, Game, NotPassed, connect, launch
from statebridge.launcher import open_editor

# What kept a test from passing.
_ERROR = pytest.StashKey[BaseException]()
# Those that were launched for a test.
_GAMES = pytest.StashKey[list[Game]]()
_HAS_EDITOR = pytest.StashKey[bool]()
_REPORT = "statebridge_report"
_MARKER_KEYS = ("scenario", "saves", "rules_off", "seed", "args", "env", "screen")
# Each is a flag, `--statebridge-turbo`, and an ini option, `statebridge_turbo`.
_SWITCHES = {
    "turbo": "fix the time step and lift the frame cap during steps",
    "video": "record each launched game",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("statebridge")
    group.addoption("--statebridge-launch", metavar="PLAYER", help="start this player afresh for each test")
    group.addoption("--statebridge-unity", metavar="PATH", help="the Editor to start, if not Unity Hub's")
    group.addoption("--statebridge-url", metavar="URL", help="the running game, if there are several")
    group.addoption("--statebridge-seed", metavar="N", type=int, help="the seed of each launched game")
    group.addoption(
        "--statebridge-update-baselines", action="store_true", help="write the pictures of looks_like"
    )
    for name, effect in _SWITCHES.items():
        group.addoption(f"--statebridge-{name}", action="store_true", help=effect)
        parser.addini(f"statebridge_{name}", effect, type="bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"statebridge({', '.join(_MARKER_KEYS)}): how the game is launched")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Holds the errors of every game that a fixture gives against the test, whoever wrote the fixture."""
    __tracebackhide__ = True
    try:
        yield
    except (Exception, pytest.fail.Exception) as error:
        for game in _games_of(item):
            # At once, for a picture of the screen as it is now.
            if game in item.stash.get(_GAMES, []):
                _tell(game, error)
            # The next test must not be blamed for them.
            with suppress(Error):
                game.check_logs()
        raise
    for game in _games_of(item):
        game.check_logs()


def _games_of(item: pytest.Item) -> list[Game]:
    given = [value for value in getattr(item, "funcargs", {}).values() if isinstance(value, Game)]
    return list(dict.fromkeys([*given, *item.stash.get(_GAMES, [])]))


def _tell(game: Game, error: BaseException) -> None:
    if game._host:
        # `pytest.fail` raises no `Exception`.
        game._host.tell_failure(error, "failed" if isinstance(error, pytest.fail.Exception) else None)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    if call.excinfo:
        item.stash[_ERROR] = call.excinfo.value
    elif call.when == "setup":
        # It stays if the test is interrupted, and replaces the outcome of an earlier try.
        item.stash[_ERROR] = KeyboardInterrupt("the test did not end")
    elif _ERROR in item.stash:
        del item.stash[_ERROR]


def pytest_terminal_summary(terminalreporter: Any) -> None:
    failures = [*terminalreporter.getreports("failed"), *terminalreporter.getreports("error")]
    properties = [(it.nodeid, *pair) for it in failures for pair in getattr(it, "user_properties", ())]
    lines = dict.fromkeys(f"{test}: {path}" for test, name, path in properties if name == _REPORT)
    if lines:
        terminalreporter.section("StateBridge reports")
        for line in lines:
            terminalreporter.line(line)


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Iterator[Game]:
    """A player that is launched for this test with --statebridge-launch, or else the running game."""
    marker, config = request.node.get_closest_marker("statebridge"), request.config
    if marker and marker.args:
        pytest.fail(f"the statebridge marker takes keywords only: {', '.join(_MARKER_KEYS)}", pytrace=False)
    options = dict(marker.kwargs) if marker else {}
    if options or config.getoption("statebridge_launch") or config.getoption("statebridge_seed") is not None:
        with _launched(request, options) as launched:
            yield launched
        return
    with connect(config.getoption("statebridge_url")) as running:
        running.baselines.beside = request.path.parent
        running.baselines.update = config.getoption("statebridge_update_baselines")
        if _has_defaults(request.path.parent):
            running.use_defaults(request.path.parent)
        running.configure(turbo=_is_on(config, "turbo"))
        yield running


@pytest.fixture
def launch_game(request: pytest.FixtureRequest) -> Iterator[Callable[..., Game]]:
    """Each call launches one more game for the test. It takes the keywords of the marker, and `player`."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(_launched(request, options))


@contextmanager
def _launched(request: pytest.FixtureRequest, options: dict[str, Any]) -> Iterator[Game]:
    config, folder, games = request.config, request.path.parent, request.node.stash.setdefault(_GAMES, [])
    player = options.pop("player", None) or config.getoption("statebridge_launch")
    if not player:
        pytest.fail("this test needs a game of its own: give --statebridge-launch=PLAYER", pytrace=False)
    if (seed := config.getoption("statebridge_seed")) is not None:
        options["seed"] = seed
    if options.get("scenario") or _has_defaults(folder):
        options["scenario"] = folder / (options.get("scenario") or "")
    if isinstance(options.get("saves"), dict) and "from" in options["saves"]:
        options["saves"] = options["saves"] | {"from": os.fspath(folder / options["saves"]["from"])}
    if player == "editor" and _HAS_EDITOR not in config.stash:
        unity, stack = config.getoption("statebridge_unity"), ExitStack()
        stack.enter_context(open_editor(unity, options.get("args", ()), options.get("env")))
        config.add_cleanup(stack.close)
        config.stash[_HAS_EDITOR] = True
    out = request.getfixturevalue("tmp_path") / f"statebridge-out{f'-{len(games) + 1}' if games else ''}"
    # Games of one test, or of the workers of pytest-xdist, would otherwise wait for each other.
    is_private = hasattr(config, "workerinput") or "launch_game" in request.fixturenames
    usual = {"out": out, "private_saves": is_private, **{name: _is_on(config, name) for name in _SWITCHES}}
    options = usual | {"update_baselines": config.getoption("statebridge_update_baselines")} | options
    request.node.user_properties.append((_REPORT, os.path.join(options["out"], "report.html")))
    has_failed = False
    try:
        with launch(player, **options) as launched:
            launched.baselines.beside = folder
            games.append(launched)
            yield launched
            games.remove(launched)
            if has_failed := _ERROR in request.node.stash:
                _tell(launched, request.node.stash[_ERROR])
    except NotPassed as error:
        # pytest has shown that outcome already.
        if not (has_failed and error.result.get("saves", {}).get("restored", True)):
            raise


def _is_on(config: pytest.Config, switch: str) -> bool:
    return bool(config.getoption(f"statebridge_{switch}") or config.getini(f"statebridge_{switch}"))


def _has_defaults(folder: Path) -> bool:
    return any(
        (it / f"statebridge.{ending}").is_file()
        for it in [folder, *folder.parents]
        for ending in ("yaml", "yml")
    )
