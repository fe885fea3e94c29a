"""The files of a campaign folder, and writes that land whole or not at all."""

import errno
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.errors import StorageError
from companion.text import shorten

STATE = "campaign.toml"
JOURNAL = "journal.jsonl"
SNAPSHOT = ".snapshot.json"
LOCK = ".lock"
BACKUPS = "backups"
ABOUT_BACKUP = "backup.json"
DAMAGED = "damaged"

WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)
# Windows refuses to replace a file while a virus scanner, an indexer or another window is reading it.
RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2)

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


@contextmanager
def opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags, 0o666)
    try:
        yield descriptor
    finally:
        # Whatever had to last has been synced, so a failure here loses nothing.
        with suppress(OSError):
            os.close(descriptor)


def write_synced(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
    os.fsync(descriptor)


@contextmanager
def staged(path: Path, data: bytes) -> Iterator[Path]:
    """A synced file beside `path`, to `move` onto it. It is removed if it isn't moved."""
    draft = path.with_name(f".{path.name.lstrip('.')}.new")
    try:
        with opened(draft, WRITE | os.O_CREAT | os.O_TRUNC) as descriptor:
            write_synced(descriptor, data)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def staged_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder to fill and then `move` into place. It is removed if it isn't moved."""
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


def move(source: Path, target: Path) -> None:
    for pause in (*RETRY_PAUSES, None):
        try:
            source.replace(target)
            break
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)
    # This makes the new name outlast a power cut. Windows and some network drives can't sync a folder.
    with suppress(OSError), opened(target.parent, os.O_RDONLY) as descriptor:
        os.fsync(descriptor)


def write(path: Path, data: bytes) -> None:
    with staged(path, data) as draft:
        move(draft, path)


def copy_campaign(source: Path, target: Path) -> None:
    """Copies contents alone, so that the copy of a read-only campaign can be written."""
    # The journal goes last: if the campaign is in play, the copy's journal must not be behind its state.
    for name in (SNAPSHOT, STATE, JOURNAL):
        if (data := read(source / name)) is not None:
            write(target / name, data)


def keep_damaged(path: Path) -> str:
    """Copies a file aside before it is replaced, and returns where to, within the campaign's folder."""
    data = read(path)
    if not data:
        return ""
    kept = path.parent / DAMAGED / f"{path.stem}-{checksum(data)[:8]}{path.suffix}"
    kept.parent.mkdir(exist_ok=True)
    write(kept, data)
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
