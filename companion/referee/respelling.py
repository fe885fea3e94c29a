"""Carries a command's words from one moment to another, so that they mean the same fighters and weapons.

A name means something only on the table where it was typed. So it is read there, followed by the fighter's id or
the weapon's label, and written out in full as it is spelled on the other table.
"""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from companion.commands.binding import read
from companion.commands.parser import DROPPED
from companion.engine.command import FIGHTER, Command, Param
from companion.engine.kinds import NOBODY, ListOf, Scope
from companion.engine.names import CarriedWeapon, FighterName, Some
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.event import Answered
from companion.model.fighter import Fighter, WeaponState
from companion.text import fold, possessive


class Absent(InputError):
    """A fighter or weapon that the words name is not on the other table. The message is its name."""


def respelled(
    command: Command, words: Mapping[str, str], typed_on: Table[Any], state: Campaign, *, drop_absent: bool = False
) -> dict[str, str]:
    """The words for `state`. With `drop_absent`, an option lets go of those who aren't there."""
    scope, spelled = Scope(typed_on), dict(words)
    for param in filter(_takes_names, command.params):
        if words.get(param.name, DROPPED) == DROPPED:
            continue
        value = scope.values[param.argument] = read(command, param, words[param.name], scope)
        if isinstance(value, Some) and not value.ids:
            continue
        speller = _Speller(scope, state, drop_absent and not param.positional)
        spelled[param.name] = speller.spell(value)
        if not spelled[param.name]:
            del spelled[param.name]
    return spelled


def _takes_names(param: Param) -> bool:
    kind = param.kind.kind if isinstance(param.kind, ListOf) else param.kind
    return isinstance(kind, FighterName | CarriedWeapon)


class _Speller:
    def __init__(self, scope: Scope, state: Campaign, drop_absent: bool) -> None:
        self._scope = scope
        self._state = state
        self._drop_absent = drop_absent

    def spell(self, value: Any) -> str:
        """Empty for a fighter who is dropped."""
        match value:
            case Fighter():
                return self._fighter(value)
            case WeaponState():
                return self._weapon(value)
            case Some():
                return self.spell(self._scope.table.state.by_ids(sorted(value.ids)))
            case tuple((fighter, count)):
                name = self._fighter(fighter)
                return f"{name}:{count}" if name and count is not None else name
            case [list(), *_]:
                separator = "/"
            case [WeaponState(), *_]:
                separator = "+"
            case _:
                separator = ","
        return separator.join(filter(None, map(self.spell, value))) or NOBODY

    def _fighter(self, fighter: Fighter) -> str:
        if fighter.id in self._state.fighters:
            return quote(self._state.fighters[fighter.id].name)
        if self._drop_absent:
            return ""
        raise Absent(fighter.name)

    def _weapon(self, weapon: WeaponState) -> str:
        bearer = self._state.fighters[self._scope.values[FIGHTER.name].id]
        carried = bearer.weapon(weapon.label)
        if carried is None or carried.kind != weapon.kind:
            raise Absent(self._scope.table.weapon_of(bearer, weapon))
        return quote(weapon.label)


def todays_names(then: Campaign, today: Campaign) -> dict[str, str]:
    """By id, where they differ. One who has left keeps its name, unless another has taken it."""
    taken = {fold(fighter.name) for fighter in today.fighters.values()}
    names = {}
    for key, fighter in then.fighters.items():
        if key in today.fighters:
            name = today.fighters[key].name
        elif fold(fighter.name) in taken:
            name = f"{fighter.name} (removed)"
        else:
            continue
        if name != fighter.name:
            names[key] = name
    return names


def with_names(state: Campaign, names: Mapping[str, str]) -> Campaign:
    renamed = {fighter.id: replace(fighter, name=names[fighter.id]) for fighter in state.by_ids(list(names))}
    return replace(state, fighters=state.fighters | renamed)


def with_newcomers(then: Campaign, today: Campaign) -> Campaign:
    """With the fighters and weapons that came later, so that a name for one of them isn't taken for another's start."""
    fighters = today.fighters | then.fighters
    for key, fighter in then.fighters.items():
        carried = today.fighters.get(key, fighter).weapons
        if later := [weapon for weapon in carried if not fighter.weapon(weapon.label)]:
            fighters[key] = replace(fighter, weapons=[*fighter.weapons, *later])
    return replace(then, fighters=fighters)


def respelled_answers(answers: list[Answered], asked_on: Campaign, state: Campaign) -> list[Answered]:
    """An answer holds ids, but is found by its prompt, which may hold names."""
    spellings: dict[str, str] = {}
    for fighter in asked_on.by_ids(list(state.fighters)):
        name = state.fighters[fighter.id].name
        spellings |= {fighter.name: name, possessive(fighter.name): possessive(name)}
    if all(old == new for old, new in spellings.items()):
        return answers
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    names = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
    return [Answered(names.sub(lambda found: spellings[found[0]], each.prompt), each.answer) for each in answers]
