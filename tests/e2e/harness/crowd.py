"""A crowded scene that measures what the bridge costs it."""

import json
import re
from pathlib import Path

from harness.build import PROFILE_FLAGS
from harness.port import Port, discover

# Twenty rules, none of which can fire: their targets are absent, or there but disabled.
RULES = [
    *({"click": f"Dialog{n}(Clone)//Close"} for n in range(8)),
    *({"click": {"text": f"Claim {n}"}} for n in range(4)),
    *({"click": f"Popup{n}*"} for n in range(2)),
    *({"click": {"name": "Buy", "within": {"name": "Row", "has": {"text": f"Sword {n}"}}}} for n in range(2)),
    *({"click": f"Card{n}00/Buy"} for n in (1, 2)),
    {"click": {"tag": "Chest"}},
    {"click": "Card7/Buy", "when": {"state": {"offer": True}}},
]

TITLE = "/Canvas/Card7/Title"
# Each with the most engine calls that it may take.
REQUESTS = {
    "`get` by a path from a root": (
        "do",
        {"get": {"target": TITLE, "component": "Text", "member": "text"}},
        5_000,
    ),
    "`find` by such a path, with its raycast": ("find", {"selector": "/Canvas/Card7/Buy"}, 11_000),
    "`gone` of a name that never existed": ("do", {"expect": {"gone": "Nowhere"}}, 35_000),
    "`click` by a path from a root": ("do", {"click": "/Canvas/Card7/Buy"}, 25_000),
    "`click` by any other path": ("do", {"click": "Card7/Buy"}, 25_000),
}

# Long enough for the sweep to have met every object of the largest scene.
WARM_UP_FRAMES = 1000


class Crowd:
    def __init__(self, sandbox, build_player, *arguments, **settings):
        env = {f"CROWD_{name.upper()}": str(value) for name, value in settings.items()}
        player = build_player("crowd", flags=PROFILE_FLAGS)
        self.process = sandbox.start(player, *arguments, env=env | {"STATEBRIDGE_PORT": "0"})
        self.discovery = discover(sandbox, self.process)
        self._window = sandbox.folder / "window.json"

    def connect(self):
        return Port(self.discovery)

    def command(self, name, *args):
        with self.connect() as port:
            return port.command(name, *args)

    def measure(self, frames, skip=200):
        """Lists of each frame's `calls`, `bytes`, `nanoseconds` and `pace`, with this client gone."""
        start = len(self.process.lines)
        self.command("measure", skip, frames)
        self.process.wait_for(re.compile("^measured$"), start=start, timeout=600)
        return json.loads(self._window.read_text())

    def measure_play(self, frames, rules=RULES, skip=WARM_UP_FRAMES):
        """The same, while a `play` step has these rules."""
        play = {"rules": rules, "until": {"state": {"measuring": False}}, "stall": "1h"}
        with self.connect() as port:
            result = port.run(
                {"call": {"command": "measure", "args": [skip, frames]}}, {"play": play}, timeout="1h"
            )
        assert result["status"] == "passed", result["failure"]
        return json.loads(self._window.read_text())

    def measure_alone(self, method, params):
        """The result of a request that comes after idle frames, and the frames that served it."""
        with self.connect() as port:
            start = len(self.process.lines)
            port.command("measure", 3, 100_000)
            self.process.wait_for(re.compile("^measuring$"), start=start)
            result = port.call(method, params)
            return port.ended(result["run"]) if method == "run" else result, self.end_window(start)

    def end_window(self, start=0):
        """By a file, since a request would count."""
        self._window.with_name("end-window").touch()
        self.process.wait_for(re.compile("^measured$"), start=start)
        return json.loads(self._window.read_text())

    def resident_bytes(self):
        """Without mapped files, which the system drops and reads again as it likes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) << 10

    def bridge_threads(self):
        names = (task.read_text() for task in Path(f"/proc/{self.process.pid}/task").glob("*/comm"))
        return sum(name.startswith("statebridge") for name in names)
