"""journal.jsonl: numbered lines, appended and synced one at a time, and read from the end."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit
from companion.model.event import Event
from companion.storage import files, migrations

_BLOCK = 16_384
_NUMBER = re.compile(rb'\{"n": ?(\d{1,15})')


class Line(Struct, omit_defaults=True, kw_only=True):
    """The undo and redo stacks are linked lists through the lines, so the last line alone leads to both."""

    n: int
    format: int = 0  # given with `state`
    kind: Literal["state", "step", "undo", "redo"]
    undo: int = 0  # the step line that undo would now take back
    redo: int = 0  # the undo line that redo would now reverse
    below: int = 0  # what was on top of the stack that this line went onto
    step: int = 0  # the step line that was undone or redone
    seen: str = ""  # the checksum of a campaign.toml that this line has dealt with
    edited: int = 0  # of an edit by hand: the `journal_line` of the file that was edited
    event: Event | None = None
    changes: list[Change] = []  # of an undo or redo
    state: Campaign | None = None  # the whole state after this line

    @property
    def effect(self) -> list[Change]:
        return self.event.changes if self.event else self.changes


def step_line(tip: Line, event: Event, seen: str = "", edited: int = 0) -> Line:
    return Line(n=tip.n + 1, kind="step", undo=tip.n + 1, below=tip.undo, seen=seen, edited=edited, event=event)


def state_line(number: int, state: Campaign, stacks: Line, seen: str = "") -> Line:
    """A line that sets the whole state without being a step, and leaves undo and redo as in `stacks`."""
    return Line(
        n=number, format=migrations.FORMAT, kind="state", undo=stacks.undo, redo=stacks.redo, seen=seen, state=state
    )


NO_LINE = Line(n=0, kind="state")
_decoder = msgspec.json.Decoder(Line)


def as_saved(line: Line) -> Line:
    """The line as it would be read back. One that couldn't be is refused before it can pass for damage."""
    try:
        return _decoder.decode(msgspec.json.encode(line))
    except msgspec.ValidationError as error:
        raise Misfit(str(error)) from error


class Journal:
    """Holds no file open between calls, so it never writes to one that has been deleted or replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.format = migrations.journal_format(path)
        self.tip = NO_LINE  # the last line that can be read
        self.tip_mark = ""
        self._end = 0  # the offset just after the tip
        self._lacks_newline = False
        self._spans: dict[int, tuple[int, int]] = {}
        found = files.stamp(path)
        size = found[1] if found else 0
        for start, data in self._backwards(size):
            if line := self._decode(data):
                self._set_tip(line, start, data)
                break
        self._indexed_from = self._spans.get(self.tip.n, (0, 0))[0]
        self.torn = size > self._end  # something that isn't a line follows the tip

    def get(self, number: int) -> Line | None:
        """None if the line is missing or damaged."""
        line = self.tip if number == self.tip.n else self._decode(self._find(number)[1])
        return line if line and line.n == number else None

    def mark(self, number: int) -> str:
        """Tells this journal's line from the line of that number in another."""
        return self.tip_mark if number == self.tip.n else _mark(*self._find(number))

    def lines(self) -> Iterator[Line]:
        """Every line that can be read, oldest first."""
        return filter(None, map(self._decode, self._whole().split(b"\n")))

    def undisturbed(self) -> bool:
        """Whether the file is still as this object left it."""
        found = files.stamp(self.path)
        return found is not None and (found[1] >= self._end if self.torn else found[1] == self._end)

    def append(self, line: Line) -> None:
        """The commit: the line is on disk when this returns, and isn't if this raises."""
        gap = b"\n" if self._lacks_newline else b""
        data = msgspec.json.encode(line) + b"\n"
        self.drop_torn_end()
        try:
            with files.opened(self.path, files.WRITE | os.O_APPEND) as descriptor:
                self.torn = True
                files.write_synced(descriptor, gap + data)
        except BaseException:
            with suppress(OSError):
                self.drop_torn_end()
            raise
        self.torn = False
        self._set_tip(line, self._end + len(gap), data)

    def drop_torn_end(self) -> None:
        if self.torn:
            with files.opened(self.path, files.WRITE) as descriptor:
                os.ftruncate(descriptor, self._end)
                os.fsync(descriptor)
            self.torn = False

    def saved_as(self, path: Path, last: Line | None) -> "Journal":
        """Replaces `path` in one move with these lines, in today's format, and one more."""
        if self.format == migrations.FORMAT:
            rows = [self._whole().rstrip()] if self._end else []
        else:
            rows = [msgspec.json.encode(line) for line in self.lines()]
        rows += [msgspec.json.encode(last)] if last else []
        files.write(path, b"\n".join(rows) + b"\n")
        return Journal(path)

    def _set_tip(self, line: Line, start: int, data: bytes) -> None:
        self.tip, self.tip_mark = line, _mark(start, data)
        self._spans[line.n] = start, len(data)
        self._end = start + len(data)
        self._lacks_newline = not data.endswith(b"\n")

    def _decode(self, data: bytes) -> Line | None:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            if self.format == migrations.FORMAT:
                return _decoder.decode(data)
            document = msgspec.json.decode(data, type=dict)
            migrations.upgrade_line(document, self.format)
            return msgspec.convert(document, Line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None

    def _whole(self) -> bytes:
        return self._read(0, self._end)

    def _read(self, start: int, length: int) -> bytes:
        try:
            with self.path.open("rb", buffering=0) as file:
                file.seek(start)
                return file.read(length)
        except FileNotFoundError:
            return b""

    def _find(self, number: int) -> tuple[int, bytes]:
        """A line's offset and bytes. Reads only as far back as it must, and remembers what it passes."""
        if number not in self._spans:
            # A little further than asked, since the story goes on to the lines before.
            for start, data in self._backwards(self._indexed_from):
                self._indexed_from = start
                if found := _NUMBER.search(data, 0, 30):
                    self._spans.setdefault(int(found[1]), (start, len(data)))
                if number in self._spans and self._spans[number][0] - start > _BLOCK // 2:
                    break
        start, length = self._spans.get(number, (0, 0))
        return start, self._read(start, length) if length else b""

    def _backwards(self, end: int) -> Iterator[tuple[int, bytes]]:
        """The offset and bytes of each line before `end`, last first."""
        length = _BLOCK
        while end:
            start = max(0, end - length)
            block = self._read(start, end - start)
            stop = len(block)
            while stop and ((begin := block.rfind(b"\n", 0, stop - 1) + 1) or not start):
                yield start + begin, block[begin:stop]
                stop = begin
            if stop == len(block):
                length *= 4
            end = start + stop


def _mark(start: int, data: bytes) -> str:
    return f"{start}:{files.checksum(data.strip())}"
