"""Talks to `statebridge open`, which owns a launched game and writes its reports."""

import json
import linecache
import os
import subprocess
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

from statebridge.errors import Error, NoGame, NotPassed
from statebridge.types import Source


class Host:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process
        # The result of the whole, if the command has ended by itself.
        self._outcome = ""

    def tell(self, message: Mapping[str, Any]) -> None:
        assert self._process.stdin
        # It ends with its game, and `finish` says why.
        with suppress(OSError):
            print(json.dumps(message, default=dict), file=self._process.stdin, flush=True)

    def tell_failure(self, error: BaseException, status: str | None = None) -> None:
        """The first of these has a picture taken, and the last gives the verdict."""
        verdict: dict[str, Any] = {"status": "failed" if isinstance(error, Exception) else "unverified"}
        verdict["message"] = f"{type(error).__name__}: {error}"
        if isinstance(error, NotPassed):
            verdict = {"status": error.status, "cause": error.cause, "message": str(error)}
        source = source_in(reversed(list(traceback.walk_tb(error.__traceback__))))
        self.tell(verdict | {"status": status or verdict["status"], "source": source})

    def read(self) -> dict[str, Any] | None:
        """The next answer, or `None` if the command has ended."""
        assert self._process.stdout
        line = self._process.stdout.readline()
        answer: dict[str, Any] = json.loads(line or "{}")
        if answer and "status" not in answer:
            return answer
        self._outcome = line or self._outcome
        return None

    def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        self.tell(request)
        if (answer := self.read()) is None:
            raise NoGame("the game has ended")
        if "error" in answer:
            raise Error(answer["error"].removeprefix("error: "))
        return answer

    def finish(self) -> dict[str, Any]:
        """Ends the game, and returns the result of the whole with the command's exit `code`."""
        assert self._process.stdin
        # The end of its input is what tells the command to stop.
        with suppress(OSError):
            self._process.stdin.close()
        while self.read() is not None:
            pass
        with suppress(OSError), self._process:
            pass
        return {**json.loads(self._outcome or "{}"), "code": self._process.wait()}


def source_in(frames: Iterable[tuple[FrameType, int]]) -> Source | None:
    """The first place that is in the user's own code."""
    for frame, line in frames:
        package, file = frame.f_globals.get("__name__", "").partition(".")[0], frame.f_code.co_filename
        if package not in ("statebridge", "contextlib", "_pytest", "pluggy") and os.path.isfile(file):
            text = linecache.getline(file, line)
            column = len(text) - len(text.lstrip()) + 1
            return {"file": file.removeprefix(os.getcwd() + os.sep), "line": line, "column": column}
    return None
