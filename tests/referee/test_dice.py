import pytest

from companion.asks import Roll
from companion.errors import InputError, RuleRefusal
from companion.referee.attempt import Question
from companion.referee.faces import read_roll

THREE_D10 = Roll(3, 10, "to hit")
SIXTY_D6 = Roll(60, 6, "to wound", passes=lambda face: face >= 4)


def at_the_table(table, line):
    attempt = table.referee.begin(table.referee.read(line))
    attempt.attended, attempt.dice_mode = True, lambda roll: "table"
    return attempt


def type_in(table, attempt, *texts):
    step = table.referee.advance(attempt)
    for text in texts:
        attempt.answer(read_roll(text, step.ask))
        step = table.referee.advance(attempt)
    return step


@pytest.mark.parametrize("dice", ["1,2,11", "1,2", "1,2,3,4", "1,2,x", "123", "=2", "1,?,2"])
def test_in_a_script_wrong_faces_refuse_the_whole_command(table_with, dice):
    table_with(seed=1).refused(f"shoot Ada Cy burp 5 dice={dice}")


def test_dice_are_refused_on_a_command_that_rolls_none(table):
    assert "left over" in table.refused("move Ada dice=3")
    assert "left over" in table.refused("undo dice=3")


def test_where_typed_faces_end_between_rolls_the_app_rolls_the_rest(table_with):
    rolls = table_with(seed=1).do("shoot Ada Cy burp 5 los=Di dice=0,1,2").rolls
    assert [(roll.faces[0] == 10, roll.typed) for roll in rolls[:1]] == [(True, True)]
    assert [roll.typed for roll in rolls] == [True, False]


def test_with_strict_dice_the_app_rolls_nothing(table):
    assert "3d10" in table.refused("shoot Ada Cy burp 5")


def test_one_seed_gives_one_game(table_with):
    assert len({table_with(seed=5).log("roll 20d20") for _ in range(2)}) == 1


@pytest.mark.parametrize("text", ["4 10 9", "4,0,9", "409", "40 9", " 4;10;9 "])
def test_at_a_prompt_faces_need_no_separators(text):
    assert read_roll(text, THREE_D10).values == [4, 10, 9]


@pytest.mark.parametrize("text", ["44", "4499", "4 4 11", "=2", "four"])
def test_a_prompt_refuses_what_does_not_fit_the_roll(text):
    with pytest.raises(InputError):
        read_roll(text, THREE_D10)


def test_a_count_of_successes_stands_for_the_faces():
    assert sum(map(SIXTY_D6.passes, read_roll("=27", SIXTY_D6).values)) == 27
    with pytest.raises(InputError, match="0 to 60"):
        read_roll("=61", SIXTY_D6)


def test_a_real_die_stays_in_the_log_beside_a_stand_in_with_the_same_face(table):
    reply = type_in(table, at_the_table(table, "roll (d6 3+) + (d6 4+)"), "4", "=1")
    assert [rolled.faces for rolled in reply.rolls] == [[4], [4]]
    assert reply.lines()[1].endswith(", 1 more die counted on the table: [4✓]")


def test_the_journal_keeps_which_faces_would_have_failed(table):
    table.do("roll 2d6 4+ dice=1,5")
    table.restart()
    _, event = next(table.referee.store.steps())
    assert event.rolls[0].fails == [1, 2, 3]


def test_a_counted_roll_shows_no_faces_that_nobody_rolled(table):
    reply = type_in(table, at_the_table(table, "roll 9d6 4+"), "=4")
    assert reply.result == {"total": 4}
    assert "[" not in "".join(reply.lines())


def test_back_mends_one_answer_and_keeps_the_others(table):
    attempt = at_the_table(table, "shoot Ada Cy burp+snub 3 los=Di")
    type_in(table, attempt, "8 9 0", "1 9 2")
    for earlier in ([1, 9, 2], [8, 9, 10]):
        attempt.back()
        assert table.referee.advance(attempt).earlier.faces == earlier
    attempt.answer(read_roll("1 9 0", THREE_D10))
    reply = type_in(table, attempt, "1 2")
    assert [roll.faces for roll in reply.rolls] == [[1, 9, 10], [1], [9], [1, 2]]


def test_a_question_changes_nothing_until_it_is_answered(table):
    before = table.shown
    assert isinstance(type_in(table, at_the_table(table, "shoot Ada Cy burp 5 los=Di"), "1 2 9"), Question)
    assert table.shown == before


def test_forcing_a_refused_shot_keeps_its_typed_dice(table):
    attempt = at_the_table(table, "shoot Ada Bo burp 5 dice=123")
    with pytest.raises(RuleRefusal):
        table.referee.advance(attempt)
    attempt.force()
    assert table.referee.advance(attempt).result["hits"] == 3
