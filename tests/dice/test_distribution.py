from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import comb, prod

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import limits
from companion.dice.distribution import Distribution, binomial
from companion.errors import InputError

D6 = Distribution.die(6)
seeded = settings(derandomize=True, deadline=None, max_examples=40)
small_weights = st.dictionaries(st.integers(-6, 9), st.integers(1, 9), min_size=1, max_size=4)


def every_roll(dice: list[dict[int, int]], result: Callable[[tuple[int, ...]], int]) -> dict[int, Fraction]:
    ways: Counter[int] = Counter()
    for faces in product(*dice):
        ways[result(faces)] += prod(die[face] for die, face in zip(dice, faces, strict=True))
    return {outcome: Fraction(count, ways.total()) for outcome, count in ways.items()}


@seeded
@given(small_weights, st.integers(0, 4))
def test_a_sum_of_copies_matches_brute_force(weights: dict[int, int], n: int) -> None:
    assert dict(Distribution(weights).times(n).items()) == every_roll([weights] * n, sum)


@seeded
@given(small_weights, st.integers(1, 4))
def test_the_highest_of_copies_matches_brute_force(weights: dict[int, int], n: int) -> None:
    assert dict(Distribution(weights).highest_of(n).items()) == every_roll([weights] * n, max)


@seeded
@given(small_weights, small_weights)
def test_adding_two_distributions_matches_brute_force(first: dict[int, int], second: dict[int, int]) -> None:
    assert dict((Distribution(first) + Distribution(second)).items()) == every_roll([first, second], sum)


@pytest.mark.parametrize(
    ("faces", "n"), [([1, 2, 3, 4, 5, 6], 30), ([0, 0, 0, 1, 1, 2], 30), ([-2, -2, -2, 0, 4, 4, 6], 60)]
)
def test_large_pools_match_icepool(faces: list[int], n: int) -> None:
    assert Distribution(Counter(faces)).times(n) == Distribution(dict((n @ icepool.Die(faces)).items()))


def test_dice_with_faces_far_apart_can_be_added_up() -> None:
    weights = {0: 2, 1: 1, 1_000_000: 3}
    assert dict(Distribution(weights).times(5).items()) == every_roll([weights] * 5, sum)


def test_the_largest_pool_has_exact_odds() -> None:
    n = limits.DICE_PER_ROLL
    assert D6.times(n).mean() == Fraction(7 * n, 2)
    hits = binomial(n, Fraction(2, 9))
    assert hits.chance(lambda count: count == 400) == comb(n, 400) * Fraction(2, 9) ** 400 * Fraction(7, 9) ** (n - 400)


def test_sure_and_hopeless_tries_have_one_outcome() -> None:
    assert binomial(5, Fraction(1)).items() == [(5, 1)]
    assert binomial(5, Fraction(0)).items() == [(0, 1)]


def test_a_number_shifts_every_outcome() -> None:
    assert Distribution.die(2) + -3 == -3 + Distribution.die(2) == Distribution({-2: 1, -1: 1})


def test_a_second_roll_can_depend_on_the_first() -> None:
    damage = D6.then(lambda face: Distribution.die(3) if face >= 5 else Distribution.certain(0))
    assert damage == Distribution({0: 6, 1: 1, 2: 1, 3: 1})


def test_a_mix_weighs_parts_by_share_whatever_their_totals() -> None:
    mixed = Distribution.mix([(Fraction(1, 2), Distribution.die(2)), (1, Distribution.die(4)), (0, D6)])
    assert mixed == Distribution({1: 2, 2: 2, 3: 1, 4: 1})


def test_outcomes_can_be_tuples() -> None:
    pairs = D6.combine(Distribution.die(2), lambda first, second: (first > 4, second))
    assert pairs.chance(lambda pair: pair == (True, 2)) == Fraction(1, 6)
    assert pairs.map(lambda pair: pair[1]) == Distribution.die(2)


def test_items_come_lowest_first_without_impossible_outcomes() -> None:
    assert Distribution({3: 2, 0: 0, -1: 6}).items() == [(-1, Fraction(3, 4)), (3, Fraction(1, 4))]


def test_a_distribution_keeps_its_own_weights() -> None:
    weights = {1: 1, 2: 1}
    coin = Distribution(weights)
    weights[3] = 1
    assert coin.weights == {1: 1, 2: 1}
    with pytest.raises(TypeError):
        coin.weights[3] = 1  # type: ignore[index]


@pytest.mark.parametrize("weights", [{}, {1: 0}, {1: 2, 2: -1}])
def test_weights_that_are_no_distribution_are_refused(weights: dict[int, int]) -> None:
    with pytest.raises(ValueError, match="positive weight"):
        Distribution(weights)


@pytest.mark.parametrize(
    "hopeless",
    [
        lambda: Distribution.die(1000).times(2000),
        lambda: Distribution.die(3000) + Distribution.die(3000),
        lambda: binomial(10**9, Fraction(1, 3)),
        lambda: D6.highest_of(10**9),
        lambda: Distribution.mix([(1, Distribution.die(1000))] * 5000),
    ],
)
def test_hopeless_work_is_refused_with_the_limit(hopeless: Callable[[], object]) -> None:
    with pytest.raises(InputError, match=f"{limits.ODDS_WORK:,} steps"):
        hopeless()
