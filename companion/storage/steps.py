"""The undo stack: putting a step on it, reading it from the top, and going straight to one battle's steps."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from msgspec import structs

from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.model.identities import BattleLog, Identities, follow, identities
from companion.storage.journal import Journal
from companion.storage.lines import JournalLine

NumberedEvent = tuple[int, Event]  # with its line number
OnDamage = Callable[[int], None]


class _Place(NamedTuple):
    """Where a step stands among the battles."""

    battle: int
    skip: int | None = None
    leap: int | None = None


_UNKNOWN = _Place(0)
_BATTLES_IN_A_RUN = 16


def step_line(journal: Journal, before: Campaign, event: Event, seen: str = "", edited: int = 0) -> JournalLine:
    tip = journal.tip
    line = JournalLine(n=tip.n + 1, kind="step", undo=tip.n + 1, below=tip.undo, seen=seen, edited=edited, event=event)

    def place_of(number: int) -> _Place:
        found = journal.get(number)
        return _Place(_battle_of(journal, found), found.skip, found.leap) if found else _UNKNOWN

    _link(line, _battle_of(journal, line), place_of, lambda: identities(before))
    return line


def linked(lines: Iterable[JournalLine]) -> Iterator[JournalLine]:
    """A whole journal's lines, with the links and `roster` that format 1 lacks."""
    places: dict[int, _Place] = {}
    roster: Identities = {}
    for line in lines:
        if event := line.event:
            battle = places.get(event.replaces, _Place(event.battle)).battle
            _link(line, battle, lambda number: places.get(number, _UNKNOWN), roster.copy)
            places[line.n] = _Place(battle, line.skip, line.leap)
        _follow_line(roster, line)
        yield line


def _link(line: JournalLine, battle: int, place_of: Callable[[int], _Place], roster: Callable[[], Identities]) -> None:
    under = place_of(line.below)
    line.skip = under.skip if under.skip is not None and under.battle in (0, battle) else line.below
    if not battle:
        return
    if battle != under.battle:
        line.roster = roster()
    fought = under if under.battle else place_of(line.skip)
    line.leap = fought.leap if fought.leap is not None and _run_of(fought.battle) == _run_of(battle) else line.skip


def _run_of(battle: int) -> int:
    return ceil(battle / _BATTLES_IN_A_RUN)


def _follow_line(roster: Identities, line: JournalLine) -> None:
    if line.state:
        roster.clear()
        roster.update(identities(line.state))
    else:
        follow(roster, line.effect)


def _battle_of(journal: Journal, line: JournalLine) -> int:
    """An amendment belongs to the battle of the attack that it replaces."""
    while line.event and 0 < line.event.replaces < line.n and (replaced := journal.get(line.event.replaces)):
        line = replaced
    return line.event.battle if line.event else 0


def _step_from(journal: Journal, number: int, on_damage: OnDamage) -> JournalLine | None:
    """This step or, if its line is damaged, the next one down that isn't."""
    while number > 0:
        line = journal.get(number)
        if line and line.event:
            return line
        on_damage(number)
        # A step goes onto whatever the line before it had on top.
        below = next((earlier.undo for earlier in map(journal.get, range(number - 1, 0, -1)) if earlier), 0)
        number = min(below, number - 1)
    return None


def steps_from(journal: Journal, number: int, on_damage: OnDamage = lambda _: None) -> Iterator[NumberedEvent]:
    """The undo stack from this step down."""
    while (line := _step_from(journal, number, on_damage)) and line.event:
        yield line.n, line.event
        number = min(line.below, line.n - 1)


def battle_log(journal: Journal, battle: int, on_damage: OnDamage) -> BattleLog:
    """Reads this battle's steps, and a few lines on the way to them."""
    lines = list(_battle_lines(journal, battle, on_damage))
    roster: Identities = {}
    if lines and lines[-1].roster is None:
        # Format 1, or the battle's first line is damaged.
        for line in takewhile(lambda line: line.n < lines[-1].n, journal.lines()):
            _follow_line(roster, line)
    for line in reversed(lines):
        roster.update(line.roster or {})
        _follow_line(roster, line)
    events = list(amendments_in_place((line.n, line.event) for line in lines if line.event))
    return BattleLog(events[::-1], roster)


def _battle_lines(journal: Journal, wanted: int, on_damage: OnDamage) -> Iterator[JournalLine]:
    number = journal.tip.undo
    while (line := _step_from(journal, number, on_damage)) and line.event:
        battle = _battle_of(journal, line)
        if 0 < battle < wanted and not line.event.replaces:
            return
        if battle == wanted:
            yield line
        if battle and line.leap is not None and _run_of(battle) != _run_of(wanted):
            number = line.leap
        elif line.skip is not None and battle != wanted:
            number = line.skip
        else:
            number = line.below
        number = min(number, line.n - 1)


def without_amended(steps: Iterable[NumberedEvent]) -> Iterator[NumberedEvent]:
    hidden = set()
    for number, event in steps:
        hidden.add(event.replaces)
        if number not in hidden:
            yield number, event


def amendments_in_place(steps: Iterable[NumberedEvent]) -> Iterator[Event]:
    """Newest first, with each amended attack in the place and the battle where it was first made."""
    waiting: dict[int, Event] = {}
    for number, event in steps:
        latest = waiting.pop(number, event)
        if event.replaces:
            waiting[event.replaces] = latest
        elif latest is event:
            yield event
        else:
            yield structs.replace(latest, battle=event.battle)
    # These replace lines that are damaged.
    yield from waiting.values()
