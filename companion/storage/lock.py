"""One writer to a campaign. The system holds the lock, so it ends with the process however that ends."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.errors import StorageError
from companion.storage import files, migrations

Release = Callable[[], None]


def acquire(folder: Path) -> Release | None:
    """The way to release the lock, or None if another window has it. Raises OSError if it can't be made."""
    path = folder / files.LOCK
    if sys.platform == "win32":
        return acquire_portably(path)
    # Importing filelock takes over 10 ms, which is too much of the start-up for what is one call here.
    import fcntl

    file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "rb", buffering=0)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    except OSError:
        file.close()
        return acquire_portably(path)
    return file.close


def acquire_portably(path: Path) -> Release | None:
    import filelock

    lock = filelock.FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return None
    except NotImplementedError as error:
        raise OSError("This drive can't lock files") from error
    return lock.release


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """The lock, for one piece of work on a campaign that nobody may have open."""
    migrations.refuse_newer(folder)
    release = acquire(folder)
    if release is None:
        raise StorageError("That campaign is open in a window. Close it there, then try again.")
    try:
        yield
    finally:
        release()
