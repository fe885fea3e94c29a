"""Writes that land whole or not at all, and outlast a power cut. Every file that the app replaces goes through here."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)
# Windows refuses to replace a file while a virus scanner, an indexer or another window is reading it.
RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2)


def write_atomically(path: Path, data: bytes | Iterable[bytes], unless: Callable[[], bool] = lambda: False) -> bool:
    """Puts the data in place of `path`. `unless` is asked at the last moment, and False means that it objected."""
    draft = path.with_name(f".{os.urandom(6).hex()}.new")
    try:
        with opened(draft, WRITE | os.O_CREAT | os.O_EXCL) as descriptor:
            write_synced(descriptor, data)
        if unless():
            return False
        move(draft, path)
        return True
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path) -> None:
    """Clears up after a kill. Nobody else may be writing in the folder."""
    with suppress(OSError):
        for draft in folder.glob(".*.new"):
            draft.unlink()


@contextmanager
def opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags, 0o666)
    try:
        yield descriptor
    finally:
        # Whatever had to last has been synced, so a failure here loses nothing.
        with suppress(OSError):
            os.close(descriptor)


def write_synced(descriptor: int, data: bytes | Iterable[bytes]) -> None:
    for part in [data] if isinstance(data, bytes) else data:
        written = 0
        while written < len(part):
            written += os.write(descriptor, part[written:])
    sync(descriptor)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync leaves the data in the drive's own cache.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            # Network drives and some USB sticks don't offer it.
            if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY):
                raise
    os.fsync(descriptor)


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
        sync(descriptor)
