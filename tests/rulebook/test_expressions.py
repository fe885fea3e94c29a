from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import InputError
from companion.rulebook.expression import Expression

NAMES = {"level": 3, "weapon.range": 15, "weapon.class": 2, "distance": Fraction(15, 2), "cover": 0}


def value(text):
    return Expression.parse(text).value(NAMES.__getitem__)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (2, 2),
        ("+1", 1),
        ("−1", -1),
        (True, 1),
        ("1 + 2 * level", 7),
        ("distance <= weapon.range / 2", 1),
        ("6 < distance ≤ 7", 0),
        ("floor(weapon.range / 2) + ceil(level / 2)", 9),
        ("MAX(1, min(level, weapon.class))", 2),
        ("not cover and level == 3", 1),
        ("cover or 5", 1),
        ("1 if cover else -level", -3),
        ("cover and 1 / cover", 0),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


def test_dice_add_up_and_repeat():
    assert str(value("(D6 + 1) * level + d6")) == "4d6+3"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("level = 3", "write =="),
        ("4+", "leave out the +"),
        ("(1 + 2", "brackets"),
        ('distance > 6"', "without its unit"),
        ("mx(1, 2)", 'did you mean "max"'),
        ("min(1)", "two numbers"),
        ("", "is empty"),
        ("1 / cover", "divides by zero"),
        ("d6 > 3", "plain number"),
        ("999999 * 999999", "limit"),
        ("1000d6 * 1000", "limit"),
        ("1+" * 101 + "1", "at most 200"),
        ("9 ** 9 ** 9", "can't be read"),
        ("__import__('os')", "can't be read"),
        ("[level for level in level]", "can't be read"),
        ("(lambda: 1)()", "can't be read"),
        ("(1).real", "can't be read"),
        ("open(1)", "no function"),
    ],
)
def test_what_is_refused(text, advice):
    with pytest.raises(InputError, match=advice.replace("+", r"\+")):
        value(text)


PIECES = [
    *"()+-*/<>=!,. ",
    "level",
    "cover",
    "d6",
    "2",
    "0",
    "999999",
    " and ",
    " not ",
    " if ",
    " else ",
    "min",
    "ł",
    "²",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_bounded_value_or_a_message(text):
    try:
        result = Expression.parse(text).amount(lambda name: 2)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert abs(result.plus) <= 1_000_000
