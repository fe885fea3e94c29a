"""Steps between battles that several games share."""

from typing import Any

from companion.engine.table import Table
from companion.model.campaign import Battle


def full_recovery(table: Table[Any], battle: Battle) -> None:
    """Everyone but the dead returns to full health and strength, with every weapon ready."""
    for fighter in table.state.fighters.values():
        if not fighter.dead:
            table.mend(fighter, fighter.damage)
            table.log.change(f"{fighter.name}: models", fighter.models, fighter.full_models)
            fighter.models = fighter.full_models
            table.bring_back(fighter)
            for weapon in fighter.weapons:
                table.set_weapon(fighter, weapon, "ready")
