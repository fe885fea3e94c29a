"""The one widget: it draws the lines that its source gives, and repaints only those that changed."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from companion.ui.kit.ink import Inks
from companion.ui.kit.line import Click, Line


class View(Struct):
    lines: list[Line]
    title: str = ""
    subtitle: str = ""


Source = Callable[[int, int], View]


class Owner(Protocol):
    @property
    def inks(self) -> Inks: ...
    def do(self, action: Click) -> None: ...
    def view_of(self, source: Source, width: int, height: int) -> View: ...


class Pane(Widget):
    ALLOW_SELECT = False

    def __init__(
        self, owner: Owner, source: Source, *, id: str, classes: str = "", wheel: Callable[[int], object] | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._owner = owner
        self._source = source
        self._wheel = wheel
        self._view = View([])
        self._strips: list[Strip] = []
        self._by_look: dict[object, Strip] = {}
        self._drawn_for: object = None

    def redraw(self) -> None:
        width, height = self.size
        if not (width and height):
            self._drawn_for = None
            return
        old, self._view = self._view, self._owner.view_of(self._source, width, height)
        rows = self._view.lines[:height]
        rows += [Line()] * (height - len(rows))
        # Most rows are as they were, and laying one out is the dearest part of a key.
        known = self._by_look if self._drawn_for == (self.size, self._owner.inks) else {}
        self._by_look, strips = {}, []
        for line in rows:
            look = (line.background, *(span[:2] for span in line.spans))
            strips.append(known[look] if look in known else self._strip(line, width))
            self._by_look[look] = strips[-1]
        if self._view.title != old.title:
            self.border_title = Content(self._view.title)
        if self._view.subtitle != old.subtitle:
            self.border_subtitle = Content(self._view.subtitle)
        changed = [y for y, strip in enumerate(strips) if y >= len(self._strips) or strip != self._strips[y]]
        self._strips, self._drawn_for = strips, (self.size, self._owner.inks)
        if changed:
            self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))

    def _strip(self, line: Line, width: int) -> Strip:
        inks = self._owner.inks
        segments = [Segment(span.text, inks[f"{line.background} {span.ink}"]) for span in line.cut(width)]
        return Strip(segments).adjust_cell_length(width, inks[line.background])

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != (self.size, self._owner.inks):
            self.redraw()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place and place.y < len(self._view.lines) and (click := self._view.lines[place.y].click_at(place.x)):
            self._owner.do(click)

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)

    def _turn_wheel(self, step: int) -> None:
        if wheel := self._wheel:
            self._owner.do(lambda: wheel(step))
