"""Weapons and profiles that a ruleset gained after players may have made their own under the same keys.

A player's entry under such a key replaces the ruleset's, unless it names that key in `counts_as`.
"""

from collections.abc import Collection, Iterator
from typing import Any

from companion.text import keyword

PARTS = ("weapons", "profiles")
Document = dict[str, Any]


def later_keys(document: Document, part: str) -> list[str]:
    """The document may not have been checked yet."""
    section = document.get("added_later")
    keys = section.get(part) if isinstance(section, dict) else None
    return [key for key in keys if isinstance(key, str)] if isinstance(keys, list) else []


def clashes(base: Document, changes: Document) -> Iterator[tuple[str, str, Document]]:
    """The part, the base's key and the entry, for each entry of `changes` under a key that was added later."""
    for spelled_part, entries in changes.items():
        part = keyword(spelled_part)
        if part in PARTS and isinstance(entries, dict) and isinstance(base.get(part), dict):
            later = {keyword(key): key for key in later_keys(base, part) if key in base[part]}
            for spelled, entry in entries.items():
                if keyword(spelled) in later and isinstance(entry, dict):
                    yield part, later[keyword(spelled)], entry


def only_changes(key: str, entry: Document) -> bool:
    """Whether the entry changes the ruleset's, and so isn't a whole one of the player's own."""
    names: object = next((value for name, value in entry.items() if keyword(name) == "counts-as"), [])
    return any(keyword(str(name)) == keyword(key) for name in (names if isinstance(names, list) else [names]))


def as_change(base: Document, part: str, key: str) -> Document:
    """What an entry must hold to change the base's own."""
    return {"counts_as": [key, *base[part][key].get("counts_as", [])]} if key in later_keys(base, part) else {}


def mark_partial_weapons(base: Document, changes: Document, required: Collection[str]) -> None:
    """A weapon that lacks a required key can't stand alone, so it can only be meant as a change."""
    for part, key, entry in clashes(base, changes):
        given = set(map(keyword, entry))
        if part == "weapons" and "counts-as" not in given and not given.issuperset(map(keyword, required)):
            entry.update(as_change(base, part, key))


def making_way(base: Document, changes: Document) -> Document:
    """The base, less the entries that `changes` replaces. One that a player has touched is like any other after."""
    for part, key, entry in list(clashes(base, changes)):
        left = [each for each in later_keys(base, part) if each != key]
        base = base | {"added_later": base["added_later"] | {part: left}}
        if only_changes(key, entry):
            continue
        base = _without(base, [part, key])
        if part == "profiles":
            for table in later_keys(base, "by_profile"):
                base = _without(base, [*table.split("."), key])
    return base


def _without(table: Document, path: list[str]) -> Document:
    first, *rest = path
    if not rest:
        return {key: value for key, value in table.items() if key != first}
    return table | {first: _without(table[first], rest)} if isinstance(table.get(first), dict) else table
