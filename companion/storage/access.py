"""A window's hold on a campaign folder: as its writer or as a reader, and in step with what others do to it."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from companion import disk
from companion.errors import StorageError
from companion.model.campaign import Campaign
from companion.storage import files, lock
from companion.storage.checkpoint import Checkpoints, Snapshot
from companion.storage.journal import Journal
from companion.storage.loaded import Check, Complete, Loaded, as_edited
from companion.storage.loading import load, require_campaign
from companion.text import listing, shorten

# An editor may empty or remove a file for an instant as it saves.
EDITOR_PAUSE = 0.05

_ELSEWHERE = "This campaign is open in another window, so it is read-only here. Close it there to play on here."
_NOT_OPEN = "This campaign isn't open for play. Open it to change it."


class Access:
    state: Campaign
    _journal: Journal
    _checkpoints: Checkpoints

    def __init__(self, folder: Path, check: Check, complete: Complete = as_edited, *, for_play: bool) -> None:
        self.folder = folder
        self._check = check
        self._complete = complete
        self._for_play = for_play
        self._release: lock.Release | None = None
        self._refusal = _NOT_OPEN  # why it is read-only, when it is
        self._notices: list[str] = []
        self._complaints: set[str] = set()  # lasting troubles, which are told once
        self._stamps: list[files.Stamp | None] = []  # of the files as a reader last read them
        self._changed = False
        self._checkpoint_failing = False
        self._lines_since_checkpoint = 0
        with files.reporting("This campaign can't be read", folder):
            require_campaign(folder)
            if not (for_play and self._take_over(None)):
                loaded = self._follow()
                # Beside a writer, what looks torn may be a line on its way, and the writer tells of the rest.
                if self._refusal != _ELSEWHERE:
                    self._notices += loaded.notices
                if for_play:
                    self._notices.append(self._refusal)
        self._mention_conflict_copies()

    @property
    def read_only(self) -> bool:
        return self._release is None

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def refresh(self) -> bool:
        """Takes in an edit by hand, or another window's play. True if the state or story has changed."""
        try:
            self._catch_up(edits_too=True)
        except StorageError as error:
            self._complain(str(error))
        changed, self._changed = self._changed, False
        return changed

    def checkpoint(self) -> None:
        """Writes campaign.toml and the snapshot if they are behind. A failure becomes a notice."""
        if self.read_only:
            return
        self._lines_since_checkpoint = 0
        try:
            self._checkpoints.write(self._journal, self.state)
        except OSError as error:
            if not self._checkpoint_failing:
                cause = files.explain(error, self.folder)
                self._notices.append(f"Your play is saved in the journal, but {files.STATE} may be behind: {cause}")
            self._checkpoint_failing = True
        else:
            self._checkpoint_failing = False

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

    def _complain(self, text: str) -> None:
        if text not in self._complaints:
            self._complaints.add(text)
            self._notices.append(text)

    def _mention_conflict_copies(self) -> None:
        if names := files.conflict_copies(self.folder):
            self._complain(
                f"This campaign's folder also holds {shorten(listing(names, most=4), 400)}, probably from a sync "
                "conflict. Any play in there is not in this campaign. To see it, move it to a folder of its own as "
                f"{files.STATE} or {files.JOURNAL}, and open that folder. It is in {shorten(str(self.folder), 200)}."
            )

    def _ready_to_write(self) -> None:
        self._catch_up(edits_too=False)
        if self.read_only:
            raise StorageError(self._refusal)

    def _catch_up(self, *, edits_too: bool) -> None:
        state, last = self.state, self._journal.tip.sum
        with files.reporting("This campaign can't be read", self.folder):
            if not self.read_only:
                if not self._journal.undisturbed() or (edits_too and self._checkpoints.edited()):
                    self._reload(self._remembered())
                    self._mention_conflict_copies()
                    if self.read_only:
                        self._notices.append(self._refusal)
            elif self._for_play and self._take_over(self._remembered()):
                self._notices.append("This campaign is no longer read-only: you can play on here.")
            elif self._outdated():
                self._follow()
        if self.state is not state and self.state == state:
            self.state = state
        self._changed |= self.state is not state or self._journal.tip.sum != last

    def _remembered(self) -> Snapshot | None:
        """What this window has saved, in case the journal has lost it. A reader knows no more than the files."""
        return None if self._stamps else self._checkpoints.snapshot(self._journal, self.state)

    def _outdated(self) -> bool:
        """Whether a read-only window should read again. One that could write keeps its state until another does."""
        return self._stamps != self._file_stamps() if self._stamps else self._refusal == _ELSEWHERE

    def _take_over(self, remembered: Snapshot | None) -> bool:
        """Becomes the writer if it can."""
        try:
            self._release = lock.acquire(self.folder)
            if self._release is None:
                self._refusal = _ELSEWHERE
                return False
            with suppress(FileNotFoundError), disk.opened(self.folder / files.JOURNAL, disk.WRITE):
                pass
            disk.remove_drafts(self.folder)
        except OSError as error:
            self._cannot_write(error)
            return False
        try:
            self._reload(remembered)
        except BaseException:
            self._let_go(self._refusal)
            raise
        return not self.read_only

    def _reload(self, remembered: Snapshot | None) -> None:
        """Reads the folder and puts it right, or else becomes read-only."""
        loaded = load(self.folder, self._check, remembered, self._complete)
        if remembered and loaded.damaged:
            time.sleep(EDITOR_PAUSE)
            loaded = load(self.folder, self._check, remembered, self._complete)
        try:
            loaded.settle(self.folder)
        except OSError as error:
            self._cannot_write(error)
            return
        self._adopt(loaded, [])
        self._notices += loaded.notices
        self._lines_since_checkpoint = loaded.line - loaded.checkpoints.cached
        if loaded.notices or not loaded.checkpoints.cached:
            self.checkpoint()

    def _follow(self) -> Loaded:
        # Stamped first, so that a write during the reading is seen next time.
        self._stamps = self._file_stamps()
        loaded = load(self.folder, self._check, None, self._complete)
        self._adopt(loaded, self._stamps)
        return loaded

    def _adopt(self, loaded: Loaded, stamps: list[files.Stamp | None]) -> None:
        self.state, self._journal, self._checkpoints = loaded.state, loaded.journal, loaded.checkpoints
        self._stamps = stamps

    def _file_stamps(self) -> list[files.Stamp | None]:
        return [files.stamp(self.folder / name) for name in (files.JOURNAL, files.STATE)]

    def _cannot_write(self, error: OSError) -> None:
        self._let_go(f"This campaign can't be saved, so it is read-only: {files.explain(error, self.folder)}")

    def _let_go(self, refusal: str) -> None:
        if self._release:
            self._release()
        self._release, self._refusal = None, refusal
