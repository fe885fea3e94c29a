"""Keeping campaign.toml and the private snapshot up with the journal."""

import time
from pathlib import Path

import msgspec
from msgspec import Struct

from companion import disk
from companion.model.campaign import Campaign
from companion.storage import files, migrations
from companion.storage.journal import Journal
from companion.storage.replay import Moment

# Some drives keep a file's time to two seconds, so a second write within that may leave its stamp unchanged.
_CLOCK_GRAIN_NS = 2_000_000_000


class Snapshot(Struct):
    """Only a cache: it spares opening from parsing TOML and from reading the journal's older lines."""

    format: int
    line: int
    sum: str  # of that journal line
    seen: str  # the checksum of the last campaign.toml that was written or dealt with
    written: int  # the line that that file shows, or 0 if it is due to be rewritten
    state: Campaign

    @property
    def moment(self) -> Moment:
        return Moment(self.state, self.line, self.sum)


def read_snapshot(folder: Path) -> Snapshot | None:
    try:
        document = msgspec.json.decode(files.read(folder / files.SNAPSHOT) or b"", type=dict)
        if document["format"] == 1:
            # Its mark is the line's offset, a colon, the line's checksum and its length.
            document["sum"] = document["mark"].partition(":")[2][:8]
        migrations.upgrade_state(document["state"], document["format"])
        snapshot = msgspec.convert(document, Snapshot)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, msgspec.DecodeError, RecursionError):
        return None
    return snapshot if snapshot.format <= migrations.FORMAT else None


class Checkpoints:
    """Knows which campaign.toml has been dealt with, and so which may be overwritten."""

    def __init__(self, folder: Path, seen: str, written: int = 0, cached: int = 0) -> None:
        self._state_file = folder / files.STATE
        self._snapshot_file = folder / files.SNAPSHOT
        self._seen = seen
        self._written = written
        self._trusted_stamp: files.Stamp | None = None
        self.cached = cached  # the line that the snapshot on disk shows

    def snapshot(self, journal: Journal, state: Campaign) -> Snapshot:
        return Snapshot(migrations.FORMAT, journal.tip.n, journal.tip.sum, self._seen, self._written, state)

    def edited(self) -> bool:
        """Whether someone else has changed campaign.toml. Usually one stat."""
        stamp = files.stamp(self._state_file)
        if stamp and stamp == self._trusted_stamp:
            return False
        settled = stamp and time.time_ns() - stamp[0] > _CLOCK_GRAIN_NS
        edited = files.checksum(files.read(self._state_file)) != self._seen
        self._trusted_stamp = stamp if settled and not edited else None
        return edited

    def write(self, journal: Journal, state: Campaign) -> None:
        """Brings both files up to date, but leaves an edit that is waiting to be applied."""
        line = journal.tip.n
        try:
            if self._written != line and not self.edited():
                self._write_state_file(Moment(state, line, journal.tip.sum))
        finally:
            if self.cached != line:
                disk.write_atomically(self._snapshot_file, msgspec.json.encode(self.snapshot(journal, state)))
                self.cached = line

    def _write_state_file(self, moment: Moment) -> None:
        from companion.storage.statefile import dump

        data = dump(moment)
        # Writing takes a while, and an editor may save meanwhile.
        if disk.write_atomically(self._state_file, data, unless=self.edited):
            self._seen, self._written, self.cached = files.checksum(data), moment.line, 0
