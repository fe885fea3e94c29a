"""A campaign's story in figures: each battle's result, each fighter's record and each side's luck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from companion.exchange.reports.luck import LuckCounter, SideLuck
from companion.model.campaign import Battle, Campaign, id_order, score_in_words
from companion.model.event import Event, Tally
from companion.model.identities import BattleLog, Identities, Identity, identities
from companion.text import count_of
from companion.warbands.members import CAPTURED, MISSES
from companion.warbands.overview import absence, misses_in_words


class SavedCampaign(Protocol):
    """What history is read from. A `Store` is one."""

    state: Campaign

    def events(self) -> Iterator[Event]:
        """Every step in force, newest first."""

    def battle_log(self, number: int) -> BattleLog:
        """One battle's steps, at a cost that follows that battle."""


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
    fate: str = ""  # "out", "dead", "captured", "misses 2 battles", "benched", "removed", or empty for one who stands
    stood_at_the_end: bool = False  # of a finished battle, whatever befell it in the steps that followed

    def add(self, tally: Tally) -> None:
        self.shots += tally.shots
        self.hits += tally.hits
        self.kills += tally.kills
        self.injuries += tally.injuries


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
    """The whole campaign, free play included."""

    fighters: list[FighterRecord]
    luck: list[SideLuck]
    free_play: list[Event]  # what happened outside any battle, oldest first


def battle_heading(battle: Battle) -> str:
    return f"Battle {battle.number}: {battle.title}" if battle.title else f"Battle {battle.number}"


def battle_result(state: Campaign, battle: Battle) -> str:
    score = f" ({score_in_words(battle.scores())})" if battle.points else ""
    limit = f" of {battle.round_limit}" if battle.round_limit else ""
    if state.turn and _under_way(state, battle):
        return f"Under way, in round {state.turn.round}{limit}{score}"
    if not battle.finished:
        return f"Never finished{score}"
    outcome = f"{battle.winner} won" if battle.winner else "A draw"
    return f"{outcome} after {count_of(battle.rounds, 'round')}{limit}{score}"


def score_lines(battle: Battle) -> list[tuple[str, str]]:
    """For each side that scored, its total and how it came by it."""
    scored = {side: score for side, score in battle.scores().items() if battle.points_of(side)}
    return [(f"{side}, {count_of(score, 'point')}", battle.reasons(side)) for side, score in scored.items()]


def battle_history(saved: SavedCampaign, battle: Battle) -> BattleHistory:
    """A fighter has its present name, or else the one that it had in the battle, and the side that it was on."""
    state = saved.state
    events, roster = saved.battle_log(battle.number)
    now, renamed = identities(state), _renamed_sides(battle, events)
    then = now | {key: known for event in events for key, known in _named_in(event).items()} | roster
    present = _present(state, battle) | {key for event in events for key in _took_part(event)}
    if _under_way(state, battle):
        fates = {key: _fate(state, key) for key in present}
    else:
        fates = dict.fromkeys(battle.fallen, "out") | _lasting_fates(events, battle)
    records = {}
    for key in present & then.keys():
        name, side = now.get(key, then[key]).name, renamed.get(then[key].side, then[key].side)
        stood = battle.finished and key in battle.fielded and key not in battle.fallen
        records[key] = FighterRecord(key, name, side, battles=1, fate=fates.get(key, ""), stood_at_the_end=stood)
    luck = LuckCounter(battle.sides)
    for event in events:
        luck.add(event, renamed)
        for tally in event.tallies:
            records[tally.fighter].add(tally)
    for key, record in records.items():
        # The state keeps kills too, and outlives a lost journal.
        record.kills = max(record.kills, battle.kills.get(key, 0))
    fighters = _by_side(records.values(), battle.sides)
    return BattleHistory(battle, battle_heading(battle), battle_result(state, battle), events, fighters, luck.by_side())


def campaign_history(saved: SavedCampaign, most_free_play: int | None = None) -> History:
    """Reads every step, but holds on to none except the latest of free play."""
    state = saved.state
    everyone, luck = identities(state), LuckCounter(state.sides())
    records: dict[str, FighterRecord] = defaultdict(lambda: FighterRecord("", "", ""))
    present = {battle.number: _present(state, battle) for battle in state.battles}
    uncounted_kills = {battle.number: dict(battle.kills) for battle in state.battles}
    renamed: dict[str, str] = {}
    free_play: list[Event] = []
    for event in saved.events():
        luck.add(event, renamed)
        for key, known in _named_in(event).items():
            everyone.setdefault(key, Identity(known.name, renamed.get(known.side, known.side)))
        for tally in event.tallies:
            records[tally.fighter].add(tally)
            if tally.fighter in uncounted_kills.get(event.battle, ()):
                uncounted_kills[event.battle][tally.fighter] -= tally.kills
        if event.battle in present:
            present[event.battle].update(_took_part(event))
        elif most_free_play is None or len(free_play) < most_free_play:
            free_play.append(event)
        for before, after in _side_renames(event):
            renamed[before] = renamed.get(after, after)
    for number, keys in present.items():
        for key in keys:
            records[key].battles += 1
            records[key].kills += max(0, uncounted_kills[number].get(key, 0))
    remembered = []
    for key, known in everyone.items():
        record = records[key]
        record.id, record.name, record.side, record.fate = key, known.name, known.side, _fate(state, key)
        # One who was removed before it did anything was a slip of the hand, and no part of the story.
        if record.fate != "removed" or record.battles or record.shots or record.injuries:
            remembered.append(record)
    return History(_by_side(remembered, state.sides()), luck.by_side(), free_play[::-1])


