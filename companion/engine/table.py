"""The table that every rule acts on: the moves of `Board`, and the turn."""

from collections.abc import Mapping

from companion.asks import Procedure
from companion.engine.board import Board, R
from companion.engine.hooks import Hooks
from companion.engine.turn import TableTurn
from companion.model.fighter import Fighter


class Table(Board[R]):
    game: "Hooks[Table[R]]"

    @property
    def turn(self) -> TableTurn:
        return TableTurn(self)

    def act(self, fighter: Fighter, deed: str, takes: Mapping[str, int] | None = None) -> Procedure[None]:
        """Checks that the fighter may do this now, activates it, and pays."""
        self.forbid(self.absence(fighter))
        yield from self.turn.enter(fighter, deed)
        self.forbid(self.absence(fighter))
        self.turn.pay(fighter, deed, takes)
