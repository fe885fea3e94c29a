"""Following the journal to the state at any line."""

from typing import NamedTuple

from companion.model.campaign import Campaign
from companion.model.change import Misfit, patched, reverse
from companion.storage.journal import Journal
from companion.storage.lines import JournalLine


class Moment(NamedTuple):
    """The state just after one journal line."""

    state: Campaign
    line: int
    sum: str = ""  # that line's, where it is known


def after(state: Campaign, line: JournalLine) -> Campaign:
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
            reached = Moment(line.state, line.n, line.sum)
        elif reached and line.n == reached.line + 1:
            try:
                reached = Moment(after(reached.state, line), line.n, line.sum)
            except Misfit:
                continue
    return reached


def rebuilt(journal: Journal, target: int) -> Campaign | None:
    reached = furthest(journal, target)
    return reached.state if reached and reached.line == target else None


def state_at(journal: Journal, now: Campaign, target: int) -> Campaign | None:
    """`now` is the state at the journal's end."""
    return moved(journal, Moment(now, journal.tip.n), target) or rebuilt(journal, target)
