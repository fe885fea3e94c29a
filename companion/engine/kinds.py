"""The kinds of value that a command's parameter takes. Each reads its words, and lists its choices for the screen."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from companion import limits
from companion.asks import Choice
from companion.engine.syntax import quote, split_list, split_option, split_words, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.numerals import TABLE_UNITS, Quantity, plain_signs, read_quantity, wrong_unit
from companion.text import clean_name, keyword, match, shorten, stat_title, unknown

NOBODY = "-"
YES, NO = ("", "yes", "true", "on"), ("no", "false", "off")


class Scope(Struct):
    """The table, and the arguments that have been read so far."""

    table: Table[Any]
    values: dict[str, Any] = {}


class Kind:
    hint = "TEXT"  # its place in a usage line
    stands_alone = False  # whether the option's bare name means something
    is_path = False  # a file can be dropped on the terminal to give it

    def read(self, raw: str, scope: Scope) -> Any:
        raise NotImplementedError

    def choices(self, scope: Scope) -> list[Choice]:
        """What can be picked or completed. Each key is a word that `read` takes."""
        return []

    def shorthands(self) -> tuple[str, ...]:
        """Values that may be typed without the option's name."""
        return ()


class Flag(Kind):
    hint = ""
    stands_alone = True

    def read(self, raw: str, scope: Scope) -> bool:
        word = keyword(unquote(raw))
        if word not in YES + NO:
            raise InputError(f'takes no value, or yes or no, not "{shorten(word)}".')
        return word in YES


class Whole(Kind):
    hint = "N"

    def __init__(self, low: int = 0, high: int = limits.NUMBER) -> None:
        self.low = low
        self.high = high

    def read(self, raw: str, scope: Scope) -> int:
        found = read_quantity(unquote(raw).strip().removesuffix("+"), scope.table.rules.unit)
        if not (found and found.amount.is_integer() and self.low <= found.amount <= self.high):
            raise InputError(f'must be a whole number from {self.low:,} to {self.high:,}, not "{shorten(raw)}".')
        return int(_amount(found, scope))


class Distance(Kind):
    hint = "DISTANCE"

    def read(self, raw: str, scope: Scope) -> Any:
        found = read_quantity(unquote(raw), scope.table.rules.unit)
        if not found or not 0 <= found.amount < limits.NUMBER:
            raise InputError(f'must be a distance such as 12 or 7.5, below {limits.NUMBER:,}, not "{shorten(raw)}".')
        return _amount(found, scope)


class Distances(Distance):
    """One distance for all targets, or one each."""

    def read(self, raw: str, scope: Scope) -> list[float]:
        # With one target, `7,5` can only be a decimal comma. `10,14` is more likely a target left out.
        if len(scope.values.get("target", [])) < 2 and re.fullmatch(r"[0-9]+,(?:[0-9]|25|50|75)[^0-9,.]*", raw):
            return [Distance.read(self, raw, scope)]
        return [Distance.read(self, part, scope) for part in split_list(raw) or [""]]


def _amount(found: Quantity, scope: Scope) -> float:
    """A player is refused another game's unit. A script goes ahead with a note, so that old ones still run."""
    table = scope.table
    if (problem := wrong_unit(found, table.rules.unit)) and (table.attended or found.unit not in TABLE_UNITS):
        raise InputError(f"{problem} Give the number alone.")
    _note_unit(table, found)
    return found.amount


def note_other_unit(table: Table[Any], typed: object, value: object) -> None:
    """For a stat or a weapon's key that was read as a number. Its unit is dropped, and never converted."""
    if isinstance(value, int | float) and (found := read_quantity(unquote(str(typed)), table.rules.unit)):
        _note_unit(table, found)


def _note_unit(table: Table[Any], found: Quantity) -> None:
    if problem := wrong_unit(found, table.rules.unit):
        table.log.warning(f"{problem} It counts as {table.rules.distance(found.amount)}.")


def read_distance(text: str, unit: str) -> float:
    """A distance typed on its own, in a game that measures in this unit."""
    found = read_quantity(text, unit)
    if not found or not 0 <= found.amount < limits.NUMBER:
        raise InputError(f'"{shorten(text, 20)}" is not a distance such as 12, 7.5 or 7 1/2.')
    if problem := wrong_unit(found, unit):
        raise InputError(problem)
    return found.amount


class Name(Kind):
    """A new name, as typed."""

    hint = "NAME"

    def read(self, raw: str, scope: Scope) -> str:
        return clean_name(unquote(raw))


class Text(Kind):
    """The rest of the line, as typed. With `keeps_options`, not even `force` and `dice=` are taken out of it."""

    def __init__(self, hint: str = "TEXT", keeps_options: bool = False) -> None:
        self.hint = hint
        self.keeps_options = keeps_options

    def read(self, raw: str, scope: Scope) -> str:
        return raw


class Pairs(Kind):
    """Every `KEY=VALUE` that is no other option. Values keep their quotes."""

    hint = "KEY=VALUE…"

    def __init__(self, keys: Callable[[Scope], Iterable[str]]) -> None:
        self._keys = keys

    def read(self, raw: str, scope: Scope) -> dict[str, str]:
        pairs: dict[str, str] = {}
        for word in split_words(raw):
            key, value = split_option(word)
            if value is None:
                raise InputError(f'"{shorten(word)}" needs a value: write it as KEY=VALUE.')
            if any(keyword(unquote(key)) == keyword(given) for given in pairs):
                raise InputError(f'"{shorten(unquote(key))}" is given twice: keep one, with a list as A,B.')
            pairs[unquote(key)] = value
        return pairs

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(f"{key}=", key) for key in self._keys(scope)]


class OneOf(Kind):
    """One of a few words, fixed or read from the rules.

    `bare` lets the word stand without the option's name, and `alone` is what the option's bare name means.
    With `others`, any other word is taken as typed.
    """

    def __init__(
        self,
        words: Iterable[str] | Callable[[Scope], Iterable[str]],
        what: str = "choice",
        *,
        bare: bool = False,
        alone: str | None = None,
        others: bool = False,
    ) -> None:
        self._words = words if callable(words) else tuple(words)
        self._what = what
        self._bare = bare
        self.alone = alone
        self.others = others
        self.stands_alone = alone is not None
        self.hint = what.upper().replace(" ", "-") if callable(self._words) else "|".join(self._words)

    def words(self, scope: Scope) -> list[str]:
        return list(self._words(scope) if callable(self._words) else self._words)

    def read(self, raw: str, scope: Scope) -> str:
        if not raw and self.alone is not None:
            return self.alone
        word = keyword(clean_name(unquote(raw), f"The {self._what}"))
        known = {keyword(each): each for each in self.words(scope)}
        if word not in known and not self.others:
            if callable(self._words):
                return match(word, known, self._what)
            raise unknown(self._what, word, known.values())
        return known.get(word, word)

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(word if word == keyword(word) else quote(word), stat_title(word)) for word in self.words(scope)]

    def shorthands(self) -> tuple[str, ...]:
        return tuple(self._words) if self._bare and not callable(self._words) else ()


class ListOf(Kind):
    """Several values of one kind, with `-` for none."""

    def __init__(self, kind: Kind, separator: str = ",") -> None:
        self.kind = kind
        self.separator = separator
        self.hint = f"{kind.hint}{separator}…"

    def read(self, raw: str, scope: Scope) -> Any:
        parts = split_list(raw, self.separator)
        return [self.kind.read(part, scope) for part in parts if plain_signs(part) != NOBODY]

    def choices(self, scope: Scope) -> list[Choice]:
        return self.kind.choices(scope)
