"""One weapon's checks in a shot or a fight: what they need, what they do to the target, and their odds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from companion.dice.distribution import Distribution, binomial
from companion.dice.pool import Keep, Pool
from companion.engine.attack import Mode, Odds, Order, option
from companion.engine.attack_effects import with_marking_faces
from companion.engine.effects import Effects
from companion.engine.kinds import Flag, ListOf, Whole
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.flesh_wound.capacity import chance_of_running_dry
from companion.games.flesh_wound.checks import d10
from companion.games.flesh_wound.harm import HitDamage, harm_of, health_left
from companion.games.flesh_wound.schema import MOST_CHECKS, Rules, Weapon
from companion.model.fighter import Fighter
from companion.text import count_of, listing


@dataclass(frozen=True, eq=False, repr=False)
class CheckOptions:
    advantage: bool = option(Flag(), "Advantage: the better of two dice", False, key="a")
    disadvantage: bool = option(Flag(), "Disadvantage: the worse of two dice", False, key="d")
    mod: int = option(Whole(-20, 20), "A modifier, such as -1 for cover", 0, key="o")
    rof: list[int] | None = option(ListOf(Whole(1, MOST_CHECKS)), "The Rate of Fire; for a pair, one each")

    def modifiers(self) -> list[Modifier]:
        return [Modifier(self.mod, "from the players")] if self.mod else []


class Aim(NamedTuple):
    """Where a check is aimed, and what bears on it there."""

    target: Fighter | None  # None for a point on the table
    effects: Effects  # they name the attacker, the carried weapon and whoever the harm is worked out for
    modifiers: list[Modifier]


class Check(NamedTuple):
    aim: Aim
    pool: Pool
    harm: HitDamage


@dataclass(frozen=True)
class Salvo:
    weapon: Weapon
    first: Check  # all are alike, unless a blast's shots have points of their own
    checks: list[Check]
    capacity: int | None  # None where these dice can't empty it

    @property
    def rate(self) -> int:
        return len(self.checks)

    @property
    def pools(self) -> tuple[Pool, ...]:
        return tuple(check.pool for check in self.checks)

    @property
    def _wanted(self) -> str:
        alike = len(set(self.pools)) < 2
        return str(self.first.pool) if alike else " then ".join(map(str, self.pools))

    @property
    def needs(self) -> str:
        return f"{count_of(self.rate, 'check')} at {self._wanted}"

    @property
    def chain(self) -> str:
        """All that real dice will need."""
        dice, harm = sum(pool.dice_each for pool in self.pools), self.first.harm
        parts = [f"{dice} {'die' if dice == 1 else 'dice'}: {self._wanted}"]
        if self.weapon.type == "template":
            parts = [f"{parts[0]} adds a template"]
        if harm.damage.dice:
            parts.append(f"{harm.damage} damage a hit" + (f" less {harm.armour}" if harm.armour else ""))
        else:
            parts.append(f"{harm.most} damage a hit")
        if self.capacity:
            parts.append(f"dry on {self.capacity} equal" if self.capacity > 1 else "always runs dry")
        return ", ".join(parts)

    @property
    def most_damage(self) -> int:
        most = max((check.harm.most for check in self.checks), default=0)
        return most if self.weapon.type == "template" else most * self.rate

    @property
    def expected_hits(self) -> Fraction:
        return sum((pool.chance * count for pool, count in Counter(self.pools).items()), Fraction(0))


def plan_salvo(
    rules: Rules, weapon: Weapon, aims: list[Aim], *, rate: int, skill: int, advantage: bool, disadvantage: bool
) -> Salvo:
    """There is an aim for each check, and the last serves for any that are left."""
    effects = aims[0].effects
    rate = max(0, min(MOST_CHECKS, effects.number("attacks", rate)))
    keep: Keep = ""
    if advantage and disadvantage:
        effects.note("advantage and disadvantage cancel")
    elif advantage or disadvantage:
        keep = "best" if advantage else "worst"

    def check_at(aim: Aim) -> Check:
        pool = with_marking_faces(aim.effects, aim.effects.pool("hit", d10(rules, skill, keep), aim.modifiers))
        return Check(aim, pool, harm_of(rules, aim.effects, weapon.damage))

    aimed = [check_at(aim) for aim in aims[: max(1, rate)]]
    checks = [aimed[min(place, len(aimed) - 1)] for place in range(rate)]
    capacity = None
    if weapon.capacity and weapon.ranged:
        capacity = max(1, effects.number("capacity", weapon.capacity))
        if capacity > sum(check.pool.dice_each for check in checks):
            capacity = None
    return Salvo(weapon, aimed[0], checks, capacity)


def odds_of(table: Table[Rules], salvos: Sequence[Salvo]) -> Odds:
    """For the first target, and so for the checks that are aimed at it."""
    first = salvos[0].first.aim
    target, damage, all_miss = first.effects.target, Distribution.certain(0), Fraction(1)
    for salvo in salvos:
        alike = Counter((check.pool, check.harm) for check in salvo.checks if check.aim.effects.target is target)
        for (pool, harm), count in alike.items():
            hits = Distribution.certain(1) if salvo.weapon.type == "template" else binomial(count, pool.chance)
            all_miss *= hits.chance(lambda count: count == 0)
            if target:
                damage += hits.then(harm.dealt().times)
    dry = [chance_of_running_dry(each.pools, each.capacity) for each in salvos if each.capacity]
    left = max(1, health_left(table, target)) if target else 1
    out = damage.chance(lambda dealt: dealt >= left)
    return Odds(1 - all_miss, out, damage, 1 - prod((1 - chance for chance in dry), start=Fraction(1)))


def rate_modes(table: Table[Rules], order: Order[Any]) -> list[Mode]:
    every = product(*(table.rules.weapon(weapon).rates for weapon in order.weapons)) if order.weapons else ()
    return [Mode("RoF " + "+".join(map(str, rates)), {"rof": ",".join(map(str, rates))}) for rates in every]


def chosen_rates(table: Table[Rules], order: Order[Any]) -> list[int]:
    weapons = [table.rules.weapon(carried) for carried in order.weapons]
    wanted: list[int] | None = order.options.rof
    if not wanted:
        return [weapon.rates[0] for weapon in weapons]
    if len(wanted) > len(weapons):
        raise InputError("rof takes one Rate of Fire for each weapon that is used.")
    if len(wanted) < len(weapons) and any(wanted[0] in weapon.rates for weapon in weapons):
        return [wanted[0] if wanted[0] in weapon.rates else weapon.rates[0] for weapon in weapons]
    for carried, weapon, rate in zip(order.weapons, weapons, wanted, strict=False):
        if rate not in weapon.rates:
            listed = listing(map(str, weapon.rates), "or")
            raise InputError(f"{table.weapon_of(order.attacker, carried)} has Rate of Fire {listed}, not {rate}.")
    return wanted
