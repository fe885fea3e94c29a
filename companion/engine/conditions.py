"""Conditions that an effect gives."""

from collections.abc import Iterable
from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter


def inflict(table: Table[Any], fighter: Fighter, marks: Iterable[tuple[str, int, str]]) -> None:
    """Each mark is a condition, its level and the rule that gives it. A higher level that it has already stays."""
    for name, level, why in dict.fromkeys(marks):
        had = fighter.condition(name)
        if fighter.in_play and not (had and had.lasting):
            table.mark(fighter, name, why, level=max(level, had.level if had else 1))
