"""Where a game has its say between battles. A game that needs one of these is a `WarbandGame` too."""

from abc import ABC, abstractmethod
from typing import Any

from companion.asks import Steps
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.warbands.members import XP, group_name


class WarbandHooks:
    def hired(self, table: Table[Any], fighter: Fighter) -> Steps:
        """Once a newcomer has its stats, traits and gear. Not for one who copies its group, or served before."""
        return None

    def received(self, table: Table[Any], fighter: Fighter, item: str) -> Steps:
        """Once it has been bought or passed this item. It may use the item up."""
        return None

    def dismissed(self, table: Table[Any], fighter: Fighter) -> Steps:
        """Once it has left the roster."""
        return None

    def sheet_reminders(self, table: Table[Any], fighter: Fighter) -> dict[str, str]:
        """By name, what its sheet should explain besides its traits, conditions and gear."""
        return {}

    def earns_experience(self, table: Table[Any], fighter: Fighter) -> bool:
        return True

    def meets_objectives(self, table: Table[Any], fighter: Fighter) -> bool:
        return True

    def award(self, table: Table[Any], group: list[Fighter], amount: int, why: str) -> None:
        """Gives each member of one group this much experience."""
        table.log.change(f"{group_name(group)}: XP", XP.get(group[0]), XP.get(group[0]) + amount, why)
        for fighter in group:
            XP.set(fighter, XP.get(fighter) + amount)


class WarbandGame(ABC):
    @property
    @abstractmethod
    def warband_hooks(self) -> WarbandHooks: ...


def hooks_at(table: Table[Any]) -> WarbandHooks:
    return table.game.warband_hooks if isinstance(table.game, WarbandGame) else WarbandHooks()
