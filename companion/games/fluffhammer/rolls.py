"""What a d6 needs, read from the game's tables, and rolling a pool of them."""

from fractions import Fraction
from typing import NamedTuple

from companion.asks import Procedure, roll, roll_one
from companion.engine.table import Table
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter
from companion.model.log import marked
from companion.text import count_of, stat_title

SIDES = 6


class Need(NamedTuple):
    first: int
    again: int | None = None  # what a failure needs when it is rolled again

    @property
    def chance(self) -> Fraction:
        first = _chance(self.first)
        return first + (1 - first) * _chance(self.again) if self.again else first

    def __str__(self) -> str:
        return f"{self.first}+" + (f", re-roll {self.again}+" if self.again else "")


def _chance(needs: int) -> Fraction:
    return Fraction(max(0, min(SIDES, SIDES + 1 - needs)), SIDES)


def chance_of(need: Need | None) -> Fraction:
    return need.chance if need else Fraction(0)


def top_rating(rules: Rules) -> int:
    return len(rules.ratings)


def rated(rules: Rules, rating: int) -> Need | None:
    """The roll for a BS, or for armour less Pen. At 0 or less there is none."""
    if rating <= 0:
        return None
    row = rules.ratings[str(min(rating, top_rating(rules)))]
    return Need(row.needs, row.reroll)


def to_wound(rules: Rules, strength: int, toughness: int) -> Need | None:
    needs = rules.to_wound.get(str(min(strength - toughness, max(map(int, rules.to_wound)))))
    return Need(needs) if needs else None


def roll_pool(table: Table[Rules], count: int, need: Need, purpose: str, noun: str, by: Fighter) -> Procedure[int]:
    """Rolls the dice and then their re-rolls, and returns how many succeeded."""
    passed = yield from _throw(table, count, need.first, purpose, purpose.capitalize(), noun, by)
    if need.again:
        passed += yield from _throw(table, count - passed, need.again, f"{purpose} again", "Re-roll", noun, by)
    return passed


def _throw(
    table: Table[Rules], count: int, needs: int, purpose: str, label: str, noun: str, by: Fighter
) -> Procedure[int]:
    faces = yield from roll(count, SIDES, purpose, by, needs=f"{needs}+", passes=needs.__le__)
    passed = sum(face >= needs for face in faces)
    if faces:
        table.log.dice(f"{label} {needs}+", marked(faces, needs.__le__), count_of(passed, noun))
    return passed


def stat_test(table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
    """Leadership is 2d6 at or under the stat. Any other is one d6, on which a 6 always fails."""
    score: int = getattr(table.rules.stats(fighter), stat) + modifier
    if stat == "ld":
        needs = f"{score} or less in all"
        faces: list[int] = yield from roll(2, SIDES, "Leadership test", fighter, needs=needs)
    else:
        score = min(score, SIDES - 1)
        needs = f"{score} or less"
        fails = range(max(0, score) + 1, SIDES + 1)
        faces = [(yield from roll_one(SIDES, "characteristic test", fighter, needs=needs, fails=fails))]
    passed = sum(faces) <= score
    outcome = "passed" if passed else "failed"
    table.log.dice(f"{stat_title(stat)} test ({needs})", marked(faces, lambda _: passed), outcome)
    return passed
