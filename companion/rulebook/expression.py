"""The small language of rulesets: `distance <= weapon.range / 2`, `max(1, level)`, `d6 + 2`.

Python's parser reads the text, and only the forms below are turned into functions. Nothing is ever handed to `eval`,
since rulesets come from other people. There are no loops, no powers and no calls but our own four.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from companion import limits
from companion.dice.amount import Amount
from companion.errors import InputError
from companion.numerals import plain_signs
from companion.text import refuse_control, shorten, suggestion

Number = int | Fraction  # exact, so that half of a 15" range is 7.5
Value = Number | Amount
Lookup = Callable[[str], Value]
_Compiled = Callable[[Lookup], Value]

_WORD = re.compile(r"[0-9]*d[0-9]+(?![\w.])|[0-9]*\.?[0-9]+(?![\w.])|\w+(?:\.\w+)*")
_DICE = re.compile(r"([0-9]*)d([0-9]+)")
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_KEYWORDS = ("and", "or", "not", "if", "else")
_CONSTANTS = {"true": 1, "false": 0}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})
_FUNCTIONS: dict[str, Callable[..., Number]] = {"min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
_COMPARISONS: dict[type, Callable[[Number, Number], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FORMS = "use numbers, names, + - * /, comparisons, and, or, not, A if B else C, min, max, floor and ceil"


class DivisionByZero(InputError):
    def __init__(self) -> None:
        super().__init__("divides by zero: guard the divisor, as in max(1, …).")


class Expression:
    """Checked and compiled once. A true comparison is 1, and any number but 0 is true."""

    TAKES = 'a number, or an expression such as "distance > 12"'

    def __init__(self, text: str) -> None:
        self._text = text
        compiler = _Compiler(text)
        self._compiled = compiler.compile()
        self.names = frozenset(compiler.names)  # with _ for each hyphen of a key
        self.has_dice = compiler.has_dice

    @staticmethod
    def parse(raw: object) -> "Expression":
        text = " ".join(str(raw).split())
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(f"An expression can have at most {limits.EXPRESSION_LENGTH} characters: shorten it.")
        refuse_control(text, "An expression")
        return _expression(text.lower())

    def value(self, lookup: Lookup) -> Value:
        """An InputError from here reads on from the expression's key: "divides by zero…"."""
        return self._compiled(lookup)

    def number(self, lookup: Lookup) -> Number:
        return plain(self.value(lookup))

    def whole(self, lookup: Lookup) -> int:
        """Rounded down."""
        return math.floor(self.number(lookup))

    def amount(self, lookup: Lookup) -> Amount:
        return as_amount(self.value(lookup))

    @property
    def spelled(self) -> int | str:
        """As a ruleset file would have it."""
        return int(self._text) if re.fullmatch(r"-?[0-9]+", self._text) else self._text

    def __str__(self) -> str:
        return self._text


_expression = lru_cache(maxsize=2048)(Expression)


def plain(value: Value) -> Number:
    if not isinstance(value, Amount):
        return value
    if value.dice:
        raise InputError(f"has dice ({value}) where a plain number is needed: dice can only be added and multiplied.")
    return value.result(0)


def as_amount(value: Value) -> Amount:
    return value if isinstance(value, Amount) else Amount(math.floor(value))


