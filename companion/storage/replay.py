"""Following the journal: to the state at any line, and down the undo stack."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from companion.model.campaign import Campaign
from companion.model.change import Misfit, patched, reverse
from companion.model.event import Event
from companion.storage.journal import Journal, Line


class Moment(NamedTuple):
    """The state just after one journal line."""

    state: Campaign
    line: int


def after(state: Campaign, line: Line) -> Campaign:
    return line.state or patched(state, line.effect)


def moved(journal: Journal, start: Moment, target: int) -> Campaign | None:
    """The state at `target`, reading only the lines between. None if they don't lead there."""
    state = start.state
    try:
        for number in range(start.line + 1, target + 1):
            if not (line := journal.get(number)):
                return None
            state = after(state, line)
        for number in range(start.line, target, -1):
            if not (line := journal.get(number)) or line.state:
                return None
            state = patched(state, reverse(line.effect))
    except Misfit:
        return None
    return state


def furthest(journal: Journal, target: int) -> Moment | None:
    """The last state up to `target` that the journal alone gives for certain."""
    reached = None
    for line in journal.lines():
        if line.n > target:
            continue
        if line.state:
            reached = Moment(line.state, line.n)
        elif reached and line.n == reached.line + 1:
            try:
                reached = Moment(after(reached.state, line), line.n)
            except Misfit:
                continue
    return reached


def rebuilt(journal: Journal, target: int) -> Campaign | None:
    reached = furthest(journal, target)
    return reached.state if reached and reached.line == target else None


def steps_from(journal: Journal, number: int, on_damage: Callable[[int], None]) -> Iterator[tuple[int, Event]]:
    """The undo stack from this step down, going round any line that is damaged."""
    while number > 0:
        line = journal.get(number)
        if line and line.event:
            yield number, line.event
            below = line.below
        else:
            on_damage(number)
            # A step goes onto whatever the line before it had on top.
            below = next((earlier.undo for earlier in map(journal.get, range(number - 1, 0, -1)) if earlier), 0)
        number = min(below, number - 1)


def without_amended(steps: Iterator[tuple[int, Event]]) -> Iterator[tuple[int, Event]]:
    hidden = set()
    for number, event in steps:
        hidden.add(event.replaces)
        if number not in hidden:
            yield number, event
