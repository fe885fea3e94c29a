"""The difference between two states, small enough to journal and able to run both ways."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from companion.model.campaign import Campaign, id_order
from companion.model.fighter import Fighter

Path = list[str | int]
_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Campaign)}


class Change(Struct, omit_defaults=True):
    """One value before and after. A side that is left out didn't exist."""

    path: Path
    before: Any = UNSET
    after: Any = UNSET


class Misfit(ValueError):
    """A change doesn't fit the state that it is applied to."""


def diff(old: Campaign, new: Campaign) -> list[Change]:
    return list(_differences([], old, new))


def reverse(changes: Iterable[Change]) -> list[Change]:
    return [Change(change.path, change.after, change.before) for change in reversed(list(changes))]


def copy_of(state: Campaign) -> Campaign:
    return msgspec.json.decode(msgspec.json.encode(state), type=Campaign)


def patched(state: Campaign, changes: Iterable[Change], *, exact: bool = False) -> Campaign:
    """A new, validated state that shares all untouched parts with the old one.

    With `exact`, each change must find the value that it once replaced.
    """
    touched: dict[str, Any] = {"fighters": {}}
    opened: set[str | int] = set()
    try:
        for change in changes:
            part = str(change.path[0])
            if part == "fighters" and (key := str(change.path[1])) not in opened:
                opened.add(key)
                if key in state.fighters:
                    touched["fighters"][key] = msgspec.to_builtins(state.fighters[key])
            elif part not in touched:
                touched[part] = msgspec.to_builtins(getattr(state, part))
            _apply(touched, change, exact)
        parts = {name: msgspec.convert(value, _FIELD_TYPES[name]) for name, value in touched.items()}
    except (LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise Misfit(f"{type(error).__name__}: {error}") from error
    parts["fighters"] = _merged(state.fighters, parts["fighters"], opened)
    return msgspec.structs.replace(state, **parts)


def _merged(old: dict[str, Fighter], fresh: dict[str, Fighter], opened: set[str | int]) -> dict[str, Fighter]:
    fighters = old | fresh
    for key in opened - fresh.keys():
        fighters.pop(str(key), None)
    if fresh.keys() <= old.keys():
        return fighters
    return {key: fighters[key] for key in sorted(fighters, key=id_order)}


def _apply(document: Any, change: Change, exact: bool) -> None:
    *parents, last = change.path
    for key in parents:
        document = document[key]
    appended = isinstance(document, list) and last == len(document)
    if exact:
        found = document.get(last, UNSET) if isinstance(document, dict) else UNSET if appended else document[last]
        if found != change.before:
            raise Misfit(f"{change.path} has changed since")
    if change.after is UNSET and isinstance(document, dict):
        document.pop(last, None)
    elif change.after is UNSET:
        del document[last]
    elif appended and change.before is UNSET:
        document.append(deepcopy(change.after))
    else:
        document[last] = deepcopy(change.after)


def _differences(path: Path, old: Any, new: Any) -> Iterator[Change]:
    pairs: Iterable[tuple[str | int, Any, Any]]
    if isinstance(old, Struct) and type(old) is type(new):
        pairs = ((name, getattr(old, name), getattr(new, name)) for name in old.__struct_fields__)
    elif isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, value, after) for key, value in old.items() if value != (after := new.get(key, UNSET))]
        pairs += [(key, UNSET, new[key]) for key in new if key not in old] if new.keys() != old.keys() else []
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = zip(range(len(old)), old, new, strict=True)
    elif path == ["battles"] and len(new) == len(old) + 1:
        # Journalling the whole list at each start would make a campaign grow with the square of its battles.
        pairs = zip(range(len(new)), [*old, UNSET], new, strict=True)
    else:
        yield Change(path, _plain(old), _plain(new))
        return
    for key, before, after in pairs:
        # The roster is compared fighter by fighter below, so comparing it whole first would do the work twice.
        if (not path and key == "fighters") or before != after:
            yield from _differences([*path, key], before, after)


def _plain(value: Any) -> Any:
    return value if value is UNSET else msgspec.to_builtins(value)
