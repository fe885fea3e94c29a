"""Picking the dice to roll again: one by one, or all the 1s or failures of a roll."""

from collections.abc import Callable

from companion.model.event import Rolled
from companion.referee.rerolling import FAILURES, ONES, none_to_reroll, numbered, places_of
from companion.text import count_of
from companion.ui.kit.dialog import Hint
from companion.ui.kit.menu import Menu, MenuItem

KIND_KEYS = {"o": ONES, "f": FAILURES}


def kind_hints(rolled: Rolled) -> list[Hint]:
    hints = [] if rolled.counted else [Hint("o", "the 1s")]
    if rolled.fails:
        hints.append(Hint("f", "the failures"))
    return hints


class RerollMenu(Menu):
    """`accept` gets the places of the dice, counted from 1 across the rolls."""

    def __init__(self, rolls: list[Rolled], accept: Callable[[list[int]], object], label: str = "") -> None:
        self._rolls: list[tuple[int, Rolled]] = []  # for each row, its roll and the place of that roll's first die
        self._places: dict[str, list[int]] = {}  # by row
        items: list[MenuItem] = []
        for first, rolled in numbered(rolls):
            for text, places in _rows(rolled):
                items.append(MenuItem(str(len(items)), text))
                self._rolls.append((first, rolled))
                self._places[items[-1].key] = [first + place for place in places]
        super().__init__(
            "Re-roll",
            f"{label}. Which dice are rolled again?" if label else "Which dice are rolled again?",
            items,
            lambda keys: accept([place for key in keys for place in self._places[key]]),
            many=True,
        )

    @property
    def is_empty(self) -> bool:
        return not self._rolls

    def hints(self) -> list[Hint]:
        if len(self._rolls) == 1:
            return [Hint("enter", "roll it again")]
        done, *others = super().hints()
        hints = [done, *kind_hints(self._rolls[self._cursor][1])]
        if self._rolls[0] != self._rolls[-1]:
            hints.append(Hint("tab", "next roll"))
        return hints + others

    def press(self, key: str) -> None:
        first, rolled = self._rolls[self._cursor]
        if key in KIND_KEYS:
            wanted = {first + place for place in places_of(KIND_KEYS[key], rolled)}
            if not wanted:
                raise none_to_reroll(KIND_KEYS[key], rolled)
            rows = {row for row, places in self._places.items() if wanted.issuperset(places)}
            self._chosen = self._chosen - rows if rows <= self._chosen else self._chosen | rows
        elif key == "enter" and len(self._rolls) == 1:
            self._finish(list(self._places))
        elif key == "tab":
            self._cursor = next((row for row, (start, _) in enumerate(self._rolls) if start > first), 0)
        elif len(key) > 1 or key in " *123456789":  # other letters would search, and so renumber the rows
            super().press(key)


def _rows(rolled: Rolled) -> list[tuple[str, list[int]]]:
    """A row for each die that was seen, and one for all the failures that were only counted."""
    rows, counted_failures = [], []
    for place, face in enumerate(rolled.faces):
        if not rolled.is_stand_in(place):
            rows.append((f"[{face}{'✗' if face in rolled.fails else ''}] {rolled.purpose}", [place]))
        elif face in rolled.fails:
            counted_failures.append(place)
    if counted_failures:
        rows.append((f"{count_of(len(counted_failures), 'failure')} {rolled.purpose}", counted_failures))
    return rows
