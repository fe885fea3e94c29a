"""What hired swords are owed after a battle."""

from collections import Counter
from typing import Any

from companion.asks import Procedure, confirm
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.rulebook.effects import as_name
from companion.warbands.hiring import dismiss
from companion.warbands.members import living, record_of, terms_of
from companion.warbands.purse import gold_of, in_gold, pay, too_dear


def upkeep_of(table: Table[Any], fighter: Fighter) -> int:
    terms = terms_of(table, fighter.profile)
    facts = Counter(f"warband.{as_name(trait)}" for each in living(table, fighter.side) for trait in each.traits)
    base = (terms.upkeep or 0) if terms else 0
    return max(0, Effects(table.rules, fighter, facts=facts).number("upkeep", base))


def unpaid(table: Table[Any], side: str) -> list[Fighter]:
    return [each for each in table.state.by_ids(record_of(table, side).upkeep_due) if not each.dead]


def settle_upkeep(table: Table[Any], side: str) -> Procedure[None]:
    """A script pays whoever the purse can."""
    for fighter in unpaid(table, side):
        owed, gold = upkeep_of(table, fighter), gold_of(table, side)
        prompt = f"Does {side} pay {fighter.name} {in_gold(table, owed)} to stay? It has {gold}."
        if (yield from confirm(prompt, owed <= gold)):
            table.forbid(too_dear(table, side, owed, "upkeep"))
            pay(table, side, owed, f"upkeep of {fighter.name}")
        else:
            table.log.effect(f"{fighter.name} goes unpaid, and leaves {side}")
            yield from dismiss(table, fighter)
    table.state.side_record(side).upkeep_due = []
