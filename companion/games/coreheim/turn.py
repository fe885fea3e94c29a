"""What happens by itself as a phase begins."""

from companion.asks import Procedure
from companion.engine.table import Table
from companion.games.coreheim import psychology, recovery, warriors
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.spell_effects import end_turn_spells
from companion.games.coreheim.strike_order import log_strike_order
from companion.text import keyword


def begin_phase(table: Table[Rules], side: str, phase: str | None) -> Procedure[None]:
    if phase == next(iter(table.rules.turn.phases), None):
        _clear_last_turn(table, side)
        _remind_of_battle_rules(table, side)
    if recovery.is_recovery(table, phase):
        yield from recovery.recover(table, side)
    if phase in table.rules.turn.deeds["fight"].phases:
        log_strike_order(table, side)
        psychology.owe_panic_tests(table, side)


def _clear_last_turn(table: Table[Rules], side: str) -> None:
    for warrior in table.state.fighters.values():
        psychology.PANIC_OWED.clear(warrior)
        for condition in table.rules.durations.turn:
            table.unmark(warrior, keyword(condition), "that turn is over")
    end_turn_spells(table, side)


def _remind_of_battle_rules(table: Table[Rules], side: str) -> None:
    if table.state.turn and table.state.turn.round == 1:
        for warrior in table.state.in_play(side):
            for reminder in warriors.reminders(table, warrior, "battle"):
                table.log.note(f"{warrior.name}, {reminder}")
