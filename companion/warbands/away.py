"""The sides of a club that have no part in the battle under way. They wait on the bench, and return as they were."""

from typing import Any

from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.verbs import side_does

_RETURNS_TO = Tracker("away", "", "this_battle")  # "field" or "bench"


def send_away(fighter: Fighter) -> None:
    _RETURNS_TO.set(fighter, "bench" if fighter.benched else "field")
    fighter.benched = True


def is_away(fighter: Fighter) -> bool:
    return fighter.benched and bool(_RETURNS_TO.get(fighter))


def present(state: Campaign) -> list[Fighter]:
    return [fighter for fighter in state.fighters.values() if not is_away(fighter)]


def bring_home(state: Campaign) -> None:
    for fighter in state.fighters.values():
        if is_away(fighter):
            fighter.benched = _RETURNS_TO.get(fighter) == "bench"
        _RETURNS_TO.clear(fighter)


def is_playing(table: Table[Any], side: str) -> bool:
    turn = table.state.turn
    return turn is not None and side in turn.sides


def playing_refusal(table: Table[Any], side: str) -> str | None:
    return (
        f"{side_does(side, 'is')} in a battle: hire and trade once that is over." if is_playing(table, side) else None
    )
