"""The port, as an outside controller meets it."""

import json
import socket
import stat
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from harness.port import Port, start_game


@pytest.fixture
def game(build_player, sandbox):
    process, discovery = start_game(sandbox, build_player("port"))
    with Port(discovery) as port:
        port.do(expect={"clickable": "Open"})
        yield SimpleNamespace(process=process, discovery=discovery, port=port)


def whole_output(game):
    """A line's absence means something only once a later line has been read."""
    game.port.command("log", "that is all")
    game.process.wait_for("that is all")
    return game.process.output


def test_a_subscriber_sees_a_dialog_appear_and_clicks_it(game):
    with Port(game.discovery) as watcher:
        watcher.call("subscribe", {"topics": ["ui"]})
        first = watcher.next("ui")
        assert first["full"] and first["seq"] == 1
        assert {element["name"] for element in first["added"]} == {"Canvas", "Open", "Pad", "Label"}

        game.port.command("open_later", 0.2)
        change = watcher.next("ui")
        assert not change["full"] and change["seq"] == 2 and change["frame"] > first["frame"]
        (button,) = [element for element in change["added"] if element["role"] == "button"]
        assert (button["path"], button["visible"]) == ("Canvas/Dialog/Ok", True)

        watcher.do(click=button["selector"])
        game.process.wait_for("ok clicked")
        assert button["id"] in watcher.next("ui", lambda params: params["removed"])["removed"]


def test_state_logs_and_runs_are_pushed(game):
    game.port.command("publish", "early", "1")
    with Port(game.discovery) as watcher:
        watcher.call("subscribe", {"topics": ["logs"]})
        assert [entry["message"] for entry in watcher.next("logs")["entries"]] == ["booted"]
        game.port.command("log", "later")
        assert [entry["message"] for entry in watcher.next("logs")["entries"]] == ["later"]

        watcher.call("subscribe", {"topics": ["state", "run"]})
        assert watcher.next("state")["values"] == {"early": "1"}
        game.port.command("publish", "late", "2")
        assert watcher.next("state")["values"] == {"late": "2"}
        result = game.port.run({"wait": "2f"})
        assert watcher.ended(result["run"]) == result == watcher.call("run.status", {"run": result["run"]})


def test_a_button_is_clicked_two_frames_after_it_is_made(game):
    assert game.port.run({"click": "Open"}, {"click": "Ok"})["status"] == "passed"
    assert game.process.wait_for("ok clicked").endswith("after 2 frames")


@pytest.mark.parametrize("step", [1 / 60, 0], ids=["fixed step", "real time"])
def test_a_hold_ends_on_the_first_frame_past_its_span(game, step):
    game.port.command("step", step)
    for scale, halfway in [(0.25, 0), (1, 0), (4, 0), (1, 4), (4, 0.5)]:
        game.port.command("scale", scale, halfway)
        game.port.do(hold={"target": "Pad", "for": "1.2s", "before_release": "mark"})
        held, last_frame, frames_after_mark = game.port.command("last_hold")
        assert held - last_frame < 1.2 <= held + 1e-4, (scale, halfway)
        assert frames_after_mark == 0


def test_a_span_that_cannot_pass_fails_and_lets_go(game):
    game.port.command("scale", 0, 0)
    result = game.port.call("do", {"hold": {"target": "Pad", "for": "1s"}, "timeout": "200ms"})
    assert (result["status"], result["cause"]) == ("failed", "timeout") and "timeScale at 0" in result[
        "message"
    ]
    game.process.wait_for("pad up")
    assert "pad clicked" not in whole_output(game)


