"""One test's own saves, discovery files and processes."""

import os
import subprocess

from harness.process import PATIENCE, Process


class Sandbox:
    """Everything started here shares one `XDG_CONFIG_HOME` and one `STATEBRIDGE_HOME`, both temporary."""

    def __init__(self, folder):
        self.folder = folder
        self.config_home = folder / "config"
        self.bridge_home = folder / "bridge"
        # The simulated player's persistentDataPath, which also holds its PlayerPrefs file.
        self.saves = self.config_home / "unity3d" / "Company" / "Product"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("STATEBRIDGE_")}
        self.env |= {"XDG_CONFIG_HOME": str(self.config_home), "STATEBRIDGE_HOME": str(self.bridge_home)}
        # Cargo's would let a player load a library that is not its own.
        self.env.pop("LD_LIBRARY_PATH", None)
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def start(self, *command, env=None, terminal=False):
        """Starts a player or any other program. It is stopped when the test ends."""
        process = Process(command, self.env | (env or {}), self.folder, terminal)
        self.processes.append(process)
        return process

    def run(self, *command, env=None, cwd=None, stdin="", timeout=2 * PATIENCE):
        """Runs a program to its end, and returns its `returncode`, `stdout` and `stderr`."""
        with subprocess.Popen(
            [str(part) for part in command],
            env=self.env | (env or {}),
            cwd=cwd or self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            except BaseException:
                # A launcher that is asked to end takes its player along; one that is killed cannot.
                process.terminate()
                try:
                    process.wait(10)
                finally:
                    process.kill()
                raise
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def close(self):
        for process in self.processes:
            process.kill()
            # pytest shows this only for a test that failed.
            print(f"--- output of process {process.pid}", *process.lines[-200:], sep="\n")
