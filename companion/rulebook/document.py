"""A ruleset as plain TOML data: merging it, and turning it into a game's typed rules."""

from typing import Any, TypeVar

import msgspec

from companion.rulebook.schema import Rules
from companion.rulebook.values import read_spelled

Document = dict[str, Any]
R = TypeVar("R", bound=Rules[Any, Any])


def merged(base: Document, changes: Document) -> Document:
    """Tables merge key by key; anything else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def difference(base: Document, changed: Document) -> Document:
    """The least that must be merged over `base` to give `changed`'s values."""
    result = {}
    for key, value in changed.items():
        if key not in base or base[key] != value:
            both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
            result[key] = difference(base[key], value) if both_tables else value
    return result


def build(document: Document, schema: type[R]) -> R:
    """Typed rules from a document that has been checked."""
    rules: R = msgspec.convert(document, schema, dec_hook=read_spelled)
    return rules


def split_carried(entry: str) -> tuple[str, str]:
    """`boltgun*9` as the weapon and how many carry it."""
    weapon, star, carriers = entry.rpartition("*")
    return (weapon.strip(), carriers.strip()) if star else (entry.strip(), "")
