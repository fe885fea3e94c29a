"""What the games with units of several models share."""

from companion.engine.board import R
from companion.engine.game import Game
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.text import count_of


class UnitGame(Game[R]):
    """A game in which damage goes on one model of a unit at a time."""

    counters = ("models",)

    def heal(self, table: Table[R], fighter: Fighter, amount: int) -> None:
        """Healing is for the wounded model. Only a unit that is wiped out gets one back."""
        if amount and not fighter.models and not fighter.dead:
            table.log.change(f"{fighter.name}: models", 0, 1)
            fighter.models, fighter.damage = 1, table.rules.stats(fighter).health
        elif amount > fighter.damage and fighter.models < fighter.full_models:
            table.log.note("Fallen models don't heal: to bring some back, set models")
        super().heal(table, fighter, amount)

    def health(self, table: Table[R], fighter: Fighter) -> Gauge:
        gauge = super().health(table, fighter)
        return gauge if fighter.models else gauge._replace(left=0)


def models_left(units: list[Fighter]) -> str:
    """`20 models`, or `14 of 20 models`."""
    left, full = sum(unit.models for unit in units if unit.in_play), sum(unit.full_models for unit in units)
    return count_of(full, "model") if left == full else f"{left} of {count_of(full, 'model')}"
