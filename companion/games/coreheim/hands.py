"""Which weapons a warrior fights with."""

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.vocabulary import LISTED
from companion.games.coreheim.warriors import has, is_charging
from companion.model.fighter import Fighter, WeaponState

_HELD_ALONE = ("two-handed", "unwieldy", "unpaired")


def melee_weapons(table: Table[Rules], warrior: Fighter) -> list[WeaponState]:
    """The one that is meant by default comes first. A hired warrior's free dagger is its last resort."""
    rules = table.rules

    def preference(carried: WeaponState) -> tuple[bool, int]:
        weapon, rank = rules.weapon(carried), 0
        if weapon.has("couched"):
            rank = -1 if is_charging(table, warrior) and has(table, warrior, "mounted") else 1
        elif LISTED.get(warrior) and weapon.to_hit < 0:
            rank = 2
        return carried.state != "ready", rank

    return sorted((each for each in warrior.weapons if not rules.weapon(each).ranged), key=preference)


def usual_weapons(table: Table[Rules], warrior: Fighter) -> list[WeaponState]:
    """Its first weapon, and a second if the two can be paired and no shield fills that hand."""
    first = melee_weapons(table, warrior)[:1]
    if LISTED.get(warrior) and has(table, warrior, "shield"):
        return first
    return first + partner(table, warrior, first)


def in_hand(table: Table[Rules], warrior: Fighter) -> list[WeaponState]:
    """What it last fought with in this battle, or else its usual weapons."""
    last = [weapon for label in warrior.habits.get("fight weapon", "").split("+") if (weapon := warrior.weapon(label))]
    if not last or any(table.rules.weapon(weapon).has("couched") for weapon in last):
        return usual_weapons(table, warrior)
    return last


def held_alone(table: Table[Rules], warrior: Fighter, carried: WeaponState) -> str | None:
    """The trait that keeps this weapon from being one of two, if any does."""
    traits = [trait for trait in _HELD_ALONE if table.rules.weapon(carried).has(trait)]
    if not traits:
        return None
    effects = Effects(table.rules, warrior, carried=carried, facts={"melee": True})
    return next((trait for trait in traits if not effects.ignored_by(trait, "attack")), None)


def partner(table: Table[Rules], warrior: Fighter, held: list[WeaponState]) -> list[WeaponState]:
    """A weapon for the other hand, if the warrior has one."""
    others = [each for each in melee_weapons(table, warrior) if each.state == "ready" and each not in held]
    if len(held) != 1 or not others or held_alone(table, warrior, held[0]):
        return []
    return [each for each in others if not held_alone(table, warrior, each)][:1]


def carries_missile(table: Table[Rules], warrior: Fighter) -> bool:
    return any(table.rules.weapon(weapon).ranged for weapon in warrior.weapons)
