"""The search for rare items after a battle."""

from typing import Any

from companion.asks import Procedure
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import percent
from companion.warbands import gear, market
from companion.warbands.away import playing_refusal
from companion.warbands.members import record_of
from companion.warbands.purse import roll_total


def searchers(table: Table[Any], side: str) -> list[Fighter]:
    """The heroes who may still search before the next battle."""
    return [each for each in table.state.by_ids(record_of(table, side).searchers) if not each.dead]


def rare_offers(table: Table[Any], side: str) -> list[market.ItemOffer]:
    """The rare items that this warband may buy once it has found them."""
    return [offer for offer in market.item_offers(table, side) if offer.rare and offer.usable]


def odds_in_words(table: Table[Any], hero: Fighter, rarity: int) -> str:
    """`8+, 42%`: what the dice must show, once the hero's skills and gear have counted."""
    totals = table.rules.warband.search.amount(lambda name: 0).distribution()
    finding = [total for total in totals.weights if Effects(table.rules, hero).number("search", total) >= rarity]
    if not finding:
        return "out of reach"
    return f"{min(finding)}+, {percent(totals.chance(lambda total: total in finding))}"


def search(table: Table[Any], hero: Fighter, key: str) -> Procedure[bool]:
    """What is found can be bought until the warband's next battle."""
    side, name, needed = hero.side, gear.item_name(table, key), gear.item_of(table, key).rare
    if not needed:
        raise InputError(f"{name} isn't rare: it needs no search.")
    unable = f"{hero.name} has no search left: a hero who didn't go out has one after each battle."
    table.forbid(
        playing_refusal(table, side),
        None if hero in searchers(table, side) else unable,
        *market.stock_refusals(table, side, key, 0),
    )
    record = table.state.side_record(side)
    record.searchers = [each for each in record.searchers if each != hero.id]
    effects = Effects(table.rules, hero)
    what = f"{hero.name} seeks {name}, rare {needed}"
    needs = f"{odds_in_words(table, hero, needed)}, for {name}"
    rolled = yield from roll_total(table, table.rules.warband.search, "to find a rare item", hero, what, needs)
    total = effects.number("search", rolled)
    if effects.shown:
        table.log.modifier(f"{', '.join(map(str, effects.shown))}: {total}")
    if total < needed:
        table.log.note(f"No {name} is to be had")
        return False
    record.finds.append(key)
    table.log.effect(f"{name} is found, and can be bought until the next battle")
    return True
