"""Handling weapons: drawing, aiming, loading, jams and other fumbles."""

from companion.asks import Procedure
from companion.engine.command import FIGHTER, Param, command, optional
from companion.engine.kinds import OneOf
from companion.engine.names import CarriedWeapon
from companion.engine.table import Table
from companion.errors import RuleRefusal
from companion.games.farewell_to_arms.gear import left_of, use_one
from companion.games.farewell_to_arms.harm import mishap
from companion.games.farewell_to_arms.schema import FumbleRow, Rules, Weapon
from companion.games.farewell_to_arms.status import AIM, AIMS, IN_HAND, LOCKED_GRIP, hands_full, in_hand, is_npc
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.text import keyword, possessive

# Kept apart from the weapon's state, so that a gun that jams in melee is still empty once it is cleared.
_FIRED_IN_MELEE = Tracker("fired-in-melee", False, "this_battle")


def slow_change(table: Table[Rules], fighter: Fighter, wanted: WeaponState) -> WeaponState | None:
    """The Two-Handed weapon in hand, where leaving it for this one costs an action."""
    rules, held = table.rules, in_hand(fighter)
    if not table.in_battle or held is wanted or not hands_full(rules, fighter):
        return None
    return held if slow_by_keyword(rules, wanted) or _sidearm_by_name(rules, wanted) else None


def slow_by_keyword(rules: Rules, carried: WeaponState) -> bool:
    """Only such a weapon is slow to draw in a script, where a sidearm by name gets a note instead."""
    weapon = rules.weapon(carried)
    return any(word.key == weapon.type or weapon.has(word.key) for word in rules.settings.slow_to_draw)


def _sidearm_by_name(rules: Rules, carried: WeaponState) -> bool:
    keys = [f"-{keyword(key)}-" for key in rules.weapon_lineage(carried.kind)]
    named = any(f"-{keyword(word)}-" in key for word in rules.settings.sidearms for key in keys)
    return named and any(word.key == "sidearm" for word in rules.settings.slow_to_draw)


def grip_refusal(table: Table[Rules], fighter: Fighter, wanted: WeaponState | None) -> str | None:
    held = in_hand(fighter)
    if held and held is not wanted and fighter.has(LOCKED_GRIP):
        return f"Gas has locked {possessive(fighter.name)} grip on the {table.rules.weapon_name(held)}."
    return None


def take_in_hand(table: Table[Rules], fighter: Fighter, wanted: WeaponState) -> None:
    name = table.rules.weapon_name
    table.log.change(f"{fighter.name}: in hand", name(in_hand(fighter) or wanted), name(wanted))
    IN_HAND.set(fighter, wanted.label)