def _under_way(state: Campaign, battle: Battle) -> bool:
    return state.turn is not None and battle.number == state.battles[-1].number


def _present(state: Campaign, battle: Battle) -> set[str]:
    """A finished battle's own list leaves out those who were removed during it."""
    still_fighting = state.in_play() if _under_way(state, battle) else []
    return {*battle.fielded, *(fighter.id for fighter in still_fighting)}


def _took_part(event: Event) -> list[str]:
    opened = _battle_opened_by(event)
    return [*opened.get("fielded", []), *(tally.fighter for tally in event.tallies)]


def _battle_opened_by(event: Event) -> dict[str, list[str]]:
    """The battle as this event first wrote it down, or nothing."""
    for change in event.changes:
        match change.path, change.after:
            case (["battles"], [*_, dict(battle)]) | (["battles", int()], dict(battle)):
                return battle
    return {}


def _named_in(event: Event) -> Identities:
    tallied = {tally.fighter: Identity(tally.name, tally.side) for tally in event.tallies}
    return tallied | _removed_by(event)


def _removed_by(event: Event) -> Identities:
    removed = {}
    for change in event.changes:
        match change.path, change.before:
            case ["fighters", str(key)], {"name": name, "side": side}:
                removed[key] = Identity(name, side)
    return removed


def _side_renames(event: Event) -> list[tuple[str, str]]:
    """Old and new names. Renaming a side rewrites each battle that it was in."""
    changed = []
    for change in event.changes:
        match change.path:
            case ["battles", int(), "sides", int()]:
                changed.append((change.before, change.after))
    # Sides that only swap places keep their names.
    still_there = {after for _, after in changed}
    return [(before, after) for before, after in changed if before not in still_there]


def _renamed_sides(battle: Battle, events: list[Event]) -> dict[str, str]:
    """The present name of each side that had another during the battle."""
    names = list(_battle_opened_by(events[0]).get("sides", [])) if events else []
    renamed: dict[str, str] = {}

    def rename(old: str, new: str) -> None:
        renamed.update({earlier: new for earlier, name in renamed.items() if name == old} | {old: new})

    for event in events:
        for before, after in _side_renames(event):
            rename(before, after)
    names = [renamed.get(name, name) for name in names]
    gone = [name for name in names if name not in battle.sides]
    for old, new in zip(gone, [name for name in battle.sides if name not in names], strict=False):
        rename(old, new)
    return renamed


def _lasting_fates(events: list[Event], battle: Battle) -> dict[str, str]:
    """What these steps left each fighter as. Death outweighs capture, and capture a lay-up."""
    laid_up: dict[str, str] = {}
    captured: dict[str, str] = {}
    gone: dict[str, str] = {}
    for event in events:
        for change in event.changes:
            match change.path:
                case ["fighters", str(key), "dead"]:
                    gone[key] = "dead" if change.after else ""
                case ["fighters", str(key), "lasting", MISSES.key] if isinstance(change.after, int):
                    laid_up[key] = misses_in_words(change.after)
                case ["fighters", str(key), "lasting", MISSES.key]:
                    laid_up[key] = ""
                case ["fighters", str(key), "conditions", *_] if _names_capture(change.after):
                    captured[key] = CAPTURED
        for key in _removed_by(event):
            # One who saw the battle finish was dismissed afterwards, which is no part of it.
            if not (battle.finished and key in battle.fielded):
                gone[key] = gone.get(key) or "removed"
    return {key: fate for fates in (laid_up, captured, gone) for key, fate in fates.items() if fate}


def _names_capture(written: object) -> bool:
    """The journal may hold a whole list of conditions, one of them, or only its name."""
    if isinstance(written, list):
        return any(map(_names_capture, written))
    return (written.get("name") if isinstance(written, dict) else written) == CAPTURED


def _fate(state: Campaign, key: str) -> str:
    fighter = state.fighters.get(key)
    if fighter is None:
        return "removed"
    if fighter.dead:
        return "dead"
    return absence(state, fighter) or ("out" if fighter.out else "")


def _by_side(records: Iterable[FighterRecord], sides: list[str]) -> list[FighterRecord]:
    listed = sorted(records, key=lambda record: id_order(record.id))
    places = {side: place for place, side in enumerate(dict.fromkeys([*sides, *(each.side for each in listed)]))}
    return sorted(listed, key=lambda record: places[record.side])
