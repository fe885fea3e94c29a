"""Handling weapons: reloading, clearing jams, Aim, Brace and passing Ammo."""

from collections.abc import Callable

from companion.asks import Choice, Procedure, pick_one
from companion.engine.command import FIGHTER, Param, command, named, optional
from companion.engine.kinds import OneOf, Scope, Whole
from companion.engine.names import CarriedWeapon, FighterName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory import ammo, stances
from companion.games.wrath_and_glory.actions import act
from companion.games.wrath_and_glory.icon_tests import IconTest, announce, take_test
from companion.games.wrath_and_glory.schema import STANDARD_AMMO, Rules
from companion.model.fighter import Fighter, WeaponState
from companion.text import title

AMMO_TYPE = OneOf(lambda scope: [STANDARD_AMMO, *scope.table.rules.ammo_types], "Ammo type")


def _which(
    table: Table[Rules], weapons: list[WeaponState], needing: Callable[[WeaponState], bool], prompt: str
) -> Procedure[WeaponState]:
    """The weapon that needs it, asked for only where several do."""
    return table.pick_weapon(prompt, list(filter(needing, weapons)) or weapons[:1])


@command(
    "reload",
    "Reload a weapon, or change its Ammo type",
    FIGHTER,
    optional("weapon", CarriedWeapon(), "Which weapon?"),
    named("type", AMMO_TYPE, "The Ammo type to load; the same again if left out"),
    family="Combat",
)
def reload(
    table: Table[Rules], fighter: Fighter, weapon: WeaponState | None = None, type: str | None = None
) -> Procedure[None]:
    rules, cost = table.rules, table.rules.numbers.reload_ammo
    weapon = weapon or (yield from _weapon_to_reload(table, fighter))
    name, was = table.weapon_of(fighter, weapon), ammo.loaded_type(rules, weapon)
    table.log.title(f"{fighter.does('reloads')} {rules.weapon_name(weapon)}")
    if not rules.weapon(weapon).ranged:
        table.forbid(f"{name} is a melee weapon, and is never reloaded.")
    elif rules.weapon(weapon).single_use:
        table.forbid(f"{name} is single-use, and is never reloaded: each throw costs Ammo instead.")
    elif weapon.state not in ("ready", "empty"):
        table.forbid(f"{name} is {weapon.state}" + (": clear it first." if weapon.state == "jammed" else "."))
    table.forbid(ammo.shortage(fighter, cost, "Reloading"))
    yield from act(table, fighter, "reload")
    wanted = type or (yield from _which_ammo(rules, weapon))
    if weapon.state == "ready" and wanted == was:
        table.forbid(f"{name} is already loaded.")
    table.set_weapon(fighter, weapon, "ready", "reloaded")
    _put_in(table, fighter, weapon, wanted)
    table.set_ammo(fighter, fighter.ammo - cost, "a reload")


def _weapon_to_reload(table: Table[Rules], fighter: Fighter) -> Procedure[WeaponState]:
    rules = table.rules
    guns = [weapon for weapon in fighter.weapons if rules.weapon(weapon).ranged]
    if not guns:
        raise InputError(f"{fighter.does('has')} no ranged weapon to reload.")
    prompt = "Reload which weapon?"
    if any(gun.state == "empty" for gun in guns):
        return _which(table, guns, lambda gun: gun.state == "empty", prompt)
    return _which(table, guns, lambda gun: bool(ammo.types_for(rules, gun)), prompt)


def _which_ammo(rules: Rules, weapon: WeaponState) -> Procedure[str]:
    types = ammo.types_for(rules, weapon)
    if not types:
        return STANDARD_AMMO
    choices = [(key, f"{ammo.type_name(rules, key)} ({ammo.type_effects(each)})") for key, each in types.items()]
    choices.insert(0, (STANDARD_AMMO, title(STANDARD_AMMO)))
    return (yield from pick_one("Load which Ammo type?", choices, ammo.loaded_type(rules, weapon)))


