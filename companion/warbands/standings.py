"""Each side's record, and the campaign's standings."""

from typing import Any, Literal

from msgspec import Struct

from companion.engine.table import Table
from companion.model.campaign import Battle, Record
from companion.warbands.members import list_name, list_of, rating, record_of, size
from companion.warbands.purse import gold_of


class Fought(Struct, frozen=True):
    """One finished battle, as one side had it."""

    battle: Battle
    result: Literal["won", "drawn", "lost"]
    opponents: list[str]


class Standing(Struct, frozen=True):
    place: int  # shared by sides that are level
    side: str
    list_name: str  # empty for a side that is on no list
    record: Record
    rating: int
    size: int
    gold: int


def battles_of(table: Table[Any], side: str) -> list[Fought]:
    """Those of this campaign, oldest first."""
    fought = []
    for battle in table.state.battles:
        if battle.finished and side in battle.sides:
            opponents = [other for other in battle.sides if other != side]
            if battle.winner is None:
                fought.append(Fought(battle, "drawn", opponents))
            else:
                fought.append(Fought(battle, "won" if battle.winner == side else "lost", opponents))
    return fought


def record(table: Table[Any], side: str) -> Record:
    """With the results that it brought from another campaign."""
    earlier, results = record_of(table, side).earlier, [each.result for each in battles_of(table, side)]
    return Record(
        earlier.won + results.count("won"), earlier.drawn + results.count("drawn"), earlier.lost + results.count("lost")
    )


def standings(table: Table[Any]) -> list[Standing]:
    """By wins, then draws, then rating."""
    records = {side: record(table, side) for side in table.state.known_sides()}
    merits = {side: (each.won, each.drawn, rating(table, side)) for side, each in records.items()}
    return [
        Standing(
            place=1 + sum(other > merits[side] for other in merits.values()),
            side=side,
            list_name=list_name(table, record_of(table, side).warband_list) if list_of(table, side) else "",
            record=records[side],
            rating=rating(table, side),
            size=size(table, side),
            gold=gold_of(table, side),
        )
        for side in sorted(merits, key=lambda side: merits[side], reverse=True)
    ]