class _Compiler:
    def __init__(self, text: str) -> None:
        self._text = text
        self._words: dict[str, str] = {}
        self.names: set[str] = set()
        self.has_dice = False

    def compile(self) -> _Compiled:
        # Each word is swapped for a placeholder, so that `2d6` and `weapon.class` get past Python's parser.
        source = _WORD.sub(self._placeholder, plain_signs(self._text).translate(_SIGNS))
        if not source:
            raise InputError("is empty: give a number or an expression.")
        if not re.fullmatch(r"[\w ()+\-*/<>=!,]*", source):
            raise self._unreadable()
        try:
            return self._node(ast.parse(source, mode="eval").body)
        except (SyntaxError, RecursionError, MemoryError):
            raise self._unreadable() from None

    def _placeholder(self, found: re.Match[str]) -> str:
        if found[0] in _KEYWORDS:
            return found[0]
        placeholder = f"w{len(self._words)}"
        self._words[placeholder] = found[0]
        return placeholder

    def _unreadable(self) -> InputError:
        advice = _FORMS
        if re.search(r"(?<![<>=!])=(?!=)", self._text):
            advice = "to compare, write ==, <= or >="
        elif re.fullmatch(r"[0-9]+ ?\+", self._text):
            advice = "leave out the +"
        elif self._text.count("(") != self._text.count(")"):
            advice = "its brackets don't pair up"
        elif re.search(r"[0-9] ?(\"|(in|yd|m)\b)", self._text):
            advice = "write a distance without its unit"
        return InputError(f'"{shorten(self._text)}" can\'t be read: {advice}.')

    def _node(self, node: ast.expr) -> _Compiled:
        match node:
            case ast.Name(id=placeholder):
                return self._word(self._words[placeholder])
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._node(operand)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                negated = self._node(operand)
                return lambda lookup: -plain(negated(lookup))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                denied = self._node(operand)
                return lambda lookup: int(not plain(denied(lookup)))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                first, second, work_out = self._node(left), self._node(right), _ARITHMETIC[type(op)]
                return lambda lookup: _bounded(work_out(first(lookup), second(lookup)))
            case ast.BoolOp(op=op, values=values):
                parts, holds = list(map(self._node, values)), all if isinstance(op, ast.And) else any
                return lambda lookup: int(holds(plain(part(lookup)) for part in parts))
            case ast.Compare(left=left, ops=ops, comparators=others) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison([left, *others], [_COMPARISONS[type(op)] for op in ops])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                condition, then, otherwise = self._node(test), self._node(body), self._node(orelse)
                return lambda lookup: then(lookup) if plain(condition(lookup)) else otherwise(lookup)
            case ast.Call(func=ast.Name(id=placeholder), args=arguments, keywords=[]):
                return self._call(self._words[placeholder], arguments)
        raise self._unreadable()

    def _word(self, word: str) -> _Compiled:
        value: Value
        if dice := _DICE.fullmatch(word):
            if not (1 <= int(dice[1] or 1) <= limits.DICE_PER_ROLL and 2 <= int(dice[2]) <= limits.DIE_SIDES):
                raise InputError(f'"{shorten(word)}" can\'t be rolled: write dice as d3 or 2d6.')
            value, self.has_dice = Amount(dice=((int(dice[1] or 1), int(dice[2])),)), True
        elif _NUMBER.fullmatch(word):
            value = _bounded(Fraction(word) if "." in word else int(word))
        elif word in _CONSTANTS:
            value = _CONSTANTS[word]
        elif word[0].isdecimal():
            raise self._unreadable()
        else:
            self.names.add(word)
            return lambda lookup: lookup(word)
        return lambda lookup: value

    def _comparison(self, sides: list[ast.expr], tests: list[Callable[[Number, Number], bool]]) -> _Compiled:
        parts = list(map(self._node, sides))

        def compare(lookup: Lookup) -> int:
            pairs = pairwise(plain(part(lookup)) for part in parts)
            return int(all(test(*pair) for test, pair in zip(tests, pairs, strict=True)))

        return compare

    def _call(self, name: str, arguments: list[ast.expr]) -> _Compiled:
        if name not in _FUNCTIONS:
            raise InputError(f'there is no function "{shorten(name)}": {suggestion(name, _FUNCTIONS)}')
        if name in ("min", "max") and len(arguments) < 2:
            raise InputError(f"{name} takes two numbers or more, as in {name}(1, level).")
        if name in ("floor", "ceil") and len(arguments) != 1:
            raise InputError(f"{name} takes one number, as in {name}(level / 2).")
        function, parts = _FUNCTIONS[name], list(map(self._node, arguments))
        return lambda lookup: function(*(plain(part(lookup)) for part in parts))


def _add(first: Value, second: Value) -> Value:
    if isinstance(first, Amount) or isinstance(second, Amount):
        return as_amount(first) + as_amount(second)
    return first + second


def _subtract(first: Value, second: Value) -> Value:
    return _add(first, -plain(second))


def _multiply(first: Value, second: Value) -> Value:
    if isinstance(first, Amount) and first.dice:
        return first.repeated(math.floor(plain(second)))
    if isinstance(second, Amount) and second.dice:
        return second.repeated(math.floor(plain(first)))
    return plain(first) * plain(second)


def _divide(first: Value, second: Value) -> Value:
    if not plain(second):
        raise DivisionByZero
    return Fraction(plain(first), plain(second))


_ARITHMETIC: dict[type, Callable[[Value, Value], Value]] = {
    ast.Add: _add,
    ast.Sub: _subtract,
    ast.Mult: _multiply,
    ast.Div: _divide,
}


def _bounded(value: Any) -> Value:
    if isinstance(value, Amount):
        if sum(count for count, _ in value.dice) > limits.DICE_PER_ROLL:
            raise InputError(f"comes to more than the limit of {limits.DICE_PER_ROLL:,} dice: use smaller numbers.")
        _bounded(value.plus)
    elif abs(value) > limits.NUMBER:
        raise InputError(f"comes to more than the limit of {limits.NUMBER:,}: use smaller numbers.")
    bounded: Value = value
    return bounded
