"""The d20 test, and the dice that give an amount."""

from companion.asks import Procedure
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.dice.pool import Pool, Wording, roll_check
from companion.engine.table import Table
from companion.games.farewell_to_arms.schema import D20, Rules
from companion.model.fighter import Fighter


def terms(stat: str, bonus: int, dr: int) -> str:
    return f"{stat.capitalize()} {bonus:+d}, DR {dr}"


def stat_pool(table: Table[Rules], fighter: Fighter, stat: str, dr: int, *tests: str) -> Pool:
    """`tests` is what effects can read as `test.NAME`, besides the stat."""
    bonus = getattr(table.rules.stats(fighter), stat)
    return table.test_pool(fighter, Pool(D20, dr - bonus, why=terms(stat, bonus, dr)), [], stat, *tests)


def stat_test(table: Table[Rules], fighter: Fighter, pool: Pool, purpose: str) -> Procedure[bool]:
    return roll_check(table.log, pool, Wording(purpose, label=f"{fighter.name}, {purpose},"), fighter)


def roll_amount(table: Table[Rules], dice: Dice, purpose: str, by: Fighter, says: str = "{}") -> Procedure[int]:
    """Rolls and logs an amount, which is never below 0. `says` puts the amount in words."""
    thrown = yield from dice.roll(purpose, by)
    amount = max(0, thrown.total)
    table.log.dice(f"{by.name}, {purpose} ({dice})", thrown.dice, says.format(amount))
    return amount


def amounts(dice: Dice | None) -> Distribution[int]:
    """What `roll_amount` can give."""
    return dice.distribution().map(lambda total: max(0, total)) if dice else Distribution.certain(0)
