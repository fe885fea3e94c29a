"""A whole game in one file, which no shared code knows about: throw a d6 at or over your Aim to hit."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from companion.asks import roll_one
from companion.dice.distribution import Distribution
from companion.engine.attack import Attack, Odds, Outcome, Plan, option
from companion.engine.command import FIGHTER, command
from companion.engine.display import WeaponColumn, stat_column
from companion.engine.game import Game
from companion.engine.kinds import Flag
from companion.engine.modifier import Modifier, total
from companion.model.log import Die
from companion.rulebook import schema


class Stats(schema.Stats, kw_only=True):
    aim: Annotated[int, schema.whole(1, 6, "The roll to hit")]
    health: Annotated[int, schema.whole(1, 99, "Hits that it can take")]


class Weapon(schema.Weapon, kw_only=True):
    sting: Annotated[int, schema.whole(0, 9, "Damage of a hit")]

    @property
    def ranged(self):
        return True


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("shoot", "duck")


@dataclass(frozen=True)
class Options:
    wind: bool = option(Flag(), "A crosswind", False, key="c")


@dataclass(kw_only=True)
class ThrowPlan(Plan):
    least: int
    sting: int

    @property
    def chance(self):
        return Fraction(sum(face >= self.least for face in range(1, 7)), 6)


class Throw(Attack):
    options = Options

    def plan(self, table, order):
        modifiers = [Modifier(-1, "wind")] * order.options.wind + [Modifier(-2, "ducking")] * order.target.has(
            "ducking"
        )
        least = table.rules.stats(order.attacker).aim - total(modifiers)
        return ThrowPlan(
            needs=f"{least} or more", modifiers=modifiers, least=least, sting=table.rules.weapon(order.weapon).sting
        )

    def resolve(self, table, order, plan):
        face = yield from roll_one(6, "to hit", order.attacker, needs=plan.needs)
        hit = face >= plan.least
        table.log.dice("Throw", [Die(face, "pass" if hit else "fail")])
        table.game.injure(table, order.target, plan.sting if hit else 0)
        return Outcome(int(hit), "ouch" if hit else "miss", 1, float(plan.chance))

    def odds(self, table, order, plan):
        damage = Distribution.chance_of(plan.chance).map(lambda hit: hit * plan.sting)
        return Odds(
            plan.chance, damage.chance(lambda dealt: dealt >= table.game.health(table, order.target).left), damage
        )


@command("duck", "Be harder to hit for a turn", FIGHTER)
def duck(table, fighter):
    table.log.title(f"{fighter.name} ducks")
    yield from table.act(fighter, "duck")
    table.mark(fighter, "ducking", rounds=2)


class PebbleToss(Game):
    schema = Rules
    shooting = Throw()
    commands = (duck,)
    keys = {"duck": "z"}
    roster_columns = (stat_column("Aim", "aim", "+"),)
    weapon_columns = (WeaponColumn("Sting", lambda table, _, weapon: table.rules.weapon(weapon).sting),)


GAME = PebbleToss()
