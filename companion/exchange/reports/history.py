"""A campaign's story in figures: each battle's result, each fighter's record and each side's luck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.model.campaign import Battle, Campaign, roster_order
from companion.model.event import Event
from companion.model.fighter import Fighter
from companion.text import count_of


@dataclass
class FighterRecord:
    id: str
    name: str
    side: str
    battles: int = 0
    shots: int = 0  # shots and blows
    hits: int = 0
    kills: int = 0
    injuries: int = 0
    fate: str = ""  # "out", "dead", "removed", or empty for one who still stands


@dataclass
class FaceCounts:
    """How often each face of one kind of die came up. `counts[0]` is for the ones."""

    sides: int
    counts: list[int]

    @property
    def rolled(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        """For each face."""
        return self.rolled / self.sides

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.rolled


@dataclass
class SideLuck:
    side: str
    hits: int = 0
    expected_hits: float = 0.0
    dice: list[FaceCounts] = field(default_factory=list)  # the most rolled kind first; empty if no face is known


@dataclass
class BattleHistory:
    battle: Battle
    heading: str
    result: str
    events: list[Event]  # oldest first, with the steps after the battle
    fighters: list[FighterRecord]
    luck: list[SideLuck]


@dataclass
class History:
    """`fighters` and `luck` cover the whole campaign, free play included."""

    battles: list[BattleHistory]  # oldest first
    fighters: list[FighterRecord]
    luck: list[SideLuck]
    free_play: list[Event]  # what happened outside any battle, oldest first


class _Identity(NamedTuple):
    name: str
    side: str


def campaign_history(state: Campaign, events: Iterable[Event]) -> History:
    """`events` are the steps in force, newest first."""
    story = list(events)[::-1]
    by_battle: dict[int, list[Event]] = defaultdict(list)
    for event in story:
        by_battle[event.battle].append(event)
    everyone = _identities(state, story)
    earlier_sides = _sides_as_battles_ended(story)
    battles = [
        _battle_history(state, battle, by_battle[battle.number], everyone, earlier_sides.get(battle.number, {}))
        for battle in state.battles
    ]
    fighters = _campaign_records(state, story, battles, everyone)
    return History(battles, fighters, _luck(story, state.sides()), by_battle[0])


def _identities(state: Campaign, story: list[Event]) -> dict[str, _Identity]:
    """The latest name and side of everyone who has ever been on the roster, by id."""
    known: dict[str, _Identity] = {}
    for event in story:
        known |= {tally.fighter: _Identity(tally.name, tally.side) for tally in event.tallies}
        known |= dict(_removed_by(event))
    return known | {key: _Identity(fighter.name, fighter.side) for key, fighter in state.fighters.items()}


def _removed_by(event: Event) -> Iterator[tuple[str, _Identity]]:
    for change in event.changes:
        match change.path, change.before:
            case ["fighters", str(key)], {"name": name, "side": side}:
                yield key, _Identity(name, side)


def _sides_as_battles_ended(story: list[Event]) -> dict[int, dict[str, str]]:
    """For each battle, the side of each fighter who has gone over to another since."""
    sides: dict[str, str] = {}
    by_battle: dict[int, dict[str, str]] = {}
    for event in reversed(story):
        if event.battle not in by_battle:
            by_battle[event.battle] = dict(sides)
        for change in event.changes:
            match change.path:
                case ["fighters", str(key), "side"]:
                    sides[key] = change.before
    return by_battle


def _battle_history(
    state: Campaign, battle: Battle, events: list[Event], everyone: dict[str, _Identity], sides: dict[str, str]
) -> BattleHistory:
    under_way = state.turn is not None and battle is state.battles[-1]
    present = {*battle.fielded, *_opened_with(events), *(t.fighter for event in events for t in event.tallies)}
    if under_way:
        present.update(fighter.id for fighter in state.in_play())
        fates = {key: _fate(state.fighters.get(key)) for key in present}
    else:
        fates = dict.fromkeys(battle.fallen, "out") | _lasting_fates(events)
    records = {
        key: FighterRecord(key, known.name, sides.get(key, known.side), battles=1, fate=fates.get(key, ""))
        for key in present
        if (known := everyone.get(key))
    }
    _add_tallies(records, events)
    for key, record in records.items():
        # The state keeps kills too, and outlives a lost journal.
        record.kills = max(record.kills, battle.kills.get(key, 0))
    heading = f"Battle {battle.number}" + (f": {battle.title}" if battle.title else "")
    result = f"Under way, in round {state.turn.round}" if state.turn and under_way else _result(battle)
    fighters = _by_side(records.values(), battle.sides)
    return BattleHistory(battle, heading, result, events, fighters, _luck(events, battle.sides))


def _opened_with(events: list[Event]) -> list[str]:
    """Who took the field. A finished battle's own list leaves out those who were removed during it."""
    for change in events[0].changes if events else ():
        match change.path, change.after:
            case ["battles"], [*_, {"fielded": list(fielded)}]:
                return fielded
    return []


