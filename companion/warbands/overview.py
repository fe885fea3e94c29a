"""A warband in words and figures, as both its screen and its printed sheet give them."""

from copy import deepcopy
from typing import Any

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.checking import stat_keys
from companion.rulebook.values import shown_stat
from companion.rulebook.warbands import WarbandRules
from companion.text import count_of, stat_title
from companion.warbands import gear, hiring, list_limits, members
from companion.warbands.away import is_away
from companion.warbands.members import CAPTURED


def stat_line(table: Table[Any], fighter: Fighter) -> dict[str, str]:
    """By title, with what its gear and traits do to them."""
    if own := table.game.stat_line(table, fighter):
        return own
    stats = table.rules.stats(fighter)
    return {stat_title(name): shown_stat(getattr(stats, name)) for name in stat_keys(table.game.schema)}


def stat_line_with(table: Table[Any], fighter: Fighter, item: str) -> dict[str, str]:
    equipped = deepcopy(fighter)
    gear.give(table, equipped, item)
    return stat_line(table, equipped)


def kind_in_words(table: Table[Any], fighter: Fighter) -> str:
    """`Captain, leader`, less the profile where its name says that already."""
    profile, role = members.profile_name(table, fighter.profile), hiring.role_of(fighter)
    words = [] if fighter.name.startswith(profile) else [profile]
    if role != "henchman":
        words.append(role)
    return ", ".join(words)


def trait_names(table: Table[Any], fighter: Fighter) -> list[str]:
    """Its traits and lasting conditions, less those that only give its rank or say that it is away."""
    glossary, ranks = table.rules.glossary, (members.HERO, members.LEADER, members.HIRED_SWORD)
    names = [glossary.trait(trait).name for trait in fighter.traits if trait not in ranks]
    lasting = [each for each in fighter.conditions if each.lasting and each.name != CAPTURED]
    return names + [glossary.condition(each.name, each.level).name for each in lasting]


def misses_in_words(battles: int) -> str:
    return f"misses {count_of(battles, 'battle')}"


def absence(state: Campaign, fighter: Fighter) -> str:
    """Why this living warrior can't be counted on for the next battle. Empty if it can."""
    if members.is_captive(state, fighter):
        return CAPTURED
    if battles := members.MISSES.get(fighter):
        return misses_in_words(battles)
    return "benched" if fighter.benched and not is_away(fighter) else ""


def headcounts(table: Table[Any], side: str) -> list[tuple[str, int, int | None]]:
    """What the list limits, how many the warband has, and the most that it may have."""
    counts = [("warriors", members.size(table, side), list_limits.most_warriors(table, side))]
    most_heroes = table.rules.warband.most_heroes
    if members.list_of(table, side) and most_heroes != WarbandRules().most_heroes:
        counts.append(("heroes", len(members.heroes(table, side)), most_heroes))
    return counts


def ranked_groups(table: Table[Any], side: str) -> list[list[Fighter]]:
    """The leader, the heroes, the henchmen, then the hired swords."""
    order = ("leader", "hero", "henchman", "hired sword")
    groups = members.groups(table, members.living(table, side))
    return sorted(groups, key=lambda group: order.index(hiring.role_of(group[0])))


def weapon_figures(table: Table[Any], bearer: Fighter, key: str) -> dict[str, str]:
    """The game's columns for this weapon, by title."""
    weapon = WeaponState(label=key, kind=key)
    return {column.title: str(column.cell(table, bearer, weapon)) for column in game_at(table).weapon_columns}