def test_a_bad_request_gets_an_error_and_the_game_plays_on(game):
    for text, code in [
        ("{", -32700),
        ("[]", -32600),
        ('{"id": null, "method": "info"}', -32600),
        ("[" * 5000, -32700),
    ]:
        game.port.socket.send(text)
        assert game.port.reply(None)["error"]["code"] == code
    deep = {"visible": "Open"}
    for _ in range(60):
        deep = {"not": deep}
    for method, params, code, words in [
        ("dance", {}, -32601, "use one of info"),
        ("do", {"clik": "Open"}, -32602, "unknown field `clik`"),
        ("do", {"wait": 5}, -32602, "needs a unit"),
        ("do", {"expect": deep}, -32602, "nested"),
        ("do", {"expect": {"visible": {"text": {"matches": "(a{999}){999}"}}}}, -32602, "regular expression"),
        ("do", {"restart": "kill"}, -32602, "statebridge run"),
        ("run", {"scenario": {"steps": []}}, -32602, "no steps"),
        ("run", {"scenario": {"steps": [{"wait": "1f"}], "saves": {"reset": ["a"]}}}, -32602, "running game"),
        ("run.status", {"run": 999}, -32602, "no run 999"),
        ("subscribe", {"topics": ["weather"]}, -32602, "weather"),
    ]:
        error = game.port.error(method, params)
        assert error["code"] == code and words in error["message"], error
    game.port.do(click="Pad")
    game.process.wait_for("pad clicked")


def test_a_message_past_the_limit_ends_only_its_connection(game):
    with Port(game.discovery) as other, pytest.raises(ConnectionClosed):
        other.call("find", {"selector": "x" * (5 << 20)})
    assert game.port.call("info")["frames_running"]


def test_only_a_local_program_with_the_token_gets_in(game, sandbox):
    url, token = game.discovery["url"], game.discovery["token"]
    bearer = {"Authorization": f"Bearer {token}"}

    def status(address=url, **options):
        with socket.create_connection(("127.0.0.1", game.discovery["port"])) as line:
            try:
                with connect(address, sock=line, **options) as admitted:
                    return admitted.response.status_code
            except InvalidStatus as refusal:
                return refusal.response.status_code

    assert status(additional_headers=bearer) == 101
    assert status("ws://localhost/", subprotocols=[f"statebridge.token.{token}"]) == 101
    assert status() == status(additional_headers={"Authorization": f"Bearer {token[:-1]}"}) == 401
    assert status(subprotocols=["statebridge.token."]) == status(f"{url}?token={token}") == 401
    assert status(additional_headers=bearer, origin="null") == 403
    assert status(additional_headers=bearer, origin="http://localhost") == 403
    assert status("ws://localhost.example/", additional_headers=bearer) == 403

    (file,) = (sandbox.bridge_home / "games").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and len(token) == 64 and token not in whole_output(game)
    game.port.call("quit")
    assert game.process.wait() == 0 and not file.exists()


def test_the_port_stays_closed_unless_asked_for(build_player, sandbox):
    process = sandbox.start(build_player("port"))
    process.wait_for("booted")
    assert process.stop() == 0
    assert not (sandbox.bridge_home / "games").exists() and "StateBridge" not in process.output


def test_a_port_that_is_taken_is_one_warning(game, build_player, sandbox):
    second = sandbox.start(build_player("port"), env={"STATEBRIDGE_PORT": str(game.discovery["port"])})
    second.wait_for("booted")
    assert second.stop() == 0
    assert second.output.count("StateBridge: the port stays closed: cannot listen on 127.0.0.1") == 1


def test_a_cancel_or_a_disconnect_lets_go_and_undoes_turbo(game):
    pacing = game.port.command("pacing")
    holding = {"scenario": {"steps": [{"hold": {"target": "Pad", "for": "1h real"}}]}, "turbo": True}
    for leave in ["cancel", "disconnect"]:
        start = len(game.process.lines)
        with Port(game.discovery) as owner:
            run = owner.call("run", holding)
            game.process.wait_for("pad down", start=start)
            assert f"run {run['run']} of connection" in game.port.error("do", {"click": "Open"})["message"]
            if leave == "cancel":
                assert owner.call("run.cancel", run)["status"] == "unverified"
        game.process.wait_for("pad up", start=start)
        assert game.port.command("pacing") == pacing
        assert game.port.call("run.status", run)["failure"]["cause"] == "cancelled"
    assert "pad clicked" not in whole_output(game)


