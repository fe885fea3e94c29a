"""Reads one row of a roster sheet as a recruit."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from typing import Annotated, Any

from msgspec import Meta

from companion import limits
from companion.engine.names import listed_names
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.cells import items_in, means_nothing, unguarded
from companion.exchange.rosters.columns import GUESS, LISTS, Column, is_protection, squashed
from companion.exchange.rosters.joining import Arrival
from companion.exchange.rosters.weapon_cells import Carried, Catalogue, carried_in
from companion.model.fighter import Condition
from companion.rulebook.checking import profile_keys, stat_keys
from companion.rulebook.reading import COUNTER, Key, type_like, type_of
from companion.text import clean_name, keyword, listing, nearest, shorten, stat_title, suggestion

STATUSES = ("out", "dead", "benched")
MOST_SUGGESTIONS = 50
MOST_ITEMS = 200

_COUNT = type_of(Annotated[int, Meta(ge=0, le=limits.FIGHTERS)])
_SIGNS = str.maketrans("″”“−–", '"""--')
_FIT = ("active", "alive", "ready", "ok", "fit", "healthy")


class RowReader:
    """Remembers what it couldn't convert, so that each problem is told once with all its lines."""

    def __init__(self, table: Table[Any], columns: list[Column]) -> None:
        self._table = table
        self._columns = columns
        self._weapons = Catalogue(listed_names(table.rules, "weapon"))
        self._profiles = Catalogue(listed_names(table.rules, "profile"))
        self._keys = profile_keys(table.game.schema)
        self._stats = stat_keys(table.game.schema)
        self._lines_by_problem: dict[str, dict[int, None]] = defaultdict(dict)
        self._line = 0

    @property
    def problems(self) -> list[str]:
        return [
            f"{'Lines' if len(lines) > 1 else 'Line'} {listing(map(str, lines), most=6)}: {problem}"
            for problem, lines in self._lines_by_problem.items()
        ]

    def complain(self, line: int, problem: str) -> None:
        self._lines_by_problem[problem][line] = None

    def read(self, line: int, cells: list[str]) -> Arrival:
        self._line = line
        single, lists = self._sorted(cells)
        text = {column.meaning.key: cell for column, cell in single if column.meaning.kind == "field"}
        arrival = Arrival(" ".join(text.get("name", "").split()), {}, place=f"line {line}")
        if "side" in text:
            arrival.side = clean_name(" ".join(text["side"].split()), "A side's name")
        for column, cell in single:
            self._read_value(arrival, column, cell)
        self._read_profile(arrival, single)
        for column, cell in single:
            if arrival.profile and column.meaning.kind == "stat" and column.meaning.key not in arrival.values:
                self.complain(line, f'"{cell}" under {column.header} is no value, so the profile\'s is used.')
        if not arrival.name:
            if not arrival.profile:
                raise InputError(f'"{shorten(", ".join(filter(None, cells)))}" has no name: give it one.')
            arrival.name = self._profiles.names[arrival.profile]
        self._read_lists(arrival, lists)
        self._tell_of_defaults(arrival)
        return arrival

    def _sorted(self, cells: list[str]) -> tuple[list[tuple[Column, str]], dict[str, list[str]]]:
        """The filled cells that hold one value each, and those that hold lists."""
        single: dict[tuple[str, str], tuple[Column, str]] = {}
        lists: dict[str, list[str]] = defaultdict(list)
        for column in self._columns:
            if not (cell := unguarded(cells[column.place])):
                continue
            if column.meaning.kind == "field" and column.meaning.key in LISTS:
                lists[column.meaning.key].append(cell)
                continue
            first, value = single.setdefault(column.meaning[:2], (column, cell))
            if value != cell:
                raise InputError(
                    f'the columns "{first.header}" and "{column.header}" both give its {column.meaning.key}, as '
                    f'"{shorten(value)}" and "{shorten(cell)}": rename or delete one of them.'
                )
        return list(single.values()), lists

    def _read_value(self, arrival: Arrival, column: Column, cell: str) -> None:
        kind, name = column.meaning[:2]
        if kind == "stat":
            self._read_stat(arrival, column, cell)
        elif means_nothing(cell):
            return
        elif kind == "tracker":
            default = next(tracker.default for tracker in self._table.game.trackers if tracker.key == name)
            wanted = Key(column.header, type_like(default), "", False)
            arrival.trackers[name] = wanted.read(cell if isinstance(default, str) else _plain_number(column, cell))
        elif name == "models":
            arrival.values[name] = _number(column, cell, self._keys[name].type)
        elif name == "count":
            arrival.count = _number(column, cell, _COUNT)
        elif name in ("ammo", "damage taken", "shock taken", "models left"):
            setattr(arrival, name.removesuffix(" taken").replace(" ", "_"), _number(column, cell, COUNTER))
        elif name == "status":
            for status in map(keyword, items_in(cell)):
                if status in STATUSES:
                    setattr(arrival, status, True)
                elif status not in _FIT:
                    self.complain(
                        self._line, f'the status "{shorten(status)}" is left out: write out, dead or benched.'
                    )

    def _read_stat(self, arrival: Arrival, column: Column, cell: str) -> None:
        key = self._stats[column.meaning.key]
        if not means_nothing(cell):
            arrival.values[key.name] = value = _number(column, cell, key.type)
            if cell.endswith("+") and is_protection(key.name) and "roll" not in f"{key.takes} {key.meaning}".lower():
                self.complain(
                    self._line,
                    f'"{cell}" under {column.header} is read as {stat_title(key.name)} {value}, '
                    "which is no saving roll in this game: check it.",
                )
            return
        for nothing in (cell, "0") if is_protection(key.name) else (cell,):
            try:
                arrival.values[key.name] = key.read(nothing)
                return
            except InputError:
                continue

    def _read_profile(self, arrival: Arrival, single: list[tuple[Column, str]]) -> None:
        given = [stat for stat in self._stats if stat in arrival.values]
        for column, cell in single:
            if column.meaning[:2] != ("field", "profile"):
                continue
            arrival.profile = self._profiles.find(cell) or ""
            if arrival.profile or means_nothing(cell):
                return
            complete = all(name in given for name, key in self._stats.items() if key.required)
            if not (complete or (given and column.meaning.rank == GUESS)):
                advice = suggestion(cell, self._profiles.names)
                raise InputError(
                    f'there is no profile "{shorten(cell)}": {advice} Or empty the cell, or give every stat.'
                )
            self.complain(self._line, f'there is no profile "{shorten(cell)}", so only the row\'s own values count.')

    def _read_lists(self, arrival: Arrival, lists: dict[str, list[str]]) -> None:
        if sum(len(items_in(cell)) for cells in lists.values() for cell in cells) > MOST_ITEMS:
            raise InputError(f"a fighter can list at most {MOST_ITEMS} weapons, traits and items: take some out.")
        items = {
            name: [item for cell in lists[name] for item in items_in(cell)] for name in ("traits", "kit", "conditions")
        }
        if lists["traits"]:
            arrival.values["traits"] = items["traits"]
        arrival.conditions = [_condition(item, self._table.rules.glossary.conditions) for item in items["conditions"]]
        kit, weapons = items["kit"], []
        for name in ("weapons", "equipment"):
            for carried in (each for cell in lists[name] for each in carried_in(cell, self._weapons)):
                if carried.key:
                    weapons += self._entries(arrival, carried)
                else:
                    kit.append(carried.text)
                    self._tell_of_kit(carried.text, meant_as_weapon=name == "weapons")
        if weapons or lists["weapons"]:
            arrival.values["weapons"] = weapons
        if kit or lists["kit"]:
            arrival.kit = kit

    def _entries(self, arrival: Arrival, carried: Carried) -> list[str]:
        """A number is how many models of a unit carry it, or how many a lone fighter has."""
        models = arrival.values.get("models") or self._table.rules.profiles.get(arrival.profile, {}).get("models", 1)
        if carried.number is None:
            return [f"{carried.key}"]
        if carried.number and (models > 1 or carried.text.endswith("*1")):
            return [f"{carried.key}*{carried.number}"]
        return [f"{carried.key}"] * min(carried.number, limits.WEAPONS_PER_FIGHTER + 1)

    def _tell_of_kit(self, text: str, meant_as_weapon: bool) -> None:
        affordable = len(self._lines_by_problem) < MOST_SUGGESTIONS
        close = nearest(text, self._weapons.names.values()) if affordable else None
        advice = f'did you mean "{close}"?' if close else "to fight with it, make it with weapon, then equip it."
        if meant_as_weapon or close:
            self.complain(self._line, f'there is no weapon "{shorten(text)}", so it is kept as kit: {advice}')

    def _tell_of_defaults(self, arrival: Arrival) -> None:
        if not arrival.profile:
            listed = [column.meaning.key for column in self._columns if column.meaning.kind == "stat"]
            for stat in listed:
                if stat not in arrival.values and self._stats[stat].required:
                    self.complain(self._line, f"{stat_title(stat)} is empty, so it is the ruleset's default.")


