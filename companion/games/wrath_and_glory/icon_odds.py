"""Exact odds for a pool of Icon dice."""

from collections import Counter
from functools import lru_cache
from math import comb
from typing import NamedTuple

from companion.dice.distribution import Distribution, Work
from companion.games.wrath_and_glory.icons import COMPLICATION_FACE, IconDice, Scores, spare_sixes
from companion.games.wrath_and_glory.vocabulary import SIDES


class IconResult(NamedTuple):
    """One way that a test can turn out."""

    passed: bool
    complicated: bool = False
    critical: bool = False
    spare: int = 0  # Icons above the DN or, where 6s can be Shifted, those 6s


class _WrathDice(NamedTuple):
    icons: int = 0
    sixes: int = 0
    complicated: bool = False


def face_odds(rerolled: frozenset[int]) -> Distribution[int]:
    """One die, after its re-roll."""
    kept = Counter({face: SIDES for face in range(1, SIDES + 1) if face not in rerolled})
    return Distribution(kept + Counter(dict.fromkeys(range(1, SIDES + 1), len(rerolled))))


@lru_cache(maxsize=512)
def icon_odds(pool: IconDice) -> Distribution[int]:
    plain = face_odds(pool.rerolled).map(lambda face: pool.scores[face - 1]).times(pool.size - pool.wrath_dice)
    return plain + _wrath_odds(pool).map(lambda wrath: wrath.icons) if pool.wrath_dice else plain


def _wrath_odds(pool: IconDice) -> Distribution[_WrathDice]:
    def with_face(wrath: _WrathDice, face: int) -> _WrathDice:
        sixes = wrath.sixes + 1 if face == SIDES else wrath.sixes
        return _WrathDice(wrath.icons + pool.scores[face - 1], sixes, wrath.complicated or face == COMPLICATION_FACE)

    die, odds = face_odds(pool.rerolled - {COMPLICATION_FACE}), Distribution.certain(_WrathDice())
    for _ in range(pool.wrath_dice):
        odds = odds.combine(die, with_face)
    return odds


@lru_cache(maxsize=64)
def _icons_and_sixes(count: int, scores: Scores, rerolled: frozenset[int]) -> Distribution[tuple[int, int]]:
    Work().spend(count * count * max(scores), 3 * count, count)
    die = face_odds(rerolled)
    six = die.weights[SIDES]
    lower: Counter[int] = Counter()
    for face in range(1, SIDES):
        lower[scores[face - 1]] += die.weights[face]
    weights = {}
    for sixes in range(count + 1):
        others = Distribution(lower).times(count - sixes)
        ways = comb(count, sixes) * six**sixes * (die.total - six) ** (count - sixes) // others.total
        for icons, weight in others.weights.items():
            weights[icons + sixes * scores[-1], sixes] = ways * weight
    return Distribution(weights)


@lru_cache(maxsize=256)
def icon_results(pool: IconDice, dn: int, shifts: bool) -> Distribution[IconResult]:
    """Every way that a pool can turn out against a DN. With `shifts`, what is spare is counted in 6s."""
    count = pool.size - pool.wrath_dice
    if shifts:
        others = _icons_and_sixes(count, pool.scores, pool.rerolled)
    else:
        others = icon_odds(IconDice(count, pool.scores, pool.rerolled)).map(lambda icons: (icons, 0))
    wrath_dice = _wrath_odds(pool)
    Work().spend_on_pairs(wrath_dice, others)
    found: Counter[tuple[bool, bool, bool, int]] = Counter()
    for wrath, share in wrath_dice.weights.items():
        critical = 0 < wrath.sixes == pool.wrath_dice
        for (icons, sixes), weight in others.weights.items():
            spare = icons + wrath.icons - dn
            if spare < 0:
                found[False, wrath.complicated, False, 0] += share * weight
                continue
            if shifts:
                spare = spare_sixes(sixes + wrath.sixes, spare, pool.scores)
            found[True, wrath.complicated, critical, spare] += share * weight
    return Distribution({IconResult(*result): weight for result, weight in found.items()})
