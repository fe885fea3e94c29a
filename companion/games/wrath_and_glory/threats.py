"""Threats as books print them, with finished pools."""

from companion.engine.table import Table
from companion.games.wrath_and_glory.glory import NPC, is_threat, restore_wrath
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import skill_dice
from companion.model.fighter import Fighter
from companion.text import stat_title

COMBAT_SKILLS = ("bs", "ws")
LIKELY_A_POOL = 6  # a threat's skill from this up was probably copied from a book


def enlisted(table: Table[Rules], fighter: Fighter) -> None:
    rules = table.rules
    stats = rules.own_stats(fighter)
    if stats.pool and not is_threat(fighter):
        fighter.traits.append(NPC)
    for skill in COMBAT_SKILLS:
        if stats.pool and getattr(stats, skill) == getattr(rules.defaults, skill):
            fighter.stats[skill] = 0  # it came from the ruleset's defaults, which are ratings
        elif not stats.pool and is_threat(fighter) and getattr(stats, skill) >= LIKELY_A_POOL:
            dice, source = skill_dice(rules, fighter, skill)
            table.log.warning(
                f"{fighter.name} rolls {dice} dice for {stat_title(skill)} ({source}). "
                "If its skills are finished pools, as a book prints them, give its default pool too: pool=N."
            )
    if table.state.sessions:
        restore_wrath(table, fighter)
