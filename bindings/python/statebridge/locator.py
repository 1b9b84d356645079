"""A selector together with its game."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from statebridge.errors import Error
from statebridge.types import Element, Selector, StepResult, TextMatch

if TYPE_CHECKING:
    from statebridge.game import Game

# The name under which a read is remembered in the game.
_READ = "locator"


@dataclass(frozen=True)
class Locator:
    """It is looked up afresh at each use. Actions and reads wait for their one object, as steps do."""

    game: "Game"
    selector: Selector

    def locator(self, selector: Selector) -> "Locator":
        """What matches below this."""
        return Locator(self.game, _with(selector, "within", self.selector))

    def nth(self, index: int) -> "Locator":
        return Locator(self.game, _with(self.selector, "nth", index))

    def click(self, *, timeout: str | None = None) -> StepResult:
        return self.game.click(self.selector, timeout=timeout)

    def double_click(self, *, timeout: str | None = None) -> StepResult:
        return self.game.do({"double_click": self.selector}, timeout=timeout)

    def right_click(self, *, timeout: str | None = None) -> StepResult:
        return self.game.right_click(self.selector, timeout=timeout)

    def hover(self, *, timeout: str | None = None) -> StepResult:
        return self.game.hover(self.selector, timeout=timeout)

    def hold(self, span: str, *, timeout: str | None = None) -> StepResult:
        return self.game.hold(self.selector, span, timeout=timeout)

    def drag_to(self, end: "Locator | Selector", *, timeout: str | None = None) -> StepResult:
        return self.game.drag(
            self.selector, end.selector if isinstance(end, Locator) else end, timeout=timeout
        )

    def type(self, text: str, *, submit: bool = False, timeout: str | None = None) -> StepResult:
        return self.game.type(self.selector, text, submit=submit, timeout=timeout)

    def choose(self, option: TextMatch, *, timeout: str | None = None) -> StepResult:
        return self.game.do({"choose": {"in": self.selector, "option": option}}, timeout=timeout)

    def slide(self, to: float, *, timeout: str | None = None) -> StepResult:
        return self.game.do({"slide": {"target": self.selector, "to": to}}, timeout=timeout)

    def scroll_to(self, *, timeout: str | None = None) -> StepResult:
        return self.game.do({"scroll_to": self.selector}, timeout=timeout)

    def expect_visible(self, *, timeout: str | None = None) -> StepResult:
        return self.game.expect({"visible": self.selector}, timeout=timeout)

    def expect_gone(self, *, timeout: str | None = None) -> StepResult:
        return self.game.expect({"gone": self.selector}, timeout=timeout)

    def count(self) -> int:
        """How many active objects match now, visible or not."""
        return self.game.find(self.selector, limit=0)["total"]

    def text(self, *, timeout: str | None = None) -> str:
        """What the object reads, or else the one label in it."""
        return self._read(self._label(timeout))[0]

    def number(self, *, timeout: str | None = None) -> float:
        """The first number in that text, read as `numbers` in statebridge.yaml says."""
        text, number = self._read(self._label(timeout))
        if isinstance(number, str):
            raise Error(f"{self.selector} reads {text!r}, which has no number, or one that is ambiguous")
        return float(number)

    def value(self, *, timeout: str | None = None) -> bool | float | str:
        """A toggle's boolean, the number of a slider or scrollbar, a dropdown's option or a field's text."""
        role = self._element(timeout)["role"]
        text, number = self._read(self.selector)
        if role == "toggle":
            return text == "true"
        return float(number) if role in ("slider", "scrollbar") else text

    def _element(self, timeout: str | None) -> Element:
        self.game._perform({"expect": {"visible": self.selector}}, timeout, reports_pass=False)
        for element in self.game.find(self.selector)["matches"]:
            return element
        raise Error(f"{self.selector} went away as it was being read")

    def _label(self, timeout: str | None) -> Selector:
        if "text" in self._element(timeout):
            return self.selector
        return {"text": {"matches": "."}, "within": self.selector}

    def _read(self, selector: Selector) -> tuple[str, float | str]:
        """The text, and its number or else the text again."""
        name = f"read {json.dumps(self.selector, ensure_ascii=False, default=dict)}"
        result = self.game.do({"remember": {_READ: selector}, "name": name}, timeout="1f")
        return result["remembered_texts"][_READ], result["value"][_READ]


def _with(selector: Selector, key: str, value: object) -> Any:
    fields: dict[str, Any] = {"path": selector} if isinstance(selector, str) else dict(selector)
    if key == "within" and key in fields:
        value = _with(fields[key], key, value)
    return fields | {key: value}
