"""The tutorial after `cargo install --git`, from the last commit of this checkout.

It builds everything again, so it runs only by name: `cargo xtask e2e tests/e2e/from_git.py`.
"""

import os

import pytest

from harness import ROOT
from harness.playing import play
from harness.project import build_sample, make_project

HOUR = 3600


@pytest.mark.timeout(HOUR)
def test_the_tutorial_runs_after_cargo_install(sandbox):
    # Other crates need not be built again.
    env = {"CARGO_TARGET_DIR": os.environ.get("CARGO_TARGET_DIR", str(ROOT / "target"))}
    command = ["cargo", "install", "--git", ROOT.as_uri(), "statebridge-cli", "--locked", "--debug"]
    installed = sandbox.run(*command, "--root", sandbox.folder, env=env, timeout=HOUR)
    assert installed.returncode == 0, installed.stderr

    cli, project = sandbox.folder / "bin" / "statebridge", make_project(sandbox.folder / "game")
    added = sandbox.run(cli, "install", project, env=env, timeout=HOUR)
    assert added.returncode == 0, added.stderr
    assert sandbox.run(cli, "doctor", project).returncode == 0
    play(sandbox, cli, build_sample(project, "Tutorial"), "tutorial.yaml").assert_passed()
