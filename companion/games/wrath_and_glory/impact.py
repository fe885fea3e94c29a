"""What a hit does to one victim. The dice and the odds both work it out here."""

from typing import NamedTuple

from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.games.wrath_and_glory.icons import IconDice, rerolled_faces
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.rulebook.acting import adjusted_number


class CriticalExtra(NamedTuple):
    """What the Critical Hit table adds."""

    wounds: int = 0
    mortal: int = 0
    shock: int = 0

    def plus(self, other: "CriticalExtra") -> "CriticalExtra":
        return CriticalExtra(self.wounds + other.wounds, self.mortal + other.mortal, self.shock + other.shock)


class RawHarm(NamedTuple):
    """What a hit comes to before Determination."""

    wounds: int = 0
    mortal: int = 0
    shock: int = 0


class Suffered(NamedTuple):
    """What a hit comes to in the end."""

    wounds: int
    shock: int
    turned: int  # the Wounds that Determination made Shock
    agony: int  # the Shock that came with the Wounds


class Impact(NamedTuple):
    """The numbers of one attack against one victim, with every effect worked in."""

    damage: int
    ed: IconDice
    ap: int
    resilience: int
    determination: int  # dice
    undetermined: bool  # effects have taken all those dice away. A script may still roll them
    stops_mortal: bool
    shock_per_wound: int
    mortal_shock: bool

    def to_beat(self, dodged: int = 0) -> int:
        return max(1, self.resilience + dodged + self.ap)

    def stoppable(self, harm: RawHarm) -> int:
        return harm.wounds + harm.mortal if self.stops_mortal else harm.wounds

    def taken(self, harm: RawHarm, determination_icons: int) -> Suffered:
        turned = min(self.stoppable(harm), determination_icons)
        wounds = harm.wounds + harm.mortal - turned
        agony = wounds * self.shock_per_wound
        if self.mortal_shock:
            return Suffered(wounds + harm.shock + agony, turned, turned, agony)
        return Suffered(wounds, harm.shock + agony + turned, turned, agony)


class LeastHarm(NamedTuple):
    """What a hit does where it doesn't beat Resilience."""

    tie_shock: int
    critical_wounds: int


def harm_of(excess: int, critical: CriticalExtra | None, least: LeastHarm) -> RawHarm:
    """`excess` is the damage over Resilience. `critical` is None unless the Critical Hit table is in play."""
    if excess > 0:
        extra = critical or CriticalExtra()
        return RawHarm(excess + extra.wounds, extra.mortal, extra.shock)
    if critical is not None:
        return RawHarm(least.critical_wounds)
    return RawHarm(shock=least.tie_shock if excess == 0 else 0)


def least_harm(rules: Rules) -> LeastHarm:
    return LeastHarm(rules.numbers.tie_shock, rules.numbers.critical_wounds)


def switched_on(effects: Effects, point: str, words: str) -> bool:
    """Whether an effect sets this point to 1. `words` says what that means, under the effect's name."""
    acting = [each for each in effects.at(point) if each.effect.set]
    if adjusted_number(0, acting) <= 0:
        return False
    for each in acting:
        if each.source.key == point:
            effects.note(each.source.name)
        else:
            effects.note_effect(each, words)
    return True


def work_out_impact(rules: Rules, effects: Effects, weapon: Weapon, own: dict[str, list[Modifier]]) -> Impact:
    """`own` has the game's own modifiers, by point."""

    def number(point: str, base: int) -> int:
        return effects.number(point, base, own.get(point, ()))

    brutal = switched_on(effects, "brutal", "Brutal")
    by_face, raised = rules.numbers.brutal_icons if brutal else rules.numbers.icons, number("ed-face", 0)
    scores = tuple(by_face[max(0, min(place + raised, SIDES - 1))] for place in range(SIDES))
    ed = IconDice(max(0, number("ed", weapon.ed)), scores, rerolled_faces(effects, "ed", scores))
    stats = rules.stats(effects.target) if effects.target else None
    own_dice = (stats.determination or 0) if stats else 0
    dice = max(0, number("determination", own_dice))
    return Impact(
        damage=max(0, number("damage", weapon.damage)),
        ed=ed,
        ap=min(0, number("ap", weapon.ap)),
        resilience=number("resilience", stats.guard.resilience if stats else 0),
        determination=dice or own_dice,
        undetermined=dice == 0 < own_dice,
        stops_mortal=switched_on(effects, "stop-mortal", "Determination stops Mortal Wounds"),
        shock_per_wound=max(0, number("shock", 0)),
        mortal_shock=switched_on(effects, "mortal-shock", "Shock is Mortal Wounds"),
    )
