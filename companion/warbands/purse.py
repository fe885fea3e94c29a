"""Paying and earning. Every change to a purse is a line in the log."""

from typing import Any

from companion.asks import Procedure, roll
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.rulebook.expression import Expression
from companion.verbs import side_does, side_verb


def gold_of(table: Table[Any], side: str) -> int:
    return table.purse(side).get(table.rules.warband.currency, 0)


def in_gold(table: Table[Any], amount: int | str) -> str:
    return f"{amount} {table.rules.warband.currency}"


def too_dear(table: Table[Any], side: str, price: int, what: str) -> str | None:
    """The refusal, if the side can't pay."""
    gold = gold_of(table, side)
    if price <= gold:
        return None
    return f"{side_does(side, 'has')} {in_gold(table, gold)}, and {side_verb(side, 'needs')} {price} for {what}."


def earn(table: Table[Any], side: str, amount: int, why: str) -> None:
    table.set_purse(side, table.rules.warband.currency, gold_of(table, side) + amount, why)


def pay(table: Table[Any], side: str, price: int, why: str) -> None:
    """A purse is never below 0, so a forced purchase takes all that there is."""
    if (short := price - gold_of(table, side)) > 0:
        table.log.warning(f"{side_does(side, 'is')} {in_gold(table, short)} short: the purse is emptied")
    earn(table, side, -price, why)


def roll_total(
    table: Table[Any], dice: Expression, purpose: str, by: Fighter | None, what: str, needs: str = ""
) -> Procedure[int]:
    """Rolls dice that the ruleset gives, and logs them as `what`. A plain number rolls nothing."""
    amount = dice.amount(lambda name: 0)
    faces: list[int] = []
    for count, sides in amount.dice:
        faces += yield from roll(count, sides, purpose, by, needs=needs)
    total = amount.result(sum(faces))
    if faces:
        table.log.dice(f"{what} ({dice})", faces, str(total))
    return total
