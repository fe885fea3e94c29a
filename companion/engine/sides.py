"""A side's name is the key to its purse, its record and its battles, so they change names together."""

from typing import Any, TypeVar

from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.text import listing

T = TypeVar("T")


def rename_side(state: Campaign, old: str, new: str) -> None:
    def renamed(side: str) -> str:
        return new if side == old else side

    def rekeyed(by_side: dict[str, T]) -> dict[str, T]:
        return {renamed(side): value for side, value in by_side.items()}

    if new != old:
        state.side_records.pop(new, None)
    for fighter in state.fighters.values():
        fighter.side = renamed(fighter.side)
    state.purses, state.side_records = rekeyed(state.purses), rekeyed(state.side_records)
    for record in state.side_records.values():
        record.split_from = renamed(record.split_from)
    for battle in state.battles:
        battle.sides = list(map(renamed, battle.sides))
        battle.winner = battle.winner and renamed(battle.winner)
        battle.ratings = rekeyed(battle.ratings)
        for points in battle.points:
            points.side = renamed(points.side)
    if turn := state.turn:
        turn.sides, turn.withdrawn = list(map(renamed, turn.sides)), list(map(renamed, turn.withdrawn))
        turn.side, turn.first = renamed(turn.side), turn.first and renamed(turn.first)


def change_side(table: Table[Any], fighter: Fighter, new: str) -> None:
    """Moves a fighter. A side whose fighters all move to one new name has only been renamed, and keeps what it had."""
    state, old = table.state, fighter.side
    if new == old:
        return
    if new not in state.known_sides():
        state.side_record(new).split_from = old
    fighter.side = new
    if state.of_side(old):
        return
    if _has_nothing_of_its_own(state, new, old):
        rename_side(state, old, new)
        table.log.note(f"All of {old} is {new} now, and keeps what it had")
    elif owned := [f"{amount} {item}" for item, amount in state.purses.get(old, {}).items() if amount]:
        table.log.note(f"{old} has nobody left, and keeps its {listing(owned)}: adjust can hand that over")


def _has_nothing_of_its_own(state: Campaign, side: str, origin: str) -> bool:
    """Whether the side was split from `origin`, and has neither used its purse nor fought since."""
    record = state.side_records.get(side)
    fought = any(side in battle.scores() for battle in state.battles) or (state.turn and side in state.turn.sides)
    return record is not None and record.split_from == origin and side not in state.purses and not fought
