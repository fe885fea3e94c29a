"""Dice rolled on the table, as players type them."""

import re
from collections import deque

from msgspec import Struct

from companion.asks import Roll
from companion.errors import InputError
from companion.text import count_of, shorten

# In place of a face: the app rolls this die.
BLANK = "?"


class Faces(Struct, frozen=True):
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

    def take(self, roll: Roll) -> Faces:
        if self._on_screen and self._words[0].startswith("="):
            return _counted(roll, self._words.popleft()[1:])
        if self._on_screen and roll.sides <= 10 and roll.count > 1:
            self._separate(roll)
        if len(self._words) < roll.count:
            given = count_of(len(self._words), "face")
            counts = self._on_screen and roll.passes and len(self._words) == 1
            advice = "for a number of successes, put = before it" if counts else "give all or none"
            raise InputError(f"{dice_in_words(roll)} needs {roll.count} faces, and has only {given}: {advice}.")
        return Faces([self._face(roll, self._words.popleft()) for _ in range(roll.count)])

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


def read_roll(text: str, roll: Roll) -> Faces:
    """What was typed at the prompt for one roll."""
    typed = TypedDice(text, on_screen=True)
    if not typed:
        return Faces([None] * roll.count)
    faces = typed.take(roll)
    typed.finish()
    return faces


def _counted(roll: Roll, word: str) -> Faces:
    if roll.passes is None:
        raise InputError(f"Each face of {dice_in_words(roll)} matters, so a count won't do: type the faces.")
    passing = [face for face in range(1, roll.sides + 1) if roll.passes(face)]
    failing = [face for face in range(1, roll.sides + 1) if face not in passing]
    low, high = 0 if failing else roll.count, roll.count if passing else 0
    if not re.fullmatch(r"[0-9]{1,5}", word) or not low <= int(word) <= high:
        raise InputError(f'{dice_in_words(roll)} can have {low} to {high} successes, not "{shorten(word)}".')
    return Faces([*passing[:1] * int(word), *failing[:1] * (roll.count - int(word))], counted=True)
