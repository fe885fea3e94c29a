"""Dice as players write them: `d20`, `3d6+2`, `d66`, `4d6kh3`, `2d6!`, `10d6r1 4+`, `2d6>=7`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from companion import limits
from companion.dice import hints
from companion.dice.distribution import Distribution, Work
from companion.dice.parser import EXAMPLES, Parser
from companion.dice.terms import DiceGroup, Term, Throw
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.asks import Procedure
    from companion.model.fighter import Fighter
    from companion.model.log import Die


class Thrown(NamedTuple):
    total: int
    dice: list[Die]


class Dice:
    """A checked expression. It is a plain class so that msgspec hands it to a hook, and stores it as its text."""

    __slots__ = ("_distribution", "_exact", "_term", "_text")

    def __init__(self, term: Term, *, exact: bool) -> None:
        self._term = term
        self._text = str(term)
        self._exact = exact
        self._distribution: Distribution[int] | None = None

    @staticmethod
    def parse(raw: object) -> Dice:
        """Reads notation, or a whole number as a flat result."""
        if isinstance(raw, Dice):
            return raw
        if isinstance(raw, bool) or not isinstance(raw, str | int):
            raise InputError(f"Dice must be text or a whole number: {EXAMPLES}.")
        if isinstance(raw, int) and abs(raw) > limits.NUMBER:
            raise InputError(f"That number is beyond the limit of {limits.NUMBER:,}: use a smaller one.")
        parser = Parser(str(raw))
        term = parser.read()
        dice = Dice(term, exact=not any(group.explodes for group in parser.groups))
        # Tidying can add brackets, and the tidy text is what a save must read back.
        if dice._text != str(raw):
            Parser(dice._text).read()
        return dice

    @property
    def exact(self) -> bool:
        """Whether the results are finite, as `distribution` needs."""
        return self._exact

    def roll(self, purpose: str, by: Fighter | None = None) -> Procedure[Thrown]:
        """Asks for each dice term as one roll, from left to right."""
        throw = Throw(purpose, by, [])
        total = yield from self._term.roll(throw)
        return Thrown(total, throw.dice)

    def distribution(self) -> Distribution[int]:
        if self._distribution is None:
            self._distribution = self._term.distribution(Work())
        return self._distribution

    def outside(self, low: int, high: int) -> str | None:
        """Why these dice won't do where the result must have exact odds and stay within bounds, if they won't."""
        try:
            results = self.distribution().weights
        except InputError as error:
            return str(error)
        return (
            None
            if low <= min(results) and max(results) <= high
            else f"{self} must stay between {low} and {high}: use fewer or smaller dice."
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Dice.parse({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


class FreeRoll:
    """What `roll` takes: dice, and perhaps a target for their total."""

    def __init__(self, text: str) -> None:
        parser = Parser(text)
        self._term, self.goal = parser.read_roll()
        self._explodes = any(group.explodes for group in parser.groups)

    def roll(self) -> Procedure[Thrown]:
        return Dice(self._term, exact=not self._explodes).roll(str(self))

    def outcome(self, total: int) -> str:
        if self.goal is None:
            return str(total)
        return f"{total}, {'passed' if self.goal.met_by(total) else 'failed'}"

    def doubt(self) -> str:
        """A warning for `10d6>=4`, which other dice rollers read as a count; empty for anything else."""
        group, goal = self._term, self.goal
        if not (
            goal and goal.sign == ">=" and isinstance(group, DiceGroup) and group.target is None and group.size > 1
        ):
            return ""
        count = hints.as_count(hints.Place("", group, ""), goal.number)
        return f"{self} compares the total: {hints.either(count)}." if count and not group.keep else ""

    def __str__(self) -> str:
        return self.goal.after(self._term) if self.goal else str(self._term)
