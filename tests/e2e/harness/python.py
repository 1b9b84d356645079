"""Uses the Python client and its pytest plugin inside a sandbox."""

import os
import sys

from harness.build import ROOT

PACKAGE = ROOT / "bindings" / "python"


def use_sandbox(sandbox, cli, monkeypatch):
    """This process, and those that it starts, see only the sandbox's games and saves."""
    sandbox.env |= {"STATEBRIDGE_CLI": str(cli), "PYTHONPATH": str(PACKAGE)}
    for name in [name for name in os.environ if name.startswith("STATEBRIDGE_")]:
        monkeypatch.delenv(name)
    for name in ["STATEBRIDGE_CLI", "STATEBRIDGE_HOME", "XDG_CONFIG_HOME"]:
        monkeypatch.setenv(name, sandbox.env[name])
    monkeypatch.chdir(sandbox.folder)


def run_pytest(sandbox, source, *arguments):
    (sandbox.folder / "test_example.py").write_text(source)
    flags = ["-p", "statebridge.pytest_plugin", "--basetemp", sandbox.folder / "temp"]
    return sandbox.run(sys.executable, "-m", "pytest", *flags, "test_example.py", *arguments)
