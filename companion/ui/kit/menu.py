"""Picking one thing, or several, from a list. Digits pick by number, and letters narrow the list."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len

from companion.text import fold, shorten
from companion.ui.kit.dialog import Dialog, Hint
from companion.ui.kit.line import Line, at_most, clip, clip_names, exactly, fit, mark_hidden_rows, paragraph, window

STEPS = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8, "home": -(10**6), "end": 10**6}
NUMBERED = 9  # the first items can be picked by a digit


class MenuItem(NamedTuple):
    key: str
    label: str
    detail: str = ""  # shown for the item under the cursor
    aside: str = ""  # shown on its row
    members: tuple[str, ...] = ()  # in a menu of many, it ticks these, and they show only while one is ticked
    heading: str = ""  # drawn above each run of items that share it


def stepped(cursor: int, key: str, count: int) -> int:
    """Arrows go round; the longer steps stop at the ends."""
    if not count:
        return 0
    return (cursor + STEPS[key]) % count if abs(STEPS[key]) == 1 else max(0, min(count - 1, cursor + STEPS[key]))


class Menu(Dialog):
    is_list = True
    numbered = NUMBERED

    def __init__(
        self,
        title: str,
        prompt: str,
        items: Sequence[MenuItem],
        accept: Callable[[list[str]], object],
        chosen: Iterable[str] = (),
        *,
        many: bool = False,
        takes_none: bool = True,
    ) -> None:
        self.title = title
        self._prompt = prompt
        self._items = items
        self._accept = accept
        self._many = many
        self._takes_none = takes_none  # of many: whether no tick at all is an answer
        self._chosen = set(chosen)
        self._filter = ""
        self._letters: dict[str, str] = {}
        self._cursor = 0 if many else next((at for at, item in enumerate(items) if item.key in self._chosen), 0)

    def give_letters(self, letters: Mapping[str, str]) -> None:
        """Where most of the items have a capital here, by key, it picks them."""
        own = {item.key: letters[item.key] for item in self._items if item.key in letters}
        if 2 * len(own) > len(self._items):
            self._letters = own

    @property
    def _shown(self) -> list[MenuItem]:
        wanted = fold(self._filter)
        if not wanted:
            folded = {key for item in self._items if not self._ticked(item) for key in item.members}
            return [item for item in self._items if item.key not in folded]
        fitting = [item for item in self._items if wanted in fold(f"{item.label} {item.aside}")]
        starts = (f" {wanted}", f"({wanted}")
        return sorted(
            fitting,
            key=lambda item: (not fold(item.label).startswith(wanted), not any(s in fold(item.label) for s in starts)),
        )

    def _ticked(self, item: MenuItem) -> bool:
        return not self._chosen.isdisjoint(item.members or [item.key])

    @property
    def _yes_or_no(self) -> bool:
        return [item.key for item in self._items] == ["yes", "no"]

    def hints(self) -> list[Hint]:
        by_letter = [Hint("A-Z", "tick" if self._many else "pick")] if self._letters else []
        if self._many:
            return [
                Hint("enter", "none of them" if self._takes_none and not self._chosen else "done"),
                *by_letter,
                Hint(" ", "tick (or 1-9)"),
                Hint("*", "all"),
            ]
        if self._yes_or_no:
            return [Hint("y", "yes"), Hint("n", "no"), Hint("enter", "pick")]
        return [*by_letter, Hint("enter", "pick (or 1-9)"), Hint("↑↓", "move"), Hint("", "type to search")]

    def press(self, key: str) -> None:
        shown = self._shown
        if key in STEPS:
            self._cursor = stepped(self._cursor, key, len(shown))
        elif key == "enter" and self._many:
            self._finish([item.key for item in self._items if item.key in self._chosen])
        elif shown and (key == "enter" or (key == " " and self._many)):
            self._pick(shown[self._cursor])
        elif key == "*" and self._many:
            keys = {key for item in shown for key in item.members or [item.key]}
            self._chosen = self._chosen - keys if keys <= self._chosen else self._chosen | keys
            self._cursor = min(self._cursor, max(0, len(self._shown) - 1))
        elif self._yes_or_no and key in ("y", "n"):
            self._pick(self._items[0 if key == "y" else 1])
        elif not self._filter and len(key) == 1 and "1" <= key <= "9":
            if int(key) <= len(shown):
                self._pick(shown[int(key) - 1])
        elif not self._filter and key in self._letters.values():
            self._pick_letter(key)
        elif key == "backspace" or len(key) == 1:
            self._filter = self._filter[:-1] if key == "backspace" else self._filter + key
            self._cursor = 0

    def paste(self, text: str) -> None:
        self._filter, self._cursor = shorten(" ".join(text.split())), 0

    def _pick_letter(self, letter: str) -> None:
        """Where several share it, the letter goes from one to the next."""
        places = [at for at, item in enumerate(self._items) if self._letters.get(item.key) == letter]
        self._cursor = next((at for at in places if at > self._cursor), places[0])
        if len(places) == 1:
            self._pick(self._items[self._cursor])

    def _pick(self, item: MenuItem) -> None:
        if not self._many:
            self._finish([item.key])
            return
        keys = set(item.members or [item.key])
        self._chosen = self._chosen - keys if self._ticked(item) else self._chosen | keys
        self._filter = ""
        # The last of a group to be unticked folds away, and leaves the cursor on the group.
        places = [at for at, each in enumerate(self._shown) if each == item or item.key in each.members]
        self._cursor = places[-1]

    def _finish(self, keys: list[str]) -> None:
        self._accept(keys)
        self.host.close(self)

    def draw(self, width: int, height: int) -> list[Line]:
        shown = self._shown
        header = at_most(paragraph(self._prompt, width, "bold"), height // 2)
        if self._filter:
            header.append(
                Line("Search: ", "dim").add(self._filter, "field").add("" if shown else "  nothing fits", "bad")
            )
        headings = {item.heading for item in shown if item.heading and not self._filter}
        room = height - len(header) - len(headings)
        least = max(3, min(6, height // 3))
        self.scrolls = False
        if len(shown) <= NUMBERED and not any(item.aside or item.heading for item in shown):
            starts = (self._start(item, at).add(item.label) for at, item in enumerate(shown))
            whole = [line for start in starts for line in start.wrapped(width, 3)]
            footer = self._footer(width, max(least, room - len(whole)))
            if len(whole) + len(footer) <= room:
                return [*header, *whole, *footer]
        current = self._whole_row(shown[self._cursor], width) if shown else []
        footer = self._footer(width, max(least, room - len(shown) - len(current[1:])))
        rows = window(len(shown), self._cursor, room - len(footer) - len(current[1:]))
        self.scrolls = len(rows) < len(shown)
        labels, lines = {shown[at].label for at in rows}, []
        for at in rows:
            if headings and (at == rows.start or shown[at].heading != shown[at - 1].heading):
                lines.append(Line(shown[at].heading, "dim"))
            lines += current if at == self._cursor else [self._row(shown[at], at, width, labels)]
        mark_hidden_rows(lines, rows, len(shown), width)
        return [*header, *lines, *footer]

    def _footer(self, width: int, height: int) -> list[Line]:
        """The detail's height is the same for every item, so that the rows don't jump."""
        shown = self._shown
        if self.problem or not any(item.detail for item in shown):
            return self.problem_lines(width)
        detail = paragraph(shown[self._cursor].detail, width, "dim")
        return exactly([Line("─" * width, "dim"), *detail] if detail else [], height)

    def _start(self, item: MenuItem, at: int) -> Line:
        here = at == self._cursor
        line = Line("▶" if here else " ", "key", partial(self._pick, item)).on("cursor" if here else "")
        line.add(f"{at + 1} " if at < self.numbered and not self._filter else "  ", "key")
        if self._letters:
            line.add(f"{self._letters.get(item.key, ' ')} ", "key")
        if self._many:
            line.add("[x] " if self._ticked(item) else "[ ] ", "bold" if self._ticked(item) else "dim")
        return line

    def _row(self, item: MenuItem, at: int, width: int, labels: Iterable[str] = ()) -> Line:
        """A label that is cut still differs from the other `labels` in view. The last two cells are for the arrows."""
        line, aside = self._start(item, at), clip(item.aside, width // 2)
        room = width - 2 - line.width - (cell_len(aside) + 1 if aside else 0)
        label = item.label if cell_len(item.label) <= room else clip_names({item.label, *labels}, room)[item.label]
        return line.add(fit(label, room)).add(f" {aside}".rstrip(), "dim")

    def _whole_row(self, item: MenuItem, width: int) -> list[Line]:
        """The row under the cursor wraps where another would be cut."""
        row = self._row(item, self._cursor, width)
        if item.label in row.text and item.aside in row.text:
            return [row]
        line = self._start(item, self._cursor).add(item.label).add(f"  {item.aside}".rstrip(), "dim")
        return at_most(line.wrapped(width - 2, 3), 3)
