"""What jobs gain, and what rounds and many files cost. Run it with `cargo xtask bench suites`."""

import re
import shutil
import time
from pathlib import Path

from harness import ROOT
from harness.build import PROFILE_FLAGS
from harness.saves import Saves


def test_jobs(sandbox, cli, build_player):
    saves = Saves(sandbox, cli, build_player("SaveGame.cs", flags=PROFILE_FLAGS))
    files = [saves.scenario(None, "[wait: 5s]", name=name) for name in "abcd"]

    def seconds(jobs):
        began = time.monotonic()
        assert sandbox.run(cli, "run", *files, "--launch", saves.player, "--jobs", jobs).returncode == 0
        return time.monotonic() - began

    serial, parallel = seconds(1), seconds(4)
    print(f"\nFour waits of 5 s: {serial:.1f} s with one job, {parallel:.1f} with four (target: half).")
    assert parallel / serial < 0.5


def test_rounds(sandbox, cli, build_player):
    saves = Saves(sandbox, cli, build_player("SaveGame.cs", flags=PROFILE_FLAGS))
    scenario = saves.scenario(None, "[wait: 1f" + ", wait: 5m" * 50 + "]")

    def megabytes(rounds):
        process = sandbox.start(cli, "run", scenario, "--launch", saves.player, "--repeat", rounds)
        process.wait_for("passed")
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        process.stop()
        return int(peak) / 1e3

    one, many = megabytes(1), megabytes(10_000)
    print(
        f"\nThe CLI holds {one:.0f} MB in round 1 of 1, {many:.0f} in round 1 of 10,000 (target: 1.2 times)."
    )
    assert many / one <= 1.2


def test_loading_500_scenarios(sandbox, cli):
    def seconds(count, *command):
        suite = sandbox.folder / str(count)
        shutil.copytree(ROOT / "scenarios" / "shop-suite", suite, dirs_exist_ok=True)
        for number in range(count - 4):
            shutil.copy(suite / "basket.yaml", suite / f"basket-{number}.yaml")
        began = time.monotonic()
        done = sandbox.run(cli, *command, suite)
        assert (done.returncode, done.stdout.count(".yaml")) == (0, count)
        return time.monotonic() - began

    for command in [["check"], ["run", "--list"]]:
        few, many = (min(seconds(count, *command) for _ in range(3)) for count in (50, 500))
        print(
            f"\n{command[-1]}: {few:.2f} s for 50 scenarios, {many:.2f} for 500 (target: 1 s, and 15 times)."
        )
        assert many < 1 and many / few < 15
