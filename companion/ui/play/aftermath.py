"""Leads through the steps after a battle, one at a time."""

from collections.abc import Callable
from typing import Any

from companion.engine.table import Table
from companion.model.event import Call
from companion.text import title
from companion.ui.kit.dialog import Dialog, Hint
from companion.ui.kit.line import Click, Line, at_most, paragraph
from companion.warbands.steps import DEALING, every_step

COMMANDS = {"enter": "step", " ": "step", "tab": "skip", "u": "undo"}


class AftermathGuide(Dialog):
    def __init__(self, table: Table[Any], send: Callable[[Call], object], warbands: Hint, to_warbands: Click) -> None:
        self.title = f"After battle {len(table.state.battles)}"
        self._table = table
        self._send = send
        self._warbands, self._to_warbands = warbands, to_warbands

    def all_hints(self) -> list[Hint]:
        ways = [Hint("enter", "take this step"), Hint("tab", "skip it")]
        if self._table.state.aftermath[0] in DEALING and self._warbands.key:
            ways[1:] = [Hint(self._warbands.key, "warband screen"), Hint("tab", "go on")]
        return [*ways, Hint("u", "undo"), Hint("escape", "later")]

    def press(self, key: str) -> None:
        if key in COMMANDS:
            self._send(Call(COMMANDS[key]))
        elif key == self._warbands.key:
            self._to_warbands()

    def draw(self, width: int, height: int) -> list[Line]:
        waiting = self._table.state.aftermath
        lines: list[Line] = []
        due_at = 0
        for step in every_step(self._table):
            if step.key not in waiting and not step.applies(self._table, self._table.state.battles[-1]):
                continue
            if step.key == waiting[0]:
                due_at = len(lines)
                lines.append(
                    Line(f"▶ {title(step.key)}", "bold").add(" (optional)" if step.optional else "", "dim").on("cursor")
                )
                lines += paragraph(f"  {step.help}", width, indent=2)
            else:
                lines.append(Line(f"{' ' if step.key in waiting else '✓'} {title(step.key)}", "dim"))
        problem = self.problem_lines(width)
        # Where the steps don't all fit, those that are done give way, bar the last.
        overflow = len(lines) + len(problem) - height
        return [*at_most(lines[max(0, min(overflow, due_at - 1)) :], height - len(problem)), *problem]
