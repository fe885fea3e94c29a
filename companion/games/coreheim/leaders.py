"""Who leads a warband that has lost its leader."""

from collections.abc import Iterable

from companion.asks import Procedure, pick_fighter
from companion.engine.table import Table
from companion.games.coreheim.ranks import list_of
from companion.games.coreheim.schema import Rules
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.warbands.members import LEADER, heroes, is_leader, living
from companion.warbands.standings import record

# It is cleared as a battle starts and as it finishes, so it holds only between two.
_JUST_SUCCEEDED = Tracker("just-succeeded", False, "this_battle")


def led_last_battle(warrior: Fighter) -> bool:
    return is_leader(warrior) and not _JUST_SUCCEEDED.get(warrior)


def succeed_lost_leaders(table: Table[Rules], sides: Iterable[str]) -> Procedure[None]:
    """The hero with the best Ld takes over, and its player breaks a tie."""
    for side in sides:
        if any(map(is_leader, living(table, side))) or not _had_a_leader(table, side):
            continue
        if candidates := heroes(table, side):
            best = min(table.rules.own_stats(hero).ld for hero in candidates)
            tied = [hero for hero in candidates if table.rules.own_stats(hero).ld == best]
            successor = yield from pick_fighter(f"Who leads {side} now?", tied)
            successor.traits.append(LEADER)
            _JUST_SUCCEEDED.set(successor, True)
            table.log.effect(f"{successor.name} leads {side} now (the hero with the best Ld)")


def _had_a_leader(table: Table[Rules], side: str) -> bool:
    """A warband on a list that has yet to fight must hire its leader instead."""
    if any(map(is_leader, table.state.of_side(side))):
        return True
    return list_of(table, side) is not None and record(table, side).played > 0
