"""Standard output and standard error, either of which may be a file, a full disk or a pipe that has been closed."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from companion.errors import StorageError
from companion.text import printable


class ReaderLeft(StorageError):
    """The other end of the pipe has all that it wants, as in `| head`, and there is nothing to warn of."""


def prepare() -> None:
    """Files and pipes get UTF-8. On Windows they would get a code page, which lacks `→` and most names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def show(text: str, saved: str = "") -> None:
    """Prints a line at once. `saved` says what has been saved, in case the line can't be written."""
    write(f"{text}\n", saved)


def write(text: str | bytes, saved: str = "") -> None:
    """Bytes keep their own line ends."""
    if sys.stdout is None:
        return
    try:
        if isinstance(text, bytes):
            sys.stdout.buffer.write(text)
        else:
            sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _abandon(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        closed = error.errno in (errno.EPIPE, errno.EINVAL)
        if closed and not saved:
            raise ReaderLeft from None
        cause = "the program that was reading it has closed" if closed else error.strerror or error
        raise StorageError(f"The output couldn't be written: {cause}. {saved or 'Send it somewhere else.'}") from None


def warn(text: str) -> None:
    """To standard error. If that fails there is nowhere left to say so, and the work goes on."""
    if sys.stderr is None:
        return
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def tell(notices: Iterable[str]) -> None:
    """What a player should know besides a command's own output."""
    for notice in notices:
        warn(f"companion: {notice}")


def _abandon(stream: TextIO) -> None:
    """Python flushes again on the way out, and would complain again."""
    with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
