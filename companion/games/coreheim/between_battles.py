"""The steps and hooks of all that happens between two battles."""

from companion.asks import Procedure
from companion.engine.game import AftermathStep
from companion.engine.table import Table
from companion.games.coreheim import (
    absences,
    advances,
    captives,
    experience,
    injuries,
    learning,
    remedies,
    spellbook,
    treasury,
)
from companion.games.coreheim.exploration import explore
from companion.games.coreheim.leaders import succeed_lost_leaders
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.spell_lessons import choose_starting_spells
from companion.games.coreheim.warriors import has
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.warbands import steps
from companion.warbands.hooks import WarbandHooks


def _injuries(table: Table[Rules], battle: Battle) -> Procedure[None]:
    yield from injuries.roll_injuries(table, battle)
    yield from remedies.roll_after_effects(table, battle)
    yield from captives.settle_new_captives(table, battle)
    yield from succeed_lost_leaders(table, battle.sides)


STEPS = (
    AftermathStep("exploration", "Heroes still standing search for shards", explore),
    AftermathStep("injuries", "Each warrior who went out rolls for its fate", _injuries),
    AftermathStep("experience", "Survivors gain experience, and earn advances", experience.award_for_battle),
    steps.OBJECTIVES,
    AftermathStep("advances", "Roll the advances that were earned", advances.roll_advances, optional=True),
    AftermathStep("gold", "Sell shards for gold", treasury.sell_shards),
    *steps.TRADING,
    AftermathStep("rating", "Work out each warband's new rating", treasury.log_ratings),
)


def begin_battle(table: Table[Rules]) -> Procedure[None]:
    yield from succeed_lost_leaders(table, table.state.sides_in_play())
    absences.sit_out(table)
    yield from remedies.prepare(table)


def end_battle(table: Table[Rules]) -> None:
    remedies.use_up(table, table.state.battles[-1])
    absences.rejoin(table)


class BetweenBattles(WarbandHooks):
    def hired(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        return choose_starting_spells(table, fighter)

    def received(self, table: Table[Rules], fighter: Fighter, item: str) -> Procedure[None]:
        return learning.study(table, fighter, item)

    def dismissed(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        return succeed_lost_leaders(table, [fighter.side])

    def sheet_reminders(self, table: Table[Rules], fighter: Fighter) -> dict[str, str]:
        reminders = {}
        for key in spellbook.known_spells(table.rules, fighter):
            spell = table.rules.spells[key]
            words = [*spellbook.figures(table.rules, fighter, key), spell.text]
            reminders[f"{spell.title(key)} ({fighter.name})"] = ", ".join(filter(None, words))
        return reminders

    def earns_experience(self, table: Table[Rules], fighter: Fighter) -> bool:
        return experience.earns_experience(table, fighter)

    def meets_objectives(self, table: Table[Rules], fighter: Fighter) -> bool:
        return not has(table, fighter, "no-objectives")

    def award(self, table: Table[Rules], group: list[Fighter], amount: int, why: str) -> None:
        experience.gain(table, group, amount, why)
