"""Moves and charges."""

from companion.asks import Procedure, pick_by_key
from companion.engine.command import FIGHTER, Param, command, named
from companion.engine.effects import Effects
from companion.engine.kinds import Flag
from companion.engine.names import FighterName, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.d12 import stat_test
from companion.games.coreheim.guns import fires_after
from companion.games.coreheim.psychology import feared
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import (
    CHARGED,
    DIVED,
    FAILED_CHARGE,
    HIDDEN,
    MOVED,
    MOVED_UNMEASURED,
    STOOD_UP,
    down_refusal,
    enemy_refusal,
    half_move,
    idle_refusal,
    keeps_finer_limits,
    reminders,
)
from companion.model.fighter import Fighter
from companion.text import possessive

EXTRA_MOVE = "extra-move"
_CHARGE_RESULTS = {"enter": "Gets there", "x": "Falls short", "d": "Dives: it jumps down beside the target"}


def _reach(table: Table[Rules], warrior: Fighter, point: str) -> int:
    """How far it can `move` or `charge`."""
    return max(0, Effects(table.rules, warrior).number(point, table.rules.stats(warrior).m))


def move_refusal(table: Table[Rules], warrior: Fighter) -> str | None:
    return down_refusal(warrior, "move") or idle_refusal(table, warrior, "move") or _has_charged(table, warrior)


def move(table: Table[Rules], warrior: Fighter, inches: float | None) -> Procedure[None]:
    """A turn's moves add up."""
    distance, half = table.rules.distance, half_move(table, warrior)
    allowance = half if STOOD_UP.get(warrior) else _reach(table, warrior, "move")
    table.forbid(move_refusal(table, warrior))
    _finer_limit(table, warrior, _melee_refusal(warrior))
    for reminder in reminders(table, warrior, "move"):
        table.log.note(reminder)
    if inches is None and (yield from _went_past_half(table, warrior, allowance)):
        inches = allowance - MOVED.get(warrior)
    moved = round(MOVED.get(warrior) + (inches or 0), 6)
    if (moved if table.in_battle else inches or 0) > allowance:
        why = "after standing up" if STOOD_UP.get(warrior) else "in a turn"
        too_far = f"{warrior.name} can move {distance(allowance)} {why}, and that makes {distance(moved)}."
        _finer_limit(table, warrior, too_far)
    if inches is None:
        MOVED_UNMEASURED.set(warrior, True)
        if _half_matters(table, warrior, allowance):
            table.log.note(f"That counts as half a move ({distance(half)}) or less")
        return
    if MOVED.get(warrior):
        table.log.change(f"{warrior.name}: moved", distance(MOVED.get(warrior)), distance(moved))
    MOVED.set(warrior, moved)
    if moved > half and any(table.rules.weapon(weapon).ranged for weapon in warrior.weapons):
        table.log.note(f"Over half a move ({distance(half)}): only Assault weapons can fire this turn")


def _half_matters(table: Table[Rules], warrior: Fighter, allowance: int) -> bool:
    """Whether it has a weapon that fires after half a move, and not after a full one."""
    half = half_move(table, warrior)
    if MOVED.get(warrior) > half:
        return False
    guns = (each for each in warrior.weapons if table.rules.weapon(each).ranged and each.state == "ready")
    return any(fires_after(table, warrior, gun, half) != fires_after(table, warrior, gun, allowance) for gun in guns)


def _went_past_half(table: Table[Rules], warrior: Fighter, allowance: int) -> Procedure[bool]:
    if not table.attended or not _half_matters(table, warrior, allowance):
        return False
    distance = table.rules.distance
    choices = {
        "enter": f"Half: up to {distance(half_move(table, warrior))}, and it can still shoot",
        "f": f"Full: up to {distance(allowance)}",
    }
    return (yield from pick_by_key(f"How far does {warrior.name} move?", choices)) == "f"


