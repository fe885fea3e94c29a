"""One line of typing.

Textual's Input takes keys only once focus has reached it, so a fast `s14⏎` could lose or misplace them.
"""

import re

from rich.cells import cell_len

from companion import limits
from companion.text import printable
from companion.ui.kit.line import Line


class Editor:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.caret = len(text)
        self.offered = bool(text)  # the first letter typed replaces an offered text

    def set(self, text: str, *, offered: bool = False) -> None:
        self.text, self.caret, self.offered = text, len(text), offered and bool(text)

    def insert(self, typed: str) -> None:
        before, after = ("", "") if self.offered else (self.text[: self.caret], self.text[self.caret :])
        if not before:
            typed = typed.lstrip("\r\n")
        # A terminal pastes a line break as \r, \n or both. Even the last one stays, as a space before what comes next.
        typed = printable(re.sub(r"[\r\n\t\v\f\x85\u2028\u2029]+", " ", typed))
        self._replace((before + typed)[: limits.LINE_LENGTH + 1], after)

    def press(self, key: str) -> bool:
        """Whether the key was one of the editor's."""
        before, after = self.text[: self.caret], self.text[self.caret :]
        match key:
            case "backspace":
                self._replace(before[:-1], after)
            case "delete":
                self._replace("" if self.offered else before, after[1:])
            case "left":
                self._replace(before[:-1], before[-1:] + after)
            case "right":
                self._replace(before + after[:1], after[1:])
            case "home" | "ctrl+a":
                self._replace("", self.text)
            case "end" | "ctrl+e":
                self._replace(self.text, "")
            case "ctrl+u":
                self._replace("", after)
            case "ctrl+k":
                self._replace(before, "")
            case "ctrl+w":
                self._replace(before[: before.rstrip().rfind(" ") + 1], after)
            case _ if len(key) == 1:
                self.insert(key)
            case _:
                return False
        return True

    def _replace(self, before: str, after: str) -> None:
        self.text, self.caret, self.offered = before + after, len(before), False

    def line(self, width: int) -> Line:
        """Scrolled so that the caret shows."""
        before, after = self.text[max(0, self.caret - width) : self.caret], self.text[self.caret :][:width]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        return Line(before, "field" if self.offered else "bold").add(after[:1] or " ", "caret").add(after[1:], "bold")
