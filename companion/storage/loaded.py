"""What was found in a campaign folder, and the writes that put it right."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from msgspec import Struct

from companion.model.campaign import Campaign
from companion.storage import backups, files
from companion.storage.checkpoint import Checkpoints
from companion.storage.journal import Journal, write_journal
from companion.storage.lines import JournalLine
from companion.storage.steps import linked

Check = Callable[[Campaign], None]


# Given the state before an edit by hand and after it, adds what follows from the edit under the rules.
Complete = Callable[[Campaign, Campaign], Campaign]


def as_edited(before: Campaign, edited: Campaign) -> Campaign:
    return edited


def accept_any(state: Campaign) -> None:
    """The check of a caller that doesn't know the rules."""


class Loaded(Struct):
    journal: Journal
    state: Campaign
    checkpoints: Checkpoints
    pending: JournalLine | None = None  # what the journal lacks in order to end at `state`
    damaged: list[str] = []  # files to copy aside before they are written
    notices: list[str] = []
    set_aside: dict[str, Campaign] = {}  # whole states that lost to `state`, by the name of the backup to make of each

    @property
    def line(self) -> int:
        return (self.pending or self.journal.tip).n

    def keep(self, other: Campaign, name: str, why: str) -> None:
        """Has a state that isn't used kept as a backup, and says so."""
        if other != self.state and other not in self.set_aside.values():
            self.set_aside[name] = other
            self.notices.append(why)

    def settle(self, folder: Path) -> None:
        """Makes the journal end at `state`. Needs the lock, and may be tried again if it fails."""
        journal, own = self.journal, folder / files.JOURNAL
        if kept := [place for name in dict.fromkeys(self.damaged) if (place := files.keep_damaged(folder / name))]:
            self.notices[-1] += f" What was there is kept in the campaign's folder as {' and '.join(kept)}."
        self._make_backups(folder)
        if journal.path != own or not journal.tip.n or journal.is_old:
            lines = linked(journal.lines()) if journal.is_old else journal.lines()
            self.journal = write_journal(own, chain(lines, filter(None, [self.pending])))
        elif self.pending:
            journal.append(self.pending)
        else:
            journal.drop_torn_end()
        self.pending = None

    def _make_backups(self, folder: Path) -> None:
        upgrading = self.journal.is_old and self.journal.path.parent == folder
        if upgrading:
            backups.take(folder, f"before the upgrade from format {self.journal.format}", "safety")
            self.notices.append("This campaign was upgraded to the current save format, after a backup.")
        for name, state in self.set_aside.items():
            backups.keep_state(folder, state, name)
            self.notices.append(
                f'To play from that state instead, restore the backup "{name}": press → on the home screen.'
            )
        if upgrading or self.set_aside:
            backups.rotate(folder)
