"""Reads a roster sheet: finds its header, and tells fighters from titles, totals and notes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from companion import limits
from companion.engine.game import game_at
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters import cells
from companion.exchange.rosters.cells import BadLine, SheetRow
from companion.exchange.rosters.columns import LISTS, Column, columns_of, likelier_game, namesakes, squashed
from companion.exchange.rosters.csv_rows import RowReader
from companion.exchange.rosters.joining import Arrival, Roster
from companion.exchange.rosters.other_formats import refuse_printed_list
from companion.rulebook.checking import stat_keys
from companion.text import decode, listing, nearest, shorten, stat_title

ROWS_SEARCHED_FOR_HEADER = 50
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")


class _Header(NamedTuple):
    row: SheetRow
    delimiter: str
    columns: list[Column]

    def places(self, *fields: str) -> set[int]:
        return {each.place for each in self.columns if each.meaning.kind == "field" and each.meaning.key in fields}


def read_csv(table: Table[Any], data: bytes, source: str) -> Roster:
    text = decode(data)
    try:
        roster = _read(table, text)
    except InputError as error:
        raise InputError(f"{source}{',' if str(error).startswith('line') else ''} {error}") from None
    advice = "if a name looks wrong, undo, and save the sheet as CSV UTF-8"
    if "\ufffd" in text:
        roster.problems.insert(0, f"Some letters couldn't be read: {advice}.")
    elif _is_legacy_text(data):
        roster.notes.insert(0, f"Read as Windows-1252: {advice}")
    return roster


def _is_legacy_text(data: bytes) -> bool:
    """Any old code page passes for Windows-1252, so the guess is worth telling."""
    return b"\0" not in data and "\ufffd" in data.decode(errors="replace")


def _read(table: Table[Any], text: str) -> Roster:
    text, delimiters = cells.prepared(text)
    header = _find_header(table, text, delimiters)
    _refuse_other_game(table, header)
    body = [_fitted(row, header) for row in cells.rows(text, header.delimiter) if row.line > header.row.line]
    if unrelated := namesakes(header.columns, [row.cells for row in body], game_at(table)):
        header = header._replace(columns=columns_of(header.row.cells, game_at(table), unrelated))
    reader = RowReader(table, header.columns)
    arrivals: list[Arrival] = []
    for row in _fighter_rows(body, header, reader):
        if len(arrivals) == limits.FIGHTERS:
            raise BadLine(row.line, f"a campaign can hold at most {limits.FIGHTERS:,} fighters: import fewer.")
        _check_row(table, row, header)
        try:
            arrival = reader.read(row.line, row.cells)
        except InputError as error:
            raise BadLine(row.line, str(error)) from None
        if not arrival.side and arrivals and arrivals[-1].side:
            # A merged cell is saved with its value in its first row alone.
            arrival.side = arrivals[-1].side
            reader.complain(row.line, f"the side is empty, so it is {arrival.side}, as above.")
        if arrival.count:
            arrivals.append(arrival)
        else:
            reader.complain(row.line, f"{shorten(arrival.name)} is left out, since its count is 0.")
    if not arrivals:
        raise InputError(f"has no fighters under its header at line {header.row.line}: add a row for each.")
    problems = [*_unread_columns(table, header, body), *reader.problems]
    return Roster([*arrivals], problems=problems, notes=list(_how_it_was_read(table, header, arrivals)))


def _find_header(table: Table[Any], text: str, delimiters: str) -> _Header:
    candidates = []
    for delimiter in delimiters:
        # Under the wrong delimiter, quotes may seem unclosed. Under the right one, reading the rows says so.
        with suppress(BadLine):
            for row in islice(cells.rows(text, delimiter), ROWS_SEARCHED_FOR_HEADER):
                candidates.append(_Header(row, delimiter, columns_of(row.cells, game_at(table))))
    if not text.strip():
        raise InputError("is empty: save the roster again, with a header row and a row for each fighter.")
    best = max(candidates, key=lambda each: (len(each.columns), -each.row.line), default=None)
    if best and best.places("name", "profile") and (len(best.columns) > 1 or _is_list_of_names(best)):
        return best
    refuse_printed_list(text)
    if best and len(best.columns) > 1:
        found = shorten(", ".join(best.row.cells))
        raise BadLine(best.row.line, f'the header "{found}" has no column of names: head that column "name".')
    example = ",".join(["name", *list(stat_keys(table.game.schema))[:3], "weapons"])
    raise InputError(f"has no header row that names its columns: put one above the fighters, such as {example}")


def _is_list_of_names(header: _Header) -> bool:
    return header.columns[0].meaning.rank == 0


def _refuse_other_game(table: Table[Any], header: _Header) -> None:
    if other := likelier_game(header.row.cells, game_at(table)):
        game, foreign = other
        raise InputError(
            f"has the stats of {game}, and {table.rules.name} has no {listing(foreign, 'or')}: "
            f"import it into a {game} campaign, or delete those columns."
        )


def _fitted(row: SheetRow, header: _Header) -> SheetRow:
    """The row with one cell for each header."""
    width = len(header.row.cells)
    own, spare = row.cells[:width], [cell for cell in row.cells[width:] if cell]
    if spare:
        if width - 1 not in header.places(*LISTS) or any(not any(map(str.isalpha, c)) for c in [own[-1], *spare]):
            raise BadLine(
                row.line,
                f'"{shorten(spare[0])}" stands under no header: give its column one, or put double quotes round '
                f'any cell that holds a "{header.delimiter}".'.replace("\t", "tab"),
            )
        own[-1] = ", ".join([own[-1], *spare])
    return SheetRow(row.line, own + [""] * (width - len(own)))


def _fighter_rows(body: list[SheetRow], header: _Header, reader: RowReader) -> list[SheetRow]:
    names, lists = header.places("name"), header.places(*LISTS)
    identity = names | header.places("profile")
    described = {each.place for each in header.columns if each.meaning.kind == "stat"} | header.places("profile")
    others_are_described = any(row.cells[place] for row in body for place in described)
    repeated = [cell.lower() for cell in header.row.cells]
    kept: list[SheetRow] = []
    for row in body:
        filled = {each.place for each in header.columns if row.cells[each.place]}
        first = next(filter(None, row.cells))
        is_rule = all(re.fullmatch(r"[-–—=_: ]*", cell) for cell in row.cells)
        if is_rule or [cell.lower() for cell in row.cells] == repeated:
            continue
        if squashed(first) in _TOTALS and not filled & header.places("side", "profile", "weapons"):
            reader.complain(row.line, f'"{first}" is taken for a row of totals, and left out.')
        elif not filled or (filled <= names and others_are_described):
            reader.complain(
                row.line, f'"{shorten(first)}" is taken for a heading or a note: a fighter needs a stat or a profile.'
            )
        elif kept and filled <= lists and not filled & identity:
            for place in filled:
                kept[-1].cells[place] += f"\n{row.cells[place]}"
                if len(kept[-1].cells[place]) > limits.LINE_LENGTH:
                    raise BadLine(row.line, f"one list can be at most {limits.LINE_LENGTH:,} letters: name each row.")
            reader.complain(row.line, "there is no name, so what it lists goes to the fighter above.")
        else:
            kept.append(row)
    return kept


def _check_row(table: Table[Any], row: SheetRow, header: _Header) -> None:
    for place in header.places("name"):
        if "\n" in (name := row.cells[place]) and name.count(header.delimiter) > 1:
            raise BadLine(row.line, f'the name "{shorten(name.splitlines()[0])}" runs over rows: close its quote.')
    own = [squashed(name) for name in (table.rules.game, table.rules.name, table.state.ruleset, "")]
    for place in header.places("game"):
        if squashed(game := row.cells[place]) not in own:
            raise BadLine(
                row.line,
                f'this fighter is for "{shorten(game)}", and the campaign plays {table.rules.name}: '
                "import it into a campaign of that game, or delete the game column.",
            )


def _unread_columns(table: Table[Any], header: _Header, body: list[SheetRow]) -> Iterator[str]:
    read = {each.place for each in header.columns}
    missing = set(stat_keys(table.game.schema)) - {each.meaning.key for each in header.columns}
    for place, title in enumerate(header.row.cells):
        if place not in read and any(row.cells[place] for row in body):
            close = nearest(title, sorted(missing))
            name = (
                f'The column "{shorten(" ".join(title.split()))}"' if title else f"Column {place + 1}, with no header,"
            )
            yield f"{name} is left out" + (f': did you mean "{close}"?' if close else ".")


def _how_it_was_read(table: Table[Any], header: _Header, arrivals: list[Arrival]) -> Iterator[str]:
    if renamed := [f"{each.header} as {each.meaning.key}" for each in header.columns if each.meaning.rank]:
        yield f"Columns read: {', '.join(renamed)}"
    listed = {each.meaning.key for each in header.columns}
    absent = [
        stat_title(name) for name, key in stat_keys(table.game.schema).items() if key.required and name not in listed
    ]
    if absent and not all(arrival.profile for arrival in arrivals):
        yield f"Not in the file, so the ruleset's defaults: {listing(absent)}"
    if "models" in table.game.counters and "models" not in listed and any(each.count > 1 for each in arrivals):
        yield 'A count makes separate fighters. For the size of one unit, head the column "models"'
