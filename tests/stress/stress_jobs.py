"""Kills a run with four jobs at random moments. Run it with `cargo xtask stress jobs`."""

import os
import random
import time
from collections import Counter
from pathlib import Path

from harness.build import PROFILE_FLAGS
from harness.saves import FOUND_OWN, Saves, kill


def players(sandbox):
    mark = f"STATEBRIDGE_LAUNCH={sandbox.bridge_home}".encode()
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [int(environment.parent.name)] * (mark in environment.read_bytes())
        except OSError:
            continue
    return found


def test_no_save_is_lost(sandbox, cli, build_player):
    saves = Saves(sandbox, cli, build_player("SaveGame.cs", flags=PROFILE_FLAGS))
    chance, rounds = random.Random(os.environ["STRESS_SEED"]), int(os.environ.get("STRESS_ROUNDS", "200"))
    files = [saves.scenario(None, name="own"), saves.scenario(name="captured")]
    command = [cli, "run", *files, "--launch", saves.player, "--jobs", "4"]
    began = time.monotonic()
    assert sandbox.run(*command, "--repeat", "2").returncode == 0
    seconds, kills = time.monotonic() - began, Counter()
    for _ in range(rounds):
        process = sandbox.start(*command, "--repeat", "100")
        time.sleep(chance.uniform(0, seconds))
        victim, running = chance.choice(["the CLI", "the players first"]), players(sandbox)
        for pid in running * (victim != "the CLI"):
            kill(pid)
        time.sleep(chance.uniform(0, 0.05) * (victim != "the CLI"))
        kill(process.pid)
        process.wait()
        saves.assert_own()
        kills[victim] += 1
    assert sandbox.run(*command, "--repeat", "2").returncode == 0
    assert FOUND_OWN in next(sandbox.folder.glob("statebridge-out/*/01-own/player.log")).read_text()
    saves.assert_own()
    sandbox.processes.clear()
    print(f"\nNo save was changed in {rounds} kills within the first {seconds:.1f} s: {dict(kills)}")
