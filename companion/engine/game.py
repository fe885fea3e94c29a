"""The seam between the shared engine and one game. A game overrides only what its rules add."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from msgspec import Struct

from companion.asks import Steps
from companion.engine.army_list import ArmyList, Conversion
from companion.engine.board import R
from companion.engine.display import RosterColumn, WeaponColumn
from companion.engine.due import Due, usual_done, usual_due
from companion.engine.hooks import Gauge, Hooks
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Battle
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.schema import Topic

if TYPE_CHECKING:
    from companion.engine.attack import Attack
    from companion.engine.command import Command


class AftermathStep(Struct, frozen=True):
    """One step between battles. On screen each is offered in turn, and is one undo step."""

    key: str
    help: str
    run: Callable[[Table[Any], Battle], Steps]
    optional: bool = False  # a script's `finish` leaves it out unless `take=` names it
    applies: Callable[[Table[Any], Battle], bool] = lambda table, battle: True  # if not, it is never offered


class Game(Hooks[Table[R]], Generic[R]):
    """What a game declares, and the defaults of a plain one. `Hooks` says when each hook is called.

    It holds no state. Its rules help is `reference.toml`, in the folder of the module that defines it.

    The first frame reads none of `shooting`, `melee`, `commands` and `aftermath`. A game gives each as a plain
    attribute or, to start sooner, as a cached property that imports its code.
    """

    schema: type[R]
    keys: Mapping[str, str] = {}  # of its own commands, by name
    ruleset_commands: ClassVar[tuple[Command, ...]] = ()  # named by a player, so `do-NAME` where the name is taken
    roster_columns: ClassVar[tuple[RosterColumn, ...]] = ()  # the most useful first, here and below
    weapon_columns: ClassVar[tuple[WeaponColumn, ...]] = ()

    @property
    @abstractmethod
    def shooting(self) -> Attack[Any, Any]:
        """What `shoot` and `odds` run."""

    @property
    def melee(self) -> Attack[Any, Any] | None:
        """What `fight` runs. Without it there is no such command."""
        return None

    @property
    def commands(self) -> tuple[Command, ...]:
        """Its own. One with a shared command's name replaces that."""
        return ()

    @property
    def aftermath(self) -> tuple[AftermathStep, ...]:
        return ()

    @property
    def attacks(self) -> dict[str, Attack[Any, Any]]:
        """By the command that makes each."""
        return {"shoot": self.shooting} | ({"fight": self.melee} if self.melee else {})

    def actions(self, table: Table[R], fighter: Fighter) -> dict[str, int]:
        return table.rules.turn.actions

    def side_for(self, table: Table[R], profile: str, likely: str | None) -> str | None:
        """The side that the screen offers for a new fighter, given its own guess."""
        return likely

    def is_worth_offering(self, table: Table[R], fighter: Fighter, command: str) -> bool:
        """Whether the footer names a command that the turn allows, though it isn't due."""
        return True

    def reroll_payers(self, table: Table[R]) -> dict[str, str]:
        """By id, who can pay for the re-roll of one die, and how. The screen offers them once the die is picked."""
        return {}

    def due(self, table: Table[R]) -> list[Due]:
        """What is still to be done in this phase or activation, in order, with each fighter's likeliest deed first.

        The cursor, the footer, the key for the likely thing, the warning before `next` and `show` all read it. It is
        asked in a battle only, once after each command, and changes nothing. Work it out from the state, so that it
        follows undo: a test that is owed needs a `Tracker`, which its command clears. List only what would be allowed
        now, for any side, and leave out `next`: that is what an empty list means. Don't plan attacks or work out odds.
        """
        return usual_due(table)

    def done(self, table: Table[R], fighter: Fighter) -> list[str]:
        """What it has done in this turn, as a short word each, the latest last: `moved`, `fired`, `fought`.

        The roster gives these room before its columns, and leaves out a badge that says the same. It is asked in a
        battle only, for each fighter in view. The default reads `fighter.did`, which paying for a deed fills.
        """
        return usual_done(fighter)

    def topics(self, table: Table[R]) -> list[Topic]:
        """Rules help that comes from the ruleset, in place of a `reference.toml`."""
        return []

    def army_list_refusal(self, rules: R, army: ArmyList) -> str | None:
        """Why this game can't take the list, or None if it can. It is asked of other rulesets too, without a table."""
        return (
            f'This army list is for "{army.system[:60] or "another game"}", which can\'t be converted for '
            f"{rules.name}: import a CSV file instead."
        )

    def convert_army_list(self, table: Table[R], army: ArmyList) -> Conversion:
        return Conversion()

    def injure(self, table: Table[R], fighter: Fighter, amount: int) -> Steps:
        table.hurt(fighter, amount)
        self.reassess(table, fighter)
        return None

    def heal(self, table: Table[R], fighter: Fighter, amount: int) -> None:
        table.mend(fighter, amount)
        self.reassess(table, fighter)

    def vitals(self, table: Table[R], fighter: Fighter) -> tuple[int, ...]:
        return fighter.damage, fighter.shock, fighter.models, table.rules.stats(fighter).health

    def reassess(self, table: Table[R], fighter: Fighter) -> None:
        if fighter.damage >= table.rules.stats(fighter).health:
            table.put_out(fighter, "no health left")
        else:
            table.bring_back(fighter)

    def reload(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> Steps:
        raise InputError(f"Weapons don't need reloading in {table.rules.name}.")

    def health(self, table: Table[R], fighter: Fighter) -> Gauge:
        full = table.rules.stats(fighter).health
        if fighter.full_models > 1 and "models" in self.counters:
            return Gauge(fighter.models, fighter.full_models, "model")
        return Gauge(max(0, full - fighter.damage), full)

    def weapon_notes(self, table: Table[R], fighter: Fighter, weapon: WeaponState) -> list[str]:
        glossary = table.rules.glossary
        return [", ".join(map(glossary.label, glossary.of_weapon(table.rules.weapon(weapon).traits)))]


def game_at(table: Table[R]) -> Game[R]:
    """The table's game with its declarations. `table.game` knows only its hooks."""
    assert isinstance(table.game, Game)
    return table.game
