"""What a player can declare about a shot or a blow. The rarer options share the key `o`."""

from dataclasses import dataclass
from typing import Any

from companion.engine.attack import Order, Relevance, option
from companion.engine.kinds import Flag, Kind, OneOf, Scope, Whole
from companion.engine.names import Fighters, ForSome, Some
from companion.engine.table import Table
from companion.games.wrath_and_glory import glory
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.icons import PSYCHIC_MODE
from companion.games.wrath_and_glory.schema import ROLL_FOR_IT, Rules, Weapon
from companion.games.wrath_and_glory.stances import BRACED, FREE_BLOW
from companion.model.fighter import Fighter
from companion.rulebook.effects import Source

AIM_DIE, AIM_SAFE = "die", "safe"


def too_big_to_dodge(rules: Rules, weapon: Weapon) -> bool:
    radius = weapon.rating("blast")
    return radius >= rules.numbers.undodgeable_blast or radius > rules.numbers.widest_dodge


def _read_by(sources: list[Source], name: str) -> bool:
    expressions = (each for source in sources for effect in source.effects for _, each in effect.expressions())
    return any(name in expression.names for expression in expressions)


def can_supercharge(table: Table[Rules], order: Order[Any]) -> bool:
    traits = (trait for each in order.weapons for trait in as_loaded(table.rules, each).traits)
    return _read_by(table.rules.glossary.of_weapon(traits), "supercharge")


def can_react(table: Table[Rules], order: Order[Any]) -> bool:
    return any(_read_by(table.rules.sources(target), "reaction") for target in order.targets)


def can_dual_wield(rules: Rules, fighter: Fighter) -> bool:
    return _read_by(rules.sources(fighter), "two_weapons")


def _complications(scope: Scope) -> list[str]:
    return [ROLL_FOR_IT, *scope.table.rules.every_complication]


def _with_trait(trait: str) -> Relevance:
    return lambda table, order: any(as_loaded(table.rules, each).has(trait) for each in order.weapons)


def _is_power(table: Table[Rules], order: Order[Any]) -> bool:
    return table.rules.is_power(as_loaded(table.rules, order.weapon))


def _cover_counts(table: Table[Rules], order: Order[Any]) -> bool:
    weapons = [as_loaded(table.rules, carried) for carried in order.weapons]
    return not any(weapon.ranged and (weapon.has("blast") or weapon.has("flamer")) for weapon in weapons)


def _is_free(table: Table[Rules], order: Order[Any]) -> bool:
    return not order.attacker.engaged and not order.attacker.fights_on


def _can_aim(table: Table[Rules], order: Order[Any]) -> bool:
    return _is_free(table, order) and not _is_power(table, order)


def _is_not_dying(table: Table[Rules], order: Order[Any]) -> bool:
    return not order.attacker.fights_on


def _brace_helps(table: Table[Rules], order: Order[Any]) -> bool:
    heaviest = max((as_loaded(table.rules, each).rating("heavy") for each in order.weapons), default=0)
    return heaviest > 0 and table.rules.stats(order.attacker).strength < heaviest and not order.attacker.has(BRACED)


def _dodge_needs_the_gm(table: Table[Rules], order: Order[Any]) -> bool:
    """A smaller Blast asks who dodges once it has landed."""
    return too_big_to_dodge(table.rules, as_loaded(table.rules, order.weapon))


def _has_wrath(table: Table[Rules], order: Order[Any]) -> bool:
    return not glory.is_threat(order.attacker) and glory.points_left(table, order.attacker) > 0


def _has_ruin(table: Table[Rules], order: Order[Any]) -> bool:
    return glory.is_threat(order.attacker) and glory.points_left(table, order.attacker) > 0


def _has_glory(table: Table[Rules], order: Order[Any]) -> bool:
    return glory.glory_for(table, order.attacker) > 0


def _owed_a_blow(table: Table[Rules], order: Order[Any]) -> bool:
    return table.in_battle and (bool(FREE_BLOW.get(order.attacker)) or not table.turn.is_acting(order.attacker))


def _rare(kind: Kind, help: str, default: Any, when: Relevance | None = None, once: bool = False) -> Any:
    return option(kind, help, default, key="o", when=when, once=once)


