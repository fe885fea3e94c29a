"""The parts of a dice expression. Each can write itself, roll itself and give its odds."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb
from typing import TYPE_CHECKING, Literal, NamedTuple

from companion import limits
from companion.asks import Landed, Procedure, roll
from companion.dice.distribution import Distribution, Work
from companion.errors import InputError
from companion.model.log import Die, Mark

if TYPE_CHECKING:
    from companion.model.fighter import Fighter

D66 = 66
_OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Throw(NamedTuple):
    """One rolling of an expression: why, by whom, and the dice so far."""

    purpose: str
    by: Fighter | None
    dice: list[Die]


class Constant(NamedTuple):
    value: int

    def __str__(self) -> str:
        return str(self.value)

    def span(self) -> tuple[int, int]:
        return self.value, self.value

    def roll(self, throw: Throw) -> Procedure[int]:
        yield from ()
        return self.value

    def distribution(self, work: Work) -> Distribution[int]:
        return Distribution.certain(self.value)


class Keep(NamedTuple):
    end: Literal["kh", "kl"]
    number: int


class DiceGroup(NamedTuple):
    """Dice of one kind, rolled together. With a target, it counts the dice that reach it instead of adding them."""

    size: int
    sides: int
    keep: Keep | None = None
    explodes: bool = False
    target: int | None = None
    reroll: Literal["", "r1", "rf"] = ""  # 1s or failures, once, before any die is kept

    def __str__(self) -> str:
        keep = f"{self.keep.end}{self.keep.number}" if self.keep else ""
        target = "" if self.target is None else f" {self.target}+"
        size = self.size if self.size > 1 else ""
        return f"{size}d{self.sides}{self.reroll}{keep}{'!' if self.explodes else ''}{target}"

    @property
    def dice_needed(self) -> int:
        return self.size * 2 if self.sides == D66 else self.size

    def span(self) -> tuple[int, int]:
        """Bounds on the result, explosions aside."""
        kept = self.keep.number if self.keep else self.size
        return (kept, kept * self.sides) if self.target is None else (0, kept)

    def roll(self, throw: Throw) -> Procedure[int]:
        if self.sides == D66:
            faces = yield from roll(self.dice_needed, 6, throw.purpose, throw.by)
            values = [10 * tens + units for tens, units in zip(faces[::2], faces[1::2], strict=True)]
            marks = self._marks(values)
            throw.dice.extend(Die(face, marks[index // 2]) for index, face in enumerate(faces))
        else:
            faces_rolled = yield from self._faces(throw)
            replaced = [place for place, face in enumerate(faces_rolled[: self.size]) if self._rerolls(face)]
            values = faces_rolled + (yield from self._roll_again(throw, len(replaced)))
            marks = self._marks(values, replaced)
            throw.dice.extend(map(Die, values, marks))
        return sum(self._score(value) for value, mark in zip(values, marks, strict=True) if mark != "dropped")

    def _faces(self, throw: Throw) -> Procedure[list[int]]:
        # A count of successes wouldn't say how many 1s there are to re-roll.
        wave = yield from self._ask(throw, self.size, throw.purpose, faces_matter=self.reroll == "r1")
        faces = list(wave)
        waves = 0
        while self.explodes and (extra := wave.count(self.sides)):
            waves += 1
            if waves > limits.EXPLOSIONS:
                raise InputError(f"{self} exploded more than the limit of {limits.EXPLOSIONS} times: roll it again.")
            wave = yield from self._ask(throw, extra, f"{throw.purpose} (exploding)")
            faces += wave
        return faces

    def _roll_again(self, throw: Throw, count: int) -> Procedure[Landed]:
        return self._ask(throw, count, f"{throw.purpose} (re-roll)")

    def _ask(self, throw: Throw, count: int, purpose: str, *, faces_matter: bool = False) -> Procedure[Landed]:
        if self.target is None:
            return roll(count, self.sides, purpose, throw.by)
        needs = f"{self.target} or more"
        if faces_matter or self.keep or self.explodes:
            fails = range(1, min(self.target, self.sides + 1))
            return roll(count, self.sides, purpose, throw.by, needs=needs, fails=fails)
        return roll(count, self.sides, purpose, throw.by, needs=needs, passes=self._reaches_target)

    def _rerolls(self, face: int) -> bool:
        return (self.reroll == "r1" and face == 1) or (self.reroll == "rf" and not self._reaches_target(face))

    def _marks(self, values: list[int], replaced: Sequence[int] = ()) -> list[Mark]:
        """`replaced` gives the places of the dice that were re-rolled."""
        marks: list[Mark] = [
            "plain" if self.target is None else "pass" if self._reaches_target(value) else "fail" for value in values
        ]
        for index in replaced:
            marks[index] = "dropped"
        if self.keep:
            standing = [index for index, mark in enumerate(marks) if mark != "dropped"]
            best_first = sorted(standing, key=lambda index: values[index], reverse=self.keep.end == "kh")
            for index in best_first[self.keep.number :]:
                marks[index] = "dropped"
        return marks

    def _reaches_target(self, value: int) -> bool:
        return self.target is not None and value >= self.target

    def _score(self, value: int) -> int:
        return value if self.target is None else int(self._reaches_target(value))

    def distribution(self, work: Work) -> Distribution[int]:
        if self.explodes:
            raise InputError(f"{self} has no highest result, so it has no exact odds: leave out the !.")
        die = Distribution.die(self.sides)
        if self.sides == D66:
            die = Distribution.die(6).combine(Distribution.die(6), lambda tens, units: 10 * tens + units)
        if self.reroll:
            # Out of sides² pairs of throws, a face stands on the first throw or comes up on the second.
            again = sum(map(self._rerolls, die.weights))
            die = Distribution({face: again if self._rerolls(face) else again + self.sides for face in die.weights})
        scores = die.map(self._score)
        if not self.keep or self.keep.number == self.size:
            return scores.times(self.size)
        # A higher face never scores less, so keeping by score is keeping by face.
        if self.keep.end == "kh":
            return _sum_of_highest(scores, self.size, self.keep.number, work)
        return _sum_of_highest(scores.map(operator.neg), self.size, self.keep.number, work).map(operator.neg)


class Negation(NamedTuple):
    term: Term

    def __str__(self) -> str:
        return f"-{_written(self.term, bracketed=isinstance(self.term, Operation | Negation))}"

    def span(self) -> tuple[int, int]:
        lowest, highest = self.term.span()
        return -highest, -lowest

    def roll(self, throw: Throw) -> Procedure[int]:
        return -(yield from self.term.roll(throw))

    def distribution(self, work: Work) -> Distribution[int]:
        inner = self.term.distribution(work)
        work.spend(len(inner.weights))
        return inner.map(operator.neg)


class Operation(NamedTuple):
    left: Term
    sign: str
    right: Term

    def __str__(self) -> str:
        left = _written(self.left, bracketed=self.sign == "*" and _is_sum(self.left))
        if self.sign == "*":
            return f"{left}*{_written(self.right, bracketed=isinstance(self.right, Operation))}"
        return f"{left}{self.sign}{_written(self.right, bracketed=_is_sum(self.right))}"

    def span(self) -> tuple[int, int]:
        lefts, rights = self.left.span(), self.right.span()
        corners = [_OPERATIONS[self.sign](left, right) for left in lefts for right in rights]
        return min(corners), max(corners)

    def roll(self, throw: Throw) -> Procedure[int]:
        left = yield from self.left.roll(throw)
        right = yield from self.right.roll(throw)
        return _OPERATIONS[self.sign](left, right)

    def distribution(self, work: Work) -> Distribution[int]:
        left, right = self.left.distribution(work), self.right.distribution(work)
        work.spend_on_pairs(left, right)
        return left.combine(right, _OPERATIONS[self.sign])


Term = Constant | DiceGroup | Negation | Operation


class Goal(NamedTuple):
    """What a total must reach, or stay within."""

    sign: str  # >= or <=
    number: int

    def met_by(self, total: int) -> bool:
        return total >= self.number if self.sign == ">=" else total <= self.number

    def after(self, term: Term) -> str:
        return f"{_written(term, bracketed=False)}{self.sign}{self.number}"


def _is_sum(term: Term) -> bool:
    return isinstance(term, Operation) and term.sign != "*"


def _written(term: Term, *, bracketed: bool) -> str:
    """A term inside a larger one. A count always gets brackets there, or its + would read as a sum."""
    counts = isinstance(term, DiceGroup) and term.target is not None
    return f"({term})" if bracketed or counts else str(term)


def _sum_of_highest(die: Distribution[int], rolled: int, kept: int, work: Work) -> Distribution[int]:
    """Splits the rolls by the lowest face kept, the bar, and by how many dice are above it."""
    if kept == 1:
        return die.highest_of(rolled)
    faces = sorted(die.weights)
    bits = rolled * (die.total - 1).bit_length()
    work.spend(len(faces) * kept * kept // 2, bits, rolled)
    work.spend(len(faces) * kept * 2, bits // 2, bits // 2)
    work.spend(len(faces) ** 2 * (faces[-1] - faces[0]) * kept * (kept - 1) // 12, bits)
    weights: dict[int, int] = {}
    for bar, at_most in zip(faces, accumulate(die.weights[face] for face in faces), strict=True):
        higher = [(face - bar, die.weights[face]) for face in faces if face > bar]
        excesses = {0: 1}
        for above in range(kept if higher else 1):
            if above:
                excesses = _with_one_more(excesses, higher)
            ways = comb(rolled, above) * _ways_to_reach(kept - above, rolled - above, die.weights[bar], at_most)
            for excess, weight in excesses.items():
                total = bar * kept + excess
                weights[total] = weights.get(total, 0) + ways * weight
    return Distribution(weights)


def _with_one_more(sums: dict[int, int], faces: list[tuple[int, int]]) -> dict[int, int]:
    longer: dict[int, int] = {}
    for total, ways in sums.items():
        for face, weight in faces:
            longer[total + face] = longer.get(total + face, 0) + ways * weight
    return longer


def _ways_to_reach(wanted: int, dice: int, on_bar: int, at_most: int) -> int:
    """The ways for none of the dice to be above the bar, and at least `wanted` on it."""
    below = at_most - on_bar
    ways: int = at_most**dice
    if below:
        with_exactly = below**dice
        for found in range(wanted):
            ways -= with_exactly
            with_exactly = with_exactly * (dice - found) * on_bar // ((found + 1) * below)
    return ways
