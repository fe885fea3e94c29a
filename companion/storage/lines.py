"""One line of the journal: what it holds, and how it is written with its checksum."""

import codecs
import re
import zlib
from typing import Literal

import msgspec
from msgspec import Struct

from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit
from companion.model.event import Event
from companion.model.identities import Identities
from companion.storage import migrations

_NUMBER = re.compile(rb'\{"n": ?(\d{1,15})')
_ENDING = b',"sum":"%08x"}'
_ENDING_LENGTH = len(_ENDING % 0)


class JournalLine(Struct, omit_defaults=True, kw_only=True):
    """The undo and redo stacks are linked lists through the lines, so the last line alone leads to both."""

    n: int
    format: int = 0  # given with `state`
    kind: Literal["state", "step", "undo", "redo"]
    undo: int = 0  # the step line that undo would now take back
    redo: int = 0  # the undo line that redo would now reverse
    below: int = 0  # what was on top of the stack that this line went onto
    skip: int | None = None  # of a step: the nearest step below it that is of another battle, free play aside
    leap: int | None = None  # of a step in a battle: likewise, of another run of sixteen battles
    step: int = 0  # the step line that was undone or redone
    seen: str = ""  # the checksum of a campaign.toml that this line has dealt with
    edited: int = 0  # of an edit by hand: the `journal_line` of the file that was edited
    roster: Identities | None = None  # of a battle's first step: who was who before it
    event: Event | None = None
    changes: list[Change] = []  # of an undo or redo
    state: Campaign | None = None  # the whole state after this line
    prev: str = ""  # the `sum` of the line before, so that a line's sum stands for its whole history
    sum: str = ""  # the checksum of the line's bytes up to this key

    @property
    def effect(self) -> list[Change]:
        return self.event.changes if self.event else self.changes


NO_LINE = JournalLine(n=0, kind="state")
_decoder = msgspec.json.Decoder(JournalLine)


def state_line(number: int, state: Campaign, stacks: JournalLine, seen: str = "") -> JournalLine:
    """A line that sets the whole state without being a step, and leaves undo and redo as in `stacks`."""
    return JournalLine(
        n=number, format=migrations.FORMAT, kind="state", undo=stacks.undo, redo=stacks.redo, seen=seen, state=state
    )


def as_saved(line: JournalLine) -> JournalLine:
    """The line as it would be read back. One that couldn't be is refused before it can pass for damage."""
    try:
        return _decoder.decode(msgspec.json.encode(line))
    except msgspec.ValidationError as error:
        raise Misfit(str(error)) from error


def seal(line: JournalLine, previous: JournalLine) -> bytes:
    """Fills in the line's `prev` and `sum`, and returns its row of the file."""
    line.prev, line.sum = previous.sum, ""
    body = msgspec.json.encode(line).removesuffix(b"}")
    checksum = zlib.crc32(body)
    line.sum = f"{checksum:08x}"
    return body + _ENDING % checksum + b"\n"


def number_of(row: bytes, format: int) -> int:
    """A row's line number, without decoding it. 0 if it is damaged."""
    row = _bare(row)
    if format >= migrations.FIRST_WITH_CHECKSUMS and not row.endswith(_ENDING % zlib.crc32(row[:-_ENDING_LENGTH])):
        return 0
    found = _NUMBER.match(row)
    return int(found[1]) if found else 0


def decode_row(row: bytes, format: int) -> JournalLine | None:
    """None if it is damaged."""
    if not number_of(row, format):
        return None
    row = _bare(row)
    try:
        if format == migrations.FORMAT:
            return _decoder.decode(row)
        document = msgspec.json.decode(row, type=dict)
        document.setdefault("sum", f"{zlib.crc32(row):08x}")
        migrations.upgrade_line(document, format)
        return msgspec.convert(document, JournalLine)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None


def _bare(row: bytes) -> bytes:
    return row.removeprefix(codecs.BOM_UTF8).strip()
