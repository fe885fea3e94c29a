"""The moments and questions at which a game has its say. `Game` gives each a default, and adds the declarations.

`T` is always `Table`. It is a parameter only because a table holds its game, and so can't be imported here.

A hook that returns `Steps` may roll and ask, and may change the draft. One that answers a question changes nothing,
and is called for every frame, so it must not search or work out odds. Any hook may be run again from the top.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from companion.asks import Procedure, Steps, pick_one
from companion.engine.army_list import ArmyList, Conversion
from companion.model.fighter import Condition, Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.rulebook.schema import Rules

T = TypeVar("T")


class Gauge(NamedTuple):
    """Something drawn as pips and as a number: 2 of 3 `reload action`s."""

    left: int
    full: int
    noun: str = ""


class Hooks(ABC, Generic[T]):
    schema: type[Rules[Any, Any]]
    trackers: ClassVar[tuple[Tracker[Any], ...]] = ()  # those that `set` can correct
    self_timed: ClassVar[tuple[str, ...]] = ()  # conditions whose rounds the game counts down itself
    tested_stats: ClassVar[tuple[str, ...]] = ()  # what `test` can be made against
    counters: ClassVar[tuple[str, ...]] = ()  # which of `shock`, `ammo` and `models` mean something here
    pools: ClassVar[tuple[str, ...]] = ()  # shared counters, shown in the status line
    measures_moves: ClassVar[bool] = False  # whether the screen asks how far a fighter moved

    # The turn, in the order of play

    def begin_battle(self, table: T) -> Steps:
        """At `start`, once the bench is set and before the sides are counted. It may bench or field fighters."""
        return None

    def opening_side(self, table: T) -> str | None:
        """A side that acts before the first round. Asked once, and only if the ruleset has an `opening` phase."""
        return None

    def opening_refusal(self, table: T, fighter: Fighter, deed: str) -> str | None:
        """Why this fighter can't do this in the opening phase, if it can't. There it replaces the turn's own checks."""
        return None

    def initiative(self, table: T, sides: list[str]) -> Procedure[str]:
        """Which of these sides goes first, where `start` didn't name one. The others follow in the list's order."""
        return (yield from pick_one("Who goes first?", [(side, side) for side in sides], sides[0]))

    def begin_round(self, table: T) -> Steps:
        """Before anyone's turn in each round, the first included. Conditions that end with a round have gone."""
        return None

    def end_round(self, table: T) -> Steps:
        """After everyone's turn in each round, the last included. Conditions that end with a round are still there."""
        return None

    def begin_turn(self, table: T, fighter: Fighter) -> Steps:
        """As its activation begins or, where sides take whole turns, as its side's turn does.

        Its `this_turn` trackers are clear, and its conditions that end at "turn start" have gone. It may be put out.
        """
        return None

    def begin_phase(self, table: T, side: str, phase: str | None) -> Steps:
        """Where sides take whole turns: as each phase opens, and for the first one after every `begin_turn`."""
        return None

    @abstractmethod
    def actions(self, table: T, fighter: Fighter) -> dict[str, int]:
        """What a fighter has to spend in a turn, by kind, the most wanted first. What it has spent is taken off."""

    def end_turn(self, table: T, fighter: Fighter) -> Steps:
        """As its activation or its side's turn ends, if it is in play. Its conditions run down after this."""
        return None

    def end_fallen_turn(self, table: T, fighter: Fighter) -> Steps:
        """In place of `end_turn`, as the activation ends of a fighter who has fallen in it."""
        return None

    def tick(self, table: T, fighter: Fighter) -> Steps:
        """A turn passing for one fighter outside a battle. Conditions and `this_turn` trackers run down next."""
        return self.end_turn(table, fighter)

    def end_battle(self, table: T) -> Steps:
        """At `finish`, before the steps that follow. Engagements, conditions and `this_battle` trackers have gone."""
        return None

    def pay_for_reroll(self, table: T, fighter: Fighter) -> None:
        """After a command, once for each re-roll of its dice that one of the game's `reroll_payers` has paid for."""
        return

    def settle(self, table: T) -> None:
        """After every command that is saved: whatever the rules do by themselves, without dice or questions.

        Its cost is added to every command, so it must not grow with the roster unless something has changed.
        """
        return

    # Fighters

    def enlisted(self, table: T, fighter: Fighter) -> None:
        """A new fighter is on the roster, with its stats and weapons. This may set its starting counters."""
        return

    @abstractmethod
    def convert_army_list(self, table: T, army: ArmyList) -> Conversion:
        """An army list as this game's fighters and weapons. It adds nobody, and follows `army_list_refusal`."""

    def purse(self, table: T) -> dict[str, int]:
        """What a side owns until a command changes it. Its keys are those that `adjust` can correct."""
        return {}

    @abstractmethod
    def injure(self, table: T, fighter: Fighter, amount: int) -> Steps:
        """`damage`: harm settled on the table. No armour or save applies, but the injury rules follow."""

    @abstractmethod
    def heal(self, table: T, fighter: Fighter, amount: int) -> None:
        """`heal`: takes off up to this much damage, and brings the fighter back if that is enough."""

    @abstractmethod
    def vitals(self, table: T, fighter: Fighter) -> tuple[int, ...]:
        """All that `reassess` reads. A correction or a condition that changes any of these calls it."""

    @abstractmethod
    def reassess(self, table: T, fighter: Fighter) -> None:
        """Without dice, makes `out` and derived conditions fit the fighter's vitals. A second call changes nothing."""

    # Shared commands

    def move(self, table: T, fighter: Fighter, distance: float | None) -> Steps:
        """What a move means to the rules. It has been paid for, and can still be refused. None is unmeasured."""
        return None

    @abstractmethod
    def reload(self, table: T, fighter: Fighter, weapon: WeaponState) -> Steps:
        """One `reload` command. Nothing has been checked or paid yet: call `table.forbid` and `table.act`."""

    def test(self, table: T, fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        """`test`, on one of `tested_stats`. It logs its dice and takes effects. A positive modifier helps."""
        raise NotImplementedError

    # The panels

    @abstractmethod
    def health(self, table: T, fighter: Fighter) -> Gauge:
        """What the roster's bar shows."""

    def badges(self, table: T, fighter: Fighter) -> list[str]:
        """Short words for the roster, beside conditions: `moved 4"`, `braced`."""
        return []

    def condition_label(self, table: T, fighter: Fighter, condition: Condition) -> str:
        """The roster's word for one of its conditions."""
        return condition.label

    def offer(self, table: T) -> tuple[str, str] | None:
        """As the screen opens a campaign: a command that the players may want first, and a question that says why."""
        return None

    def stat_line(self, table: T, fighter: Fighter) -> dict[str, str] | None:
        """Where there are warband lists: its stats by title, for its card and sheet. None keeps the ruleset's."""
        return None

    def needless(self, table: T, fighter: Fighter) -> set[str]:
        """The stats and counters that mean nothing for this fighter, which its card leaves out."""
        return set()

    def side_summary(self, table: T, side: str) -> str:
        """A few words beside the side's name, before its purse."""
        return ""

    def weapon_wait(self, table: T, fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        """What a weapon that isn't ready is waiting for. `set` starts its wait at the gauge's `full`."""
        return None

    def weapon_state(self, table: T, fighter: Fighter, weapon: WeaponState) -> str:
        """The screen's word for its state, where something else can keep a `ready` weapon from use."""
        return weapon.state

    def weapon_badge(self, table: T, fighter: Fighter, weapon: WeaponState) -> str:
        """A few words beside the weapon's state: `in hand`."""
        return ""

    @abstractmethod
    def weapon_notes(self, table: T, fighter: Fighter, weapon: WeaponState) -> list[str]:
        """Free text under the weapon's row. A trait that nothing applies must be labelled as a reminder."""