def _condition(item: str, known: Container[str]) -> Condition:
    """A bare number is a level only after one of the ruleset's conditions: any other name may end in one."""
    rounds, level = 0, 1
    if timed := re.fullmatch(r"(.+?) \(([0-9]{1,3})(?: rounds?)?\)", item):
        item, rounds = timed[1], int(timed[2])
    rated = re.fullmatch(r"(?i)(.+?) ?\(level ([1-9][0-9]{0,5})\)", item)
    bare = re.fullmatch(r"(.+?) ([1-9][0-9]?)", item)
    if bare and keyword(bare[1]) in known and keyword(item) not in known:
        rated = bare
    if rated:
        item, level = rated[1], int(rated[2])
    return Condition(keyword(clean_name(item, "A condition")), rounds, True, level)


def _number(column: Column, cell: str, kind: Any) -> Any:
    return Key(column.header, kind, "", False).read(_plain_number(column, cell))


def _plain_number(column: Column, cell: str) -> str:
    """`4+`, `12"`, `6,0` and `="6"` as bare numbers. Anything else stays as it is, for the game to judge."""
    text = unicodedata.normalize("NFKC", cell.translate(_SIGNS))
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        whole = squashed(text)
        raise InputError(f'"{text}" under {column.header} could be {whole} or a fraction: write it with no "," or ".".')
    if re.fullmatch(r"[-+]?[0-9](?:\.[0-9]{1,15})?[eE]\+?0?[0-5]", text):
        return f"{float(text):g}"
    text = re.sub(r"(?<=^[1-9]) (?=[0-9]{3}$)", "", text)
    found = re.fullmatch(r"""(?:'|=")?([-+]? ?[0-9]+)(?:[.,]([0-9]+))? ?(?:\+{1,2}|"|''|inch(?:es)?)?""", text)
    return (f"{found[1]}.{found[2]}" if found[2] and int(found[2][:20]) else found[1]) if found else cell
