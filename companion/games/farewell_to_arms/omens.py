"""Omens: a counter, each of which buys a re-roll."""

from companion.asks import Procedure, confirm
from companion.engine.command import FIGHTER, command, optional
from companion.engine.kinds import OneOf
from companion.engine.table import Table
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import ILL_OMENED, OMENS
from companion.model.fighter import Fighter

_USES = {"spend": "Spend one, for a re-roll", "roll": "Roll for new Omens"}


def omen_refusal(fighter: Fighter) -> str | None:
    """Why this fighter can't spend an Omen, if it can't."""
    if fighter.has(ILL_OMENED):
        return f"Gas has left {fighter.name} without Omens."
    return None if OMENS.get(fighter) > 0 else f"{fighter.name} has no Omen to spend."


def payers(table: Table[Rules]) -> dict[str, str]:
    """A grvnt whom the die has just killed may still pay."""
    return {
        each.id: f"{each.name} spends an Omen (has {OMENS.get(each)})"
        for each in table.state.fighters.values()
        if not (each.dead or each.benched or omen_refusal(each))
    }


def pay_for_reroll(table: Table[Rules], fighter: Fighter) -> None:
    if omen_refusal(fighter):
        table.forbid(f"{fighter.name} had no Omen to spend when that die was rolled.")
    spend_omen(table, fighter)


def spend_omen(table: Table[Rules], fighter: Fighter) -> None:
    table.set_count(fighter, OMENS, "Omens", max(0, OMENS.get(fighter) - 1), "a re-roll")


def buys_another_roll(table: Table[Rules], fighter: Fighter) -> Procedure[bool]:
    """Offers an Omen against a roll that kills."""
    if omen_refusal(fighter) or not (yield from confirm(f"{fighter.name} dies. Spend an Omen to roll again?")):
        return False
    spend_omen(table, fighter)
    return True


def roll_omens(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    count = yield from roll_amount(table, table.rules.stats(fighter).omen_die, "Omens", fighter)
    table.set_count(fighter, OMENS, "Omens", count)


@command(
    "omen",
    "Spend an Omen on a re-roll, or roll for new ones",
    FIGHTER,
    optional("use", OneOf(_USES, "use of Omens"), "Spend an Omen, or roll for new ones?"),
)
def omen(table: Table[Rules], fighter: Fighter, use: str | None = None) -> Procedure[None]:
    if use == "roll" or (use is None and table.attended and not OMENS.get(fighter)):
        heading = table.log.title(f"{fighter.name} rolls for Omens")
        table.forbid(omen_refusal(fighter) if fighter.has(ILL_OMENED) else None)
        yield from roll_omens(table, fighter)
        heading.outcome = str(OMENS.get(fighter))
    else:
        table.log.title(f"{fighter.name} spends an Omen", "re-roll any one die")
        table.forbid(omen_refusal(fighter))
        spend_omen(table, fighter)
