"""Goes back through the journal: to an earlier command, and to the states that it and the steps after it met."""

from collections.abc import Collection, Iterable
from itertools import islice

from msgspec import Struct

from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit, patched, reverse
from companion.model.event import Call, Event
from companion.storage.steps import NumberedEvent
from companion.text import listing

MOST_STEPS_BACK = 50
ATTACK = "attack"
CAST = "cast"  # a spell is gone back to as an attack is, though it has no shot panel
REROLLABLE = (ATTACK, "test", "roll")

# Each step in force, newest first.
StepsInForce = Iterable[NumberedEvent]


class PastCommand(Struct, frozen=True):
    """A command as it stands, with the states before and after it when it was resolved."""

    line: int
    first_line: int  # where it was first made, before any amendment
    event: Event
    before: Campaign
    after: Campaign


class Timeline(Struct, frozen=True):
    """The last few steps in the order of the game, with each amendment in the place of what it replaces."""

    start: Campaign
    steps: list[PastCommand]
    end: Campaign
    lines: list[int]  # every undo step in this stretch, replaced ones too

    def undos_to(self, line: int) -> int:
        return sum(later > line for later in self.lines)


class Amended(Struct, frozen=True):
    """The command that an attempt replaces."""

    step: PastCommand
    timeline: Timeline
    verb: str
    before: Campaign  # the state that it is resolved on
    names: dict[str, str]  # by id, today's name for each fighter who had another then
    call: Call  # in today's names


def subject_of(event: Event) -> str:
    """`attack`, which a spell is too, or the name of any other command."""
    if event.call or (event.other_call and event.other_call.name == CAST):
        return ATTACK
    return event.other_call.name if event.other_call else ""


def find_last(steps: StepsInForce, subjects: Collection[str], verb: str) -> tuple[int, Event]:
    replaced = set()
    for line, event in islice(steps, MOST_STEPS_BACK + 1):
        if subject_of(event) in subjects and line not in replaced:
            return line, event
        replaced.add(event.replaces)
    raise InputError(f"There is no {listing(subjects, 'or')} to {verb} in the last {MOST_STEPS_BACK} commands.")


def timeline_from(line: int, steps: StepsInForce, end: Campaign) -> Timeline:
    """Reaches back to this line, and further to whatever was amended since. Raises Misfit where it can't."""
    played = []
    state, oldest = end, line
    for number, event in steps:
        played.append((number, event, state))
        state = patched(state, reverse(event.changes), exact=True)
        oldest = min(oldest, event.replaces or oldest)
        if number <= oldest:
            break
    first_lines: dict[int, int] = {}
    in_place: dict[int, PastCommand] = {}
    for number, event, then in reversed(played):
        if event.replaces and event.replaces not in first_lines:
            raise Misfit(f"line {event.replaces} can't be read")
        first = first_lines[number] = first_lines.get(event.replaces, number)
        after = patched(then, reverse(event.since))
        in_place[first] = PastCommand(number, first, event, patched(after, reverse(_own_changes(event))), after)
    return Timeline(state, list(in_place.values()), end, list(first_lines))


def state_met_by(line: int, steps: StepsInForce, end: Campaign) -> Campaign:
    """The state that the command on this line was resolved on. Raises Misfit where it can't be reached."""
    undone: list[Change] = []
    for number, event in steps:
        if number == line:
            return patched(end, undone + reverse(_own_changes(event) + event.since))
        undone += reverse(event.changes)
    raise Misfit(f"line {line} is not in force")


def _own_changes(event: Event) -> list[Change]:
    return event.own_changes if event.replaces else event.changes
