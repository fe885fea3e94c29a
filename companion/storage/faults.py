"""What can be wrong with a state that a person wrote, each fault named by its key."""

import math
from collections.abc import Callable, Iterator
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from companion import limits
from companion.errors import CompanionError, InputError
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.text import clean_name, fold, listing, refuse_control, shorten, suggestion

Keys = tuple[str | int, ...]
_DEEPEST = 40
_MOST_TOLD = 3
_WORDS = {
    "`int`": "a whole number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`float`": "a decimal",
    "`array`": "a list",
    "`object`": "a table",
    "Expected": "expected",
    "`": "",
}


def shape_fault(document: dict[str, Any]) -> str:
    """Why this isn't a campaign at all, or nothing."""
    faults = list(_unsavable(document, ()))
    if not faults:
        try:
            msgspec.convert(document, Campaign)
        except msgspec.ValidationError as error:
            faults = list(_misshapen(document, Campaign, ())) or [shorten(str(error), 200)]
    return _told(faults)


def sense_fault(state: Campaign, check: Callable[[Campaign], None], known: Campaign | None = None) -> str:
    """Why this campaign can't be played, or nothing. Oddities that `known` has too aren't held against it."""
    excused = set(_senseless(known)) if known else set()
    if faults := [fault for fault in _senseless(state) if fault not in excused]:
        return _told(faults)
    try:
        check(state)
    except CompanionError as error:
        return str(error).rstrip(".")
    except Exception as error:
        # A state that trips up the rules must not shut the players out of their campaign.
        return f"its rules can't use it ({shorten(repr(error), 200)})"
    return ""


def dotted(keys: Keys) -> str:
    return shorten("".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys)[1:], 120)


def _told(faults: list[str]) -> str:
    more = [f"and {len(faults) - _MOST_TOLD} more"] if len(faults) > _MOST_TOLD else []
    return "; ".join([fault.rstrip(".") for fault in faults[:_MOST_TOLD]] + more)


def _leaves(value: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict | list) and len(keys) < _DEEPEST:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str):
                yield (*keys, key), key
            yield from _leaves(item, (*keys, key))
    else:
        yield keys, value


def _unsavable(value: Any, keys: Keys) -> Iterator[str]:
    """Values that TOML allows but the journal couldn't give back."""
    for place, leaf in _leaves(value, keys):
        if isinstance(leaf, dict | list):
            yield f"{dotted(place)} is nested more than {_DEEPEST} deep"
        elif not isinstance(leaf, str | int | float):
            yield f"{dotted(place)} is a date or time: put it in quotes"
        elif not isinstance(leaf, str) and not (abs(leaf) < 2**63 and math.isfinite(leaf)):
            yield f"{dotted(place)} must be a number no larger than {limits.NUMBER:,}"


def _misshapen(value: Any, kind: Any, keys: Keys) -> Iterator[str]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType) and arguments[1:] == (NoneType,):
        yield from _misshapen(value, arguments[0], keys)
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from _misshapen(item, arguments[1], (*keys, key))
    elif origin is list and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _misshapen(item, arguments[0], (*keys, index))
    elif origin is Literal and value not in arguments:
        yield f'{dotted(keys)} can\'t be "{shorten(str(value))}": {suggestion(str(value), arguments)}'
    elif isinstance(kind, type) and issubclass(kind, Struct) and isinstance(value, dict):
        fields = {field.name: field for field in msgspec.structs.fields(kind)}
        for key, item in value.items():
            if key in fields:
                yield from _misshapen(item, fields[key].type, (*keys, key))
            else:
                yield f"{dotted((*keys, key))} isn't a key: {suggestion(key, fields)}"
        yield from (f"{dotted((*keys, n))} is missing" for n, f in fields.items() if f.required and n not in value)
    else:
        try:
            msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            message = str(error)
            for term, words in _WORDS.items():
                message = message.replace(term, words)
            yield f"{dotted(keys)}: {message}"


def _refusal(test: Callable[[str, str], object], text: str, keys: Keys) -> Iterator[str]:
    try:
        test(text, dotted(keys))
    except InputError as error:
        yield str(error)


def _senseless(state: Campaign) -> Iterator[str]:
    for keys, leaf in _leaves(msgspec.to_builtins(state), ()):
        if isinstance(leaf, str) and not leaf.isprintable():
            # The rules may hold help text of several lines.
            text = leaf.replace("\n", " ").replace("\t", " ") if keys[0] in ("rules", "house") else leaf
            yield from _refusal(refuse_control, text, keys)
        elif isinstance(leaf, int | float) and abs(leaf) > limits.NUMBER:
            yield f"{dotted(keys)} is past the limit of {limits.NUMBER:,}"
    yield from _name_faults(state.name, ("name",))
    if len(state.fighters) > limits.FIGHTERS:
        yield f"there are more fighters than the limit of {limits.FIGHTERS:,}"
    namesakes: dict[str, list[str]] = {}
    for key, fighter in state.fighters.items():
        namesakes.setdefault(fold(fighter.name), []).append(key)
        yield from _fighter_faults(key, fighter, state)
    for ids in namesakes.values():
        if len(ids) > 1:
            yield f'{shorten(listing(ids))} share the name "{shorten(state.fighters[ids[0]].name)}": rename one'
    if turn := state.turn:
        if turn.active is not None and turn.active not in state.fighters:
            yield f'turn.active is "{shorten(turn.active)}", which is no fighter\'s id'
        if turn.side and turn.side not in turn.sides:
            yield f'turn.side is "{shorten(turn.side)}", which isn\'t in turn.sides'


def _name_faults(name: str, keys: Keys) -> Iterator[str]:
    if name.isprintable():
        yield from _refusal(clean_name, name, keys)


def _fighter_faults(key: str, fighter: Fighter, state: Campaign) -> Iterator[str]:
    table = dotted(("fighters", key))
    if fighter.id != key:
        yield f'{table}.id is "{shorten(fighter.id)}": it must be "{shorten(key)}", like its table'
    yield from _name_faults(fighter.name, ("fighters", key, "name"))
    yield from _name_faults(fighter.side, ("fighters", key, "side"))
    for other in fighter.engaged:
        if other == key or other not in state.fighters:
            yield f'{table}.engaged has "{shorten(other)}", which is no other fighter\'s id'
    if max(fighter.models, fighter.full_models) > limits.MODELS:
        yield f"{table} has more models than the limit of {limits.MODELS}"
    if len(fighter.weapons) > limits.WEAPONS_PER_FIGHTER:
        yield f"{table} has more weapons than the limit of {limits.WEAPONS_PER_FIGHTER}"
    if len({weapon.label for weapon in fighter.weapons}) < len(fighter.weapons):
        yield f"{table} has two weapons with one label: change one"
