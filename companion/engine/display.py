"""What a game tells the panels to draw. It is all plain text: the screen chooses colours and widths."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from companion.engine.table import Table
from companion.model.fighter import Fighter, WeaponState


class RosterColumn(NamedTuple):
    title: str  # up to five letters or so
    cell: Callable[[Table[Any], Fighter], object]
    phases: tuple[str, ...] = ()  # in these phases it comes before the other columns
    stat: str = ""  # the stat that it shows, where its title isn't that stat's key. Cards spell it alike


class WeaponColumn(NamedTuple):
    title: str
    cell: Callable[[Table[Any], Fighter, WeaponState], object]  # "" where it doesn't apply


def stat_column(title: str, stat: str, suffix: str = "", phases: tuple[str, ...] = ()) -> RosterColumn:
    return RosterColumn(title, lambda table, fighter: f"{getattr(table.rules.stats(fighter), stat)}{suffix}", phases)
