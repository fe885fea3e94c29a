"""The list, stash and record that travel with a warband, and the house rules that its list relies on."""

from itertools import count
from typing import Any

from msgspec import Struct

from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Record
from companion.model.fighter import Fighter, Value
from companion.rulebook.document import Document, difference, effective, split_carried
from companion.text import fold, keyword, listing, shorten
from companion.verbs import side_does
from companion.warbands import gear, list_limits, members, standings

PARTS = ("lists", "recruits", "profiles", "equipment", "item_kinds", "items")
MOST_ENTRIES = 1000
# The keys that a warband uses, by the part of the ruleset that has them.
Used = dict[str, list[str]]


class Belongings(Struct, kw_only=True):
    """What a warband on a list brings besides its fighters and its purse."""

    warband_list: str = ""
    stash: list[str] = []
    record: Record = Record()
    rules: dict[str, Document] = {}  # by part


def keys_in_use(table: Table[Any], side: str, fighters: list[Fighter]) -> Used:
    """All that the warband has, or can hire or equip from its list. Nothing for a side that is on none."""
    rules, record, chosen = table.rules, members.record_of(table, side), members.list_of(table, side)
    if not chosen:
        return {part: [] for part in (*PARTS, "weapons", "traits")}
    named = [*chosen.warriors, *(each.profile for each in fighters if each.profile)]
    profiles = [key for name in named for key in rules.profile_lineage(name) if key in rules.profiles]
    recruits = {key: rules.recruits[key] for key in profiles if key in rules.recruits}
    equipment = [key for each in recruits.values() for key in each.uses]
    items = [*record.stash, *(key for each in fighters for key in gear.carried(table, each))]
    items += [key for name in equipment for key in rules.equipment[name].items]
    items += [key for each in recruits.values() for keys in (each.gear, *each.gear_choices) for key in keys]
    items += [rules.items[key].listed_as for key in items if key in rules.items]
    issued = [split_carried(entry)[0] for key in profiles for entry in rules.profiles[key].get("weapons", [])]
    traits = [trait for each in (*recruits.values(), *chosen.variants.values()) for trait in each.traits]
    traits += [str(trait) for key in profiles for trait in rules.profiles[key].get("traits", [])]
    weapons = [key for key in (*items, *issued) if key in rules.weapons]
    used = {
        "lists": [record.warband_list],
        "recruits": list(recruits),
        "profiles": profiles,
        "equipment": equipment,
        "item_kinds": [rules.items[key].kind for key in items if key in rules.items],
        "items": items,
        "weapons": weapons,
        "traits": [*traits, *items, *(str(trait) for key in weapons for trait in rules.weapons[key].traits)],
    }
    return {part: list(dict.fromkeys(filter(None, keys))) for part, keys in used.items()}


def belongings_of(table: Table[Any], side: str, used: Used, shipped: Document) -> Belongings:
    """Of the rules, only those that not every player has."""
    if not members.list_of(table, side):
        return Belongings()
    own, record = effective(table.state), members.record_of(table, side)
    rules = {"warband": difference(shipped.get("warband", {}), own.get("warband", {}))}
    for part in PARTS:
        entries, usual = own.get(part, {}), shipped.get(part, {})
        rules[part] = {key: entries[key] for key in used[part] if entries.get(key) != usual.get(key) and key in entries}
    return Belongings(
        warband_list=record.warband_list,
        stash=record.stash,
        record=standings.record(table, side),
        rules={part: entries for part, entries in rules.items() if entries},
    )


def adopt_list_rules(table: Table[Any], brought: dict[str, Document]) -> tuple[list[str], list[str]]:
    """Adds what the campaign lacks to its house rules, and changes nothing that it has. Returns notes and problems."""
    if sum(map(len, brought.values())) > MOST_ENTRIES:
        raise InputError(f"A warband can bring at most {MOST_ENTRIES:,} entries for its list: take some out.")
    own, differing = effective(table.state), []
    new: dict[str, Document] = {}
    for part in PARTS:
        known = {keyword(key): entry for key, entry in own.get(part, {}).items()}
        for key, entry in brought.get(part, {}).items():
            if keyword(key) not in known:
                new.setdefault(part, {})[key] = entry
            elif entry != known[keyword(key)]:
                differing.append(f"{part}.{shorten(key)}")
    names = listing((f"{part}.{shorten(key)}" for part in new for key in new[part]), most=40)
    for key, value in brought.get("warband", {}).items():
        ours = own.get("warband", {}).get(key)
        if key == "slots" and isinstance(value, dict):
            if slots := {name: size for name, size in value.items() if name not in table.rules.warband.slots}:
                new.setdefault("warband", {})[key] = slots
        elif ours is None and not table.rules.lists:
            new.setdefault("warband", {})[key] = value
        elif ours != value:
            differing.append(f"warband.{shorten(key)}")
    problems = []
    if differing:
        problems.append(f"This campaign's rules count where the warband's differ: {listing(differing, most=40)}.")
    if not names:
        return [], problems
    try:
        table.change_rules(new)
    except InputError as error:
        return [], [*problems, f"The house rules of its list don't fit this campaign, so they are left out. {error}"]
    return [f"Added to this campaign's house rules: {names}"], problems


def rename_taken_groups(table: Table[Any], arrivals: list[tuple[str, dict[str, Value]]]) -> None:
    """Given each arrival's side and trackers. A group stays apart from one of its name that the side has already."""
    key = members.GROUP.key
    taken = {(fold(each.side), members.GROUP.get(each)) for each in table.state.fighters.values()}
    in_use = {group for _, group in taken} | {trackers.get(key) for _, trackers in arrivals}
    for side, trackers in arrivals:
        if (group := trackers.get(key)) and (fold(side), group) in taken:
            trackers[key] = next(name for number in count(2) if (name := f"{group} {number}") not in in_use)


def hand_over(table: Table[Any], brought: Belongings, side: str, is_new: bool) -> list[str]:
    """Once its fighters have joined. A side that has fighters already keeps its own list. Returns problems."""
    if not (brought.warband_list or brought.stash or brought.record.played):
        return []
    record, problems = table.state.side_record(side), []
    if brought.stash:
        record.stash += brought.stash
        table.log.effect(f"To the stash: {gear.items_in_words(table, brought.stash)}")
    if is_new and not standings.record(table, side).played:
        record.earlier = brought.record
        if brought.record.played:
            table.log.note(f"{side_does(side, 'brings')} a record: {brought.record}")
    elif brought.record.played:
        table.log.note(f"The record of {side} stays. The warband's was {brought.record}")
    if brought.warband_list in table.rules.lists:
        if is_new:
            record.warband_list = brought.warband_list
        elif not record.warband_list:
            problems.append(f"{side} is on no list, and the warband was on {brought.warband_list}: use found.")
    elif brought.warband_list:
        problems.append(
            f'There is no list "{shorten(brought.warband_list)}" in this campaign, so its limits and prices don\'t '
            "apply, and its kit may do nothing: try rules update, then put it on a list with found."
        )
    members.mark_listed(table)
    return problems + list_limits.problems(table, side)