def _lasting_fates(events: list[Event]) -> dict[str, str]:
    fates: dict[str, str] = {}
    for event in events:
        for change in event.changes:
            match change.path:
                case ["fighters", str(key), "dead"] if change.after:
                    fates[key] = "dead"
                case ["fighters", str(key), "dead"]:
                    fates.pop(key, None)
        for key, _ in _removed_by(event):
            fates.setdefault(key, "removed")
    return fates


def _fate(fighter: Fighter | None) -> str:
    return "removed" if fighter is None else "dead" if fighter.dead else "out" if fighter.out else ""


def _result(battle: Battle) -> str:
    if not battle.finished:
        return "Never finished"
    return f"{f'{battle.winner} won' if battle.winner else 'A draw'} after {count_of(battle.rounds, 'round')}"


def _campaign_records(
    state: Campaign, story: list[Event], battles: list[BattleHistory], everyone: dict[str, _Identity]
) -> list[FighterRecord]:
    records = {
        key: FighterRecord(key, known.name, known.side, fate=_fate(state.fighters.get(key)))
        for key, known in everyone.items()
    }
    fought = {battle.battle.number for battle in battles}
    _add_tallies(records, [event for event in story if event.battle not in fought])
    for battle in battles:
        for share in battle.fighters:
            record = records[share.id]
            record.battles += 1
            record.shots += share.shots
            record.hits += share.hits
            record.kills += share.kills
            record.injuries += share.injuries
    # One who was removed before it did anything was a slip of the hand, and no part of the story.
    remembered = (r for r in records.values() if r.fate != "removed" or r.battles or r.shots or r.injuries)
    return _by_side(remembered, state.sides())


def _add_tallies(records: dict[str, FighterRecord], events: list[Event]) -> None:
    for event in events:
        for tally in event.tallies:
            record = records[tally.fighter]
            record.shots += tally.shots
            record.hits += tally.hits
            record.kills += tally.kills
            record.injuries += tally.injuries


def _by_side(records: Iterable[FighterRecord], sides: list[str]) -> list[FighterRecord]:
    listed = sorted(records, key=lambda record: roster_order(record.id))
    places = {side: place for place, side in enumerate(dict.fromkeys([*sides, *(each.side for each in listed)]))}
    return sorted(listed, key=lambda record: places[record.side])


def _luck(events: list[Event], sides: list[str]) -> list[SideLuck]:
    luck = {side: SideLuck(side) for side in sides}
    counts: dict[tuple[str, int], list[int]] = {}
    for event in events:
        for tally in event.tallies:
            own = luck.setdefault(tally.side, SideLuck(tally.side))
            own.hits += tally.hits
            own.expected_hits += tally.expected_hits
        for rolled in event.rolls:
            # A counted roll's faces are stand-ins, and a roll that no fighter made is nobody's luck.
            if rolled.side and not rolled.counted and rolled.sides > 1:
                for face in rolled.faces:
                    counts.setdefault((rolled.side, rolled.sides), [0] * rolled.sides)[face - 1] += 1
    for (side, die), faces in sorted(counts.items(), key=lambda kind: (-sum(kind[1]), kind[0][1])):
        luck.setdefault(side, SideLuck(side)).dice.append(FaceCounts(die, faces))
    return [each for each in luck.values() if each.dice or each.hits or each.expected_hits]
