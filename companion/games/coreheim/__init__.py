"""Coreheim: a d12 game of warbands, played as a campaign.

The rules that the first frame has no use for are imported where they are called.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure
from companion.engine.due import Due
from companion.engine.game import AftermathStep, Game
from companion.engine.table import Table
from companion.games.coreheim import movement, panels, psychology, spellbook, treasury, warriors
from companion.games.coreheim.d12 import stat_test
from companion.games.coreheim.due import due
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.wounds import plain_injury, take_wounds, wounds_left
from companion.model.fighter import Fighter, WeaponState
from companion.warbands.away import present
from companion.warbands.hooks import WarbandGame, WarbandHooks
from companion.warbands.members import mark_listed

if TYPE_CHECKING:
    from companion.engine.attack import Attack
    from companion.engine.command import Command


class Coreheim(Game[Rules], WarbandGame):
    schema = Rules
    keys = {"charge": "v", "rout": "O", "advance": "V", "sell": "$", "pit": "F"}
    trackers = (
        warriors.XP,
        warriors.ADVANCES,
        warriors.MISSES,
        warriors.IMPROVED,
        warriors.SKILL_LISTS,
        warriors.INJURIES,
        warriors.MOVED,
        warriors.MOVED_UNMEASURED,
        warriors.CHARGED,
        warriors.FAILED_CHARGE,
        warriors.STOOD_UP,
        warriors.DIVED,
        warriors.FELL,
        warriors.HAS_CAST,
        warriors.COATED,
        spellbook.EASED,
    )
    tested_stats = ("i", "ld", "ws", "bs")
    roster_columns = panels.ROSTER_COLUMNS
    weapon_columns = panels.WEAPON_COLUMNS

    @cached_property
    def shooting(self) -> Attack[Any, Any]:
        from companion.games.coreheim.shooting import Shooting

        return Shooting()

    @cached_property
    def melee(self) -> Attack[Any, Any] | None:
        from companion.games.coreheim.melee import Melee

        return Melee()

    @cached_property
    def commands(self) -> tuple[Command, ...]:
        from companion.games.coreheim.commands import COMMANDS

        return COMMANDS

    @cached_property
    def aftermath(self) -> tuple[AftermathStep, ...]:
        from companion.games.coreheim.between_battles import STEPS

        return STEPS

    @cached_property
    def warband_hooks(self) -> WarbandHooks:
        from companion.games.coreheim.between_battles import BetweenBattles

        return BetweenBattles()

    def begin_battle(self, table: Table[Rules]) -> Procedure[None]:
        from companion.games.coreheim import between_battles

        yield from between_battles.begin_battle(table)
        yield from psychology.rouse_the_rabble(table)
        _ready_spent_weapons(table)

    def begin_phase(self, table: Table[Rules], side: str, phase: str | None) -> Procedure[None]:
        from companion.games.coreheim import turn

        return turn.begin_phase(table, side, phase)

    def due(self, table: Table[Rules]) -> list[Due]:
        return due(table)

    def done(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.done(table, fighter)

    def end_battle(self, table: Table[Rules]) -> None:
        from companion.games.coreheim import between_battles

        between_battles.end_battle(table)
        _ready_spent_weapons(table)

    def settle(self, table: Table[Rules]) -> None:
        from companion.games.coreheim import spell_effects

        mark_listed(table)
        spell_effects.end_unsustained_spells(table)

    def enlisted(self, table: Table[Rules], fighter: Fighter) -> None:
        starting, lineage = table.rules.experience.starting, table.rules.profile_lineage(fighter.profile)
        warriors.XP.set(fighter, next((starting[key] for key in lineage if key in starting), 0))

    def purse(self, table: Table[Rules]) -> dict[str, int]:
        return {treasury.GOLD: table.rules.warband.gold, treasury.SHARDS: 0}

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> Procedure[None]:
        if amount:
            yield from take_wounds(table, fighter, [plain_injury(table, fighter)] * amount, fighter)

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        # Having no Wounds left puts nobody out: only an injury roll or a further wound does.
        if wounds_left(table, fighter):
            table.bring_back(fighter)

    def move(self, table: Table[Rules], fighter: Fighter, distance: float | None) -> Procedure[None]:
        return movement.move(table, fighter, distance)

    def reload(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> None:
        rule = "fires once per battle" if weapon.state == "spent" else "needs no reloading"
        table.forbid(f"{table.weapon_of(fighter, weapon)} {rule}.")
        table.set_weapon(fighter, weapon, "ready")

    def test(self, table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        return stat_test(table, fighter, stat, modifier=modifier)

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(table, fighter)

    def stat_line(self, table: Table[Rules], fighter: Fighter) -> dict[str, str]:
        return panels.stat_line(table, fighter)

    def needless(self, table: Table[Rules], fighter: Fighter) -> set[str]:
        stats = table.rules.stats(fighter)
        return {stat for stat in ("bs", "save") if not getattr(stats, stat)}  # 0 is none, not a roll that can't fail

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return panels.side_summary(table, side)

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        reach = table.rules.weapon(weapon).range
        return reach if isinstance(reach, str) else ""

    def weapon_notes(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> list[str]:
        return panels.weapon_notes(table, fighter, weapon)


def _ready_spent_weapons(table: Table[Rules]) -> None:
    for warrior in present(table.state):
        for weapon in warrior.weapons:
            if weapon.state == "spent":
                table.set_weapon(warrior, weapon, "ready", "once per battle")


GAME = Coreheim()
