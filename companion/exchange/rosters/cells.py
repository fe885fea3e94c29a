"""The cells of a CSV file as spreadsheets and people really write them, and text that can't become a formula."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from companion import limits
from companion.errors import InputError
from companion.text import printable, refuse_control, shorten

DELIMITERS = ",;\t|"
MOST_LINES = 1_100_000  # a spreadsheet may save all its million empty rows
MOST_CELLS = 200_000
MOST_LETTERS = 1_000_000  # besides what parts the cells

_SEPARATOR_LINE = re.compile(r'\s*?"?sep=(\\t|[^\w\n"])"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_QUOTED = r'"((?:[^"]|"")*+)"'
# A spreadsheet that is set to semicolons would start a new cell after one, so those are guarded too.
_BEFORE_FORMULA = r"""(?=['"\s]*[-=+@－＝＋＠])"""
_NEEDS_GUARD = re.compile(rf"(^|;){_BEFORE_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_BEFORE_FORMULA}")
_ITEM = re.compile(rf"\s*(?:{_QUOTED}\s*(?=[,;|\n]|\Z)|((?:\([^()]*\)|[^,;|\n])+))")


class SheetRow(NamedTuple):
    line: int
    cells: list[str]


class BadLine(InputError):
    """A fault at one line. Whoever knows the file's name puts it in front."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def prepared(text: str) -> tuple[str, str]:
    """The text without any `sep=` line, and the delimiters that it may use."""
    text = text.rstrip("\x1a\x00")
    if text.count("\n") > MOST_LINES:
        raise BadLine(MOST_LINES, f"a roster can have at most {MOST_LINES:,} lines. Is it the right file?")
    if len(text) - sum(map(text.count, f'{DELIMITERS}\n" ')) > MOST_LETTERS:
        raise InputError(f"holds more than a CSV roster's limit of {MOST_LETTERS:,} letters. Is it the right file?")
    flat = text.replace("\t", " ")
    if printable(flat) != flat or max(map(len, flat.split("\n"))) > limits.LINE_LENGTH:
        for number, line in enumerate(flat.split("\n"), 1):
            refuse_control(line, f"line {number}")
            if len(line) > limits.LINE_LENGTH:
                raise BadLine(number, f"a line can be at most {limits.LINE_LENGTH:,} letters. Is it the right file?")
    if declared := _SEPARATOR_LINE.match(text):
        return "\n" * declared[0].count("\n") + text[declared.end() :], declared[1].replace("\\t", "\t")
    return text, DELIMITERS


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    return re.compile(rf"(?: *{_QUOTED} *(?=[{mark}\n])|([^{mark}\n]*))([{mark}\n])")


def rows(text: str, delimiter: str) -> Iterator[SheetRow]:
    """The rows that hold anything. Unlike the csv module, this keeps a bare `"Mad" Max` and refuses an open quote."""
    text = "\n".join([line.rstrip(f"{delimiter} ") for line in text.split("\n")]) + "\n"
    pattern, blank_lines = _cell_pattern(delimiter), re.compile(r"\n*")
    place, line, budget = 0, 1, MOST_CELLS
    while blank := blank_lines.match(text, place):
        place, line = blank.end(), line + len(blank[0])
        if place == len(text):
            return
        row, ending = SheetRow(line, []), ""
        while ending != "\n":
            found = pattern.match(text, place)
            assert found
            quoted, bare, ending = found.groups()
            if bare and bare.lstrip().startswith('"') and bare.count('"') % 2:
                raise BadLine(line, f"the quote that opens {shorten(bare.strip())} is never closed: close it.")
            if (budget := budget - 1) < 0:
                raise BadLine(line, f"a roster can have at most {MOST_CELLS:,} cells. Is it the right file?")
            row.cells.append(_INVISIBLE.sub("", bare if quoted is None else quoted.replace('""', '"')).strip())
            place, line = found.end(), line + found[0].count("\n")
        if any(row.cells):
            yield row


def guarded(text: str) -> str:
    """Text that a spreadsheet shows as text. `unguarded` gives it back exactly."""
    return _NEEDS_GUARD.sub(r"\1'", text)


def unguarded(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell)


def joined(items: Iterable[str]) -> str:
    """Several items in one cell, each in quotes where `items_in` would otherwise misread it."""
    return ", ".join(
        '"' + item.replace('"', '""') + '"' if re.search('[,;|"()]', item) or means_nothing(item) else item
        for item in items
    )


def items_in(cell: str) -> list[str]:
    found = (quoted.replace('""', '"') or ("" if means_nothing(bare) else bare) for quoted, bare in _ITEM.findall(cell))
    return [" ".join(item.split()) for item in found if item.strip()]


def means_nothing(cell: str) -> bool:
    return cell.strip().lower() in ("", "-", "--", "–", "—", "none", "n/a", "na", "nil", "null")
