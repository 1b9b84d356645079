"""Input past each stated limit, given to the CLI and to a player that this file starts on loopback.

Run it with `cargo xtask stress limits`. Each case prints its limit, input, time and peak memory.
"""

import contextlib
import json
import re
import sys
import threading
import time
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from harness import stage
from harness.build import PROFILE_FLAGS
from harness.crowd import Crowd
from harness.port import Port, discover
from harness.process import PATIENCE

MIB = 1 << 20
SECONDS = 10
CLI_BYTES = 256 * MIB
# Above what the player held before.
PLAYER_BYTES = 384 * MIB

# A child's peak counts from its parent's size, so a small parent starts it.
CAPPED = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({CLI_BYTES}, {CLI_BYTES}))
resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS}, {SECONDS}))
_, status, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss << 10)
"""


def row(limit, given, seconds, peak):
    print(f"\n| {limit} | {given} | {seconds * 1000:,.0f} ms | {peak / 1e6:.0f} MB |")


def check(sandbox, cli, files):
    """Checks the first of `files` under the caps. Returns its code, errors, CPU time and peak memory."""
    files = files if isinstance(files, dict) else {"a.yaml": files}
    for name, text in files.items():
        (sandbox.folder / name).write_text(text)
    done = sandbox.run(sys.executable, "-S", "-c", CAPPED, cli, "check", next(iter(files)))
    code, seconds, peak = done.stdout.splitlines()[-1].split()
    return int(code), done.stderr, float(seconds), int(peak)


def lines(count, line):
    return "".join(f"{line(n)}\n" for n in range(count))


def includes(depth, width, last="- wait: 1f"):
    return {f"{n}.yaml": f"- include: {n + 1}.yaml\n" * width for n in range(depth)} | {f"{depth}.yaml": last}


def variables(depth, width, first="x"):
    chain = lines(depth, lambda n: f"  v{n + 1}: " + f"${{v{n}}}" * width)
    return f"vars:\n  v0: '{first}'\n{chain}steps:\n- click: ${{v{depth}}}"


def matching(pattern):
    return {"gone": {"text": {"matches": pattern}}}


def expecting(*conditions):
    return {"expect": {"all": conditions}}


def one_step(step):
    return json.dumps([step])


def nested(depth, key, inner):
    return inner if depth == 0 else {key: nested(depth - 1, key, inner)}


def relatives(depth):
    return {"within": relatives(depth - 1), "has": relatives(depth - 1)} if depth else "A"


LAUGHS = "a0: &a0 [x]\n" + lines(9, lambda n: f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]")
LONG_ALIAS = f"- expect: &long {{log: {'x' * 500_000}}}\n"
IGNORING = "logs:\n  ignore:\n" + lines(100_000, lambda n: f"  - e{n:06}")
RULES = [{"click": f"No{n}"} for n in range(1000)]
EXPANDED = "expand to more than the limit of 16 MiB"
TESTS = "at most 20000 selectors and conditions"

# The limit, the input in words, the files, and a part of the refusal.
FILES = [
    ("File size", "3 MB of comments", "# padding\n" * 300_000, "larger than the limit of 2 MiB"),
    ("File size", "an include that never ends", "- include: /dev/zero", "larger than the limit of 2 MiB"),
    ("Nesting", "2,000,000 `[`", "[" * 2_000_000, "deeper than the limit of 32"),
    ("Nesting", "1,000,000 `- `", "- " * 1_000_000, "deeper than the limit of 32"),
    ("Nesting", "JSON 300,000 deep", {"a.json": '{"a":' * 300_000}, "deeper than the limit of 32"),
    (
        "Nesting",
        "1,000 aliases, each within the next",
        "a0: &a0 [x]\n" + lines(1000, lambda n: f"a{n + 1}: &a{n + 1} [*a{n}]"),
        "deeper than the limit of 32",
    ),
    ("Values", "a list of 1,000,000", f"[{'0,' * 1_000_000}]", "more than 200000 values"),
    ("Values", "aliases that expand to a billion", LAUGHS, "more than 200000 values"),
    ("Alias cycle", "an alias within its anchor", "&a [*a]", "an alias cannot stand within"),
    ("Include depth", "a chain of 1,000", includes(1000, 1), "deeper than the limit of 16"),
    ("Include cycle", "a ring of 10", includes(9, 1, "- include: 0.yaml"), "cannot include itself"),
    ("Steps", "includes that double 16 times", includes(16, 2), "at most 10000 steps"),
    ("Steps", "16 levels of 100 includes", includes(16, 100), "at most 10000 steps"),
    ("Steps", "60,000 in one file", "- wait: 1f\n" * 60_000, "at most 10000 steps"),
    (
        "Expanded text",
        "a 2 MB file, 65,536 times",
        includes(16, 2, "# padding\n" * 200_000 + "- audit"),
        EXPANDED,
    ),
    ("Expanded text", "a 500 KB alias, 10,000 times", LONG_ALIAS + "- expect: *long\n" * 10_000, EXPANDED),
    ("Expanded text", "7 levels of 100 variables", variables(7, 100), EXPANDED),
    ("Expanded text", "the same, all empty", variables(7, 100, ""), EXPANDED),
    ("Expanded text", "5,000 large patterns", one_step(expecting(*[matching("a{2000}")] * 5000)), EXPANDED),
    ("Variable depth", "a chain of 10,000", variables(10_000, 1), "more than 8 other variables"),
    ("Variable cycle", "two that double each other", variables(1, 2, "${v1}${v1}"), "defined by itself"),
    (
        "Size as sent",
        "a 500 KB alias, 10 times",
        LONG_ALIAS + "- expect: *long\n" * 10,
        "that a game accepts",
    ),
    (
        "Values as sent",
        "50,000 rules, 1,000 at a time",
        f"- &play {json.dumps({'play': {'rules': RULES, 'until': {'gone': 'A'}}})}\n" + "- *play\n" * 49,
        "at most 250000 values",
    ),
    ("Rules", "50,000", json.dumps({"rules": RULES * 50, "steps": ["audit"]}), "at most 1000 rules"),
    ("Selectors at once", "60,000 conditions", one_step(expecting(*[{"gone": "A"}] * 60_000)), TESTS),
    (
        "Ignored errors",
        "100,000, and again in an include",
        {"a.yaml": IGNORING + "steps: [include: b.yaml]", "b.yaml": IGNORING + "steps: [audit]"},
        "at most 1000 entries",
    ),
    ("Path", "1 MB of `*a`", one_step({"click": "*a" * 500_000}), "at most 1024 bytes"),
    ("Pattern", "1 MB", one_step(expecting(matching("a" * MIB))), "at most 1024 bytes"),
    (
        "Pattern",
        "`((a{999}){999}){999}`",
        one_step(expecting(matching("((a{999}){999}){999}"))),
        "size limit",
    ),
]


@pytest.mark.parametrize(("limit", "given", "files", "refusal"), FILES, ids=[case[1] for case in FILES])
def test_a_file_past_a_limit_is_refused(sandbox, cli, limit, given, files, refusal):
    code, errors, seconds, peak = check(sandbox, cli, files)
    row(limit, given, seconds, peak)
    assert code == 2 and refusal in errors and len(errors) < 4000, (code, errors[:4000])


GROWING = {
    "steps": lambda n: lines(10 * n, lambda i: f"- click: {{text: Item {i}}}"),
    "includes": lambda n: {"a.yaml": "- include: b.yaml\n" * n, "b.yaml": "- click: A\n" * 10},
    "variables": lambda n: (
        "vars:\n"
        + lines(10 * n, lambda i: f"  v{i}: Item {i}")
        + "steps:\n"
        + lines(10 * n, lambda i: f"- click: ${{v{i}}}")
    ),
    "aliases": lambda n: lines(5 * n, lambda i: f"- click: &a{i} {{text: Item}}\n- click: *a{i}"),
    "rules": lambda n: json.dumps({"rules": RULES[:n], "steps": ["audit"]}),
    "steps on one line": lambda n: json.dumps([{"click": {"text": "Item"}}] * (10 * n)),
}


@pytest.mark.parametrize("what", GROWING)
def test_loading_grows_no_faster_than_the_work(sandbox, cli, what):
    def cost(size):
        runs = [check(sandbox, cli, GROWING[what](size)) for _ in range(5)]
        assert all(code == 0 for code, *_ in runs), runs[0]
        return min(seconds for _, _, seconds, _ in runs)

    usual, tenfold = cost(100), cost(1000)
    print(
        f"\nTen times the {what} take {tenfold / usual:.1f} times as long to load: {tenfold * 1000:.0f} ms."
    )
    assert tenfold / usual < 15


def memory(process, field):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) << 10


@contextlib.contextmanager
def capped(process, limit, given):
    """Kills the player if it grows past the cap. Mono reserves too much for an rlimit to serve."""
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    before, done = memory(process, "VmRSS"), threading.Event()

    def watch():
        while not done.wait(0.005):
            if memory(process, "VmRSS") - before > PLAYER_BYTES:
                print(f"\n{given}: the player grew by more than {PLAYER_BYTES // MIB} MiB")
                return process.kill()

    watcher = threading.Thread(target=watch)
    watcher.start()
    began = time.monotonic()
    try:
        yield
    finally:
        seconds = time.monotonic() - began
        done.set()
        watcher.join()
    growth = memory(process, "VmHWM") - before
    row(limit, given, seconds, growth)
    assert seconds < SECONDS and growth < PLAYER_BYTES


class Game(Port):
    def __init__(self, sandbox, player):
        self.process = sandbox.start(player, "-logFile", "/dev/null", env={"STATEBRIDGE_PORT": "0"})
        self.discovery = discover(sandbox, self.process)
        super().__init__(self.discovery)

    def past(self, limit, given):
        return capped(self.process, limit, given)

    def first_error(self, text, count=1):
        for _ in range(count):
            self.socket.send(text)
        while "error" not in (reply := json.loads(self.socket.recv(PATIENCE))):
            assert count > 1, str(reply)[:400]
        return reply["error"]["message"]


@pytest.fixture
def game(sandbox, build_player):
    with Game(sandbox, build_player("port", flags=PROFILE_FLAGS)) as game:
        game.do(expect={"clickable": "Open"})
        yield game
    with Port(game.discovery) as port:
        port.do(click="Pad")
        port.do(expect={"log": "pad clicked"})


def request(method, params, id=1):
    message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    return json.dumps(message, separators=(",", ":"))


def running(**scenario):
    return request("run", {"scenario": {"steps": ["audit"]} | scenario})


def calling(args):
    return request("do", {"call": {"command": "frame", "args": "ARGS"}}).replace('"ARGS"', args)


GROUPS = "()" * 150 + "a{1000}"
REQUESTS = [
    ("Nesting", "JSON 2,000,000 deep", calling("[" * 2_000_000 + "]" * 2_000_000), "more than 48 deep"),
    ("Nesting", "`not` 49 deep", request("do", {"expect": nested(49, "not", {"gone": "A"})}), "48 deep"),
    ("Values", "2,000,000 numbers", calling(f"[{'0,' * 2_000_000}0]"), "at most 250000 values"),
    ("Values", "500,000 maps", calling("[" + '{"a":0},' * 500_000 + "0]"), "at most 250000 values"),
    ("Request id", "4 MB", request("info", {}, id="x" * 4_000_000), "at most 1024 bytes"),
    ("Steps", "100,000", running(steps=["audit"] * 100_000), "at most 10000 steps"),
    ("Rules", "100,000", running(rules=RULES * 100), "at most 1000 rules"),
    (
        "Rules",
        "100,000 in one step",
        request("do", {"play": {"rules": RULES * 100, "until": {"gone": "A"}}}),
        "at most 1000 rules",
    ),
    ("Selectors at once", "120,000 conditions", request("do", expecting(*[{"gone": "*"}] * 120_000)), TESTS),
    ("Selectors at once", "one that doubles 16 times", request("find", {"selector": relatives(16)}), TESTS),
    (
        "Selectors at once",
        "1,000 rules of 100 conditions",
        running(rules=[{"click": "A", "when": {"all": [{"gone": "*"}] * 100}}] * 1000),
        TESTS,
    ),
    ("Path", "4 MB of `*a`", request("find", {"selector": "*a" * 2_000_000}), "at most 1024 bytes"),
    ("Pattern", "4 MB", request("do", expecting(matching("a" * 4_000_000))), "at most 1024 bytes"),
    ("Pattern", "`((a{999}){999}){999}`", request("do", expecting(matching("((a{999}){999}){999}"))), "size"),
    ("Pattern", "`((){4000000000}){99}`", request("do", expecting(matching("((){4000000000}){99}"))), "size"),
    ("Pattern", "1,000 of 150 groups", request("do", expecting(*[matching(GROUPS)] * 1000)), "many groups"),
    (
        "Patterns",
        "50,000",
        request("do", expecting(*[matching("a{2000}")] * 50_000)),
        "at most 1024 patterns",
    ),
    ("Tag", "4 MB", request("find", {"selector": {"tag": "x" * 4_000_000}}), "at most 256 bytes"),
    ("Typed text", "4 MB", request("do", {"type": {"into": "A", "text": "x" * 4_000_000}}), "at most 16384"),
    ("Ignored errors", "200,000", request("configure", {"ignore_logs": ["x"] * 200_000}), "1000 entries"),
    ("Secret", "4 MB", request("configure", {"secrets": ["x" * 4_000_000]}), "at most 16384 bytes"),
    (
        "Secrets",
        "200,000, each with the first in it",
        request("configure", {"secrets": ["zq", *(f"zq{n}" for n in range(200_000))]}),
        "at most 256 secrets",
    ),
]


@pytest.mark.parametrize(("limit", "given", "text", "refusal"), REQUESTS, ids=[case[1] for case in REQUESTS])
def test_a_request_past_a_limit_is_refused(game, limit, given, text, refusal):
    with game.past(limit, given):
        assert refusal in game.first_error(text)


@pytest.mark.parametrize("parts", [1, 64])
def test_a_message_past_the_limit_is_told_why_it_is_cut_off(game, parts):
    message = [" " * (32 * MIB // parts)] * parts
    with (
        game.past("Message size", "32 MiB, " + ("whole" if parts == 1 else "in parts")),
        pytest.raises(ConnectionClosed) as closed,
    ):
        game.socket.send(message if parts > 1 else message[0])
        game.socket.recv(PATIENCE)
    assert "at most 4194304 bytes" in str(closed.value.rcvd)


WAITING = [
    ("Waiting requests", "1,000 steps", {"wait": "1f"}, 1000, "64 requests of this client"),
    ("Waiting bytes", "12 steps of 1,000 patterns", expecting(*[matching("a{2000}")] * 1000), 12, "6 MiB"),
    (
        "Waiting bytes",
        "12 steps of 1 MB of paths",
        expecting(*[{"gone": "a/" * 500 + "a"}] * 1000),
        12,
        "6 MiB",
    ),
]


@pytest.mark.parametrize(
    ("limit", "given", "step", "count", "refusal"), WAITING, ids=[case[1] for case in WAITING]
)
def test_requests_wait_only_up_to_a_limit(game, limit, given, step, count, refusal):
    game.send("do", {"wait": "1h"})
    with game.past(limit, given):
        assert refusal in game.first_error(request("do", step), count)


def test_clients_past_the_limit_are_refused(game):
    admitted = 1
    with contextlib.ExitStack() as stack:
        with game.past("Connections", "129"), pytest.raises(InvalidStatus) as refused:
            for _ in range(200):
                stack.enter_context(Port(game.discovery))
                admitted += 1
        assert (admitted, refused.value.response.status_code) == (128, 503)
        assert b"too many clients" in refused.value.response.body
        game.do(click="Pad")


@pytest.mark.parametrize(("method", "each", "most"), [("info", 60, 32), ("snapshot", 8, 2)])
def test_a_frame_takes_in_only_so_many_requests(game, method, each, most):
    """They pile up during one long frame. How many frames their answers span shows how many each took."""
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(Port(game.discovery)) for _ in range(4)]
        with game.past("Requests a frame", f"{4 * each} `{method}` at once"):
            game.send("do", {"call": {"command": "hang", "args": [300]}})
            first = ports[0].call("info")["frame"]
            sent = [(port, port.send(method)) for port in ports for _ in range(each)]
            assert all("result" in port.reply(id) for port, id in sent)
            frames = ports[0].call("info")["frame"] - first
    assert frames >= len(sent) / most


def test_the_log_keeps_only_its_end_and_says_so(game):
    with game.past("Log lines", "100,000 from 4 threads"):
        game.command("flood", 4, 25_000, False)
        logs = game.call("logs")
    assert len(logs["entries"]) == 4096 and logs["dropped"] == logs["last"] - 4096 > 95_000
    with game.past("Log line", "4 MB"):
        game.command("log", "x" * 4_000_000)
        (line,) = game.call("logs", {"since": logs["last"]})["entries"]
    assert line["message"] == "x" * 8192


def test_a_client_that_asks_and_never_reads_is_held_back(game):
    game.command("flood", 1, 4096, False)
    with Port(game.discovery, max_queue=1, close_timeout=0) as deaf:
        with game.past("Unread messages", "500 replies of 1 MB"):
            sent = [deaf.send("logs") for _ in range(500)]
            game.do(wait="2s real")
        assert len(deaf.reply(sent[20])["result"]["entries"]) == 4096


ENDLESS = [
    ("8,000 objects looked at 1,000 times", {"count": {"of": {"path": "Prop*", "enabled": False}, "min": 1}}),
    ("10,000 objects tried 5,000 times", {"visible": {"path": "*", "within": "Nowhere"}}),
    ("1,000 large patterns on 500 labels", {"visible": {"text": {"matches": "(?:(?:a?){30}){20}b"}}}),
    ("1,000 medium patterns on the same", {"visible": {"text": {"matches": "(?:a?){100}b"}}}),
]


@pytest.mark.parametrize(("given", "condition"), ENDLESS, ids=[case[0] for case in ENDLESS])
def test_the_work_of_one_frame_is_cut_short(sandbox, build_player, given, condition):
    crowd = Crowd(sandbox, build_player)
    with crowd.connect() as port:
        port.call("find", {"selector": "Prop1"})
        parts = [condition] * (5000 if "5,000" in given else 1000)
        with capped(crowd.process, "Work in one frame", given):
            result = port.call("do", {"expect": {"any": parts}, "timeout": "1m"})
        assert result["status"] == "unverified" and "or as much other work" in result["message"]
        port.do(click="Card1/Buy")


def test_a_name_of_any_length_is_only_absent(sandbox, build_player):
    crowd = Crowd(sandbox, build_player)
    with crowd.connect() as port, capped(crowd.process, "None: answered", "a name of 4 MB among 10,000"):
        assert port.call("find", {"selector": {"name": "x" * 4_000_000}})["matches"] == []


def test_the_worst_patterns_that_are_allowed_are_quick(sandbox, build_player):
    """Each would take for ever if it were matched by backtracking."""
    process = sandbox.start(build_player("stage", flags=PROFILE_FLAGS), env={"STATEBRIDGE_PORT": "0"})
    tower = stage.text("Label", text="a" * 2000)
    for level in range(200):
        tower = stage.group("a" * 1000, tower, id=f"level {level}")
    with stage.Stage(sandbox) as port:
        port.show(stage.canvas(tower))
        for given, selector in [
            ("500 `*` against 200 names of 1,000", "*a" * 500 + "*b*"),
            ("100 `//` against a tower of 200", "b//" + "a*//" * 100 + "Label"),
            ("`within` 40 deep in the same", nested(40, "within", "b")),
            ("`(a*)*b` against 2,000 letters", {"text": {"matches": "(a*)*b"}}),
            ("`(?:(?:a?){30}){20}b` against the same", {"text": {"matches": "(?:(?:a?){30}){20}b"}}),
        ]:
            with capped(process, "None: answered", given):
                assert port.call("find", {"selector": selector})["matches"] == []
        assert len(port.call("find", {"selector": "a*//" * 100 + "Label"})["matches"]) == 1
