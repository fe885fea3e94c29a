"""Putting a side on a list."""

from typing import Any

from companion.engine import recruiting
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.verbs import side_does
from companion.warbands.hiring import variant_of
from companion.warbands.list_limits import problems
from companion.warbands.members import list_name, list_of, living, mark_listed, record_of
from companion.warbands.purse import earn


def found(table: Table[Any], side: str, key: str) -> None:
    """A side that already exists keeps its warriors, its record and any purse that it has."""
    state, name = table.state, list_name(table, key)
    currency = table.rules.warband.currency
    is_new = side not in state.known_sides()
    table.log.title(f"{side_does(side, 'is')} founded" if is_new else f"{side_does(side, 'is')} put on a list", name)
    if list_of(table, side):
        table.forbid(
            f"{side_does(side, 'is')} on a list already, {list_name(table, record_of(table, side).warband_list)}."
        )
    state.side_record(side).warband_list = key
    mark_listed(table)
    if is_new or currency not in table.purse(side):
        gold = table.rules.lists[key].gold
        state.purses[side] = table.purse(side) | {currency: 0}
        earn(table, side, table.rules.warband.gold if gold is None else gold, "to start with")
    else:
        state.purses[side] = table.purse(side)
    if text := table.rules.lists[key].text:
        table.log.note(text)
    if warriors := living(table, side):
        for fighter in warriors:
            _take_on_variant(table, fighter)
        for problem in problems(table, side):
            table.log.warning(problem)


def _take_on_variant(table: Table[Any], fighter: Fighter) -> None:
    """It gains its list's traits, and the list's value for a stat that nothing has changed."""
    stats, traits = variant_of(table, fighter.side, fighter.profile, list_only=True)
    starting = recruiting.starting_stats(table, fighter.profile)
    for stat, value in stats.items():
        if fighter.stats.get(stat) == starting.get(stat):
            table.set_stat(fighter, stat, value, "its list")
    for trait in traits:
        if trait not in fighter.traits:
            fighter.traits.append(trait)
            table.log.effect(f"{fighter.name} gains {table.rules.glossary.trait(trait).name}")
