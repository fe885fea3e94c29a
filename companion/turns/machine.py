"""Moves a battle through its rounds, turns and phases, calling the game's hooks on the way.

start ─┬─ opening ─┬─ choosing ⇄ acting     sides alternate, one fighter at a time
       └───────────┴─ phase ⟲               each side in turn plays its phases
"""

from collections.abc import Callable
from typing import Protocol

from companion.asks import Procedure, Steps, follow, pick_fighter
from companion.model.campaign import Campaign, Turn, TurnStage
from companion.model.fighter import Fighter, sides_of
from companion.model.letters import keep_letters
from companion.model.log import Log
from companion.rulebook.schema import TurnRules
from companion.text import title

TRANSITIONS: dict[TurnStage, tuple[TurnStage, ...]] = {
    "opening": ("choosing", "phase"),
    "choosing": ("acting", "choosing"),
    "acting": ("choosing",),
    "phase": ("phase",),
}


class TurnHooks(Protocol):
    """The moments at which a game has something to do."""

    def opening_side(self) -> str | None: ...
    def initiative(self, sides: list[str]) -> Procedure[str]: ...
    def offers_to_finish(self) -> bool: ...
    def begin_round(self) -> Steps: ...
    def end_round(self) -> Steps: ...
    def begin_turn(self, fighter: Fighter) -> Steps: ...
    def begin_phase(self, side: str, phase: str | None) -> Steps: ...
    def end_turn(self, fighter: Fighter) -> Steps: ...


