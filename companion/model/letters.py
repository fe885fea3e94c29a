"""One capital for each fighter, which selects it and targets it."""

from collections import Counter
from string import ascii_uppercase

from companion.model.campaign import Campaign

_HABIT = "letter"


def letters_of(state: Campaign) -> dict[str, str]:
    """By fighter id: its initial if that is free, or else another letter of its name, or else any.

    Past 26 fighters the letters come round again.
    """
    fielded = [fighter for fighter in state.fighters.values() if fighter.fielded]
    letters = {fighter.id: fighter.habits[_HABIT] for fighter in fielded if _HABIT in fighter.habits}
    uses = Counter(letters.values())
    for fighter in fielded:
        initial = fighter.name[:1].upper()
        if fighter.id not in letters and len(initial) == 1 and initial in ascii_uppercase and not uses[initial]:
            letters[fighter.id] = initial
            uses[initial] += 1
    for fighter in fielded:
        if fighter.id not in letters:
            own = [letter for letter in fighter.name.upper() if letter in ascii_uppercase]
            letters[fighter.id] = min([*own, *ascii_uppercase], key=lambda letter: uses[letter])
            uses[letters[fighter.id]] += 1
    return letters


def keep_letters(state: Campaign) -> None:
    """In a battle, so that nobody's letter changes when another fighter joins, leaves or is renamed."""
    if any(_HABIT not in fighter.habits and fighter.fielded for fighter in state.fighters.values()):
        for key, letter in letters_of(state).items():
            state.fighters[key].habits[_HABIT] = letter
