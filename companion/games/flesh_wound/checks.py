"""The d10 check that everything else is made of."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from companion.asks import Landed, Procedure, roll
from companion.engine.table import Table
from companion.games.flesh_wound.schema import Rules, Settings
from companion.model.fighter import Fighter
from companion.model.log import Die
from companion.text import stat_title

SIDES = 10
Edge = Literal["", "advantage", "disadvantage"]


class Checked(NamedTuple):
    faces: Landed  # every die, discarded ones too
    margins: list[int]  # one a check; 0 is a pass
    dice: list[Die]

    @property
    def passes(self) -> int:
        return self.margins.count(0)


@dataclass(frozen=True)
class Check:
    settings: Settings
    score: int  # the stat with its modifiers
    edge: Edge = ""

    def margin(self, face: int) -> int:
        """By how much this face fails."""
        if self.settings.check == "under":
            return max(0, face - self.score)
        return max(0, self.settings.check_target - face - self.score)

    @property
    def needs(self) -> str:
        under = self.settings.check == "under"
        face = f"{self.score} or less" if under else f"{self.settings.check_target - self.score} or more"
        kept = {"": "", "advantage": ", the better of each pair", "disadvantage": ", the worse of each pair"}
        return face + kept[self.edge]

    @property
    def dice_each(self) -> int:
        return 2 if self.edge else 1

    @property
    def chance(self) -> Fraction:
        one = Fraction(sum(self.margin(face) == 0 for face in range(1, SIDES + 1)), SIDES)
        return {"": one, "advantage": 1 - (1 - one) ** 2, "disadvantage": one**2}[self.edge]

    def roll(self, count: int, purpose: str, by: Fighter) -> Procedure[Checked]:
        fails = [face for face in range(1, SIDES + 1) if self.margin(face)]
        faces = yield from roll(count * self.dice_each, SIDES, purpose, by, needs=self.needs, fails=fails)
        keep = max if self.edge == "disadvantage" else min
        margins, dice = [], []
        for start in range(0, len(faces), self.dice_each):
            pair = faces[start : start + self.dice_each]
            kept = pair.index(keep(pair, key=self.margin))
            margins.append(self.margin(pair[kept]))
            dice += [
                Die(face, "dropped" if place != kept else "fail" if margins[-1] else "pass")
                for place, face in enumerate(pair)
            ]
        return Checked(faces, margins, dice)


def edge_of(advantage: bool, disadvantage: bool) -> Edge:
    return "" if advantage == disadvantage else "advantage" if advantage else "disadvantage"


def stat_check(
    table: Table[Rules], fighter: Fighter, stat: str, purpose: str, outcomes: tuple[str, str], modifier: int = 0
) -> Procedure[bool]:
    """One check on a stat. `outcomes` is what the log says of a pass and of a failure."""
    check = Check(table.rules.settings, getattr(table.rules.stats(fighter), stat) + modifier)
    result = yield from check.roll(1, f"{stat_title(stat)} {purpose}", fighter)
    passed = bool(result.passes)
    table.log.dice(f"{fighter.name}, {stat_title(stat)} {purpose} ({check.needs})", result.dice, outcomes[not passed])
    return passed
