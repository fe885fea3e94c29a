"""Several values edited together and saved as one."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct
from rich.cells import cell_len

from companion.errors import InputError
from companion.ui.kit.dialog import BACK, Dialog, Hint
from companion.ui.kit.editor import Editor
from companion.ui.kit.line import Line, exactly, fit, mark_hidden_rows, paragraph, window
from companion.ui.kit.menu import STEPS, stepped

_MARKS = 6  # the cells that the cursor, the arrows and the caret take in a row


class Field(Struct):
    key: str
    label: str
    value: str
    meaning: str = ""
    choices: Sequence[str] = ()
    meanings: Mapping[str, str] = {}  # what to say in place of `meaning`, for some of the choices
    least: int | None = None  # where the arrows stop counting down


class Form(Dialog):
    """`save` gets the values that were changed, and raises InputError to keep the form open.

    `preview` gets every value as it is typed, and says what they come to, or raises InputError.
    """

    takes_text = True
    is_list = True

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        save: Callable[[dict[str, str]], object],
        at: str = "",
        preview: Callable[[dict[str, str]], str] | None = None,
    ) -> None:
        self._preview = preview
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
        field, editor = self._fields[self._cursor], self._editors[self._cursor]
        choices = field.choices
        if choices:
            place = choices.index(editor.text) + step if editor.text in choices else 0
            editor.set(choices[place % len(choices)], offered=True)
        elif re.fullmatch(r"-?[0-9]{1,9}", editor.text):
            number = int(editor.text) + step
            editor.set(str(number if field.least is None else max(field.least, number)), offered=True)
        else:
            return False
        return True

    def _click(self, place: int, step: int) -> None:
        self._go(place)
        if step:
            self._step(step)

    def draw(self, width: int, height: int) -> list[Line]:
        footer = self.problem_lines(width)[: height - 3] or self._footer(width, height)
        labels = min(max(cell_len(field.label) for field in self._fields), width * 2 // 3 + 5, width - 11)
        blocks = [self._rows(place, labels, width) for place in range(len(self._fields))]
        lines = [line for block in blocks for line in block]
        last_of_current = sum(map(len, blocks[: self._cursor + 1])) - 1
        rows = window(len(lines), last_of_current, height - len(footer))
        shown = lines[rows.start : rows.stop]
        self.scrolls = len(shown) < len(lines)
        mark_hidden_rows(shown, rows, len(lines), width)
        return [*shown, *footer]

    def _footer(self, width: int, height: int) -> list[Line]:
        """Its height is the same for every field, so that the rows don't jump."""
        field, room = self._fields[self._cursor], max(3, height - len(self._fields) - 2)
        meaning = paragraph(field.meanings.get(self._editors[self._cursor].text, field.meaning), width, "dim")
        if self._preview is None:
            return exactly(meaning, room)
        values = {each.key: editor.text.strip() for each, editor in zip(self._fields, self._editors, strict=True)}
        try:
            outcome = paragraph(f"= {text}", width, "good", 2) if (text := self._preview(values)) else []
        except InputError as error:
            outcome = paragraph(f"? {error}", width, "warn", 2)
        return exactly([*outcome, *meaning], max(room, min(len(outcome) + 1, height // 2)))

    def _rows(self, place: int, labels: int, width: int) -> list[Line]:
        """A value that doesn't fit in its column moves up to the label or, failing that, goes below it."""
        field, editor, here = self._fields[place], self._editors[place], place == self._cursor
        changed = editor.text.strip() != field.value
        needed = cell_len(editor.text) + _MARKS
        line = Line("▶" if here else "*" if changed else " ", "key", partial(self._click, place, 0))
        line.add(fit(field.label, min(width - 1, max(cell_len(field.label), min(labels, width - needed)))))
        lines = [line.on("cursor" if here else "")]
        if cell_len(field.label) + needed > width:
            line = Line(" ", click=line.click).on(line.background)
            lines.append(line)
        if here:
            steps = bool(field.choices) or editor.text.lstrip("-").isdecimal()
            line.add(" ‹" if steps else "  ", "key", partial(self._click, place, -1))
            line.extend(editor.line(2 * (width - _MARKS)))
            line.add("›" if steps else "", "key", partial(self._click, place, 1))
        else:
            line.add("  " + editor.text, "warn bold" if changed else "bold")
        return [*lines[:-1], *line.wrapped(width, 3)[:4]]
