"""Runs the steps after an amended command again, with their own dice and answers, to see that they still hold.

A step holds if it logs, rolls and tallies the same, and makes no new difference between the game as it was played
and the game as it is amended.
"""

from collections.abc import Iterable
from random import Random
from typing import Any

from companion.commands.registry import commands_for
from companion.engine.game import game_at
from companion.engine.table import Table
from companion.errors import CompanionError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit, copy_of, diff, patched
from companion.model.event import Call, Event, Rolled, Tally
from companion.model.log import Entry
from companion.referee.attempt import Attempt, Unanswered
from companion.referee.timeline import PastCommand
from companion.referee.validation import rules_of, table_of

# These are never run again, since their files may have changed. They depend on nothing that dice decide.
READ_FILES = ("import", "recruit", "rules")


class Differs(Exception):
    def __init__(self, step: PastCommand, certain: bool = True) -> None:
        self.step = step
        self.certain = certain  # False for a step that can't be run again to find out


def run_again(steps: Iterable[PastCommand], table: Table[Any]) -> Campaign:
    """The table's state after these steps. The state is a draft, and may be changed in place."""
    for step in steps:
        call = step.event.made
        differences = diff(step.before, table.state)
        table = Table(table.state, table.game, table.rules)
        try:
            if call and call.name not in READ_FILES and call.name in commands_for(game_at(table)):
                same = _goes_the_same(step, call, table)
            elif call or not differences or _reads_no_fighter(step.event):
                table, same = _with_changes(step.event, table), True
            else:
                raise Differs(step, certain=False)
        except (CompanionError, Unanswered, Misfit):
            raise Differs(step) from None
        if not same or any(change not in differences for change in diff(step.after, table.state)):
            raise Differs(step)
    return table.state


def give_names(draft: Campaign, names: dict[str, str]) -> dict[str, str]:
    """Renames these fighters in place, and returns the names that they had."""
    fighters = draft.by_ids(list(names))
    had = {fighter.id: fighter.name for fighter in fighters}
    for fighter in fighters:
        fighter.name = names[fighter.id]
    return had


def _goes_the_same(step: PastCommand, call: Call, table: Table[Any]) -> bool:
    event = step.event
    entries = list(event.entries)
    if event.replaces:
        del entries[1]  # the note that says that it was amended
    told = _replayed(event, call, table)
    if told == (entries, event.rolls, event.tallies):
        return True
    # An earlier release may have worded it otherwise, so today's words for the game as it was played decide.
    return told == _replayed(event, call, table_of(copy_of(step.before)))


def _replayed(event: Event, call: Call, table: Table[Any]) -> tuple[list[Entry], list[Rolled], list[Tally]]:
    attempt = Attempt(commands_for(game_at(table))[call.name], dict(call.words), Random())
    attempt.attended, attempt.app_may_roll = event.attended, False
    attempt.keep(event.rolls, event.answers)
    names = give_names(table.state, event.names)
    attempt.run(table)
    give_names(table.state, names)
    return table.log.entries, attempt.dice.rolls, list(table.tallies.values())


def _with_changes(event: Event, table: Table[Any]) -> Table[Any]:
    state = patched(table.state, event.changes, exact=True)
    table = Table(state, table.game, rules_of(state))
    if event.made:
        table.game.settle(table)
    return table


def _reads_no_fighter(event: Event) -> bool:
    """For a step without its words, as in format 1 or an edit by hand: a note, a new name or a new rule."""
    if not event.changes:
        return event.label.startswith("Note: ")
    return all(map(_is_name_or_rule, event.changes))


def _is_name_or_rule(change: Change) -> bool:
    return change.path[0] in ("name", "rules", "house") or (
        change.path[0] == "fighters" and change.path[2:] == ["name"]
    )
