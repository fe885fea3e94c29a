"""What a hit does to one victim. The dice and the odds both work it out here."""

from typing import NamedTuple

from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.games.wrath_and_glory.icons import IconDice, rerolled_faces
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.rulebook.acting import adjusted_number


class Blow(NamedTuple):
    """The numbers of one attack against one victim, with every effect worked in."""

    damage: int
    ed: IconDice
    ap: int
    resilience: int
    determination: int  # dice

    def to_beat(self, dodged: int = 0) -> int:
        return max(1, self.resilience + dodged + self.ap)


class Extra(NamedTuple):
    """What the Critical Hit table adds."""

    wounds: int = 0
    mortal: int = 0
    shock: int = 0


class Harm(NamedTuple):
    """What a hit comes to before Determination."""

    wounds: int = 0
    mortal: int = 0
    shock: int = 0

    def wounds_after(self, icons: int) -> int:
        """With these Icons of Determination."""
        return max(0, self.wounds - icons) + self.mortal


class Thresholds(NamedTuple):
    """What a hit does where it doesn't beat Resilience."""

    tie_shock: int
    critical_wounds: int


def harm_of(excess: int, critical: Extra | None, least: Thresholds) -> Harm:
    """`excess` is the damage over Resilience. `critical` is None unless the Critical Hit table is in play."""
    if excess > 0:
        extra = critical or Extra()
        return Harm(excess + extra.wounds, extra.mortal, extra.shock)
    if critical is not None:
        return Harm(least.critical_wounds)
    return Harm(shock=least.tie_shock if excess == 0 else 0)


def thresholds(rules: Rules) -> Thresholds:
    return Thresholds(rules.numbers.tie_shock, rules.numbers.critical_wounds)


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


def work_out_blow(rules: Rules, effects: Effects, weapon: Weapon, own: dict[str, list[Modifier]]) -> Blow:
    """`own` has the game's own modifiers, by point."""

    def number(point: str, base: int) -> int:
        return effects.number(point, base, own.get(point, ()))

    brutal = switched_on(effects, "brutal", "Brutal")
    scores = tuple(rules.numbers.brutal_icons if brutal else rules.numbers.icons)
    ed = IconDice(max(0, number("ed", weapon.ed)), scores, rerolled_faces(effects, "ed", scores))
    stats = rules.stats(effects.target) if effects.target else None
    return Blow(
        damage=max(0, number("damage", weapon.damage)),
        ed=ed,
        ap=min(0, number("ap", weapon.ap)),
        resilience=number("resilience", stats.guard.resilience if stats else 0),
        determination=max(0, number("determination", stats.toughness if stats else 0)),
    )
