"""`counter`: something of the players' own to count, such as command points or loot."""

import re
from typing import Any, cast

from companion.commands.corrections import fighter_slots
from companion.commands.parser import DICE, FORCE
from companion.engine.command import Param, command
from companion.engine.counters import fighter_counter
from companion.engine.kinds import Name, OneOf
from companion.engine.recruiting import starting_stats
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import CounterOwner
from companion.model.fighter import Fighter
from companion.text import keyword, unknown

MOST_COUNTERS = 20
_OWNERS = {"fighter": "each fighter", "side": "each side", "table": "the table"}
_WAYS_TO_COUNT = {"fighter": "set NAME {}+=1", "side": "adjust SIDE.{}+=1", "table": "adjust {}+=1"}
# Keys that `set` and `adjust` take only in a battle, and the options of every command.
_RESERVED = ("gone", "round", "rounds", "side", "phase", "withdrawn", FORCE.name, DICE.name)


@command(
    "counter",
    "Keep a counter of your own, or drop one",
    Param("key", Name(), "What is counted?"),
    Param("for", OneOf((*_OWNERS, "nobody"), "owner"), "Who has one? Nobody drops the counter.", positional=False),
    family="Table",
)
def counter(table: Table[Any], key: str, **owner: str) -> None:
    """`for` is a word of Python's, so it arrives in `owner`."""
    if owner["for"] == "nobody":
        _drop(table, keyword(key))
    else:
        _declare(table, keyword(key), cast(CounterOwner, owner["for"]))


def _declare(table: Table[Any], key: str, owner: CounterOwner) -> None:
    counters = table.state.counters
    if key not in counters:
        if re.search(r"""^[0-9-]|[-−–]$|[.,=+"/:]""", key):
            raise InputError(f'"{key}" won\'t do for a counter: start with a letter, and use letters, digits and -.')
        if key in _taken_keys(table, owner):
            raise InputError(f'"{key}" already means something to set or adjust: choose another name.')
        if len(counters) >= MOST_COUNTERS:
            raise InputError(f"A campaign can have at most {MOST_COUNTERS} counters: drop one with for=nobody.")
    if counters.setdefault(key, owner) != owner:
        raise InputError(
            f"There is already a counter {key} for {_OWNERS[counters[key]]}: "
            "choose another name, or drop it first with for=nobody."
        )
    table.log.title(f"A counter for {_OWNERS[owner]}: {key}")
    table.log.note(f"Change it by editing, or with {_WAYS_TO_COUNT[owner].format(key)}")


def _taken_keys(table: Table[Any], owner: CounterOwner) -> set[str]:
    if owner == "side":
        return set(table.game.purse(table))
    if owner == "table":
        return {*_RESERVED, *table.game.pools}
    anyone = Fighter(id="", name="", side="", stats=starting_stats(table, ""))
    return {*_RESERVED, *(keyword(slot.key.name) for slot in fighter_slots(table, anyone))}


def _drop(table: Table[Any], key: str) -> None:
    state = table.state
    if key not in state.counters:
        raise unknown("counter", key, state.counters)
    table.log.title(f"The counter {key} is dropped")
    match state.counters.pop(key):
        case "fighter":
            for fighter in state.fighters.values():
                fighter_counter(key).clear(fighter)
        case "side":
            for purse in state.purses.values():
                purse.pop(key, None)
        case "table":
            state.pools.pop(key, None)


COMMANDS = (counter,)
