"""Who is in a warband, in which group, and what the warband adds up to."""

from typing import Any

from companion.engine.table import Table
from companion.model.campaign import Campaign, Side
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.rulebook.warbands import Recruit, WarbandList
from companion.text import keyword, title

HERO, LEADER, HIRED_SWORD = "hero", "leader", "hired-sword"
CAPTURED = "captured"  # the condition, in a game that takes prisoners

XP = Tracker("xp", 0, "lasting", "Experience")
# A game that lays warriors up keeps the count under this name.
MISSES = Tracker("misses", 0, "lasting", "Battles that it must still sit out")
GROUP = Tracker("group", "", "lasting")  # the name of its group of henchmen
LISTED = Tracker("listed", False, "lasting", "It plays by its warband's list, so its kit counts")
OFF_LIST = Tracker("off-list", False, "lasting")  # it joined by a rule, so the list needn't have its profile


def record_of(table: Table[Any], side: str) -> Side:
    """To read. `state.side_record` gives the one to write to."""
    return table.state.side_records.get(side) or Side()


def list_of(table: Table[Any], side: str) -> WarbandList | None:
    """None for a side that was never founded."""
    found: WarbandList | None = table.rules.lists.get(record_of(table, side).warband_list)
    return found


def list_name(table: Table[Any], key: str) -> str:
    return table.rules.lists[key].name or title(key)


def warbands(table: Table[Any], among: list[str] | None = None) -> list[str]:
    """The sides that are on a list."""
    return [side for side in (table.state.known_sides() if among is None else among) if list_of(table, side)]


def mark_listed(table: Table[Any]) -> None:
    """Marks each member of a warband on a list, however it joined, for the rules that see only the fighter."""
    if listed := {side for side in table.state.side_records if list_of(table, side)}:
        for fighter in table.state.fighters.values():
            if fighter.side in listed:
                LISTED.set(fighter, True)


def terms_of(table: Table[Any], profile: str) -> Recruit | None:
    """A copy of a profile is hired, limited and equipped as its original is."""
    recruits = table.rules.recruits
    return next((recruits[key] for key in table.rules.profile_lineage(profile) if key in recruits), None)


def is_a(table: Table[Any], fighter: Fighter, profile: str) -> bool:
    return profile in table.rules.profile_lineage(fighter.profile)


def profile_name(table: Table[Any], profile: str) -> str:
    return str(table.rules.profiles.get(profile, {}).get("name") or title(profile))


def is_leader(fighter: Fighter) -> bool:
    return LEADER in fighter.traits


def is_hero(fighter: Fighter) -> bool:
    return HERO in fighter.traits or is_leader(fighter)


def is_hired_sword(fighter: Fighter) -> bool:
    return HIRED_SWORD in fighter.traits


def is_captive(state: Campaign, fighter: Fighter) -> bool:
    return fighter.has(CAPTURED) or any(fighter.id in side.captives for side in state.side_records.values())


def captives_of(table: Table[Any], side: str) -> list[Fighter]:
    """Those that it holds, and its own that another warband holds."""
    found = []
    for captor, record in table.state.side_records.items():
        found += [each for each in table.state.by_ids(record.captives) if side in (captor, each.side)]
    return found


def living(table: Table[Any], side: str) -> list[Fighter]:
    return [fighter for fighter in table.state.of_side(side) if not fighter.dead]


def heroes(table: Table[Any], side: str) -> list[Fighter]:
    return [fighter for fighter in living(table, side) if is_hero(fighter) and not is_hired_sword(fighter)]


def group_of(table: Table[Any], fighter: Fighter) -> list[Fighter]:
    """The living members of its group, or itself alone."""
    name = GROUP.get(fighter)
    if not name or fighter.dead:
        return [fighter]
    return [other for other in living(table, fighter.side) if GROUP.get(other) == name]


def groups(table: Table[Any], fighters: list[Fighter]) -> list[list[Fighter]]:
    """The groups that these fighters are in, each once and whole. A hero is a group of one."""
    found = (group_of(table, fighter) for fighter in fighters)
    return list({group[0].id: group for group in found}.values())


def group_name(group: list[Fighter]) -> str:
    """`Boss`, or `Bows (3)`."""
    return f"{GROUP.get(group[0])} ({len(group)})" if len(group) > 1 else group[0].name


def mounts(table: Table[Any], fighter: Fighter) -> list[str]:
    """Its items that count as warriors."""
    rules = table.rules
    keys = (rules.item_keys.get(keyword(entry)) for entry in fighter.kit)
    return [key for key in keys if key and rules.kind_of(key).counts]


def size(table: Table[Any], side: str) -> int:
    """Its warriors and their mounts. Hired swords don't count."""
    return sum(1 + len(mounts(table, each)) for each in living(table, side) if not is_hired_sword(each))


def rating_parts(table: Table[Any], side: str) -> dict[str, int]:
    """What the rating is the sum of. A side that is on no list counts only heads and experience."""
    each, members = table.rules.warband.rating_per_warrior, living(table, side)
    if not list_of(table, side):
        return {"warriors": each * len(members), "experience": sum(map(XP.get, members))}
    parts = {"warriors": each * size(table, side), "experience": sum(map(XP.get, members))}
    for fighter in members:
        terms = terms_of(table, fighter.profile)
        if terms and terms.rating:
            part = "hired swords" if is_hired_sword(fighter) else profile_name(table, fighter.profile)
            parts[part] = parts.get(part, 0) + terms.rating
    return parts


def rating(table: Table[Any], side: str) -> int:
    return sum(rating_parts(table, side).values())
