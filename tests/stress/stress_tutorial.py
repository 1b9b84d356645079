"""No false failure and no false pass. Run it with `cargo xtask stress tutorial`."""

import json
import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import TUTORIAL, Sandbox
from harness.build import PROFILE_FLAGS
from harness.playing import SCENARIOS

RUNS = int(os.environ.get("STRESS_ROUNDS", 1000))
FIRST_SEED = int(os.environ.get("STRESS_SEED", 1))
# Each frame is up to this share shorter or longer than 1/60 s.
JITTER = 0.5
CAUSES = {"exception": "error_log", "stuck_dialog": "stalled", "off_screen": "off_screen"}


def play_all(tmp_path, cli, player, scenario, runs):
    """Plays each `(seed, bug)`, and counts the outcomes that are not the expected one."""

    def play(run):
        seed, bug = run
        sandbox = Sandbox(tmp_path / f"{seed}{bug}")
        sandbox.folder.mkdir()
        game = ["--seed", seed, "--bug", bug, "-jitter", JITTER, "-jitter-seed", seed]
        done = sandbox.run(
            cli, "run", scenario, "--launch", player, "--turbo", "--pictures", "none", "--json", "--", *game
        )
        (result,) = json.loads(done.stdout)["scenarios"]
        failure = result.get("failure", {})
        if (done.returncode, failure.get("cause")) == ((1, CAUSES[bug]) if bug else (0, None)):
            shutil.rmtree(sandbox.folder)
            return "as expected"
        print(f"\nseed {seed} {bug}: {result['status']}, {failure}, kept in {sandbox.folder}", flush=True)
        return result["status"]

    with ThreadPoolExecutor(2) as pool:
        return Counter(pool.map(play, runs))


def test_the_sound_game_always_passes(tmp_path, cli, build_player):
    runs = [(seed, "") for seed in range(FIRST_SEED, FIRST_SEED + RUNS)]
    outcomes = play_all(
        tmp_path, cli, build_player(TUTORIAL, flags=PROFILE_FLAGS), SCENARIOS / "tutorial.yaml", runs
    )
    print(f"\n{RUNS} seeds of the sound game: {dict(outcomes)}")
    assert outcomes == {"as expected": RUNS}


def test_a_bugged_game_always_fails(tmp_path, cli, build_player):
    # Waiting out the usual 10 and 15 s would prove nothing more.
    text = (SCENARIOS / "tutorial.yaml").read_text().replace("    play:\n", "    play:\n      stall: 2s\n")
    scenario = tmp_path / "impatient.yaml"
    scenario.write_text(text + "timeout: 2s\n")
    runs = [(FIRST_SEED + turn, list(CAUSES)[turn % 3]) for turn in range(max(3, RUNS // 10))]
    outcomes = play_all(tmp_path, cli, build_player(TUTORIAL, flags=PROFILE_FLAGS), scenario, runs)
    print(f"\n{len(runs)} seeds with a planted bug: {dict(outcomes)}")
    assert outcomes == {"as expected": len(runs)}