def test_deadlines_and_info_are_served_while_frames_stand_still(game):
    result = game.port.call("do", {"call": {"command": "hang", "args": 5000}, "timeout": "1s"})
    assert (result["status"], result["cause"]) == ("unverified", "no_frames")
    assert not game.port.call("info")["frames_running"]
    assert game.port.call("logs")["entries"][0]["message"] == "booted"
    game.port.do(click="Pad")
    assert game.port.call("info")["frames_running"]


def test_an_exception_inside_the_bridge_is_unverified_and_the_game_plays_on(game):
    result = game.port.run({"call": {"command": "break_bridge", "args": True}}, {"wait": "1h"})
    assert (result["status"], result["failure"]["cause"]) == ("unverified", "bridge")
    assert "this label is broken" in result["failure"]["message"]
    frame = game.port.call("info")["frame"]
    while game.port.call("info")["frame"] == frame:
        assert game.process.running


def test_errors_count_from_boot_and_against_one_run_only(game):
    assert game.port.call("do", {"call": {"command": "fail", "args": "early"}})["cause"] == "error_log"
    result = game.port.run({"wait": "1f"})
    assert (result["status"], result["errors"]) == ("failed", 1) and "early" in result["failure"]["message"]
    assert game.port.run({"wait": "1f"})["status"] == "passed"

    failing = {"call": {"command": "fail", "args": "known"}}
    assert game.port.run(failing, logs={"ignore": ["know"]})["status"] == "passed"
    stopped = game.port.run(failing, {"click": "Pad"}, logs={"stop": True})
    assert [step["status"] for step in stopped["steps"]] == ["failed", "unverified"]


def test_a_flood_of_logs_neither_hides_an_error_nor_passes_unchecked(game):
    lines, errors = ({"call": {"command": "flood", "args": [4, 1500, kind]}} for kind in (False, True))
    result = game.port.run({"call": {"command": "fail", "args": "needle"}}, lines)
    assert (
        result["status"] == "failed"
        and result["logs"][0]["message"] == "needle"
        and result["logs_dropped"] > 0
    )
    assert game.port.run(lines, {"expect": {"not": {"log": "needle"}}})["failure"]["cause"] == "lost_logs"
    result = game.port.run(errors, logs={"ignore": ["flood"]})
    assert (result["status"], result["failure"]["cause"]) == ("unverified", "lost_logs")


def test_a_client_that_stops_reading_is_told_and_gets_a_new_picture(game):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.connect(("127.0.0.1", game.discovery["port"]))
    with Port(game.discovery, sock=line, max_queue=1) as slow:
        slow.call("subscribe", {"topics": ["state"]})
        for turn in range(24):
            game.port.command("publish", "big", f"{turn:02}" * 250_000)
        assert slow.next("lagged")["missed"] > 0
        picture = slow.next("state")
        assert picture["full"] and picture["values"]["big"].startswith("23")


def test_reads_describe_the_game(game):
    info = game.port.call("info")
    assert (info["product"], info["platform"], info["pid"]) == ("Product", "LinuxPlayer", game.process.pid)
    assert 0 < info["frame"] < game.port.command("frame")

    snapshot = game.port.call("snapshot", {"clickable": True})
    assert (snapshot["screen"], snapshot["scenes"]) == ([1280, 720], ["Boot"])
    assert [(it["name"], it.get("clickable")) for it in snapshot["elements"]] == [
        ("Canvas", None),
        ("Open", True),
        ("Pad", True),
        ("Label", None),
    ]
    (pad,) = game.port.call("find", {"selector": "/Canvas/P*"})["matches"]
    assert pad["rect"] == pytest.approx(
        {"x": 890 / 1280, "y": 310 / 720, "width": 100 / 1280, "height": 100 / 720}, abs=1e-3
    )
    assert game.port.call("find", {"selector": "Opne"})["message"] == "Opne is absent; near names: Open"

    schema = game.port.call("schema")
    assert schema["commands"]["hang"]["required"] == ["milliseconds"] and "scroll_to" in json.dumps(
        schema["$defs"]
    )
