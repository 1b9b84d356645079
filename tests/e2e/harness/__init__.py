"""Builds games for the simulated player, and runs them apart from each other and from the user's files."""

from harness.build import ROOT, SAMPLES, TUTORIAL, Builder, build_cli
from harness.sandbox import Sandbox

__all__ = ["ROOT", "SAMPLES", "TUTORIAL", "Builder", "Sandbox", "build_cli"]
