"""An attack is planned, then rolled. The preview, the odds, the dice and the log all read the one plan."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from companion.asks import Procedure, follow
from companion.dice.distribution import Distribution
from companion.engine.command import Result
from companion.engine.effects import Effects
from companion.engine.kinds import Kind
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.schema import Weapon
from companion.text import count_of

OptionsT = TypeVar("OptionsT")
PlanT = TypeVar("PlanT", bound="Plan")
Relevance = Callable[["Table[Any]", "Order[Any]"], bool]


class Option(Struct, frozen=True):
    """One option of an attack, as the parser, the shot panel and help see it."""

    name: str
    kind: Kind
    help: str
    key: str  # its letter in the shot panel. One without a key is a mode, or is asked for when it arises
    # Options that share a key are kept in a menu behind it, and are drawn only once they are chosen.
    when: Relevance | None  # the panel shows it only where it can matter
    once: bool  # repeating the shot leaves it out


def option(
    kind: Kind, help: str, default: Any = None, *, key: str = "", when: Relevance | None = None, once: bool = False
) -> Any:
    """Declares a field of a game's options dataclass. The panel keeps `w` and `m` for the weapon and the mode."""
    return field(default=default, metadata={"option": (kind, help, key, when, once)})


def options_of(declared: type) -> list[Option]:
    return [Option(each.name.replace("_", "-"), *each.metadata["option"]) for each in dataclasses.fields(declared)]


# Here and in the games, dataclasses go without the methods that nothing calls: writing them delays the first frame.
@dataclass(frozen=True, eq=False, repr=False)
class Order(Generic[OptionsT]):
    """What the player declared."""

    attacker: Fighter
    targets: list[Fighter]  # as named, repeats included; none for a point on the table
    weapons: list[WeaponState]  # two when paired; none when unarmed
    distances: list[float]  # one for all targets, one each, or none while unmeasured
    options: OptionsT

    @property
    def target(self) -> Fighter | None:
        return self.targets[0] if self.targets else None

    @property
    def weapon(self) -> WeaponState:
        return self.weapons[0]

    def distance(self, place: int = 0) -> float | None:
        return self.distances[min(place, len(self.distances) - 1)] if self.distances else None


@dataclass(kw_only=True, eq=False, repr=False)
class Plan:
    """A game adds whatever its dice and odds need. Making a plan changes nothing."""

    needs: str  # the roll in a few words: "3 dice, 5 or less"
    modifiers: list[Modifier] = field(default_factory=list)  # all that led to `needs`, for showing
    refusals: list[str] = field(default_factory=list)  # each rule that forbids it; a forced plan must still work
    objections: list[str] = field(default_factory=list)  # refusals for the screen alone: see `Table.object_to`
    mode: str = ""  # for the headline: "Burst 2"
    measured: bool = False  # whether the distance matters. Without one, plan for no range effects
    distance_optional: bool = False  # only an effect needs it, so a script may leave it out
    # The crib: all that real dice will need, dice first, as "60 dice: hit 5+, wound 4+, save 3+". The panel shows it
    # in place of `needs`. Where the distance is measured later, give both numbers: 'hit 6+ (7+ past 12")'.
    chain: str = ""
    most: int | None = None  # the highest `result=` that the dice could give, so that typing it needs no Enter
    has_odds: bool = True  # False where the game leaves the dice to the table
    deed: str = ""  # its entry in [turn.deeds], where that isn't the attack's verb
    takes: dict[str, int] | None = None  # the actions that it uses, where they aren't the deed's


class Blow(Struct, frozen=True):
    """One weapon of an attack, and a fighter whom it reached."""

    victim: Fighter
    weapon: WeaponState | None


class Outcome(Struct):
    hits: int
    summary: str  # at a glance: "2 hits, 4 damage"
    attempts: int  # shots or blows
    expected_hits: float  # the mean of `hits`, for each side's luck
    extra: Result = {}
    struck: list[Fighter] | None = None  # who was hit, where that isn't simply the targets
    # Where several weapons attack, which of them did what. Left out, each counts as having done it all.
    hit_by: list[Blow] | None = None
    harmed_by: list[Blow] | None = None


def reported(table: Table[Any], order: Order[Any], harm: list[tuple[Fighter, int]], noun: str = "") -> Outcome:
    """The outcome of a `result=`, once it has been applied. It counts damage, or else a noun such as "wound"."""
    total, struck = sum(amount for _, amount in harm), [target for target, amount in harm if amount]
    counted = count_of(total, noun) if noun else f"{total} damage"
    summary = ", ".join([counted if total else "no harm", *table.losses(order.weapons)])
    return Outcome(len(struck), summary, 0, 0, struck=struck)


class Odds(Struct, frozen=True):
    """Exact, and for the first target."""

    hit: Fraction
    out: Fraction
    damage: Distribution[int]  # not capped at its health
    empty: Fraction = Fraction(0)

    @property
    def harm(self) -> Fraction:
        return self.damage.chance(lambda damage: damage > 0)