@dataclass(frozen=True, eq=False, repr=False)
class AttackOptions:
    cover: Some = option(ForSome(), "More Defence, for cover", Some(), key="c", when=_cover_counts)
    full_cover: Some = option(ForSome(), "Still more Defence, for full cover", Some(), key="f", when=_cover_counts)
    brace: bool = option(Flag(), "Brace first, using the Movement", False, key="k", when=_brace_helps)
    bonus: int = option(Whole(-99, 99), "Extra dice; -1 is one fewer", 0, key="b")
    dn: int = option(Whole(-99, 99), "Added to the DN; -1 lowers it", 0, key="n")
    reaction: bool = option(Flag(), "The target reacts, for a Movement", False, key="e", when=can_react, once=True)
    called: int = _rare(Whole(0, 3), "A Called Shot: 1 limb, 2 head or 3 joint, in both DN and ED", 0)
    ed: int = _rare(Whole(-99, 99), "Extra ED; -1 is one fewer", 0)
    wrath: bool = _rare(Flag(), "Re-roll the failures, for 1 Wrath", False, _has_wrath, once=True)
    ruin: bool = _rare(Flag(), "Re-roll the failures, for 1 Ruin", False, _has_ruin, once=True)
    glory: int = _rare(Whole(0, 99), "Glory to spend on dice", 0, _has_glory, once=True)
    glory_damage: int = _rare(Whole(0, 99), "Glory to spend on damage, if it hits", 0, _has_glory, once=True)
    surprise: bool = _rare(Flag(), "The target is unaware: more dice and ED", False, once=True)
    dark: int = _rare(Whole(0, 4), "Poor light, from 1 to 4", 0)
    through: int = _rare(Whole(0, 99), "Through cover, which adds 1, 2, 4, 8 or 16 to Resilience", 0)
    disarm: bool = _rare(Flag(), "No damage, but the target may drop its weapon", False, once=True)
    shift: int | None = _rare(Whole(0, 999), "Shift at most this many spare 6s", None, once=True)
    glory_critical: int | None = option(Whole(0, 99), "Glory to spend on a Critical Hit, if one comes up", once=True)
    shift_glory: bool | None = option(Flag(), "Shift one spare 6 for Glory")
    determination: Some | None = option(ForSome(), "The target rolls Determination")
    complication: str | None = option(OneOf(_complications, "Complication"), "The GM's pick, if one comes up")

    @property
    def reroll(self) -> bool:
        return self.wrath or self.ruin


@dataclass(frozen=True, eq=False, repr=False)
class BlowOptions(AttackOptions):
    charge: bool = option(Flag(), "Charge: the whole turn, for a die", False, key="h", when=_is_free, once=True)
    all_out: bool = option(Flag(), "All-Out: more dice, and less Defence", False, key="a", when=_is_not_dying)
    reflexive: bool = _rare(Flag(), "The free blow at one who leaves its melee", False, _owed_a_blow, once=True)


@dataclass(frozen=True, eq=False, repr=False)
class ShotOptions(AttackOptions):
    aim: str | None = option(
        OneOf((AIM_DIE, AIM_SAFE), "kind of Aim", alone=AIM_DIE),
        "For a die, or to fire safely into melee",
        key="i",
        when=_can_aim,
    )
    supercharge: bool = option(Flag(), "More ED, at a risk", False, key="p", when=can_supercharge)
    mode: str | None = option(PSYCHIC_MODE, "More Wrath dice", key="u", when=_is_power)
    sprint: bool = _rare(Flag(), "Fire in a Sprint, which takes the whole turn", False, _with_trait("assault"), True)
    sweep: bool = _rare(Flag(), "Shift a 6 to sweep an arc", False, _with_trait("flamer"))
    full_auto: bool = option(Flag(), "Salvo in extra dice, at one target", False)
    spray: bool = option(Flag(), "Salvo across several targets or a Mob", False)
    caught: list[Fighter] | None = option(Fighters(), "Who is under the Blast, or in line")
    dodge: list[Fighter] | None = option(
        Fighters(), "Who dodges, if the GM allows it", key="d", when=_dodge_needs_the_gm
    )
