"""The status line: whose turn it is, what they have left, and whether the game is saved."""

from itertools import product
from typing import Any

from rich.cells import cell_len, set_cell_size

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.text import stat_title, title
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Click, Line, clip, clip_name, pips
from companion.ui.kit.pane import View


def draw_status(table: Table[Any], selected: Fighter | None, saved: Line, scoring: Click | None, width: int) -> View:
    """`scoring` is what a click on the score does."""
    wanted = _actions(table, selected)
    for brief in (False, True):
        line = _turn(table, selected, width, brief).on("band")
        actions, tallies = _fitting(wanted, _tallies(table, scoring), width - line.width - saved.width - 2)
        if actions.width or not wanted:
            break
    line.extend(actions).extend(tallies)
    name = _campaign_name(table, width - line.width - saved.width - 5)
    return View([line.pad_to(width - name.width - saved.width - 1).extend(name).extend(saved)])


def _fitting(actions: list[Line], tallies: list[Line], room: int) -> tuple[Line, Line]:
    """The longest form of each that fits. The actions are shortened first, and dropped last."""
    for tried in (actions, [Line()]):
        for tally, action in product(tallies, tried):
            if action.width + tally.width <= room:
                return action, tally
    return Line(), Line(clip(tallies[-1].text, room), "bold")


def _tallies(table: Table[Any], scoring: Click | None) -> list[Line]:
    """The score and the pools, at length and then in brief."""
    state = table.state
    scored = (state.turn or state.aftermath) and state.battles and state.battles[-1].points
    scores, pools = state.scores() if scored else {}, table.pools()
    forms = []
    for letters in (20, 8, 3):
        line = Line("  VP", "dim") if scores else Line()
        for side, name in zip(scores, _cut_short(list(scores), letters), strict=True):
            line.add(f" {name} {scores[side]}", f"{side_ink(state.sides(), side)} bold", scoring)
        for pool, name in zip(pools, _cut_short(list(pools), letters), strict=True):
            line.add(f"  {stat_title(name)} {pools[pool]}", "bold")
        forms.append(line)
    return forms


def _cut_short(names: list[str], letters: int) -> list[str]:
    """Names that would then look alike stay whole."""
    short = [
        name if cell_len(name) <= letters else set_cell_size(name.partition(" ")[0], letters).rstrip() for name in names
    ]
    return short if len(set(short)) == len(short) else names


def _campaign_name(table: Table[Any], room: int) -> Line:
    if room <= 5:
        return Line()
    name = table.state.name
    if table.rules.name not in name and len(both := f"{name} · {table.rules.name}") <= room:
        name = both
    return Line(clip(name, room) + "  ", "dim")


def _turn(table: Table[Any], selected: Fighter | None, width: int, brief: bool) -> Line:
    state, turn = table.state, table.state.turn
    if turn is None:
        return Line(f" After battle {len(state.battles)} " if state.aftermath else " Free play ", "on-plain")
    # Where a whole side acts, its fighters go in any order, so the one that matters is the selected one.
    ready = selected if selected and selected.side == turn.side and turn.stage == "phase" else None
    active = state.fighters.get(turn.active or "") if turn.stage == "acting" else ready
    moment = title(turn.phase) if turn.phase else active.name if active else "to go"
    limit = state.battle.round_limit if state.battle else 0
    round_name = f"Round {turn.round}/{limit}" if limit else f"Round {turn.round}"
    if table.turn.time_is_up:
        return Line(f" {round_name} is over ", "on-plain")
    if brief:
        round_name = round_name.replace("Round ", "R")
    steps = ("Before round 1" if turn.stage == "opening" else round_name, turn.side, moment)
    text = " ▸ ".join(clip_name(step, width // (8 if brief else 4)) for step in steps).replace(" ▸ to go", " to go")
    return Line(f" {text} ", f"on-{side_ink(state.sides(), turn.side)}")


def _actions(table: Table[Any], selected: Fighter | None) -> list[Line]:
    """The actions left, at length and then in brief."""
    turn = table.state.turn
    if turn is None or table.rules.turn.phases or table.turn.time_is_up:
        return []
    fighter = table.state.fighters.get(turn.active or "") if turn.stage == "acting" else selected
    if (
        fighter is None
        or fighter.side != turn.side
        or not fighter.in_play
        or (turn.stage == "choosing" and table.turn.has_gone(fighter))
    ):
        return []
    budget, left = table.turn.budget(fighter), table.turn.left(fighter)
    if len(budget) == 1:
        remaining, full = sum(left.values()), sum(budget.values())
        return [Line("  actions ").add(f"{pips(remaining, full)} {remaining}".strip(), "bold")]
    counts = {title(kind): pips(left[kind], budget[kind]) or left[kind] for kind in budget}
    return [
        Line("  " + " ".join(f"{kind[:letters]}{gap}{count}" for kind, count in counts.items()))
        for letters, gap in ((20, " "), (20, ""), (1, ""))
    ]
