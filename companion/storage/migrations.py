"""The save format's number, and the steps that bring an older save up to it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from companion.errors import StorageError
from companion.storage import files
from companion.text import decode

Document = dict[str, Any]


class Migration(NamedTuple):
    """From one format to the next. Both functions change plain data in place."""

    state: Callable[[Document], None] = lambda _: None  # a whole state, from campaign.toml or a journal line
    line: Callable[[Document], None] = lambda _: None  # the rest of a journal line: its event and changes


FORMAT = 2
FIRST_WITH_CHECKSUMS = 2
# By the format that each one reads. Format 2 only adds keys: the model's have defaults, and the journal's are filled
# in as it is written out again.
MIGRATIONS: dict[int, Migration] = {1: Migration()}


class NewerFormat(StorageError):
    def __init__(self, found: int) -> None:
        super().__init__(
            f"This campaign was saved by a newer Skirmish Companion (format {found}; this one reads up to {FORMAT}), "
            "so it was left untouched. Upgrade the app to open it. If you changed `format` by hand, change it back."
        )


def upgrade_state(state: Document, found: int) -> None:
    for number in range(found, FORMAT):
        MIGRATIONS[number].state(state)


def upgrade_line(line: Document, found: int) -> None:
    for number in range(found, FORMAT):
        MIGRATIONS[number].line(line)
    if "state" in line:
        upgrade_state(line["state"], found)
        line["format"] = FORMAT


def journal_format(path: Path) -> int:
    """As its first line gives it. Where that is damaged, a journal with lines but no checksums is of format 1."""
    if found := re.search(rb'"format": ?([1-9]\d{0,8})', files.read(path, 100) or b""):
        return int(found[1])
    rows = files.read(path) or b""
    return 1 if b'{"n":' in rows and not re.search(rb'"sum":"[0-9a-f]{8}"\}', rows) else FORMAT


def refuse_newer(folder: Path) -> None:
    """Looks only at the top of each file, since the rest of a newer one may mean anything."""
    top = decode(files.read(folder / files.STATE, 4096) or b"").partition("\n[")[0]
    stated = re.search(r"(?m)^[ \t]*format[ \t]*=[ \t]*(\d{1,9})", top)
    found = max(int(stated[1]) if stated else 0, journal_format(folder / files.JOURNAL))
    if found > FORMAT:
        raise NewerFormat(found)
