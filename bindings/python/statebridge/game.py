"""Steps, runs, reads and subscriptions."""

import base64
import os
import sys
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import Any, cast

from statebridge.baselines import Baselines
from statebridge.cli import StrPath, as_argument, run_cli
from statebridge.connection import Connection
from statebridge.defaults import Defaults, read_defaults
from statebridge.errors import Error, NoGame, NotPassed, Refused
from statebridge.host import Host, source_in
from statebridge.locator import Locator
from statebridge.types import (
    Condition,
    Found,
    Info,
    InputRoute,
    LogEntry,
    LogLevel,
    LogMatch,
    Logs,
    Notification,
    Restart,
    Rule,
    RunResult,
    Scenario,
    Selector,
    Snapshot,
    Step,
    StepResult,
    Topic,
)

# After this many seconds without an event of a run the game is asked, in case it dropped the run's end.
_QUIET = 2.0
# Errors count for this many seconds after the last step.
_FINAL_WAIT = 0.5


class Game:
    """One connection to a game, for one thread at a time. Spans are text, as in scenarios: "1.5s", "10f"."""

    def __init__(
        self, url: str, token: str, defaults: Defaults | None = None, host: Host | None = None
    ) -> None:
        self.url = url
        self.baselines = Baselines()
        self._token = token
        self._connection = Connection(url, token)
        self._topics: Sequence[Topic] = ()
        self._defaults = defaults or Defaults()
        self._host = host
        self._input: InputRoute = "events"
        self._turbo = False
        self._ignore_logs: list[LogMatch] = []
        self._secrets = list(self._defaults.secrets)
        self._last_step = 0.0
        self._last_run: int | None = None
        self._left = False
        # In a game from `connect`: the newest log line by then, and the frames of steps that an error failed.
        self._joined_at: int | None = None
        self._reported_frames: list[range] = []

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The game cancels what it was doing for this connection, and plays on."""
        self._left = True
        self._connection.close()

    def request(self, method: str, params: object = None) -> Any:
        """Calls any method of the port."""
        self._left |= method == "quit"
        return self._connection.call(method, params)

    def configure(
        self,
        *,
        input: InputRoute | None = None,
        ignore_logs: Sequence[LogMatch] | None = None,
        secrets: Sequence[str] = (),
        turbo: bool | None = None,
    ) -> None:
        """Sets how later steps behave, and runs that have no `input`, `logs` or `turbo` of their own.

        What is not given stays. So do earlier secrets, and the ignored logs that a launched game began with.
        """
        if isinstance(ignore_logs, str) or isinstance(secrets, str):
            raise Error("`ignore_logs` and `secrets` are lists of texts")
        route, hidden = input or self._input, [*self._secrets, *secrets]
        ignored = self._ignore_logs if ignore_logs is None else list(ignore_logs)
        is_fast = self._turbo if turbo is None else turbo
        settings = {
            "input": route,
            "ignore_logs": self._defaults.ignore_logs + ignored,
            "secrets": hidden,
            "turbo": is_fast,
            "rules": self._defaults.rules,
            "numbers": self._defaults.shared.get("numbers"),
            # A rule that fired as the game was launched must not fire again on the same popup.
            "continues": self._host is not None,
        }
        self.request("configure", settings)
        self._input, self._ignore_logs, self._secrets, self._turbo = route, ignored, hidden, is_fast

    def use_defaults(self, folder: StrPath = ".") -> None:
        """Gives a game from `connect` the rules and other defaults of the nearest `statebridge.yaml`."""
        found = run_cli(self.baselines.cli, ["defaults", os.path.abspath(folder)])
        self._defaults = read_defaults(found["defaults"], os.environ, os.path.abspath(folder))
        self.configure(input=found["input"], secrets=self._defaults.secrets)

    def add_rule(self, rule: Rule) -> None:
        """It fires from now on: during steps and runs, and between them. It replaces one of its name."""
        others = [it for it in self._defaults.rules if "name" not in rule or it.get("name") != rule["name"]]
        self._set_rules([dict(rule), *others])

    def remove_rule(self, name: str) -> None:
        names = [it["name"] for it in self._defaults.rules if "name" in it]
        if name not in names:
            raise Error(f"there is no rule named {name!r}; the rules are {names}")
        self._set_rules([it for it in self._defaults.rules if it.get("name") != name])

    def _set_rules(self, rules: list[dict[str, Any]]) -> None:
        earlier, self._defaults.rules = self._defaults.rules, rules
        try:
            self.configure()
        except Refused:
            self._defaults.rules = earlier
            raise

    def locator(self, selector: Selector) -> Locator:
        return Locator(self, selector)

    def use(self, name: str, /, **vars: object) -> Locator:
        """The selector of this name in `statebridge.yaml`, with these variables."""
        written = as_argument({"use": name} | ({"vars": vars} if vars else {}))
        found = run_cli(self.baselines.cli, ["defaults", self._defaults.folder, f"--selector={written}"])
        return Locator(self, found["selector"])

    def do(self, step: Step, *, timeout: str | None = None, check: bool = True) -> StepResult:
        """Performs any step. With `check`, one that neither passes nor is skipped raises `NotPassed`."""
        __tracebackhide__ = True
        return self._perform(step, timeout, check=check)

    def _perform(
        self, step: Step, timeout: str | None, *, check: bool = True, reports_pass: bool = True
    ) -> StepResult:
        __tracebackhide__ = True
        params: dict[str, Any] = {step: None} if isinstance(step, str) else dict(step)
        params |= {"timeout": timeout} if timeout else {}
        if "restart" in params:
            return self.run({"steps": [cast(Step, params)]}, check=check)["steps"][0]
        params = self._defaults.shared | params
        result: StepResult = (
            self.baselines.compare(params, self.url, self._token)
            if "looks_like" in params
            else self.request("do", params)
        )
        self._last_step = time.monotonic()
        if reports_pass or result["status"] != "passed":
            times = {key: value for key, value in result.items() if key in ("started", "ended")}
            self._report(
                times | {"steps": [result | {"performed": []}], "actions": result.get("performed", [])}
            )
        if result.get("cause") == "error_log" and "started" in result and "ended" in result:
            self._reported_frames.append(range(result["started"]["frame"], result["ended"]["frame"] + 1))
        if check and result["status"] not in ("passed", "skipped"):
            raise NotPassed(result)
        return result

    def _report(self, run: Mapping[str, Any]) -> None:
        """Adds what was played to the report of a launched game, with the line that asked for it."""
        if self._host:
            source = source_in(traceback.walk_stack(sys._getframe()))
            self._host.tell({"played": {**run, "steps": [{"source": source, **it} for it in run["steps"]]}})

    def click(self, target: Selector, *, timeout: str | None = None) -> StepResult:
        return self.do({"click": target}, timeout=timeout)

    def right_click(self, target: Selector, *, timeout: str | None = None) -> StepResult:
        return self.do({"right_click": target}, timeout=timeout)

    def hover(self, target: Selector, *, timeout: str | None = None) -> StepResult:
        return self.do({"hover": target}, timeout=timeout)

    def key(self, *names: str) -> StepResult:
        """Presses a key, or several together."""
        return self.do({"key": names})

    @contextmanager
    def holding(self, *names: str) -> Iterator[None]:
        """Keeps keys down during a `with` block."""
        self.do({"key_down": names})
        try:
            yield
        finally:
            # What the block raised says more than that the game has gone.
            with suppress(NoGame):
                self.do({"key_up": names}, check=False)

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

    def restart(self, how: Restart = "quit", *, timeout: str | None = None) -> StepResult:
        """Ends a launched game and starts it again with the same saves. This object stays its connection."""
        __tracebackhide__ = True
        return self.do({"restart": how}, timeout=timeout)

    def run(self, scenario: Scenario, *, turbo: bool | None = None, check: bool = True) -> RunResult:
        """Plays a scenario to its end. With `check`, one that does not pass raises `NotPassed`."""
        __tracebackhide__ = True
        steps = [step for step in scenario.get("steps", ()) if not isinstance(step, str)]
        if self._host and any("restart" in step or "looks_like" in step for step in steps):
            result = self._play_on_host(self._host, scenario, beside=os.path.abspath(self.baselines.beside))
        else:
            run = self.start(scenario, turbo=turbo)
            try:
                result = self.wait(run)
            except BaseException:
                with suppress(Error):
                    self.cancel(run)
                raise
            self._report(result)
        return _checked(result, check)

    def run_file(
        self, path: StrPath, *, vars: Mapping[str, object] | None = None, check: bool = True
    ) -> RunResult:
        """Plays a scenario file in this game as it is now. In a test, the path is from the test's folder."""
        __tracebackhide__ = True
        file = os.path.abspath(os.path.join(self.baselines.beside, path))
        values = {
            name: str(it).lower() if isinstance(it, bool) else str(it) for name, it in (vars or {}).items()
        }
        if self._host:
            return _checked(self._play_on_host(self._host, {"steps": []}, file=file, vars=values), check)
        # Those from before the connection are not to count against the file.
        self.check_logs()
        with TemporaryDirectory(prefix="statebridge-") as out:
            words = ["run", file, "--as-part", "--quiet", "--retries=0", f"--url={self.url}", f"--out={out}"]
            words += [f"--var={name}={value}" for name, value in values.items()] + ["--turbo"] * self._turbo
            words += ["--update-baselines"] * self.baselines.update
            suite = run_cli(self.baselines.cli, words, env={"STATEBRIDGE_TOKEN": self._token})
        return _checked(suite["scenarios"][0], check)

    def _play_on_host(self, host: Host, scenario: Scenario, **more: object) -> RunResult:
        answer = host.ask({"play": self._with_defaults(scenario), **more})
        self._last_step = time.monotonic()
        if address := answer["restarted"]:
            self._connection.close()
            self.url, self._token, self._last_run = address["url"], address["token"], None
            self._connection = Connection(self.url, self._token)
            self.configure()
            self.subscribe(*self._topics)
        return cast(RunResult, answer["result"])

    def _with_defaults(self, scenario: Scenario) -> dict[str, Any]:
        return self._defaults.under({"input": self._input, "logs": {"ignore": self._ignore_logs}, **scenario})

    def start(self, scenario: Scenario, *, turbo: bool | None = None) -> int:
        """Starts a run, and returns its id at once."""
        params = {"scenario": self._with_defaults(scenario), "turbo": self._turbo if turbo is None else turbo}
        self._last_run = int(self.request("run", params)["run"])
        return self._last_run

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

    def check_logs(self) -> None:
        """Raises `NotPassed` for errors that are not ignored and that no run has reported.

        In a game from `connect`, those from before it and those that have failed a step are left out.
        """
        __tracebackhide__ = True
        if self._left:
            return
        try:
            result = self._run_for_errors()
        except NoGame:
            # Only a game that was launched is known to have crashed.
            if self._joined_at is None:
                raise
            return
        if result["status"] == "passed":
            self._report({**result, "steps": []})
            return
        self._report({**result, "steps": [{**result["steps"][0], "name": "no error logs"}]})
        errors = [
            it for it in result["logs"] if it["level"] not in ("info", "warning") and not it.get("ignored")
        ]
        failure = dict(result["failure"])
        if failure["cause"] == "error_log" and errors:
            errors = [entry for entry in errors if self._answers_for(entry)]
            if not errors:
                return
            failure["message"] = "; ".join(f"the game logged an error: {it['message']}" for it in errors[:3])
        raise NotPassed({**result, "name": "no error logs", "failure": failure})

    def _run_for_errors(self) -> RunResult:
        """A run answers for all errors since the previous one."""
        rest = self._last_step + _FINAL_WAIT - time.monotonic()
        scenario = {
            "logs": self._defaults.logs | {"ignore": self._defaults.ignore_logs + self._ignore_logs},
            "steps": [{"wait": f"{rest:.2f}s real" if rest > 0.01 else "1f"}],
        }
        try:
            run = self.request("run", {"scenario": scenario})["run"]
        except Refused:
            # A run that was started here and left under way has yet to report them.
            if self._last_run is None or self.status(self._last_run)["status"] != "running":
                raise
            self.cancel(self._last_run)
            if (cancelled := self.wait(self._last_run))["errors"]:
                message = "the game logged errors during a run that had not ended"
                return {
                    **cancelled,
                    "status": "failed",
                    "failure": {"cause": "error_log", "message": message},
                }
            run = self.request("run", {"scenario": scenario})["run"]
        result = self.wait(run)
        queue = self._connection.notifications
        for own in [it for it in queue if it["method"] == "run" and it["params"]["run"] == run]:
            queue.remove(own)
        return result

    def _answers_for(self, error: LogEntry) -> bool:
        if self._joined_at is None:
            return True
        frame = error["at"]["frame"]
        return error["seq"] > self._joined_at and not any(frame in it for it in self._reported_frames)

    def _join(self) -> "Game":
        self._joined_at = self.logs(level="exception")["last"]
        return self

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


def _checked(result: RunResult, check: bool) -> RunResult:
    __tracebackhide__ = True
    if check and result["status"] != "passed":
        raise NotPassed(result)
    return result


def _ends(notification: Notification, run: int) -> bool:
    params = notification["params"]
    return notification["method"] == "run" and (params["run"], params["event"]) == (run, "ended")
