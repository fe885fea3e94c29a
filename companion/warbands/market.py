"""What a warband can buy, at what price, and what it would do for a warrior. None of this changes anything."""

from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.rulebook.effects import as_name
from companion.rulebook.values import shown_stat
from companion.text import count_of, listing, stat_title
from companion.verbs import side_does
from companion.warbands import gear
from companion.warbands.away import playing_refusal
from companion.warbands.hiring import room_refusals
from companion.warbands.list_limits import size_refusal
from companion.warbands.members import group_of, is_captive, is_hired_sword, list_name, list_of, record_of
from companion.warbands.purse import too_dear
from companion.warbands.standings import record


class StatChange(Struct, frozen=True):
    stat: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{stat_title(self.stat)} {self.before} → {self.after}"


class ItemOffer(Struct, frozen=True):
    key: str
    name: str
    kind: str
    text: str
    price: int  # for one, before its dice
    price_text: str  # "7", "40+2d6"
    count: int  # how many are bought at once: one for each member of a group
    rare: int
    usable: bool  # False where this warband or warrior may not have it, whatever it pays or gives up
    changes: list[StatChange]
    refusals: list[str]

    @property
    def group_price_text(self) -> str:
        """`3×7`, or `3×(7+d6)`."""
        if self.count == 1:
            return self.price_text
        return f"{self.count}×{self.price_text}" if self.price_text.isdecimal() else f"{self.count}×({self.price_text})"


def item_offers(table: Table[Any], side: str, fighter: Fighter | None = None) -> list[ItemOffer]:
    """Every item that has a price, for this warrior and its group or else for the stash."""
    return [item_offer(table, side, fighter, key) for key, item in table.rules.items.items() if item.price is not None]


def item_offer(table: Table[Any], side: str, fighter: Fighter | None, key: str) -> ItemOffer:
    item, price = gear.item_of(table, key), price_of(table, fighter, key)
    dice = f"{item.price_times}×{item.price_dice}" if item.price_times > 1 else str(item.price_dice)
    bearer = None if item.joins else fighter
    return ItemOffer(
        key,
        gear.item_name(table, key),
        item.kind,
        gear.item_text(table, key),
        price,
        f"{price}+{dice}" if item.price_dice else str(price),
        copies(table, fighter, key),
        item.rare,
        not (_unique_refusal(table, side, key) or (bearer and gear.use_refusal(table, bearer, key))),
        stat_changes(table, bearer, key) if bearer else [],
        buy_refusals(table, side, fighter, [key]),
    )


def copies(table: Table[Any], fighter: Fighter | None, key: str) -> int:
    """How many of an item one purchase is."""
    return len(group_of(table, fighter)) if fighter and not gear.item_of(table, key).joins else 1


def price_of(table: Table[Any], fighter: Fighter | None, key: str) -> int:
    """For one, before its dice."""
    price = gear.item_of(table, key).price or 0
    if fighter is None:
        return price
    price = next((each.prices[key] for each in gear.equipment_of(table, fighter.profile) if key in each.prices), price)
    return max(0, Effects(table.rules, fighter, facts={f"item.{as_name(key)}": 1}).number("price", price))


def resale_price(table: Table[Any], key: str) -> int:
    return (gear.item_of(table, key).price or 0) * int(table.rules.warband.resale) // 100


def stat_changes(table: Table[Any], fighter: Fighter, key: str) -> list[StatChange]:
    """Kit can change a stat, and a weapon can't."""
    if key in table.rules.weapons:
        return []
    equipped = msgspec.structs.replace(fighter, kit=[*fighter.kit, key])
    before, after = (msgspec.structs.asdict(table.rules.stats(each)) for each in (fighter, equipped))
    return [
        StatChange(stat, shown_stat(before[stat]), shown_stat(after[stat]))
        for stat in before
        if before[stat] != after[stat]
    ]


def needs_finding(table: Table[Any], side: str, key: str) -> bool:
    """Before its first battle, a warband buys the rare items of its own equipment lists freely."""
    chosen = list_of(table, side)
    if not chosen or not gear.item_of(table, key).rare:
        return False
    on_own_list = any(key in each.items for profile in chosen.warriors for each in gear.equipment_of(table, profile))
    return bool(record(table, side).played) or not on_own_list


def stock_refusals(table: Table[Any], side: str, key: str, count: int) -> list[str]:
    """Why this warband can't get this many of an item now, whoever they are for and whatever they cost."""
    item, name = gear.item_of(table, key), gear.item_name(table, key)
    if item.price is None:
        return [f"{name} has no price, and isn't sold."]
    if not list_of(table, side):
        return [f"{side_does(side, 'is')} on no list: choose one with found, or use equip, which is free."]
    if unique := _unique_refusal(table, side, key):
        return [unique]
    if record(table, side).played < (wait := table.rules.kind_of(key).after_battles):
        return [f"{name} is sold only to a warband that has fought {count_of(wait, 'battle')}."]
    if needs_finding(table, side, key) and (found := record_of(table, side).finds.count(key)) < count:
        so_far = f", and {side_does(side, 'has')} found {found} of {count}" if count > 1 else ""
        return [f"{name} is rare ({item.rare}): a hero must find it with search after a battle{so_far}."]
    return []


def _unique_refusal(table: Table[Any], side: str, key: str) -> str | None:
    lists = gear.item_of(table, key).lists
    if not lists or not list_of(table, side) or record_of(table, side).warband_list in lists:
        return None
    return f"{gear.item_name(table, key)} is only for {listing(list_name(table, each) for each in lists)}."


def captive_objection(table: Table[Any], fighter: Fighter | None) -> str | None:
    if fighter and not fighter.dead and is_captive(table.state, fighter):
        return f"{fighter.name} is a captive, and gets nothing until it is free."
    return None


def receive_refusals(table: Table[Any], fighter: Fighter, keys: list[str]) -> list[str]:
    """Why this warrior and its group may not carry these items too."""
    if fighter.dead:
        return [f"{fighter.name} is dead."]
    group = group_of(table, fighter)
    refusals = next(filter(None, (gear.carry_refusals(table, each, keys) for each in [fighter, *group])), [])
    mounts = sum(table.rules.kind_of(key).counts for key in keys) * len(group)
    if mounts and not is_hired_sword(fighter) and (crowded := size_refusal(table, fighter.side, mounts)):
        refusals.append(f"{crowded} A mount counts as one.")
    if objection := captive_objection(table, fighter):
        refusals.insert(0, objection)
    return refusals


def buy_refusals(table: Table[Any], side: str, fighter: Fighter | None, keys: list[str]) -> list[str]:
    """For a price that is rolled, the purse must hold the least that it can come to."""
    refusals = [playing_refusal(table, side)]
    least, bought = 0, []
    for key, times in Counter(keys).items():
        item, count = gear.item_of(table, key), times * copies(table, fighter, key)
        refusals += stock_refusals(table, side, key, count)
        if item.joins:
            refusals += room_refusals(table, side, item.joins, count)
        least += count * (price_of(table, fighter, key) + _least_rolled(table, key))
        bought += [key for _ in range(count)]
    if fighter:
        refusals += receive_refusals(table, fighter, [key for key in keys if not gear.item_of(table, key).joins])
    refusals.append(too_dear(table, side, least, gear.items_in_words(table, bought)))
    return list(filter(None, refusals))


def _least_rolled(table: Table[Any], key: str) -> int:
    item = gear.item_of(table, key)
    if not item.price_dice:
        return 0
    amount = item.price_dice.amount(lambda name: 0)
    return item.price_times * amount.result(sum(count for count, _ in amount.dice))
