"""journal.jsonl: numbered lines, appended and synced one at a time, and found without reading the rest."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from companion import disk
from companion.storage import files, migrations
from companion.storage.lines import NO_LINE, JournalLine, decode_row, number_of, seal

_BLOCK = 4096


class Journal:
    """Holds no file open between calls, so it never writes to one that has been deleted or replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.format = migrations.journal_format(path)
        self._stamp = files.stamp(path)
        self._nearby: dict[int, bytes] = {}  # the rows around the last one that was looked for
        size = self._stamp[1] if self._stamp else 0
        # The tip is the last line that can be read, and the end is the offset just after it.
        self.tip, self._end, self._lacks_newline = self._last_line(size)
        self.torn = size > self._end  # something that isn't a line follows the tip

    @property
    def is_old(self) -> bool:
        return self.format < migrations.FORMAT

    def get(self, number: int) -> JournalLine | None:
        """None if the line is missing or damaged."""
        if not 0 < number <= self.tip.n:
            return None
        if number == self.tip.n:
            return self.tip
        if number not in self._nearby:
            self._nearby = self._rows_around(number)
        return decode_row(self._nearby.get(number, b""), self.format)

    def has(self, number: int, checksum: str) -> bool:
        """Whether that line, and so all that led to it, is this journal's."""
        line = self.get(number)
        return line is not None and line.sum == checksum

    def lines(self) -> Iterator[JournalLine]:
        """Every line that can be read, oldest first."""
        with self._opened() as file:
            for _, row in _rows(file, 0, self._end):
                if line := decode_row(row, self.format):
                    yield line

    def undisturbed(self) -> bool:
        """Whether the file is still as this object left it."""
        found = files.stamp(self.path)
        return found is not None and (found[1] >= self._end if self.torn else found == self._stamp)

    def append(self, line: JournalLine) -> None:
        """The commit: the line is on disk when this returns, and isn't if this raises."""
        data = seal(line, self.tip)
        if self._lacks_newline:
            data = b"\n" + data
        self.drop_torn_end()
        try:
            with disk.opened(self.path, disk.WRITE | os.O_APPEND) as descriptor:
                self.torn = True
                disk.write_synced(descriptor, data)
            self._stamp = files.stamp(self.path)
        except BaseException:
            with suppress(OSError):
                self.drop_torn_end()
            raise
        self.torn, self.tip, self._end, self._lacks_newline = False, line, self._end + len(data), False

    def drop_torn_end(self) -> None:
        if self.torn:
            with disk.opened(self.path, disk.WRITE) as descriptor:
                os.ftruncate(descriptor, self._end)
                disk.sync(descriptor)
            self.torn, self._stamp = False, files.stamp(self.path)

    def _opened(self) -> BinaryIO:
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            return io.BytesIO()

    def _last_line(self, size: int) -> tuple[JournalLine, int, bool]:
        start, length = size, _BLOCK
        with self._opened() as file:
            while start:
                start, length = max(0, size - length), length * 4
                for end, row in reversed(list(_rows(file, start, size))):
                    if line := decode_row(row, self.format):
                        return line, end, not row.endswith(b"\n")
        return NO_LINE, 0, False

    def _rows_around(self, number: int) -> dict[int, bytes]:
        """A binary search, since line numbers only rise. The neighbours come too, as they are usually wanted next."""
        low, high = 0, self._end
        nearby = {}
        with self._opened() as file:
            while high - low > _BLOCK:
                middle = (low + high) // 2
                following = next(self._numbered_rows(file, middle), None)
                if following and following[0] <= number:
                    low = middle
                else:
                    high = middle
            for found, end, row in self._numbered_rows(file, max(0, low - _BLOCK)):
                nearby[found] = row
                if found >= number and end > high:
                    break
        return nearby

    def _numbered_rows(self, file: BinaryIO, start: int) -> Iterator[tuple[int, int, bytes]]:
        for end, row in _rows(file, start, self._end):
            if number := number_of(row, self.format):
                yield number, end, row


def _rows(file: BinaryIO, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    """Each row that begins between these offsets, after the offset at which it ends."""
    end = file.seek(max(0, start - 1))
    if start:
        end += len(file.readline())
    while end < stop and (row := file.readline(stop - end)):
        end += len(row)
        yield end, row


def write_journal(path: Path, lines: Iterable[JournalLine]) -> Journal:
    """Replaces `path` in one move."""
    disk.write_atomically(path, _sealed(lines))
    return Journal(path)


def _sealed(lines: Iterable[JournalLine]) -> Iterator[bytes]:
    previous = NO_LINE
    for line in lines:
        yield seal(line, previous)
        previous = line
