"""What a player can declare about a shot or a blow."""

from dataclasses import dataclass
from typing import Any

from companion.engine.attack import Order, option
from companion.engine.kinds import Flag, OneOf, Scope, Whole
from companion.engine.names import Fighters, ForSome, Some
from companion.engine.table import Table
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.schema import ROLL_FOR_IT, Rules, Weapon
from companion.games.wrath_and_glory.stances import BRACED
from companion.model.fighter import Fighter

AIM_DIE, AIM_SAFE = "die", "safe"


def too_big_to_dodge(rules: Rules, weapon: Weapon) -> bool:
    radius = weapon.rating("blast")
    return radius >= rules.numbers.undodgeable_blast or radius > rules.numbers.widest_dodge


def too_heavy(rules: Rules, fighter: Fighter, weapon: Weapon) -> bool:
    return rules.stats(fighter).strength < weapon.rating("heavy") and not fighter.has(BRACED)


def _complications(scope: Scope) -> list[str]:
    return [ROLL_FOR_IT, *scope.table.rules.every_complication]


def _cover_counts(table: Table[Rules], order: Order[Any]) -> bool:
    weapons = [as_loaded(table.rules, carried) for carried in order.weapons]
    return not any(weapon.ranged and (weapon.has("blast") or weapon.has("flamer")) for weapon in weapons)


def _can_aim(table: Table[Rules], order: Order[Any]) -> bool:
    return not order.attacker.engaged


def _brace_helps(table: Table[Rules], order: Order[Any]) -> bool:
    return any(too_heavy(table.rules, order.attacker, as_loaded(table.rules, each)) for each in order.weapons)


def _dodge_needs_the_gm(table: Table[Rules], order: Order[Any]) -> bool:
    """A smaller Blast asks who dodges once it has landed."""
    return too_big_to_dodge(table.rules, as_loaded(table.rules, order.weapon))


@dataclass(frozen=True)
class BlowOptions:
    cover: Some = option(ForSome(), "More Defence, for cover", Some(), key="c", when=_cover_counts)
    full_cover: Some = option(ForSome(), "Still more Defence, for full cover", Some(), key="f", when=_cover_counts)
    brace: bool = option(Flag(), "Brace first, using the Movement", False, key="k", when=_brace_helps)
    bonus: int = option(Whole(-99, 99), "Extra dice; -1 is one fewer", 0, key="b")
    dn: int = option(Whole(-99, 99), "Added to the DN; -1 lowers it", 0, key="n")
    shift: int | None = option(Whole(0, 999), "Shift at most this many spare 6s")
    determination: Some | None = option(ForSome(), "The target rolls Determination")
    complication: str | None = option(OneOf(_complications, "Complication"), "The GM's pick, if one comes up")


@dataclass(frozen=True)
class ShotOptions(BlowOptions):
    aim: str | None = option(
        OneOf((AIM_DIE, AIM_SAFE), "kind of Aim", alone=AIM_DIE),
        "For a die, or to fire safely into melee",
        key="i",
        when=_can_aim,
    )
    full_auto: bool = option(Flag(), "Salvo in extra dice, at one target", False)
    spray: bool = option(Flag(), "Salvo across several targets or a Mob", False)
    caught: list[Fighter] | None = option(Fighters(), "Who is under the Blast, or in line")
    dodge: list[Fighter] | None = option(
        Fighters(), "Who dodges, if the GM allows it", key="d", when=_dodge_needs_the_gm
    )
