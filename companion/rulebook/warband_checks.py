"""Finds the names in a ruleset's lists, recruits, items and scenarios that lead nowhere."""

from collections.abc import Iterator
from typing import Any

from companion.rulebook.expression import Expression
from companion.rulebook.reading import Reader, keys_of
from companion.rulebook.schema import Fault, Rules, unlisted
from companion.rulebook.warbands import Variant
from companion.text import keyword


def warband_faults(rules: Rules[Any, Any]) -> Iterator[Fault]:
    warband = rules.warband
    if not warband.currency or warband.currency != keyword(warband.currency):
        yield "warband.currency", 'must be one word in small letters, such as "credits".'
    yield from unlisted("warband.issued", "item", warband.issued, rules.items)
    for key in ("search", "veterans", "scenario_roll"):
        yield from dice_faults(f"warband.{key}", getattr(warband, key))
    yield from _list_faults(rules)
    yield from _recruit_faults(rules)
    yield from _item_faults(rules)
    if "roll" in rules.scenarios:
        yield "scenarios.roll", "scenario=roll rolls for one: give this scenario another key."


def dice_faults(key: str, dice: Expression | None) -> Iterator[Fault]:
    if dice and dice.names:
        yield key, f'"{dice}" must be dice and numbers alone, such as "2d6+1".'


def given(*names: str) -> list[str]:
    """Those of these optional names that aren't left out."""
    return [name for name in names if name]


def _list_faults(rules: Rules[Any, Any]) -> Iterator[Fault]:
    for key, each in rules.lists.items():
        place = f"lists.{key}"
        yield from unlisted(f"{place}.warriors", "entry in recruits for", each.warriors, rules.recruits)
        yield from unlisted(f"{place}.leader", "warrior of this list called", given(each.leader), each.warriors)
        yield from unlisted(f"{place}.variants", "warrior of this list called", each.variants, each.warriors)
        if each.extra:
            yield from unlisted(f"{place}.extra.profile", "profile", given(each.extra.profile), rules.profiles)
        for profile, variant in each.variants.items():
            yield from _stat_faults(rules, f"{place}.variants.{profile}", variant)


def _recruit_faults(rules: Rules[Any, Any]) -> Iterator[Fault]:
    for key, recruit in rules.recruits.items():
        place = f"recruits.{key}"
        yield from unlisted(place, "profile", [key], rules.profiles)
        yield from unlisted(f"{place}.uses", "equipment list", recruit.uses, rules.equipment)
        gear = [*recruit.gear, *(item for choice in recruit.gear_choices for item in choice)]
        yield from unlisted(f"{place}.gear", "item or weapon", gear, [*rules.items, *rules.weapons])
        yield from _stat_faults(rules, place, recruit)


def _stat_faults(rules: Rules[Any, Any], place: str, variant: Variant) -> list[Fault]:
    faults: list[Fault] = []
    if variant.stats:
        Reader(faults).table(variant.stats, keys_of(type(rules.defaults)), f"{place}.stats", partial=True)
    return faults


def _item_faults(rules: Rules[Any, Any]) -> Iterator[Fault]:
    for key, equipment in rules.equipment.items():
        yield from unlisted(f"equipment.{key}.items", "item", equipment.items, rules.items)
        yield from unlisted(f"equipment.{key}.prices", "item on this list called", equipment.prices, equipment.items)
        yield from unlisted(f"equipment.{key}.most", "item on this list called", equipment.most, equipment.items)
    for key, kind in rules.item_kinds.items():
        yield from unlisted(f"item_kinds.{key}.slots", "slot", kind.slots, rules.warband.slots)
    for key, item in rules.items.items():
        place = f"items.{key}"
        yield from unlisted(f"{place}.kind", "kind of item called", given(item.kind), rules.item_kinds)
        yield from unlisted(f"{place}.slots", "slot", item.slots or [], rules.warband.slots)
        yield from unlisted(f"{place}.listed_as", "item", given(item.listed_as), rules.items)
        yield from unlisted(f"{place}.lists", "list", item.lists, rules.lists)
        yield from unlisted(f"{place}.joins", "profile", given(item.joins), rules.profiles)
        yield from dice_faults(f"{place}.price_dice", item.price_dice)
