"""The odds for one warrior. The sequence gives its unsaved wounds, and the injury dice follow from their number."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

from companion.dice.amount import ONE
from companion.dice.distribution import Work
from companion.dice.pool import CheckResult, Pool
from companion.engine.attack import Odds
from companion.engine.sequence import Branch, Hit, Wound
from companion.engine.sequence_odds import Volley, chance_of_any, damage_dealt
from companion.engine.table import Table
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strikes import Strike, Wounding, grafted
from companion.games.coreheim.warriors import is_down
from companion.games.coreheim.wounds import InjuryDie, injury_dice, wounds_left
from companion.model.fighter import Fighter

_LANDS = "lands"


def odds_against(table: Table[Rules], victim: Fighter, strikes: Iterable[Strike]) -> Odds:
    runs = [
        (Volley.of(len(list(run)), _tree(strike, harm)), harm.injury)
        for strike, run in groupby(strikes)
        if (harm := strike.harm_to(victim))
    ]
    volleys = [volley for volley, _ in runs]
    if is_down(victim):
        out = damage_dealt([volley for volley, injury in runs if injury.can_put_out]).chance(bool)
    else:
        out = _chance_of_out(table.rules, runs, wounds_left(table, victim))
    return Odds(chance_of_any(volleys, _LANDS), out, damage_dealt(volleys))


def _tree(strike: Strike, harm: Wounding) -> Hit | Wound:
    """The whole of a strike as one victim sees it. Whether a hit lands on that victim is a step of its own."""
    sides = len(strike.victims)
    others = frozenset(CheckResult(face, False) for face in range(1, sides))

    def landing(tags: frozenset[str]) -> tuple[int, Hit]:
        here = frozenset({CheckResult(sides, True)}), Branch(((ONE, harm.whole(tags)),))
        return 1, Hit(_LANDS, Pool(sides, sides), (here, (others, Branch())) if others else (here,))

    return grafted(strike.to_hit, landing)


def _chance_of_out(rules: Rules, runs: list[tuple[Volley, InjuryDie]], left: int) -> Fraction:
    """Each weapon's wounds roll their own injury dice, so they are taken in order."""
    work = Work()
    standing = {0: Fraction(1)}  # the chance of having taken this many wounds, and not being out
    for volley, injury in runs:
        survives, wounds = 1 - injury.chance_of_out(rules), damage_dealt([volley])
        # The chance of surviving n injury dice has n times the digits of one.
        bits = wounds.total.bit_length() + max(wounds.weights) * survives.denominator.bit_length()
        work.spend(len(standing) * len(wounds.weights), *[bits] * 2)
        following: dict[int, Fraction] = {}
        for taken, chance in standing.items():
            for more, share in wounds.items():
                dice = injury_dice(taken + more, left) - injury_dice(taken, left)
                total = min(left, taken + more)
                following[total] = following.get(total, Fraction(0)) + chance * share * survives**dice
        standing = following
    return 1 - sum(standing.values(), Fraction(0))
