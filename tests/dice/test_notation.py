import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

import icepool
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import limits
from companion.asks import Roll, drive
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice, Thrown
from companion.errors import InputError
from companion.text import printable


def throw(text: str, faces: list[int]) -> tuple[Thrown, list[Roll]]:
    """Rolls with exactly these faces, and gives the result and what was asked."""
    procedure = Dice.parse(text).roll("damage")
    asked: list[Roll] = []
    answer = None
    while True:
        try:
            ask = procedure.send(answer)
        except StopIteration as finished:
            assert not faces
            return finished.value, asked
        assert isinstance(ask, Roll)
        asked.append(ask)
        answer, faces = faces[: ask.count], faces[ask.count :]
        assert len(answer) == ask.count


def refusal(raw: object) -> str:
    with pytest.raises(InputError) as caught:
        Dice.parse(raw)
    return str(caught.value)


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        (" 3 D 6\t+ 2 ", "3d6+2"),
        ("1d20", "d20"),
        ("D%", "d100"),
        ("2D20 KH", "2d20kh1"),
        ("4d6 kl 3", "4d6kl3"),
        ("10D6 RO1 4+", "10d6r1 4+"),
        ("2d6 !", "2d6!"),
        ("10d6   4 +", "10d6 4+"),
        ("10d6 4+ + 1", "(10d6 4+)+1"),
        ("d6x10 − 2×d3 – 1", "d6*10-2*d3-1"),
        ("((d6))+(2*3)", "d6+2*3"),
        ("(d6+1)*2-(d3-1)", "(d6+1)*2-(d3-1)"),
        ("-(-d6)", "d6"),
        ("+2", "2"),
        (-3, "-3"),
    ],
)
def test_any_spelling_has_one_tidy_text(raw: str | int, tidy: str) -> None:
    assert str(Dice.parse(raw)) == tidy
    assert {Dice.parse(raw)} == {Dice.parse(tidy)}
    assert Dice.parse(raw) != Dice.parse("d7")


@pytest.mark.parametrize(
    ("text", "faces", "total", "rolls"),
    [
        ("7", [], 7, []),
        ("3d6+2", [1, 4, 6], 13, [(3, 6)]),
        ("d3", [3], 3, [(1, 3)]),
        ("d%", [87], 87, [(1, 100)]),
        ("d66", [2, 5], 25, [(2, 6)]),
        ("2d66", [2, 5, 6, 1], 86, [(4, 6)]),
        ("d4+d8*2-d6-1", [3, 5, 2], 10, [(1, 4), (1, 8), (1, 6)]),
        ("-(d6+1)*2", [4], -10, [(1, 6)]),
        ("3d6!", [6, 2, 6, 6, 1, 3], 24, [(3, 6), (2, 6), (1, 6)]),
        ("3d6r1 4+", [1, 3, 1, 1, 5], 1, [(3, 6), (2, 6)]),
        ("3d6rf 4+", [1, 3, 4, 2, 5], 2, [(3, 6), (2, 6)]),
        ("2d6r1+d4", [1, 3, 6, 2], 11, [(2, 6), (1, 6), (1, 4)]),
        ("2d6rf 4+", [4, 5], 2, [(2, 6)]),
        ("2d6! 5+", [6, 2, 5], 2, [(2, 6), (1, 6)]),
    ],
)
def test_each_term_is_one_roll_from_left_to_right(
    text: str, faces: list[int], total: int, rolls: list[tuple[int, int]]
) -> None:
    thrown, asked = throw(text, faces)
    assert thrown.total == total
    assert [die.face for die in thrown.dice] == faces
    assert [(ask.count, ask.sides) for ask in asked] == rolls


