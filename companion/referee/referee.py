"""Runs each command against a draft, and commits it whole or not at all."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any, Self

from companion.asks import Procedure, drive
from companion.commands.binding import bind
from companion.commands.parser import DICE, DROPPED, FORCE, parse, split_command
from companion.commands.registry import AMEND, REDO, REROLL, UNDO, commands_for
from companion.engine.command import Result
from companion.engine.kinds import Scope
from companion.engine.table import Table
from companion.errors import CompanionError, InputError
from companion.model.campaign import Campaign
from companion.model.change import copy_of, diff, patched
from companion.model.event import Call, Event
from companion.model.log import Entry
from companion.referee import amending
from companion.referee.attempt import Amended, Attempt, Question, Unanswered
from companion.referee.faults import recorded
from companion.referee.reply import Reply
from companion.referee.validation import check_state, complete_edit, game_of, rules_of
from companion.storage.store import Store


class Referee:
    def __init__(self, store: Store, *, seed: int | None = None, app_may_roll: bool = True) -> None:
        self.store = store
        self.game = game_of(store.state)
        self.commands = commands_for(self.game)
        self._random = Random(seed)
        self._app_may_roll = app_may_roll
        self._rules = rules_of(store.state)
        self._rules_source = store.state
        # The draft is kept in step with the committed state, so that no command pays for copying the roster.
        self._draft = copy_of(store.state)
        self._draft_matches: Campaign | None = store.state

    @classmethod
    def open(cls, folder: Path, *, seed: int | None = None, app_may_roll: bool = True) -> Self:
        store = Store.open(folder, check_state, complete_edit)
        try:
            return cls(store, seed=seed, app_may_roll=app_may_roll)
        except BaseException:
            store.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def state(self) -> Campaign:
        return self.store.state

    def view(self) -> Table[Any]:
        """The committed state, to read and never to change."""
        state, source = self.state, self._rules_source
        if state.rules is not source.rules or state.house is not source.house:
            self._rules, self._rules_source = rules_of(state), state
        return Table(state, self.game, self._rules)

    def run(self, line: str) -> Reply | None:
        """Runs a line of a script, where nobody can be asked. None for a blank line or a comment."""
        call = self.read(line)
        reply = self.advance(self.begin(call)) if call else None
        assert not isinstance(reply, Question)
        return reply

    def read(self, line: str) -> Call | None:
        with self._guard(line):
            parts = split_command(line)
            return parse(*parts, self.commands) if parts else None

    def begin(self, call: Call) -> Attempt:
        with self._guard(call.name):
            self.store.refresh()
            command = self.commands[call.name]
            if command in (AMEND, REROLL):
                attempt = self._begin_again(call)
            else:
                attempt = Attempt(command, dict(call.words), self._random)
            attempt.app_may_roll = self._app_may_roll
            return attempt

    def advance(self, attempt: Attempt) -> Reply | Question:
        """Commits the command, or stops at its next question. After an error or a question, nothing has changed."""
        with self._guard(attempt.command.name):
            attempt.rewind()
            if attempt.command in (UNDO, REDO):
                attempt.finish()
                return self._step(attempt.command.name)
            table = self._fresh_table(attempt)
            words = dict(attempt.words)
            try:
                result = drive(self._procedure(table, attempt, words), attempt.reply_to)
            except Unanswered as stop:
                return Question(stop.ask, table, stop.earlier, attempt.can_go_back)
            attempt.finish()
            if not table.only_looked:
                self._commit(table, attempt, words)
            return Reply(table.log.entries, attempt.rolls, result, saved=not table.only_looked)

    def last_attack(self, verb: str = "amend") -> Amended:
        return amending.last_attack(self.store.steps(), verb)

    def view_before(self, amended: Amended) -> Table[Any]:
        state = amending.before_attack(self.state, amended)
        return Table(state, self.game, rules_of(state))

    @contextmanager
    def _guard(self, doing: str) -> Iterator[None]:
        try:
            yield
        except CompanionError:
            raise
        except Exception as error:
            self._draft, self._draft_matches = copy_of(self.state), self.state
            raise recorded(error, doing) from error

    def _begin_again(self, call: Call) -> Attempt:
        amended = self.last_attack(call.name)
        assert amended.event.call is not None
        command, old = self.commands[amended.event.call.name], amended.event.call.words
        words = amending.changed_words(command, old, call.words.get("changes", ""))
        words |= {name: raw for name, raw in call.words.items() if name in (DICE.name, FORCE.name)}
        rolls = amending.handed_over(amended.event.rolls, amending.before_attack(self.state, amended), old, words)
        attempt = Attempt(command, words, self._random)
        attempt.amended = amended
        if call.name == REROLL.name:
            attempt.keep(rolls, amended.event.answers, amending.dice_to_reroll(call.words.get("which", ""), rolls))
        elif not call.words:
            raise InputError("Say what to change: amend cover, amend 14, amend no-cover or amend target=NAME.")
        else:
            attempt.keep(rolls, amended.event.answers)
        return attempt

    def _fresh_table(self, attempt: Attempt) -> Table[Any]:
        base = self.view_before(attempt.amended) if attempt.amended else self.view()
        if self._draft_matches is not base.state:
            # Committed states share their untouched fighters, so comparing two of them is quickest.
            self._draft = patched(self._draft, diff(self._draft_matches or self._draft, base.state))
        self._draft_matches = base.state if attempt.command.only_looks else None
        table = Table(self._draft, self.game, base.rules, attended=attempt.attended)
        table.only_looked = attempt.command.only_looks
        table.force = FORCE.kind.read(attempt.words.get(FORCE.name, "no").replace(DROPPED, "no"), Scope(table))
        return table

    def _procedure(self, table: Table[Any], attempt: Attempt, words: dict[str, str]) -> Procedure[Result]:
        arguments = yield from bind(table, attempt.command, words, attempt.guided)
        outcome = attempt.command.run(table, **arguments)
        result: Result | None = (yield from outcome) if isinstance(outcome, Generator) else outcome
        if not table.only_looked:
            yield from table.turn.machine.settle()
            self.game.settle(table)
        return result or {}

    def _commit(self, table: Table[Any], attempt: Attempt, words: dict[str, str]) -> None:
        entries, amended = table.log.entries, attempt.amended
        label = next((entry.text for entry in entries if entry.kind == "title"), attempt.command.name)
        event = Event(label, entries=entries, rolls=attempt.rolls, tallies=list(table.tallies.values()))
        if table.declared:
            words |= table.declared
            event.call = Call(attempt.command.name, {name: raw for name, raw in words.items() if name != DICE.name})
            event.answers = attempt.answers
        if self.state.turn or self.state.aftermath or self._draft.turn:
            event.battle = len(self._draft.battles)
        if amended:
            event.label, event.replaces = f"{amended.verb.capitalize()}: {label}", amended.line
            event.own_changes = diff(amending.before_attack(self.state, amended), self._draft)
            event.since = amending.later_changes(amended)
            entries.insert(1, Entry("note", "Amended, with the same dice" if amended.verb == "amend" else "Re-rolled"))
            self._draft = amending.with_later_steps(self._draft, amended)
        event.changes = diff(self.state, self._draft)
        if self._draft.turn and not self.state.turn:
            self.store.backup(f"before battle {len(self._draft.battles)}")
        self.store.commit(event)
        self._draft_matches = self.state

    def _step(self, name: str) -> Reply:
        if name == UNDO.name:
            return Reply([Entry("title", "Undone", outcome=self.store.undo().label)])
        event = self.store.redo()
        return Reply([Entry("title", "Redone", outcome=event.label), *event.entries], event.rolls)
