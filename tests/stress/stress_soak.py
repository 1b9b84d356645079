"""Memory over a million frames in which objects come and go. Run it with `cargo xtask stress soak`."""

import os
import time
from statistics import median

from harness.crowd import RULES, Crowd

FRAMES = int(os.environ.get("STRESS_ROUNDS", 1_000_000))
SAMPLES = 20


def growth(label, samples):
    """From the second quarter, when the result lists all the actions that it ever will, to the last.

    Medians, because what Mono reports after a full collection wanders by a few MB.
    """
    quarter = SAMPLES // 4
    early, late = median(samples[quarter : 2 * quarter]), median(samples[-quarter:])
    print(f"{label}: {early / 1e6:.1f} MB in the second quarter and {late / 1e6:.1f} MB in the last, of")
    print(*(f"{sample / 1e6:.1f}" for sample in samples))
    return late - early


def test_memory_stays_flat(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, objects=200, cards=5)
    crowd.command("churn", True)
    steps = [{"wait": f"{FRAMES // SAMPLES}f"}, {"call": "managed_bytes"}] * SAMPLES
    scenario = {"rules": [*RULES, {"click": "Dismiss"}], "steps": [*steps, {"wait": "1s real"}]}
    measuring = range(1, len(steps), 2)
    resident = []
    with crowd.connect() as port:
        run = port.call("run", {"scenario": scenario})
        began = time.monotonic()
        for index in measuring:
            port.next("run", lambda params, index=index: params.get("index") == index)
            resident.append(crowd.resident_bytes())
        result = port.ended(run["run"])
    clicks = crowd.command("clicks")
    heap = [result["steps"][index]["value"] for index in measuring]
    print(f"\n{FRAMES:,} frames and {clicks:,} clicks in {time.monotonic() - began:.0f} s")
    managed, whole = growth("Managed heap", heap), growth("Whole process", resident)
    assert result["status"] == "passed" and clicks >= FRAMES // 10
    # Two million objects come and go in between, so a leak of one byte for each would show.
    assert managed < 1e6 and whole < 2e6
