"""Pools of d6 that score Icons, with their Wrath dice and their re-rolls."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.asks import Procedure, roll
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.model.log import Die, Log
from companion.text import count_of

COMPLICATION_FACE = 1
Scores = tuple[int, ...]  # the Icons of each face


class IconDice(NamedTuple):
    """A pool that is about to be rolled."""

    size: int
    scores: Scores
    rerolled: frozenset[int] = frozenset()  # the faces that effects roll again
    wrath_dice: int = 0  # they come first, and a 1 on one is never rolled again

    def plus(self, dice: int) -> "IconDice":
        return self._replace(size=self.size + dice)


class IconRoll(NamedTuple):
    """A pool as it lies."""

    pool: IconDice
    faces: list[int]
    twice: frozenset[int] = frozenset()  # the places of the dice that have been rolled again

    @property
    def icons(self) -> int:
        return sum(self.pool.scores[face - 1] for face in self.faces)

    @property
    def wrath_faces(self) -> list[int]:
        return self.faces[: self.pool.wrath_dice]

    @property
    def complicated(self) -> bool:
        return COMPLICATION_FACE in self.wrath_faces

    @property
    def glorious(self) -> bool:
        return SIDES in self.wrath_faces

    @property
    def critical(self) -> bool:
        return set(self.wrath_faces) == {SIDES}

    def showing(self, faces: Iterable[int]) -> list[int]:
        """The places of the dice that show these faces, and can be rolled again."""
        wanted = set(faces)
        stays = {place for place, face in enumerate(self.wrath_faces) if face == COMPLICATION_FACE} | self.twice
        return [place for place, face in enumerate(self.faces) if face in wanted and place not in stays]

    def dice(self) -> list[Die]:
        dice = []
        for place, face in enumerate(self.faces):
            score = self.pool.scores[face - 1]
            apart = "Wrath" if place < self.pool.wrath_dice else ""
            dice.append(Die(face, "great" if score > 1 else "pass" if score else "fail", apart))
        return dice


def dice_count(count: int) -> str:
    return count_of(count, "die", "dice")


def scoring(scores: Sequence[int]) -> str:
    """`4/5 for 1 Icon, 6 for 2`."""
    parts: list[str] = []
    for score in sorted(set(scores) - {0}):
        faces = "/".join(str(face) for face, worth in enumerate(scores, 1) if worth == score)
        parts.append(f"{faces} for {score if parts else count_of(score, 'Icon')}")
    return ", ".join(parts)


def blanks(scores: Sequence[int]) -> frozenset[int]:
    """The faces that score nothing."""
    return frozenset(face for face, score in enumerate(scores, 1) if not score)


def rerolled_faces(effects: Effects, point: str, scores: Scores) -> frozenset[int]:
    reroll = effects.reroll(point, SIDES)
    return reroll.faces | blanks(scores) if reroll.failures else reroll.faces


def roll_icons(log: Log, pool: IconDice, purpose: str, by: Fighter, goal: str = "") -> Procedure[IconRoll]:
    """Rolls the pool and the re-rolls that effects give. The caller logs it as it finally lies."""
    faces = yield from _throw(pool, purpose, by, goal)
    rolled = IconRoll(pool, faces)
    return (yield from roll_again(log, rolled, rolled.showing(pool.rerolled), purpose, by, goal))


def roll_again(
    log: Log, rolled: IconRoll, places: list[int], purpose: str, by: Fighter, goal: str = ""
) -> Procedure[IconRoll]:
    if not places:
        return rolled
    log.dice("First roll", rolled.dice(), f"{dice_count(len(places))} to roll again")
    wrath_dice = sum(place < rolled.pool.wrath_dice for place in places)
    again = IconDice(len(places), rolled.pool.scores, wrath_dice=wrath_dice)
    fresh = yield from _throw(again, f"{purpose} again", by, goal)
    faces = list(rolled.faces)
    for place, face in zip(places, fresh, strict=True):
        faces[place] = face
    return IconRoll(rolled.pool, faces, rolled.twice | set(places))


def _throw(pool: IconDice, purpose: str, by: Fighter, goal: str) -> Procedure[list[int]]:
    first = f"Wrath {'die' if pool.wrath_dice == 1 else 'dice'} first" if pool.wrath_dice else scoring(pool.scores)
    return (
        yield from roll(
            pool.size,
            SIDES,
            purpose,
            by,
            needs=", ".join(filter(None, [goal, first])),
            fails=blanks(pool.scores),
            first_stays_on=COMPLICATION_FACE if pool.wrath_dice else 0,
        )
    )


def spare_sixes(sixes: int, spare_icons: int, scores: Sequence[int]) -> int:
    """How many 6s a success can do without."""
    return min(sixes, spare_icons // scores[-1])


def modifier(amount: int, reason: str, unit: str, name: str = "") -> list[Modifier]:
    """One modifier, or none where the amount is 0."""
    return [Modifier(amount, reason, unit, name)] if amount else []


def for_showing(modifiers: Iterable[Modifier]) -> list[Modifier]:
    """Each once, with `+1 die` for `+1 dice`."""
    return [
        each._replace(unit="die") if each.unit == "dice" and abs(each.amount) == 1 else each
        for each in dict.fromkeys(modifiers)
    ]
