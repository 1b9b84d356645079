"""An `adb` with one device, whose one app is a simulated player. `FAKE_ADB` names the device's folder.

It answers as the documentation of adb and of the device's `am`, `cmd`, `pidof` and `logcat` says. A shell
command runs in a real shell, with `/sdcard` moved into the folder and those programs supplied by this file.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

DEVICE = Path(os.environ["FAKE_ADB"])
APP = json.loads((DEVICE / "app.json").read_text())
ACTIVITY = f"{APP['package']}/com.unity3d.player.UnityPlayerActivity"
DETACHED = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT, "start_new_session": True}


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def app_pids():
    return [int(log.stem) for log in DEVICE.glob("*.logcat") if is_alive(log.stem)]


def shell(*words):
    programs = "".join(
        f'{name}() {{ "{sys.executable}" -S "{__file__}" {name} "$@"; }}; ' for name in ("am", "cmd", "pidof")
    )
    os.execvp("sh", ["sh", "-c", programs + " ".join(words).replace("/sdcard", str(DEVICE / "sdcard"))])


def am(verb, *arguments):
    if verb == "force-stop":
        for pid in app_pids():
            os.kill(pid, signal.SIGKILL)
        while app_pids():
            os.sched_yield()
        return
    assert (verb, *arguments) == ("start", "-n", ACTIVITY)
    print(f"Starting: Intent {{ cmp={ACTIVITY} }}")
    if not app_pids():
        # An app inherits nothing from whoever asked for it.
        with open(DEVICE / "starting", "w") as log:
            app = subprocess.Popen(APP["command"], env=APP["env"], stdout=log, **DETACHED)
        (DEVICE / "starting").rename(DEVICE / f"{app.pid}.logcat")


def cmd(*arguments):
    assert arguments[:3] == ("package", "resolve-activity", "--brief")
    found = f"priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n{ACTIVITY}"
    print(found if arguments[-1] == APP["package"] else "No activity found")


def pidof(_package):
    pids = app_pids()
    print(*pids)
    sys.exit(0 if pids else 1)


def logcat(dump, pid):
    assert dump == "-d"
    print((DEVICE / f"{pid.removeprefix('--pid=')}.logcat").read_text())


def forward(local, remote):
    if local == "--remove":
        record = DEVICE / f"{remote.removeprefix('tcp:')}.forward"
        os.kill(int(record.read_text()), signal.SIGKILL)
        record.unlink()
        return
    assert local == "tcp:0"
    listener = socket.create_server(("127.0.0.1", 0))
    command = [sys.executable, "-S", __file__, "relay", str(listener.fileno()), remote.removeprefix("tcp:")]
    relay = subprocess.Popen(command, pass_fds=[listener.fileno()], stdout=subprocess.DEVNULL, **DETACHED)
    port = listener.getsockname()[1]
    (DEVICE / f"{port}.forward").write_text(str(relay.pid))
    print(port)


def relay(descriptor, port):
    """Accepts every connection, and closes it if nothing listens on the device."""

    def copy(source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(1 << 16):
                sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    listener = socket.socket(fileno=int(descriptor))
    while True:
        near, _ = listener.accept()
        try:
            far = socket.create_connection(("127.0.0.1", int(port)))
        except OSError:
            near.close()
            continue
        for ends in (near, far), (far, near):
            threading.Thread(target=copy, args=ends).start()


if __name__ == "__main__":
    if (DEVICE / "unplugged").exists():
        sys.exit("adb: no devices/emulators found")
    commands = {command.__name__: command for command in (shell, am, cmd, pidof, logcat, forward, relay)}
    commands[sys.argv[1]](*sys.argv[2:])
