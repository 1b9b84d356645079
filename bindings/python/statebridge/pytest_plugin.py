"""The `game` fixture."""

from collections.abc import Iterator

import pytest

from statebridge import Game, connect, launch


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("statebridge")
    group.addoption("--statebridge-launch", metavar="PLAYER", help="start this player afresh for each test")
    group.addoption("--statebridge-url", metavar="URL", help="the running game, if there are several")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "statebridge(scenario, args, env): how the game is launched")


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Iterator[Game]:
    """A player that is launched for this test with --statebridge-launch, or else the running game."""
    player = request.config.getoption("statebridge_launch")
    marker = request.node.get_closest_marker("statebridge")
    if marker and marker.args:
        pytest.fail("the statebridge marker takes keywords only: scenario, args and env", pytrace=False)
    options = dict(marker.kwargs) if marker else {}
    if not player:
        if options:
            pytest.fail("this test needs a game of its own: give --statebridge-launch=PLAYER", pytrace=False)
        with connect(request.config.getoption("statebridge_url")) as running:
            yield running
        return
    if options.get("scenario"):
        options["scenario"] = request.path.parent / options["scenario"]
    options.setdefault("out", request.getfixturevalue("tmp_path") / "statebridge-out")
    with launch(player, **options) as launched:
        yield launched
