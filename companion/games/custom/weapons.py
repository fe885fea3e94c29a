"""A weapon's state: its magazine, reloads, cooldown and uses."""

from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.games.custom.schema import Rules, Weapon
from companion.games.custom.trackers import FROM_MAGAZINE, HEATED, USES
from companion.model.fighter import Fighter, Readiness, WeaponState
from companion.text import count_of


def in_magazine(weapon: Weapon, carried: WeaponState) -> int:
    least = 1 if carried.state == "ready" else 0
    return 0 if carried.state == "empty" else max(least, weapon.magazine - FROM_MAGAZINE.get(carried))


def uses_left(weapon: Weapon, carried: WeaponState) -> int:
    least = 1 if carried.state == "ready" else 0
    return 0 if carried.state == "spent" else max(least, weapon.uses - USES.get(carried))


def is_gun_in_melee(weapon: Weapon, verb: str) -> bool:
    """Its magazine, cooldown and uses count shots, and not blows."""
    return verb == "fight" and bool(weapon.bands)


def stops_after_use(weapon: Weapon, carried: WeaponState, verb: str) -> bool:
    """Whether its next attack leaves it empty or cooling."""
    if is_gun_in_melee(weapon, verb) or (weapon.uses and uses_left(weapon, carried) == 1):
        return False
    return bool(weapon.cooldown) or (weapon.magazine > 0 and in_magazine(weapon, carried) <= 1)


def set_state(table: Table[Rules], fighter: Fighter, carried: WeaponState, state: Readiness, why: str = "") -> None:
    """The counts start again as the weapon runs out, so that `set` gives a full one by making it ready."""
    weapon = table.rules.weapon(carried)
    if state == "ready" and weapon.uses and carried.state != "spent" and not uses_left(weapon, carried):
        state = "spent"
    elif state == "ready" and weapon.magazine and carried.state != "empty" and not in_magazine(weapon, carried):
        state = "empty"  # its last round was the one that stopped it
    waits = {"empty": weapon.reload if weapon.reload > 1 else 0, "cooling": max(1, weapon.cooldown)}
    table.set_weapon(fighter, carried, state, why, waits.get(state, 0))
    if state == "empty":
        FROM_MAGAZINE.clear(carried)
    elif state == "spent":
        USES.clear(carried)
    elif state == "cooling":
        HEATED.set(carried, table.in_battle)


def use(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> None:
    """One attack with it. Running out comes before a cooldown. One that the attack has jammed has still fired."""
    weapon, name = table.rules.weapon(carried), table.weapon_of(fighter, carried)
    rounds, uses = in_magazine(weapon, carried), uses_left(weapon, carried)
    if weapon.magazine and rounds:
        table.log.change(f"{name}: magazine", rounds, rounds - 1)
        FROM_MAGAZINE.set(carried, weapon.magazine - rounds + 1)
    if weapon.uses and uses:
        table.log.change(f"{name}: uses left", uses, uses - 1)
        USES.set(carried, weapon.uses - uses + 1)
    if carried.state != "ready":
        return
    if weapon.uses and uses == 1:
        set_state(table, fighter, carried, "spent")
    elif weapon.magazine and rounds == 1:
        set_state(table, fighter, carried, "empty")
    elif weapon.cooldown:
        set_state(table, fighter, carried, "cooling")


def reload_refusal(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str | None:
    name = table.weapon_of(fighter, carried)
    if not table.rules.weapon(carried).reload:
        return f"{name} can't be reloaded."
    if carried.state == "empty" or (carried.state in ("ready", "cooling") and FROM_MAGAZINE.get(carried)):
        return None
    return f"{name} is loaded." if carried.state == "ready" else f"{name} is {carried.state}, and not empty."


def reload(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> None:
    weapon = table.rules.weapon(carried)
    if carried.state != "empty" and weapon.reload > 1:
        set_state(table, fighter, carried, "empty", "being reloaded")
    if carried.state == "empty" and carried.wait > 1:
        table.set_weapon(fighter, carried, "empty", wait=carried.wait - 1)
        return
    if weapon.magazine:
        name = table.weapon_of(fighter, carried)
        table.log.change(f"{name}: magazine", in_magazine(weapon, carried), weapon.magazine)
    FROM_MAGAZINE.clear(carried)
    if carried.state != "cooling":
        set_state(table, fighter, carried, "ready")


def begin_turn(fighter: Fighter) -> None:
    for carried in fighter.weapons:
        HEATED.clear(carried)


def cool_down(table: Table[Rules], fighter: Fighter) -> None:
    """As its turn ends. The turn in which a weapon was used doesn't count."""
    for carried in fighter.weapons:
        if carried.state == "cooling" and not HEATED.get(carried):
            if carried.wait > 1:
                table.set_weapon(fighter, carried, "cooling", wait=carried.wait - 1)
            else:
                set_state(table, fighter, carried, "ready")
        HEATED.clear(carried)


def wait_of(weapon: Weapon, carried: WeaponState) -> Gauge | None:
    if carried.state == "cooling":
        return Gauge(carried.wait, max(1, weapon.cooldown), "turn")
    if carried.state == "empty" and weapon.reload > 1:
        return Gauge(carried.wait, weapon.reload, "reload")
    return None


def counts_in_words(weapon: Weapon, carried: WeaponState) -> list[str]:
    words = []
    if weapon.magazine:
        words.append(f"{in_magazine(weapon, carried)}/{weapon.magazine} loaded")
    if weapon.uses and carried.state != "spent":
        words.append(f"{count_of(uses_left(weapon, carried), 'use')} left")
    return words
