"""Several values edited together and saved as one."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from rich.cells import cell_len

from companion.ui.kit.dialog import BACK, Dialog, Hint
from companion.ui.kit.editor import Editor
from companion.ui.kit.line import Line, exactly, fit, paragraph, window
from companion.ui.kit.menu import STEPS, stepped


class Field(Struct):
    key: str
    label: str
    value: str
    meaning: str = ""
    choices: Sequence[str] = ()


class Form(Dialog):
    """`save` gets the values that were changed, and raises InputError to keep the form open."""

    takes_text = True

    def __init__(self, title: str, fields: Sequence[Field], save: Callable[[dict[str, str]], object], at: str = ""):
        self.title = title
        self._fields = fields
        self._save = save
        self._editors = [Editor(field.value) for field in fields]
        self._cursor = next((place for place, field in enumerate(fields) if field.key == at), 0)

    def hints(self) -> list[Hint]:
        return [Hint("↑↓", "field"), Hint("←→", "or type: change"), Hint("enter", "save")]

    def paste(self, text: str) -> None:
        self._editors[self._cursor].insert(text)

    def press(self, key: str) -> None:
        editor = self._editors[self._cursor]
        key = {"tab": "down", BACK: "up"}.get(key, key)
        if key in STEPS and key not in ("home", "end"):
            self._go(stepped(self._cursor, key, len(self._fields)))
        elif key == "enter":
            pairs = zip(self._fields, self._editors, strict=True)
            self._save({field.key: each.text.strip() for field, each in pairs if each.text.strip() != field.value})
            self.host.close(self)
        elif key in ("left", "right"):
            if not self._step(1 if key == "right" else -1):
                editor.press(key)
        else:
            editor.press(key)

    def _go(self, place: int) -> None:
        self._cursor = place
        self._editors[place].set(self._editors[place].text, offered=True)

    def _step(self, step: int) -> bool:
        """Moves through a field's choices, or counts a number up or down. False where it has neither."""
        choices, editor = self._fields[self._cursor].choices, self._editors[self._cursor]
        if choices:
            place = choices.index(editor.text) + step if editor.text in choices else 0
            editor.set(choices[place % len(choices)], offered=True)
        elif re.fullmatch(r"-?[0-9]{1,9}", editor.text):
            editor.set(str(int(editor.text) + step), offered=True)
        else:
            return False
        return True

    def _click(self, place: int, step: int) -> None:
        self._go(place)
        if step:
            self._step(step)

    def draw(self, width: int, height: int) -> list[Line]:
        meaning = exactly(paragraph(self._fields[self._cursor].meaning, width, "dim"), max(3, height // 4))
        footer = self.problem_lines(width)[: height - 3] or meaning
        labels = min(max(cell_len(field.label) for field in self._fields), width * 2 // 3 + 5, width - 11)
        rows = window(len(self._fields), self._cursor, height - len(footer))
        lines = [self._row(place, labels, width) for place in rows]
        for edge, hidden, arrow in ((0, rows.start, "↑"), (-1, len(self._fields) - rows.stop, "↓")):
            if hidden and lines[edge].width < width:
                lines[edge].pad_to(width - 1).add(arrow, "key")
        return [*lines, *footer]

    def _row(self, place: int, labels: int, width: int) -> Line:
        field, editor, here = self._fields[place], self._editors[place], place == self._cursor
        changed = editor.text.strip() != field.value
        line = Line("▶" if here else "*" if changed else " ", "key", partial(self._click, place, 0))
        line.add(fit(field.label, labels)).on("cursor" if here else "")
        if not here:
            return line.add("  " + editor.text, "warn bold" if changed else "bold")
        steps = bool(field.choices) or editor.text.lstrip("-").isdecimal()
        line.add(" ‹" if steps else "  ", "key", partial(self._click, place, -1))
        line.extend(editor.line(width - line.width - 1))
        return line.add("›" if steps else "", "key", partial(self._click, place, 1))
