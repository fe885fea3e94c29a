"""Values that rulebooks spell in their own way. Each class reads them with `parse` and describes them in `TAKES`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Self

from companion.errors import InputError
from companion.text import capitalised, keyword, shorten, title


def misspelt(takes: str, raw: object) -> InputError:
    return InputError(f'must be {takes}, not "{shorten(str(raw))}".')


class Needed(int):
    """A roll to reach, written `9` or `"9+"`."""

    TAKES = 'a roll to reach, such as 9 or "9+"'

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"\s*([0-9]{1,2})\s*\+?\s*", str(raw))
        if not found:
            raise InputError(f'"{shorten(str(raw))}" is not a roll to reach: write it as 9 or 9+.')
        return cls(found[1])


class Trait:
    """A named rule with an optional rating: `Blast (4)`, `blast 4` and `BLAST(4)` are one trait."""

    TAKES = 'a trait, such as "Blast (4)"'
    _RATED = re.compile(r"(.*?\S)[\s_-]*(?:\(\s*([0-9]{1,4})\s*(?:\"|m)?\s*\)|(?<![0-9])([0-9]{1,4}))")
    # A rating that is dice stays in the key, for the glossary to read: `Sustained Hits D3`.
    _ROLLED = re.compile(r"[\s_-][0-9]?[dD][0-9]{1,2}(\+[0-9])?\s*$")

    def __init__(self, key: str, rating: int | None = None, spelled: str = "") -> None:
        self.key = key
        self.rating = rating
        self._spelled = spelled or title(key)

    @classmethod
    def parse(cls, raw: object) -> Self:
        if not isinstance(raw, str) or not raw.strip() or len(raw) > 200:
            raise InputError('A trait is a short text, such as "Reliable" or "Blast (4)".')
        rated = None if cls._ROLLED.search(raw) else cls._RATED.fullmatch(raw.strip())
        name = rated[1] if rated else raw.strip()
        return cls(keyword(name), int(rated[2] or rated[3]) if rated else None, capitalised(name))

    def __str__(self) -> str:
        return self._spelled if self.rating is None else f"{self._spelled} ({self.rating})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trait) and (self.key, self.rating) == (other.key, other.rating)

    def __hash__(self) -> int:
        return hash((self.key, self.rating))


class RollRange:
    """The results that one row of a table covers: `5`, `"11-26"` or `"36+"`."""

    TAKES = 'results, such as 5, "11-26" or "36+"'

    def __init__(self, low: int, high: int | None) -> None:
        self.low = low
        self.high = high

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[-–]\s*([0-9]{1,4})|(\+))?\s*", str(raw))
        if not found or (found[2] and int(found[2]) < int(found[1])):
            raise InputError(f'"{shorten(str(raw))}" is not a span of results: write 5, "11-26" or "36+".')
        return cls(int(found[1]), None if found[3] else int(found[2] or found[1]))

    def __contains__(self, result: int) -> bool:
        return self.low <= result and (self.high is None or result <= self.high)

    def __str__(self) -> str:
        if self.high is None:
            return f"{self.low}+"
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


def shown_stat(stat: object) -> str:
    """A roll to reach is `9+`, or `-` where there is none."""
    if isinstance(stat, Needed):
        return f"{stat}+" if stat else "-"
    return str(stat)


def find_trait(traits: Iterable[Trait], key: str) -> Trait | None:
    return next((trait for trait in traits if trait.key == key), None)


def read_spelled(kind: Any, raw: object) -> object:
    """msgspec's `dec_hook` for every class that has `parse`."""
    return _parsed(kind, raw) if isinstance(raw, str) else kind.parse(raw)


@lru_cache(maxsize=1024)
def _parsed(kind: Any, text: str) -> object:
    """A fighter's stats are read many times for each key, and what they parse to never changes."""
    return kind.parse(text)


def write_spelled(value: object) -> int | str:
    """msgspec's `enc_hook`: the spelling that `parse` reads back."""
    if isinstance(value, int):
        return int(value)
    spelled: int | str = getattr(value, "spelled", str(value))
    return spelled
