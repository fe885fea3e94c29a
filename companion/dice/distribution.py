"""Exact probability distributions, as whole-number weights over outcomes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fractions import Fraction
from math import comb, gcd, lcm
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from companion import limits
from companion.errors import InputError

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
V = TypeVar("V", bound=Hashable)

# Multiplying 2,000 bits by 100 takes about as long as the rest of a step.
_BIT_PAIRS_PER_STEP = 200_000
_SHORTEST_OPERAND = 100
# Up to this size one big-integer power beats the recurrence, whose cost grows more slowly.
_MOST_PACKED_BYTES = 3_000


class TooMuchWork(InputError):
    """Exact odds that would take too long."""


# The steps that are left for every calculation together, where someone is waiting for them.
_budget: ContextVar[list[int] | None] = ContextVar("budget", default=None)


@contextmanager
def in_a_hurry() -> Iterator[None]:
    """Within this, odds that would hold up the screen raise TooMuchWork before they begin."""
    token = _budget.set([limits.ODDS_WORK_ON_SCREEN])
    try:
        yield
    finally:
        _budget.reset(token)


class Work:
    """The steps of one calculation, counted before they are taken, so that a hopeless one is refused at once."""

    def __init__(self) -> None:
        self._steps = 0

    def spend(self, steps: int, bits: int = 0, by_bits: int = 0) -> None:
        """Each step multiplies a number of `bits` by one of `by_bits`, and long numbers count for more."""
        size = max(bits, _SHORTEST_OPERAND) * max(by_bits, _SHORTEST_OPERAND)
        cost = steps * (1 + size // _BIT_PAIRS_PER_STEP)
        self._steps += cost
        if budget := _budget.get():
            budget[0] -= cost
            if budget[0] < 0:
                raise TooMuchWork("Too many dice to work out the odds at once.")
        if self._steps > limits.ODDS_WORK:
            raise TooMuchWork(
                f"Exact odds for this would take more than the limit of {limits.ODDS_WORK:,} steps: "
                "try fewer or smaller dice."
            )

    def spend_on_pairs(self, first: Distribution[Any], second: Distribution[Any]) -> None:
        self.spend(len(first.weights) * len(second.weights), first.total.bit_length(), second.total.bit_length())


class Distribution(Generic[T]):
    """Immutable. Weights are kept in lowest terms, and an outcome that can't happen has none."""

    __slots__ = ("_total", "_weights")

    def __init__(self, weights: Mapping[T, int]) -> None:
        lightest = min(weights.values(), default=0)
        common = gcd(*weights.values())
        if lightest < 0 or not common:
            raise ValueError("A distribution needs a positive weight, and no negative one.")
        if common > 1 or not lightest:
            self._weights = {outcome: weight // common for outcome, weight in weights.items() if weight}
        else:
            self._weights = dict(weights)
        self._total = sum(self._weights.values())

    @staticmethod
    def certain(value: U) -> Distribution[U]:
        return Distribution({value: 1})

    @staticmethod
    def die(sides: int) -> Distribution[int]:
        Work().spend(sides)
        return Distribution(dict.fromkeys(range(1, sides + 1), 1))

    @staticmethod
    def chance_of(p: Fraction) -> Distribution[int]:
        """1 with this chance, or else 0."""
        return Distribution({0: p.denominator - p.numerator, 1: p.numerator})

    @staticmethod
    def mix(parts: Iterable[tuple[Fraction | int, Distribution[U]]]) -> Distribution[U]:
        """One of the parts, chosen in proportion to its share. The shares need not add up to 1."""
        work = Work()
        scaled = []
        for share, part in parts:
            if share < 0:
                raise ValueError("A share can't be negative.")
            if share:
                work.spend(len(part._weights), share.numerator.bit_length(), part._total.bit_length())
                scaled.append((share.numerator, share.denominator * part._total, part))
        if len(scaled) == 1:
            return scaled[0][2]
        common = lcm(*{denominator for _, denominator, _ in scaled})
        weights: dict[U, int] = {}
        for numerator, denominator, part in scaled:
            scale = numerator * (common // denominator)
            for outcome, weight in part._weights.items():
                weights[outcome] = weights.get(outcome, 0) + weight * scale
        return Distribution(weights)

    @property
    def weights(self) -> Mapping[T, int]:
        return MappingProxyType(self._weights)

    @property
    def total(self) -> int:
        return self._total

    def items(self) -> list[tuple[T, Fraction]]:
        """Each outcome with its chance, lowest first where outcomes have an order."""
        pairs = [(outcome, Fraction(weight, self._total)) for outcome, weight in self._weights.items()]
        with suppress(TypeError):
            return sorted(pairs, key=operator.itemgetter(0))
        return pairs

    def chance(self, predicate: Callable[[T], object]) -> Fraction:
        return Fraction(sum(weight for outcome, weight in self._weights.items() if predicate(outcome)), self._total)

    def map(self, fn: Callable[[T], U]) -> Distribution[U]:
        weights: dict[U, int] = {}
        for outcome, weight in self._weights.items():
            result = fn(outcome)
            weights[result] = weights.get(result, 0) + weight
        return Distribution(weights)

    def then(self, fn: Callable[[T], Distribution[U]]) -> Distribution[U]:
        """The result of a second roll that depends on this one."""
        return Distribution.mix((weight, fn(outcome)) for outcome, weight in self._weights.items())

    def combine(self, other: Distribution[U], fn: Callable[[T, U], V]) -> Distribution[V]:
        """A function of this and an independent outcome."""
        Work().spend_on_pairs(self, other)
        weights: dict[V, int] = {}
        for first, first_weight in self._weights.items():
            for second, second_weight in other._weights.items():
                result = fn(first, second)
                weights[result] = weights.get(result, 0) + first_weight * second_weight
        return Distribution(weights)

    def __add__(self: Distribution[int], other: Distribution[int] | int) -> Distribution[int]:
        if isinstance(other, int):
            return Distribution({outcome + other: weight for outcome, weight in self._weights.items()})
        return self.combine(other, operator.add)

    def __radd__(self: Distribution[int], other: int) -> Distribution[int]:
        return self + other

    def times(self: Distribution[int], n: int) -> Distribution[int]:
        """The sum of n independent copies."""
        if n < 0:
            raise ValueError("Can't add up fewer than no copies.")
        if n == 1:
            return self
        lowest = min(self._weights)
        if n == 0 or len(self._weights) == 1:
            return Distribution.certain(lowest * n)
        stride = gcd(*(outcome - lowest for outcome in self._weights))
        terms = {(outcome - lowest) // stride: weight for outcome, weight in self._weights.items()}
        sums = range(lowest * n, max(self._weights) * n + 1, stride)
        if max(terms) > len(terms) * n and comb(n + len(terms) - 1, n) < max(terms):
            # Faces far apart leave most sums impossible, so adding copy by copy is less work.
            return self._added_one_by_one(n)
        return Distribution(dict(zip(sums, _power(terms, n), strict=True)))

    def _added_one_by_one(self: Distribution[int], n: int) -> Distribution[int]:
        work = Work()
        total = self
        for _ in range(n - 1):
            work.spend_on_pairs(total, self)
            total += self
        return total

    def highest_of(self: Distribution[int], n: int) -> Distribution[int]:
        """The highest of n independent copies."""
        if n < 1:
            raise ValueError("The highest of no copies has no value.")
        half_bits = n * (self._total - 1).bit_length() // 2
        Work().spend(len(self._weights), half_bits, half_bits)
        weights = {}
        at_most = all_lower = 0
        for outcome in sorted(self._weights):
            at_most += self._weights[outcome]
            none_higher = at_most**n
            weights[outcome] = none_higher - all_lower
            all_lower = none_higher
        return Distribution(weights)

    def mean(self: Distribution[int]) -> Fraction:
        return Fraction(sum(outcome * weight for outcome, weight in self._weights.items()), self._total)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._weights == other._weights

    def __hash__(self) -> int:
        return hash(frozenset(self._weights.items()))

    def __repr__(self) -> str:
        return f"Distribution({self._weights})"


def binomial(n: int, p: Fraction) -> Distribution[int]:
    """The number of successes in n tries."""
    return Distribution.chance_of(p).times(n)


def _power(terms: dict[int, int], n: int) -> list[int]:
    """The coefficients of a polynomial's nth power. `terms` maps exponents, the lowest being 0, to coefficients."""
    length = max(terms) * n + 1
    bits = (sum(terms.values()) - 1).bit_length()
    Work().spend(length * len(terms), bits * n, bits)
    width = bits * n // 8 + 1
    if len(terms) > 2 and length * width <= _MOST_PACKED_BYTES:
        return _power_by_packing(terms, n, length, width)
    return _power_by_recurrence(terms, n, length)


def _power_by_packing(terms: dict[int, int], n: int, length: int, width: int) -> list[int]:
    """Kronecker substitution: each coefficient gets `width` bytes of one integer, too many to carry over."""
    packed: int = sum(weight << (8 * width * exponent) for exponent, weight in terms.items()) ** n
    data = packed.to_bytes(length * width)
    read = int.from_bytes
    return [read(data[end - width : end]) for end in range(len(data), 0, -width)]


def _power_by_recurrence(terms: dict[int, int], n: int, length: int) -> list[int]:
    """For Q = P**n, P * Q' = n * P' * Q, which gives each coefficient of Q from the few before it."""
    constant = terms[0]
    others = [(exponent, (n + 1) * exponent, weight) for exponent, weight in sorted(terms.items())[1:]]
    coefficients = [constant**n]
    for k in range(1, length):
        total = 0
        for exponent, scaled_exponent, weight in others:
            if exponent > k:
                break
            total += (scaled_exponent - k) * weight * coefficients[k - exponent]
        coefficients.append(total // (k * constant))
    return coefficients
