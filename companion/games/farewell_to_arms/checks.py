"""The d20 test, and the dice that give an amount."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from companion.asks import Procedure, roll
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.table import Table
from companion.games.farewell_to_arms.schema import Rules
from companion.model.fighter import Fighter
from companion.model.log import marked

D20 = 20
Verdict = Literal["critical", "pass", "fail", "fumble"]


@dataclass(frozen=True)
class Check:
    stat: str
    bonus: int
    dr: int

    @property
    def lowest_face(self) -> int:
        return self.dr - self.bonus

    @property
    def terms(self) -> str:
        return f"{self.stat.capitalize()} {self.bonus:+d}, DR {self.dr}"

    def passes(self, face: int) -> bool:
        return face >= self.lowest_face


class CombatCheck(Check):
    """An attack or a defence, where a natural 20 always passes and a natural 1 always fails."""

    @property
    def lowest_face(self) -> int:
        return min(D20, max(2, self.dr - self.bonus))

    @property
    def needs(self) -> str:
        return "a natural 20" if self.lowest_face == D20 else f"{self.lowest_face}+"

    @property
    def chance(self) -> Fraction:
        return Fraction(D20 + 1 - self.lowest_face, D20)

    def verdict(self, face: int) -> Verdict:
        return "critical" if face == D20 else "fumble" if face == 1 else "pass" if self.passes(face) else "fail"


def stat_test(table: Table[Rules], fighter: Fighter, check: Check, purpose: str) -> Procedure[bool]:
    faces = yield from roll(1, D20, purpose, fighter, needs=f"{check.lowest_face}+", passes=check.passes)
    passed = check.passes(faces[0])
    what = f"{fighter.name}, {purpose} ({check.terms})"
    table.log.dice(what, marked(faces, check.passes), "passed" if passed else "failed")
    return passed


def roll_amount(table: Table[Rules], dice: Dice, purpose: str, by: Fighter, says: str = "{}") -> Procedure[int]:
    """Rolls and logs an amount, which is never below 0. `says` puts the amount in words."""
    thrown = yield from dice.roll(purpose, by)
    amount = max(0, thrown.total)
    table.log.dice(f"{by.name}, {purpose} ({dice})", thrown.dice, says.format(amount))
    return amount


def amounts(dice: Dice | None) -> Distribution[int]:
    """What `roll_amount` can give."""
    return dice.distribution().map(lambda total: max(0, total)) if dice else Distribution.certain(0)
