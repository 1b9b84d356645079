"""What single requests cost, and that none holds the game up. Run it with `cargo xtask bench requests`."""

import contextlib
import time
from statistics import median

from harness.crowd import REQUESTS, Crowd
from harness.port import Port

TRIES = 5
# Of the dump's time. On the machine of the docs, that is 4 ms.
LONGEST_FRAME = 0.5


def milliseconds(window):
    return [nanoseconds / 1e6 for nanoseconds in window["nanoseconds"]]


def warmed(sandbox, build_player, **settings):
    crowd = Crowd(sandbox, build_player, **settings)
    with crowd.connect() as port:
        port.call("find", {"selector": "Prop1"})
    return crowd


def test_single_requests(sandbox, build_player):
    crowd = warmed(sandbox, build_player)
    dump = crowd.command("full_dump") * 1e3
    print(f"\nA full walk and JSON dump takes {dump:.1f} ms.")
    print("\n| Request | Engine calls | Target | ms | Of a dump |\n|---|--:|--:|--:|--:|")
    missed = []
    for name, (method, params, target) in REQUESTS.items():
        windows = [crowd.measure_alone(method, params)[1] for _ in range(TRIES)]
        calls, took = (
            median(sum(it["calls"]) for it in windows),
            median(sum(milliseconds(it)) for it in windows),
        )
        print(f"| {name} | {calls:,} | {target:,} | {took:.1f} | {took / dump:.2f} |")
        missed += [name] * (calls > target)
    assert not missed


def pattern(number):
    return {"visible": {"text": {"matches": f"(?:a?){{100}}b{number}"}}}


COUNT = {"count": {"of": {"path": "Prop*", "enabled": False}, "min": 1}}
PATTERNS = {"any": [pattern(number) for number in range(4)]}
# Each with the number of its frames that have a complete scan.
LONG_WORK = {
    "`snapshot`": ("snapshot", {}, 0),
    "`find` of 50 buttons, with their raycasts": ("find", {"selector": "/Canvas/*/Buy"}, 1),
    "`find` of a misspelt name, with near names": ("find", {"selector": "Crad12"}, 1),
    "A wait on 4 large patterns that times out": ("do", {"expect": PATTERNS, "timeout": "150f"}, 1),
    "The same on a count of 8,000 objects": ("do", {"expect": COUNT, "timeout": "60f"}, 1),
}


def test_long_work_is_spread(sandbox, build_player):
    crowd, missed = warmed(sandbox, build_player), []
    print("\n| Long work | ms in all | Scan's frame | Longest other | Of a dump | Target |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (method, params, scans) in LONG_WORK.items():
        tries = []
        for _ in range(3):
            before = crowd.command("full_dump")
            times = sorted(milliseconds(crowd.measure_alone(method, params)[1]), reverse=True)
            dump = (before + crowd.command("full_dump")) / 2 * 1e3
            tries.append((times[scans] / dump, times))
        share, times = min(tries)
        scan = f"{times[0]:.1f}" * scans
        print(f"| {name} | {sum(times):.0f} | {scan} | {times[scans]:.1f} | {share:.2f} | {LONGEST_FRAME} |")
        missed += [name] * (share > LONGEST_FRAME)
    assert not missed


def test_the_first_request(sandbox, build_player):
    longest = []
    for cards in [20, 500]:
        crowd = Crowd(sandbox, build_player, cards=cards, first=1)
        with crowd.connect() as port:
            crowd.process.wait_for("measuring")
            port.do(click="Card1/Buy")
        longest.append(max(milliseconds(crowd.end_window())))
        dump = crowd.command("full_dump") * 1e3
        crowd.process.stop()
    print(f"\nThe longest frame of a first click: {longest[0]:.0f} ms among 80 graphics, ", end="")
    print(f"{longest[1]:.0f} among 2,000, which is {longest[1] / dump:.1f} dumps (target: 7).")
    assert longest[1] / dump <= 7


def test_depth(sandbox, build_player):
    failing = {"scenario": {"steps": [{"click": "Nowhere", "timeout": "1f"}]}}
    costs = {}
    for depth in [100, 1000]:
        crowd = Crowd(sandbox, build_player, objects=0, cards=0, depth=depth)
        for name, request in {"A snapshot": ("snapshot", {}), "A failed run": ("run", failing)}.items():
            windows = [crowd.measure_alone(*request)[1] for _ in range(3)]
            costs.setdefault(name, []).append(min(sum(milliseconds(it)) for it in windows))
        crowd.process.stop()
    for name, (shallow, deep) in costs.items():
        print(f"\n{name}: {deep:.0f} ms at depth 1,000, {deep / shallow:.1f} times that at 100 (target: 15).")
    assert all(deep / shallow <= 15 for shallow, deep in costs.values())


def test_clients_that_never_read(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, objects=100, cards=20, frame_rate=60)

    def slowest(port):
        def took():
            began = time.monotonic()
            port.call("info")
            return time.monotonic() - began

        return max(took() for _ in range(200)) * 1e3

    with crowd.connect() as port, contextlib.ExitStack() as stack:
        port.command("log_flood", 1, 20_000)
        alone = slowest(port)
        others = [stack.enter_context(Port(crowd.discovery, max_queue=1, close_timeout=0)) for _ in range(12)]
        for other in others:
            other.send("subscribe", {"topics": ["logs"]})
        beside = slowest(port)
    print(f"\nThe slowest reply in a flood of logs: {alone:.0f} ms alone, ", end="")
    print(f"{beside:.0f} beside 12 subscribers that never read (target: 5 times).")
    assert beside / alone <= 5


def test_recording_changes(sandbox, build_player):
    """What `--turbo` keeps of each action in place of a picture."""
    scenario, clicks = {"steps": [{"click": "/Canvas/Card7/Buy"}] * 20}, 20
    print("\n| Graphics | Engine calls for each action | ms for each action | Of a dump | Target |")
    print("|--:|--:|--:|--:|--:|")
    for cards in [20, 500]:
        crowd = warmed(sandbox, build_player, cards=cards)

        def cost(changes, crowd=crowd):
            params = {"scenario": scenario, "evidence": {"changes": changes}, "skip_final_wait": True}
            windows = [crowd.measure_alone("run", params)[1] for _ in range(TRIES)]
            return median(sum(it["calls"]) for it in windows), min(sum(milliseconds(it)) for it in windows)

        calls, took = (
            (with_it - without) / clicks for with_it, without in zip(cost(True), cost(False), strict=True)
        )
        share = took / (crowd.command("full_dump") * 1e3)
        print(f"| {cards * 4:,} | {calls:,.0f} | {took:.1f} | {share:.2f} | 1 |")
        crowd.process.stop()
        assert share <= 1
