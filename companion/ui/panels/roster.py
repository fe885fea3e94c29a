"""The Roster panel: sides, health, conditions and who has gone."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct
from rich.cells import cell_len

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, clip_name, fit, flow, paragraph, window
from companion.ui.kit.pane import View
from companion.ui.panels.bench import benched_side_lines, fold_benched_sides
from companion.ui.panels.standing import badge_words, health_bar, health_text, state_words

ROOM_FOR_STATE = 7
WIDE = 55


def roster_order(state: Campaign) -> list[Fighter]:
    """By side, with those who aren't on the field last."""
    places = {side: place for place, side in enumerate(state.sides())}
    return sorted(state.fighters.values(), key=lambda fighter: (places[fighter.side], fighter.dead, fighter.benched))


class Marks(Struct):
    """What the open dialog wants shown on the roster."""

    letters: Mapping[str, str] = {}  # the key that picks each fighter
    targets: list[str] = []


def draw_roster(
    table: Table[Any],
    selected: str,
    marks: Marks,
    click: Callable[[Fighter], object],
    add_key: str,
    width: int,
    height: int,
) -> View:
    fighters = roster_order(table.state)
    if not fighters:
        text = (
            f"Nobody is here yet.\nPress {add_key} to add a fighter from this game's profiles, or Enter for more ways."
        )
        return View([Line(), *paragraph(text, width)], "Roster")
    centre = marks.targets[-1] if marks.targets else selected
    fighters, folded = fold_benched_sides(fighters, centre)
    cursor = next((place for place, fighter in enumerate(fighters) if fighter.id == centre), 0)
    near = [fighters[place] for place in window(len(fighters), cursor, height)]
    layout = _Layout(table, near, width, with_weapons=width > WIDE and 2 * len(fighters) < height)
    lines, owners = _rows(layout, table, near, selected, marks)
    while len(lines) >= height and len(lines) > len(near) + owners.count(None) and layout.tighten():
        lines, owners = _rows(layout, table, near, selected, marks)
    for line, owner in zip(lines, owners, strict=True):
        line.click = partial(click, owner) if owner else None
    shown = window(len(lines), max(at for at, owner in enumerate(owners) if owner is fighters[cursor]), height - 1)
    visible = [owner for at in shown if (owner := owners[at])]
    above, below = (next(at for at, f in enumerate(fighters) if f is visible[end]) for end in (0, -1))
    more = "  ".join(
        f"{arrow} {count} more" for arrow, count in (("↑", above), ("↓", len(fighters) - 1 - below)) if count
    )
    rows = [layout.heading(), *(lines[at] for at in shown), *benched_side_lines(folded, click)]
    return View(rows[:height], "Roster", more)


def _rows(
    layout: "_Layout", table: Table[Any], fighters: list[Fighter], selected: str, marks: Marks
) -> tuple[list[Line], list[Fighter | None]]:
    """The lines, and whose each is."""
    sides = table.state.sides()
    lines: list[Line] = []
    owners: list[Fighter | None] = []
    for place, fighter in enumerate(fighters):
        if place == 0 or fighters[place - 1].side != fighter.side:
            lines.append(_side_line(table, sides, fighter.side))
            owners.append(None)
        rows = layout.rows(fighter, fighter.id == selected, marks)
        lines += rows
        owners += [fighter] * len(rows)
    return lines, owners


def _side_line(table: Table[Any], sides: list[str], side: str) -> Line:
    turn = table.state.turn
    ink = side_ink(sides, side)
    line = Line(f" {side} ", f"on-{ink}" if turn and turn.side == side else f"{ink} bold")
    notes = ["left the field"] * table.state.has_withdrawn(side) + [table.game.side_summary(table, side)]
    purse, counters = table.purse(side), table.state.counters_for("side")
    notes += [f"{item} {amount}" for item, amount in purse.items() if item in counters or (amount and not turn)]
    return line.add(" " + ", ".join(filter(None, notes)), "dim")


class _Layout:
    """Column widths for the fighters in view. The game's own columns show as far as there is room."""

    def __init__(self, table: Table[Any], fighters: list[Fighter], width: int, with_weapons: bool) -> None:
        self._with_weapons = with_weapons
        self._crowded = False
        self._table = table
        self._width = width
        self._bar = 8 if width > WIDE else 4
        self._name = min(max(4, *(cell_len(fighter.name) for fighter in fighters)), width * 2 // 5 + 2)
        self._health = max(len(health_text(table, fighter)) for fighter in fighters)
        room = width - (2 + self._name + 1 + self._bar + 1 + self._health)
        self._columns: list[tuple[str, dict[str, str], int]] = []
        for column in game_at(table).roster_columns:
            cells = {fighter.id: str(column.cell(table, fighter)) for fighter in fighters}
            size = max(cell_len(text) for text in (column.title, *cells.values())) + (width > WIDE)
            room -= size + 1
            if room < (ROOM_FOR_STATE * (2 if width > WIDE else 1) if self._columns else 0):
                break
            self._columns.append((column.title, cells, size))

    def tighten(self) -> bool:
        """Where the roster overflows, the weapons go first; then columns, and only a condition earns a second line."""
        if self._with_weapons:
            self._with_weapons = False
        elif self._crowded:
            return False
        else:
            self._crowded = True
            del self._columns[3 if self._width > WIDE else 1 :]
        return True

    def heading(self) -> Line:
        titles = "".join(" " + fit(title, size, right=True) for title, _, size in self._columns)
        return Line(" " * (3 + self._name) + fit("Health", self._bar + 1 + self._health) + titles, "dim")

    def rows(self, fighter: Fighter, selected: bool, marks: Marks) -> list[Line]:
        targeted = fighter.id in marks.targets
        faded = "" if fighter.in_play and not self._table.turn.has_gone(fighter) else "dim"
        letter = marks.letters.get(fighter.id)
        line = Line(letter or ("▶" if selected else " "), "key").add("»" if targeted else " ", "bad bold")
        line.add(fit(clip_name(fighter.name, self._name), self._name) + " ", "bold" if selected or targeted else faded)
        line.extend(health_bar(self._table, fighter, self._bar))
        line.add(" " + fit(health_text(self._table, fighter), self._health, right=True), faded)
        line.add("".join(" " + fit(cells[fighter.id], size, right=True) for _, cells, size in self._columns), "dim")
        words, badges = state_words(self._table, fighter), badge_words(self._table, fighter)
        words += badges
        while words and line.width + 1 + words[0].width <= self._width:
            line.add(" ").extend(words.pop(0))
        if self._crowded and len(words) <= len(badges):
            line.add("…" if words and line.width < self._width else "", "key")
            words = []
        rows = [line, *flow(words, self._width, indent=4)[:2]]
        if self._with_weapons and fighter.weapons and fighter.in_play:
            rows.append(self._weapons(fighter))
        return [row.on("cursor" if selected else "band" if targeted else "") for row in rows]

    def _weapons(self, fighter: Fighter) -> Line:
        line = Line("   ")
        for place, weapon in enumerate(fighter.weapons):
            line.add(f"{',' * bool(place)} {self._table.rules.weapon_name(weapon)}", "dim")
            line.add("" if weapon.state == "ready" else f" ({weapon.state})", "warn")
        return line
