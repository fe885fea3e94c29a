"""A side that is all on the bench takes one line of the roster, until one of it is selected."""

from collections.abc import Callable
from functools import partial

from companion.model.fighter import Fighter
from companion.ui.kit.line import Line


def fold_benched_sides(fighters: list[Fighter], selected: str) -> tuple[list[Fighter], dict[str, list[Fighter]]]:
    """Those to show, and the others by side."""
    unfolded = {fighter.side for fighter in fighters if fighter.fielded or fighter.id == selected}
    benched = {fighter.side for fighter in fighters if fighter.benched and not fighter.dead}
    folded: dict[str, list[Fighter]] = {}
    for fighter in fighters:
        if unfolded and fighter.side in benched and fighter.side not in unfolded:
            folded.setdefault(fighter.side, []).append(fighter)
    return [fighter for fighter in fighters if fighter.side not in folded], folded


def benched_side_lines(folded: dict[str, list[Fighter]], click: Callable[[Fighter], object]) -> list[Line]:
    return [
        Line(f" ▸ {side}: {sum(not each.dead for each in members)} on the bench", "dim", partial(click, members[0]))
        for side, members in folded.items()
    ]
