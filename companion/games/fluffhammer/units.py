"""What a unit is, who in it carries what, and what it has done this turn."""

from companion.engine.table import Table
from companion.games.fluffhammer.joining import whole_unit
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker

# A condition, because outside a battle it outlasts the turn.
BRACED = "braced"
MOVED = Tracker("moved", False, "this_turn", "It moved in its last Movement phase")
RAN = Tracker("ran", False, "this_turn", "It ran this turn")
FIRED = Tracker("fired", 0, "this_turn", "How many of its models have fired this turn, once for each weapon")
FIRED_SINGLE = Tracker("fired-single", False, "this_turn", "It fired Single this turn")
FOUGHT = Tracker("fought", False, "this_turn", "It has fought in this Assault phase")
CHARGED = Tracker("charged", False, "this_turn")
CARRIERS_FIRED = Tracker("carriers-fired", 0, "this_turn")
CARRIERS_LOST = Tracker("carriers-lost", 0, "this_battle")
# On a weapon that one shot spends: its carriers who have yet to fire it, once some have.
STILL_LOADED = Tracker("still-loaded", 0, "this_battle")


def is_vehicle(rules: Rules, unit: Fighter) -> bool:
    return rules.glossary.has(unit.traits, "vehicle") or rules.stats(unit).av > 0


def bulk(rules: Rules, unit: Fighter) -> str:
    """What makes it easier to hit when it stands still, if anything does."""
    if is_vehicle(rules, unit):
        return "vehicle"
    return "monster" if rules.glossary.has(unit.traits, "monstrous") else ""


def _issued(unit: Fighter, weapon: WeaponState) -> int:
    return unit.full_models if weapon.carriers is None else min(weapon.carriers, unit.full_models)


def _not_lost(unit: Fighter, weapon: WeaponState) -> int:
    return max(0, _issued(unit, weapon) - min(CARRIERS_LOST.get(weapon), unit.full_models - unit.models))


def possible_carriers(unit: Fighter, weapon: WeaponState) -> int:
    """The most of the survivors that could carry it."""
    return min(_not_lost(unit, weapon), unit.models)


def carriers(rules: Rules, unit: Fighter, weapon: WeaponState) -> int:
    """How many of the survivors carry it, where rarer weapons, and of equals the last listed, are the last to go."""
    ranged = rules.weapon(weapon).ranged
    alike = [each for each in unit.weapons if rules.weapon(each).ranged == ranged]
    commonest_first = sorted(alike, key=lambda each: -_issued(unit, each))
    place = next(place for place, each in enumerate(commonest_first) if each is weapon)
    rarer = sum(_not_lost(unit, each) for each in commonest_first[place + 1 :])
    specialists = min(rarer, unit.full_models - _issued(unit, weapon))
    return max(0, min(_not_lost(unit, weapon), unit.models - specialists))


def weapons_each(rules: Rules, unit: Fighter) -> int:
    """How many weapons each of its models may fire in a turn."""
    allowed = {"vehicle": rules.shooting.vehicle_weapons, "monster": rules.shooting.monster_weapons}
    guns = sum(rules.weapon(each).ranged for each in unit.weapons)
    return max(1, min(guns, allowed.get(bulk(rules, unit), 1) or guns))


def firings_left(rules: Rules, unit: Fighter) -> int:
    """One for each weapon that each of its models may still fire this turn."""
    return unit.models * weapons_each(rules, unit) - FIRED.get(unit)


def loaded(weapon: WeaponState, carrying: int) -> int:
    """How many of these carriers haven't spent it. Those who have are the first to fall."""
    return min(carrying, STILL_LOADED.get(weapon) or carrying)


def restock(table: Table[Rules], unit: Fighter, why: str) -> None:
    """Readies the weapons that are fired once a battle."""
    for weapon in unit.weapons:
        STILL_LOADED.clear(weapon)
        sources = table.rules.glossary.of_weapon(table.rules.weapon(weapon).traits)
        if weapon.state == "spent" and any(effect.spend for each in sources for effect in each.effects):
            table.set_weapon(unit, weapon, "ready", why)


def yet_to_fire(table: Table[Rules], unit: Fighter, weapon: WeaponState, carrying: int) -> int:
    """How many of these carriers may still fire it. Outside a battle nobody is counting."""
    if not table.in_battle:
        return loaded(weapon, carrying)
    fired = FIRED.get(unit)
    unused = carrying - min(fired, CARRIERS_FIRED.get(weapon))
    return max(0, min(unused, loaded(weapon, carrying), firings_left(table.rules, unit)))


def record_fire(table: Table[Rules], unit: Fighter, weapon: WeaponState, models: int, single: bool) -> None:
    if single:
        FIRED_SINGLE.set(unit, True)
    if not table.in_battle:
        return
    before = FIRED.get(unit)
    CARRIERS_FIRED.set(weapon, min(before, CARRIERS_FIRED.get(weapon)) + models)
    FIRED.set(unit, min(unit.models * weapons_each(table.rules, unit), before + models))


def this_turn(table: Table[Rules]) -> str:
    """Outside a battle, a refusal must also say how a turn passes."""
    return "this turn" if table.in_battle else "this turn (move or tick starts its next)"


def charge_bans(table: Table[Rules], unit: Fighter) -> list[str]:
    """A unit and its characters charge as one."""
    return [rule for each in whole_unit(table.state, unit) for rule in _own_charge_bans(table, each)]


def _own_charge_bans(table: Table[Rules], unit: Fighter) -> list[str]:
    bans = (
        (FIRED_SINGLE.get(unit), f"{unit.name} fired Single {this_turn(table)}, which forbids a charge."),
        (unit.has(BRACED), f"{unit.does('is')} braced, and a braced unit can't charge."),
        (RAN.get(unit), f"{unit.name} ran {this_turn(table)}, which gives up charging."),
    )
    return [rule for holds, rule in bans if holds]


def can_fire(table: Table[Rules], unit: Fighter, weapon: WeaponState) -> bool:
    modes = table.rules.weapon(weapon).fire_modes
    steady = unit.has(BRACED) or any(mode.kind != "braced" for mode in modes)
    free = yet_to_fire(table, unit, weapon, carriers(table.rules, unit, weapon))
    return steady and free > 0 and weapon.state == "ready"


def guns_left(table: Table[Rules], unit: Fighter) -> list[WeaponState]:
    """Those that some model could still fire this turn."""
    return [weapon for weapon in unit.weapons if table.rules.weapon(weapon).ranged and can_fire(table, unit, weapon)]
