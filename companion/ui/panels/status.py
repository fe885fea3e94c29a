"""The status line: whose turn it is, what they have left, and whether the game is saved."""

from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.text import title
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, clip, clip_name, pips
from companion.ui.kit.pane import View


def draw_status(table: Table[Any], selected: Fighter | None, saved: Line, width: int) -> View:
    line = _turn(table, selected, width).on("band")
    pools = "".join(f"  {title(pool)} {table.state.pools.get(pool, 0)}" for pool in table.game.pools)
    for actions in _actions(table, selected):
        if line.width + actions.width + len(pools) + saved.width + 2 <= width:
            line.extend(actions)
            break
    line.add(pools, "bold")
    room = width - line.width - saved.width - 5
    names = f"{table.state.name} · {table.rules.name}"
    name = Line(
        clip(names if len(names) <= room and table.rules.name not in table.state.name else table.state.name, room)
        + "  "
        if room > 5
        else "",
        "dim",
    )
    return View([line.pad_to(width - name.width - saved.width - 1).extend(name).extend(saved)])


def _turn(table: Table[Any], selected: Fighter | None, width: int) -> Line:
    state, turn = table.state, table.state.turn
    if turn is None:
        return Line(f" After battle {len(state.battles)} " if state.aftermath else " Free play ", "on-plain")
    # Where a whole side acts, its fighters go in any order, so the one that matters is the selected one.
    ready = selected if selected and selected.side == turn.side and turn.stage == "phase" else None
    active = state.fighters.get(turn.active or "") if turn.stage == "acting" else ready
    moment = title(turn.phase) if turn.phase else active.name if active else "to go"
    steps = ("Before round 1" if turn.stage == "opening" else f"Round {turn.round}", turn.side, moment)
    text = " ▸ ".join(clip_name(step, width // 4) for step in steps).replace(" ▸ to go", " to go")
    return Line(f" {text} ", f"on-{side_ink(state.sides(), turn.side)}")


def _actions(table: Table[Any], selected: Fighter | None) -> list[Line]:
    """The actions left, at length and then in brief."""
    turn = table.state.turn
    if turn is None or table.rules.turn.phases:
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
    return [
        Line(
            " "
            + "".join(f" {title(kind)[:letters]}{gap}{pips(left[kind], budget[kind]) or left[kind]}" for kind in budget)
        )
        for letters, gap in ((20, " "), (20, ""), (1, ""))
    ]
