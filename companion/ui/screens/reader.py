"""A page of text to scroll through, with tabs where it has several parts, and a search through them all."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from textual.app import ComposeResult

from companion.model.log import Entry
from companion.text import fold
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.kit.dialog import Hint
from companion.ui.kit.editor import Editor
from companion.ui.kit.line import Line
from companion.ui.kit.pane import View
from companion.ui.panels.dice_log import entry_lines

Page = Callable[[int], list[Line]]
HEADING = "bold warn"  # the ink of a section's first line
UNWRAPPED = 10_000  # at this width, each entry of a page is one line


class ReaderScreen(BaseScreen):
    def __init__(self, heading: str, pages: Mapping[str, Page]) -> None:
        super().__init__()
        self.heading = heading
        self.pages = pages
        self.place = 0
        self._top = 0
        self._search: Editor | None = None
        self._height = 1
        self._laid_out: tuple[object, list[Line]] = (None, [])
        self.page = self.pane(self._draw_page, "page", framed=True, scrolls=True)

    def compose(self) -> ComposeResult:
        yield from (self.page, self.footer, self.too_small)

    def own_hints(self) -> list[Hint]:
        if self._search:
            return [Hint("", "type to search"), Hint("↑↓", "scroll"), Hint("escape", "stop searching")]
        parts = [Hint("right", "next part")] if len(self.pages) > 1 else []
        return [*parts, Hint("/", "search"), Hint("↑↓", "scroll"), Hint("escape", "back")]

    def paste(self, text: str) -> None:
        if self._search:
            self._search.insert(text)
        else:
            super().paste(text)

    def own_key(self, key: str) -> None:
        lines = {"up": -1, "down": 1, "pageup": 1 - self._height, "pagedown": self._height - 1, " ": self._height - 1}
        if self._search and key == "escape":
            self.turn_to(self.place)
        elif self._search and self._search.press(key):
            self._top = 0
        elif key == "/":
            self._search = Editor()
        elif key in ("escape", "q", "?"):
            self.app.pop_screen()
        elif key in ("tab", "right", "shift+tab", "left"):
            self.turn_to((self.place + (1 if key in ("tab", "right") else -1)) % len(self.pages))
        elif key in lines:
            self._top += lines[key]
        elif key in ("home", "end"):
            self._top = 0 if key == "home" else len(self._laid_out[1])

    def turn_to(self, place: int) -> None:
        self.place, self._top, self._search = place, 0, None

    def _found(self, wanted: str, width: int) -> list[Line]:
        words = fold(wanted).split()
        found = [line for name, page in self.pages.items() for line in _fitting(name, page(UNWRAPPED), words)]
        return [part for line in found for part in line.wrapped(width, 4)] or [Line("Nothing fits: try fewer words.")]

    def _tabs(self) -> Line:
        tabs = Line()
        for place, name in enumerate(self.pages):
            tabs.add(f" {name} ", "on-key" if place == self.place else "dim", partial(self.turn_to, place)).add(" ")
        return tabs

    def _draw_page(self, width: int, height: int) -> View:
        if self.dialog:
            return self.draw_dialog(width, height)
        page = list(self.pages.values())[self.place]
        wanted = self._search.text.strip() if self._search else ""
        if self._laid_out[0] != (page, width, wanted):
            self._laid_out = (page, width, wanted), self._found(wanted, width - 1) if wanted else page(width - 1)
        head = self.message_lines(width)
        if self._search:
            head += [Line(" Search: ", "key").extend(self._search.line(width - 9)), Line()]
        elif len(self.pages) > 1:
            head += [self._tabs(), Line()]
        lines, self._height = self._laid_out[1], max(1, height - len(head))
        self._top = max(0, min(self._top, len(lines) - self._height))
        shown = [Line(" ").extend(line).on(line.background) for line in lines[self._top : self._top + self._height]]
        below = len(lines) - self._top - len(shown)
        return View([*head, *shown], self.heading, f"↓ {below} more" if below else "")


def _fitting(part: str, lines: list[Line], words: list[str]) -> Iterator[Line]:
    """Each entry that has all these words, under its heading. Its heading's words and its indented lines count."""
    sections: list[tuple[str, list[list[Line]]]] = [("", [])]
    for line in lines:
        entries = sections[-1][1]
        if [span.ink for span in line.spans] == [HEADING]:
            sections.append((line.text, []))
        elif entries and line.text.startswith("    "):
            entries[-1].append(line)
        elif line.text:
            entries.append([line])
    for heading, entries in sections:
        texts = [fold(" ".join([heading, *(line.text for line in entry)])) for entry in entries]
        kept = [entry for entry, text in zip(entries, texts, strict=True) if all(word in text for word in words)]
        if kept:
            yield Line(" · ".join(filter(None, [part, heading])), HEADING)
            yield from (line for entry in kept for line in entry)
            yield Line()


def show_entries(entries: list[Entry]) -> ReaderScreen:
    return ReaderScreen(entries[0].text, {"": partial(entry_lines, entries)})
