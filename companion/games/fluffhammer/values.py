"""Values that this game spells in its own way."""

import re
from typing import Self

from companion.rulebook.values import Needed, misspelt
from companion.text import fold

MODE_KINDS = ("single", "burst", "braced", "spray")
MOST_STRENGTH = 20


class FireMode:
    TAKES = '"single", "burst N", "braced N" or "spray"'

    def __init__(self, kind: str, rating: int = 0) -> None:
        self.kind = kind
        self.rating = rating

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"(single|spray)|(burst|braced)[ _(-]*([1-9][0-9]?)\)?", fold(str(raw)))
        if not found:
            raise misspelt(f"{cls.TAKES}, with N from 1 to 99", raw)
        return cls(found[1] or found[2], int(found[3] or 0))

    @property
    def label(self) -> str:
        return str(self).capitalize()

    def __str__(self) -> str:
        return f"{self.kind} {self.rating}" if self.rating else self.kind


class Strength:
    """A weapon's own Strength, or one that builds on its bearer's."""

    TAKES = f'a number up to {MOST_STRENGTH}, or "user", "+2" or "x2" for one that builds on the bearer\'s'

    def __init__(self, times: int = 1, plus: int = 0) -> None:
        self.times = times
        self.plus = plus

    @classmethod
    def parse(cls, raw: object) -> Self:
        spelled = fold(str(raw)).replace(" ", "").replace("×", "x")
        if spelled == "user":
            return cls()
        if re.fullmatch(r"[1-9][0-9]?", spelled) and int(spelled) <= MOST_STRENGTH:
            return cls(0, int(spelled))
        if isinstance(raw, str) and re.fullmatch(r"[-+x][1-9]", spelled):
            return cls(int(spelled[1])) if spelled[0] == "x" else cls(1, int(spelled))
        raise misspelt(cls.TAKES, raw)

    def of(self, bearer: int, most: int) -> int:
        return max(0, min(bearer * self.times + self.plus, max(bearer, most))) if self.times else self.plus

    def __str__(self) -> str:
        if self.times == 1:
            return f"{self.plus:+d}" if self.plus else "user"
        return f"x{self.times}" if self.times else str(self.plus)


class Save(Needed):
    TAKES = 'the roll needed, from 2 to 6 or such as "4+"; 0 for none'

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"\s*(?:([02-6])\s*\+{0,2}|-)\s*", str(raw))
        if not found:
            raise misspelt(cls.TAKES, raw)
        return cls(found[1] or 0)
