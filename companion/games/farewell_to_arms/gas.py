"""Gas: a Toughness test in each round, and the lasting harm of a failed one."""

from companion.asks import Procedure
from companion.engine.command import Param, command, named
from companion.engine.kinds import Flag
from companion.engine.names import Fighters
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms.checks import stat_pool, stat_test
from companion.games.farewell_to_arms.omens import buys_another_roll
from companion.games.farewell_to_arms.schema import Rules, needed_table
from companion.games.farewell_to_arms.status import IN_GAS, WEAK_LUNGS, hp
from companion.model.fighter import Fighter
from companion.rulebook.schema import row_for
from companion.text import listing


@command(
    "gas",
    "Put fighters in gas, or take them out of it",
    Param("fighters", Fighters(), "Who is caught by the gas? One who is in it already gets out."),
    named("off", Flag(), "They are out of the gas"),
)
def gas(table: Table[Rules], fighters: list[Fighter], off: bool = False) -> Procedure[None]:
    needed_table(table.rules.gas, "gas")
    if not fighters:
        raise InputError("Nobody was named: say who is in the gas.")
    table.log.title(f"Gas: {listing(each.name for each in fighters)}")
    leaving = [each for each in fighters if off or (table.attended and each.has(IN_GAS))]
    caught = [each for each in fighters if each not in leaving]
    table.forbid(*map(table.absence, caught))
    for fighter in leaving:
        table.unmark(fighter, IN_GAS)
    for fighter in caught:
        table.mark(fighter, IN_GAS)
        yield from breathe(table, fighter)


def breathe(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    """One round for a fighter who may be in gas."""
    rules, sides = table.rules, table.rules.table_dice.gas
    if not (rules.gas and fighter.has(IN_GAS) and fighter.in_play):
        return
    pool = stat_pool(table, fighter, "toughness", rules.settings.gas_dr, "gas")
    if (yield from stat_test(table, fighter, pool, "gas test")):
        return
    if fighter.has(WEAK_LUNGS):
        row = row_for(rules.gas.values(), sides)
        table.log.note(f"Weak lungs: the roll counts as {sides}")
    else:
        row = yield from table.roll_on(rules.gas.values(), sides, "gas", fighter)
        if row.kills and (yield from buys_another_roll(table, fighter)):
            row = yield from table.roll_on(rules.gas.values(), sides, "gas again", fighter)
    if row.condition:
        table.mark(fighter, row.condition, row.text, lasting=True)
    if row.kills:
        table.hurt(fighter, hp(table, fighter), "gas")
        table.put_out(fighter, "dead")
