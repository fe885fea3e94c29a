"""Prepares `amend` and `reroll`: the last attack's words, dice and answers, with the players' changes."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.commands.parser import DROPPED, sort_words
from companion.engine.command import Command
from companion.engine.names import find_fighter
from companion.engine.syntax import split_list, split_words, unquote
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit, patched, reverse
from companion.model.event import Event, Rolled
from companion.referee.attempt import Amended
from companion.text import listing, shorten

MOST_STEPS_BACK = 50


def last_attack(steps: Iterable[tuple[int, Event]], verb: str) -> Amended:
    later: list[Event] = []
    for line, event in steps:
        if event.call:
            return Amended(line, event, later[::-1], verb)
        if len(later) == MOST_STEPS_BACK:
            break
        later.append(event)
    raise InputError(f"There is no attack to {verb} in the last {MOST_STEPS_BACK} commands.")


def later_changes(amended: Amended) -> list[Change]:
    return amended.event.since + [change for event in amended.later for change in event.changes]


def before_attack(state: Campaign, amended: Amended) -> Campaign:
    own = amended.event.own_changes if amended.event.replaces else amended.event.changes
    return _replayed(state, reverse(own + later_changes(amended)), amended)


def with_later_steps(state: Campaign, amended: Amended) -> Campaign:
    """Steps since the attack stand, so long as each finds the values that it once changed."""
    return _replayed(state, later_changes(amended), amended)


def _replayed(state: Campaign, changes: list[Change], amended: Amended) -> Campaign:
    try:
        return patched(state, changes, exact=True)
    except Misfit:
        raise _entangled(amended) from None


def _entangled(amended: Amended) -> InputError:
    steps = listing((f'"{shorten(event.label, 40)}"' for event in amended.later), most=3) or "a later step"
    return InputError(
        f"What came after that attack depends on it ({steps}): undo back to the attack, then {amended.verb}."
    )


def changed_words(command: Command, old: Mapping[str, str], changes: str) -> dict[str, str]:
    """A bare number is the distance and a bare name the weapon; anything else is given as an option."""
    by_name = (replace(p, positional=False) if p.name in ("fighter", "target") else p for p in command.params)
    new = sort_words(replace(command, name="amend", params=tuple(by_name)), split_words(changes))
    words = {**old, **new}
    return {name: raw for name, raw in words.items() if raw != DROPPED}


def handed_over(rolls: list[Rolled], state: Campaign, old: Mapping[str, str], new: Mapping[str, str]) -> list[Rolled]:
    """Where the attacker or a target is amended, the new one takes over the old one's dice."""
    heirs: dict[str, str] = {}
    for name in ("fighter", "target"):
        was, now = (
            [find_fighter(state, unquote(w)).id for w in split_list(words[name]) if w != "-"] for words in (old, new)
        )
        heirs |= zip([key for key in was if key not in now], [key for key in now if key not in was], strict=False)
    return [replace(rolled, by=heirs.get(rolled.by, rolled.by)) for rolled in rolls]


def dice_to_reroll(text: str, rolls: list[Rolled]) -> frozenset[int]:
    count = sum(len(rolled.faces) for rolled in rolls)
    words = [word for word in re.split(r"[\s,]+", text) if word]
    if not count:
        raise InputError("The last attack rolled no dice.")
    if not words or not all(re.fullmatch(r"[0-9]{1,6}", word) and 1 <= int(word) <= count for word in words):
        raise InputError(f"Say which dice to roll again, by their places from 1 to {count}: reroll 1,3.")
    return frozenset(map(int, words))
