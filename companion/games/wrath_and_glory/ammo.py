"""What is in a weapon, and how it runs empty or jams."""

import re

from msgspec.structs import replace

from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import STANDARD_AMMO, AmmoType, Rules, Weapon
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.rulebook.values import Trait
from companion.text import title

LOADED = Tracker("ammo-type", STANDARD_AMMO, "lasting")
# A weapon's `wait` is the reloads that it needs, so a jammed one remembers there that it is empty too.
RELOADS = 1


def types_for(rules: Rules, carried: WeaponState) -> dict[str, AmmoType]:
    """The special Ammo that this weapon takes."""
    if not rules.weapon(carried).reloadable:
        return {}
    lineage = set(rules.weapon_lineage(carried.kind))
    return {key: ammo for key, ammo in rules.ammo_types.items() if not ammo.fits or lineage.intersection(ammo.fits)}


def loaded_type(rules: Rules, carried: WeaponState) -> str:
    key = LOADED.get(carried)
    return key if key in types_for(rules, carried) else STANDARD_AMMO


def type_name(rules: Rules, key: str) -> str:
    return (rules.ammo_types[key].name if key in rules.ammo_types else "") or title(key)


def type_effects(ammo: AmmoType) -> str:
    changes = {"damage": ammo.damage, "ED": ammo.ed, "AP": ammo.ap}
    return ", ".join([*(f"{amount:+d} {what}" for what, amount in changes.items() if amount), *map(str, ammo.traits)])


def as_loaded(rules: Rules, carried: WeaponState) -> Weapon:
    """The weapon's profile with its Ammo type worked in."""
    weapon, ammo = rules.weapon(carried), rules.ammo_types.get(loaded_type(rules, carried))
    if ammo:
        weapon = _with_ammo(weapon, ammo)
    if any(trait.key.startswith("inflict") for trait in weapon.traits):
        weapon = replace(weapon, traits=list(map(_unbracketed, weapon.traits)))
    return weapon


def _unbracketed(trait: Trait) -> Trait:
    """Books print `Inflict (Poisoned 3)`, and the ruleset knows it as `Inflict Poisoned (3)`."""
    return Trait.parse(re.sub(r"[()\[\]]", " ", str(trait))) if trait.key.startswith("inflict") else trait


def _with_ammo(weapon: Weapon, ammo: AmmoType) -> Weapon:
    gained = {trait.key for trait in ammo.traits}
    return replace(
        weapon,
        damage=max(0, weapon.damage + ammo.damage),
        ed=max(0, weapon.ed + ammo.ed),
        ap=min(0, weapon.ap + ammo.ap),
        traits=[*(trait for trait in weapon.traits if trait.key not in gained), *ammo.traits],
    )


def is_unloaded(carried: WeaponState) -> bool:
    return carried.state == "empty" or (carried.state == "jammed" and carried.wait > 0)


def run_empty(table: Table[Rules], fighter: Fighter, carried: WeaponState, why: str) -> None:
    if not table.rules.weapon(carried).reloadable:
        table.log.note(f"{table.weapon_of(fighter, carried)} is never reloaded, so it doesn't run empty")
    elif carried.state == "jammed":
        carried.wait = RELOADS
        table.log.effect(f"{table.weapon_of(fighter, carried)} is empty as well as jammed ({why})")
    elif carried.state == "ready":
        table.set_weapon(fighter, carried, "empty", why, RELOADS)


def jam(table: Table[Rules], fighter: Fighter, carried: WeaponState, why: str) -> None:
    table.set_weapon(fighter, carried, "jammed", why, RELOADS if is_unloaded(carried) else 0)


def unjam(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> None:
    if is_unloaded(carried):
        table.set_weapon(fighter, carried, "empty", "the jam is cleared", RELOADS)
    else:
        table.set_weapon(fighter, carried, "ready", "the jam is cleared")


def shortage(fighter: Fighter, cost: int, what: str) -> str | None:
    """Why the fighter can't pay this much Ammo, if it can't."""
    return (
        f"{what} costs {cost} Ammo, and {fighter.does('has')} {fighter.ammo or 'none'}."
        if fighter.ammo < cost
        else None
    )
