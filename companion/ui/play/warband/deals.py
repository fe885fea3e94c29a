"""What a warband can hire and buy, each with the command that does it."""

from collections import Counter
from typing import Any

from msgspec import Struct

from companion.commands.warband_words import STASH
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.warbands import gear, hiring, market, trading
from companion.warbands.members import record_of


class Deal(Struct, frozen=True, kw_only=True):
    key: str  # a profile's or an item's
    name: str
    price: str
    aside: str  # how many it has, how rare it is
    call: Call
    refusals: list[str]
    recruit: hiring.HireOffer | None = None
    item: market.ItemOffer | None = None


def holder_word(fighter: Fighter | None) -> str:
    """A warrior who is called Stash is told from the stash by its quotes."""
    if fighter is None:
        return STASH
    return f'"{fighter.name}"' if fighter.name.lower() == STASH else quote(fighter.name)


def hiring_deals(table: Table[Any], side: str) -> list[Deal]:
    deals = []
    for offer in hiring.hire_offers(table, side):
        role = hiring.role_of(offer.sample).removesuffix(" sword")
        notes = [] if role == "henchman" else [role]
        if offer.most is not None:
            notes.append(f"{offer.have}/{offer.most}")
        elif offer.have:
            notes.append(f"has {offer.have}")
        deals.append(
            Deal(
                key=offer.profile,
                name=offer.name,
                price=str(offer.price),
                aside=" ".join(notes),
                call=Call("hire", {"side": quote(side), "profile": quote(offer.profile)}),
                refusals=offer.refusals,
                recruit=offer,
            )
        )
    return deals


def buying_deals(table: Table[Any], side: str, buyer: Fighter | None) -> list[Deal]:
    """What is in the stash, then what was found, what is for sale, what is not to be had, and what it can't use."""
    record, held = record_of(table, side), Counter(trading.held(table, side, buyer))

    def rank(offer: market.ItemOffer) -> int:
        if not offer.usable or offer.key in table.rules.warband.issued:
            return 3
        if market.stock_refusals(table, side, offer.key, 1):
            return 2
        return 0 if offer.key in record.finds else 1

    deals = _from_the_stash(table, buyer) if buyer else []
    for offer in sorted(market.item_offers(table, side, buyer), key=rank):
        notes = [f"has {held[offer.key]}"] if held[offer.key] else []
        if offer.key in record.finds:
            notes.append("found")
        elif not offer.usable:
            notes.append("can't use")
        elif market.needs_finding(table, side, offer.key):
            notes.append(f"rare {offer.rare}")
        deals.append(
            Deal(
                key=offer.key,
                name=offer.name,
                price=offer.group_price_text,
                aside=", ".join(notes),
                call=Call("buy", {"side": quote(side), "buyer": holder_word(buyer), "items": quote(offer.key)}),
                refusals=offer.refusals,
                item=offer,
            )
        )
    return deals


def _from_the_stash(table: Table[Any], taker: Fighter) -> list[Deal]:
    deals = []
    for key, count in Counter(record_of(table, taker.side).stash).items():
        offer = market.item_offer(table, taker.side, taker, key)
        if offer.usable and count >= offer.count:
            deals.append(
                Deal(
                    key=key,
                    name=gear.item_name(table, key),
                    price="free",
                    aside=f"{count} in stash",
                    call=pass_call(taker.side, None, taker, key),
                    refusals=market.receive_refusals(table, taker, [key]),
                    item=offer,
                )
            )
    return deals


def pass_call(side: str, giver: Fighter | None, taker: Fighter | None, key: str) -> Call:
    words = {"side": quote(side), "giver": holder_word(giver), "taker": holder_word(taker), "item": quote(key)}
    return Call("pass", words)


def refund_words(table: Table[Any], side: str) -> dict[str, str]:
    """A warband that can still have its money back always wants it."""
    return {} if trading.refund_refusal(table, side) else {"refund": ""}


def sell_call(table: Table[Any], side: str, seller: Fighter | None, key: str) -> Call:
    words = {"side": quote(side), "seller": holder_word(seller), "items": quote(key)}
    return Call("sell-item", words | refund_words(table, side))
