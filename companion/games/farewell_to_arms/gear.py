"""Helmets and shields that break, and weapons that are used up."""

from companion.asks import Procedure, pick_one
from companion.engine.command import FIGHTER, Param, command, optional
from companion.engine.kinds import Whole
from companion.engine.names import CarriedWeapon
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import hands_full
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.text import keyword, possessive

HELMET, SHIELD = "helmet", "shield"
UNCOUNTED = -1
_LEFT = Tracker("left", UNCOUNTED, "lasting")


def _helmet(fighter: Fighter) -> str | None:
    return next((item for item in fighter.kit if HELMET in keyword(item).split("-")), None)


def _shield(rules: Rules, fighter: Fighter) -> WeaponState | None:
    shields = (each for each in fighter.weapons if each.state == "ready" and rules.weapon(each).rating(SHIELD))
    return next(shields, None)


def carries(rules: Rules, fighter: Fighter, item: str) -> bool:
    return bool(_helmet(fighter) if item == HELMET else _shield(rules, fighter))


def breaking_refusal(rules: Rules, fighter: Fighter, item: str, ranged: bool) -> str | None:
    """Why this fighter can't break this to cancel an attack's damage, if it can't."""
    if not carries(rules, fighter, item):
        return f"{fighter.name} has no {item} to break."
    if item == SHIELD and ranged:
        return "A shield is broken to cancel a blow, not a shot."
    if item == SHIELD and hands_full(rules, fighter):
        return f"{fighter.name} holds a Two-Handed weapon, so its shield is no help."
    return None


def ask_to_break(rules: Rules, fighter: Fighter, damage: int, ranged: bool) -> Procedure[str | None]:
    items = [item for item in (HELMET, SHIELD) if not breaking_refusal(rules, fighter, item, ranged)]
    if not items:
        return None
    choices = [("no", "Take the damage"), *((item, f"Break its {item}, to cancel it") for item in items)]
    answer = yield from pick_one(f"{fighter.name} is about to take {damage} damage.", choices, "no")
    return None if answer == "no" else answer


def break_item(table: Table[Rules], fighter: Fighter, item: str, damage: int) -> None:
    if item == HELMET and (helmet := _helmet(fighter)):
        fighter.kit.remove(helmet)
    elif item == SHIELD and (shield := _shield(table.rules, fighter)):
        fighter.weapons.remove(shield)
    table.log.effect(f"{possessive(fighter.name)} {item} breaks, and cancels {damage} damage")


def left_of(rules: Rules, carried: WeaponState) -> int | None:
    """How many are left of a weapon that is used up; None for any other."""
    return _LEFT.get(carried) if rules.keyword(rules.weapon(carried), "used-up") else None


def count_if_new(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> Procedure[None]:
    if left_of(table.rules, carried) == UNCOUNTED:
        yield from _add_a_batch(table, fighter, carried)


def use_one(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> bool:
    """Returns whether that was the last."""
    left = left_of(table.rules, carried)
    if left is not None:
        _set_left(table, fighter, carried, max(0, left - 1))
    return left == 1


def _add_a_batch(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> Procedure[None]:
    batch = yield from roll_amount(table, table.rules.settings.supply_die, "supply", fighter)
    _set_left(table, fighter, carried, max(0, _LEFT.get(carried)) + batch)


def _set_left(table: Table[Rules], fighter: Fighter, carried: WeaponState, count: int) -> None:
    table.log.change(f"{table.weapon_of(fighter, carried)}: left", max(0, _LEFT.get(carried)), count)
    _LEFT.set(carried, count)


@command(
    "supply",
    "Roll for more of a weapon that is used up, or say how many are left",
    FIGHTER,
    Param("weapon", CarriedWeapon(), "Which weapon?"),
    optional("left", Whole(0, 99), "How many are left?"),
)
def supply(table: Table[Rules], fighter: Fighter, weapon: WeaponState, left: int | None = None) -> Procedure[None]:
    name = table.weapon_of(fighter, weapon)
    if left_of(table.rules, weapon) is None:
        raise InputError(f"{name} isn't counted: only a weapon with the keyword Used Up is.")
    heading = table.log.title(f"Supply of {name}")
    if left is None:
        yield from _add_a_batch(table, fighter, weapon)
    else:
        _set_left(table, fighter, weapon, left)
    heading.outcome = f"{_LEFT.get(weapon)} left"
