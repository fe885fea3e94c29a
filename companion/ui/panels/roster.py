"""The Roster panel: sides, health, conditions and who has gone."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from msgspec import Struct
from rich.cells import cell_len

from companion.engine.game import game_at
from companion.engine.syntax import quote, split_list
from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.model.fighter import Fighter
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, clip_name, fit, flow, paragraph, window
from companion.ui.kit.pane import View
from companion.ui.panels.bench import benched_side_lines, fold_benched_sides
from companion.ui.panels.standing import badge_words, health_bar, health_text, state_words

ROOM_FOR_STATE = 7
ROOM_FOR_DEEDS = len(" moved fired")
WIDE = 55


def roster_order(state: Campaign) -> list[Fighter]:
    """By side, with those who aren't on the field last."""
    places = {side: place for place, side in enumerate(state.sides())}
    return sorted(state.fighters.values(), key=lambda fighter: (places[fighter.side], fighter.dead, fighter.benched))


def fighter_with_letter(letter: str, letters: Mapping[str, str], among: list[str], current: str) -> str | None:
    """An id. Where several share the letter, it goes from one to the next."""
    sharing = [key for key in among if letters.get(key) == letter]
    if not sharing:
        return None
    return sharing[(sharing.index(current) + 1) % len(sharing)] if current in sharing else sharing[0]


def involved_in(event: Event, state: Campaign) -> list[str]:
    """The ids of whoever attacked, was aimed at or was harmed."""
    involved = [tally.fighter for tally in event.tallies]
    aimed_at = split_list(event.call.words.get("target", "")) if event.call else []
    return involved + [fighter.id for fighter in state.fighters.values() if quote(fighter.name) in aimed_at]


