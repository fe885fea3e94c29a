"""Reinforcing a group of henchmen, and merging two."""

import re
from collections import Counter
from copy import deepcopy
from typing import Any

from companion.asks import Procedure
from companion.engine import recruiting
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import listing
from companion.warbands import gear, hiring, market, trading
from companion.warbands.away import playing_refusal
from companion.warbands.list_limits import group_refusal, size_refusal
from companion.warbands.members import GROUP, LISTED, XP, group_name, group_of, mounts, record_of, terms_of
from companion.warbands.purse import pay, roll_total, too_dear


def has_group(table: Table[Any], fighter: Fighter) -> bool:
    """A henchman who joined a warband by `add` or from a CSV file is a group of one."""
    if fighter.dead:
        return False
    if GROUP.get(fighter):
        return True
    is_henchman = hiring.role_of(fighter) == "henchman" and terms_of(table, fighter.profile) is not None
    return is_henchman and LISTED.get(fighter) and hiring.forms_groups(table, fighter.side, fighter.profile)


def name_for_group(table: Table[Any], fighter: Fighter) -> str:
    """The one that it has, or else would be given: `Bows` for Bows-1."""
    return GROUP.get(fighter) or hiring.free_group_name(table, fighter.side, re.sub(r"(?<=.)-\d+$", "", fighter.name))


def _require_group(table: Table[Any], fighter: Fighter) -> None:
    if not has_group(table, fighter):
        raise InputError(f"{fighter.name} is in no group: name a living henchman of a kind that comes in groups.")
    GROUP.set(fighter, name_for_group(table, fighter))


def _gear_needed(table: Table[Any], fighter: Fighter, count: int) -> Counter[str]:
    return Counter(gear.bought_gear(table, fighter) * count)


def _gear_to_buy(table: Table[Any], fighter: Fighter, count: int) -> Counter[str]:
    return _gear_needed(table, fighter, count) - Counter(record_of(table, fighter.side).stash)


def reinforcement_price(table: Table[Any], fighter: Fighter, count: int = 1) -> int:
    """For the new members, and the group's gear that the stash can't supply."""
    to_buy = _gear_to_buy(table, fighter, count).elements()
    hire = count * hiring.hire_price(table, fighter.side, fighter.profile)
    return hire + sum(market.price_of(table, fighter, key) for key in to_buy)


def reinforcement_refusals(table: Table[Any], fighter: Fighter, count: int = 1) -> list[str]:
    """The veterans on offer count only once they have been rolled for."""
    side, group, name = fighter.side, group_of(table, fighter), name_for_group(table, fighter)
    refusals = [
        playing_refusal(table, side),
        group_refusal(table, len(group) + count),
        *hiring.room_refusals(table, side, fighter.profile, count),
        size_refusal(table, side, count * (1 + len(mounts(table, fighter))), fighter.profile),
        too_dear(table, side, reinforcement_price(table, fighter, count), f"{count} more of {name}"),
    ]
    for key, needed in _gear_to_buy(table, fighter, count).items():
        refusals += market.stock_refusals(table, side, key, needed)
    on_offer, wanted = record_of(table, side).veterans, count * XP.get(fighter)
    if on_offer is not None and wanted > on_offer:
        refusals.append(f"The veterans on offer to {side} have {on_offer} XP in all, and these would need {wanted}.")
    return list(dict.fromkeys(filter(None, refusals)))


def _roll_veterans(table: Table[Any], fighter: Fighter) -> Procedure[None]:
    """Once between battles, when a warband first wants new members for an experienced group."""
    dice, record = table.rules.warband.veterans, table.state.side_record(fighter.side)
    if dice and XP.get(fighter) and record.veterans is None:
        record.veterans = yield from roll_total(table, dice, "for veterans", fighter, "XP of the veterans on offer")


def reinforce(table: Table[Any], fighter: Fighter, count: int = 1) -> Procedure[None]:
    """The new members have the group's experience, advances and gear."""
    _require_group(table, fighter)
    side, record = fighter.side, table.state.side_record(fighter.side)
    table.forbid(*reinforcement_refusals(table, fighter, count))
    yield from _roll_veterans(table, fighter)
    wanted = count * XP.get(fighter)
    if record.veterans is not None:
        # A refusal here would take the roll back with it, to be tried again and again.
        if wanted > record.veterans and not table.lenient:
            table.log.warning(f"Nobody joins: they would need {wanted} XP, and {record.veterans} is on offer")
            return
        record.veterans = max(0, record.veterans - wanted)
    to_buy = _gear_to_buy(table, fighter, count)
    for key in (_gear_needed(table, fighter, count) - to_buy).elements():
        record.stash.remove(key)
        table.log.effect(f"From the stash: {gear.item_name(table, key)}")
    names = recruiting.numbered_names(table.state, GROUP.get(fighter), count)
    pay(table, side, count * hiring.hire_price(table, side, fighter.profile), f"hiring {listing(names)}")
    for key, needed in to_buy.items():
        yield from trading.pay_for(table, side, fighter, key, needed)
    terms = terms_of(table, fighter.profile)
    lost_heirlooms = Counter(terms.gear if terms else []) - Counter(gear.heirlooms(table, fighter))
    for name in names:
        newcomer = hiring.enlist_bare(table, side, fighter.profile, name)
        hiring.make_like(table, newcomer, fighter)
        for key in lost_heirlooms.elements():
            gear.give(table, newcomer, key, heirloom=True)


def merge_refusals(table: Table[Any], first: Fighter, second: Fighter) -> list[str]:
    ours, theirs = group_of(table, first), group_of(table, second)
    both = f"{group_name(ours)} and {group_name(theirs)}"
    unlike = (XP.get(first), first.stats) != (XP.get(second), second.stats)
    same_gear = sorted(gear.own_gear(table, first)) == sorted(gear.own_gear(table, second))
    refusals = [
        playing_refusal(table, first.side),
        group_refusal(table, len(ours) + len(theirs)),
        None if same_gear else f"{both} aren't equipped alike.",
        f"{both} differ in experience or stats: merged, all would be as the less experienced." if unlike else None,
    ]
    return list(filter(None, refusals))


def merge(table: Table[Any], first: Fighter, second: Fighter) -> None:
    """The second's group joins the first's. Forced, unlike groups take the less experienced one's stats."""
    _require_group(table, first)
    _require_group(table, second)
    ours, theirs = group_of(table, first), group_of(table, second)
    if second in ours:
        raise InputError(f"{first.name} and {second.name} are in one group already.")
    if first.side != second.side or first.profile != second.profile:
        raise InputError("Only groups of one warband and one profile can merge.")
    table.forbid(*merge_refusals(table, first, second))
    name, lesser = GROUP.get(first), deepcopy(min(first, second, key=XP.get))
    for fighter in (*ours, *theirs):
        table.log.change(f"{fighter.name}: XP", XP.get(fighter), XP.get(lesser), "merged")
        for stat, value in lesser.stats.items():
            table.set_stat(fighter, stat, value, "merged")
        fighter.lasting = dict(lesser.lasting)
        GROUP.set(fighter, name)
