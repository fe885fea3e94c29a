"""A page of text to scroll through, with tabs where it has several parts."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult

from companion.model.log import Entry
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.kit.dialog import Hint
from companion.ui.kit.line import Line
from companion.ui.kit.pane import View
from companion.ui.panels.dice_log import entry_lines

Page = Callable[[int], list[Line]]


class Reader(BaseScreen):
    def __init__(self, heading: str, pages: Mapping[str, Page]) -> None:
        super().__init__()
        self.heading = heading
        self.pages = pages
        self.place = 0
        self._top = 0
        self._height = 1
        self._laid_out: tuple[object, list[Line]] = (None, [])
        self.page = self.pane(self._draw_page, "page", framed=True, scrolls=True)

    def compose(self) -> ComposeResult:
        yield from (self.page, self.footer, self.too_small)

    def own_hints(self) -> list[Hint]:
        return [
            *[Hint("right", "next part")] * (len(self.pages) > 1),
            Hint("↑↓", "scroll"),
            Hint("escape", "back"),
        ]

    def own_key(self, key: str) -> None:
        lines = {"up": -1, "down": 1, "pageup": 1 - self._height, "pagedown": self._height - 1, " ": self._height - 1}
        if key in ("escape", "q", "?"):
            self.app.pop_screen()
        elif key in ("tab", "right", "shift+tab", "left"):
            self.turn_to((self.place + (1 if key in ("tab", "right") else -1)) % len(self.pages))
        elif key in lines:
            self._top += lines[key]
        elif key in ("home", "end"):
            self._top = 0 if key == "home" else len(self._laid_out[1])

    def turn_to(self, place: int) -> None:
        self.place, self._top = place, 0

    def _draw_page(self, width: int, height: int) -> View:
        if self.dialog:
            return self.draw_dialog(width, height)
        page = list(self.pages.values())[self.place]
        if self._laid_out[0] != (page, width):
            self._laid_out = (page, width), page(width - 1)
        tabs = Line()
        for place, name in enumerate(self.pages):
            tabs.add(f" {name} ", "on-key" if place == self.place else "dim", partial(self.turn_to, place)).add(" ")
        head = [*self.message_lines(width), *[tabs, Line()] * (len(self.pages) > 1)]
        lines, self._height = self._laid_out[1], max(1, height - len(head))
        self._top = max(0, min(self._top, len(lines) - self._height))
        shown = [Line(" ").extend(line).on(line.background) for line in lines[self._top : self._top + self._height]]
        below = len(lines) - self._top - len(shown)
        return View([*head, *shown], self.heading, f"↓ {below} more" if below else "")


def show_entries(entries: list[Entry]) -> Reader:
    return Reader(entries[0].text, {"": partial(entry_lines, entries)})
