"""A stat line or weapon line as books print it: `4 4 4 4 1 4 1 8 3+`, `Boltgun 10+1ED 0 12-24-36 2 Brutal`.

Bare values follow the order in the ruleset's `lines`. A label before a value, or a row of headers, wins over that.
"""

import re
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from companion.engine.game import game_at
from companion.engine.recruiting import split_count
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.columns import squashed, vocabulary
from companion.numerals import plain_signs
from companion.rulebook.checking import profile_keys, stat_keys, weapon_keys
from companion.rulebook.document import Document
from companion.rulebook.reading import Key, members
from companion.rulebook.schema import SKIPPED, LineKind, Weapon
from companion.text import shorten

MOST_LETTERS = 1_000
_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:m|yd|\")?"
_WORD = r"[^\W\d_]+"
_CELL = re.compile(r"[^\s;]*[^\s;,]")
_PAIR = re.compile(rf"([0-9]+) ?\+ ?([0-9]+)(?: ?({_WORD}))?")
_SERIES = re.compile(rf"{_NUMBER}(?:(?:[-/,]| [-/] ){_NUMBER})+")


class Printed(NamedTuple):
    name: str  # the words before the first value
    values: Document  # by key, in their plain spelling
    left_out: list[str]  # what the line has that the game has no key for


class _Column(NamedTuple):
    keys: list[Key]  # none where it is skipped, and two for a value such as `10+1`
    optional: bool
    cells: int = 1  # a list may be printed in several, such as short and long range

    @property
    def label(self) -> str:
        return "+".join(key.label for key in self.keys) or "(unused)"

    @property
    def is_words(self) -> bool:
        """A list such as traits, which takes the rest of the line."""
        kind = members(self.keys[0].type)[0] if self.keys else None
        if not isinstance(kind, inspect.ListType):
            return False
        return not isinstance(members(kind.item_type)[0], inspect.IntType | inspect.FloatType)


def _keys(table: Table[Any], kind: LineKind) -> dict[str, Key]:
    return (profile_keys if kind == "stats" else weapon_keys)(type(table.rules))


def _order(table: Table[Any], kind: LineKind) -> list[str]:
    """The ruleset's, or else the game's, or else that of the keys themselves."""
    rules = table.rules
    if order := getattr(rules.lines, kind) or getattr(rules.LINES, kind):
        return list(order)
    if kind == "stats":
        return list(stat_keys(type(rules)))
    return [
        *(name for name in _keys(table, kind) if name not in (*Weapon.__struct_fields__, *rules.UNPRINTED)),
        "traits",
    ]


def _columns(table: Table[Any], kind: LineKind) -> list[_Column]:
    keys, columns = _keys(table, kind), []
    for entry, run in groupby(_order(table, kind)):
        own = [keys[name] for name in entry.removesuffix("?").split("+") if name != SKIPPED]
        if own:
            columns.append(_Column(own, entry.endswith("?"), len(list(run))))
        else:
            columns += [_Column([], entry.endswith("?")) for _ in run]
    return columns


def order_in_words(table: Table[Any], kind: LineKind) -> str:
    """`WS, BS, S…`, with brackets round what may be left out."""
    columns = _columns(table, kind)
    return ", ".join(f"[{each.label}]" if each.optional or each.is_words else each.label for each in columns)


def line_in_words(table: Table[Any], kind: LineKind, printed: Printed) -> str:
    keys, parts = _keys(table, kind), []
    for name, value in printed.values.items():
        if isinstance(value, list):
            value = (", " if _Column([keys[name]], False).is_words else "/").join(map(str, value))
        parts.append(keys[name].label if value is True else f"{keys[name].label} {value}")
    words = ", ".join(parts)
    if printed.name:
        words = f"{printed.name}: {words}"
    return f"{words}. Left out: {', '.join(printed.left_out)}" if printed.left_out else words


def read_line(table: Table[Any], kind: LineKind, text: str) -> Printed:
    if len(text) > MOST_LETTERS:
        raise InputError(f"A line can have at most {MOST_LETTERS:,} letters: paste one fighter or weapon at a time.")
    if kind == "weapon":
        _, text = split_count(text)
    return _LineReader(table, kind, text).read()