@pytest.mark.parametrize(
    ("text", "faces", "total", "marks"),
    [
        ("4d6kh3", [2, 5, 2, 6], 13, "plain plain dropped plain"),
        ("3d6r1kh2", [1, 2, 4, 3], 7, "dropped dropped plain plain"),
        ("2d6rf 4+", [3, 4, 2], 1, "dropped pass fail"),
        ("2d20kl", [17, 4], 4, "dropped plain"),
        ("3d6 4+", [4, 3, 6], 2, "pass fail pass"),
        ("3d6kh2 5+", [1, 5, 4], 1, "dropped pass fail"),
        ("2d66kh1", [2, 6, 3, 1], 31, "dropped dropped plain plain"),
    ],
)
def test_dice_are_marked_for_the_log(text: str, faces: list[int], total: int, marks: str) -> None:
    thrown, _ = throw(text, faces)
    assert (thrown.total, [die.mark for die in thrown.dice]) == (total, marks.split())


def test_a_plain_count_can_be_answered_with_the_number_of_successes() -> None:
    _, [ask] = throw("2d6 4+", [1, 1])
    assert (ask.purpose, ask.needs) == ("damage", "4 or more")
    assert ask.passes is not None
    assert list(filter(ask.passes, range(1, 7))) == [4, 5, 6]


@pytest.mark.parametrize("text", ["2d6", "2d6! 4+", "2d6kh1 4+", "d66 41+", "2d6r1 4+"])
def test_other_rolls_need_their_faces(text: str) -> None:
    _, [ask] = throw(text, [2, 2])
    assert ask.passes is None


@pytest.mark.parametrize(
    "text",
    ["4", "3d6+2", "d66", "2d66kl1", "4d6kh3", "5d4kl2", "4d6 5+", "4d4kh2 3+", "4d4kl3 2+", "2d6 7+", "-d4*(d6-3)-d3"],
)
def test_odds_match_rolling_every_set_of_faces(text: str) -> None:
    sides = [ask.sides for ask in asks_of(Dice.parse(text), random.Random(1)) for _ in range(ask.count)]
    totals = Counter(throw(text, list(faces))[0].total for faces in product(*(range(1, top + 1) for top in sides)))
    assert Dice.parse(text).distribution() == Distribution(totals)


@pytest.mark.parametrize("text", ["3d4r1 3+", "3d4rf 3+", "2d6r1+1", "3d4r1kh2", "3d4rfkl2 3+", "2d4rf 1+", "d1r1"])
def test_odds_with_a_reroll_match_rolling_every_set_of_faces(text: str) -> None:
    first = next(asks_of(Dice.parse(text), random.Random(1)))
    totals: Counter[int] = Counter()
    # Every die has a second face ready, so that each set of faces is as likely as any other.
    for faces in product(range(1, first.sides + 1), repeat=2 * first.count):
        supply = iter(faces)
        thrown = drive(Dice.parse(text).roll("test"), lambda ask, supply=supply: list(islice(supply, ask.count)))
        totals[thrown.total] += 1
    assert Dice.parse(text).distribution() == Distribution(totals)


def asks_of(dice: Dice, source: random.Random) -> Iterator[Roll]:
    procedure = dice.roll("test")
    answer = None
    while True:
        try:
            ask = procedure.send(answer)
        except StopIteration:
            return
        assert isinstance(ask, Roll)
        yield ask
        answer = [source.randint(1, ask.sides) for _ in range(ask.count)]


def test_keeping_from_a_large_pool_matches_icepool() -> None:
    assert Dice.parse("20d6kh8").distribution() == Distribution(dict(icepool.d6.highest(20, 8).items()))
    assert Dice.parse("9d12kl4").distribution() == Distribution(dict(icepool.d12.lowest(9, 4).items()))


def test_exploding_dice_have_no_exact_odds() -> None:
    assert Dice.parse("2d6+1").exact
    assert not Dice.parse("1+2d6!").exact
    with pytest.raises(InputError, match="no exact odds"):
        Dice.parse("1+2d6!").distribution()


