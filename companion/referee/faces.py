"""Dice rolled on the table, as players type them."""

import re
from collections import deque
from functools import reduce
from itertools import islice
from operator import or_

from msgspec import Struct

from companion.asks import Roll
from companion.errors import InputError
from companion.text import count_of, shorten

# In place of a face: the app rolls this die.
BLANK = "?"


class GivenFaces(Struct, frozen=True):
    """One roll's faces. None is a die left to the app."""

    values: list[int | None]
    counted: bool = False  # only the number of successes was given
    by_app: bool = False  # the app rolled some of them while the prompt was open


def dice_in_words(roll: Roll) -> str:
    return f"{roll.count}d{roll.sides} ({roll.purpose})"


class TypedDice:
    """Faces for a run of rolls. On screen they may stand unseparated (`449`), or as a count of successes (`=27`)."""

    def __init__(self, text: str, on_screen: bool) -> None:
        self._words = deque(word for word in re.split(r"[\s,;]+", re.sub(r"=\s+", "=", text)) if word)
        self._on_screen = on_screen

    def __bool__(self) -> bool:
        return bool(self._words)

    def take(self, roll: Roll) -> GivenFaces:
        if self._on_screen and roll.scores and (totalled := self._take_total(roll)):
            return totalled
        if self._on_screen and self._words[0].startswith("="):
            return _counted(roll, self._words.popleft()[1:])
        # One short number may be a count of successes that lacks its =.
        counts = self._on_screen and roll.passes and len(self._words) == 1 and len(self._words[0]) <= 2
        if self._on_screen and roll.sides <= 10 and roll.count > 1:
            self._separate(roll)
        if len(self._words) < roll.count:
            given = count_of(len(self._words), "face")
            advice = "for a number of successes, put = before it" if counts else "give all or none"
            raise InputError(f"{dice_in_words(roll)} needs {roll.count} faces, and has only {given}: {advice}.")
        return GivenFaces([self._face(roll, self._words.popleft()) for _ in range(roll.count)])

    def _take_total(self, roll: Roll) -> GivenFaces | None:
        """`=5`, or `4=5` where the first die is set apart: its face, then the total of the whole roll."""
        for count in range(1, min(roll.apart + 1, len(self._words)) + 1):
            seen, equals, total = "".join(islice(self._words, count)).partition("=")
            if equals and len(seen) <= roll.apart:
                for _ in range(count):
                    self._words.popleft()
                return _totalled(roll, seen, total)
        return None

    def finish(self) -> None:
        if self._words:
            spare = shorten(",".join(self._words))
            raise InputError(
                f"{count_of(len(self._words), 'face')} left over ({spare}): check the dice and their order."
            )

    def _separate(self, roll: Roll) -> None:
        """Spreads runs of digits, unless the words already make one face a die."""
        first = self._words[0]
        if len(self._words) >= roll.count and (first == "10" or len(first) < roll.count):
            return
        spread: list[str] = []
        while self._words and len(spread) < roll.count:
            word = self._words.popleft()
            spread += [word] if word == "10" and (spread or self._words) else word
        self._words.extendleft(reversed(spread))

    def _face(self, roll: Roll, word: str) -> int | None:
        if word == BLANK and self._on_screen:
            return None
        face = int(word) if re.fullmatch(r"[0-9]{1,4}", word) else -1
        if face == 0 and roll.sides in (10, 100):
            return roll.sides
        if not 1 <= face <= roll.sides:
            raise InputError(
                f'A d{roll.sides} can\'t show "{shorten(word)}": {dice_in_words(roll)} takes 1 to {roll.sides}.'
            )
        return face


def read_roll(text: str, roll: Roll) -> GivenFaces:
    """What was typed at the prompt for one roll."""
    typed = TypedDice(text, on_screen=True)
    if not typed:
        return GivenFaces([None] * roll.count)
    faces = typed.take(roll)
    typed.finish()
    return faces


def _totalled(roll: Roll, seen: str, total: str) -> GivenFaces:
    """The faces that were typed, then stand-ins that make up the total."""
    if len(seen) < roll.apart or not set(seen) <= set(map(str, range(1, roll.sides + 1))):
        first = "the first die's face" if roll.apart == 1 else f"the faces of the first {roll.apart} dice"
        raise InputError(f"Type {first}, then = and the total, as in {'4' * roll.apart}=5.")
    faces, others = list(map(int, seen)), roll.count - roll.apart
    sure = sum(roll.scores[face - 1] for face in faces)
    rest = _faces_worth(int(total) - sure, others, roll.scores) if re.fullmatch(r"[0-9]{1,5}", total) else None
    if rest is None:
        low, high = sure + others * min(roll.scores), sure + others * max(roll.scores)
        raise InputError(f'{dice_in_words(roll)} can come to {low} to {high} in all, not "{shorten(total)}".')
    return GivenFaces([*faces, *rest], counted=True)


def _faces_worth(total: int, count: int, scores: tuple[int, ...]) -> list[int] | None:
    """Some faces for this many dice that score this total, if there are any."""
    # Bit N of `reachable[dice]` says that so many dice can score N.
    reachable = [1]
    for _ in range(count):
        reachable.append(reduce(or_, (reachable[-1] << score for score in scores)))
    if total < 0 or not reachable[count] >> total & 1:
        return None
    faces = []
    for left in reversed(range(count)):
        score = max(each for each in scores if each <= total and reachable[left] >> (total - each) & 1)
        faces.append(scores.index(score) + 1)
        total -= score
    return faces


def is_complete(text: str, roll: Roll) -> bool:
    """Whether this is the whole roll, and no further digit could make it another."""
    try:
        read_roll(text, roll)
    except InputError:
        return False
    last = re.split(r"[\s,;=]", text)[-1]
    if "=" in text:
        most = roll.count * max(roll.scores, default=1)
        return last == "0" or (last.isdecimal() and int(last) * 10 > most)
    if roll.sides > 10:
        return last == BLANK or (last.isdecimal() and int(last) * 10 > roll.sides)
    # On a d10, a last 1 may be the start of 10, and 10 in a run of digits may be one face or two.
    if roll.sides == 10 and (last.endswith("1") or ("10" in text and text.isdecimal() and roll.count > 1)):
        return False
    return last != ""


def faces_so_far(text: str, roll: Roll) -> list[int]:
    """Those of a roll that is still being typed, with 0 for one that is left to the app or isn't a face."""
    words = re.findall(r"[0-9]+|\?", text)
    if roll.sides <= 10:
        words = [face for word in words for face in ([word] if word == "10" else word)]
    faces = [0 if word == BLANK else int(word[:4]) or roll.sides for word in words]
    return [face if face <= roll.sides else 0 for face in faces]


def _counted(roll: Roll, word: str) -> GivenFaces:
    if roll.passes is None:
        raise InputError(f"Each face of {dice_in_words(roll)} matters, so a count won't do: type the faces.")
    passing = [face for face in range(1, roll.sides + 1) if roll.passes(face)]
    failing = [face for face in range(1, roll.sides + 1) if face not in passing]
    low, high = 0 if failing else roll.count, roll.count if passing else 0
    if not re.fullmatch(r"[0-9]{1,5}", word) or not low <= int(word) <= high:
        raise InputError(f'{dice_in_words(roll)} can have {low} to {high} successes, not "{shorten(word)}".')
    return GivenFaces([*passing[:1] * int(word), *failing[:1] * (roll.count - int(word))], counted=True)
