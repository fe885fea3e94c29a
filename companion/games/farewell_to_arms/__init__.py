"""Farewell to Arms: a d20 trench-war game in which Ammo is scarce and cover, armour and nerves wear down."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure
from companion.engine.due import Due
from companion.engine.game import Game
from companion.engine.likely_sides import side_of_its_kind
from companion.engine.table import Table
from companion.games.farewell_to_arms import (
    camp,
    gas,
    gear,
    harm,
    morale,
    new_grvnt,
    omens,
    panels,
    rounds,
    shock,
    status,
    weapons,
)
from companion.games.farewell_to_arms.checks import stat_pool, stat_test
from companion.games.farewell_to_arms.due import due
from companion.games.farewell_to_arms.schema import ABILITIES, Rules
from companion.model.fighter import Fighter, WeaponState

if TYPE_CHECKING:
    from companion.engine.attack import Attack

_DONE = {"aim": "aimed", "clear": "cleared", "wield": "drew"}


class FarewellToArms(Game[Rules]):
    schema = Rules
    commands = (
        weapons.aim,
        weapons.wield,
        weapons.clear,
        rounds.cover,
        rounds.watch,
        camp.loot,
        camp.rest,
        camp.dawn,
        morale.morale,
        gas.gas,
        omens.omen,
        gear.supply,
        new_grvnt.grvnt,
    )
    keys = {
        "aim": "i",
        "wield": "w",
        "clear": "j",
        "cover": "p",
        "watch": "o",
        "loot": "l",
        "rest": "z",
        "dawn": "Z",
        "grvnt": "X",
    }
    aftermath = camp.AFTERMATH
    trackers = (status.AIM, status.IN_HAND, status.FREE_ATTACKS, status.SEARCHED, status.OMENS)
    self_timed = (status.BURNING,)
    tested_stats = ABILITIES
    counters = ("shock", "ammo")
    roster_columns = panels.ROSTER_COLUMNS
    weapon_columns = panels.WEAPON_COLUMNS

    @cached_property
    def shooting(self) -> Attack[Any, Any]:
        from companion.games.farewell_to_arms.attacks import Shooting

        return Shooting()

    @cached_property
    def melee(self) -> Attack[Any, Any] | None:
        from companion.games.farewell_to_arms.attacks import Melee

        return Melee()

    def opening_side(self, table: Table[Rules]) -> str | None:
        return rounds.watching_side(table)

    def opening_refusal(self, table: Table[Rules], fighter: Fighter, deed: str) -> str | None:
        return rounds.watch_refusal(fighter, deed)

    def initiative(self, table: Table[Rules], sides: list[str]) -> Procedure[str]:
        return rounds.initiative(table, sides)

    def due(self, table: Table[Rules]) -> list[Due]:
        return due(table)

    def side_for(self, table: Table[Rules], profile: str, likely: str | None) -> str | None:
        return side_of_its_kind(table, profile, likely, players="Grvnts", enemies="Enemies")

    def is_worth_offering(self, table: Table[Rules], fighter: Fighter, command: str) -> bool:
        return command != "loot" or camp.can_search(table, fighter)

    def reroll_payers(self, table: Table[Rules]) -> dict[str, str]:
        return omens.payers(table)

    def pay_for_reroll(self, table: Table[Rules], fighter: Fighter) -> None:
        omens.pay_for_reroll(table, fighter)

    def done(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return [*super().done(table, fighter), *(word for deed, word in _DONE.items() if deed in fighter.did)]

    def begin_round(self, table: Table[Rules]) -> Procedure[None]:
        return rounds.begin_round(table)

    def end_turn(self, table: Table[Rules], fighter: Fighter) -> None:
        rounds.end_turn(table, fighter)

    def tick(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        return rounds.round_passes(table, fighter)

    def end_battle(self, table: Table[Rules]) -> None:
        rounds.end_battle(table)

    def settle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            shock.follow_correction(table, fighter)
            weapons.reload_outside_melee(table, fighter)

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> Procedure[None]:
        return harm.wound(table, fighter, amount)

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        harm.reassess(table, fighter)

    def reload(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> None:
        weapons.reload(table, fighter, weapon)

    def test(self, table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        return stat_test(table, fighter, stat_pool(table, fighter, stat, table.rules.settings.dr - modifier), "test")

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(table, fighter)

    def needless(self, table: Table[Rules], fighter: Fighter) -> set[str]:
        return {"ammo", "ammo_die", "omen_die", "omens"} if status.is_npc(fighter) else {"morale"}

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return panels.side_summary(table, side)

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_badge(table, fighter, weapon)

    def weapon_notes(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> list[str]:
        return panels.weapon_notes(table, weapon)


GAME = FarewellToArms()