@pytest.mark.parametrize("text", ["2000d1000", "2000d6kh1000", "1000d6+1000d6"])
def test_hopeless_odds_are_refused_with_the_limit(text: str) -> None:
    with pytest.raises(InputError, match=f"{limits.ODDS_WORK:,} steps"):
        Dice.parse(text).distribution()


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("10d64+", "write 10d6 4+ to count"),
        ("10d6+4+", "write 10d6 4+ to count"),
        ("2d6+", "put a number there"),
        ("10d6 4+1", "(10d6 4+)+1"),
        ("3d6 2", "3d6+2 to add, or 3d6 2+ to count"),
        ("10d6>4", "10d6 5+"),
        ("4d6k3", "4d6kh3 to keep the highest, or 4d6kl3"),
        ("4d6d1", "4d6kh3 to drop the lowest"),
        ("2d6/2", "rounding"),
        ("3d", "3d6"),
        ("d66!", "d66 or 2d6!"),
        ("d6!5+", "d6! 4+"),
        ("4d6!kh3", "either ! or kh/kl"),
        ("4d6kh3!", "either ! or kh/kl"),
        ("2(d6)", 'put +, - or * before "(d6)"'),
        ("2d6 d8", 'put +, - or * before "d8"'),
        ("(d6", "add a )"),
        ("d6)", "isn't open"),
        ("d6*", "after the *"),
        ("d6²", 'from "²" on'),
        ("٣d6", "isn't dice notation"),
        ("d6\x1b", "control character"),
        (" ", "nothing to roll"),
        ("0d6", "at least 1"),
        ("d1!", "for ever"),
        ("2d6kh3", "keeps 3 of 2"),
        ("2d6kl0", "keeps 0 of 2"),
    ],
)
def test_an_unclear_or_impossible_form_gets_a_hint(text: str, hint: str) -> None:
    assert hint in refusal(text)


@pytest.mark.parametrize(
    ("allowed", "refused", "limit"),
    [
        ("1000d6+1000d4", "1000d6+1001d4", limits.DICE_PER_ROLL),
        ("1000d66", "1001d66", limits.DICE_PER_ROLL),
        ("d1000", "d1001", limits.DIE_SIDES),
        ("d1", "d0", limits.DIE_SIDES),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, limits.BRACKET_DEPTH),
        ("1+" * 99 + "10", "1+" * 100 + "1", limits.EXPRESSION_LENGTH),
        ("1000000", "1000001", limits.NUMBER),
        ("d1000*-1000", "d1000*-1001", limits.NUMBER),
        pytest.param(1_000_000, 10**5000, limits.NUMBER, id="flat"),
    ],
)
def test_one_past_a_limit_is_refused_with_the_limit(allowed: object, refused: object, limit: int) -> None:
    Dice.parse(allowed)
    assert f" {limit:,}" in refusal(refused)


def test_explosions_stop_at_the_limit() -> None:
    assert throw("d6!", [6] * limits.EXPLOSIONS + [1])[0].total == 6 * limits.EXPLOSIONS + 1
    with pytest.raises(InputError, match=f"limit of {limits.EXPLOSIONS}"):
        throw("d6!", [6] * (limits.EXPLOSIONS + 1))


@pytest.mark.parametrize("raw", [True, 1.5, None, ["d6"]])
def test_only_text_and_whole_numbers_are_dice(raw: object) -> None:
    assert "text or a whole number" in refusal(raw)


def test_msgspec_hands_dice_to_a_hook() -> None:
    dice = msgspec.convert(["2D6", 3], list[Dice], dec_hook=lambda _, raw: Dice.parse(raw))
    assert msgspec.to_builtins(dice, enc_hook=str) == ["2d6", "3"]


def check_read_or_refused(text: str) -> bool:
    try:
        dice = Dice.parse(text)
    except InputError as error:
        assert printable(str(error)) == str(error)
        return False
    assert Dice.parse(str(dice)) == dice
    assert all(ask.count > 0 for ask in asks_of(dice, random.Random(1)))
    return True


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_is_read_or_refused(text: str) -> None:
    check_read_or_refused(text)


def test_jumbled_notation_is_read_or_refused() -> None:
    pieces = [*"0123dk!%()+-*x/> ٣²İ\0\ud800", "d6", "3d6", "2d66", "kh", "kl2", "r1", "rf", ">=", " 4+", "+d4"]
    source = random.Random(1)
    read = [check_read_or_refused("".join(source.choices(pieces, k=source.randint(1, 6)))) for _ in range(10_000)]
    assert 100 < sum(read) < len(read)
