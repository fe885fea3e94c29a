"""A ruleset's counters. A fighter's is a tracker, a side's is in its purse, and the table's is a pool."""

from collections.abc import Iterator, Mapping

from companion import limits
from companion.engine.table import Table
from companion.games.custom.language import CounterRule
from companion.games.custom.schema import Rules
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import title


def tracker_of(key: str, counter: CounterRule) -> Tracker[int]:
    return Tracker(key, 0, "lasting" if counter.lasting else "this_battle", counter.help or title(key))


def value_of(table: Table[Rules], fighter: Fighter, key: str) -> int:
    counter = table.rules.counters[key]
    if counter.owner == "fighter":
        return tracker_of(key, counter).get(fighter)
    return table.purse(fighter.side)[key] if counter.owner == "side" else table.state.pools.get(key, 0)


def add(table: Table[Rules], fighter: Fighter, key: str, amount: int, why: str = "") -> None:
    """To a counter of this fighter, its side or the table, or else to one of its stats."""
    counter = table.rules.counters.get(key)
    if counter is None:
        low, high = table.rules.stat_bounds[key]
        table.set_stat(fighter, key, max(low, min(high, getattr(table.rules.own_stats(fighter), key) + amount)), why)
        return
    old = value_of(table, fighter, key)
    new = max(0, min(limits.NUMBER, old + amount))
    if counter.owner == "fighter":
        table.log.change(f"{fighter.name}: {words_of(key)}", old, new, why)
        tracker_of(key, counter).set(fighter, new)
    elif counter.owner == "side":
        table.set_purse(fighter.side, key, new, why)
    else:
        table.set_pool(key, new, why)


def shortfalls(table: Table[Rules], fighter: Fighter, costs: Mapping[str, int]) -> Iterator[str]:
    for key, cost in costs.items():
        if (have := value_of(table, fighter, key)) < cost:
            owner = {"fighter": fighter.name, "side": fighter.side, "table": "the table"}
            yield f"That costs {cost} {words_of(key)}, and {owner[table.rules.counters[key].owner]} has {have}."


def pay(table: Table[Rules], fighter: Fighter, costs: Mapping[str, int], why: str) -> None:
    for key, cost in costs.items():
        add(table, fighter, key, -cost, why)


def give_starting(table: Table[Rules], fighter: Fighter, *, is_new: bool) -> None:
    for key, counter in table.rules.counters.items():
        if counter.owner == "fighter" and (is_new or not counter.lasting):
            tracker_of(key, counter).set(fighter, counter.start)


def begin_battle(table: Table[Rules]) -> None:
    for fighter in table.state.fighters.values():
        give_starting(table, fighter, is_new=False)
    for key, counter in table.rules.counters.items():
        if counter.owner == "table" and not (counter.lasting and key in table.state.pools):
            table.set_pool(key, counter.start)
        elif counter.owner == "side" and not counter.lasting:
            for side in table.state.sides():
                table.set_purse(side, key, counter.start)
