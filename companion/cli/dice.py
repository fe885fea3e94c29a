"""`roll`, which needs no campaign."""

from argparse import Namespace
from random import Random

from companion.asks import Ask, Landed, Roll, drive
from companion.cli.output import show, warn
from companion.dice.notation import FreeRoll
from companion.model.log import Entry


def roll(arguments: Namespace) -> None:
    dice, random = FreeRoll(" ".join(arguments.expression)), Random(arguments.seed)

    def throw(ask: Ask) -> Landed:
        assert isinstance(ask, Roll)
        return Landed(random.randint(1, ask.sides) for _ in range(ask.count))

    thrown = drive(dice.roll(), throw)
    show(Entry("dice", str(dice), thrown.dice, f"= {dice.outcome(thrown.total)}").plain())
    if doubt := dice.doubt():
        warn(doubt)
