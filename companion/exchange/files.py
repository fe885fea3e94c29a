"""Writes the players' files whole or not at all, and never over something without keeping it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from companion import disk
from companion.errors import StorageError
from companion.text import shorten


class Written(NamedTuple):
    path: Path
    earlier: Path | None = None  # the copy of what was there before


def write_new(path: Path, data: bytes) -> Written:
    """For a name of our choosing: where it holds something else, the file gets the next free number."""
    with _reporting(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path = next(place for place in _numbered(path) if not place.exists() or _holds(place, data))
        disk.write_atomically(path, data)
    return Written(path.absolute())


def write_over(path: Path, data: bytes) -> Written:
    """For a name of the players' choosing: what it held is kept beside it, ending in `.bak`."""
    earlier = None
    with _reporting(path):
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, not replaced. A folder fails here, with the system's reason.
            path.write_bytes(data)
            return Written(path.absolute())
        path = Path(os.path.realpath(path))
        if path.exists() and path.stat().st_size and not _holds(path, data):
            earlier = write_new(path.with_name(f"{path.name}.bak"), path.read_bytes()).path
        disk.write_atomically(path, data)
    return Written(path, earlier)


def write_to(chosen: Path | None, default: Path, data: bytes, *, add_ending: bool = True) -> Written:
    """To the file that was named, into the folder that was named, or else to the default."""
    if chosen is None:
        return write_new(default, data)
    with _reporting(chosen):
        if chosen.is_dir():
            return write_new(chosen / default.name, data)
        if add_ending and not chosen.suffix and not chosen.exists():
            chosen = chosen.with_suffix(default.suffix)
    return write_over(chosen, data)


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, FileNotFoundError):
            remedy = "Make that folder first, or name another place"
        elif isinstance(error, PermissionError):
            remedy = "Close any program that has it open, or name a place that you may write to"
        else:
            remedy = "Check the path and the space on that drive, or name another place"
        reason = getattr(error, "strerror", None) or error
        raise StorageError(f"Can't write {shorten(str(path), 300)}: {reason}. {remedy}.") from None
