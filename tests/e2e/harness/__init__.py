"""Builds games for the simulated player, and runs them apart from each other and from the user's files."""

from harness.build import GAMES, ROOT, TUTORIAL, Builder, build_cli
from harness.process import Process
from harness.sandbox import Sandbox

__all__ = ["GAMES", "ROOT", "TUTORIAL", "Builder", "Process", "Sandbox", "build_cli"]
