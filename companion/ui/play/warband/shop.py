"""The list of deals: digits pick by number, and letters narrow it, as in a menu. It stays open after a deal."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from companion.text import fold
from companion.ui.kit.line import Line, clip, fit, window
from companion.ui.kit.menu import NUMBERED, STEPS, stepped
from companion.ui.kit.pane import View
from companion.ui.play.warband.deals import Deal


class Shop:
    def __init__(self, title: str, deals: list[Deal]) -> None:
        self.title = title
        self.deals = deals
        self.search = ""
        self._cursor = next((place for place, deal in enumerate(deals) if not deal.refusals), 0)

    @property
    def shown(self) -> list[Deal]:
        """Those with a word that starts as the search does, or else those that have it anywhere."""
        wanted = fold(self.search)
        starting = [deal for deal in self.deals if f" {wanted}" in f" {fold(deal.name)}"]
        return starting or [deal for deal in self.deals if wanted in fold(f"{deal.name} {deal.aside}")]

    @property
    def deal(self) -> Deal | None:
        return next(iter(self.shown[self._cursor :]), None)

    def point_at(self, key: str) -> None:
        self.search = ""
        self._cursor = next((place for place, deal in enumerate(self.deals) if deal.key == key), 0)

    def press(self, key: str) -> Deal | None:
        """The deal that this key picks, if it picks one."""
        if key in STEPS:
            self._cursor = stepped(self._cursor, key, len(self.shown))
        elif key == "enter":
            return self.deal
        elif not self.search and len(key) == 1 and "1" <= key <= "9":
            if int(key) <= len(self.shown):
                self._cursor = int(key) - 1
                return self.deal
        elif key == "backspace":
            self.search, self._cursor = self.search[:-1], 0
        elif len(key) == 1 and (self.search or key != " "):
            self.search, self._cursor = self.search + key, 0
        return None

    def draw(self, focused: bool, click: Callable[[Deal], object], width: int, height: int) -> View:
        shown, lines = self.shown, []
        if self.search:
            lines.append(
                Line(" Search: ", "dim").add(self.search, "field").add("" if shown else " nothing fits", "bad")
            )
        elif not shown:
            lines.append(Line(" Nothing is on offer.", "dim"))
        rows = window(len(shown), self._cursor, height - len(lines))
        prices = max((cell_len(shown[place].price) for place in rows), default=0)
        for place in rows:
            deal, here = shown[place], focused and place == self._cursor
            line = Line("▶" if here else " ", "key", partial(click, deal)).on("cursor" if here else "")
            line.add(f"{place + 1} " if focused and place < NUMBERED and not self.search else "  ", "key")
            room = width - line.width - prices - 3
            name = clip(deal.name, max(room // 2, room - cell_len(deal.aside) - 2))
            line.add(name, "dim" if deal.refusals else "").add(
                fit(f"  {deal.aside}".rstrip(), room - cell_len(name)) + " ", "dim"
            )
            line.add(fit(deal.price, prices, right=True), "dim" if deal.refusals else "warn bold")
            lines.append(line.add(" ✗" if deal.refusals else "", "bad"))
        below = len(shown) - rows.stop
        return View(lines, self.title, f"↓ {below} more" if below else "")
