"""A test's Android device: the fake `adb`, and the folder that it serves."""

import contextlib
import json
import os
import signal
import socket
import sys
from pathlib import Path

PACKAGE = "com.Company.Product"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Device:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.folder = sandbox.folder / "device"
        data = self.folder / "sdcard" / "Android" / "data" / PACKAGE
        data.mkdir(parents=True)
        (data / "files").symlink_to(sandbox.saves)
        self.adb = self.folder / "adb"
        fake = Path(__file__).with_name("fake_adb.py")
        self.adb.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{fake}" "$@"\n')
        self.adb.chmod(0o755)
        # The device's ports are this computer's, so the test chooses one that is free here.
        self.env = {"ADB": str(self.adb), "FAKE_ADB": str(self.folder), "STATEBRIDGE_PORT": str(free_port())}

    def install(self, *command):
        env = self.sandbox.env | {"STATEBRIDGE_HOME": str(self.folder / "home")}
        app = {"package": PACKAGE, "command": [str(part) for part in command], "env": env}
        (self.folder / "app.json").write_text(json.dumps(app))

    def shell(self, command):
        return self.sandbox.run(self.adb, "shell", command, env=self.env)

    def assert_tidy(self):
        assert self.shell(f"pidof {PACKAGE}").returncode == 1
        assert not [*self.folder.glob("*.forward"), *self.sandbox.saves.glob("statebridge-*")]

    def close(self):
        (self.folder / "unplugged").unlink(missing_ok=True)
        self.shell(f"am force-stop {PACKAGE}")
        for record in self.folder.glob("*.forward"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(record.read_text()), signal.SIGKILL)
