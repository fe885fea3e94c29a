"""Values that only a game written in TOML has."""

import re
from itertools import product
from typing import Self

from companion import limits
from companion.dice.amount import Amount
from companion.dice.distribution import Distribution
from companion.errors import InputError
from companion.rulebook.expression import Expression, Value
from companion.rulebook.schema import D66
from companion.rulebook.values import Needed, misspelt

_NONE = ("-", "–", "—", "n/a", "none")


class RollNeeded(Needed):
    """0 is no roll at all, as for a fighter without armour."""

    TAKES = 'a roll to reach, such as 4 or "4+", or "-" for none'

    @classmethod
    def parse(cls, raw: object) -> Self:
        return cls(0) if str(raw).strip().lower() in _NONE else super().parse(raw)


class DiceValue:
    """A number that may be rolled, such as a weapon's damage."""

    TAKES = 'a number, or dice such as "D6" or "2D3+1"'
    as_value: Value = 0

    def __init__(self, text: str, value: Value) -> None:
        self._text = text
        self.as_value = value

    @classmethod
    def parse(cls, raw: object) -> Self:
        text = "".join(str(raw).upper().split())
        if not re.fullmatch(r"[0-9]{1,4}|[0-9]{0,3}D[0-9]{1,4}(\+[0-9]{0,3}D[0-9]{1,4})?([+-][0-9]{1,3})?", text):
            raise misspelt(cls.TAKES, raw)
        return cls(text, Expression.parse(text).value(lambda name: 0))

    @property
    def spelled(self) -> int | str:
        return int(self._text) if self._text.isdecimal() else self._text

    def __str__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DiceValue) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


class DieType:
    """What one check or one roll on a table is made with."""

    TAKES = 'a die such as "d6" or "d10", up to three added up such as "2d6", or for a table "d66"'

    def __init__(self, count: int, sides: int) -> None:
        self.count = count
        self.sides = sides

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"([1-3]?)d([0-9]{1,3})", str(raw).strip().lower())
        if not found or int(found[2]) < 2:
            raise misspelt(cls.TAKES, raw)
        die = cls(int(found[1] or 1), int(found[2]))
        if die.sides**die.count > limits.WAYS_OF_A_DIE or (die.is_d66 and die.count > 1):
            raise InputError(f"{die} can fall in over {limits.WAYS_OF_A_DIE:,} ways, the limit: use smaller dice.")
        return die

    @property
    def is_d66(self) -> bool:
        return self.sides == 66

    @property
    def thrown(self) -> tuple[int, int]:
        """How many real dice it takes, and their sides."""
        return (2, 6) if self.is_d66 else (self.count, self.sides)

    @property
    def amount(self) -> Amount:
        """For effects to change. Only `Amount.result` may be read from it, since a d66 isn't a plain die."""
        return Amount(dice=((self.count, self.sides),))

    def total(self, faces: list[int]) -> int:
        return faces[0] * 10 + faces[1] if self.is_d66 else sum(faces)

    def totals(self) -> Distribution[int]:
        if self.is_d66:
            return Distribution(dict.fromkeys(D66, 1))
        weights: dict[int, int] = {}
        for faces in product(range(1, self.sides + 1), repeat=self.count):
            weights[sum(faces)] = weights.get(sum(faces), 0) + 1
        return Distribution(weights)

    def __str__(self) -> str:
        return f"d{self.sides}" if self.count == 1 else f"{self.count}d{self.sides}"
