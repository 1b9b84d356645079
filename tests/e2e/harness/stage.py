"""Describes scenes for the game in `tests/games/stage`, plays steps in them, and asks what the game received.

A setting is `Component_member=value`, one of `ALIASES`, or a word of `Settings.cs`. Places are in pixels from
the middle of the parent, upwards. An object is known by its `id`, which is its name unless it is given.
"""

import contextlib
import json

from websockets.sync.client import connect

from harness.process import PATIENCE

ALIASES = {
    "at": "Transform.localPosition",
    "scale": "Transform.localScale",
    "turn": "Transform.localEulerAngles",
    "size": "RectTransform.sizeDelta",
    "pivot": "RectTransform.pivot",
    "text": "Text.text",
    "alpha": "CanvasGroup.alpha",
}
FULL_SCREEN = (1280, 720)
# How long a step that must fail is given.
BRIEFLY = "8f"


def change(id, kind="", **settings):
    def spelled(value):
        return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)

    def key(word):
        return ALIASES.get(word) or (".".join(word.rsplit("_", 1)) if word[0].isupper() else word)

    settings = [{"key": key(word), "value": spelled(value)} for word, value in settings.items()]
    return [{"id": id, "kind": kind, "settings": settings, "on": "", "delay": 0}]


def game(**settings):
    """Changes the game as a whole. An unknown word is published."""
    return change("", **settings)


def thing(kind, name, *children, id=None, **settings):
    id = id or name
    edits = change(id, kind, name=name, **settings)
    for child in children:
        child[0]["settings"].insert(1, {"key": "parent", "value": id})
        edits += child
    return edits


def maker(kind):
    return lambda name, *children, **settings: thing(kind, name, *children, **settings)


button, group, image, text = map(maker, ["button", "group", "image", "text"])


def canvas(*children, name="Canvas", **settings):
    return thing("canvas", name, *children, **settings)


def camera(**settings):
    return thing("camera", "Camera", tag="MainCamera", at=(0, 0, -10), **settings)


def scroll_view(name, *rows, length=0, size=(300, 400), **settings):
    """A vertical list whose content is `NAME content`. Rows hang from its top, so their `at` is negative."""
    top = {"pivot": (0.5, 1), "at": (0, size[1] / 2)}
    content = group(f"{name} content", *rows, size=(size[0], length), **top, **settings)
    view = image(name, content, size=size, add="RectMask2D")
    return view + change(name, ScrollRect_content=f"{name} content", ScrollRect_horizontal=False)


def rows(count):
    return [button(f"Row {n}", at=(0, -20 - 40 * n), size=(300, 40), label=f"Item {n}") for n in range(count)]


def on(event, *edits):
    """Edits that the game makes each time it records this event."""
    return [edit | {"on": event} for edit in sum(edits, [])]


def after(frames, *edits):
    return [edit | {"delay": frames} for edit in sum(edits, [])]


def edit(*edits):
    """The step that has the game make these edits."""
    return call("edit", json.dumps({"edits": sum(edits, [])}, ensure_ascii=False))


def call(command, *args):
    return {"call": {"command": command, "args": list(args)}}


class Stage:
    """A connection to the stage game. `heard` has every message that came over it."""

    def __init__(self, sandbox):
        [discovery] = [json.loads(file.read_text()) for file in sandbox.bridge_home.rglob("*.json")]
        self.sandbox = sandbox
        self.heard = []
        self._exit = contextlib.ExitStack()
        headers = {"Authorization": f"Bearer {discovery['token']}"}
        url = f"ws://127.0.0.1:{discovery['port']}"
        options = {"additional_headers": headers, "max_size": None, "max_queue": None, "proxy": None}
        self._socket = self._exit.enter_context(connect(url, **options))

    def close(self):
        self._exit.close()

    def until(self, wanted):
        while True:
            self.heard.append(json.loads(self._socket.recv(PATIENCE)))
            if wanted(self.heard[-1]):
                return self.heard[-1]

    def request(self, method, **params):
        self._socket.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
        answer = self.until(lambda message: "id" in message)
        assert "result" in answer, answer
        return answer["result"]

    def run(self, *steps, **scenario):
        run = self.request("run", scenario={"steps": steps, **scenario})["run"]
        ended = {"run": run, "event": "ended"}.items()
        return self.until(lambda message: ended <= message.get("params", {}).items())["params"]["result"]

    def passes(self, *steps, **scenario):
        """Returns the result of the last step."""
        result = self.run(*steps, **scenario)
        assert result["status"] == "passed", result["failure"]
        return result["steps"][-1]

    def fails(self, *steps, **scenario):
        """Returns the cause and the message of the last step, which gets little time unless it asks for more."""
        result = self.run(*steps[:-1], {"timeout": BRIEFLY} | steps[-1], **scenario)
        assert result["status"] == "failed", result.get("failure")
        assert result["failure"]["step"] == len(steps) - 1, result["failure"]
        return result["failure"]["cause"], result["failure"]["message"].removeprefix(f"after {BRIEFLY}, ")

    def show(self, *edits, module="standalone_module"):
        """Replaces the scene with this one, and an object named `EventSystem`."""
        events = thing(module, "EventSystem") if module else []
        self.passes(call("clear"), edit(events, *edits))

    def journal(self):
        """What the game received since it was last asked: `what`, `frame`, `time`, `x` and `y` of each."""
        return json.loads(self.passes(call("received"))["value"])["events"]

    def received(self):
        return [event["what"] for event in self.journal()]

    def read(self, id, member):
        return self.passes(call("read", id, member))["value"]
