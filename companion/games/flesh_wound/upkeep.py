"""Reloading and cooling."""

from companion.asks import Procedure, with_rolls
from companion.engine.table import Table
from companion.games.flesh_wound.checks import stat_check, stat_pool
from companion.games.flesh_wound.schema import Rules
from companion.model.fighter import Fighter, Readiness, WeaponState
from companion.model.tracker import Tracker

JUST_OVERHEATED = Tracker("just-overheated", False, "this_turn")


def run_dry(table: Table[Rules], shooter: Fighter, carried: WeaponState, why: str) -> None:
    reload = table.rules.weapon(carried).reload
    state: Readiness = "cooling" if reload.cools else "empty"
    table.set_weapon(shooter, carried, state, why, reload.count)
    JUST_OVERHEATED.set(carried, reload.cools and table.turn.is_acting(shooter))


def reload(table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Procedure[None]:
    """One reload action. A passed Grit check makes it count twice."""
    if weapon.state == "cooling":
        table.forbid(f"{table.unready(fighter, weapon)} A starred weapon isn't reloaded: it cools as activations pass.")
    elif weapon.state != "empty":
        table.forbid(f"{table.weapon_of(fighter, weapon)} is {weapon.state}, and only an empty weapon is reloaded.")
    yield from table.act(fighter, "reload")
    check = stat_check(table, fighter, "grit", "to reload", stat_pool(table, fighter, "grit", "reload"))
    yield from _advance(table, fighter, weapon, check, table.rules.numbers.passed_reload_counts, "reloading")


def cool(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    """The end of an activation. A passed Luck check makes it count twice."""
    for weapon in fighter.weapons:
        fresh = JUST_OVERHEATED.get(weapon)
        JUST_OVERHEATED.clear(weapon)
        if weapon.state != "cooling":
            continue
        if fresh and not table.rules.settings.cooldown_counts_first_activation:
            table.log.note(f"{table.weapon_of(fighter, weapon)} overheated in this activation, which doesn't count")
            continue
        check = stat_check(table, fighter, "luck", "to cool", stat_pool(table, fighter, "luck", "cooling"))
        yield from _advance(table, fighter, weapon, check, table.rules.numbers.passed_cooling_counts, "cooling")


def _advance(
    table: Table[Rules], fighter: Fighter, weapon: WeaponState, check: Procedure[bool], on_a_pass: int, doing: str
) -> Procedure[None]:
    idle = min(weapon.wait, on_a_pass) <= 1
    passed = yield from with_rolls(check, about=table.rules.weapon_name(weapon), idle=idle)
    steps = on_a_pass if passed else 1
    wait = max(0, weapon.wait - steps)
    times = {1: "once", 2: "double"}.get(steps, f"{steps} times")
    table.set_weapon(fighter, weapon, weapon.state if wait else "ready", f"{doing} counts {times}", wait)
