"""The order in which the warriors of a melee strike. It is advice: nothing is refused by it."""

from itertools import groupby
from typing import NamedTuple

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.hands import carries_missile, in_hand
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import STOOD_UP, has, in_first_round, is_charging, is_down, is_its_turn
from companion.model.fighter import Fighter

_POLEARM, _CHARGED, _BY_INITIATIVE, _STOOD_UP, _LAST = range(5)


class StrikeRank(NamedTuple):
    """The lowest strikes first."""

    band: int
    initiative: int
    why: str


def melees(table: Table[Rules], side: str) -> list[list[Fighter]]:
    """Those that this warband is in."""
    found: list[list[Fighter]] = []
    seen: set[str] = set()
    for warrior in table.state.in_play(side):
        if warrior.engaged and warrior.id not in seen:
            found.append(table.state.melee(warrior))
            seen.update(each.id for each in found[-1])
    return found


def strike_order(table: Table[Rules], melee: list[Fighter]) -> list[tuple[StrikeRank, Fighter]]:
    """Those who stand. Whirlwind is used wherever it puts its bearer ahead of more enemies."""
    able = [warrior for warrior in melee if warrior.in_play and not is_down(warrior)]
    usual = _ranked(table, able, by_initiative=False)
    for warrior in able:
        if in_first_round(table, warrior) and has(table, warrior, "whirlwind"):
            whirled = _ranked(table, able, by_initiative=True)
            if _enemies_before(whirled, warrior) < _enemies_before(usual, warrior):
                return whirled
    return usual


def _ranked(table: Table[Rules], warriors: list[Fighter], by_initiative: bool) -> list[tuple[StrikeRank, Fighter]]:
    return sorted(((_rank(table, each, by_initiative), each) for each in warriors), key=lambda pair: pair[0])


def _enemies_before(order: list[tuple[StrikeRank, Fighter]], warrior: Fighter) -> int:
    own = next(rank for rank, each in order if each is warrior)
    return sum(rank < own and each.side != warrior.side for rank, each in order)


def _rank(table: Table[Rules], warrior: Fighter, by_initiative: bool) -> StrikeRank:
    first = next(iter(in_hand(table, warrior)), None)
    effects = Effects(table.rules, warrior, None, first, shared_facts(table, warrior, None) | {"melee": True})
    initiative = effects.number("strike-order", int(table.rules.stats(warrior).i))
    if has(table, warrior, "strikes-last"):
        return StrikeRank(_LAST, initiative, "strikes last")
    if STOOD_UP.get(warrior) and is_its_turn(table, warrior):
        return StrikeRank(_STOOD_UP, initiative, "stood up")
    if by_initiative:
        return StrikeRank(_BY_INITIATIVE, initiative, f"I {initiative}, by Whirlwind")
    polearm = first is not None and table.rules.weapon(first).has("polearm")
    hampered = carries_missile(table, warrior) or has(table, warrior, "mounted")
    if polearm and not hampered and in_first_round(table, warrior):
        return StrikeRank(_POLEARM, initiative, "Polearm")
    if is_charging(table, warrior):
        return StrikeRank(_CHARGED, initiative, "charged")
    return StrikeRank(_BY_INITIATIVE, initiative, f"I {initiative}")


def log_strike_order(table: Table[Rules], side: str) -> None:
    for melee in melees(table, side):
        order = strike_order(table, melee)
        ties = groupby(order, lambda pair: pair[0])
        places = [f"{' = '.join(warrior.name for _, warrior in tied)} ({rank.why})" for rank, tied in ties]
        if places:
            table.log.note(
                f"Strike order: {', '.join(places)}" + ("; roll off ties" if len(places) < len(order) else "")
            )
