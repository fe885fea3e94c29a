"""Reads dice notation into terms. A form that could mean two things gets a hint, never a guess."""

import re

from companion import limits
from companion.dice.terms import D66, Keep, Negation, Number, Operation, Pool, Term
from companion.errors import InputError
from companion.text import refuse_control, shorten

EXAMPLES = "write dice like d20, 3d6+2, 4d6kh3 or 10d6 4+"

_SAME_SIGN = str.maketrans("×x−–", "**--")
_POOL = re.compile(r"([0-9]*) ?d ?([0-9]+|%)?")
_NUMBER = re.compile(r"[0-9]+")
_KEEP = re.compile(r"k([hl])(?: ?([0-9]+))?")
_TARGET = re.compile(r"([0-9]+) ?\+")
_OPERAND = re.compile(r"[0-9d(]")
_END = re.compile(r"\)|$")


class Parser:
    """Recursive descent over one text. After `read`, `pools` lists its dice from left to right."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(
                f"Dice notation can have at most {limits.EXPRESSION_LENGTH} characters, and this has {len(text):,}."
            )
        self._typed = " ".join(text.split())
        refuse_control(self._typed, "The dice notation")
        self._text = self._typed.lower().translate(_SAME_SIGN)
        self._at = 0
        self._depth = 0
        self.pools: list[Pool] = []

    def read(self) -> Term:
        if not self._text:
            raise InputError(f"There is nothing to roll: {EXAMPLES}.")
        self._take("+")
        term = self._sum()
        if self._rest():
            raise self._stray()
        return term

    def _sum(self) -> Term:
        term = last = self._product()
        while sign := self._take("+-"):
            if sign == "+" and _END.match(self._rest()):
                raise self._unfinished_sum(term, last)
            last = self._product()
            term = Operation(term, sign, last)
        return term

    def _product(self) -> Term:
        term = self._signed()
        while self._take("*"):
            term = Operation(term, "*", self._signed())
            if max(map(abs, term.span())) > limits.NUMBER:
                raise self._error(f"multiplies past the limit of {limits.NUMBER:,}: use smaller numbers.")
        return term

    def _signed(self) -> Term:
        negative = False
        while self._take("-"):
            negative = not negative
        term = self._operand()
        if not negative:
            return term
        return term.term if isinstance(term, Negation) else Negation(term)

    def _operand(self) -> Term:
        if self._take("("):
            return self._bracketed()
        if found := self._match(_POOL):
            return self._pool(found[1], found[2])
        if found := self._match(_NUMBER):
            return Number(self._number(found[0]))
        if not self._rest():
            raise self._error(f"stops too soon: put dice or a number after the {self._typed[-1]}.")
        raise self._unreadable()

    def _bracketed(self) -> Term:
        self._depth += 1
        if self._depth > limits.BRACKET_DEPTH:
            raise self._error(f"has brackets deeper than the limit of {limits.BRACKET_DEPTH}: take some out.")
        term = self._sum()
        if not self._take(")"):
            raise self._stray() if self._rest() else self._error("leaves a bracket open: add a ).")
        self._depth -= 1
        return term

    def _pool(self, size: str, sides: str | None) -> Pool:
        if sides is None:
            if self._rest()[:1].isalpha():
                raise self._error(f"isn't dice notation: {EXAMPLES}.")
            raise self._error(f"doesn't say which die: add its sides, as in {size[:4]}d6.")
        pool = Pool(int(size or 1), 100 if sides == "%" else int(sides))
        if pool.size < 1:
            raise self._error("rolls no dice: roll at least 1, or write 0 by itself.")
        if not 1 <= pool.sides <= limits.DIE_SIDES:
            raise self._error(f"has an impossible die: a die has from 1 to {limits.DIE_SIDES:,} sides.")
        if sum(each.dice_needed for each in [*self.pools, pool]) > limits.DICE_PER_ROLL:
            raise self._error(f"rolls more than the limit of {limits.DICE_PER_ROLL:,} dice: split it up.")
        pool = self._with_target(self._with_explosion(self._with_keep(pool)))
        self.pools.append(pool)
        return pool

    def _with_keep(self, pool: Pool) -> Pool:
        if not (found := self._match(_KEEP)):
            return pool
        number = self._number(found[2] or "1")
        if not 1 <= number <= pool.size:
            raise self._error(f"keeps {number} of {pool.size} rolled: keep at least 1, and no more than are rolled.")
        return pool._replace(keep=Keep("kh" if found[1] == "h" else "kl", number))

    def _with_explosion(self, pool: Pool) -> Pool:
        if not self._take("!"):
            return pool
        if pool.sides == 1:
            raise self._error("would explode for ever: use a die with 2 sides or more.")
        if pool.sides == D66:
            raise self._error("is unclear, since a d66 is two dice read as tens and units: write d66 or 2d6!.")
        if pool.keep or _KEEP.match(self._rest()):
            raise self._error("is unclear, since games differ on keeping dice that explode: use either ! or kh/kl.")
        if _NUMBER.match(self._text, self._at):
            raise self._error(f"is unclear: only the top face explodes, and a count needs a space, as in {pool}! 4+.")
        return pool._replace(explodes=True)

    def _with_target(self, pool: Pool) -> Pool:
        if not self._text.startswith(" ", self._at) or not (found := self._match(_TARGET)):
            return pool
        counted = pool._replace(target=self._number(found[1]))
        if _OPERAND.match(rest := self._rest()):
            raise self._error(f"is unclear: to add to the count, write ({counted})+{shorten(rest, 20)}.")
        return counted

    def _number(self, digits: str) -> int:
        if int(digits) > limits.NUMBER:
            raise self._error(f"holds a number above the limit of {limits.NUMBER:,}: use a smaller one.")
        return int(digits)

    def _rest(self) -> str:
        return self._text[self._at :].lstrip()

    def _take(self, signs: str) -> str:
        rest = self._rest()
        if not rest or rest[0] not in signs:
            return ""
        self._at = len(self._text) - len(rest) + 1
        return rest[0]

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, len(self._text) - len(self._rest()))
        if found:
            self._at = found.end()
        return found

    def _error(self, problem: str) -> InputError:
        return InputError(f'"{shorten(self._typed)}" {problem}')

    def _unreadable(self) -> InputError:
        rest = self._rest()
        if rest == self._text:
            return self._error(f"isn't dice notation: {EXAMPLES}.")
        return self._error(f'can\'t be read from "{shorten(rest, 20)}" on: {EXAMPLES}.')

    def _unfinished_sum(self, term: Term, last: Term) -> InputError:
        """A + with nothing after it is half a sum, or a count that lost its space."""
        meant = None
        if isinstance(last, Pool) and last.target is None:
            meant = _count_meant_by(last)
        elif isinstance(last, Number) and isinstance(term, Operation) and isinstance(term.left, Pool):
            meant = term.left._replace(target=last.value)
        counting = f", or write {meant} to count dice at {meant.target} or more" if meant else ""
        return self._error(f"has nothing after its +: put a number there{counting}.")

    def _stray(self) -> InputError:
        """Explains text that follows a whole term."""
        rest = self._rest()
        if rest[0] == ")":
            return self._error("closes a bracket that isn't open: take out the ) or add a (.")
        if rest[0] in "/÷":
            return self._error("divides, and games differ on rounding: roll it whole, or use d3 for half a d6.")
        after_bracket = self._text.removesuffix(rest).rstrip().endswith(")")
        if self.pools and not after_bracket and (hint := _hint_after(self.pools[-1], rest)):
            return self._error(f"is unclear: {hint}.")
        if _OPERAND.match(rest):
            return self._error(f'is unclear: put +, - or * before "{shorten(rest, 20)}".')
        return self._unreadable()


def _count_meant_by(pool: Pool) -> Pool:
    """`10d64+` most likely lost the space of `10d6 4+`."""
    digits = str(pool.sides)
    for sides in ("100", "20", "12", "10", "8", "6", "4", "3"):
        target = digits.removeprefix(sides)
        if digits.startswith(sides) and target and 0 < int(target) <= int(sides):
            return pool._replace(sides=int(sides), target=int(target))
    return pool._replace(target=pool.sides // 2 + 1)


def _hint_after(pool: Pool, rest: str) -> str:
    """The way to write here what other dice rollers write after a pool."""
    plain = Pool(pool.size, pool.sides)
    if found := re.match(r"k ?([0-9]{0,4})(?![0-9hl])", rest):
        number = found[1] or "1"
        return f"write {plain}kh{number} to keep the highest, or {plain}kl{number} the lowest"
    if (found := re.match(r"d[hl]?([0-9]+)", rest)) and 0 < (kept := pool.size - int(found[1])) < pool.size:
        return f"write {plain}kh{kept} to drop the lowest, {plain}kl{kept} to drop the highest, or + between two rolls"
    if pool.target is not None:
        return ""
    if found := re.match(r"([0-9]{1,7})(?! ?[0-9d])", rest):
        return f"write {pool}+{found[1]} to add, or {pool} {found[1]}+ to count dice at {found[1]} or more"
    if found := re.match(r"(>=|≥|>) ?([0-9]{1,7})", rest):
        target = int(found[2]) + (found[1] == ">")
        return f"write {pool} {target}+ to count dice at {target} or more"
    return ""
