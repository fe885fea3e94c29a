"""One fighter's lines in the roster, and the columns that they share."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from rich.cells import cell_len

from companion.engine.display import RosterColumn
from companion.engine.game import game_at
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.ui.kit.line import Line, clip_names, fit, flow
from companion.ui.panels.standing import badge_words, gauge_bar, state_words
from companion.ui.panels.weapons import listed_weapons

ROOM_FOR_STATE = 7
ROOM_FOR_DEEDS = len(" moved fired")
NARROW_COLUMN = 3
WIDE = 55
WIDE_COLUMNS = 4  # the stats that a wide roster tries to show


class Marks(Struct):
    """What the screen wants shown on the roster. Fighters are given by id."""

    letters: Mapping[str, str]
    due: Collection[str]  # those with something still to do
    targets: list[str] = []
    involved: list[str] = []  # they stay in view, as the targets and the selected fighter do


class _Standing(NamedTuple):
    health: Gauge
    health_text: str
    gone: bool
    words: list[Line]
    badges: list[Line]


class RosterCells:
    """What the game says of each fighter on one table. It is asked once, though every key draws the roster."""

    def __init__(self, table: Table[Any]) -> None:
        self.table = table
        self._standings: dict[str, _Standing] = {}
        self._cells: dict[tuple[str, RosterColumn], str] = {}
        self._summaries: dict[str, str] = {}
        self._names: dict[int, dict[str, str]] = {}  # by width
        self.rows: dict[object, list[Line]] = {}  # a key changes the look of only one or two fighters

    def standing(self, fighter: Fighter) -> _Standing:
        table = self.table
        if fighter.id not in self._standings:
            health = table.game.health(table, fighter)
            # A fighter with a single Wound has nothing to show until it fights on without it.
            plain = health.full == 1 and (health.left or not fighter.in_play)
            text = "" if plain else f"{health.left}/{health.full}"
            gone = fighter.in_play and table.turn.has_gone(fighter)
            words, badges = state_words(table, fighter), badge_words(table, fighter)
            self._standings[fighter.id] = _Standing(health, text, gone, words, badges)
        return self._standings[fighter.id]

    def cell(self, fighter: Fighter, column: RosterColumn) -> str:
        if (fighter.id, column) not in self._cells:
            self._cells[fighter.id, column] = str(column.cell(self.table, fighter))
        return self._cells[fighter.id, column]

    def name(self, fighter: Fighter, width: int) -> str:
        if cell_len(fighter.name) <= width:
            return fighter.name
        if width not in self._names:
            self._names[width] = clip_names((each.name for each in self.table.state.fighters.values()), width)
        return self._names[width][fighter.name]

    def summary(self, side: str) -> str:
        if side not in self._summaries:
            self._summaries[side] = self.table.game.side_summary(self.table, side)
        return self._summaries[side]


class Layout:
    """Column widths for the fighters in view. What they have done comes before the game's own columns."""

    def __init__(self, cells: RosterCells, fighters: list[Fighter], width: int, with_weapons: bool) -> None:
        table, wide = cells.table, width > WIDE
        self._cells = cells
        self._with_weapons = with_weapons
        self._crowded = False
        self._width = width
        self._name = min(max(4, *(cell_len(fighter.name) for fighter in fighters)), width * 2 // 5 + 1)
        self._health = max(len(cells.standing(fighter).health_text) for fighter in fighters)
        self._bar = 0
        self._columns: list[tuple[RosterColumn, int]] = []

        room = width - 3 - self._name - _with_gap(self._health)
        room -= (ROOM_FOR_DEEDS if table.in_battle else ROOM_FOR_STATE) + (ROOM_FOR_STATE if wide else 0)
        phase = table.state.turn.phase if table.state.turn else None
        columns = sorted(game_at(table).roster_columns, key=lambda column: phase not in column.phases)
        sizes = [
            (column, max(map(cell_len, [column.title, *(cells.cell(each, column) for each in fighters)])))
            for column in columns
        ]
        bar = 8 if wide else 4
        if wide and sum(size + 2 for _, size in sizes[:WIDE_COLUMNS]) + bar < room:
            sizes = [(column, size + 1) for column, size in sizes]
        elif wide:
            # The gaps, the bar and the room for words each give a little, so that more stats show.
            sizes, bar, room = sizes[:WIDE_COLUMNS], 6, room + 2
        # The first column always shows, and so does a narrow second one if a word still fits. Then comes the bar.
        self._columns = sizes[:1]
        if len(sizes) > 1 and sizes[1][1] <= NARROW_COLUMN and sizes[0][1] + sizes[1][1] + 2 <= room + len(" moved"):
            self._columns = sizes[:2]
        room -= sum(size + 1 for _, size in self._columns)
        if room > bar and any(cells.standing(fighter).health.full > 1 for fighter in fighters):
            self._bar, room = bar, room - bar - 1
        for column, size in sizes[len(self._columns) :]:
            room -= size + 1
            if room >= 0:
                self._columns.append((column, size))

    def tighten(self, some_wrap: bool) -> bool:
        """Where the roster overflows, the weapons go first, then columns and the second line of a badge.

        The bar goes last. Where every fighter is down to one line, there is nothing more to gain.
        """
        if self._with_weapons:
            self._with_weapons = False
        elif not some_wrap:
            return False
        elif not self._crowded:
            self._crowded = True
            del self._columns[3 if self._width > WIDE else 1 :]
        elif self._bar:
            self._bar = 0
        else:
            return False
        return True

    def heading(self) -> Line:
        titles = "".join(" " + fit(column.title, size, right=True) for column, size in self._columns)
        size = _with_gap(self._bar) + self._health
        health = " " + fit("Health" if size >= 6 else "HP", size, right=not self._bar) if size else ""
        return Line(" " * (3 + self._name) + health + titles, "dim")

    def rows(self, fighter: Fighter, selected: bool, marks: Marks) -> list[Line]:
        widths = (self._width, self._name, self._health, self._bar, *self._columns)
        marked = (selected, fighter.id in marks.targets, fighter.id in marks.due, marks.letters.get(fighter.id))
        look = (fighter.id, widths, self._crowded, self._with_weapons, marked)
        if look not in self._cells.rows:
            self._cells.rows[look] = self._rows(fighter, selected, marks)
        return self._cells.rows[look]

    def _rows(self, fighter: Fighter, selected: bool, marks: Marks) -> list[Line]:
        standing, targeted = self._cells.standing(fighter), fighter.id in marks.targets
        faded = "" if fighter.in_play and not standing.gone else "dim"
        if targeted:
            line = Line("»", "bad bold")
        elif selected or fighter.id in marks.due:
            line = Line("▶" if selected else "•", "key")
        else:
            line = Line("✓" if standing.gone else " ", "dim")
        line.add(marks.letters.get(fighter.id, " ") + " ", "key" if fighter.in_play else "dim")
        line.add(fit(self._cells.name(fighter, self._name), self._name), "bold" if selected or targeted else faded)
        if self._bar and standing.health.full > 1:
            line.add(" ").extend(gauge_bar(standing.health, fighter.in_play, self._bar))
        else:
            line.add(" " * _with_gap(self._bar))
        line.add(fit(standing.health_text, _with_gap(self._health), right=True), faded)
        cells = (fit(self._cells.cell(fighter, column), size + 1, right=True) for column, size in self._columns)
        line.add("".join(cells), "dim")

        words, room = [*standing.words, *standing.badges], self._width - line.width
        while words and words[0].width < room:
            room -= words[0].width + 1
            line.add(" ").extend(words.pop(0))
        if self._crowded and words and len(words) <= len(standing.badges):
            line.add(" +" if room >= 2 else "", "key")
            words = []
        rows = [line, *(Line("   └ ", "dim").extend(more) for more in flow(words, self._width - 5)[:2])]
        if self._with_weapons and fighter.weapons and fighter.in_play:
            rows += self._weapons(fighter).wrapped(self._width, 5)
        return [row.on("cursor" if selected else "band" if targeted else "") for row in rows]

    def _weapons(self, fighter: Fighter) -> Line:
        line = Line("    ")
        for place, weapon in enumerate(listed_weapons(self._cells.table, fighter)):
            line.add(f"{',' if place else ''} {self._cells.table.rules.weapon_name(weapon)}", "dim")
            state = self._cells.table.game.weapon_state(self._cells.table, fighter, weapon)
            line.add("" if state == "ready" else f" ({state})", "warn")
        return line


def _with_gap(width: int) -> int:
    return width + 1 if width else 0
