"""Reads one word of `set` or `adjust`: a new value, or a change to the old one."""

import re
from typing import Any, NamedTuple

from companion.commands.roster import typed_list
from companion.engine.syntax import unquote
from companion.errors import InputError
from companion.rulebook.reading import Key
from companion.rulebook.values import Needed
from companion.text import keyword, shorten

_SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-"}
_SIGNED = re.compile(r"([-+−–]?) ?([0-9]{1,9}(?:\.[0-9]{1,6})?)")


class Edit(NamedTuple):
    key: str
    sign: str  # + for `+=`, - for `-=`, and empty for `=`
    raw: str


def edits_in(changes: dict[str, str]) -> list[Edit]:
    """A word is split at its `=`, which leaves the sign of `+=` or `-=` at the end of the key."""
    return [
        Edit(key[:-1], _SIGNS[key[-1]], raw) if key[-1:] in _SIGNS else Edit(key, "", raw)
        for key, raw in changes.items()
    ]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_count(key: Key, value: object) -> bool:
    """Whether it is a number that can't be negative, so that a sign before it can only mean a change."""
    if type(value) not in (int, float):  # a roll to reach, such as 9+, is no count
        return False
    try:
        key.read("-1")
    except InputError:
        return True
    return False


def edited(key: Key, old: Any, edit: Edit) -> Any:
    """The value that this edit leaves."""
    if isinstance(old, list):
        return key.read(_edited_list(key, old, edit))
    typed = unquote(edit.raw).strip()
    found = _SIGNED.fullmatch(typed)
    if edit.sign:
        if not is_number(old):
            raise InputError(f"{key.name} is no number, so {edit.sign}= can't change it: write {key.name}=VALUE.")
        if isinstance(old, Needed) and not old:
            raise InputError(f"{key.name} is 0, which means none, so there is nothing to change: write {key.name}=N.")
        if not found or found[1]:
            raise InputError(f'{key.name}{edit.sign}= takes a number without a sign, not "{shorten(typed)}".')
        return _changed(key, old, edit.sign, found[2])
    if found and found[1] and is_count(key, old):
        if found[1] == "+":
            return _changed(key, old, "+", found[2])
        if float(found[2]):
            raise InputError(f"{key.name} can't be negative: to subtract, write {key.name}-={found[2]}.")
    return key.read(unquote(edit.raw))


def _changed(key: Key, old: float, sign: str, amount: str) -> Any:
    new = _plain(float(old) + float(sign + amount))
    try:
        return key.read(new)
    except InputError:
        raise InputError(
            f"{key.name} is {_plain(old)}, and {sign}{amount} would make it {new}: it must be {key.takes}."
        ) from None


def _plain(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _edited_list(key: Key, old: list[str], edit: Edit) -> list[str]:
    named = typed_list(edit.raw)
    if edit.sign != "-":
        return [*old, *named] if edit.sign else named
    left = list(old)
    for name in named:
        there = next((each for each in left if keyword(each) == keyword(name)), None)
        if there is None:
            raise InputError(f'{key.name} has no "{shorten(name)}" to take away: it has {", ".join(old) or "none"}.')
        left.remove(there)
    return left
