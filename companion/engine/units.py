"""What the games with units of several models share."""

from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter


def heal_unit(table: Table[Any], unit: Fighter, amount: int) -> None:
    """Healing is for the wounded model. Only a unit that is wiped out gets one back."""
    if amount and not unit.models and not unit.dead:
        table.log.change(f"{unit.name}: models", 0, 1)
        unit.models, unit.damage = 1, table.rules.stats(unit).health
    elif amount > unit.damage and unit.models < unit.full_models:
        table.log.note("Fallen models don't heal: to bring some back, set models")
    table.mend(unit, amount)
    table.game.reassess(table, unit)
