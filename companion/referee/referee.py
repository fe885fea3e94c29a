"""The one way into a campaign: its table to look at, and commands to change it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from companion.commands.registry import commands_for
from companion.engine.command import Command
from companion.engine.game import Game
from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.event import Call
from companion.referee.reply import Reply
from companion.referee.validation import check_state, complete_edit, game_of, rules_of
from companion.storage.store import Store

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt, Question
    from companion.referee.runner import Runner


class Referee:
    def __init__(self, store: Store, *, seed: int | None = None, app_may_roll: bool = True) -> None:
        self.store = store
        self._game = game_of(store.state)
        self._seed = seed
        self._app_may_roll = app_may_roll
        self._rules = rules_of(store.state)
        self._rules_source = store.state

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

    @property
    def game(self) -> Game[Any]:
        """A game written in TOML changes with its rules, and so do its commands."""
        self._follow_rules()
        return self._game

    @property
    def commands(self) -> dict[str, Command]:
        return commands_for(self.game)

    def view(self) -> Table[Any]:
        """The committed state, to read and never to change."""
        self._follow_rules()
        return Table(self.state, self._game, self._rules)

    def _follow_rules(self) -> None:
        state, source = self.state, self._rules_source
        if state.rules is not source.rules or state.house is not source.house:
            self._game, self._rules, self._rules_source = game_of(state), rules_of(state), state

    def run(self, line: str) -> Reply | None:
        """Runs a line of a script, where nobody can be asked. None for a blank line or a comment."""
        call = self.read(line)
        reply = self.advance(self.begin(call)) if call else None
        assert reply is None or isinstance(reply, Reply)
        return reply

    def read(self, line: str) -> Call | None:
        return self._runner.read(line)

    def begin(self, call: Call) -> Attempt:
        return self._runner.begin(call)

    def advance(self, attempt: Attempt) -> Reply | Question:
        """Commits the command, or stops at its next question. After an error or a question, nothing has changed."""
        return self._runner.advance(attempt)

    @cached_property
    def _runner(self) -> Runner:
        # Loaded on first use: the first frame only looks.
        from companion.referee.runner import Runner

        return Runner(self.store, self.view, self._seed, self._app_may_roll)