@command("wield", "Take a weapon in hand", FIGHTER, Param("weapon", CarriedWeapon(), "Which weapon?"))
def wield(table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Procedure[None]:
    slow = slow_change(table, fighter, weapon)
    waived = slow and not table.attended and not slow_by_keyword(table.rules, weapon)
    if waived:
        slow = None
    cost = "already in hand" if weapon is in_hand(fighter) else "an action, to leave Two-Handed" if slow else "free"
    table.log.title(f"{fighter.name} wields {table.rules.weapon_name(weapon)}", cost)
    table.forbid(grip_refusal(table, fighter, weapon))
    if waived:
        table.object_to("Changing from a Two-Handed weapon to a sidearm takes an action.")
    yield from table.act(fighter, "wield" if slow else "draw")
    take_in_hand(table, fighter, weapon)


@command(
    "aim",
    "Spend the round aiming, to hit or for damage",
    FIGHTER,
    Param("purpose", OneOf(AIMS, "aim"), "Aim to hit, or for damage?"),
)
def aim(table: Table[Rules], fighter: Fighter, purpose: str) -> Procedure[None]:
    settings = table.rules.settings
    bonus = f"-{settings.aim_dr} DR" if purpose == "hit" else f"+{settings.aim_damage} damage"
    table.log.title(f"{fighter.name} aims", f"{bonus} on the next shot")
    if rule := table.test_effects(fighter).ignored_by("aim", "hit"):
        table.forbid(f"{rule}: {fighter.name} can't aim.")
    yield from table.act(fighter, "aim")
    AIM.set(fighter, purpose)


def takes_ammo(rules: Rules, weapon: Weapon) -> bool:
    """Such a weapon is left empty by a shot in melee."""
    return weapon.type == "firearm" and not rules.keyword(weapon, "no-ammo")


def ammo_cost(rules: Rules, fighter: Fighter, weapon: Weapon) -> int:
    return rules.settings.ammo_per_shot if takes_ammo(rules, weapon) and not is_npc(fighter) else 0


def can_fire(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> bool:
    """Whether it is a ranged weapon that is ready, with all that it spends."""
    weapon = table.rules.weapon(carried)
    supplied = fighter.ammo >= ammo_cost(table.rules, fighter, weapon) and left_of(table.rules, carried) != 0
    return weapon.ranged and carried.state == "ready" and supplied and not grip_refusal(table, fighter, carried)


def discharge(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    """Pays for a shot. Returns a few words where that was the last of something."""
    weapon = table.rules.weapon(carried)
    cost = ammo_cost(table.rules, fighter, weapon)
    table.set_ammo(fighter, fighter.ammo - cost)
    if takes_ammo(table.rules, weapon) and fighter.engaged:
        _FIRED_IN_MELEE.set(carried, True)
        if carried.state == "ready":
            table.set_weapon(fighter, carried, "empty", "no reloading in melee")
    if use_one(table, fighter, carried):
        return f"last {table.rules.weapon_name(carried)}"
    return "last Ammo" if cost and not fighter.ammo else ""


def reload(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> None:
    name = table.weapon_of(fighter, carried)
    table.forbid(
        table.absence(fighter),
        f"{name} is no firearm, so it isn't reloaded." if table.rules.weapon(carried).type != "firearm" else None,
        f"No firearm can be reloaded in melee, and {fighter.name} is engaged." if fighter.engaged else None,
        f"{name} is {carried.state}, which reloading doesn't mend." if carried.state in ("jammed", "broken") else None,
    )
    if carried.state == "ready":
        table.log.note("It is loaded: outside melee, reloading is free and automatic")
    _FIRED_IN_MELEE.clear(carried)
    table.set_weapon(fighter, carried, "ready")


def reload_outside_melee(table: Table[Rules], fighter: Fighter) -> None:
    if not fighter.engaged and not fighter.out:
        for carried in fighter.weapons:
            if carried.this_battle:
                _FIRED_IN_MELEE.clear(carried)
            if carried.state == "empty":
                table.set_weapon(fighter, carried, "ready", "reloaded out of melee")


def fumble(
    table: Table[Rules], fighter: Fighter, carried: WeaponState | None, weapon: Weapon, row: FumbleRow
) -> Procedure[str]:
    """Applies this row of the table for an attacker's natural 1. Returns what happened, in a few words."""
    rules = table.rules
    match row.effect:
        case "lose-ammo" if not is_npc(fighter):
            table.set_ammo(fighter, 0, "fumble")
        case "jam" | "break" if carried:
            table.set_weapon(fighter, carried, "jammed" if row.effect == "jam" else "broken", "fumble")
        case "burst":
            dealt = yield from mishap(
                table, fighter, weapon.damage, "burst", armoured=rules.settings.armour_stops_bursts
            )
            return f"{row.text} for {dealt}"
        case "lose-ammo" | "jam" | "break":
            table.log.note("Enemies track no Ammo" if row.effect == "lose-ammo" else "Bare hands come to no harm")
            return "no harm done"
    return row.text


@command("clear", "Clear a jammed weapon", FIGHTER, optional("weapon", CarriedWeapon(), "Which weapon?"))
def clear(table: Table[Rules], fighter: Fighter, weapon: WeaponState | None = None) -> Procedure[None]:
    weapon = weapon or (yield from _jammed_weapon(table, fighter))
    table.log.title(f"{fighter.name} clears {table.rules.weapon_name(weapon)}")
    if weapon.state != "jammed":
        table.forbid(f"{table.weapon_of(fighter, weapon)} is {weapon.state}, and only a jam is cleared.")
    yield from table.act(fighter, "clear")
    if _FIRED_IN_MELEE.get(weapon):
        table.set_weapon(fighter, weapon, "empty", "no reloading in melee")
    else:
        table.set_weapon(fighter, weapon, "ready")


def _jammed_weapon(table: Table[Rules], fighter: Fighter) -> Procedure[WeaponState]:
    jammed = [weapon for weapon in fighter.weapons if weapon.state == "jammed"]
    if not jammed:
        raise RuleRefusal(f"{fighter.name} has no jammed weapon to clear.", forceable=False)
    return table.pick_weapon("Clear which weapon?", jammed)
