"""The words of `reroll`: which command it goes back to, and which of its dice."""

import re
from collections.abc import Iterator

from companion.errors import InputError
from companion.model.event import Rolled
from companion.referee.timeline import ATTACK, REROLLABLE
from companion.text import fold, listing, shorten

ONES, FAILURES = "ones", "failures"


def subjects_and_dice(text: str) -> tuple[tuple[str, ...], list[str]]:
    """The kinds of command that are meant, and the words that pick the dice."""
    words = [word for word in re.split(r'[\s,"]+', fold(text)) if word]
    if words and words[0] in REROLLABLE:
        return (words[0],), words[1:]
    if words and words[0] in (ONES, FAILURES):
        return REROLLABLE, words
    return (ATTACK,), words


def numbered(rolls: list[Rolled]) -> Iterator[tuple[int, Rolled]]:
    """Each roll with the place of its first die, counted from 1 across them all."""
    first = 1
    for rolled in rolls:
        yield first, rolled
        first += len(rolled.faces)


def dice_to_reroll(words: list[str], rolls: list[Rolled], subject: str) -> frozenset[int]:
    count = sum(len(rolled.faces) for rolled in rolls)
    if not count:
        raise InputError(f"The last {subject} rolled no dice.")
    if words and words[0] in (ONES, FAILURES):
        return _all_of_a_kind(words[0], _rolls_named(" ".join(words[1:]), rolls))
    if not words or not all(re.fullmatch(r"[0-9]{1,6}", word) and 1 <= int(word) <= count for word in words):
        command = "reroll" if subject == ATTACK else f"reroll {subject}"
        raise InputError(
            f"Say which dice to roll again, by their places from 1 to {count}: "
            f"{command} 1,3. Or say {ONES} or {FAILURES}."
        )
    return frozenset(map(int, words))


def places_of(kind: str, rolled: Rolled) -> list[int]:
    """The places, from 0, of a roll's ones or failures."""
    if kind == ONES and rolled.counted:
        raise InputError(f'Only a count was typed for "{rolled.purpose}", so its 1s are unknown.')
    if kind == FAILURES and not rolled.fails:
        raise InputError(f'No face fails by itself in "{rolled.purpose}": pick the dice one by one.')
    wanted = [1] if kind == ONES else rolled.fails
    return [
        place
        for place, face in enumerate(rolled.faces)
        if face in wanted and (place > 0 or face != rolled.first_stays_on)
    ]


def none_to_reroll(kind: str, rolled: Rolled) -> InputError:
    return InputError(f'"{rolled.purpose}" has no {kind} to roll again.')


def _all_of_a_kind(kind: str, rolls: list[tuple[int, Rolled]]) -> frozenset[int]:
    places = frozenset(first + place for first, rolled in rolls for place in places_of(kind, rolled))
    if not places:
        raise none_to_reroll(kind, rolls[0][1])
    return places


def _rolls_named(name: str, rolls: list[Rolled]) -> list[tuple[int, Rolled]]:
    """One roll by its number, or all that share a purpose. Without a name, that is the first roll's purpose."""
    every = list(numbered(rolls))
    if name in map(str, range(1, len(rolls) + 1)):
        return [every[int(name) - 1]]
    purposes = list(dict.fromkeys(rolled.purpose for rolled in rolls))
    if name:
        exact = [purpose for purpose in purposes if fold(purpose) in (name, f"to {name}")]
        purposes = exact or [purpose for purpose in purposes if f" {name}" in f" {fold(purpose)}"]
        if len(purposes) != 1:
            known = listing((f'{number} "{rolled.purpose}"' for number, rolled in enumerate(rolls, 1)), "or")
            raise InputError(f'"{shorten(name)}" doesn\'t pick out a roll: give the number or purpose of {known}.')
    return [(first, rolled) for first, rolled in every if rolled.purpose == purposes[0]]
