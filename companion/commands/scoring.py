"""Victory points."""

from typing import Any

from companion.asks import Choice
from companion.commands.battle import current_battle, current_turn
from companion.engine.command import Param, command, optional
from companion.engine.kinds import Name, Scope, Whole
from companion.engine.names import SideName
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.model.campaign import Points
from companion.text import count_of, match
from companion.verbs import side_does

MOST_POINTS = 9999


class _SideInBattle(SideName):
    def read(self, raw: str, scope: Scope) -> str:
        if not scope.table.in_battle:  # the command says so
            return super().read(raw, scope)
        return match(unquote(raw), {side: side for side in scope.table.state.scores()}, "side in this battle called")

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(quote(side), side) for side in scope.table.state.scores()]


@command(
    "score",
    "Give a side victory points, or take some away",
    Param("side", _SideInBattle(), "Which side scores?", without="No battle is under way: start one first."),
    Param("points", Whole(-MOST_POINTS, MOST_POINTS), "How many points?"),
    optional("objective", Name(), "What for?"),
    family="Battle",
)
def score(table: Table[Any], side: str, points: int, objective: str = "") -> None:
    battle, before = current_battle(table), table.state.scores()[side]
    battle.points.append(Points(side, points, current_turn(table).round, objective))
    verb = "loses" if points < 0 else "scores"
    table.log.title(f"{side_does(side, verb)} {count_of(abs(points), 'point')}", objective)
    table.log.change(f"{side}: score", before, before + points)


COMMANDS = (score,)