class TurnMachine:
    def __init__(self, state: Campaign, rules: TurnRules, log: Log, hooks: TurnHooks) -> None:
        self._state = state
        self._rules = rules
        self._log = log
        self._hooks = hooks

    @property
    def turn(self) -> Turn:
        assert self._state.turn is not None
        return self._state.turn

    @property
    def time_is_up(self) -> bool:
        """Whether play has stopped after the last round, for the players to finish the battle or go on."""
        turn = self.turn
        reopened = turn.stage == "acting" or (turn.stage == "choosing" and self.waiting(turn.side))
        return turn.ended_round == turn.round and not reopened

    def start(self, sides: list[str], first: str | None) -> Procedure[None]:
        for fighter in self._state.fighters.values():
            fighter.went, fighter.spent, fighter.this_turn = 0, {}, {}
        early = self._hooks.opening_side() if self._rules.opening else None
        self._state.turn = Turn("opening", sides, early or sides[0], first=first)
        if early:
            self.turn.phase = self._rules.opening
            self._log.turn(f"Before the first round: {title(self._rules.opening)}")
        else:
            yield from self._begin_battle()

    def advance(self) -> Procedure[None]:
        """What `next` does: ends the opening, the activation or the phase."""
        if self.time_is_up:
            yield from self._begin_next_round()
            return
        match self.turn.stage:
            case "opening":
                yield from self._begin_battle()
            case "choosing":
                if waiting := self.waiting(self.turn.side):
                    yield from self.activate((yield from pick_fighter("Nobody is acting. Who passes?", waiting)))
                yield from self._end_activation()
            case "acting":
                yield from self._end_activation()
            case "phase":
                yield from self._end_phase()

    def advance_to(self, phase: str) -> Procedure[None]:
        yield from self.advance()
        while self.turn.phase != phase and self._playing() and not self.time_is_up:
            yield from self.advance()

    def activate(self, fighter: Fighter) -> Procedure[None]:
        """Whether the fighter may go is for the caller to judge."""
        if self.turn.active == fighter.id:
            return
        if self.turn.stage in ("opening", "phase"):
            self.turn.active = fighter.id
            return
        if self.turn.stage == "acting":
            yield from self._close_activation()
        self._enter("acting")
        self.turn.active, self.turn.side = fighter.id, fighter.side
        fighter.this_turn = {}
        yield from follow(self._hooks.begin_turn(fighter))

    def settle(self) -> Procedure[None]:
        """Moves on where a command has left nobody to go: the fighter is gone, or its side has nobody left.

        Whoever has taken the field gets a letter for the battle.
        """
        if self._state.turn is None:
            return
        keep_letters(self._state)
        active = self._state.fighters.get(self.turn.active or "")
        if self.turn.active and not (active and active.fielded):
            self.turn.active = None
        if self.turn.stage == "acting" and not self.turn.active:
            yield from self._end_activation()
        elif self.turn.stage == "choosing" and not self.waiting(self.turn.side) and self._playing():
            yield from self._hand_over()

    def waiting(self, side: str) -> list[Fighter]:
        """The fighters of this side who haven't had their activation this round."""
        if side in self.turn.withdrawn:
            return []
        current = self.turn.round
        return [fighter for fighter in self._state.in_play(side) if fighter.went < current and fighter.takes_turns]

    def _enter(self, stage: TurnStage) -> None:
        assert stage in TRANSITIONS[self.turn.stage], f"no way from {self.turn.stage} to {stage}"
        self.turn.stage, self.turn.active = stage, None

    def _begin_battle(self) -> Procedure[None]:
        sides = self.turn.sides
        first = self.turn.first or (yield from self._hooks.initiative(sides))
        place = sides.index(first) if first in sides else 0
        self.turn.sides, self.turn.first, self.turn.phase = sides[place:] + sides[:place], None, None
        self._enter("choosing" if self._rules.order == "activations" else "phase")
        yield from self._begin_round()

    def _begin_round(self) -> Procedure[None]:
        self._log.turn(f"Round {self.turn.round}")
        for fighter in self._state.fighters.values():
            fighter.did = []
        yield from follow(self._hooks.begin_round())
        self.turn.side = next(iter(self._playing()), self.turn.side)
        if self.turn.stage == "phase":
            yield from self._begin_side_turn()

    def _next_round(self) -> Procedure[None]:
        turn, battle = self.turn, self._state.battle
        limit = battle.round_limit if battle else 0
        is_last = 0 < limit <= turn.round
        if is_last and turn.ended_round == turn.round:
            return
        yield from follow(self._hooks.end_round())
        if is_last:
            self._log.turn(f"Round {turn.round} of {limit} is over")
            # Stopping here keeps the next round's upkeep from touching a battle that is about to end.
            if self._hooks.offers_to_finish():
                turn.ended_round = turn.round
                return
        yield from self._begin_next_round()

    def _begin_next_round(self) -> Procedure[None]:
        self.turn.ended_round = 0
        self.turn.round += 1
        yield from self._begin_round()

    def _playing(self) -> list[str]:
        """The sides that still take turns, in order. One that joined during the battle comes last."""
        present = sides_of(fighter for fighter in self._state.fighters.values() if fighter.takes_turns)
        self.turn.sides += [side for side in present if side not in self.turn.sides]
        return [side for side in self.turn.sides if side in present and side not in self.turn.withdrawn]

    def _later_sides(self) -> list[str]:
        playing, sides = self._playing(), self.turn.sides
        place = sides.index(self.turn.side) if self.turn.side in sides else -1
        return [side for side in sides[place + 1 :] if side in playing]

    def _close_activation(self) -> Procedure[None]:
        if fighter := self._state.fighters.get(self.turn.active or ""):
            yield from follow(self._hooks.end_turn(fighter))
            fighter.went, fighter.spent = self.turn.round, {}
        self._enter("choosing")

    def _end_activation(self) -> Procedure[None]:
        yield from self._close_activation()
        yield from self._hand_over()

    def _hand_over(self) -> Procedure[None]:
        following = next((side for side in self._later_sides() + self._playing() if self.waiting(side)), None)
        if following:
            self.turn.side = following
        else:
            yield from self._next_round()

    def _begin_side_turn(self) -> Procedure[None]:
        # Everyone's actions come back, because some deeds are open to any side in every turn.
        for fighter in self._state.fighters.values():
            fighter.spent, fighter.did = {}, []
            if fighter.side == self.turn.side:
                fighter.this_turn = {}
        self.turn.phase = next(iter(self._rules.phases), None)
        self._announce()
        yield from self._for_side(self._hooks.begin_turn)
        yield from follow(self._hooks.begin_phase(self.turn.side, self.turn.phase))

    def _end_phase(self) -> Procedure[None]:
        self._enter("phase")
        phases = self._rules.phases
        if self.turn.phase in phases[:-1] and self.turn.side not in self.turn.withdrawn:
            self.turn.phase = phases[phases.index(self.turn.phase) + 1]
            self._announce()
            yield from follow(self._hooks.begin_phase(self.turn.side, self.turn.phase))
            return
        yield from self._for_side(self._hooks.end_turn)
        if later := self._later_sides():
            self.turn.side = later[0]
            yield from self._begin_side_turn()
        else:
            yield from self._next_round()

    def _for_side(self, hook: Callable[[Fighter], Steps]) -> Procedure[None]:
        for fighter in self._state.in_play(self.turn.side):
            yield from follow(hook(fighter))

    def _announce(self) -> None:
        side, phase = self.turn.side, self.turn.phase
        self._log.turn(f"{side}: {title(phase)} phase" if phase else f"{side} to go")
