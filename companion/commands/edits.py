"""Reads one word of `set` or `adjust`: a new value, or a change to the old one."""

from typing import Any, NamedTuple

from companion.commands.roster import typed_list
from companion.engine.syntax import unquote
from companion.errors import InputError
from companion.numerals import plain_number, plain_signs, read_quantity
from companion.rulebook.reading import Key
from companion.rulebook.values import Needed
from companion.text import keyword, shorten

_SIGNS = ("+", "-")


class Edit(NamedTuple):
    key: str
    sign: str  # + for `+=`, - for `-=`, and empty for `=`
    raw: str


def edits_in(changes: dict[str, str]) -> list[Edit]:
    """A word is split at its `=`, which leaves the sign of `+=` or `-=` at the end of the key."""
    edits = []
    for key, raw in changes.items():
        sign = plain_signs(key[-1:])
        edits.append(Edit(key[:-1], sign, raw) if sign in _SIGNS else Edit(key, "", raw))
    return edits


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_count(key: Key, value: object) -> bool:
    """Whether it is a number that can't be negative, so that a sign before it can only mean a change."""
    if type(value) not in (int, float):  # a roll to reach, such as 9+, is no count
        return False
    return not key.accepts("-1")


def edited(key: Key, old: Any, edit: Edit) -> Any:
    """The value that this edit leaves."""
    if isinstance(old, list):
        return key.read(_edited_list(key, old, edit))
    typed = plain_signs(unquote(edit.raw).strip())
    found = read_quantity(typed)
    if edit.sign:
        if not is_number(old):
            raise InputError(f"{key.name} is no number, so {edit.sign}= can't change it: write {key.name}=VALUE.")
        if isinstance(old, Needed) and not old:
            raise InputError(f"{key.name} is 0, which means none, so there is nothing to change: write {key.name}=N.")
        if not found or typed.startswith(_SIGNS):
            raise InputError(f'{key.name}{edit.sign}= takes a number without a sign, not "{shorten(typed)}".')
        return _changed(key, old, edit.sign, found.amount)
    if found and is_count(key, old):
        if typed.startswith("+"):
            return _changed(key, old, "+", found.amount)
        if found.amount < 0:
            subtracting = f"{key.name}-={plain_number(-found.amount)}"
            raise InputError(f"{key.name} can't be negative: to subtract, write {subtracting}.")
    return key.read(unquote(edit.raw))


def _changed(key: Key, old: float, sign: str, amount: float) -> Any:
    new = plain_number(old + amount if sign == "+" else old - amount)
    try:
        return key.read(new)
    except InputError:
        raise InputError(
            f"{key.name} is {plain_number(old)}, and {sign}{plain_number(amount)} would make it {new}: "
            f"it must be {key.takes}."
        ) from None


def _edited_list(key: Key, old: list[str], edit: Edit) -> list[str]:
    named = typed_list(key.name, edit.raw)
    if edit.sign != "-":
        return [*old, *named] if edit.sign else named
    left = list(old)
    for name in named:
        there = next((each for each in left if keyword(each) == keyword(name)), None)
        if there is None:
            raise InputError(f'{key.name} has no "{shorten(name)}" to take away: it has {", ".join(old) or "none"}.')
        left.remove(there)
    return left