class Marks(Struct):
    """What the screen wants shown on the roster. Fighters are given by id."""

    letters: Mapping[str, str]
    due: Collection[str]  # those with something still to do
    targets: list[str] = []
    involved: list[str] = []  # they stay in view, as the targets and the selected fighter do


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
    fighters, folded = fold_benched_sides(fighters, selected)
    places = {fighter.id: place for place, fighter in enumerate(fighters)}
    wanted = [places[key] for key in dict.fromkeys([selected, *marks.targets[::-1], *marks.involved]) if key in places]
    wanted = wanted[: max(1, (height - 1) // 2)] or [0]
    # Each fighter takes at least a line, so no more than these can be in view.
    shown = sorted({*wanted, *window(len(fighters), wanted[0], height)})
    with_weapons = width > WIDE and 2 * len(fighters) < height
    layout = _Layout(table, [fighters[place] for place in shown], width, with_weapons)
    while True:
        blocks = {place: layout.rows(fighters[place], fighters[place].id == selected, marks) for place in shown}
        sides = len({fighters[place].side for place in shown})
        if sum(map(len, blocks.values())) + sides < height or not layout.tighten():
            break
    shown = _fitting(fighters, blocks, wanted, height - 1)
    lines, all_sides = [layout.heading()], table.state.sides()
    for previous, place in zip([None, *shown], shown, strict=False):
        fighter = fighters[place]
        if previous is None or fighters[previous].side != fighter.side:
            lines.append(_side_line(table, all_sides, fighter.side))
        for line in blocks[place]:
            line.click = partial(click, fighter)
        lines += blocks[place]
    if len(lines) > height:
        del lines[0]
    above = sum(place not in shown for place in range(wanted[0]))
    below = len(fighters) - len(shown) - above
    more = "  ".join(f"{arrow} {count} more" for arrow, count in (("↑", above), ("↓", below)) if count)
    return View([*lines, *benched_side_lines(folded, click)][:height], "Roster", more)


def _fitting(fighters: list[Fighter], blocks: dict[int, list[Line]], wanted: list[int], room: int) -> list[int]:
    """The places to draw: those that are wanted, then the nearest to the first of them."""

    def lines_for(places: list[int]) -> int:
        return sum(len(blocks[place]) for place in places) + len({fighters[place].side for place in places})

    if lines_for(list(blocks)) <= room + 1 and len(blocks) == len(fighters):
        return list(blocks)  # if need be, in place of the heading
    shown = wanted[:1]
    for place in wanted[1:]:
        if lines_for([*shown, place]) <= room + 1:
            shown.append(place)
    for place in sorted(blocks.keys() - set(shown), key=lambda place: abs(place - wanted[0])):
        if lines_for([*shown, place]) > room:
            break
        shown.append(place)
    return sorted(shown)


def _side_line(table: Table[Any], sides: list[str], side: str) -> Line:
    turn = table.state.turn
    ink = side_ink(sides, side)
    line = Line(f" {side} ", f"on-{ink}" if turn and turn.side == side else f"{ink} bold")
    notes = ["left the field" if table.state.has_withdrawn(side) else "", table.game.side_summary(table, side)]
    purse, counters = table.purse(side), table.state.counters_for("side")
    notes += [f"{item} {amount}" for item, amount in purse.items() if item in counters or (amount and not turn)]
    return line.add(" " + ", ".join(filter(None, notes)), "dim")


def _health_cell(table: Table[Any], fighter: Fighter) -> str:
    """A fighter with a single Wound has nothing to show until it fights on without it."""
    health = table.game.health(table, fighter)
    return "" if health.full == 1 and (health.left or not fighter.in_play) else health_text(table, fighter)


class _Layout:
    """Column widths for the fighters in view. The game's own columns show as far as there is room."""

    def __init__(self, table: Table[Any], fighters: list[Fighter], width: int, with_weapons: bool) -> None:
        self._with_weapons = with_weapons
        self._crowded = False
        self._table = table
        self._width = width
        self._name = min(max(4, *(cell_len(fighter.name) for fighter in fighters)), width * 2 // 5 + 1)
        self._health = {fighter.id: _health_cell(table, fighter) for fighter in fighters}
        self._health_width = max(map(len, self._health.values()))
        room = width - 3 - self._name - (self._health_width and self._health_width + 1)
        room -= (ROOM_FOR_DEEDS if table.in_battle else ROOM_FOR_STATE) + (ROOM_FOR_STATE if width > WIDE else 0)
        phase = table.state.turn.phase if table.state.turn else None
        self._bar = 0
        self._columns: list[tuple[str, dict[str, str], int]] = []
        wants_bar = any(table.game.health(table, fighter).full > 1 for fighter in fighters)
        bar = 8 if width > WIDE else 4
        for column in sorted(game_at(table).roster_columns, key=lambda column: phase not in column.phases):
            cells = {fighter.id: str(column.cell(table, fighter)) for fighter in fighters}
            size = max(cell_len(text) for text in (column.title, *cells.values())) + (width > WIDE)
            if size + 1 > room and self._columns:
                break
            room -= size + 1
            self._columns.append((column.title, cells, size))
            # The first column comes before the bar, and the bar before the others.
            if wants_bar and not self._bar and room > bar:
                self._bar, room = bar, room - bar - 1
        if wants_bar and not self._columns and room > bar:
            self._bar = bar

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
        cells = (self._bar and self._bar + 1) + self._health_width
        health = " " + fit("Health" if cells >= 6 else "HP", cells, right=not self._bar) if cells else ""
        return Line(" " * (3 + self._name) + health + titles, "dim")

    def rows(self, fighter: Fighter, selected: bool, marks: Marks) -> list[Line]:
        targeted = fighter.id in marks.targets
        faded = "" if fighter.in_play and not self._table.turn.has_gone(fighter) else "dim"
        if targeted:
            line = Line("»", "bad bold")
        else:
            line = Line("▶" if selected else "•" if fighter.id in marks.due else " ", "key")
        line.add(marks.letters.get(fighter.id, " ") + " ", "key" if fighter.in_play else "dim")
        line.add(fit(clip_name(fighter.name, self._name), self._name), "bold" if selected or targeted else faded)
        if self._bar and self._table.game.health(self._table, fighter).full > 1:
            line.add(" ").extend(health_bar(self._table, fighter, self._bar))
        elif self._bar:
            line.add(" " * (self._bar + 1))
        if self._health_width:
            line.add(" " + fit(self._health[fighter.id], self._health_width, right=True), faded)
        line.add("".join(" " + fit(cells[fighter.id], size, right=True) for _, cells, size in self._columns), "dim")
        words, badges = state_words(self._table, fighter), badge_words(self._table, fighter)
        words += badges
        while words and line.width + 1 + words[0].width <= self._width:
            line.add(" ").extend(words.pop(0))
        if self._crowded and len(words) <= len(badges):
            line.add(" +" if words and line.width + 2 <= self._width else "", "key")
            words = []
        rows = [line, *flow(words, self._width, indent=4)[:2]]
        if self._with_weapons and fighter.weapons and fighter.in_play:
            rows.append(self._weapons(fighter))
        return [row.on("cursor" if selected else "band" if targeted else "") for row in rows]

    def _weapons(self, fighter: Fighter) -> Line:
        line = Line("    ")
        for place, weapon in enumerate(fighter.weapons):
            line.add(f"{',' if place else ''} {self._table.rules.weapon_name(weapon)}", "dim")
            line.add("" if weapon.state == "ready" else f" ({weapon.state})", "warn")
        return line
