"""Buying, selling, passing and searching for items."""

from typing import Any

from companion.asks import Procedure
from companion.commands.warband_words import HeldItem, Holder, ItemKey, WarbandName, side_of
from companion.commands.warbands import FAMILY, REFUND
from companion.engine.command import FIGHTER, Param, Result, command, named
from companion.engine.kinds import ListOf, Scope
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.warbands import gear, market, searching, trading

# It comes first, so that a stash's items can be read and offered.
_WHOSE_STASH = named("side", WarbandName(), "Whose stash")


def _for_sale(scope: Scope) -> list[market.ItemOffer]:
    buyer = scope.values.get("buyer")
    side = buyer.side if buyer else scope.values.get("side", "")
    return [offer for offer in market.item_offers(scope.table, side, buyer) if offer.usable]


def _rare(scope: Scope) -> list[market.ItemOffer]:
    hero = scope.values.get("fighter")
    return searching.rare_offers(scope.table, hero.side) if hero else []


def _owner(table: Table[Any], side: str, fighter: Fighter | None) -> str:
    if fighter and side and fighter.side != side:
        raise InputError(f"{fighter.name} is in {fighter.side}, not {side}: side= is only for a stash.")
    return side_of(table, side, fighter)


@command(
    "buy",
    "Buy items for a warrior, its whole group or the stash",
    _WHOSE_STASH,
    Param("buyer", Holder(), "Who buys?"),
    Param("items", ListOf(ItemKey(_for_sale)), "What does it buy?"),
    family=FAMILY,
)
def buy(table: Table[Any], buyer: Fighter | None, items: list[str], side: str = "") -> Procedure[None]:
    side = _owner(table, side, buyer)
    if not items:
        raise InputError("Nothing was bought: name at least one item.")
    table.log.title(f"{trading.holder_name(table, side, buyer)} buys {gear.items_in_words(table, items)}")
    yield from trading.buy(table, side, buyer, items)


@command(
    "sell-item",
    "Sell an item of a warrior, its whole group or the stash",
    _WHOSE_STASH,
    Param("seller", Holder(), "Who sells?"),
    Param("items", ListOf(HeldItem("seller")), "What does it sell?"),
    REFUND,
    family=FAMILY,
)
def sell_item(
    table: Table[Any], seller: Fighter | None, items: list[str], side: str = "", refund: bool = False
) -> None:
    side = _owner(table, side, seller)
    if not items:
        raise InputError("Nothing was sold: name at least one item.")
    table.log.title(f"{trading.holder_name(table, side, seller)} sells {gear.items_in_words(table, items)}")
    for key in items:
        trading.sell(table, side, seller, key, refund=refund)


@command(
    "pass",
    "Pass an item between warriors, groups and the stash",
    _WHOSE_STASH,
    Param("giver", Holder(), "Who gives?"),
    Param("taker", Holder(), "Who takes?"),
    Param("item", HeldItem("giver"), "Which item?"),
    family=FAMILY,
)
def pass_item(
    table: Table[Any], giver: Fighter | None, taker: Fighter | None, item: str, side: str = ""
) -> Procedure[None]:
    from_side = giver.side if giver else side_of(table, side, taker)
    to_side = taker.side if taker else side_of(table, side, giver)
    names = trading.holder_name(table, from_side, giver), trading.holder_name(table, to_side, taker)
    table.log.title(f"{gear.item_name(table, item)} passes from {names[0]} to {names[1]}")
    yield from trading.pass_item(table, from_side, giver, to_side, taker, item)


@command(
    "search",
    "Have a hero search for a rare item, after a battle",
    FIGHTER,
    Param("item", ItemKey(_rare), "For which item?"),
    family=FAMILY,
)
def search(table: Table[Any], fighter: Fighter, item: str) -> Procedure[Result]:
    heading = table.log.title(f"{fighter.name} searches for {gear.item_name(table, item)}")
    passed = yield from searching.search(table, fighter, item)
    heading.outcome = "found" if passed else "not found"
    return {"passed": passed}


COMMANDS = (buy, sell_item, pass_item, search)
