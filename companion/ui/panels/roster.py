"""The Roster panel: sides, health, conditions and who has gone."""

from collections.abc import Callable, Mapping
from functools import partial

from companion.engine.syntax import quote, split_list
from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.model.fighter import Fighter
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, paragraph, window
from companion.ui.kit.pane import View
from companion.ui.panels.roster_rows import WIDE, Layout, Marks, RosterCells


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


def draw_roster(
    cells: RosterCells,
    selected: str,
    marks: Marks,
    click: Callable[[Fighter], object],
    key_for: Callable[[str], str],
    width: int,
    height: int,
) -> View:
    table = cells.table
    fighters = roster_order(table.state)
    if not fighters:
        ways = f"Press {key_for('add')} to add a fighter from this game's profiles, or Enter for more ways."
        if table.rules.lists:
            ways = f"Press {key_for('warbands')} to found a warband and hire for it, or {key_for('add')} to add anyone."
        return View([Line(), *paragraph(f"Nobody is here yet.\n{ways}", width)], "Roster")
    fighters, folded = _fold_benched_sides(fighters, selected)
    places = {fighter.id: place for place, fighter in enumerate(fighters)}
    wanted = [places[key] for key in dict.fromkeys([selected, *marks.targets[::-1], *marks.involved]) if key in places]
    wanted = wanted[: max(1, (height - 1) // 2)] or [0]
    # Each fighter takes at least a line, so no more than these can be in view.
    shown = sorted({*wanted, *window(len(fighters), wanted[0], height)})
    with_weapons = width > WIDE and 2 * len(fighters) < height
    layout = Layout(cells, [fighters[place] for place in shown], width, with_weapons)
    while True:
        blocks = {place: layout.rows(fighters[place], fighters[place].id == selected, marks) for place in shown}
        sides = len({fighters[place].side for place in shown})
        if sum(map(len, blocks.values())) + sides < height or not layout.tighten(
            any(len(lines) > 1 for lines in blocks.values())
        ):
            break
    shown = _fitting(fighters, blocks, wanted, height - 1)
    lines, all_sides = [layout.heading()], table.state.sides()
    for previous, place in zip([None, *shown], shown, strict=False):
        fighter = fighters[place]
        if previous is None or fighters[previous].side != fighter.side:
            lines.append(_side_line(cells, all_sides, fighter.side, width))
        for line in blocks[place]:
            line.click = partial(click, fighter)
        lines += blocks[place]
    title = "Roster"
    if len(lines) > height:
        title = " · ".join([title, *lines.pop(0).text.split()])  # the border names the columns instead
    above = sum(place not in shown for place in range(wanted[0]))
    below = len(fighters) - len(shown) - above
    more = "  ".join(f"{arrow} {count} more" for arrow, count in (("↑", above), ("↓", below)) if count)
    return View([*lines, *_benched_side_lines(folded, click)][:height], title, more)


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


def _side_line(cells: RosterCells, sides: list[str], side: str, width: int) -> Line:
    table, turn = cells.table, cells.table.state.turn
    ink = side_ink(sides, side)
    line = Line(f" {side} ", f"on-{ink}" if turn and turn.side == side else f"{ink} bold")
    gone = "left the field" if table.state.has_withdrawn(side) else ""
    purse, counters = table.purse(side), table.state.counters_for("side")
    counts = [f"{item} {amount}" for item, amount in purse.items() if item in counters or (amount and not turn)]
    notes = ", ".join(filter(None, [gone, cells.summary(side), *counts]))
    if counts and line.width + len(notes) >= width:
        notes = ", ".join(filter(None, [gone, *counts, cells.summary(side)]))  # the summary is the first to go
    while ", " in notes and line.width + len(notes) >= width:
        notes = notes.rpartition(", ")[0]
    return line.add(f" {notes}", "dim")


def _fold_benched_sides(fighters: list[Fighter], selected: str) -> tuple[list[Fighter], dict[str, list[Fighter]]]:
    """Those to show, and by side the others: a side that is all on the bench takes one line until it is selected."""
    unfolded = {fighter.side for fighter in fighters if fighter.fielded or fighter.id == selected}
    benched = {fighter.side for fighter in fighters if fighter.benched and not fighter.dead}
    folded: dict[str, list[Fighter]] = {}
    for fighter in fighters:
        if unfolded and fighter.side in benched and fighter.side not in unfolded:
            folded.setdefault(fighter.side, []).append(fighter)
    return [fighter for fighter in fighters if fighter.side not in folded], folded


def _benched_side_lines(folded: dict[str, list[Fighter]], click: Callable[[Fighter], object]) -> list[Line]:
    return [
        Line(f" ▸ {side}: {sum(not each.dead for each in members)} on the bench", "dim", partial(click, members[0]))
        for side, members in folded.items()
    ]