def _finer_limit(table: Table[Rules], warrior: Fighter, broken: str | None) -> None:
    if keeps_finer_limits(table, warrior):
        table.forbid(broken)
    elif broken:
        table.log.warning(f"Mind: {broken}")


def _melee_refusal(warrior: Fighter) -> str | None:
    return f"{warrior.name} is in close combat, and can't leave it." if warrior.engaged else None


def _has_charged(table: Table[Rules], warrior: Fighter) -> str | None:
    charged = table.in_battle and (CHARGED.get(warrior) or FAILED_CHARGE.get(warrior))
    return f"{possessive(warrior.name)} charge was its move for this turn." if charged else None


def charge_refusal(table: Table[Rules], warrior: Fighter) -> str | None:
    """Why it can't charge anyone. A spell's extra move is free of what it has done in this turn."""
    if refusal := down_refusal(warrior, "charge") or idle_refusal(table, warrior, "charge") or _melee_refusal(warrior):
        return refusal
    if warrior.has(EXTRA_MOVE):
        return None
    if STOOD_UP.get(warrior):
        return f"{warrior.name} stood up this turn, and can't charge."
    return _has_charged(table, warrior)


@command(
    "charge",
    "Charge an enemy",
    FIGHTER,
    Param("target", FighterName(enemies), "Charge whom?"),
    named("failed", Flag(), "The charge falls short"),
    named("diving", Flag(), "It jumps down beside the target, for a bonus to hit"),
    named("unseen", Flag(), "The target is out of sight, which takes a test"),
)
def charge(
    table: Table[Rules],
    fighter: Fighter,
    target: Fighter,
    failed: bool | None = None,
    diving: bool = False,
    unseen: bool = False,
) -> Procedure[None]:
    if target is fighter:
        raise InputError(f"{fighter.name} can't charge itself: name an enemy.")
    title = table.log.title(f"{fighter.name} charges {target.name}")
    table.forbid(charge_refusal(table, fighter), table.absence(target), enemy_refusal(table, fighter, target))
    _finer_limit(table, fighter, f"{target.name} is hidden, and can't be charged." if target.has(HIDDEN) else None)
    distance, reach = table.rules.distance, _reach(table, fighter, "charge")
    prompt = f"Now measure. Does {fighter.name} get there in {distance(reach)}?"
    if fighter.has(EXTRA_MOVE):
        table.forbid(table.absence(fighter))
        table.unmark(fighter, EXTRA_MOVE, "used")
        prompt = f"Does the spell take {fighter.name} there?"
    else:
        yield from table.act(fighter, "charge")
    for reminder in reminders(table, fighter, "charge"):
        table.log.note(reminder)
        prompt += f"\n{reminder}"
    answer = "x" if failed else "enter"
    if failed is None and not unseen:
        answer = yield from pick_by_key(
            prompt, _CHARGE_RESULTS | {"u": "Unseen: it must pass an Initiative test first"}
        )
    if unseen or answer == "u":
        if not (yield from stat_test(table, fighter, "i", "unseen")):
            title.outcome, title.tone = "doesn't find it, and may move as usual", "miss"
            return
        if failed is None:
            answer = yield from pick_by_key(prompt, _CHARGE_RESULTS)
    table.unmark(fighter, HIDDEN, "it charged")
    if answer == "x":
        title.outcome, title.tone = "falls short", "miss"
        FAILED_CHARGE.set(fighter, True)
        short = distance(table.rules.combat.failed_charge)
        table.log.effect(f"{fighter.name} moves {short} toward {target.name}, and can't shoot this turn")
        return
    title.outcome, title.tone = "into close combat", "hit"
    CHARGED.set(fighter, True)
    DIVED.set(fighter, diving or answer == "d")
    MOVED.set(fighter, float(reach))
    table.engage(fighter, target)
    for warrior in (fighter, target):
        if feared(table, warrior):
            table.log.note(f"{warrior.name} owes a fear test")
