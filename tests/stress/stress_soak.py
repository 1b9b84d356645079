"""Memory over a million frames in which objects come and go. Run it with `cargo xtask stress soak`."""

import os
import time

from harness.crowd import RULES, Crowd

FRAMES = int(os.environ.get("STRESS_ROUNDS", 1_000_000))
# By then the result holds all the actions that it ever will.
SETTLED = 0.25


def test_memory_stays_flat(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, objects=200, cards=5)
    crowd.command("churn", True)
    managed = {"call": "managed_bytes"}
    steps = [
        {"wait": f"{int(FRAMES * SETTLED)}f"},
        managed,
        {"wait": f"{int(FRAMES * (1 - SETTLED))}f"},
        managed,
    ]
    resident = []
    with crowd.connect() as port:
        run = port.call(
            "run",
            {"scenario": {"rules": [*RULES, {"click": "Dismiss"}], "steps": [*steps, {"wait": "1s real"}]}},
        )
        began = time.monotonic()
        for index in (1, 3):
            port.next("run", lambda params, index=index: params.get("index") == index)
            resident.append(crowd.resident_bytes())
        result = port.ended(run["run"])
    clicks = crowd.command("clicks")
    heap = [result["steps"][index]["value"] for index in (1, 3)]
    print(f"\n{FRAMES:,} frames and {clicks:,} clicks in {time.monotonic() - began:.0f} s")
    for label, (early, late) in [("Managed heap", heap), ("Whole process", resident)]:
        print(f"{label}: {early / 1e6:.1f} MB after a quarter, {late / 1e6:.1f} MB at the end")
    assert result["status"] == "passed" and clicks >= FRAMES // 10
    # A leak of 16 bytes for each object that came and went would be 48 MB.
    assert heap[1] - heap[0] < 1e6 and resident[1] - resident[0] < 8e6
