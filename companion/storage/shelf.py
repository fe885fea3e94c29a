"""The backups of one campaign: numbered folders, each of which is a campaign folder itself."""

import re
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from companion.storage import files
from companion.text import printable, slug

KEPT = 10


class Backup(Struct, frozen=True):
    path: Path
    when: float  # seconds since the epoch
    reason: str

    @property
    def date(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.when))


class _About(Struct):
    when: float
    reason: str


def backups(folder: Path) -> list[Backup]:
    """Newest first."""
    return [_described(path) for _, path in _numbered(folder)]


def take(folder: Path, reason: str) -> None:
    """Needs the lock. Raises OSError and leaves no part of a backup."""
    shelf = folder / files.BACKUPS
    number = max((number for number, _ in _numbered(folder)), default=0) + 1
    with files.staged_folder(shelf) as draft:
        files.copy_campaign(folder, draft)
        files.write(draft / files.ABOUT_BACKUP, msgspec.json.encode(_About(time.time(), reason)))
        files.move(draft, shelf / f"{number:04}-{slug(reason, 'backup')}")


def rotate(folder: Path) -> None:
    """Removes the oldest backups, and any that a kill left half made."""
    for path in [path for _, path in _numbered(folder)[KEPT:]] + list((folder / files.BACKUPS).glob(".new-*")):
        files.remove_folder(path)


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
    return Backup(path, about.when, printable(about.reason))
