"""Flesh Wound!: a d10 skirmish game in which guns run dry on equal dice."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure
from companion.engine.aftermath import full_recovery
from companion.engine.display import WeaponColumn, stat_column
from companion.engine.due import Due, may_act, may_do, opponents, usual_due_of
from companion.engine.game import AftermathStep, Game
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.games.flesh_wound import upkeep
from companion.games.flesh_wound.checks import stat_check, stat_pool
from companion.games.flesh_wound.schema import Rules
from companion.model.fighter import Fighter, WeaponState

if TYPE_CHECKING:
    from companion.engine.attack import Attack


def _reach(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    weapon = table.rules.weapon(carried)
    return f"{weapon.range:g}" if weapon.range and weapon.type != "template" else ""


def _reload_value(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    weapon = table.rules.weapon(carried)
    return str(weapon.reload) if weapon.capacity else ""


def _due_of(table: Table[Rules], fighter: Fighter) -> list[Due]:
    """An engaged fighter may fire a pistol too, which comes first if it has nothing to fight with."""
    due = usual_due_of(table, fighter)
    weapons = [table.rules.weapon(each) for each in fighter.weapons if each.state == "ready"]
    has_pistol = any(weapon.ranged and weapon.weight == "pistol" for weapon in weapons)
    if has_pistol and (foes := opponents(table, fighter)) and may_do(table, fighter, "shoot"):
        shot = Due(fighter, "shoot", foes[0], why="a pistol in close combat")
        return [shot, *due] if all(weapon.ranged for weapon in weapons) else [*due, shot]
    return due


class FleshWound(Game[Rules]):
    schema = Rules
    aftermath = (AftermathStep("recovery", "Everyone heals, and all weapons are ready", full_recovery),)
    tested_stats = ("bs", "ws", "luck", "grit")
    roster_columns = (
        stat_column("BS", "bs"),
        stat_column("Luck", "luck"),
        stat_column("Grit", "grit"),
        stat_column("Arm", "armour"),
        stat_column("WS", "ws"),
    )
    weapon_columns = (
        WeaponColumn("RoF", lambda table, _, weapon: "/".join(map(str, table.rules.weapon(weapon).rates))),
        WeaponColumn("Cap", lambda table, _, weapon: table.rules.weapon(weapon).capacity or ""),
        WeaponColumn("Dmg", lambda table, _, weapon: table.rules.weapon(weapon).damage),
        WeaponColumn("Range", _reach),
        WeaponColumn("Reload", _reload_value),
    )

    @cached_property
    def shooting(self) -> Attack[Any, Any]:
        from companion.games.flesh_wound.shooting import Shooting

        return Shooting()

    @cached_property
    def melee(self) -> Attack[Any, Any] | None:
        from companion.games.flesh_wound.melee import Melee

        return Melee()

    def actions(self, table: Table[Rules], fighter: Fighter) -> dict[str, int]:
        return {"action": table.rules.stats(fighter).actions}

    def due(self, table: Table[Rules]) -> list[Due]:
        return [each for fighter in may_act(table) for each in _due_of(table, fighter)]

    def end_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        return upkeep.cool(table, fighter)

    def reload(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Procedure[None]:
        return upkeep.reload(table, fighter, weapon)

    def test(self, table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        return stat_check(table, fighter, stat, "check", stat_pool(table, fighter, stat, modifier=modifier))

    def weapon_wait(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        noun = {"empty": "reload action", "cooling": "activation"}.get(weapon.state)
        return Gauge(weapon.wait, table.rules.weapon(weapon).reload.count, noun) if noun else None

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        rules = table.rules.weapon(weapon)
        words: list[str] = []
        if rules.weight != "basic":
            words.append(rules.weight)
        if rules.type != "firearm":
            words.append(rules.type)
        if rules.type == "blast":
            words.append(table.rules.distance(table.rules.diameter(rules)))
        return " ".join(words)


GAME = FleshWound()
