"""A number that may have to be rolled, such as a weapon's damage: `2`, `d3` or `2d6+1`."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from companion.asks import Procedure, roll
from companion.dice.distribution import Distribution, Work
from companion.model.fighter import Fighter
from companion.model.log import Log
from companion.text import count_of, signed


class Amount(Struct, frozen=True, cache_hash=True):
    """The dice and `plus` are added up. That sum is scaled, rounding up, and shifted, and then held within bounds."""

    plus: int = 0
    dice: tuple[tuple[int, int], ...] = ()  # how many, and their sides
    scale: Fraction = Fraction(1)
    shift: int = 0
    least: int = 0
    most: int | None = None

    def __add__(self, other: "Amount | int") -> "Amount":
        if isinstance(other, int):
            return replace(self, plus=self.plus + other)
        counts: Counter[int] = Counter()
        for count, sides in (*self.dice, *other.dice):
            counts[sides] += count
        return replace(self, plus=self.plus + other.plus, dice=tuple((counts[sides], sides) for sides in counts))

    def repeated(self, times: int) -> "Amount":
        """Three models with d6+1 attacks each have 3d6+3."""
        if times <= 0:
            return Amount()
        if not self.dice:
            return Amount(self.result(0) * times)
        return replace(self, plus=self.plus * times, dice=tuple((count * times, sides) for count, sides in self.dice))

    def result(self, rolled: int) -> int:
        """What it comes to where its dice add up to this."""
        value = ceil((rolled + self.plus) * self.scale) + self.shift
        return max(self.least, value if self.most is None else min(value, self.most))

    def distribution(self) -> Distribution[int]:
        return _distribution(self)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.result(0))
        text = "+".join(f"d{sides}" if count == 1 else f"{count}d{sides}" for count, sides in self.dice)
        if self.scale != 1:
            text = f"({text}{signed(self.plus)})×{self.scale}{signed(self.shift)}"
        else:
            text += signed(self.plus + self.shift)
        return text if self.most is None else f"{text}, {self.most} at most"


ONE = Amount(1)


@lru_cache(maxsize=256)
def _distribution(amount: Amount) -> Distribution[int]:
    total = Distribution.certain(0)
    for count, sides in amount.dice:
        total += Distribution.die(sides).times(count)
    Work().spend(len(total.weights))
    return total.map(amount.result)


def roll_amounts(log: Log, amounts: Sequence[Amount], purpose: str, noun: str, by: Fighter) -> Procedure[list[int]]:
    """What each amount comes to. All their like dice are one roll, in order; fixed amounts roll and log nothing."""
    sums = [0] * len(amounts)
    shown: list[int] = []
    for sides in dict.fromkeys(sides for amount in amounts for _, sides in amount.dice):
        counts = [sum(count for count, own in amount.dice if own == sides) for amount in amounts]
        faces = yield from roll(sum(counts), sides, purpose, by)
        supply = iter(faces)
        sums = [total + sum(next(supply) for _ in range(count)) for total, count in zip(sums, counts, strict=True)]
        shown += faces
    results = [amount.result(total) for amount, total in zip(amounts, sums, strict=True)]
    if shown:
        rolled = ", ".join(dict.fromkeys(str(amount) for amount in amounts if amount.dice))
        total = sum(result for result, amount in zip(results, amounts, strict=True) if amount.dice)
        log.dice(f"{purpose.capitalize()} ({rolled})", shown, count_of(total, noun))
    return results
