"""Moves and charges."""

from companion.asks import Procedure, confirm
from companion.engine.command import FIGHTER, Param, command, named
from companion.engine.kinds import Flag
from companion.engine.names import FighterName, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import (
    CHARGED,
    FAILED_CHARGE,
    HIDDEN,
    MOVED,
    MOVED_UNMEASURED,
    STOOD_UP,
    down_refusal,
    enemy_refusal,
    half_move,
)
from companion.model.fighter import Fighter
from companion.text import possessive


def move(table: Table[Rules], warrior: Fighter, inches: float | None) -> None:
    """A turn's moves add up."""
    distance, half = table.rules.distance, half_move(table, warrior)
    moved = round(MOVED.get(warrior) + (inches or 0), 6)
    allowance = half if STOOD_UP.get(warrior) else table.rules.stats(warrior).m
    table.forbid(down_refusal(warrior, "move"), _charge_refusal(table, warrior))
    _finer_limit(table, _melee_refusal(warrior))
    if (moved if table.in_battle else inches or 0) > allowance:
        why = "after standing up" if STOOD_UP.get(warrior) else "in a turn"
        _finer_limit(table, f"{warrior.name} can move {distance(allowance)} {why}, and that makes {distance(moved)}.")
    if inches is None:
        MOVED_UNMEASURED.set(warrior, True)
        table.log.note(f"No distance was given, so it counts as half a move ({distance(half)}) or less")
        return
    if MOVED.get(warrior):
        table.log.change(f"{warrior.name}: moved", distance(MOVED.get(warrior)), distance(moved))
    MOVED.set(warrior, moved)
    if moved > half and any(table.rules.weapon(weapon).ranged for weapon in warrior.weapons):
        table.log.note(f"Over half a move ({distance(half)}): only Assault weapons can fire this turn")


def _finer_limit(table: Table[Rules], broken: str | None) -> None:
    if table.rules.settings.finer_limits:
        table.forbid(broken)
    elif broken:
        table.log.warning(f"Mind: {broken}")


def _melee_refusal(warrior: Fighter) -> str | None:
    return f"{warrior.name} is in close combat, and can't leave it." if warrior.engaged else None


def _charge_refusal(table: Table[Rules], warrior: Fighter) -> str | None:
    charged = table.in_battle and (CHARGED.get(warrior) or FAILED_CHARGE.get(warrior))
    return f"{possessive(warrior.name)} charge was its move for this turn." if charged else None


@command(
    "charge",
    "Charge an enemy",
    FIGHTER,
    Param("target", FighterName(enemies), "Charge whom?"),
    named("failed", Flag(), "The charge falls short"),
    key="v",
)
def charge(table: Table[Rules], fighter: Fighter, target: Fighter, failed: bool | None = None) -> Procedure[None]:
    if target is fighter:
        raise InputError(f"{fighter.name} can't charge itself: name an enemy.")
    title = table.log.title(f"{fighter.name} charges {target.name}")
    table.forbid(
        down_refusal(fighter, "charge"),
        _melee_refusal(fighter) or _charge_refusal(table, fighter),
        f"{fighter.name} stood up this turn, and can't charge." if STOOD_UP.get(fighter) else None,
        table.absence(target),
        enemy_refusal(table, fighter, target),
    )
    _finer_limit(table, f"{target.name} is hidden, and can't be charged." if target.has(HIDDEN) else None)
    yield from table.act(fighter, "charge")
    distance, reach = table.rules.distance, table.rules.stats(fighter).m
    if failed is None:
        failed = not (yield from confirm(f"Now measure. Does {fighter.name} get there in {distance(reach)}?", True))
    table.unmark(fighter, HIDDEN, "it charged")
    title.outcome, title.tone = ("falls short", "miss") if failed else ("into close combat", "hit")
    if failed:
        FAILED_CHARGE.set(fighter, True)
        short = distance(table.rules.combat.failed_charge)
        table.log.effect(f"{fighter.name} moves {short} toward {target.name}, and can't shoot this turn")
    else:
        CHARGED.set(fighter, True)
        MOVED.set(fighter, float(reach))
        table.engage(fighter, target)
