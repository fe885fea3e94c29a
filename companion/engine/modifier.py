"""One reason why a roll is as it is."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.text import signed


class Modifier(NamedTuple):
    """`Modifier(-1, "range 14 yd")`, or `Modifier(+1, "short range", "die")`. An amount of 0 shows as a plain note."""

    amount: int
    reason: str
    unit: str = ""
    name: str = ""  # what an effect's `ignore` calls it: one of the vocabulary's `modifiers`

    def __str__(self) -> str:
        return " ".join(filter(None, (signed(self.amount), self.unit, self.reason)))


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.amount for modifier in modifiers)
