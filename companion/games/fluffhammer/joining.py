"""A character that has joined a unit: it moves and charges with the unit, and is hit last."""

from companion.engine.command import FIGHTER, Param, command
from companion.engine.kinds import Scope
from companion.engine.names import FighterName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.fluffhammer.schema import Rules
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import listing

# Each holds the other's id, so that a warband that is recruited under new ids can't join strangers.
_UNIT = Tracker("joined-unit", "", "lasting")
_CHARACTERS = Tracker("joined-by", "", "lasting")


def _has_joined(character: Fighter, unit: Fighter) -> bool:
    linked = _UNIT.get(character) == unit.id and character.id in _CHARACTERS.get(unit).split()
    return linked and character.side == unit.side


def unit_of(state: Campaign, character: Fighter) -> Fighter | None:
    """The unit that it has joined, while both are on the field."""
    unit = state.fighters.get(_UNIT.get(character))
    return unit if unit and unit.in_play and character.in_play and _has_joined(character, unit) else None


def characters_in(state: Campaign, unit: Fighter) -> list[Fighter]:
    """In the order in which they joined."""
    return [each for each in state.by_ids(_CHARACTERS.get(unit).split()) if unit_of(state, each) is unit]


def whole_unit(state: Campaign, fighter: Fighter) -> list[Fighter]:
    """The unit that this fighter is, or has joined, and then its characters."""
    unit = unit_of(state, fighter) or fighter
    return [unit, *characters_in(state, unit)]


def models_with_characters(state: Campaign, unit: Fighter) -> int:
    return unit.models + len(characters_in(state, unit))


def sheltered(state: Campaign, target: Fighter | None) -> list[str]:
    """The rule against attacking this target, if it is a character in a unit."""
    unit = unit_of(state, target) if target else None
    return [f"{target.name} is with {unit.name}, and is hit last: attack the unit."] if target and unit else []


def follow_into_melee(table: Table[Rules], character: Fighter) -> None:
    """A character is engaged with the units that its own is engaged with."""
    if unit := unit_of(table.state, character):
        foes = [each for each in table.state.by_ids(unit.engaged) if not unit_of(table.state, each)]
        if not foes:
            table.disengage(character)
        for foe in foes:
            table.engage(character, foe)


def _friendly_units(fighter: Fighter, scope: Scope) -> bool:
    return fighter.in_play and fighter.side == scope.values["fighter"].side and fighter.full_models > 1


@command(
    "join",
    "Have a character join a unit",
    FIGHTER,
    Param("unit", FighterName(_friendly_units), "Which unit?", without="Its side has no unit to join."),
)
def join(table: Table[Rules], fighter: Fighter, unit: Fighter) -> None:
    state = table.state
    if unit is fighter:
        raise InputError(f"{fighter.name} can't join itself: name the character, then the unit.")
    unit = unit_of(state, unit) or unit
    if followers := characters_in(state, fighter):
        raise InputError(
            f"{listing(each.name for each in followers)} must leave {fighter.name} before it joins a unit."
        )
    if unit.side != fighter.side:
        raise InputError(f"{unit.does('is')} on another side: name a unit of {fighter.side}.")
    table.log.title(f"{fighter.name} joins {unit.name}")
    table.forbid(
        table.absence(fighter),
        table.absence(unit),
        f"Only a character joins a unit, and {fighter.does('has')} {fighter.models} models."
        if fighter.models > 1
        else None,
        f"{fighter.name} is engaged, and can't join a unit." if fighter.engaged and not unit.engaged else None,
    )
    _unlink(state, fighter)
    _UNIT.set(fighter, unit.id)
    _CHARACTERS.set(unit, " ".join([*_CHARACTERS.get(unit).split(), fighter.id]))


@command("leave", "Have a character leave its unit", FIGHTER)
def leave(table: Table[Rules], fighter: Fighter) -> None:
    unit = table.state.fighters.get(_UNIT.get(fighter))
    if not (unit and _has_joined(fighter, unit)):
        raise InputError(f"{fighter.name} hasn't joined a unit: name the character that leaves.")
    table.log.title(f"{fighter.name} leaves {unit.name}")
    _unlink(table.state, fighter)


def _unlink(state: Campaign, character: Fighter) -> None:
    if unit := state.fighters.get(_UNIT.get(character)):
        _CHARACTERS.set(unit, " ".join(key for key in _CHARACTERS.get(unit).split() if key != character.id))
    _UNIT.clear(character)
