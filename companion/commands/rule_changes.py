"""Reading a house rule's values, and saying in the log what it changes."""

from collections.abc import Iterator
from typing import Any

from companion.commands.roster import typed_value
from companion.engine.kinds import note_other_unit
from companion.engine.table import Table
from companion.rulebook.document import Document, effective
from companion.rulebook.reading import Key
from companion.text import keyword, shown_value, unknown


def read_typed(table: Table[Any], keys: dict[str, Key], typed: dict[str, str], what: str) -> Document:
    known = {keyword(name): key for name, key in keys.items()}
    for spelled in typed:
        if keyword(spelled) not in known:
            raise unknown(what, spelled, keys)
    read = {}
    for spelled, raw in typed.items():
        key = known[keyword(spelled)]
        read[key.name] = key.read(typed_value(spelled, raw))
        note_other_unit(table, raw, read[key.name])
    return read


def differences(old: Any, new: Any, key: str = "") -> Iterator[str]:
    """What changes between two ruleset files, a line a value, under the keys that the files use."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif old != new:
        rows = [value for value in (old, new) if isinstance(value, list) and any(isinstance(v, dict) for v in value)]
        if isinstance(old, dict) or isinstance(new, dict) or rows:
            yield f"{key}: {'added' if old is None else 'removed' if new is None else 'changed'}"
        else:
            yield _change_in_words(key, old, new)


def _change_in_words(label: str, old: object, new: object) -> str:
    return f"{label}: {shown_value(old) or 'not set'} → {shown_value(new) or 'not set'}"


def change_entry(table: Table[Any], path: tuple[str, ...], values: Document, keys: dict[str, Key]) -> None:
    """Changes the settings, a weapon or a profile, and logs each value under the label that the forms give it."""
    old = _entry(table, path)
    changes = values
    for name in reversed(path):
        changes = {name: changes}
    table.change_rules(changes)
    new = _entry(table, path) or {}
    if old is None:
        table.log.effect(f"New: {entry_in_words(new, keys) or 'all as the defaults'}")
        return
    for name, value in new.items():
        # Counting as itself only marks a change to an entry that was added later.
        only_marked = name == "counts_as" and value == [path[-1], *old.get(name, [])]
        if value != old.get(name) and not only_marked:
            table.log.effect(_change_in_words(keys[name].label, old.get(name), value))


def entry_in_words(entry: Document, keys: dict[str, Key]) -> str:
    shown = {name: shown_value(value) for name, value in entry.items() if name != "name"}
    return ", ".join(f"{keys[name].label} {text}" for name, text in shown.items() if text)


def _entry(table: Table[Any], path: tuple[str, ...]) -> Document | None:
    part = effective(table.state).get(path[0], {})
    entry: Document | None = part.get(path[1]) if len(path) > 1 else part
    return entry
