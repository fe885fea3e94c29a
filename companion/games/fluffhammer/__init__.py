"""Fluffhammer 40k: a d6 game of units, in which each gun has its own fire modes."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure
from companion.engine.aftermath import full_recovery
from companion.engine.army_list import ArmyList, Conversion
from companion.engine.due import Due
from companion.engine.game import AftermathStep
from companion.engine.table import Table
from companion.engine.units import UnitGame
from companion.games.fluffhammer import due, harm, joining, orders, panels, units
from companion.games.fluffhammer.rolls import stat_test
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter, WeaponState

if TYPE_CHECKING:
    from companion.engine.attack import Attack


class Fluffhammer(UnitGame[Rules]):
    schema = Rules
    commands = orders.COMMANDS
    keys = {"brace": "k", "run": "M", "charge": "v", "lost": "K", "join": "J"}
    aftermath = (AftermathStep("recovery", "Every unit returns to full strength", full_recovery),)
    trackers = (units.MOVED, units.RAN, units.FIRED, units.FIRED_SINGLE, units.FOUGHT)
    tested_stats = ("ld", "i", "s", "t", "ws", "bs")
    roster_columns = panels.ROSTER_COLUMNS
    weapon_columns = panels.WEAPON_COLUMNS

    @cached_property
    def shooting(self) -> Attack[Any, Any]:
        from companion.games.fluffhammer.shooting import Shooting

        return Shooting()

    @cached_property
    def melee(self) -> Attack[Any, Any] | None:
        from companion.games.fluffhammer.melee import Melee

        return Melee()

    def begin_battle(self, table: Table[Rules]) -> None:
        for unit in table.state.fighters.values():
            orders.begin_turn(table, unit)
            if table.attended:  # a script's weapon stays spent until a battle ends
                units.restock(table, unit, "a new battle")

    def begin_turn(self, table: Table[Rules], fighter: Fighter) -> None:
        orders.begin_turn(table, fighter)

    def begin_phase(self, table: Table[Rules], side: str, phase: str | None) -> None:
        # Both sides fight in each Assault phase, so this can't wait for a unit's own turn.
        for unit in table.state.fighters.values():
            units.FOUGHT.clear(unit)
            units.CHARGED.clear(unit)

    def due(self, table: Table[Rules]) -> list[Due]:
        return due.still_to_do(table)

    def done(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return due.done(table, fighter)

    def end_battle(self, table: Table[Rules]) -> None:
        for unit in table.state.fighters.values():
            units.restock(table, unit, "the battle is over")

    def settle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            joining.follow_into_melee(table, fighter)

    def move(self, table: Table[Rules], fighter: Fighter, distance: float | None) -> None:
        orders.move(table, fighter)

    def test(self, table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        return stat_test(table, fighter, stat, modifier)

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> None:
        harm.take_wounds(table, fighter, amount)

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        harm.reassess(table, fighter)

    def army_list_refusal(self, rules: Rules, army: ArmyList) -> str | None:
        from companion.games.fluffhammer.importing.editions import refusal

        return refusal(army)

    def convert_army_list(self, table: Table[Rules], army: ArmyList) -> Conversion:
        from companion.games.fluffhammer.importing import convert

        return convert(table.rules, army)

    def is_worth_offering(self, table: Table[Rules], fighter: Fighter, command: str) -> bool:
        return due.is_worth_offering(table, fighter, command)

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(table, fighter)

    def needless(self, table: Table[Rules], fighter: Fighter) -> set[str]:
        if units.is_vehicle(table.rules, fighter):
            return {"t", "ld", "armour", "invulnerable"}
        return {"av"} if table.rules.stats(fighter).invulnerable else {"av", "invulnerable"}

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return panels.side_summary(table, side)

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_badge(table, fighter, weapon)


GAME = Fluffhammer()
