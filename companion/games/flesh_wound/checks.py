"""The d10 check that everything else is made of."""

from companion.asks import Procedure
from companion.dice.pool import CheckResult, Keep, Pool, Wording, roll_check
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.flesh_wound.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.text import stat_title


def d10(rules: Rules, score: int, keep: Keep = "") -> Pool:
    """A check on this score, before any modifier."""
    if rules.settings.check == "under":
        return Pool(SIDES, score, under=True, keep=keep)
    return Pool(SIDES, rules.settings.check_target - score, keep=keep)


def margin(pool: Pool, result: CheckResult) -> int:
    """By how much a check failed: 0 for a pass, and 1 where only an effect made it fail."""
    if result.passed:
        return 0
    if pool.needs is None or not result.face:
        return 1
    return max(1, result.face - pool.needs if pool.under else pool.needs - result.face)


def stat_pool(table: Table[Rules], fighter: Fighter, stat: str, *tests: str, modifier: int = 0) -> Pool:
    """`tests` is what effects can read as `test.NAME`, besides the stat."""
    base = d10(table.rules, getattr(table.rules.stats(fighter), stat))
    return table.test_pool(fighter, base, [Modifier(modifier, "from the players")], stat, *tests)


def stat_check(table: Table[Rules], fighter: Fighter, stat: str, purpose: str, pool: Pool) -> Procedure[bool]:
    named = f"{stat_title(stat)} {purpose}"
    return roll_check(table.log, pool, Wording(named, label=f"{fighter.name}, {named},"), fighter)
