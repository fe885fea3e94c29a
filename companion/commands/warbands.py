"""Founding a warband, who is in it, and how it stands."""

from collections.abc import Sequence
from typing import Any

import msgspec

from companion import limits
from companion.asks import Procedure
from companion.commands.warband_words import NO_LISTS, NO_WARBAND, ItemKey, ListKey, MemberName, RecruitKey, WarbandName
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.kinds import Flag, ListOf, Name, Whole
from companion.engine.names import SideName
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import count_of
from companion.verbs import side_does
from companion.warbands import (
    founding,
    gear,
    grouping,
    hiring,
    list_limits,
    members,
    standings,
    trading,
    upkeep,
)
from companion.warbands.hooks import hooks_at
from companion.warbands.purse import gold_of, in_gold

FAMILY = "Warband"
_WARBAND = Param("side", WarbandName(), "Which warband?", without=NO_WARBAND)
_MEMBER = Param("fighter", MemberName(), "Who?")
REFUND = named("refund", Flag(), "Before the warband's first battle, give the whole price back")


@command(
    "found",
    "Found a warband from a list, or put a side on one",
    Param("side", SideName(or_new=True), "What is the warband called?"),
    Param("list", ListKey(), "From which list?", without=NO_LISTS),
    family=FAMILY,
)
def found(table: Table[Any], side: str, list: str) -> None:
    founding.found(table, side, list)


@command(
    "hire",
    "Pay for a warrior, or a group of henchmen",
    optional("name", Name(), "What is its name?"),
    Param("side", WarbandName(), "For which warband?", positional=False, without=NO_WARBAND),
    Param("profile", RecruitKey(), "Whom does it hire?", positional=False),
    named("count", Whole(1, limits.MODELS), "How many"),
    named("gear", ListOf(ItemKey()), "What it brings, where it has a choice"),
    family=FAMILY,
)
def hire(
    table: Table[Any], side: str, profile: str, name: str = "", count: int | None = None, gear: Sequence[str] = ()
) -> Procedure[None]:
    whom = name or members.profile_name(table, profile)
    table.log.title(f"{side_does(side, 'hires')} {whom}" + (f" ×{count}" if count else ""))
    yield from hiring.hire(table, side, profile, name, count, gear)


@command("dismiss", "Let a warrior go; its gear goes to the stash", FIGHTER, REFUND, family=FAMILY)
def dismiss(table: Table[Any], fighter: Fighter, refund: bool = False) -> Procedure[None]:
    table.log.title(f"{side_does(fighter.side, 'dismisses')} {fighter.name}")
    if refund:
        trading.refund_warrior(table, fighter)
    yield from hiring.dismiss(table, fighter)


@command(
    "reinforce",
    "Hire more henchmen into a group, with its experience and gear",
    _MEMBER,
    named("count", Whole(1, limits.MODELS), "How many"),
    family=FAMILY,
)
def reinforce(table: Table[Any], fighter: Fighter, count: int = 1) -> Procedure[None]:
    table.log.title(f"{side_does(fighter.side, 'reinforces')} {grouping.name_for_group(table, fighter)}")
    yield from grouping.reinforce(table, fighter, count)


@command("merge", "Make two groups of henchmen one", _MEMBER, Param("other", MemberName(), "With whom?"), family=FAMILY)
def merge(table: Table[Any], fighter: Fighter, other: Fighter) -> None:
    table.log.title(f"{grouping.name_for_group(table, other)} joins {grouping.name_for_group(table, fighter)}")
    grouping.merge(table, fighter, other)


@command("upkeep", "Pay the hired swords who are still owed, or let them go", _WARBAND, family=FAMILY)
def pay_upkeep(table: Table[Any], side: str) -> Procedure[None]:
    if not upkeep.unpaid(table, side):
        raise InputError(f"{side_does(side, 'owes')} no upkeep: it falls due to hired swords after each battle.")
    table.log.title(f"{side_does(side, 'settles')} the upkeep")
    yield from upkeep.settle_upkeep(table, side)


@command(
    "award",
    "Give a warrior or its group experience, with any advance that it earns",
    _MEMBER,
    Param("xp", Whole(1, 99), "How much experience?"),
    optional("reason", Name(), "What for?"),
    family=FAMILY,
)
def award(table: Table[Any], fighter: Fighter, xp: int, reason: str = "") -> None:
    if not table.rules.lists:
        raise InputError(NO_LISTS)
    group, hooks = members.group_of(table, fighter), hooks_at(table)
    table.log.title(f"{members.group_name(group)} gains {xp} XP", reason)
    if fighter.dead or not hooks.earns_experience(table, fighter):
        raise InputError(f"{fighter.name} earns no experience: correct it with set NAME xp+={xp} if you must.")
    hooks.award(table, group, xp, reason)


@command("warband", "List a warband's figures, its stash and what is wrong", _WARBAND, family=FAMILY, only_looks=True)
def warband(table: Table[Any], side: str) -> Result:
    data, record = warband_data(table, side), standings.record(table, side)
    figures = f"{in_gold(table, gold_of(table, side))}, {count_of(data['size'], 'warrior')}, rating {data['rating']}"
    table.log.title(side, f"{figures}, {record}")
    for group in members.groups(table, members.living(table, side)):
        first = group[0]
        parts = [members.profile_name(table, first.profile), hiring.role_of(first), f"{members.XP.get(first)} XP"]
        carries = gear.items_in_words(table, gear.carried(table, first))
        table.log.note(f"{members.group_name(group)}: {', '.join(filter(None, parts))}; {carries or 'no gear'}")
    for what, keys in (("Stash", data["stash"]), ("Found, and yet to buy", data["finds"])):
        if keys:
            table.log.note(f"{what}: {gear.items_in_words(table, keys)}")
    for problem in data["problems"]:
        table.log.warning(problem)
    return data


def warband_data(table: Table[Any], side: str) -> Result:
    record = members.record_of(table, side)
    grouped = [group for group in members.groups(table, members.living(table, side)) if members.GROUP.get(group[0])]
    return {
        "list": record.warband_list,
        "rating": members.rating(table, side),
        "size": members.size(table, side),
        "record": msgspec.structs.asdict(standings.record(table, side)),
        "stash": list(record.stash),
        "finds": list(record.finds),
        "groups": {members.GROUP.get(group[0]): [each.name for each in group] for group in grouped},
        "problems": list_limits.problems(table, side),
    }


@command("standings", "List the sides by wins, draws and rating", family=FAMILY, only_looks=True)
def list_standings(table: Table[Any]) -> Result:
    rows = standings.standings(table)
    table.log.title("Standings", count_of(sum(battle.finished for battle in table.state.battles), "battle"))
    for row in rows:
        table.log.note(f"{row.place}. {row.side}: {row.record}" + (f", rating {row.rating}" if row.rating else ""))
    return {
        "standings": [
            {"place": row.place, "side": row.side, "rating": row.rating, **msgspec.structs.asdict(row.record)}
            for row in rows
        ]
    }


COMMANDS = (found, hire, dismiss, reinforce, merge, pay_upkeep, award, warband, list_standings)
