"""A warband's shards, gold and rating."""

from companion.asks import Procedure, ask_number, roll
from companion.engine.command import Param, command
from companion.engine.kinds import Whole
from companion.engine.names import SideName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import XP, is_hero, living
from companion.model.campaign import Battle
from companion.model.log import Die
from companion.rulebook.schema import row_for
from companion.text import count_of
from companion.warbands.members import rating

GOLD, SHARDS = "gold", "shards"


def earn(table: Table[Rules], side: str, item: str, amount: int, why: str) -> None:
    table.set_purse(side, item, table.purse(side)[item] + amount, why)


def _warbands(table: Table[Rules], battle: Battle) -> list[str]:
    return [side for side in battle.sides if living(table, side)]


def explore(table: Table[Rules], battle: Battle) -> Procedure[None]:
    rules = table.rules.exploration
    standing = [warrior for warrior in table.state.by_ids(battle.fielded) if warrior.id not in battle.fallen]
    for side in _warbands(table, battle):
        heroes = [warrior for warrior in standing if warrior.side == side and is_hero(warrior)]
        won = side == battle.winner
        count = len(heroes) + rules.winner_dice * won
        if not count:
            table.log.note(f"{side} has no hero standing, and finds nothing")
            continue
        roller = (heroes or living(table, side))[0]
        faces = yield from roll(count, 6, "to explore", roller)
        kept = sorted(range(count), key=lambda place: -faces[place])[: rules.kept]
        found = sum(faces[place] for place in kept)
        row = row_for(rules.finds.values(), found)
        table.log.dice(
            f"{side}, {count_of(len(heroes), 'hero', 'heroes')}" + " and the win" * won,
            [Die(face, "plain" if place in kept else "dropped") for place, face in enumerate(faces)],
            f"{found}, row {row.roll}: {row.text}",
        )
        earn(table, side, SHARDS, row.shards, "exploration")


def _prices(table: Table[Rules], side: str) -> list[int]:
    """Gold for one shard, two shards and so on. A warband beyond the table counts as the largest in it."""
    size = max(1, len(living(table, side)))
    bands = (band for band in table.rules.market.values() if band.warriors.low <= size)
    return max(bands, key=lambda band: band.warriors.low).gold


def trade(table: Table[Rules], battle: Battle) -> Procedure[None]:
    for side in _warbands(table, battle):
        prices = _prices(table, side)[: table.purse(side)[SHARDS]]
        offer = ", ".join(f"{sold} for {gold}" for sold, gold in enumerate(prices, 1))
        prompt = f"How many shards does {side} sell? {offer} gold."
        if count := (yield from ask_number(prompt, 0, len(prices), len(prices))):
            _sell(table, side, count)


def _sell(table: Table[Rules], side: str, count: int) -> None:
    why = f"{count_of(count, 'shard')}, {count_of(len(living(table, side)), 'warrior')}"
    earn(table, side, SHARDS, -count, "sold")
    earn(table, side, GOLD, _prices(table, side)[count - 1], why)


@command(
    "sell",
    "Sell shards for gold",
    Param("side", SideName(), "Which warband sells?"),
    Param("shards", Whole(1, 999), "How many shards?"),
    key="$",
)
def sell(table: Table[Rules], side: str, shards: int) -> None:
    table.log.title(f"{side} sells {count_of(shards, 'shard')}")
    if shards > (most := len(_prices(table, side))):
        raise InputError(f"The prices go up to {count_of(most, 'shard')}: sell that many or fewer.")
    owned = table.purse(side)[SHARDS]
    table.forbid(
        "Shards are sold between battles." if table.in_battle else None,
        f"{side} has only {count_of(owned, 'shard')}." if shards > owned else None,
    )
    _sell(table, side, shards)


def log_ratings(table: Table[Rules], battle: Battle) -> None:
    for side in _warbands(table, battle):
        warriors = living(table, side)
        parts = f"{count_of(len(warriors), 'warrior')} at {table.rules.warband.rating_per_warrior}"
        table.log.note(f"{side}: rating {rating(table, side)} ({parts}, {sum(map(XP.get, warriors))} experience)")
