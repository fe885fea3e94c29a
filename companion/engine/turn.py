"""Joins the turn machine to a table: the game's hooks on one side, refusals and costs on the other."""

from collections.abc import Mapping
from typing import Any

from companion.asks import Procedure, Steps, follow
from companion.engine.board import Board
from companion.model.fighter import Fighter
from companion.rulebook.schema import Deed
from companion.turns import timing
from companion.turns.machine import TurnMachine

# A deed that the ruleset doesn't list is free, in its doer's own turn.
UNLISTED = Deed()


class TableTurn:
    def __init__(self, table: Board[Any]) -> None:
        self._table = table

    @property
    def machine(self) -> TurnMachine:
        return TurnMachine(self._table.state, self._table.rules.turn, self._table.log, self)

    @property
    def time_is_up(self) -> bool:
        return self._table.in_battle and self.machine.time_is_up

    def is_acting(self, fighter: Fighter) -> bool:
        turn = self._table.state.turn
        return turn is not None and turn.active == fighter.id

    def has_gone(self, fighter: Fighter) -> bool:
        """Whether it has had its activation or, in its side's turn, has nothing left to do in this phase."""
        turn = self._table.state.turn
        if turn is None or turn.stage == "opening":
            return False
        if turn.stage != "phase":
            return fighter.went >= turn.round and turn.active != fighter.id
        if not fighter.spent:
            return False
        deeds = self._table.rules.turn.deeds.items()
        open_now = [name for name, deed in deeds if deed.takes and turn.phase in (deed.phases or [turn.phase])]
        return bool(open_now) and all(self._too_dear(fighter, name, None) for name in open_now)

    def budget(self, fighter: Fighter) -> dict[str, int]:
        return self._table.game.actions(self._table, fighter)

    def left(self, fighter: Fighter) -> dict[str, int]:
        """Its actions still to spend, by kind. Outside a battle it has them all."""
        return timing.left(fighter, self.budget(fighter))

    def refusal(self, fighter: Fighter, deed: str, takes: Mapping[str, int] | None = None) -> str | None:
        """Why the turn doesn't allow this now, if it doesn't."""
        return self._out_of_turn(fighter, deed) or self._too_dear(fighter, deed, takes)

    def enter(self, fighter: Fighter, deed: str) -> Procedure[None]:
        """Activates a fighter who may go. One who is forced through out of turn leaves the turn where it was."""
        table = self._table
        if table.state.turn is None:
            return
        if table.rules.settings.enforce == "warn" and (
            phase := timing.later_phase(table.state, table.rules.turn, fighter, self._deed(deed))
        ):
            yield from self.machine.advance_to(phase)
        if refusal := self._out_of_turn(fighter, deed):
            table.forbid(refusal)
        elif table.state.turn.stage in ("opening", "phase") or not self._deed(deed).any_side:
            logged = len(table.log.entries)
            yield from self.machine.activate(fighter)
            if any(entry.kind == "dice" for entry in table.log.entries[logged:]):
                table.activated_with_dice = fighter

    def pay(self, fighter: Fighter, deed: str, takes: Mapping[str, int] | None = None) -> None:
        """One who is forced through ahead of its activation pays from that activation."""
        turn = self._table.state.turn
        if turn is None:
            return
        rule = self._deed(deed)
        own_turn = turn.stage in ("opening", "phase") or turn.active == fighter.id
        if own_turn:
            self._table.forbid(self._too_dear(fighter, deed, takes))
        if own_turn or (fighter.went < turn.round and not rule.any_side):
            timing.spend(fighter, self.budget(fighter), rule.takes if takes is None else takes)
        fighter.did.append(deed)

    def start_conditions(self, fighter: Fighter) -> None:
        """As the fighter's turn begins."""
        self._table.end_conditions(fighter, "turn start")
        for condition in fighter.conditions:
            if condition.ends == "next turn":
                condition.ends = "turn end"

    def run_down_conditions(self, fighter: Fighter) -> None:
        """As the fighter's turn ends."""
        self._table.end_conditions(fighter, "turn end")
        for condition in list(fighter.conditions):
            if condition.name not in self._table.game.self_timed:
                self._table.count_down(fighter, condition)

    def _deed(self, name: str) -> Deed:
        deeds: dict[str, Deed] = self._table.rules.turn.deeds
        return deeds.get(name, UNLISTED)

    def _out_of_turn(self, fighter: Fighter, deed: str) -> str | None:
        table = self._table
        if table.state.turn and table.state.turn.stage == "opening":
            return table.game.opening_refusal(table, fighter, deed)
        return timing.out_of_turn(table.state, fighter, self._deed(deed))

    def _too_dear(self, fighter: Fighter, deed: str, takes: Mapping[str, int] | None) -> str | None:
        if not self._table.in_battle:
            return None
        return timing.too_dear(fighter, self.budget(fighter), self._deed(deed).takes if takes is None else takes)

    # The machine's hooks

    def opening_side(self) -> str | None:
        return self._table.game.opening_side(self._table)

    def initiative(self, sides: list[str]) -> Procedure[str]:
        return self._table.game.initiative(self._table, sides)

    def offers_to_finish(self) -> bool:
        return self._table.attended

    def begin_round(self) -> Steps:
        turn = self._table.state.turn
        if turn and turn.round > 1:
            for fighter in self._table.state.fighters.values():
                self._table.end_conditions(fighter, "round")
        return self._table.game.begin_round(self._table)

    def end_round(self) -> Steps:
        return self._table.game.end_round(self._table)

    def begin_turn(self, fighter: Fighter) -> Steps:
        self.start_conditions(fighter)
        return self._table.game.begin_turn(self._table, fighter)

    def begin_phase(self, side: str, phase: str | None) -> Steps:
        return self._table.game.begin_phase(self._table, side, phase)

    def end_turn(self, fighter: Fighter) -> Procedure[None]:
        if fighter.in_play:
            yield from follow(self._table.game.end_turn(self._table, fighter))
            self.run_down_conditions(fighter)
        else:
            yield from follow(self._table.game.end_fallen_turn(self._table, fighter))
