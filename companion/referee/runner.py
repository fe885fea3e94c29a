"""Runs each command against a draft, and commits it whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from companion.commands.history import AMEND, REDO, REROLL, UNDO
from companion.commands.parser import DICE, parse, split_command
from companion.commands.registry import commands_for
from companion.engine.game import game_at
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import CompanionError, InputError, RuleRefusal
from companion.model.campaign import Campaign
from companion.model.change import copy_of, diff, patched
from companion.model.event import Call, Event
from companion.model.log import Entry
from companion.referee import amending
from companion.referee.attempt import Attempt, Question, Unanswered
from companion.referee.faces import TypedDice
from companion.referee.faults import recorded
from companion.referee.later_steps import READ_FILES
from companion.referee.reply import Reply
from companion.referee.validation import table_of
from companion.storage.store import Store


class Runner:
    """The referee's `read`, `begin` and `advance`. `view` gives the committed table."""

    def __init__(self, store: Store, view: Callable[[], Table[Any]], seed: int | None, app_may_roll: bool) -> None:
        self._store = store
        self._view = view
        self._random = Random(seed)
        self._app_may_roll = app_may_roll
        # The draft is kept in step with the committed state, so that no command pays for copying the roster.
        self._draft = copy_of(store.state)
        self._draft_matches: Campaign | None = store.state

    def read(self, line: str) -> Call | None:
        with self._guard(line):
            parts = split_command(line)
            return parse(*parts, commands_for(game_at(self._view()))) if parts else None

    def begin(self, call: Call) -> Attempt:
        with self._guard(call.name):
            self._store.refresh()
            command = commands_for(game_at(self._view()))[call.name]
            if command in (AMEND, REROLL):
                attempt = amending.begin(self._store, call, self._random)
            else:
                attempt = Attempt(command, dict(call.words), self._random)
            attempt.app_may_roll = self._app_may_roll
            return attempt

    def advance(self, attempt: Attempt) -> Reply | Question:
        with self._guard(attempt.command.name):
            if attempt.command in (UNDO, REDO):
                TypedDice(attempt.words.get(DICE.name, ""), attempt.attended).finish()
                return self._step(attempt.command.name)
            table = self._fresh_table(attempt)
            try:
                result = attempt.run(table)
            except Unanswered as stop:
                return Question(stop.ask, table, stop.earlier, attempt.can_go_back)
            except RuleRefusal:
                attempt.activation = self._activation_alone(attempt, table)
                raise
            if not table.only_looked:
                self._commit(table, attempt)
            return Reply(table.log.entries, attempt.dice.rolls, result, saved=not table.only_looked)

    def _activation_alone(self, refused: Attempt, table: Table[Any]) -> Attempt | None:
        """A test as a turn starts has happened on the table, even where the deed that began the turn is refused."""
        # A dice= holds that test's faces too, and is read from its start when the command is forced or given again.
        if table.activated_with_dice is None or refused.amended or DICE.name in refused.words:
            return None
        activation = self.begin(Call("activate", {"fighter": quote(table.activated_with_dice.name)}))
        activation.attended, activation.dice_mode = refused.attended, refused.dice_mode
        activation.keep(refused.dice.rolls, refused.answers.given)
        return activation

    @contextmanager
    def _guard(self, doing: str) -> Iterator[None]:
        try:
            yield
        except CompanionError:
            raise
        except Exception as error:
            self._draft, self._draft_matches = copy_of(self._store.state), self._store.state
            raise recorded(error, doing) from error

    def _fresh_table(self, attempt: Attempt) -> Table[Any]:
        base = table_of(attempt.amended.before) if attempt.amended else self._view()
        if self._draft_matches is not base.state:
            # Committed states share their untouched fighters, so comparing two of them is quickest.
            self._draft = patched(self._draft, diff(self._draft_matches or self._draft, base.state))
        self._draft_matches = base.state if attempt.command.only_looks else None
        return Table(self._draft, base.game, base.rules)

    def _commit(self, table: Table[Any], attempt: Attempt) -> None:
        event = _event_of(table, attempt)
        if self._store.state.turn or self._store.state.aftermath or self._draft.turn:
            event.battle = len(self._draft.battles)
        if amended := attempt.amended:
            if amended.timeline.end != self._store.state:
                raise InputError(f"The campaign has changed meanwhile: look again, then {amended.verb}.")
            self._draft = amending.conclude(amended, event, table)
        event.changes = diff(self._store.state, self._draft)
        if self._draft.turn and not self._store.state.turn:
            self._store.backup(f"before battle {len(self._draft.battles)}")
        self._store.commit(event)
        self._draft_matches = self._store.state

    def _step(self, name: str) -> Reply:
        if name == UNDO.name:
            return Reply([Entry("title", "Undone", outcome=self._store.undo().label)])
        event = self._store.redo()
        return Reply([Entry("title", "Redone", outcome=event.label), *event.entries], event.rolls)


def _event_of(table: Table[Any], attempt: Attempt) -> Event:
    entries, name = table.log.entries, attempt.command.name
    label = next((entry.text for entry in entries if entry.kind == "title"), name)
    event = Event(label, entries=entries, rolls=attempt.dice.rolls, tallies=list(table.tallies.values()))
    event.answers, event.attended = attempt.answers.given, attempt.attended
    if table.declared:
        event.call = Call(name, attempt.words_used | table.declared)
    else:
        # A file's path is of no use without the file, and would tell of this machine wherever the journal is shared.
        event.other_call = Call(name, {} if name in READ_FILES else attempt.words_used)
    return event
