"""What was found in a campaign folder, and the writes that put it right."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from companion.model.campaign import Campaign
from companion.storage import files, migrations
from companion.storage.checkpoint import Checkpoints
from companion.storage.journal import Journal, Line

Check = Callable[[Campaign], None]


# Given the state before an edit by hand and after it, adds what follows from the edit under the rules.
Complete = Callable[[Campaign, Campaign], Campaign]


def as_edited(before: Campaign, edited: Campaign) -> Campaign:
    return edited


def accept_any(state: Campaign) -> None:
    """The check of a caller that doesn't know the rules."""


class Reading(Struct):
    journal: Journal
    state: Campaign
    checkpoints: Checkpoints
    pending: Line | None = None  # what the journal lacks in order to end at `state`
    damaged: list[str] = []  # files to copy aside before they are written
    notices: list[str] = []

    @property
    def line(self) -> int:
        return (self.pending or self.journal.tip).n

    def settle(self, folder: Path) -> None:
        """Makes the journal end at `state`. Needs the lock, and may be tried again if it fails."""
        journal, own = self.journal, folder / files.JOURNAL
        if journal.format < migrations.FORMAT:
            from companion.storage import shelf

            shelf.take(folder, f"before the upgrade from format {journal.format}")
            self.notices.append("This campaign was upgraded to the current save format, after a backup.")
        if kept := [place for name in dict.fromkeys(self.damaged) if (place := files.keep_damaged(folder / name))]:
            self.notices[-1] += f" What was there is kept in the campaign's folder as {' and '.join(kept)}."
        if journal.path != own or not journal.tip.n or journal.format < migrations.FORMAT:
            self.journal = journal.saved_as(own, self.pending)
        elif self.pending:
            journal.append(self.pending)
        else:
            journal.drop_torn_end()
        self.pending = None
