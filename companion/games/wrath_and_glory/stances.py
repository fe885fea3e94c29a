"""Aim, Brace and Full Defence: what a fighter carries from one action to the next."""

from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker

AIMING = Tracker("aiming", False, "this_turn", "It has taken Aim for its next shot this turn")
BRACED, FULL_DEFENCE = "braced", "full-defence"


def brace(table: Table[Rules], fighter: Fighter) -> None:
    table.mark(fighter, BRACED, "ignores Heavy until it moves")


def move(table: Table[Rules], fighter: Fighter) -> None:
    table.unmark(fighter, BRACED, "it moved")
    if AIMING.get(fighter):
        AIMING.clear(fighter)
        table.log.effect(f"{fighter.name}: no longer aiming (it moved)")


def forfeits_turn(table: Table[Rules], fighter: Fighter) -> bool:
    """Whether the turn that it has yet to begin is already spent on a dodge."""
    return table.in_battle and fighter.has(FULL_DEFENCE) and not table.turn.is_acting(fighter)


def forfeit_refusal(table: Table[Rules], fighter: Fighter) -> str | None:
    if forfeits_turn(table, fighter):
        return f"{fighter.name} dodged, and Full Defence takes its next turn's actions."
    return None


def pay_for_dodge(table: Table[Rules], fighter: Fighter) -> None:
    """As its turn begins."""
    if fighter.has(FULL_DEFENCE):
        table.unmark(fighter, FULL_DEFENCE, "the dodge took this turn's actions")
        if table.in_battle:
            fighter.spent = dict(table.rules.turn.actions)
