"""Wrath & Glory: pools of d6 with a Wrath die, measured in metres."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure
from companion.engine.due import Due
from companion.engine.game import AftermathStep, Game
from companion.engine.hooks import Gauge
from companion.engine.likely_sides import side_of_its_kind
from companion.engine.table import Table
from companion.games.wrath_and_glory import (
    ammo,
    due,
    evening,
    harm,
    manoeuvres,
    panels,
    recovery,
    stances,
    threats,
    weapon_handling,
)
from companion.games.wrath_and_glory.complications import RELIABLE_USED, forget_mended
from companion.games.wrath_and_glory.dying import INJURIES
from companion.games.wrath_and_glory.glory import GLORY, RUIN, WRATH, is_threat, session_is_due
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skill_tests import test_command
from companion.games.wrath_and_glory.stats import TESTED_STATS
from companion.model.fighter import Condition, Fighter, WeaponState
from companion.text import count_of

if TYPE_CHECKING:
    from companion.engine.attack import Attack

DONE_WORDS = {
    "sprint": "sprinted",
    "spray-mob": "fired",
    "pin": "fired",
    "fall-back": "fell back",
    "ambushed": "ambushed",
}


class WrathAndGlory(Game[Rules]):
    schema = Rules
    commands = (*weapon_handling.COMMANDS, test_command, *manoeuvres.COMMANDS, *recovery.COMMANDS, *evening.COMMANDS)
    keys = {
        "reload": "r",
        "load": "L",
        "clear": "j",
        "aim": "i",
        "brace": "k",
        "give": ">",
        "test": "t",
        "disengage": "G",
        "rest": "z",
        "session": "@",
        "spend": "y",
    }
    aftermath = (
        AftermathStep(
            "rest",
            "A Regroup, in which medics heal, or a Respite, which clears Wounds and Shock. Without it they carry over",
            lambda table, _: evening.regroup_or_rest(table),
            optional=True,
        ),
    )
    trackers = (stances.AIMING, WRATH, INJURIES)
    tested_stats = TESTED_STATS
    counters = ("shock", "ammo", "models")
    pools = (GLORY, RUIN)
    roster_columns = panels.ROSTER_COLUMNS
    weapon_columns = panels.WEAPON_COLUMNS

    @cached_property
    def shooting(self) -> Attack[Any, Any]:
        from companion.games.wrath_and_glory.attacks import Shooting

        return Shooting()

    @cached_property
    def melee(self) -> Attack[Any, Any] | None:
        from companion.games.wrath_and_glory.attacks import Melee

        return Melee()

    def actions(self, table: Table[Rules], fighter: Fighter) -> dict[str, int]:
        return stances.actions(table, fighter)

    def due(self, table: Table[Rules]) -> list[Due]:
        return due.due(table)

    def is_worth_offering(self, table: Table[Rules], fighter: Fighter, command: str) -> bool:
        return due.is_worth_offering(table, fighter, command)

    def side_for(self, table: Table[Rules], profile: str, likely: str | None) -> str | None:
        return side_of_its_kind(table, profile, likely, players="Agents", enemies="Threats")

    def done(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return [*super().done(table, fighter), *(DONE_WORDS[deed] for deed in fighter.did if deed in DONE_WORDS)]

    def begin_battle(self, table: Table[Rules]) -> Procedure[None]:
        for fighter in table.state.fighters.values():
            for weapon in fighter.weapons:
                RELIABLE_USED.clear(weapon)
        return evening.begin_battle(table)

    def begin_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        stances.pay_debts(table, fighter)
        stances.release_holds(table, fighter)
        return harm.burn(table, fighter)

    def end_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        stances.AIMING.clear(fighter)
        manoeuvres.end_turn(table, fighter)
        return harm.bleed(table, fighter)

    def end_fallen_turn(self, table: Table[Rules], fighter: Fighter) -> None:
        manoeuvres.end_turn(table, fighter)

    def tick(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        yield from self.begin_turn(table, fighter)
        if fighter.in_play:
            yield from harm.bleed(table, fighter)

    def settle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            harm.settle(table, fighter)
            forget_mended(fighter)
            if fighter.conditions and table.attended:  # in a script, they last until the battle ends
                stances.release_lost_holds(table, fighter)
            if fighter.lasting and not fighter.benched:
                evening.ENCOUNTER.clear(fighter)
            if fighter.fights_on and any(spent > 0 for spent in fighter.spent.values()):
                fighter.spent = dict(table.rules.turn.actions)  # the Dying do one thing in a turn

    def end_battle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            harm.follow_vitals(table, fighter)
            if fighter.fielded and fighter.models and not (fighter.out and is_threat(fighter)):
                carried = [count_of(fighter.damage, "Wound"), f"{fighter.shock} Shock"]
                if harm.is_mob(fighter):
                    carried = [count_of(fighter.models, "member")]
                table.log.note(f"{fighter.does('carries')} over {', '.join(carried)} and {fighter.ammo} Ammo")

    def enlisted(self, table: Table[Rules], fighter: Fighter) -> None:
        fighter.ammo = table.rules.settings.starting_ammo
        threats.enlisted(table, fighter)

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> Procedure[None]:
        return harm.suffer(table, fighter, amount)

    def heal(self, table: Table[Rules], fighter: Fighter, amount: int) -> None:
        harm.heal(table, fighter, amount)

    def vitals(self, table: Table[Rules], fighter: Fighter) -> tuple[int, ...]:
        return *super().vitals(table, fighter), fighter.full_models, table.rules.stats(fighter).guard.max_shock

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        harm.reassess(table, fighter)

    def move(self, table: Table[Rules], fighter: Fighter, distance: float | None) -> Procedure[None]:
        return manoeuvres.walk(table, fighter, distance)

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(table.rules, fighter)

    def condition_label(self, table: Table[Rules], fighter: Fighter, condition: Condition) -> str:
        return panels.condition_label(table.rules, fighter, condition)

    def offer(self, table: Table[Rules]) -> tuple[str, str] | None:
        return ("session", "A new evening?") if session_is_due(table) else None

    def needless(self, table: Table[Rules], fighter: Fighter) -> set[str]:
        return panels.needless(table.rules, fighter)

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return f"{sum(fighter.ammo for fighter in table.state.in_play(side))} Ammo"

    def weapon_wait(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        return Gauge(weapon.wait, ammo.RELOADS, "reload") if weapon.state == "empty" else None

    def weapon_state(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_state(fighter, weapon)

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_badge(table.rules, fighter, weapon)

    def weapon_notes(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> list[str]:
        return panels.weapon_notes(table.rules, weapon)


GAME = WrathAndGlory()
