"""Buying, selling and passing items. A fighter stands for its whole group, and None for the stash."""

from collections.abc import Iterable
from typing import Any

from companion.asks import Procedure, follow
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import possessive
from companion.verbs import side_does
from companion.warbands import gear, market
from companion.warbands.away import playing_refusal
from companion.warbands.hiring import hire_price, take_on
from companion.warbands.hooks import hooks_at
from companion.warbands.members import OFF_LIST, group_name, group_of, living, record_of
from companion.warbands.purse import earn, pay, roll_total, too_dear
from companion.warbands.standings import record


def holder_name(table: Table[Any], side: str, fighter: Fighter | None) -> str:
    return group_name(group_of(table, fighter)) if fighter else f"{possessive(side)} stash"


def held(table: Table[Any], side: str, fighter: Fighter | None) -> list[str]:
    return gear.carried(table, fighter) if fighter else list(record_of(table, side).stash)


def _refuse_receipt(table: Table[Any], taker: Fighter | None, refusals: Iterable[str | None]) -> None:
    """A script may give gear to a captive, with a note."""
    objection = market.captive_objection(table, taker)
    table.forbid(*(each for each in refusals if each != objection))
    table.object_to(objection)


def buy(table: Table[Any], side: str, fighter: Fighter | None, keys: list[str]) -> Procedure[None]:
    _refuse_receipt(table, fighter, market.buy_refusals(table, side, fighter, keys))
    for key in keys:
        count = market.copies(table, fighter, key)
        yield from pay_for(table, side, fighter, key, count)
        if fighter and not gear.item_of(table, key).joins:
            yield from _hand_over(table, group_of(table, fighter), key)
        else:
            yield from stow(table, side, key)


def pay_for(table: Table[Any], side: str, fighter: Fighter | None, key: str, count: int) -> Procedure[None]:
    """Rolls each one's price where it has dice, and uses up the warband's finds of it."""
    item, name = gear.item_of(table, key), gear.items_in_words(table, [key for _ in range(count)])
    price = count * market.price_of(table, fighter, key)
    if item.price_dice:
        buyer = fighter or next(iter(living(table, side)), None)
        for _ in range(count):
            rolled = yield from roll_total(table, item.price_dice, "for the price", buyer, f"Price of {name}")
            price += item.price_times * rolled
        table.forbid(too_dear(table, side, price, name))
    finds = record_of(table, side).finds
    for _ in range(min(count, finds.count(key))):
        finds.remove(key)
    pay(table, side, price, name)


def stow(table: Table[Any], side: str, key: str) -> Procedure[None]:
    """A new item goes to the stash, unless it is a creature, which joins."""
    if profile := gear.item_of(table, key).joins:
        (creature,) = yield from take_on(table, side, profile)
        OFF_LIST.set(creature, True)
    else:
        table.state.side_record(side).stash.append(key)


def _hand_over(table: Table[Any], group: list[Fighter], key: str) -> Procedure[None]:
    changes = market.stat_changes(table, group[0], key)
    for fighter in group:
        gear.give(table, fighter, key)
    if changes:
        table.log.effect(f"{group_name(group)}: {', '.join(map(str, changes))} ({gear.item_name(table, key)})")
    for fighter in group:
        yield from follow(hooks_at(table).received(table, fighter, key))


def part_refusals(table: Table[Any], side: str, fighter: Fighter | None, key: str) -> list[str]:
    """Why this item can't be sold or passed on."""
    refusals = [playing_refusal(table, side)]
    if fighter and key not in gear.own_gear(table, fighter):
        refusals.append(f"{gear.item_name(table, key)} came with {fighter.name}, and can't be sold or passed on.")
    return list(filter(None, refusals))


def _collect(table: Table[Any], side: str, fighter: Fighter | None, key: str, most: int = 1) -> int:
    """Takes one from each member of the group, or up to `most` from the stash. Returns how many."""
    if key not in held(table, side, fighter):
        raise InputError(f"{holder_name(table, side, fighter)} has no {gear.item_name(table, key)} left.")
    if fighter is None:
        stash = table.state.side_record(side).stash
        count = min(most, stash.count(key))
        for _ in range(count):
            stash.remove(key)
        return count
    bearers = [each for each in group_of(table, fighter) if key in gear.carried(table, each)]
    for each in bearers:
        gear.take(table, each, key)
    return len(bearers)


def refund_refusal(table: Table[Any], side: str) -> str | None:
    return f"{side_does(side, 'has')} fought, so there are no refunds." if record(table, side).played else None


def sell(table: Table[Any], side: str, fighter: Fighter | None, key: str, *, refund: bool = False) -> None:
    """A refund gives the whole price back, to a warband that is still being put together."""
    unpriced = gear.item_of(table, key).price is None
    table.forbid(
        *part_refusals(table, side, fighter, key),
        f"{gear.item_name(table, key)} has no price, so it would fetch nothing." if unpriced else None,
        refund_refusal(table, side) if refund else None,
    )
    count = _collect(table, side, fighter, key)
    each = market.price_of(table, fighter, key) if refund else market.resale_price(table, key)
    sold = gear.items_in_words(table, [key for _ in range(count)])
    earn(table, side, count * each, f"{sold}, {'refunded' if refund else 'sold'}")


def shortfall(table: Table[Any], side: str, giver: Fighter | None, taker: Fighter, key: str) -> str | None:
    """The refusal, where the giver and the stash have too few of an item for the taker's whole group."""
    takers = group_of(table, taker)
    count = record_of(table, taker.side if giver else side).stash.count(key)
    if giver:
        count += sum(key in gear.carried(table, each) for each in group_of(table, giver))
    if count >= len(takers):
        return None
    name = gear.item_name(table, key)
    return f"{group_name(takers)} is equipped alike, and needs {len(takers)} of {name}, not {count}."


def refund_warrior(table: Table[Any], fighter: Fighter) -> None:
    """Gives back the price of a warrior who is about to be dismissed, and of its own gear."""
    table.forbid(refund_refusal(table, fighter.side))
    price = hire_price(table, fighter.side, fighter.profile)
    for key in gear.own_gear(table, fighter):
        price += market.price_of(table, fighter, key)
        gear.take(table, fighter, key)
    earn(table, fighter.side, price, f"{fighter.name} and its gear, refunded")


def pass_item(
    table: Table[Any], side: str, giver: Fighter | None, to_side: str, taker: Fighter | None, key: str
) -> Procedure[None]:
    """The taker's stash makes up what a group is short of, and the giver's takes what is left over."""
    takers = group_of(table, taker) if taker else []
    if side == to_side and (giver in takers or giver is taker):
        raise InputError(f"{holder_name(table, side, giver)} would pass it to itself: name someone else, or stash.")
    table.forbid(
        *part_refusals(table, side, giver, key),
        playing_refusal(table, to_side),
        f"{side} and {to_side} are different warbands." if side != to_side else None,
    )
    short = shortfall(table, side, giver, taker, key) if taker else None
    count = _collect(table, side, giver, key, max(1, len(takers)))
    if giver and count < len(takers) and key in record_of(table, to_side).stash:
        count += _collect(table, to_side, None, key, len(takers) - count)
    if taker:
        _refuse_receipt(table, taker, [*market.receive_refusals(table, taker, [key]), short])
        yield from _hand_over(table, takers[:count], key)
    if spare := [key for _ in range(count - len(takers))]:
        table.state.side_record(side if taker else to_side).stash += spare
        table.log.effect(f"To the stash: {gear.items_in_words(table, spare)}")
