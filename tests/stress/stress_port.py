"""Unruly clients of a game that this file starts on loopback. Run it with `cargo xtask stress port`."""

import contextlib
import json
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import mean, quantiles

import pytest

from harness.crowd import Crowd
from harness.port import Port

ALL_TOPICS = {"topics": ["ui", "logs", "run", "state"]}
GROWTH_LIMIT = 96e6


@pytest.fixture
def crowd(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, "-logFile", "/dev/null", objects=1000, cards=50, frame_rate=60)
    crowd.command("churn", True)
    return crowd


@contextlib.contextmanager
def keeping_pace(crowd, label):
    """Compares the frames during the block with those before it."""
    calm = mean(crowd.measure(120, skip=60)["pace"])
    memory = crowd.resident_bytes()
    windows = []
    yield lambda frames=300: windows.append(crowd.measure(frames, skip=0))
    pace = [nanoseconds for window in windows for nanoseconds in window["pace"]]
    growth = crowd.resident_bytes() - memory
    slowest = quantiles(pace, n=100)[-1] / calm
    print(f"\n| {label} | {mean(pace) / calm:.2f} | {slowest:.2f} | {growth / 1e6:+.0f} MB |")
    assert mean(pace) / calm < 1.1 and growth < GROWTH_LIMIT
    with crowd.connect() as port:
        port.do(click="Card1/Buy")


def raw(crowd):
    return socket.create_connection(("127.0.0.1", crowd.discovery["port"]))


def deaf(crowd):
    """A subscriber that reads nothing until it is asked to."""
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.connect(("127.0.0.1", crowd.discovery["port"]))
    port = Port(crowd.discovery, sock=line, max_queue=1, close_timeout=0)
    port.call("subscribe", ALL_TOPICS)
    return port


def test_64_subscribers(crowd):
    with contextlib.ExitStack() as stack, keeping_pace(crowd, "64 subscribers") as measure:
        ports = [stack.enter_context(crowd.connect()) for _ in range(64)]
        for port in ports:
            port.call("subscribe", ALL_TOPICS)
        measure()
        assert all(port.next("ui", lambda params: params["seq"] > 250) for port in ports)


def test_half_open_handshakes(crowd):
    with contextlib.ExitStack() as stack, keeping_pace(crowd, "500 half-open handshakes") as measure:
        for _ in range(500):
            stack.enter_context(raw(crowd)).sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n")
        measure()


def test_connects_and_drops(crowd):
    request = (
        "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        f"Authorization: Bearer {crowd.discovery['token']}\r\n\r\n"
    ).encode()
    text = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "logs"}).encode()
    message = bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text
    with keeping_pace(crowd, "10,000 connects and drops") as measure:

        def drop_all():
            for turn in range(10_000):
                with raw(crowd) as line:
                    line.sendall(request)
                    assert b" 101 " in line.recv(1024)
                    line.sendall(message)
                    # Every other one ends with a reset, so that the reply is written to a closed socket.
                    line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", turn % 2, 0))

        with concurrently(drop_all) as dropping:
            while not dropping.done():
                measure(60)


def test_a_flood_of_logs_and_a_client_that_never_reads(crowd):
    with (
        keeping_pace(crowd, "100,000 log lines a second, and a client that never reads") as measure,
        deaf(crowd) as slow,
    ):
        began = time.monotonic()
        crowd.command("log_flood", 4, 26_000)
        measure(600)
        crowd.command("log_flood", 0, 0)
        seconds = time.monotonic() - began
        with crowd.connect() as port:
            logs = port.call("logs")
        print(f"\n{logs['last'] / seconds:,.0f} lines a second")
        assert logs["last"] / seconds >= 100_000
        assert logs["dropped"] + len(logs["entries"]) == logs["last"]
        assert slow.next("lagged")["missed"] > 0


def test_cost_grows_no_faster_than_the_work(sandbox, build_player):
    crowd = Crowd(sandbox, build_player, objects=1000, cards=50)
    check = {"expect": {"visible": "Card1"}}
    sizes = {
        "steps": lambda n: {"steps": [check] * (10 * n)},
        "rules": lambda n: {"steps": [{"wait": "300f"}], "rules": [{"click": f"No{i}"} for i in range(n)]},
        "conditions": lambda n: {"steps": [{"expect": {"all": [check["expect"]] * n}, "for": "300f"}]},
    }
    with crowd.connect() as port:

        def seconds(scenario):
            began = time.monotonic()
            assert port.ended(port.call("run", {"scenario": scenario})["run"])["status"] == "passed"
            return time.monotonic() - began

        for label, make in sizes.items():
            usual, tenfold = (min(seconds(make(size)) for _ in range(3)) for size in (100, 1000))
            print(f"\nTen times the {label} take {tenfold / usual:.1f} times as long.")
            assert tenfold / usual < 15


@contextlib.contextmanager
def concurrently(work):
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        yield future
        future.result()
