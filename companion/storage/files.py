"""The files of a campaign folder, and what to say when one of them fails."""

import errno
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from companion import disk
from companion.errors import StorageError
from companion.text import shorten

STATE = "campaign.toml"
JOURNAL = "journal.jsonl"
SNAPSHOT = ".snapshot.json"
LOCK = ".lock"
BACKUPS = "backups"
ABOUT_BACKUP = "backup.json"
DAMAGED = "damaged"

# As Dropbox, Syncthing, OneDrive, iCloud and others name the file that lost: the same name with something added.
_CONFLICT_COPY = re.compile(r"campaign.+\.toml|journal.+\.jsonl|(campaign\.toml|journal\.jsonl).*conflict.*", re.I)

Stamp = tuple[int, int, int]


def holds_campaign(folder: Path) -> bool:
    try:
        if any((folder / name).exists() for name in (JOURNAL, STATE, SNAPSHOT)):
            return True
        return any((folder / BACKUPS).glob(f"*/{ABOUT_BACKUP}"))
    except (OSError, ValueError):
        return False


def checksum(data: bytes | None) -> str:
    return "missing" if data is None else f"{zlib.crc32(data):08x}{len(data):x}"


def stamp(path: Path) -> Stamp | None:
    """The time, size and identity of a file: what changes when it is written."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def read(path: Path, most: int = -1) -> bytes | None:
    """None if there is no such file."""
    try:
        with path.open("rb") as file:
            return file.read(most)
    except FileNotFoundError:
        return None


def conflict_copies(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(path.name for path in folder.iterdir() if _CONFLICT_COPY.fullmatch(path.name))
    return []


@contextmanager
def staged_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder to fill and then move into place. It is removed if it isn't moved."""
    draft = parent / f".new-{os.urandom(6).hex()}"
    try:
        draft.mkdir(parents=True)
        yield draft
    finally:
        if draft.exists():
            remove_folder(draft)


def remove_folder(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def copy_campaign(source: Path, target: Path) -> None:
    """Copies contents alone, so that the copy of a read-only campaign can be written."""
    # The journal goes last: if the campaign is in play, the copy's journal must not be behind its state.
    for name in (SNAPSHOT, STATE, JOURNAL):
        if (source / name).exists():
            with (source / name).open("rb") as file:
                disk.write_atomically(target / name, iter(partial(file.read, 1 << 20), b""))


def keep_damaged(path: Path) -> str:
    """Copies a file aside before it is replaced, and returns where to, within the campaign's folder."""
    data = read(path)
    if not data:
        return ""
    kept = path.parent / DAMAGED / f"{path.stem}-{checksum(data)[:8]}{path.suffix}"
    kept.parent.mkdir(exist_ok=True)
    disk.write_atomically(kept, data)
    return f"{DAMAGED}/{kept.name}"


def explain(error: OSError, folder: Path) -> str:
    """The cause of a failed read or write, and the way out."""
    place = shorten(str(folder), 200)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        remedy = f"Free some space on the drive that holds {place}"
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        remedy = f"Make {place} and its files writable, and close any program that holds them"
    else:
        remedy = f"Check that {place} is still there and that its drive works"
    return f"{error.strerror or error}. {remedy}."


@contextmanager
def reporting(failure: str, folder: Path) -> Iterator[None]:
    """Turns an error of the system into one for the player."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"{failure}: {explain(error, folder)}") from error
