"""The d12 that hitting, casting and every test are made of."""

from companion.asks import Procedure
from companion.dice.pool import Pool, Wording, roll_check
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.coreheim.schema import SIDES, Rules
from companion.model.fighter import Fighter

STAT_NAMES = {"ws": "WS", "bs": "BS", "i": "Initiative", "ld": "Ld", "t": "Toughness", "health": "Wounds"}
STAT_NAMES |= {"m": "Movement", "a": "Attacks"}


def d12(needs: int, why: str = "") -> Pool:
    """A 12 always passes, and a 1 never does."""
    return Pool(SIDES, int(needs), always=frozenset({SIDES}), never=frozenset({1}), why=why)


def stat_test(
    table: Table[Rules], warrior: Fighter, stat: str, cause: str = "", modifier: int = 0, lender: Fighter | None = None
) -> Procedure[bool]:
    """`cause` is one of the vocabulary's `tests`. The stat is the lender's, where there is one."""
    base = d12(getattr(table.rules.stats(lender or warrior), stat), f"led by {lender.name}" if lender else "")
    pool = table.test_pool(warrior, base, [Modifier(modifier, "from the players")], stat, cause)
    wording = Wording(f"for {cause}" if cause else "to test", label=f"{warrior.name}, {STAT_NAMES[stat]} test,")
    return (yield from roll_check(table.log, pool, wording, warrior))