class _LineReader:
    def __init__(self, table: Table[Any], kind: LineKind, text: str) -> None:
        self._table, self._kind = table, kind
        plain = " ".join(re.sub("[”″]|''", '"', plain_signs(text).replace("|", " ")).split())
        self._rest = " ".join(table.rules.tidy_line(kind, plain).split())
        self._waiting = _columns(table, kind)
        self._labels = self._by_label()
        self._values: Document = {}
        self._left_out: list[str] = []
        self._labelled = False

    def _by_label(self) -> dict[str, _Column]:
        keys = _keys(self._table, self._kind)
        columns = {name: _Column([key], False) for name, key in keys.items() if name != "name"}
        columns |= {each.keys[0].name: each for each in self._waiting if each.keys}
        # A lone letter means the first column that starts with it, unless it has a surer meaning.
        labels = {each.keys[0].name[0]: each for each in reversed(self._waiting) if each.keys}
        if self._kind == "stats":
            synonyms = vocabulary(game_at(self._table))
            labels |= {word: columns[each.key] for word, each in synonyms.items() if each.kind == "stat"}
        return labels | {squashed(word): columns[name] for name in columns for word in (name, keys[name].label)}

    def read(self) -> Printed:
        self._drop_brackets()
        name = []
        while self._rest:
            self._take_headers()
            if self._starts_here():
                break
            name.append(self._take(_CELL))
        while self._rest:
            if self._take_labelled():
                self._labelled = True
            elif not self._take_bare():
                break
        self._take_words()
        missing = [each.label for each in self._waiting if not (each.optional or each.is_words)]
        if missing and not self._labelled:
            raise InputError(f"Still to come: {', '.join(missing)}.")
        return Printed(" ".join(name).rstrip(":"), self._values, self._left_out)

    def _drop_brackets(self) -> None:
        """Some books print `Rifle (24", A1, AP(1))`. A trait keeps its own, as in `Blast (3)`."""

        def opened(found: re.Match[str]) -> str:
            return f"{found[1]} {found[2]}" if squashed(found[1]) in self._labels else found[0]

        self._rest = re.sub(r"^([^0-9(]+) \((.*[0-9].*)\)$", r"\1 \2", self._rest)
        self._rest = re.sub(rf"\b({_WORD})\(([-+]?[0-9]+)\)", opened, self._rest)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._rest)
        text = found[0] if found else self._rest[:1]
        self._rest = self._rest[len(text) :].lstrip(" ,;")
        return text

    def _take_headers(self) -> None:
        """A run of labels with no value among them gives the order of the values that follow."""
        run = re.match(rf"(?:{_WORD}\.? )+", self._rest)
        words = run[0].split() if run else []
        known = [self._labels.get(squashed(word)) for word in words]
        if len([each for each in known if each]) >= 3 and known[0]:
            last = max(place for place, column in enumerate(known) if column)
            # Short words after the last known header are headers too. Longer ones are the name on the next row.
            while last + 1 < len(words) and len(words[last + 1]) <= 3 and self._count_of_values() > last + 1:
                last += 1
            self._waiting = [column or _Column([], False) for column in known[: last + 1]]
            self._rest = self._rest.split(" ", last + 1)[-1]

    def _count_of_values(self) -> int:
        return sum(not word[0].isalpha() for word in self._rest.split())

    def _starts_here(self) -> bool:
        if self._label_here() or self._rest[0] in "0123456789+-":
            return True
        return bool(self._waiting and self._waiting[0].keys and self._fits(self._waiting[0], self._rest))

    def _label_here(self) -> tuple[_Column, str] | None:
        """The column that the next words name, and what follows them."""
        if re.match("[dD][0-9]", self._rest):  # a die, and no D for damage
            return None
        for count in (3, 2, 1):
            found = re.match(rf"((?:{_WORD} ){{{count - 1}}}{_WORD})\.?(?: ?([:=]) ?| |(?=[-+0-9]))", self._rest)
            if found and (column := self._labels.get(squashed(found[1]))):
                after = self._rest[found.end() :]
                if column.is_words and not found[2] and len(found[1]) < 3:
                    continue
                if found[2] or after[:1].isdecimal() or self._fits(column, after):
                    return column, after
        return None

    def _take_labelled(self) -> bool:
        if label := self._label_here():
            column, self._rest = label
            if not column.is_words:
                self._fill(column)
            elif column not in self._waiting:
                self._waiting.append(column)
            return True
        unknown = re.compile(rf"{_WORD}:? ?[-+]?[0-9]\S*(?<![,;])")
        if self._labelled and self._kind == "stats" and unknown.match(self._rest):
            self._left_out.append(self._take(unknown))
            return True
        return False

    def _take_bare(self) -> bool:
        for column in [each for each in self._waiting if not each.is_words]:
            if self._fits(column, self._rest) or not (column.optional or self._labelled):
                self._fill(column)
                return True
        return False

    def _take_words(self) -> None:
        """Each item of the rest goes to the first list that can read it."""
        lists = [each.keys[0] for each in self._waiting if each.is_words]
        for item in filter(None, map(str.strip, re.split(r"[,;](?![^(]*\))", self._rest))):
            if not item[0].isalpha() and item != "-":
                order = order_in_words(self._table, self._kind)
                raise InputError(f'There is no place for "{shorten(item, 20)}". The order is {order}.')
            key = next((key for key in lists if key.accepts([item])), None)
            if key and item != "-":
                self._values[key.name] = [*self._values.get(key.name, []), *key.read([item])]
            elif item != "-":
                self._left_out.append(item)

    def _fits(self, column: _Column, text: str) -> bool:
        if not column.keys:
            return not text[:1].isalpha()
        try:
            self._read_cell(column, text)
        except InputError:
            return False
        return True

    def _fill(self, column: _Column) -> None:
        values, size = self._read_cell(column, self._rest)
        if twice := [name for name in values if name in self._values]:
            raise InputError(f"{_keys(self._table, self._kind)[twice[0]].label} is given twice: keep one.")
        if not column.keys:
            self._left_out.append(self._rest[:size])
        self._values |= values
        self._rest = self._rest[size:].lstrip(" ,;")
        if column in self._waiting:
            self._waiting.remove(column)

    def _read_cell(self, column: _Column, text: str) -> tuple[Document, int]:
        """The values at the start of this text, and how many letters they take."""
        found = _CELL.match(text)
        if not found:
            raise InputError(f"{column.label} has no value: give one after it.")
        if not column.keys:
            return {}, found.end()
        key = column.keys[0]
        if len(column.keys) == 2 and (pair := _PAIR.match(text)):
            named = squashed(pair[3] or "") == squashed(column.keys[1].name)
            return self._read(key, pair[1]) | self._read(column.keys[1], pair[2]), pair.end() if named else pair.end(2)
        if column.cells > 1 and (cells := re.match("[ /]".join([f"([-+]?{_NUMBER}|-)"] * column.cells), text)):
            return self._read(key, "/".join("0" if cell == "-" else cell for cell in cells.groups())), cells.end()
        for kind in members(key.type):
            if isinstance(kind, inspect.ListType):
                spaced = re.match(" ".join([_NUMBER] * (kind.min_length or 1)) + r"(?![^\s,;])", text)
                if series := _SERIES.match(text) or (spaced if (kind.min_length or 0) > 1 else None):
                    return self._read(key, "/".join(re.findall(_NUMBER, series[0]))), series.end()
        return self._read(key, found[0]), found.end()

    def _read(self, key: Key, cell: str) -> Document:
        keys = _keys(self._table, self._kind)
        if cell == "-" and not key.accepts(cell):
            return {key.name: key.read("0")} if self._kind == "stats" and key.accepts("0") else {}
        meant = self._table.rules.as_printed(key.name, cell)
        return {name: replace(keys[name], name=keys[name].label).read(raw) for name, raw in meant.items()}
