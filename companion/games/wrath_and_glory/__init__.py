"""Wrath & Glory: pools of d6 with a Wrath die, measured in metres."""

from companion.asks import Procedure
from companion.engine.game import AftermathStep, Game
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.games.wrath_and_glory import ammo, harm, panels, stances
from companion.games.wrath_and_glory.attacks import Melee, Shooting
from companion.games.wrath_and_glory.commands import COMMANDS, TESTED_STATS
from companion.games.wrath_and_glory.complications import RELIABLE_USED
from companion.games.wrath_and_glory.glory import GLORY, RUIN
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of


class WrathAndGlory(Game[Rules]):
    schema = Rules
    shooting = Shooting()
    melee = Melee()
    commands = COMMANDS
    aftermath = (
        AftermathStep(
            "rest",
            "Everyone rests, which clears Wounds and Shock. Without it they carry over",
            lambda table, _: harm.rest_everyone(table),
            optional=True,
        ),
    )
    trackers = (stances.AIMING,)
    tested_stats = TESTED_STATS
    counters = ("shock", "ammo", "models")
    pools = (GLORY, RUIN)
    roster_columns = panels.ROSTER_COLUMNS
    weapon_columns = panels.WEAPON_COLUMNS

    def actions(self, table: Table[Rules], fighter: Fighter) -> dict[str, int]:
        actions = table.rules.turn.actions
        return dict.fromkeys(actions, 0) if stances.forfeits_turn(table, fighter) else actions

    def begin_battle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            for weapon in fighter.weapons:
                RELIABLE_USED.clear(weapon)

    def begin_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        stances.pay_for_dodge(table, fighter)
        return harm.burn(table, fighter)

    def end_turn(self, table: Table[Rules], fighter: Fighter) -> None:
        stances.AIMING.clear(fighter)

    def tick(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        return self.begin_turn(table, fighter)

    def end_battle(self, table: Table[Rules]) -> None:
        for fighter in table.state.fighters.values():
            harm.follow_vitals(table, fighter)
            if fighter.fielded and fighter.models:
                carried = [count_of(fighter.damage, "Wound"), f"{fighter.shock} Shock"]
                if harm.is_mob(fighter):
                    carried = [count_of(fighter.models, "member")]
                table.log.note(f"{fighter.does('carries')} over {', '.join(carried)} and {fighter.ammo} Ammo")

    def enlisted(self, table: Table[Rules], fighter: Fighter) -> None:
        fighter.ammo = table.rules.settings.starting_ammo

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> None:
        harm.suffer(table, fighter, amount)

    def heal(self, table: Table[Rules], fighter: Fighter, amount: int) -> None:
        harm.heal(table, fighter, amount)

    def vitals(self, table: Table[Rules], fighter: Fighter) -> tuple[int, ...]:
        return *super().vitals(table, fighter), fighter.full_models, table.rules.stats(fighter).guard.max_shock

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        harm.reassess(table, fighter)

    def move(self, table: Table[Rules], fighter: Fighter, distance: float | None) -> None:
        stances.move(table, fighter)

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(fighter)

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return f"{sum(fighter.ammo for fighter in table.state.in_play(side))} Ammo"

    def weapon_wait(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        return Gauge(weapon.wait, ammo.RELOADS, "reload") if weapon.state == "empty" else None

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_badge(table.rules, fighter, weapon)

    def weapon_notes(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> list[str]:
        return panels.weapon_notes(table.rules, weapon)


GAME = WrathAndGlory()