class NoOdds(InputError):
    """The ruleset leaves the dice of this attack to the table."""


class Mode(NamedTuple):
    """One way to fire a weapon, and the option words that choose it."""

    label: str
    words: dict[str, str]


class Attack(Generic[OptionsT, PlanT]):
    """A game's shooting, or its close combat.

    The shared command sees to the turn, its cost, fighters who are out, weapons that aren't ready, asking for the
    distance, the headline and the modifiers in the log.
    """

    options: type[OptionsT]
    ranged: ClassVar[bool] = True
    answers_odds: ClassVar[bool] = False  # for close combat: `odds` takes its weapons too
    many_targets: ClassVar[bool] = False
    one_distance: ClassVar[bool] = False  # several targets share it
    pairs_weapons: ClassVar[bool] = False
    declared_before_measuring: ClassVar[bool] = False  # a script that gives no distance is then in range
    result_question: ClassVar[str] = "How much damage got through"  # what `result=` counts; " to NAME?" is added

    def plan(self, table: Table[Any], order: Order[OptionsT]) -> PlanT:
        """Raises InputError only where no plan is possible, such as a mode that the weapon doesn't have."""
        raise NotImplementedError

    def resolve(self, table: Table[Any], order: Order[OptionsT], plan: PlanT) -> Procedure[Outcome]:
        raise NotImplementedError

    def apply_result(
        self, table: Table[Any], order: Order[OptionsT], plan: PlanT, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        """`result=N`, in place of `resolve`: the table rolled it all, and this much got through to each target.

        `harm` has each named target once, even with 0, and is empty for a point on the table. The refusals and the
        action have been seen to, and effects' marks follow, but the distance may be unknown. Do all else that `resolve`
        does: spend ammunition, record who has fired, engage, and apply the harm with the injury rules, which may roll.
        Ask what the dice would have told, such as whether the gun ran dry, only where it could have happened, and with
        a default that leaves things as they were. No luck is tallied, so `attempts` and `expected_hits` are not read.
        """
        for target, amount in harm:
            if not self.ranged and target.in_play and order.attacker.in_play:
                table.engage(order.attacker, target)
            if amount:
                yield from follow(table.game.injure(table, target, amount))
        return reported(table, order, harm)

    def odds(self, table: Table[Any], order: Order[OptionsT], plan: PlanT) -> Odds:
        raise NotImplementedError

    def facts(self, table: Table[Any], order: Order[OptionsT], target: Fighter | None) -> dict[str, object]:
        """The value of each of the vocabulary's `facts` for this target. One that is left out is 0."""
        return {}

    def weapon_rules(self, table: Table[Any], carried: WeaponState) -> Weapon:
        """The weapon as it is used now, where ammunition or the like changes it."""
        weapon: Weapon = table.rules.weapon(carried)
        return weapon

    def effects(
        self, table: Table[Any], order: Order[OptionsT], target: Fighter | None, carried: WeaponState | None
    ) -> Effects:
        """The effects at work when this weapon is used on this target, who need not be one that was named."""
        place = next((place for place, each in enumerate(order.targets) if each is target), 0)
        facts = {
            "distance": order.distance(place) if self.ranged else 0,
            "ranged": self.ranged,
            "melee": not self.ranged,
            "round": table.state.turn.round if table.state.turn else 0,
            **self.facts(table, order, target),
        }
        weapon = self.weapon_rules(table, carried) if carried else None
        return Effects(table.rules, order.attacker, target, carried, facts, weapon)

    def spend(self, table: Table[Any], attacker: Fighter, carried: WeaponState, why: str) -> None:
        """After an attack with a weapon that an effect spends. `why` is that effect's rule."""
        table.set_weapon(attacker, carried, "spent", why)

    def modes(self, table: Table[Any], order: Order[OptionsT]) -> list[Mode]:
        """The ways to make this attack, whose odds stand side by side. The first is what a script gets."""
        return []

    def aims_at_points(self, table: Table[Any], weapon: WeaponState) -> bool:
        """Whether the target may be `-`."""
        return False

    def offers_pair(self, table: Table[Any], fighter: Fighter) -> bool:
        """Whether the panel offers this fighter a second weapon."""
        return self.pairs_weapons

    def default_weapons(self, table: Table[Any], fighter: Fighter) -> list[WeaponState]:
        """What is meant where no weapon is named."""
        return self.usable(table, fighter)[:1]

    def weapons_in_a_script(self, table: Table[Any], fighter: Fighter) -> list[WeaponState]:
        """The same for a script, whose default can't change from one release to the next."""
        return self.default_weapons(table, fighter)

    def usable(self, table: Table[Any], fighter: Fighter) -> list[WeaponState]:
        """The weapons for this attack, with the one that is meant by default first."""
        fitting = [weapon for weapon in fighter.weapons if table.rules.weapon(weapon).ranged == self.ranged]
        return sorted(fitting, key=lambda weapon: weapon.state != "ready")
