"""Running dry, reloading and cooling."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

from companion.asks import Procedure
from companion.engine.table import Table
from companion.games.flesh_wound.checks import SIDES, stat_check
from companion.games.flesh_wound.schema import Rules
from companion.model.fighter import Fighter, Readiness, WeaponState
from companion.model.tracker import Tracker

JUST_OVERHEATED = Tracker("just-overheated", False, "this_turn")
_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


def check_capacity(table: Table[Rules], shooter: Fighter, carried: WeaponState, faces: list[int]) -> None:
    weapon = table.rules.weapon(carried)
    face, equal = Counter(faces).most_common(1)[0]
    if weapon.capacity is None or equal < weapon.capacity:
        return
    group = f"{_NUMBERS.get(equal, equal)} {face}s reach" if equal > 1 else "any die reaches"
    state: Readiness = "cooling" if weapon.reload.cools else "empty"
    table.set_weapon(shooter, carried, state, f"{group} Capacity {weapon.capacity}", weapon.reload.count)
    JUST_OVERHEATED.set(carried, weapon.reload.cools and table.turn.is_acting(shooter))


@cache
def chance_of_running_dry(dice: int, capacity: int | None) -> Fraction:
    if capacity is None or capacity > dice:
        return Fraction(0)
    # ways[n]: the rolls of n dice over the faces counted so far in which no face shows `capacity` times.
    ways = [1] + [0] * dice
    for _ in range(SIDES):
        ways = [sum(comb(n, k) * ways[n - k] for k in range(min(n, capacity - 1) + 1)) for n in range(dice + 1)]
    return 1 - Fraction(ways[dice], SIDES**dice)


def reload(table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Procedure[None]:
    """One reload action. A passed Grit check makes it count twice."""
    if weapon.state == "cooling":
        table.forbid(f"{table.unready(fighter, weapon)} A starred weapon isn't reloaded: it cools as activations pass.")
    elif weapon.state != "empty":
        table.forbid(f"{table.weapon_of(fighter, weapon)} is {weapon.state}, and only an empty weapon is reloaded.")
    yield from table.act(fighter, "reload")
    steps = yield from _steps(table, fighter, "grit", "to reload", table.rules.numbers.passed_reload_counts)
    _advance(table, fighter, weapon, steps, "reloading")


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
        steps = yield from _steps(table, fighter, "luck", "to cool", table.rules.numbers.passed_cooling_counts)
        _advance(table, fighter, weapon, steps, "cooling")


def _steps(table: Table[Rules], fighter: Fighter, stat: str, purpose: str, on_a_pass: int) -> Procedure[int]:
    times = {1: "once", 2: "double"}.get(on_a_pass, f"{on_a_pass} times")
    passed = yield from stat_check(table, fighter, stat, purpose, (f"counts {times}", "counts once"))
    return on_a_pass if passed else 1


def _advance(table: Table[Rules], fighter: Fighter, weapon: WeaponState, steps: int, why: str) -> None:
    wait = max(0, weapon.wait - steps)
    table.set_weapon(fighter, weapon, weapon.state if wait else "ready", why, wait)
