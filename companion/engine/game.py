"""The seam between the shared engine and one game. A game overrides only what its rules add."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from companion.asks import Procedure, Steps, pick_one
from companion.engine.attack import Attack
from companion.engine.command import Command
from companion.engine.display import Gauge, RosterColumn, WeaponColumn
from companion.errors import InputError
from companion.model.campaign import Battle
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.rulebook.schema import Rules

if TYPE_CHECKING:
    from companion.engine.army_list import ArmyList, Conversion
    from companion.engine.table import Table

R = TypeVar("R", bound=Rules[Any, Any])


class AftermathStep(Struct, frozen=True):
    """One step between battles. On screen each is offered in turn, and is one undo step."""

    key: str
    help: str
    run: Callable[[Table[Any], Battle], Steps]
    optional: bool = False  # a script's `finish` leaves it out unless `take=` names it


class Game(Generic[R]):
    """It holds no state. Its rules help is `reference.toml`, in the folder of the module that defines it."""

    schema: type[R]
    shooting: Attack[Any, Any]
    melee: Attack[Any, Any] | None = None
    commands: ClassVar[tuple[Command, ...]] = ()  # one with a shared command's name replaces it
    aftermath: ClassVar[tuple[AftermathStep, ...]] = ()
    trackers: ClassVar[tuple[Tracker[Any], ...]] = ()  # those that `set` can correct
    self_timed: ClassVar[tuple[str, ...]] = ()  # conditions whose rounds the game counts down itself
    tested_stats: ClassVar[tuple[str, ...]] = ()  # what `test` can be made against
    counters: ClassVar[tuple[str, ...]] = ()  # which of `shock`, `ammo` and `models` mean something here
    pools: ClassVar[tuple[str, ...]] = ()  # shared counters, shown in the status line
    measures_moves: ClassVar[bool] = False  # whether the screen asks how far a fighter moved
    roster_columns: ClassVar[tuple[RosterColumn, ...]] = ()  # the most useful first, here and below
    weapon_columns: ClassVar[tuple[WeaponColumn, ...]] = ()

    @property
    def attacks(self) -> dict[str, Attack[Any, Any]]:
        """By the command that makes each."""
        return {"shoot": self.shooting} | ({"fight": self.melee} if self.melee else {})

    # The turn

    def actions(self, table: Table[R], fighter: Fighter) -> dict[str, int]:
        """What a fighter has to spend in a turn, by kind."""
        return table.rules.turn.actions

    def opening_side(self, table: Table[R]) -> str | None:
        """A side that acts before the first round, in the ruleset's `opening` phase."""
        return None

    def opening_refusal(self, table: Table[R], fighter: Fighter, deed: str) -> str | None:
        """Why this fighter can't do this in the opening phase, if it can't."""
        return None

    def initiative(self, table: Table[R], sides: list[str]) -> Procedure[str]:
        """The side that goes first, where `start` didn't name one."""
        return (yield from pick_one("Who goes first?", [(side, side) for side in sides], sides[0]))

    def begin_battle(self, table: Table[R]) -> Steps:
        return None

    def begin_round(self, table: Table[R]) -> Steps:
        return None

    def begin_turn(self, table: Table[R], fighter: Fighter) -> Steps:
        """As its activation begins or, where sides take whole turns, as its side's turn does."""
        return None

    def begin_phase(self, table: Table[R], side: str, phase: str | None) -> Steps:
        return None

    def end_turn(self, table: Table[R], fighter: Fighter) -> Steps:
        """Timed conditions count down after this."""
        return None

    def tick(self, table: Table[R], fighter: Fighter) -> Steps:
        """A turn passing for one fighter outside a battle. Its `this_turn` trackers are cleared after this."""
        return self.end_turn(table, fighter)

    def end_battle(self, table: Table[R]) -> Steps:
        """After engagements, conditions and `this_battle` trackers have been cleared."""
        return None

    def settle(self, table: Table[R]) -> None:
        """After every command: whatever the rules do by themselves. Keep it quick."""

    # Fighters

    def enlisted(self, table: Table[R], fighter: Fighter) -> None:
        """A new fighter has joined the roster, with its stats and weapons."""

    def convert_army_list(self, table: Table[R], army: ArmyList) -> Conversion:
        """A BattleScribe roster as this game's fighters and weapons."""
        raise InputError(
            f'This army list is for "{army.system[:60] or "another game"}", which can\'t be converted for '
            f"{table.rules.name}: import a CSV file instead."
        )

    def purse(self, table: Table[R]) -> dict[str, int]:
        """What a new side owns."""
        return {}

    def injure(self, table: Table[R], fighter: Fighter, amount: int) -> Steps:
        """Harm settled on the table: no armour, but the injury rules follow."""
        table.hurt(fighter, amount)
        self.reassess(table, fighter)
        return None

    def heal(self, table: Table[R], fighter: Fighter, amount: int) -> None:
        table.mend(fighter, amount)
        self.reassess(table, fighter)

    def vitals(self, table: Table[R], fighter: Fighter) -> tuple[int, ...]:
        """All that `reassess` reads. A correction that changes any of these calls it."""
        return fighter.damage, fighter.shock, fighter.models, table.rules.stats(fighter).health

    def reassess(self, table: Table[R], fighter: Fighter) -> None:
        """Without dice, makes `out` and derived conditions fit the fighter's vitals."""
        if fighter.damage >= table.rules.stats(fighter).health:
            table.put_out(fighter, "no health left")
        else:
            table.bring_back(fighter)

    # Shared commands

    def move(self, table: Table[R], fighter: Fighter, distance: float | None) -> Steps:
        """What a move means to the rules. It has been paid for."""
        return None

    def reload(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> Steps:
        """One `reload` command, refusals and cost included."""
        raise InputError(f"Weapons don't need reloading in {table.rules.name}.")

    def test(self, table: Table[R], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        """The game's ordinary check, on one of `tested_stats`. A positive modifier helps."""
        raise NotImplementedError

    # The panels

    def health(self, table: Table[R], fighter: Fighter) -> Gauge:
        full = table.rules.stats(fighter).health
        if fighter.full_models > 1 and "models" in self.counters:
            return Gauge(fighter.models, fighter.full_models, "model")
        return Gauge(max(0, full - fighter.damage), full)

    def badges(self, table: Table[R], fighter: Fighter) -> list[str]:
        """Short words for the roster, beside conditions: `moved 4"`, `braced`."""
        return []

    def needless(self, table: Table[R], fighter: Fighter) -> set[str]:
        """The stats and counters that mean nothing for this fighter, which its card leaves out."""
        return set()

    def side_summary(self, table: Table[R], side: str) -> str:
        """A few words beside the side's name, before its purse."""
        return ""

    def weapon_wait(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        """What a weapon that isn't ready is waiting for."""
        return None

    def weapon_badge(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> str:
        """A few words beside the weapon's state: `in hand`."""
        return ""

    def weapon_notes(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> list[str]:
        """Free text under the weapon's row."""
        glossary = table.rules.glossary
        return [", ".join(map(glossary.label, glossary.of_weapon(table.rules.weapon(weapon).traits)))]
