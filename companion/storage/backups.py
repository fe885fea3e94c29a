"""The backups of one campaign: numbered folders, each of which is a campaign folder itself."""

import re
import time
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from companion import disk
from companion.model.campaign import Campaign
from companion.storage import files
from companion.storage.checkpoint import Checkpoints
from companion.storage.journal import write_journal
from companion.storage.lines import NO_LINE, state_line
from companion.text import printable, slug

KEPT = 10  # of each kind, so that one kind never pushes out another
# routine: as a battle starts. safety: before an upgrade or a restore. set-aside: a state that lost to the journal's.
Kind = Literal["routine", "safety", "set-aside"]


class Backup(Struct, frozen=True):
    path: Path
    when: float  # seconds since the epoch
    reason: str
    kind: Kind

    @property
    def date(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.when))


class _About(Struct):
    when: float
    reason: str
    kind: Kind = "routine"


def backups(folder: Path) -> list[Backup]:
    """Newest first."""
    return [_described(path) for _, path in _numbered(folder)]


def take(folder: Path, reason: str, kind: Kind = "routine") -> None:
    """Needs the lock. Raises OSError and leaves no part of a backup."""
    _add(folder, reason, kind, lambda draft: files.copy_campaign(folder, draft))


def keep_state(folder: Path, state: Campaign, reason: str) -> None:
    """A backup of a state that has no history to go with it."""
    _add(folder, reason, "set-aside", lambda draft: write_campaign(draft, state))


def write_campaign(folder: Path, state: Campaign) -> None:
    """Fills an empty folder with a campaign that begins at this state."""
    journal = write_journal(folder / files.JOURNAL, [state_line(1, state, NO_LINE)])
    Checkpoints(folder, files.checksum(None)).write(journal, state)


def rotate(folder: Path) -> None:
    """Removes the oldest backups, those made for a start that was undone, and any that a kill left half made."""
    found = backups(folder)
    # From before a restore, the same reason stands for another battle.
    recent = list(takewhile(lambda backup: backup.kind != "safety", found))
    surplus = [backup for backup in recent[1:] if backup.kind == "routine" and backup.reason == recent[0].reason]
    for kind in {backup.kind for backup in found}:
        surplus += [backup for backup in found if backup.kind == kind and backup not in surplus][KEPT:]
    for path in [backup.path for backup in surplus] + list((folder / files.BACKUPS).glob(".new-*")):
        files.remove_folder(path)


def _add(folder: Path, reason: str, kind: Kind, fill: Callable[[Path], None]) -> None:
    number = max((number for number, _ in _numbered(folder)), default=0) + 1
    with files.staged_folder(folder / files.BACKUPS) as draft:
        fill(draft)
        disk.write_atomically(draft / files.ABOUT_BACKUP, msgspec.json.encode(_About(time.time(), reason, kind)))
        disk.move(draft, draft.with_name(f"{number:04}-{slug(reason, 'backup')}"))


def _numbered(folder: Path) -> list[tuple[int, Path]]:
    """Ordered by number, since a clock can be set back."""
    try:
        paths = list((folder / files.BACKUPS).iterdir())
    except OSError:
        return []
    named = ((re.fullmatch(r"([0-9]{4,6})-[^.]+", path.name), path) for path in paths)
    return sorted(((int(found[1]), path) for found, path in named if found and path.is_dir()), reverse=True)


def _described(path: Path) -> Backup:
    try:
        about = msgspec.json.decode((path / files.ABOUT_BACKUP).read_bytes(), type=_About)
    except (OSError, ValueError, msgspec.DecodeError):
        stamp = files.stamp(path)
        about = _About(stamp[0] / 1e9 if stamp else 0, path.name.partition("-")[2].replace("-", " "))
    return Backup(path, about.when, printable(about.reason), about.kind)
