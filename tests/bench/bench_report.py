"""How fast a large report opens. Run it with `cargo xtask bench report`."""

import json
import time

from harness import TUTORIAL
from harness.browser import open_page
from harness.build import PROFILE_FLAGS
from harness.playing import SCENARIOS

# Against the page of one tutorial.
MOST_TIMES = 10


def test_large_reports(sandbox, cli, build_player, browser):
    """Each is the result of a real run, repeated, and `merge` writes its page."""
    player = build_player(TUTORIAL, flags=PROFILE_FLAGS)

    def result_of(scenario, pictures, out):
        flags = ["--launch", player, "--turbo", "--pictures", pictures, "--out", out]
        sandbox.run(cli, "run", SCENARIOS / scenario, *flags, "--", "--seed", "1")
        return json.loads((sandbox.folder / out / "result.json").read_text())

    def seconds_to_open(out, suite=None):
        if suite:
            (sandbox.folder / out / "result.json").write_text(json.dumps(suite))
            sandbox.run(cli, "merge", out, "--out", out := f"{out}-merged")
        report, tries = sandbox.folder / out / "report.html", []
        for _ in range(3):
            with open_page(browser, "desktop") as page:
                began = time.monotonic()
                page.goto(report.as_uri())
                page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
                tries.append(time.monotonic() - began)
                counts = page.evaluate(
                    "['.scenario', '.strip a'].map((it) => document.querySelectorAll(it).length)"
                )
        print(f"\n{counts[0]} scenarios, {counts[1] - 1} actions in the first, ", end="")
        print(f"{report.stat().st_size / 1e6:.0f} MB: {min(tries):.2f} s.")
        return min(tries), counts

    long = result_of("tutorial.yaml", "actions", "long")
    small, _ = seconds_to_open("long")
    long["scenarios"][0]["actions"] = (long["scenarios"][0]["actions"] * 30)[:2000]
    many = result_of("must-fail/tutorial-short-hold.yaml", "actions", "many")
    many["scenarios"] *= 500
    (of_actions, actions), (of_scenarios, scenarios) = (
        seconds_to_open("long", long),
        seconds_to_open("many", many),
    )
    assert (actions[1], scenarios[0]) == (2001, 500)
    assert max(of_actions, of_scenarios) / small <= MOST_TIMES
