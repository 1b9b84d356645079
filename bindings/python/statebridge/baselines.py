"""Plays `looks_like` through the command line, which compares pictures."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from tempfile import mkdtemp
from typing import cast

from statebridge.cli import StrPath, as_argument, run_cli
from statebridge.types import StepResult


@dataclass
class Baselines:
    """The pictures in `beside`/baselines. With `update`, those that differ are written."""

    beside: StrPath = "."
    update: bool = False
    cli: StrPath | None = None

    def compare(self, step: Mapping[str, object], url: str, token: str) -> StepResult:
        folder = mkdtemp(prefix="statebridge-")
        picture = os.path.join(folder, "looks-like.png")
        words = ["do", as_argument(step), f"--url={url}", f"--out={picture}"]
        words += ["--update-baselines"] * self.update
        try:
            result = run_cli(self.cli, words, cwd=self.beside, env={"STATEBRIDGE_TOKEN": token})
        finally:
            with suppress(OSError):
                os.rmdir(folder)
        if os.path.exists(picture):
            result["message"] += f"; see {picture}"
        return cast(StepResult, result)
