"""One open campaign: commit, undo and redo, each saved before it returns."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from companion.errors import InputError, StorageError
from companion.model.change import Change, Misfit, diff, patched, reverse
from companion.model.event import Event
from companion.model.identities import BattleLog
from companion.storage import backups, files, replay, steps
from companion.storage.access import Access
from companion.storage.lines import JournalLine, as_saved
from companion.storage.loaded import Check, Complete, accept_any, as_edited

CHECKPOINT_EVERY = 200


class Store(Access):
    """Made by `Store.open` or `peek`."""

    @classmethod
    def open(cls, folder: Path, check: Check, complete: Complete = as_edited) -> Self:
        """`check` raises CompanionError for a state, edited or recovered, that makes no sense under its rules."""
        return cls(folder, check, complete, for_play=True)

    def commit(self, event: Event) -> None:
        """Saves one undo step. If this raises, nothing has changed."""
        planned_on = self.state
        self._ready_to_write()
        if self.state is not planned_on:
            try:
                patched(self.state, event.changes, exact=True)
            except Misfit:
                raise StorageError("Not saved: the campaign was changed elsewhere. Look again, then repeat.") from None
        with files.reporting("Not saved, so nothing has changed", self.folder):
            line = steps.step_line(self._journal, self.state, event)
        self._append(line)

    def undo(self) -> Event:
        self._ready_to_write()
        tip = self._journal.tip
        if not tip.undo:
            raise InputError("Nothing to undo.")
        step, event = self._step(tip.undo, "undo")
        changes = self._fitted(reverse(event.changes), "undo")
        number = tip.n + 1
        self._append(
            JournalLine(
                n=number, kind="undo", undo=step.below, redo=number, below=tip.redo, step=step.n, changes=changes
            )
        )
        return event

    def redo(self) -> Event:
        self._ready_to_write()
        tip = self._journal.tip
        if not tip.redo:
            raise InputError("Nothing to redo.")
        undone = self._line(tip.redo, "redo")
        step, event = self._step(undone.step, "redo")
        changes = self._fitted(event.changes, "redo")
        self._append(
            JournalLine(n=tip.n + 1, kind="redo", undo=step.n, redo=undone.below, step=step.n, changes=changes)
        )
        return event

    def steps(self) -> Iterator[tuple[int, Event]]:
        """The steps in force at this moment, newest first, each with its line number."""
        return self._reported(steps.steps_from(self._journal, self._journal.tip.undo, self._tell_of_damage))

    def story(self) -> Iterator[tuple[int, Event]]:
        """The steps, less those that an amendment replaces."""
        return steps.without_amended(self.steps())

    def events(self) -> Iterator[Event]:
        """The story with each amended attack where it was first made, newest first."""
        return steps.amendments_in_place(self.steps())

    def battle_log(self, number: int) -> BattleLog:
        with files.reporting("The log can't be read", self.folder):
            return steps.battle_log(self._journal, number, self._tell_of_damage)

    def backup(self, reason: str) -> None:
        """A failure becomes a notice."""
        if self.read_only:
            return
        self.checkpoint()
        try:
            backups.take(self.folder, reason)
            backups.rotate(self.folder)
        except OSError as error:
            self._notices.append(f"No backup was made: {files.explain(error, self.folder)}")

    def _append(self, line: JournalLine) -> None:
        line = as_saved(line)
        state = replay.after(self.state, line)
        try:
            with files.reporting("Not saved, so nothing has changed", self.folder):
                self._journal.append(line)
        finally:
            # Even Ctrl+C must not part the state from the journal, or closing would write the wrong one.
            if self._journal.tip is line:
                self.state = state
        self._lines_since_checkpoint += 1
        if self._lines_since_checkpoint >= CHECKPOINT_EVERY:
            self.checkpoint()

    def _line(self, number: int, action: str) -> JournalLine:
        with files.reporting(f"Can't {action}", self.folder):
            if line := self._journal.get(number):
                return line
        raise _cannot(action, f"line {number} of {files.JOURNAL} is damaged")

    def _step(self, number: int, action: str) -> tuple[JournalLine, Event]:
        line = self._line(number, action)
        if line.event is None:
            raise _cannot(action, f"line {number} of {files.JOURNAL} is damaged")
        return line, line.event

    def _fitted(self, changes: list[Change], action: str) -> list[Change]:
        """The changes with the values that they replace now, which a rename or a recovery may have altered."""
        with suppress(Misfit):
            patched(self.state, changes, exact=True)
            return changes
        try:
            return diff(self.state, patched(self.state, changes))
        except Misfit:
            raise _cannot(action, "that step doesn't fit the campaign as it was recovered") from None

    def _reported(self, found: Iterator[tuple[int, Event]]) -> Iterator[tuple[int, Event]]:
        with files.reporting("The log can't be read", self.folder):
            yield from found

    def _tell_of_damage(self, number: int) -> None:
        self._complain(f"Line {number} of {files.JOURNAL} is damaged: the log skips it, and undo stops there.")


def peek(folder: Path, check: Check = accept_any) -> Store:
    """The campaign as it would open, for listing and reports. Takes no lock and never writes."""
    return Store(folder, check, for_play=False)


def _cannot(action: str, cause: str) -> StorageError:
    return StorageError(f"Can't {action}: {cause}. Correct the game with a command, or restore a backup.")
