"""The d12 test that hitting, rout tests and `test` are made of."""

from companion.asks import Procedure, roll_one
from companion.engine.table import Table
from companion.games.coreheim.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.model.log import marked

STAT_NAMES = {"ws": "WS", "bs": "BS", "i": "Initiative", "ld": "Ld", "t": "Toughness", "health": "Wounds"}
STAT_NAMES |= {"m": "Movement", "a": "Attacks"}


def lowest_face(needed: int, modifier: int) -> int:
    """The lowest face that passes. A 12 always does, and a 1 never."""
    return max(2, min(SIDES, needed - modifier))


def or_more(face: int) -> str:
    return f"{face}+" if face < SIDES else str(SIDES)


def stat_test(table: Table[Rules], warrior: Fighter, stat: str, purpose: str, modifier: int = 0) -> Procedure[bool]:
    lowest = lowest_face(getattr(table.rules.stats(warrior), stat), modifier)
    face = yield from roll_one(SIDES, purpose, warrior, needs=or_more(lowest), fails=range(1, lowest))
    table.log.dice(
        f"{warrior.name}, {STAT_NAMES[stat]} test ({or_more(lowest)})",
        marked([face], lowest.__le__),
        "passed" if face >= lowest else "failed",
    )
    return face >= lowest
