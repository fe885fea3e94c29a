"""A warband's shards, what they sell for, and its rating."""

from companion.asks import Procedure, ask_number
from companion.engine.command import Param, command
from companion.engine.kinds import Whole
from companion.engine.names import SideName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.ranks import list_of
from companion.games.coreheim.schema import Rules
from companion.model.campaign import Battle
from companion.text import count_of
from companion.verbs import side_does
from companion.warbands import members
from companion.warbands.away import is_away
from companion.warbands.members import living
from companion.warbands.purse import earn

GOLD, SHARDS = "gold", "shards"


def add_shards(table: Table[Rules], side: str, amount: int, why: str) -> None:
    table.set_purse(side, SHARDS, table.purse(side)[SHARDS] + amount, why)


def _warbands(table: Table[Rules], battle: Battle) -> list[str]:
    return [side for side in battle.sides if living(table, side)]


def _size(table: Table[Rules], side: str) -> int:
    return members.size(table, side) if list_of(table, side) else len(living(table, side))


def _prices(table: Table[Rules], side: str) -> list[int]:
    """Gold for one shard, two shards and so on. A warband beyond the table counts as the largest in it."""
    size = max(1, _size(table, side))
    bands = (band for band in table.rules.market.values() if band.warriors.low <= size)
    return max(bands, key=lambda band: band.warriors.low).gold


def sell_shards(table: Table[Rules], battle: Battle) -> Procedure[None]:
    for side in _warbands(table, battle):
        prices = _prices(table, side)[: table.purse(side)[SHARDS]]
        offer = ", ".join(f"{sold} for {gold}" for sold, gold in enumerate(prices, 1))
        prompt = f"How many shards does {side} sell? {offer} gold."
        if count := (yield from ask_number(prompt, 0, len(prices), len(prices))):
            _sell(table, side, count)


def _sell(table: Table[Rules], side: str, count: int) -> None:
    why = f"{count_of(count, 'shard')}, {count_of(_size(table, side), 'warrior')}"
    add_shards(table, side, -count, "sold")
    earn(table, side, _prices(table, side)[count - 1], why)


@command(
    "sell",
    "Sell shards for gold",
    Param("side", SideName(), "Which warband sells?"),
    Param("shards", Whole(1, 999), "How many shards?"),
)
def sell(table: Table[Rules], side: str, shards: int) -> None:
    table.log.title(f"{side_does(side, 'sells')} {count_of(shards, 'shard')}")
    if shards > (most := len(_prices(table, side))):
        raise InputError(f"The prices go up to {count_of(most, 'shard')}: sell that many or fewer.")
    owned, stays_away = table.purse(side)[SHARDS], any(map(is_away, living(table, side)))
    table.forbid(
        "Shards are sold between battles." if table.in_battle and not stays_away else None,
        f"{side_does(side, 'has')} only {count_of(owned, 'shard')}." if shards > owned else None,
    )
    _sell(table, side, shards)


def log_ratings(table: Table[Rules], battle: Battle) -> None:
    for side in _warbands(table, battle):
        _, experience, *others = members.rating_parts(table, side).items()
        parts = [f"{count_of(_size(table, side), 'warrior')} at {table.rules.warband.rating_per_warrior}"]
        parts += [f"{experience[1]} experience", *(f"{amount} for {what}" for what, amount in others)]
        table.log.note(f"{side}: rating {members.rating(table, side)} ({', '.join(parts)})")
