"""A line of styled, clickable text. Nothing in it is ever read as markup, so players' text stays text."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple, Self

from rich.cells import cell_len, chop_cells, set_cell_size

Click = Callable[[], object]
SHORTEST_START = 4  # the cells that a name keeps of its start, with the `…`


class Span(NamedTuple):
    text: str
    ink: str = ""  # names from `Inks`, separated by spaces
    click: Click | None = None


def fit(text: str, width: int, right: bool = False) -> str:
    """The text in exactly this many cells."""
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def clip(text: str, width: int) -> str:
    return fit(text, width) if cell_len(text) > width else text


def clip_name(name: str, width: int) -> str:
    """A name that must be cut keeps its number, which is what tells `Rat-1` from `Rat-2`."""
    number = re.search(r"[- ]?[0-9]{1,4}$", name)
    if number and cell_len(name) > width > len(number[0]) + 2:
        return fit(name, width - len(number[0])) + number[0]
    return clip(name, width)


def clip_names(names: Iterable[str], width: int) -> dict[str, str]:
    """Each name as it is drawn. Those that would look alike lose their middle, and keep what tells them apart."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(clip_name(name, width), []).append(name)
    drawn: dict[str, str] = {}
    for clipped, group in alike.items():
        if len(group) == 1 or width <= SHORTEST_START * 2:
            drawn |= dict.fromkeys(group, clipped)
            continue
        same = takewhile(lambda letters: len(set(letters)) == 1, zip(*group, strict=False))
        shared = "".join(letters[0] for letters in same)
        # The end starts at a whole word, unless the names part only late in that word.
        word = shared.rfind(" ") + 1
        skipped = word if len(shared) - word <= SHORTEST_START else len(shared)
        ends = clip_names((name[skipped:] for name in group), width - SHORTEST_START)
        for name in group:
            end = ends[name[skipped:]]
            drawn[name] = fit(name, width - cell_len(end)) + end
    return drawn


def pips(left: int, full: int, most: int = 6) -> str:
    """`●●○` for 2 left of 3. Empty where it would take more than `most`."""
    return "●" * left + "○" * max(0, full - left) if max(left, full) <= most else ""


def bar(share: float, width: int) -> tuple[str, str]:
    """The filled and the empty part. It looks empty only at 0, and full only at 1."""
    if share <= 0:
        filled = 0
    elif share >= 1:
        filled = width
    else:
        filled = min(width - 1, max(1, round(share * width)))
    return "■" * filled, "·" * (width - filled)


class Line:
    def __init__(self, text: str = "", ink: str = "", click: Click | None = None) -> None:
        self.spans = [Span(text, ink)] if text else []
        self.click = click  # for the whole row
        self.background = ""  # an ink under the whole row

    def add(self, text: str, ink: str = "", click: Click | None = None) -> Self:
        if text:
            self.spans.append(Span(text, ink, click))
        return self

    def extend(self, other: "Line") -> Self:
        self.spans += [span._replace(click=span.click or other.click) for span in other.spans]
        return self

    def on(self, background: str) -> Self:
        self.background = background
        return self

    def pad_to(self, width: int) -> Self:
        return self.add(" " * (width - self.width))

    @property
    def width(self) -> int:
        return sum(cell_len(span.text) for span in self.spans)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def click_at(self, x: int) -> Click | None:
        for span in self.spans:
            x -= cell_len(span.text)
            if x < 0:
                return span.click or self.click
        return self.click

    def cut(self, width: int) -> list[Span]:
        spans: list[Span] = []
        room, overflows = width, self.width > width
        for span in self.spans:
            size = cell_len(span.text)
            if overflows and size >= room:
                return [*spans, span._replace(text=fit(span.text + "  ", room))]
            spans.append(span)
            room -= size
        return spans

    def wrapped(self, width: int, indent: int = 0) -> list["Line"]:
        if self.width <= width:
            return [self]
        lines, used = [Line(click=self.click).on(self.background)], 0
        for span in self.spans:
            for word in re.findall(r"[^ ]+ *| +", span.text):
                for piece in chop_cells(word, max(2, width - indent)) if cell_len(word) > width - indent else [word]:
                    if used + cell_len(piece.rstrip(" ")) > width and used > indent:
                        lines.append(Line(" " * indent, click=self.click).on(self.background))
                        used = indent
                    piece = piece[: len(piece) - max(0, used + cell_len(piece) - width)]
                    lines[-1].add(piece, span.ink, span.click)
                    used += cell_len(piece)
        return lines


def paragraph(text: str, width: int, ink: str = "", indent: int = 0) -> list[Line]:
    return [line for part in text.split("\n") if part for line in Line(part, ink).wrapped(width, indent)]


def at_most(lines: list[Line], height: int) -> list[Line]:
    """Where some lines have to go, the last one that stays ends in `…`."""
    if len(lines) <= height or height <= 0:
        return lines[: max(0, height)]
    last = lines[height - 1]
    marked = Line(click=last.click).on(last.background).extend(last)
    return [*lines[: height - 1], marked.add("…" if last.text.endswith(" ") else " …", "dim")]


def exactly(lines: list[Line], height: int) -> list[Line]:
    """Cut or padded to this height."""
    return at_most(lines, height) + [Line() for _ in range(height - len(lines))]


def flow(items: Iterable[Line], width: int, indent: int = 0, gap: int = 2) -> list[Line]:
    """Whole items side by side, on as many lines as they need."""
    lines: list[Line] = []
    for item in items:
        if lines and lines[-1].width + gap + item.width <= width:
            lines[-1].add(" " * gap).extend(item)
        else:
            lines += Line(" " * indent).extend(item).wrapped(width, indent)
    return lines


def mark_hidden_rows(lines: list[Line], rows: range, count: int, width: int) -> None:
    """An arrow on the first or last of a window's lines says that the list goes on."""
    for edge, hidden, arrow in ((0, rows.start, "↑"), (-1, count - rows.stop, "↓")):
        if hidden and lines and lines[edge].width < width:
            lines[edge].pad_to(width - 1).add(arrow, "key")


def window(count: int, cursor: int, height: int) -> range:
    """The rows of a list to show so that the cursor is among them, with some to see on each side."""
    first = max(0, min(cursor - height // 2, count - height))
    return range(first, min(count, first + max(height, 1)))
