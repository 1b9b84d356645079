"""Running programs, and waiting for what they do."""

import contextlib
import os
import re
import signal
import subprocess
import threading
import time
from pathlib import Path

# Seconds. Generous, because it is only ever waited out by a test that fails.
PATIENCE = 60


def eventually(condition, what="the condition"):
    """Returns the first true value of `condition()`. For what announces itself in no other way."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {PATIENCE} s in vain for {what}"
        time.sleep(0.01)
    return value


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Process:
    """Collects standard output and error as `lines`. The program gets a process group of its own.

    With `terminal`, all three of its streams are one.
    """

    def __init__(self, command, env, cwd, terminal=False):
        self.lines = []
        self._ended = False
        self._changed = threading.Condition()
        self._keyboard, device = os.openpty() if terminal else (None, None)
        self._process = subprocess.Popen(
            [str(part) for part in command],
            env=env,
            cwd=cwd,
            stdin=device or subprocess.DEVNULL,
            stdout=device or subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self.pid = self._process.pid
        if terminal:
            os.close(device)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def output(self):
        return "\n".join(self.lines)

    @property
    def running(self):
        return self._process.poll() is None

    def wait_for(self, pattern, *, start=0, timeout=PATIENCE):
        """Returns the first line from `lines[start]` on that has this text or compiled pattern in it."""
        search = (re.compile(re.escape(pattern)) if isinstance(pattern, str) else pattern).search
        found = None

        def settled():
            nonlocal found, start
            found = next(filter(search, self.lines[start:]), None)
            start = max(start, len(self.lines))
            return found is not None or self._ended

        with self._changed:
            self._changed.wait_for(settled, timeout)
            if found is None:
                reason = "the program ended" if self._ended else f"{timeout} s passed"
                raise AssertionError(f"{reason} with no line like {pattern!r}:\n{self._tail()}")
        return found

    def wait(self, timeout=PATIENCE):
        """Returns the exit code, once the program has ended and `lines` is complete."""
        try:
            code = self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"still running after {timeout} s:\n{self._tail()}") from None
        self._reader.join(timeout)
        return code

    def press_enter(self):
        os.write(self._keyboard, b"\n")

    def send_signal(self, number):
        self._process.send_signal(number)

    def stop(self):
        """Asks for a clean quit, and returns the exit code."""
        self.send_signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        """Ends the whole process group at once. It is harmless if the program has ended."""
        if self.running or self._reader.is_alive():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()

    def _read(self):
        # A terminal ends with an error, once its program has.
        with (
            contextlib.suppress(OSError),
            self._process.stdout or open(self._keyboard, encoding="utf-8") as stream,
        ):
            for line in stream:
                with self._changed:
                    self.lines.append(line.rstrip("\n"))
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _tail(self):
        return "\n".join(self.lines[-60:])