def _put_in(table: Table[Rules], fighter: Fighter, weapon: WeaponState, key: str) -> None:
    rules, name = table.rules, table.weapon_of(fighter, weapon)
    if key != STANDARD_AMMO and key not in ammo.types_for(rules, weapon):
        raise InputError(f"{ammo.type_name(rules, key)} Ammo doesn't fit {name}: the ruleset lists what it fits.")
    table.log.change(f"{name}:", ammo.type_name(rules, ammo.loaded_type(rules, weapon)), ammo.type_name(rules, key))
    ammo.LOADED.set(weapon, key)


class _TakesAmmoTypes(CarriedWeapon):
    def choices(self, scope: Scope) -> list[Choice]:
        every = super().choices(scope)
        return [each for each in every if ammo.types_for(scope.table.rules, self.read(each.key, scope))] or every


class _FittingAmmo(OneOf):
    def words(self, scope: Scope) -> list[str]:
        weapon = scope.values.get("weapon")
        return [STANDARD_AMMO, *(ammo.types_for(scope.table.rules, weapon) if weapon else ())]


@command(
    "load",
    "Say which Ammo type a weapon already holds, at no cost",
    FIGHTER,
    Param("weapon", _TakesAmmoTypes(), "Which weapon?"),
    Param("type", _FittingAmmo(lambda _: (), "Ammo type"), "Which Ammo type is in it?"),
)
def load(table: Table[Rules], fighter: Fighter, weapon: WeaponState, type: str) -> None:
    table.log.title(f"{table.weapon_of(fighter, weapon)} holds {ammo.type_name(table.rules, type)} Ammo")
    _put_in(table, fighter, weapon, type)


@command("clear", "Clear a jammed weapon", FIGHTER, optional("weapon", CarriedWeapon(), "Which weapon?"))
def clear(table: Table[Rules], fighter: Fighter, weapon: WeaponState | None = None) -> Procedure[None]:
    if not fighter.weapons:
        raise InputError(f"{fighter.does('carries')} no weapon to clear.")
    if weapon is None:
        weapon = yield from _which(table, fighter.weapons, lambda each: each.state == "jammed", "Clear which weapon?")
    heading = table.log.title(f"{fighter.does('clears')} {table.rules.weapon_name(weapon)}")
    table.forbid(None if weapon.state == "jammed" else f"{table.weapon_of(fighter, weapon)} isn't jammed.")
    yield from act(table, fighter, "clear")
    if table.attended and table.rules.whole_combat:  # a script gives no dice for this
        taken = yield from take_test(table, IconTest(fighter, "tech", table.rules.numbers.jam_dn))
        announce(heading, taken)
        if not taken.passed:
            return
    ammo.unjam(table, fighter, weapon)


@command("aim", "Take Aim for the next shot this turn", FIGHTER)
def aim(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    table.log.title(f"{fighter.does('takes')} Aim")
    table.forbid(f"{fighter.does('is')} engaged, and can't Aim." if fighter.engaged else None)
    yield from act(table, fighter, "aim")
    stances.AIMING.set(fighter, True)


@command("brace", "Brace a Heavy weapon, until the fighter moves", FIGHTER)
def brace(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    table.log.title(f"{fighter.does('braces')}")
    yield from act(table, fighter, "brace")
    stances.brace(table, fighter)


def _friends(fighter: Fighter, scope: Scope) -> bool:
    """Those on the giver's side or, where it stands alone, anyone."""
    giver: Fighter | None = scope.values.get("fighter")
    friends = [each for each in scope.table.state.in_play(giver.side) if each is not giver] if giver else []
    return fighter.in_play and (not friends or fighter.side == friends[0].side)


@command(
    "give",
    "Pass Ammo to another fighter",
    FIGHTER,
    Param("other", FighterName(_friends), "To whom?"),
    optional("amount", Whole(1, 999), "How much Ammo?", prompted=True),
)
def give(table: Table[Rules], fighter: Fighter, other: Fighter, amount: int = 1) -> None:
    if fighter is other:
        raise InputError(f"{fighter.name} can't give Ammo to itself: name another fighter.")
    table.log.title(f"{fighter.does('gives')} {other.name} {amount} Ammo")
    table.forbid(f"{fighter.does('has')} only {fighter.ammo} Ammo to give." if amount > fighter.ammo else None)
    table.set_ammo(fighter, fighter.ammo - amount)
    table.set_ammo(other, other.ammo + amount)


COMMANDS = (reload, load, clear, aim, brace, give)
