"""What a frame costs. Run it with `cargo xtask bench cost`."""

from statistics import mean, median, quantiles

from harness.build import PROFILE_FLAGS
from harness.crowd import RULES, Crowd

FRAMES = 6000


def show(label, window):
    micros = [nanoseconds / 1000 for nanoseconds in window["nanoseconds"]]
    times = f"{mean(micros):,.1f} | {quantiles(micros, n=100)[-1]:,.0f} | {max(micros):,.0f}"
    print(f"| {label} | {mean(window['calls']):,.0f} | {mean(window['bytes']):,.0f} | {times} |")
    return mean(micros)


def test_frames(sandbox, build_player):
    print("\n| Case | Engine calls | Bytes | Mean µs | p99 µs | Max µs |\n|---|--:|--:|--:|--:|--:|")
    crowd = Crowd(sandbox, build_player)
    show("Nobody connected", crowd.measure(FRAMES))
    crowd.command("chat", True)
    show("The same, with a log line, 10 `Publish` and 20 reads of `Input`", crowd.measure(FRAMES // 4))
    show("That, with 20 rules", crowd.measure_play(FRAMES // 4))
    crowd.command("chat", False)
    # Noise only ever slows a dump, so the best of several at different moments is the hardest baseline.
    dumps = [crowd.command("full_dump")]
    quiet = show("20 rules", crowd.measure_play(FRAMES))
    dumps.append(crowd.command("full_dump"))

    with crowd.connect() as watcher:
        watcher.call("subscribe", {"topics": ["ui", "state", "logs", "run"]})
        show("A subscriber to every topic", crowd.measure(FRAMES))
    crowd.command("cover", True)
    show(
        "20 rules, one on a covered target", crowd.measure_play(FRAMES, [*RULES[1:], {"click": "Card1/Buy"}])
    )
    show("One rule on 500 covered targets", crowd.measure_play(FRAMES // 4, [{"click": "Buy"}], skip=200))
    dump = min(*dumps, crowd.command("full_dump")) * 1e6
    crowd.command("cover", False)
    clicking = crowd.measure_play(400, [{"click": "Card1/Buy", "every": "1f"}], skip=200)
    pairs = {key: [sum(pair) for pair in zip(it[::2], it[1::2], strict=True)] for key, it in clicking.items()}
    show("One click, both of its frames", pairs)
    crowd.process.stop()

    larger = {}
    for label, settings in [
        ("100,000 objects", {"objects": 100_000}),
        ("10,000 roots", {"objects": 12_000, "flat": 1}),
    ]:
        crowd = Crowd(sandbox, build_player, **settings)
        larger[label] = show(f"20 rules, {label}", crowd.measure_play(FRAMES)) / quiet
        crowd.process.stop()

    print(
        f"\nA full walk and JSON dump takes {dump:,.0f} µs, {dump / quiet:.0f} times a frame with 20 rules."
    )
    print(
        *(f"With {label}, a frame costs {ratio:.2f} times as much." for label, ratio in larger.items()),
        sep="\n",
    )
    assert dump / quiet >= 50
    assert max(larger.values()) <= 2


def test_replies(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, objects=100, cards=20, frame_rate=60)
    with crowd.connect() as port:
        port.do(click="Card1/Buy")

        def frames(request):
            """From the frame that answered one request to the frame that answers the next, sent at once."""
            answered = [request() for _ in range(60)]
            return median(later - earlier for earlier, later in zip(answered, answered[1:], strict=False))

        read = frames(lambda: port.call("find", {"selector": "Card1"})["frame"])
        click = frames(lambda: port.call("do", {"click": "Card1/Buy"})["ended"]["frame"])
    print(f"\nRequest to reply at 60 frames a second, median: a read {read:.0f}, a click {click:.0f} frames.")
    assert read <= 1 and click <= 3


def test_size(build_player):
    (library,) = build_player("crowd", flags=PROFILE_FLAGS).parent.rglob("libstatebridge.so")
    size = library.stat().st_size
    print(f"\nThe library is {size / 1e6:.2f} MB.")
    assert size < 4.5e6 or not PROFILE_FLAGS
