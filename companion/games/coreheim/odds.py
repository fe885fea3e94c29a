"""The exact odds of a list of strikes, for one warrior."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from companion.dice.distribution import Distribution, binomial
from companion.engine.attack import Odds
from companion.engine.table import Table
from companion.games.coreheim.schema import D12, SIDES, Rules
from companion.games.coreheim.strikes import Strike
from companion.games.coreheim.warriors import is_down
from companion.games.coreheim.wounds import injury_dice, save_needed, wounds_left
from companion.model.fighter import Fighter
from companion.rulebook.schema import row_for

NOTHING = Distribution.certain(0)


class _Threat(NamedTuple):
    """One strike as its victim sees it."""

    hit: Fraction  # criticals included
    critical: Fraction
    critical_wounds: int
    wounding: Fraction
    unsaved: Fraction


def odds_against(table: Table[Rules], victim: Fighter, strikes: Iterable[Strike]) -> Odds:
    threats = Counter(_threat(table, victim, s) for s in strikes if any(each is victim for each in s.victims))
    wounds, untouched = NOTHING, Fraction(1)
    for threat, count in threats.items():
        wounds += _unsaved_wounds(threat, count)
        untouched *= (1 - threat.hit) ** count
    if is_down(victim):
        return Odds(1 - untouched, wounds.chance(bool), wounds)
    left = wounds_left(table, victim)
    fatal = frozenset(face for face in D12 if row_for(table.rules.injury.values(), face).result == "out")
    out = sum((chance * _put_out(injury_dice(count, left), fatal) for count, chance in wounds.items()), Fraction(0))
    return Odds(1 - untouched, out, wounds)


def _threat(table: Table[Rules], victim: Fighter, strike: Strike) -> _Threat:
    share = Fraction(1, len(strike.victims))
    twelve = 1 - Fraction(SIDES - 1, SIDES) ** strike.dice
    save = save_needed(table, victim, strike.ap)
    return _Threat(
        hit=share * strike.chance,
        critical=share * twelve * strike.can_be_critical,
        critical_wounds=table.rules.combat.critical_wounds,
        wounding=Fraction(SIDES + 1 - max(1, table.rules.settings.wound_roll), SIDES),
        unsaved=Fraction(1) if save is None else Fraction(save - 1, SIDES),
    )


@lru_cache(maxsize=1024)
def _unsaved_wounds(threat: _Threat, count: int) -> Distribution[int]:
    one = Distribution.mix(
        [
            (1 - threat.hit * threat.wounding, NOTHING),
            ((threat.hit - threat.critical) * threat.wounding, binomial(1, threat.unsaved)),
            (threat.critical * threat.wounding, binomial(threat.critical_wounds, threat.unsaved)),
        ]
    )
    return one.times(count)


@lru_cache(maxsize=1024)
def _put_out(dice: int, fatal: frozenset[int]) -> Fraction:
    return Distribution.die(SIDES).highest_of(dice).chance(fatal.__contains__) if dice else Fraction(0)
