"""A planned shot or blow, as the dice and the odds read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.dice.amount import Amount
from companion.engine.attack import Order, Plan
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import IconDice
from companion.games.wrath_and_glory.impact import Impact
from companion.games.wrath_and_glory.schema import Weapon
from companion.model.fighter import Fighter

POINT = ""  # in place of a fighter's id: a point on the table


def dns_in_words(dns: list[int]) -> str:
    return "DN " + "/".join(map(str, dns if len(set(dns)) > 1 else dns[:1]))


class Backlash(NamedTuple):
    """What effects do to the attacker on a Complication."""

    mortal: Amount
    conditions: list[tuple[str, int, str]]  # each with its level, and the rule that gives it
    why: str


@dataclass(kw_only=True, eq=False, repr=False)
class AttackPlan(Plan):
    weapon: Weapon  # as loaded
    pool: IconDice
    dns: dict[str, int]  # by the id of each target or bystander
    goal: str  # "DN 3", or "DN 5/6" for several targets
    damage_words: str  # "10+1 ED against Res 8"
    impact_on: Callable[[Fighter | None, bool], Impact]  # by victim, and whether a 6 is Shifted
    backlash: Backlash
    reroll: bool  # the failures, for Wrath or Ruin
    missed: bool = False  # past long range
    empties: bool = False
    sprayed: int = 0  # further members of a Mob that a hit strikes
    blast: int = 0
    psychic: bool = False  # Perils take the place of a Complication
    flamer: bool = False
    sweeps: bool = False  # a Flamer's first spare 6 widens it
    bystanders: dict[str, list[Fighter]] = field(default_factory=dict)  # by target: whom a 1 may hit instead
    caught: list[Fighter] | None = None  # None where it is still to be asked, like the next
    dodgers: list[Fighter] | None = None
    second: "AttackPlan | None" = None  # with two weapons: the second one's, for the second target

    @property
    def final_pool(self) -> IconDice:
        """With every re-roll that is declared, for the odds."""
        return self.pool.with_failures_rerolled() if self.reroll else self.pool

    def dn(self, target: Fighter | None) -> int:
        return self.dns[target.id if target else POINT]

    def dns_for(self, targets: list[Fighter]) -> list[int]:
        return [self.dn(target) for target in targets] or [self.dn(None)]

    def may_shift(self, order: Order[Any], target: Fighter) -> bool:
        return len(order.targets) == 1 and not self.blast and not is_mob(target)

    def members_struck(self, spare_icons: int) -> int:
        """Of a Mob that the attack is aimed at, however few are left."""
        return (half_up(self.blast) if self.blast else 1 + spare_icons) + self.sprayed
