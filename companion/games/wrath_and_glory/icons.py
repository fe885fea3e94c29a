"""Pools of d6 that score Icons, with their Wrath dice and their re-rolls."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from companion.asks import Procedure, roll
from companion.engine.effects import Effects
from companion.engine.kinds import OneOf
from companion.engine.modifier import Modifier
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.model.log import Die, Log, StandIn
from companion.text import count_of

COMPLICATION_FACE = 1
USUAL_SCORES = (0, 0, 0, 1, 1, 2)
Scores = tuple[int, ...]  # the Icons of each face
WRATH_DICE_BY_MODE = {"unbound": 1, "transcendent": 2}
PSYCHIC_MODE = OneOf(WRATH_DICE_BY_MODE, "mode", bare=True)


class IconDice(NamedTuple):
    """A pool that is about to be rolled."""

    size: int
    scores: Scores
    rerolled: frozenset[int] = frozenset()  # the faces that effects roll again
    wrath_dice: int = 0  # they come first, and a 1 on one is never rolled again

    def plus(self, dice: int) -> "IconDice":
        return self._replace(size=self.size + dice)

    def with_failures_rerolled(self) -> "IconDice":
        return self._replace(rerolled=self.rerolled | blanks(self.scores))


class IconRoll(NamedTuple):
    """A pool as it lies."""

    pool: IconDice
    faces: list[int]
    twice: frozenset[int] = frozenset()  # the places of the dice that have been rolled again
    guessed: tuple[int, ...] = ()  # the places of stand-ins for a typed total, which show as few 6s as it allows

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

    @property
    def sixes(self) -> int:
        return self.faces.count(SIDES)

    def guessed_sixes(self) -> tuple[int, int]:
        """The fewest and the most 6s that can be among the guessed dice."""
        icons = self._guessed_icons()
        return max(0, icons - len(self.guessed)), icons // 2

    def with_sixes(self, sixes: int) -> "IconRoll":
        """With this many 6s among the guessed dice, which are then known."""
        singles = self._guessed_icons() - 2 * sixes
        shown = chain(repeat(SIDES, sixes), repeat(USUAL_SCORES.index(1) + 1, singles), repeat(1))
        faces = list(self.faces)
        for place, face in zip(self.guessed, shown, strict=False):
            faces[place] = StandIn(face)
        return self._replace(faces=faces, guessed=())

    def guessing(self, places: Iterable[int]) -> "IconRoll":
        """The stand-ins at these places join the guessed dice."""
        guessed = (*self.guessed, *(place for place in places if isinstance(self.faces[place], StandIn)))
        rolled = self._replace(guessed=guessed)
        return rolled.with_sixes(rolled.guessed_sixes()[0])._replace(guessed=guessed)

    def _guessed_icons(self) -> int:
        return sum(self.pool.scores[self.faces[place] - 1] for place in self.guessed)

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
    faces = yield from _throw(pool, purpose, by, goal, is_test=pool.wrath_dice > 0)
    rolled = IconRoll(pool, faces).guessing(range(pool.size) if pool.wrath_dice else ())
    return (yield from roll_again(log, rolled, rolled.showing(pool.rerolled), purpose, by, goal))


def roll_again(
    log: Log, rolled: IconRoll, places: list[int], purpose: str, by: Fighter, goal: str = ""
) -> Procedure[IconRoll]:
    if not places:
        return rolled
    log.dice("First roll", rolled.dice(), f"{dice_count(len(places))} to roll again")
    wrath_dice = sum(place < rolled.pool.wrath_dice for place in places)
    again = IconDice(len(places), rolled.pool.scores, wrath_dice=wrath_dice)
    if kept := rolled.icons - sum(rolled.pool.scores[rolled.faces[place] - 1] for place in places):
        goal = ", ".join(filter(None, [goal, f"{count_of(kept, 'Icon')} kept"]))
    fresh = yield from _throw(again, f"{purpose} again", by, goal, is_test=rolled.pool.wrath_dice > 0)
    faces = list(rolled.faces)
    for place, face in zip(places, fresh, strict=True):
        faces[place] = face
    again_rolled = rolled._replace(faces=faces, twice=rolled.twice | set(places))
    return again_rolled.guessing(places if rolled.pool.wrath_dice else ())


def roll_more(rolled: IconRoll, count: int, purpose: str, by: Fighter) -> Procedure[IconRoll]:
    """Adds dice to a test that has been rolled."""
    fresh = yield from _throw(IconDice(count, rolled.pool.scores), purpose, by, "", is_test=True)
    larger = rolled._replace(pool=rolled.pool.plus(count), faces=[*rolled.faces, *fresh])
    return larger.guessing(range(rolled.pool.size, larger.pool.size))


def _throw(pool: IconDice, purpose: str, by: Fighter, goal: str, is_test: bool) -> Procedure[list[int]]:
    # A test's total says enough about its 6s and its failures only where the faces score as usual.
    takes_total = not pool.rerolled and (pool.scores == USUAL_SCORES or not is_test)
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
            scores=pool.scores if takes_total else (),
            scored="Icon",
            apart=pool.wrath_dice,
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
