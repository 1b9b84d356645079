"""The `statebridge` command of a wheel that holds the program."""

import os
import signal
import subprocess
import sys

from statebridge.cli import own_cli


def main() -> int:
    program = own_cli()
    if program is None:
        print("error: this package holds no program; install the wheel of a release", file=sys.stderr)
        return 2
    if os.name != "nt":
        os.execv(program, [program, *sys.argv[1:]])
    # Ctrl-C reaches the program too, which needs time to put the saves back.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([program, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
