import re

import pytest

from companion.dice.notation import Dice, FreeRoll
from companion.errors import InputError


@pytest.mark.parametrize(
    ("words", "total", "passed"),
    [
        ("2d6>=7 dice=3,4", 7, True),
        ("2d6 >= 7 dice=3,3", 6, False),
        ("2d6<=8 dice=4,4", 8, True),
        ("2d6 ≤ 8 dice=4,5", 9, False),
        ("1d20+5>=12 dice=6", 11, False),
        ("1d20+5 => 12 dice=7", 12, True),
        ("d6-4>=−1 dice=3", -1, True),
        ("2d6r1>=7 dice=1,3,4", 7, True),
        ("3d6 4+ >= 2 dice=4,1,6", 2, True),
    ],
)
def test_a_total_is_held_against_its_target(table, words, total, passed):
    assert table.result(f"roll {words}") == {"total": total, "passed": passed}


def test_the_log_shows_rerolled_dice_and_the_verdict(table):
    assert "[1~] [4✓] [2✗] [5✓]" in table.log("roll 3d6r1 4+ dice=1,4,2,5")
    assert "Roll 2d6>=7: 6, failed" in table.log("roll 2d6>=7 dice=3,3")
    assert table.result("roll 2d6 dice=3,3") == {"total": 6}


def test_a_total_that_looks_like_a_count_says_so(table):
    assert "write 3d6 4+ to count" in table.log("roll 3d6>=4 dice=1,2,3")
    assert "count" not in table.log("roll 2d6>=7 dice=1,2")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("2d6 7+", ["2d6>=7", "2d6 6+"]),
        ("d4+2d6 9+", ["d4+2d6>=9", "d4+(2d6 6+)"]),
        ("2d6rf 7+", ["2d6>=7", "2d6rf 6+"]),
        ("2d6+7+", ["2d6>=7"]),
        ("2d67+", ["2d6>=7"]),
        ("2d6 7", ["2d6+7", "2d6>=7"]),
        ("2d6 8-", ["2d6<=8"]),
        ("2d6>7", ["2d6>=8"]),
        ("2d6<7", ["2d6<=6"]),
        ("2d6=7", ["2d6>=7", "2d6<=7"]),
        ("2d6>=7+", ["2d6>=7"]),
        ("10d6>4", ["10d6 5+", "10d6>=5"]),
        ("1d20+5>12", ["d20+5>=13"]),
        ("1d20+5 12+", ["d20+5>=12"]),
        ("1d20+5 vs 12", ["d20+5>=12", "d20+5<=12"]),
        ("2d6+1+7+", ["2d6+1>=7"]),
        ("2d6 7+1", ["2d6+7+1"]),
        ("1+4d6k3+2", ["1+4d6kh3+2", "1+4d6kl3+2"]),
        ("4d6r1d1>=9", ["4d6r1kh3>=9", "4d6r1kl3>=9"]),
        ("10d6 4+ r1", ["10d6r1 4+", "10d6rf 4+"]),
        ("10d6r2 4+", ["10d6r1 4+", "10d6rf 4+"]),
        ("10d6r14+", ["10d6r1 4+", "10d6rf 4+"]),
        ("4d6kh3r1", ["4d6r1kh3"]),
        ("10d6rf", ["10d6rf 4+"]),
        ("10d6rf5+", ["10d6rf 5+"]),
        ("d3!2+", ["d3! 2+"]),
    ],
)
def test_each_hint_keeps_all_that_was_typed_and_can_be_rolled(typed, offered):
    with pytest.raises(InputError) as caught:
        FreeRoll(typed)
    advice = str(caught.value).removeprefix(f'"{typed}"')
    assert (
        re.findall(r"(?:write|, or|as in) (\S*d[0-9]\S*?(?: [0-9]+\+\)?)?)(?= to | for | the |\.$)", advice) == offered
    )
    for each in offered:
        FreeRoll(each)


def test_where_a_number_is_needed_a_target_is_refused():
    with pytest.raises(InputError, match=r"write 2d6 for the total\.$"):
        Dice.parse("2d6>=7")
