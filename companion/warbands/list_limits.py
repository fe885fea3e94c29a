"""The limits that a list sets on who is in a warband, and what is wrong with one."""

from collections.abc import Iterator
from typing import Any

from companion.engine.table import Table
from companion.text import count_of, keyword, possessive
from companion.verbs import side_does
from companion.warbands import members
from companion.warbands.gear import gear_faults, own_gear
from companion.warbands.members import GROUP, OFF_LIST, is_a, list_of, living, profile_name, terms_of


def most_warriors(table: Table[Any], side: str, joining: str = "", count: int = 0) -> int | None:
    """The list's size, with the extra places that are filled once `count` of that profile have joined."""
    chosen = list_of(table, side)
    if not chosen:
        return None
    warriors, extra = living(table, side), chosen.extra
    if not extra or not any(keyword(extra.needs) in each.traits for each in warriors):
        return chosen.size
    if not extra.profile:
        return chosen.size + extra.size
    fitting = how_many(table, side, extra.profile) + (count if joining == extra.profile else 0)
    return chosen.size + min(extra.size, fitting)


def how_many(table: Table[Any], side: str, profile: str) -> int:
    return sum(is_a(table, fighter, profile) for fighter in living(table, side))


def size_refusal(table: Table[Any], side: str, count: int, profile: str = "") -> str | None:
    """Why the warband has no room for this many more, if it hasn't. With none, why it is too large."""
    most, size = most_warriors(table, side, profile, count), members.size(table, side) + count
    if most is None or size <= most:
        return None
    return f"{side} may have {count_of(most, 'warrior')}, not {size}."


def type_refusal(table: Table[Any], side: str, count: int, profile: str) -> str | None:
    terms, total = terms_of(table, profile), how_many(table, side, profile) + count
    if not terms or total <= terms.most:
        return None
    return f"{side} may have only {terms.most} of {profile_name(table, profile)}, not {total}."


def hero_refusal(table: Table[Any], side: str, count: int) -> str | None:
    most, total = table.rules.warband.most_heroes, len(members.heroes(table, side)) + count
    return f"{side} may have {count_of(most, 'hero', 'heroes')}, not {total}." if total > most else None


def group_refusal(table: Table[Any], size: int) -> str | None:
    most = table.rules.warband.group_size
    return f"A group has at most {count_of(most, 'member')}, not {size}." if size > most else None


def list_refusal(table: Table[Any], side: str, profile: str) -> str | None:
    chosen = list_of(table, side)
    if not chosen:
        return f"{side_does(side, 'is')} on no list: choose one with found, or use add, which is free."
    if set(table.rules.profile_lineage(profile)).intersection(chosen.warriors):
        return None
    name = members.list_name(table, members.record_of(table, side).warband_list)
    return f"{profile_name(table, profile)} isn't on {possessive(side)} list, {name}."


def leader_fault(table: Table[Any], side: str) -> str | None:
    chosen = list_of(table, side)
    if not chosen or not chosen.leader:
        return None
    if any(members.is_leader(each) or is_a(table, each, chosen.leader) for each in living(table, side)):
        return None
    # The JSON's `problems` has this sentence, so its wording stays.
    return f"{side} has no leader: hire its {profile_name(table, chosen.leader)}."


def problems(table: Table[Any], side: str) -> list[str]:
    """All that is wrong with a warband by its list. A side that is on no list has nothing wrong."""
    if not list_of(table, side):
        return []
    return list(dict.fromkeys(filter(None, _problems(table, side))))


def _problems(table: Table[Any], side: str) -> Iterator[str | None]:
    yield leader_fault(table, side)
    yield size_refusal(table, side, 0)
    yield hero_refusal(table, side, 0)
    for group in members.groups(table, living(table, side)):
        first = group[0]
        if not first.profile:
            yield f"{first.name} has no profile, so it is on no list."
        elif not OFF_LIST.get(first):
            yield list_refusal(table, side, first.profile)
        yield type_refusal(table, side, 0, first.profile)
        yield group_refusal(table, len(group))
        if any(sorted(own_gear(table, each)) != sorted(own_gear(table, first)) for each in group):
            yield f"The group {GROUP.get(first)} isn't equipped alike."
            yield from (fault for each in group[1:] for fault in gear_faults(table, each))
        yield from gear_faults(table, first)
