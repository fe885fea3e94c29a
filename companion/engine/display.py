"""What a game tells the panels to draw. It is all plain text: the screen chooses colours and widths."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from companion.model.fighter import Fighter, WeaponState

if TYPE_CHECKING:
    from companion.engine.table import Table


class RosterColumn(NamedTuple):
    title: str  # up to five letters or so
    cell: Callable[[Table[Any], Fighter], object]


class WeaponColumn(NamedTuple):
    title: str
    cell: Callable[[Table[Any], Fighter, WeaponState], object]  # "" where it doesn't apply


class Gauge(NamedTuple):
    """Something drawn as pips and as a number: 2 of 3 `reload action`s."""

    left: int
    full: int
    noun: str = ""


def stat_column(title: str, stat: str, suffix: str = "") -> RosterColumn:
    return RosterColumn(title, lambda table, fighter: f"{getattr(table.rules.stats(fighter), stat)}{suffix}")
