"""`roll`, which needs no campaign."""

from argparse import Namespace
from random import Random

from companion.asks import Ask, Landed, Roll, drive
from companion.dice.notation import Dice
from companion.model.log import Entry


def roll(arguments: Namespace) -> None:
    dice, random = Dice.parse(" ".join(arguments.expression)), Random(arguments.seed)

    def throw(ask: Ask) -> Landed:
        assert isinstance(ask, Roll)
        return Landed(random.randint(1, ask.sides) for _ in range(ask.count))

    thrown = drive(dice.roll(str(dice)), throw)
    print(Entry("dice", str(dice), thrown.dice, f"= {thrown.total}").plain())
