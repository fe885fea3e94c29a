"""One open campaign: commit, undo and redo, each saved before it returns."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit, diff, patched, reverse
from companion.model.event import Event
from companion.storage import files, lock, replay
from companion.storage.checkpoint import Checkpoints, Snapshot
from companion.storage.journal import Journal, Line, as_saved, step_line
from companion.storage.loading import load, require_campaign
from companion.storage.reading import Check, Reading, accept_any

CHECKPOINT_EVERY = 200
# An editor may empty or remove a file for an instant as it saves.
EDITOR_PAUSE = 0.05

_ELSEWHERE = "This campaign is open in another window, so it is read-only here. Close it there to play on here."
_NOT_OPEN = "This campaign isn't open for play. Open it to change it."


class Store:
    """Made by `Store.open` or `peek`."""

    state: Campaign
    _journal: Journal
    _checkpoints: Checkpoints

    def __init__(self, folder: Path, check: Check, *, for_play: bool) -> None:
        self.folder = folder
        self._check = check
        self._for_play = for_play
        self._release: lock.Release | None = None
        self._refusal = _NOT_OPEN  # why it is read-only, when it is
        self._notices: list[str] = []
        self._complaints: set[str] = set()  # lasting troubles, which are told once
        self._stamps: list[files.Stamp | None] = []
        self._unsaved_lines = 0
        with files.reporting("This campaign can't be read", folder):
            require_campaign(folder)
            if not (for_play and self._take_over(None)):
                self._follow(first=True)
        if for_play and self.read_only:
            self._notices.append(self._refusal)
        self._changed = False

    @classmethod
    def open(cls, folder: Path, check: Check) -> Self:
        """`check` raises CompanionError for a state, edited or recovered, that makes no sense under its rules."""
        return cls(folder, check, for_play=True)

    @property
    def read_only(self) -> bool:
        return self._release is None

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def commit(self, event: Event) -> None:
        planned_on = self.state
        self._ready_to_write()
        if self.state is not planned_on:
            try:
                patched(self.state, event.changes, exact=True)
            except Misfit:
                raise StorageError("Not saved: the campaign was changed elsewhere. Look again, then repeat.") from None
        self._append(step_line(self._journal.tip, event))

    def undo(self) -> Event:
        self._ready_to_write()
        tip = self._journal.tip
        if not tip.undo:
            raise InputError("Nothing to undo.")
        step, event = self._step(tip.undo, "undo")
        changes = self._fitted(reverse(event.changes), "undo")
        number = tip.n + 1
        self._append(
            Line(n=number, kind="undo", undo=step.below, redo=number, below=tip.redo, step=step.n, changes=changes)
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
        self._append(Line(n=tip.n + 1, kind="redo", undo=step.n, redo=undone.below, step=step.n, changes=changes))
        return event

    def steps(self) -> Iterator[tuple[int, Event]]:
        """The steps in force at this moment, newest first, each with its line number."""
        return self._reported(replay.steps_from(self._journal, self._journal.tip.undo, self._tell_of_damage))

    def story(self) -> Iterator[tuple[int, Event]]:
        """The steps, less those that an amendment replaces."""
        return replay.without_amended(self.steps())

    def refresh(self) -> bool:
        """Takes in an edit by hand, or another window's play. True if the state or story has changed."""
        try:
            self._catch_up(edits_too=True)
        except StorageError as error:
            self._complain(str(error))
        changed, self._changed = self._changed, False
        return changed

    def checkpoint(self) -> None:
        if self.read_only:
            return
        self._unsaved_lines = 0
        try:
            self._checkpoints.write(self._journal, self.state)
        except OSError as error:
            cause = files.explain(error, self.folder)
            self._complain(f"Your play is saved in the journal, but {files.STATE} may be behind it: {cause}")
        else:
            self._complaints = {text for text in self._complaints if files.STATE not in text}

    def backup(self, reason: str) -> None:
        from companion.storage import shelf

        if self.read_only:
            return
        self.checkpoint()
        try:
            shelf.take(self.folder, reason)
            shelf.rotate(self.folder)
        except OSError as error:
            self._notices.append(f"No backup was made: {files.explain(error, self.folder)}")

    def close(self) -> None:
        try:
            if not self.read_only and self._journal.undisturbed():
                with suppress(OSError):
                    self._journal.drop_torn_end()
            self.checkpoint()
        finally:
            self._for_play = False
            self._let_go(_NOT_OPEN)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _append(self, line: Line) -> None:
        line = as_saved(line)
        state = replay.after(self.state, line)
        with files.reporting("Not saved, so nothing has changed", self.folder):
            self._journal.append(line)
        self.state = state
        self._unsaved_lines += 1
        if self._unsaved_lines >= CHECKPOINT_EVERY:
            self.checkpoint()

    def _line(self, number: int, action: str) -> Line:
        with files.reporting(f"Can't {action}", self.folder):
            if line := self._journal.get(number):
                return line
        raise _cannot(action, f"line {number} of {files.JOURNAL} is damaged")

    def _step(self, number: int, action: str) -> tuple[Line, Event]:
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

    def _reported(self, steps: Iterator[tuple[int, Event]]) -> Iterator[tuple[int, Event]]:
        with files.reporting("The log can't be read", self.folder):
            yield from steps

    def _tell_of_damage(self, number: int) -> None:
        self._complain(f"Line {number} of {files.JOURNAL} is damaged: the log skips it, and undo stops there.")

    def _complain(self, text: str) -> None:
        if text not in self._complaints:
            self._complaints.add(text)
            self._notices.append(text)

    def _ready_to_write(self) -> None:
        self._catch_up(edits_too=False)
        if self.read_only:
            raise StorageError(self._refusal)

    def _catch_up(self, *, edits_too: bool) -> None:
        with files.reporting("This campaign can't be read", self.folder):
            if not self.read_only:
                if not self._journal.undisturbed() or (edits_too and self._checkpoints.edited()):
                    self._reload(self._checkpoints.snapshot(self._journal, self.state))
            elif self._for_play and self._take_over(self._unwritten()):
                self._notices.insert(0, "This campaign is no longer read-only: you can play on here.")
            elif self._stamps != self._file_stamps():
                self._follow(first=False)

    def _unwritten(self) -> Snapshot | None:
        """What this window knows, if the journal that held it is gone."""
        gone = self._journal.tip.n and not self._journal.path.exists()
        return self._checkpoints.snapshot(self._journal, self.state) if gone else None

    def _take_over(self, remembered: Snapshot | None) -> bool:
        """Becomes the writer if it can."""
        try:
            self._release = lock.acquire(self.folder)
            if self._release is None:
                self._refusal = _ELSEWHERE
                return False
            with suppress(FileNotFoundError), files.opened(self.folder / files.JOURNAL, files.WRITE):
                pass
        except OSError as error:
            self._let_go(self._unwritable(error))
            return False
        try:
            self._reload(remembered)
        except BaseException:
            self._let_go(_NOT_OPEN)
            raise
        return not self.read_only

    def _reload(self, remembered: Snapshot | None) -> None:
        """Reads the folder and puts it right, or else becomes read-only."""
        reading = load(self.folder, self._check, remembered)
        if remembered and reading.damaged:
            time.sleep(EDITOR_PAUSE)
            reading = load(self.folder, self._check, remembered)
        try:
            reading.settle(self.folder)
        except OSError as error:
            self._let_go(self._unwritable(error))
            if remembered:
                self._stamps = self._file_stamps()
                self._complain(self._refusal)
            return
        self._adopt(reading)
        self._notices += reading.notices
        self._unsaved_lines = reading.line - reading.checkpoints.cached
        if reading.notices or not reading.checkpoints.cached:
            self.checkpoint()

    def _follow(self, *, first: bool) -> None:
        self._stamps = self._file_stamps()
        reading = load(self.folder, self._check)
        self._adopt(reading)
        # Beside a writer, what looks torn may be a line on its way, and the writer tells of the rest.
        if first and self._refusal != _ELSEWHERE:
            self._notices += reading.notices

    def _adopt(self, reading: Reading) -> None:
        if hasattr(self, "state"):
            self._changed |= reading.journal.tip_mark != self._journal.tip_mark or reading.state != self.state
        if not hasattr(self, "state") or reading.state != self.state:
            self.state = reading.state
        self._journal, self._checkpoints = reading.journal, reading.checkpoints

    def _file_stamps(self) -> list[files.Stamp | None]:
        return [files.stamp(self.folder / name) for name in (files.JOURNAL, files.STATE)]

    def _unwritable(self, error: OSError) -> str:
        return f"This campaign can't be saved, so it is read-only: {files.explain(error, self.folder)}"

    def _let_go(self, refusal: str) -> None:
        if self._release:
            self._release()
        self._release, self._refusal = None, refusal


def peek(folder: Path, check: Check = accept_any) -> Store:
    """The campaign as it would open, for listing and reports. Takes no lock and never writes."""
    return Store(folder, check, for_play=False)


def _cannot(action: str, cause: str) -> StorageError:
    return StorageError(f"Can't {action}: {cause}. Correct the game with a command, or restore a backup.")
