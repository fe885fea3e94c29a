"""Asks for a file. Tab completes its path, and a wrong one stays to be mended."""

from functools import partial

from companion.commands.path_completion import completed_paths
from companion.engine.command import Command
from companion.engine.syntax import quote
from companion.model.event import Call
from companion.text import title
from companion.ui.kit.dialog import BACK, Hint, TextPrompt
from companion.ui.kit.line import Line, window
from companion.ui.play.forms import Send

STEPS = {"tab": 1, "down": 1, BACK: -1, "up": -1}


class PathPrompt(TextPrompt):
    """For a command whose first word is a file."""

    def __init__(self, command: Command, send: Send) -> None:
        file = command.params[0]
        super().__init__(
            title(command.name), file.help, lambda text: send(Call(command.name, {file.name: quote(text)}))
        )
        self._offers = completed_paths("")
        self._taken = -1  # the offer that Tab has reached

    def hints(self) -> list[Hint]:
        return [Hint("enter", "open"), Hint("tab", "complete"), Hint("↑↓", "pick")]

    def paste(self, text: str) -> None:
        super().paste(text)
        self._look()

    def press(self, key: str) -> None:
        if key in STEPS:
            if self._offers:
                self._take((self._taken + STEPS[key]) % len(self._offers) if self._taken >= 0 or STEPS[key] > 0 else -1)
        elif key == "enter" and self.editor.text.endswith(("/", "\\")) and completed_paths(self.editor.text):
            self._look()
        else:
            super().press(key)
            self._look()

    def _look(self) -> None:
        self._offers, self._taken = completed_paths(self.editor.text), -1

    def _take(self, place: int) -> None:
        self._taken = place % len(self._offers)
        self.editor.set(self._offers[place][0])
        if len(self._offers) == 1:
            self._look()

    def _click(self, place: int) -> None:
        self._take(place)
        self.host.press("enter")

    def draw(self, width: int, height: int) -> list[Line]:
        field = Line("> ", "key").extend(self.editor.line(2 * (width - 2))).wrapped(width, 2)[-3:]
        problem = self.problem_lines(width)
        head = [*([] if problem else self.heading(width)), *field, *problem]
        for place in window(len(self._offers), self._taken, height - len(head)):
            row = Line(f"  {self._offers[place][1]}", "dim", partial(self._click, place))
            head.append(row.on("cursor" if place == self._taken else ""))
        return head[:height]
