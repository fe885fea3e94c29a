"""The players' own counters. A side's are items of its purse, and the table's are pools."""

from typing import Any

from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker

# A fighter's counters are saved under this prefix, which keeps them apart from what its game remembers.
_PREFIX = "counter:"


def fighter_counter(key: str) -> Tracker[int]:
    return Tracker(_PREFIX + key, 0, "lasting")


def counts_of(state: Campaign, fighter: Fighter) -> dict[str, int]:
    return {key: fighter_counter(key).get(fighter) for key in state.counters_for("fighter")}


def adopt_counters(table: Table[Any], fighters: list[Fighter], side: str) -> None:
    """Declares the counters that a warband has brought from another campaign."""
    counters = table.state.counters
    for fighter in fighters:
        for key in fighter.lasting:
            if key.startswith(_PREFIX):
                counters.setdefault(key.removeprefix(_PREFIX), "fighter")
    for item in table.purse(side):
        if item not in table.game.purse(table):
            counters.setdefault(item, "side")
