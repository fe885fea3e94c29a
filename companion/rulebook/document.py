"""A ruleset as plain TOML data: merging it, and turning it into a game's typed rules."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from companion.model.campaign import Campaign
from companion.rulebook.added_later import making_way
from companion.rulebook.schema import Fault, Rules
from companion.rulebook.values import read_spelled
from companion.text import keyword, printable

DEEPEST_TABLE = 6
Document = dict[str, Any]
R = TypeVar("R", bound=Rules[Any, Any])


def merged(base: Document, changes: Document) -> Document:
    """Tables merge key by key, however a key is spelled; anything else is replaced."""
    result = dict(base)
    spellings = {} if changes.keys() <= base.keys() else {keyword(key): key for key in reversed(base)}
    for spelled, value in changes.items():
        key = spelled if spelled in base else spellings.get(keyword(spelled), spelled)
        result[key] = _laid_over(base.get(key), value)
    return result


def _laid_over(old: Any, new: Any) -> Any:
    # A condition may be given as its text alone, which then rewords it and leaves its effects.
    if isinstance(old, dict) and isinstance(new, str) and ("text" in old or "effects" in old):
        new = {"text": new}
    if isinstance(old, str) and isinstance(new, dict):
        old = {"text": old}
    return merged(old, new) if isinstance(old, dict) and isinstance(new, dict) else new


def overruled(rules: Document, house_rules: Document) -> Document:
    """Whole rulesets merge like any tables, except that a player's own entry replaces one that was added later."""
    return merged(making_way(rules, house_rules), house_rules)


def effective(state: Campaign) -> Document:
    """The rules that a campaign plays by: its copy of the ruleset, under its own changes."""
    return overruled(state.rules, state.house)


def difference(base: Document, changed: Document) -> Document:
    """The least that must be merged over `base` to give `changed`'s values."""
    result = {}
    for key, value in changed.items():
        if key not in base or base[key] != value:
            both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
            result[key] = difference(base[key], value) if both_tables else value
    return result


def selected(document: Document, shape: Document) -> Document:
    """The part of `document` that has the keys of `shape`, however they are spelled there."""
    wanted = {keyword(key): value for key, value in shape.items()}
    result = {}
    for key, value in document.items():
        if keyword(key) in wanted:
            within = wanted[keyword(key)]
            both_tables = isinstance(value, dict) and isinstance(within, dict)
            result[key] = selected(value, within) if both_tables else value
    return result


def twice_spelled(document: Document, within: str = "") -> Iterator[Fault]:
    """Keys of one table that differ only in letter case or hyphens, and so would be taken for one."""
    seen: dict[str, str] = {}
    for key, value in document.items():
        if (first := seen.setdefault(keyword(key), key)) != key:
            yield printable(within + key), f'is the same key as "{printable(first)}": keep one of them.'
        if isinstance(value, dict) and within.count(".") < DEEPEST_TABLE:
            yield from twice_spelled(value, f"{within}{key}.")


def build(document: Document, schema: type[R]) -> R:
    """Typed rules from a document that has been checked."""
    rules: R = msgspec.convert(document, schema, dec_hook=read_spelled)
    return rules


def split_carried(entry: str) -> tuple[str, str]:
    """`boltgun*9` as the weapon and how many carry it."""
    weapon, star, carriers = entry.rpartition("*")
    return (weapon.strip(), carriers.strip()) if star else (entry.strip(), "")
