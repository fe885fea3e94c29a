"""Finds the ruleset's weapons in a cell such as `2x Pistol, sabre & rope`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.exchange.rosters.cells import items_in
from companion.exchange.rosters.columns import squashed

_JOINED = re.compile(r"[/+&]|\band\b", re.IGNORECASE)
_COUNTED = (
    re.compile(r"(?P<name>.+?) ?(?:[*×]|\bx) ?(?P<number>[0-9]{1,4})", re.IGNORECASE),
    re.compile(r"(?P<name>.+?) ?\([x×]?(?P<number>[0-9]{1,4})\)", re.IGNORECASE),
    re.compile(r"(?P<number>[0-9]{1,4}) ?[x×*] ?(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<number>[0-9]{1,4}) (?P<name>.+)"),
)
LONGEST_ITEM = 300


class Carried(NamedTuple):
    text: str
    key: str | None  # None where the ruleset has no such weapon
    number: int | None = None


class Catalogue:
    """A ruleset's weapons or profiles, by key or name. Only whole names count: a file can't be asked what it meant."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names
        self._keys = {squashed(name): key for key, name in names.items()} | {squashed(key): key for key in names}
        self._keys.pop("", None)

    def find(self, text: str) -> str | None:
        if text in self.names:
            return text
        word = squashed(text)
        return self._keys.get(word) or self._keys.get(word.removesuffix("s"))


def carried_in(cell: str, weapons: Catalogue) -> Iterator[Carried]:
    for item in items_in(cell):
        whole = _carried(item, weapons)
        parts = [] if whole.key else [_carried(part.strip(), weapons) for part in _JOINED.split(item) if part.strip()]
        yield from parts if any(part.key for part in parts) else [whole]


def _carried(text: str, weapons: Catalogue) -> Carried:
    if len(text) > LONGEST_ITEM:
        return Carried(text, None)
    # `pistol*2` is two pistols even where a `pistol-2` exists.
    if "*" not in text and (key := weapons.find(text)):
        return Carried(text, key)
    for pattern in _COUNTED:
        if (found := pattern.fullmatch(text)) and (key := weapons.find(found["name"])):
            return Carried(text, key, int(found["number"]))
    return Carried(text, weapons.find(text))
