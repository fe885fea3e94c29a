"""What a warrior's rank and its warband's list mean between battles, and how a stat gets better or worse for good."""

from companion.engine.table import Table
from companion.games.coreheim.campaign_schema import STAT_LIMIT, Recruit, Stat, WarbandList
from companion.games.coreheim.schema import MOST_ATTACKS, Rules
from companion.model.fighter import Fighter
from companion.warbands import members

# The stats that get better as they rise, with the lowest and highest that they can be.
_RISING = {"m": (0, STAT_LIMIT), "health": (1, STAT_LIMIT), "a": (0, MOST_ATTACKS)}


def list_of(table: Table[Rules], side: str) -> WarbandList | None:
    """A side that is on no list keeps the plainer rules: no groups, races, skill lists, finds or captors."""
    return table.rules.lists.get(members.record_of(table, side).warband_list)


def is_listed(table: Table[Rules], warrior: Fighter) -> bool:
    return list_of(table, warrior.side) is not None


def terms_of(table: Table[Rules], warrior: Fighter) -> Recruit:
    """Blank terms for a warrior who is on no list."""
    terms = members.terms_of(table, warrior.profile) if is_listed(table, warrior) else None
    return terms if isinstance(terms, Recruit) else Recruit(price=0)


def is_hired_sword(table: Table[Rules], warrior: Fighter) -> bool:
    return members.is_hired_sword(warrior) and is_listed(table, warrior)


def is_monster(table: Table[Rules], warrior: Fighter) -> bool:
    return "monster" in warrior.traits and is_listed(table, warrior)


def stepped(table: Table[Rules], warrior: Fighter, stat: Stat, steps: int) -> int:
    """The stat once it is this many steps better, or worse for a negative number. A BS of 0 is none, and stays so."""
    value = int(getattr(table.rules.own_stats(warrior), stat))
    if stat == "bs" and not value:
        return 0
    low, high = _RISING.get(stat, (-STAT_LIMIT if stat == "t" else 1, STAT_LIMIT))
    return max(low, min(high, value + (steps if stat in _RISING else -steps)))


def is_better(stat: Stat, value: int, than: int) -> bool:
    return value > than if stat in _RISING else value < than
