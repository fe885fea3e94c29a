"""Moving, bracing, running and charging, and saying who has fallen."""

from companion import limits
from companion.asks import Choice, Pick, Procedure, confirm, roll
from companion.engine.command import FIGHTER, Param, command, optional
from companion.engine.kinds import Scope, Whole
from companion.engine.names import CarriedWeapon, FighterName, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.fluffhammer import joining, units
from companion.games.fluffhammer.schema import SIDES, Rules
from companion.games.fluffhammer.units import BRACED, CARRIERS_FIRED, CARRIERS_LOST, FIRED, MOVED, RAN
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, listing, possessive


def begin_turn(table: Table[Rules], unit: Fighter) -> None:
    for weapon in unit.weapons:
        CARRIERS_FIRED.clear(weapon)
    # Players who mark it for some rounds, or for good, have their own reasons.
    if (braced := unit.condition(BRACED)) and not (braced.rounds or braced.lasting):
        table.unmark(unit, BRACED, "a new turn")


def move(table: Table[Rules], unit: Fighter) -> None:
    if table.in_battle and MOVED.get(unit):
        table.log.warning(f"{unit.does('has')} already moved this turn: a second full move is a run.")
    for each in _together(table, unit):
        _break_brace(table, each)
        _spend_movement(table, each, moved=True)


def _together(table: Table[Rules], unit: Fighter) -> list[Fighter]:
    """All that an order to this unit or character is for."""
    whole = joining.whole_unit(table.state, unit)
    if len(whole) > 1:
        table.log.note(f"With {listing(each.name for each in whole if each is not unit)}")
    return whole


def _spend_movement(table: Table[Rules], unit: Fighter, moved: bool) -> None:
    """Outside a battle, this is how we know that the unit's next turn has come."""
    if not table.in_battle:
        unit.this_turn = {}
    MOVED.set(unit, moved)


def _break_brace(table: Table[Rules], unit: Fighter) -> None:
    if table.in_battle and unit.has(BRACED):
        table.forbid(f"{unit.name} braced this turn, and a unit can't both brace and move.")
    table.unmark(unit, BRACED, "it moved")
    if unit.engaged:
        table.log.note(f"{unit.does('is')} still engaged: use disengage for a unit that has left the melee")


@command("brace", "Spend the Movement phase bracing", FIGHTER)
def brace(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    table.log.title(fighter.does("braces"))
    yield from table.act(fighter, "brace")
    for each in _together(table, fighter):
        if table.in_battle and MOVED.get(each):
            table.forbid(f"{each.name} moved this turn, and a unit can't both move and brace.")
        _spend_movement(table, each, moved=False)
        table.mark(each, BRACED, table.rules.glossary.reminder(BRACED))


@command("run", "Make a second move instead of shooting", FIGHTER)
def run(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    table.log.title(fighter.does("runs"))
    yield from table.act(fighter, "run")
    for each in _together(table, fighter):
        table.forbid(
            f"{each.does('has')} already run this turn." if table.in_battle and RAN.get(each) else None,
            f"{each.does('has')} fired this turn, and a unit runs instead of shooting." if FIRED.get(each) else None,
        )
        _break_brace(table, each)
        RAN.set(each, True)
    table.log.note("A second full move, with no turning; difficult ground is dangerous")
    table.log.note(f"{fighter.does('gives')} up shooting and charging this turn")


def _enemy_units(fighter: Fighter, scope: Scope) -> bool:
    """A character in a unit is charged along with it."""
    return enemies(fighter, scope) and not joining.unit_of(scope.table.state, fighter)


@command("charge", "Charge into close combat", FIGHTER, Param("target", FighterName(_enemy_units), "At whom?"))
def charge(table: Table[Rules], fighter: Fighter, target: Fighter) -> Procedure[None]:
    if fighter is target:
        raise InputError(f"{fighter.name} can't charge itself: name another unit.")
    heading = table.log.title(f"{fighter.does('charges')} {target.name}")
    yield from table.act(fighter, "charge")
    table.forbid(table.absence(target), *units.charge_bans(table, fighter))
    if target.id in fighter.engaged:
        table.log.note("They were already engaged")
    elif not (yield from _reaches(table, fighter, target)):
        heading.outcome = "falls short"
        return
    for each in _together(table, fighter):
        units.CHARGED.set(each, True)
    close_with(table, fighter, target)


def _reaches(table: Table[Rules], unit: Fighter, target: Fighter) -> Procedure[bool]:
    """The screen offers the roll. A script's charge reaches without one."""
    choices = (
        Choice("roll", "Roll 2d6 for the distance"),
        Choice("reaches", "It reaches"),
        Choice("short", "It falls short"),
    )
    (answer,) = yield Pick(f"Does the charge reach {target.name}?", choices, ("reaches",), ("roll",))
    if answer != "roll":
        return bool(answer == "reaches")
    faces = yield from roll(2, SIDES, "charge distance", unit)
    distance = table.rules.distance(sum(faces))
    table.log.dice("Charge distance (2d6)", faces, distance)
    return (yield from confirm(f"Does {distance} reach {target.name}?", default=True))


def close_with(table: Table[Rules], unit: Fighter, target: Fighter) -> None:
    if unit.side == target.side:
        table.log.warning(f"{target.does('is')} on {possessive(unit.name)} own side.")
    if unit.in_play and target.in_play:
        # Characters follow their units into the melee.
        table.engage(joining.unit_of(table.state, unit) or unit, joining.unit_of(table.state, target) or target)


@command(
    "lost",
    "Say how many of a unit's fallen carried a weapon",
    FIGHTER,
    Param("weapon", CarriedWeapon(), "Which weapon did they carry?"),
    optional("count", Whole(0, limits.MODELS), "How many of the fallen carried it?", prompted=True),
)
def lost(table: Table[Rules], fighter: Fighter, weapon: WeaponState, count: int = 1) -> None:
    name, fallen = table.rules.weapon_name(weapon), fighter.full_models - fighter.models
    if count > fallen:
        raise InputError(f"{fighter.does('has')} lost {count_of(fallen, 'model')}: record the casualties first.")
    table.log.title(f"{count} of {possessive(fighter.name)} fallen carried the {name}")
    before = [units.carriers(table.rules, fighter, each) for each in fighter.weapons]
    CARRIERS_LOST.set(weapon, count)
    for each, was in zip(fighter.weapons, before, strict=True):
        table.log.change(f"{table.weapon_of(fighter, each)}: carriers", was, units.carriers(table.rules, fighter, each))


COMMANDS = (brace, run, charge, lost, joining.join, joining.leave)
