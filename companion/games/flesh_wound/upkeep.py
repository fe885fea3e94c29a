"""Reloading and cooling."""

from companion.asks import Procedure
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
    passed = yield from stat_check(table, fighter, "grit", "to reload", stat_pool(table, fighter, "grit", "reload"))
    _advance(table, fighter, weapon, table.rules.numbers.passed_reload_counts if passed else 1, "reloading")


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
        passed = yield from stat_check(table, fighter, "luck", "to cool", stat_pool(table, fighter, "luck", "cooling"))
        _advance(table, fighter, weapon, table.rules.numbers.passed_cooling_counts if passed else 1, "cooling")


def _advance(table: Table[Rules], fighter: Fighter, weapon: WeaponState, steps: int, doing: str) -> None:
    wait = max(0, weapon.wait - steps)
    times = {1: "once", 2: "double"}.get(steps, f"{steps} times")
    table.set_weapon(fighter, weapon, weapon.state if wait else "ready", f"{doing} counts {times}", wait)
