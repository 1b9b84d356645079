"""The fixtures that every end-to-end test can use."""

import os

import pytest
from playwright.sync_api import sync_playwright

from harness import Builder, Sandbox, build_cli
from harness.almanac import Almanac
from harness.browser import SCREENS, launch, open_page
from harness.editor import Editor, build_editor
from harness.lobby import Lobby


@pytest.fixture(scope="session")
def build_player(tmp_path_factory):
    """`build_player("Shop.cs")` gives the path of a player built from `tests/games/Shop.cs`."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    return Builder(shared / "players")


@pytest.fixture(scope="session")
def cli():
    """The path of the `statebridge` program."""
    return build_cli()


@pytest.fixture
def sandbox(tmp_path):
    """Starts players and the CLI with temporary saves and discovery files, and always stops them."""
    with Sandbox(tmp_path) as sandbox:
        yield sandbox


@pytest.fixture
def editor(sandbox, cli, build_player):
    """The simulated Editor with its project, not yet open."""
    return Editor(sandbox, cli, build_editor(build_player.folder / "editor"))


@pytest.fixture
def almanac(sandbox, cli, build_player):
    return Almanac(sandbox, cli, build_player("Almanac.cs"))


@pytest.fixture
def lobby(sandbox, cli, build_player):
    return Lobby(sandbox, cli, build_player("Lobby.cs"))


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(params=SCREENS)
def page(browser, request):
    """A test with this runs at the width of a desktop, and of a phone."""
    with open_page(browser, request.param) as page:
        yield page
