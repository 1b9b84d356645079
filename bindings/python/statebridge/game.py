"""Steps, runs, reads and subscriptions."""

import base64
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from statebridge.connection import Connection
from statebridge.errors import Error, NotPassed
from statebridge.types import (
    Condition,
    Found,
    Info,
    InputRoute,
    LogLevel,
    Logs,
    Notification,
    RunResult,
    Scenario,
    Selector,
    Snapshot,
    Step,
    StepResult,
    Topic,
)

# After this many seconds without news of a run the game is asked, in case it dropped the run's end.
_QUIET = 2.0


class Game:
    """One connection to a game, for one thread at a time. Spans are text, as in scenarios: "1.5s", "10f"."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._connection = Connection(url, token)
        self._topics: Sequence[Topic] = ()
        self._defaults: dict[str, Any] = {}

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The game cancels what it was doing for this connection, and plays on."""
        self._connection.close()

    def request(self, method: str, params: object = None) -> Any:
        """Calls any method of the port."""
        return self._connection.call(method, params)

    def configure(
        self, *, input: InputRoute = "events", ignore_logs: Sequence[str] = (), secrets: Sequence[str] = ()
    ) -> None:
        """Sets how later steps behave, and runs that have no `input` or `logs` of their own."""
        self.request("configure", {"input": input, "ignore_logs": ignore_logs, "secrets": secrets})
        self._defaults = {"input": input, "logs": {"ignore": ignore_logs}}

    def do(self, step: Step, *, timeout: str | None = None, check: bool = True) -> StepResult:
        """Performs any step. With `check`, one that neither passes nor is skipped raises `NotPassed`."""
        __tracebackhide__ = True
        params = {step: None} if isinstance(step, str) else dict(step)
        result: StepResult = self.request("do", params | ({"timeout": timeout} if timeout else {}))
        if check and result["status"] not in ("passed", "skipped"):
            raise NotPassed(result)
        return result

    def click(self, target: Selector, *, timeout: str | None = None) -> StepResult:
        return self.do({"click": target}, timeout=timeout)

    def hold(self, target: Selector, span: str, *, timeout: str | None = None) -> StepResult:
        return self.do({"hold": {"target": target, "for": span}}, timeout=timeout)

    def drag(self, start: Selector, end: Selector, *, timeout: str | None = None) -> StepResult:
        return self.do({"drag": {"from": start, "to": end}}, timeout=timeout)

    def type(
        self, into: Selector, text: str, *, submit: bool = False, timeout: str | None = None
    ) -> StepResult:
        return self.do({"type": {"into": into, "text": text, "submit": submit}}, timeout=timeout)

    def expect(self, condition: Condition, *, timeout: str | None = None) -> StepResult:
        return self.do({"expect": condition}, timeout=timeout)

    def call(self, command: str, *args: object, timeout: str | None = None) -> Any:
        """Calls a game command, and returns its value."""
        return self.do({"call": {"command": command, "args": args}}, timeout=timeout).get("value")

    def run(self, scenario: Scenario, *, turbo: bool = False, check: bool = True) -> RunResult:
        """Plays a scenario to its end. With `check`, one that does not pass raises `NotPassed`."""
        __tracebackhide__ = True
        run = self.start(scenario, turbo=turbo)
        try:
            result = self.wait(run)
        except BaseException:
            with suppress(Error):
                self.cancel(run)
            raise
        if check and result["status"] != "passed":
            raise NotPassed(result)
        return result

    def start(self, scenario: Scenario, *, turbo: bool = False) -> int:
        """Starts a run, and returns its id at once."""
        return int(self.request("run", {"scenario": self._defaults | dict(scenario), "turbo": turbo})["run"])

    def status(self, run: int) -> RunResult:
        return cast(RunResult, self.request("run.status", {"run": run}))

    def cancel(self, run: int) -> RunResult:
        return cast(RunResult, self.request("run.cancel", {"run": run}))

    def wait(self, run: int) -> RunResult:
        """The result of a run, once it has ended."""
        queue = self._connection.notifications
        while (result := self.status(run))["status"] == "running":
            deadline = time.monotonic() + _QUIET
            ended = any(_ends(notification, run) for notification in queue)
            while not ended and self._connection.wait(deadline - time.monotonic()):
                ended = _ends(queue[-1], run)
        return result

    def info(self) -> Info:
        return cast(Info, self.request("info"))

    def snapshot(self, *, clickable: bool = False) -> Snapshot:
        return cast(Snapshot, self.request("snapshot", {"clickable": clickable}))

    def find(self, selector: Selector, *, limit: int = 50) -> Found:
        return cast(Found, self.request("find", {"selector": selector, "limit": limit}))

    def logs(self, *, since: int = 0, level: LogLevel = "info") -> Logs:
        return cast(Logs, self.request("logs", {"since": since, "level": level}))

    def screenshot(self) -> bytes:
        """The screen as a PNG."""
        picture = self.request("screenshot")
        if "error" in picture:
            raise Error(picture["error"])
        return base64.b64decode(picture["png"])

    def subscribe(self, *topics: Topic) -> None:
        """Replaces the topics. Notifications queue up until `next` takes them."""
        self._connection.notifications.clear()
        self.request("subscribe", {"topics": topics})
        self._topics = topics

    def next(self, method: str | None = None, *, timeout: float = 10) -> Notification:
        """Takes the oldest notification of this method, or of any, or raises `TimeoutError`."""
        queue, deadline = self._connection.notifications, time.monotonic() + timeout
        index = 0
        while index < len(queue) or self._connection.wait(deadline - time.monotonic()):
            notification = queue[index]
            if method in (None, notification["method"]):
                del queue[index]
                return notification
            index += 1
            if index == len(queue) and time.monotonic() > deadline:
                break
        topics = ", ".join(self._topics) or "nothing"
        raise TimeoutError(f"no notification came within {timeout} s; subscribed to {topics}")


def _ends(notification: Notification, run: int) -> bool:
    params = notification["params"]
    return notification["method"] == "run" and (params["run"], params["event"]) == (run, "ended")
