"""The distance in the shot panel, which is typed on the same keys as the panel's hotkeys."""

import re
from copy import copy
from itertools import chain

from companion.commands.declaration import Declaration
from companion.engine.kinds import read_distance
from companion.errors import InputError
from companion.numerals import UNITS, plain_number, plain_signs, read_quantity
from companion.text import shorten

LONGEST = 16
_HALF_TYPED_FRACTION = re.compile(r"[0-9]+ [0-9]/")


def starts_a_number(key: str) -> bool:
    return len(key) == 1 and (key.isnumeric() or plain_signs(key) in ".,")


class DistanceField:
    """`14d` is 14 and a hotkey, and `14yd` is 14 yards.

    A hotkey acts at once. If the keys since a number then turn out to spell a unit or a fraction, what they did is
    taken back. So a letter is part of the distance only once it spells a unit.
    """

    def __init__(self, declared: Declaration) -> None:
        self._declared = declared
        self.typed: str | None = None  # None while a distance is only offered, so that a digit replaces it
        self.is_fresh = False  # it was just typed, so it may be meant for the target that is picked next
        self.problem = ""  # why what was typed is no distance
        self._spellings: list[tuple[str, Declaration]] = []  # the keys since each number began, and the shot before it

    def take(self, key: str, is_hotkey: bool) -> bool:
        """Whether the key went into the distance. If not, it is the panel's to act on."""
        if key == "backspace":
            self._erase()
            return True
        if len(key) > 1:
            self._spellings = []
        if key in ("delete", "ctrl+u"):
            self._set("")
            return True
        if len(key) > 1:
            return False
        if self.typed and self._spellings and self._spellings[-1][0] == self.typed:
            # No hotkey has acted yet, and what a click changed must stay.
            self._spellings[-1] = self.typed, _detached(self._declared)
        elif not self.typed and starts_a_number(key):
            self._spellings.append(("", _detached(self._declared)))
        self._spellings = [(text + key, before) for text, before in self._spellings if len(text) < LONGEST]
        for place, (text, before) in enumerate(self._spellings):
            if self._spells_a_distance(text):
                vars(self._declared).update(vars(_detached(before)))
                del self._spellings[place + 1 :]
                self._set(text)
                return True
        if starts_a_number(key) or (self.typed and not is_hotkey and not key.isalpha()):
            self._set(shorten((self.typed or "") + key, LONGEST))
            return True
        return False

    def may_become_a_unit(self) -> bool:
        """Whether the letters since a number are the start of one, as in `14y`."""
        units = [self._declared.table.rules.unit.lower(), *chain(*UNITS.values())]
        ends = (re.search(r"[^\W\d]+$", text.lower()) for text, _ in self._spellings)
        return any(unit.startswith(end[0]) for end in ends if end for unit in units)

    def paste(self, text: str) -> None:
        self._spellings = []
        self._set(shorten(" ".join(text.split()), LONGEST))

    def finish(self) -> None:
        """Ends the typing, so that the next digit starts afresh. What is no distance has to be mended first."""
        if self.problem:
            raise InputError(self.problem)
        self.typed = None

    def drop(self) -> None:
        self.typed, self.problem, self._spellings = None, "", []

    def _spells_a_distance(self, text: str) -> bool:
        if _HALF_TYPED_FRACTION.fullmatch(text):
            return True
        if text.endswith(" "):
            return False
        found = read_quantity(text, self._declared.table.rules.unit)
        # A single letter that isn't this game's own unit is a hotkey: `14m` changes the mode in a game of inches.
        return found is not None and not (found.unit and re.search(r"(?<![a-z])[a-z]$", text.lower()))

    def _erase(self) -> None:
        text = self._declared.distance_to(self._declared.target) if self.typed is None else self.typed
        without_unit = re.sub(r" ?[a-zA-Z]+$", "", text)
        if without_unit != text:
            # The letters were meant as hotkeys, so they mustn't spell a unit again.
            self._spellings = []
            self._set(without_unit)
        else:
            self._set(text[:-1])
            self._spellings = [(text[:-1], _detached(self._declared))] if text[:-1] else []

    def _set(self, text: str) -> None:
        self.typed, self.problem, self.is_fresh = text, "", bool(text)
        self._declared.set_distance("")
        if text:
            try:
                self._declared.set_distance(plain_number(read_distance(text, self._declared.table.rules.unit)))
            except InputError as error:
                self.problem = f"{error} Backspace mends it."


def _detached(declared: Declaration) -> Declaration:
    """A copy that the panel's keys don't change."""
    other = copy(declared)
    other.options, other.distances = dict(declared.options), dict(declared.distances)
    other.earlier_targets = list(declared.earlier_targets)
    return other
