"""What `statebridge.yaml` and the first scenario give a game, as the command line tells it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from statebridge.types import LogMatch

_VARIABLE = re.compile(r"\$\$\{|\$\{secret\.([^}]+)\}")


@dataclass
class Defaults:
    # The keys that may stand both in a scenario and beside a step.
    shared: dict[str, Any] = field(default_factory=dict)
    logs: dict[str, Any] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    # Where the search for statebridge.yaml begins.
    folder: str = "."

    @property
    def ignore_logs(self) -> list[LogMatch]:
        return list(self.logs.get("ignore", ()))

    def under(self, scenario: Mapping[str, Any]) -> dict[str, Any]:
        """The scenario with these defaults, as if it were a file."""
        merged = self.shared | dict(scenario)
        if self.logs:
            logs = self.logs | dict(merged.get("logs", {}))
            own = logs.get("ignore", ())
            own = [own] if isinstance(own, str) else own
            merged["logs"] = logs | {
                "ignore": self.ignore_logs + [it for it in own if it not in self.ignore_logs]
            }
        given = list(merged.get("rules", ()))
        names = {rule.get("name") for rule in given} - {None}
        own = [rule for rule in given if not rule.get("off")]
        merged["rules"] = own + [it for it in self.rules if it.get("name") not in names and it not in own]
        return merged


def read_defaults(written: Mapping[str, Any], env: Mapping[str, str], folder: str) -> Defaults:
    """`written` has each secret as `${secret.NAME}`, and `env` their values."""
    secrets: list[str] = []

    def value_of(variable: re.Match[str]) -> str:
        if not variable[1]:
            return "${"
        secrets.append(env[variable[1]])
        return secrets[-1]

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [filled(item) for item in value]
        return _VARIABLE.sub(value_of, value) if isinstance(value, str) else value

    given = filled(dict(written))
    shared = {key: given[key] for key in ("timeout", "numbers") if key in given}
    return Defaults(shared, given.get("logs", {}), given.get("rules", []), secrets, folder)
