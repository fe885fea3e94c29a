"""Reads dice notation into terms. A form that could mean two things gets a hint, never a guess."""

import re

from companion import limits
from companion.dice import hints
from companion.dice.terms import D66, Constant, DiceGroup, Goal, Keep, Negation, Operation, Term
from companion.errors import InputError
from companion.text import refuse_control, shorten

EXAMPLES = "write dice like d20, 3d6+2, 4d6kh3 or 10d6 4+"

_SAME_SIGN = str.maketrans({"×": "*", "x": "*", "−": "-", "–": "-", "≥": ">=", "≤": "<="})
_GROUP = re.compile(r"([0-9]*) ?d ?([0-9]+|%)?")
_NUMBER = re.compile(r"[0-9]+")
_KEEP = re.compile(r"k([hl])(?: ?([0-9]+))?")
_TARGET = re.compile(r"([0-9]+) ?\+")
_REROLL = re.compile(r"ro?(1(?![0-9])|f(?![a-jl-z]))")
_GOAL = re.compile(r"(>=|<=) ?([+-]?) ?([0-9]+)$")
_COMPARISON = re.compile(r"[<>=]")
_OPERAND = re.compile(r"[0-9d(]")
_END = re.compile(r"\)|$")


class Parser:
    """Recursive descent over one text. After reading, `groups` lists its dice from left to right."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(
                f"Dice notation can have at most {limits.EXPRESSION_LENGTH} characters, and this has {len(text):,}."
            )
        self._typed = " ".join(text.split())
        refuse_control(self._typed, "The dice notation")
        self._text = self._typed.lower().translate(_SAME_SIGN).replace("=>", ">=").replace("=<", "<=")
        self._at = 0
        self._depth = 0
        self._group_start = self._group_end = 0  # where the last group stands in the text
        self._impossible_count: hints.Place | None = None
        self.groups: list[DiceGroup] = []

    def read(self) -> Term:
        """Dice that give a number, as in a ruleset.

        A count that no die can reach is let through, since a saved campaign's rules may hold one.
        """
        term, goal = self._whole()
        if goal:
            count = hints.as_count(hints.Place("", term, ""), goal.number) if isinstance(term, DiceGroup) else ""
            advice = hints.either(f"{term} for the total", count if goal.sign == ">=" else "")
            raise self._error(f"passes or fails, and a number is needed here: {advice}.")
        return term

    def read_roll(self) -> tuple[Term, Goal | None]:
        """Dice that are rolled for their own sake, with the target of their total if they have one."""
        term, goal = self._whole()
        if place := self._impossible_count:
            target, sides = place.group.target or 0, place.group.sides
            total = hints.as_total(place, target) or f"{hints.added_up(place.group)}>={target} for a total"
            advice = hints.either(total, hints.as_count(place, sides))
            raise self._error(f"counts dice that show {target} or more, and no d{sides} can: {advice}.")
        return term, goal

    def _whole(self) -> tuple[Term, Goal | None]:
        if not self._text:
            raise InputError(f"There is nothing to roll: {EXAMPLES}.")
        self._take("+")
        term = self._sum()
        if found := self._match(_GOAL):
            number = self._number(found[3])
            return term, Goal(found[1], -number if found[2] == "-" else number)
        if self._rest():
            raise self._stray(term)
        return term, None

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
        if found := self._match(_GROUP):
            self._group_start = found.start()
            return self._group(found[1], found[2])
        if found := self._match(_NUMBER):
            return Constant(self._number(found[0]))
        if not self._rest():
            raise self._error(f"stops too soon: put dice or a number after the {self._typed[-1]}.")
        raise self._unreadable()

    def _bracketed(self) -> Term:
        self._depth += 1
        if self._depth > limits.BRACKET_DEPTH:
            raise self._error(f"has brackets deeper than the limit of {limits.BRACKET_DEPTH}: take some out.")
        term = self._sum()
        if not self._take(")"):
            raise self._stray(term) if self._rest() else self._error("leaves a bracket open: add a ).")
        self._depth -= 1
        return term

    def _group(self, size: str, sides: str | None) -> DiceGroup:
        if sides is None:
            if self._rest()[:1].isalpha():
                raise self._error(f"isn't dice notation: {EXAMPLES}.")
            raise self._error(f"doesn't say which die: add its sides, as in {size[:4]}d6.")
        group = DiceGroup(int(size or 1), 100 if sides == "%" else int(sides))
        if group.size < 1:
            raise self._error("rolls no dice: roll at least 1, or write 0 by itself.")
        if not 1 <= group.sides <= limits.DIE_SIDES:
            raise self._error(f"has an impossible die: a die has from 1 to {limits.DIE_SIDES:,} sides.")
        if sum(each.dice_needed for each in [*self.groups, group]) > limits.DICE_PER_ROLL:
            raise self._error(f"rolls more than the limit of {limits.DICE_PER_ROLL:,} dice: split it up.")
        group = self._with_target(self._with_explosion(self._with_keep(self._with_reroll(group))))
        self.groups.append(group)
        self._group_end = self._at
        if group.reroll == "rf" and group.target is None:
            raise self._failures_unknown(group)
        if group.target is not None and group.target > group.sides:
            self._impossible_count = self._place_of_last_group(self._rest())
        return group

    def _with_reroll(self, group: DiceGroup) -> DiceGroup:
        if not (found := self._match(_REROLL)):
            return group
        if group.sides == D66:
            raise self._error("is unclear, since a d66 is two dice read as tens and units: roll it again instead.")
        return group._replace(reroll="r1" if found[1] == "1" else "rf")

    def _failures_unknown(self, group: DiceGroup) -> InputError:
        typed = re.match(r"(?:>=)? ?([0-9]{1,4})", self._rest())
        target = int(typed[1]) if typed and int(typed[1]) <= group.sides else group.sides // 2 + 1
        example = group._replace(target=target)
        return self._error(f"re-rolls each die that fails, so it needs a number for each die, as in {example}.")

    def _with_keep(self, group: DiceGroup) -> DiceGroup:
        if not (found := self._match(_KEEP)):
            return group
        number = self._number(found[2] or "1")
        if not 1 <= number <= group.size:
            raise self._error(f"keeps {number} of {group.size} rolled: keep at least 1, and no more than are rolled.")
        return group._replace(keep=Keep("kh" if found[1] == "h" else "kl", number))

    def _with_explosion(self, group: DiceGroup) -> DiceGroup:
        if not self._take("!"):
            return group
        if group.sides == 1:
            raise self._error("would explode for ever: use a die with 2 sides or more.")
        if group.sides == D66:
            raise self._error("is unclear, since a d66 is two dice read as tens and units: write d66 or 2d6!.")
        if group.reroll or _REROLL.match(self._rest()):
            raise self._error("is unclear, since games differ on re-rolling dice that explode: use either ! or r1/rf.")
        if group.keep or _KEEP.match(self._rest()):
            raise self._error("is unclear, since games differ on keeping dice that explode: use either ! or kh/kl.")
        if _NUMBER.match(self._text, self._at):
            example = f"{group}! {group.sides // 2 + 1}+"
            raise self._error(f"is unclear: only the top face explodes, and a count needs a space, as in {example}.")
        return group._replace(explodes=True)

    def _with_target(self, group: DiceGroup) -> DiceGroup:
        if not self._text.startswith(" ", self._at) or not (found := self._match(_TARGET)):
            return group
        counted = group._replace(target=self._number(found[1]))
        if _OPERAND.match(rest := self._rest()):
            place = hints.Place(self._text[: self._group_start], group, f"+{rest}")
            target = int(found[1])
            adding = f"{place.holding(counted)} to add to the count" if target <= group.sides else ""
            summing = f"{place.before}{group}+{target}+{rest} to add to the total"
            raise self._error(f"is unclear: {hints.either(adding, summing)}.")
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

    def _place_of_last_group(self, after: str) -> hints.Place:
        return hints.Place(self._text[: self._group_start], self.groups[-1], after)

    def _unfinished_sum(self, term: Term, last: Term) -> InputError:
        """A + with nothing after it is half a sum, or a target that lost its space."""
        hint = ""
        if isinstance(last, DiceGroup) and last.target is None:
            hint = hints.lost_space(self._place_of_last_group(self._rest()))
        elif isinstance(last, Constant) and isinstance(term, Operation) and term.sign == "+" and not self._depth:
            hint = _goal_hint(term.left, f"{last.value}+")
        return self._error(f"has nothing after its +: put a number there{', or ' + hint if hint else ''}.")

    def _stray(self, term: Term) -> InputError:
        """Explains text that follows a whole term."""
        rest = self._rest()
        if rest[0] == ")":
            return self._error("closes a bracket that isn't open: take out the ) or add a (.")
        if rest[0] in "/÷":
            return self._error("divides, and games differ on rounding: roll it whole, or use d3 for half a d6.")
        hint = ""
        if self.groups and self._at == self._group_end:
            hint = hints.after_group(self._place_of_last_group(rest))
        if not hint and not self._depth:
            hint = _goal_hint(term, rest)
        if hint:
            return self._error(f"is unclear: {hint}.")
        if _OPERAND.match(rest):
            return self._error(f'is unclear: put +, - or * before "{shorten(rest, 20)}".')
        if _COMPARISON.match(rest):
            return self._error("is unclear: a total's target is one whole number, at the end, as in d20+5>=12.")
        return self._unreadable()


def _goal_hint(term: Term, after: str) -> str:
    alone = term if isinstance(term, DiceGroup) else None
    return hints.after_total(f"({term})" if alone and alone.target is not None else str(term), after, alone)
