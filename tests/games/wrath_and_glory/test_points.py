"""Wrath, Glory and Ruin, and the tests that earn and spend them."""

from fractions import Fraction

import pytest

from companion.referee.faces import read_roll


def pools(table):
    return tuple(table.shown["pools"].values())


def test_a_session_sets_the_points_and_a_battle_does_not(table):
    table.do("adjust glory=3\nstart first=crew")
    assert "session hands it out" in table.forbidden("shoot Ada Cy gun 15 wrath")
    table.do("session")
    assert (pools(table), table["Ada"]["tracked"]["wrath"], table["Cy"]["tracked"]["wrath"]) == ((0, 2), 2, 0)
    table.do("adjust ruin=4\ntest Cy strength dice=6,1")
    assert pools(table) == (0, 4)


def test_wrath_re_rolls_the_failures_but_a_wrath_one_stays(table):
    table.do("session")
    assert table.hits("shoot Ada Cy gun 15 wrath complication=none dice=1,2,4,3,2,5,1") == 1
    assert table.result("test Ada bs 4 wrath dice=4,4,4,4")["passed"]
    assert table["Ada"]["tracked"]["wrath"] == 1
    table.do("rest")
    assert table["Ada"]["tracked"]["wrath"] == 2


def test_a_threat_pays_ruin_from_the_first_session_and_its_own_first(table):
    shot = "shoot Ada Cy gun 15 determination dice=4,4,2,2,1,1,1"
    table.do(f"set Cy ruin=1\n{shot}\nsession\n{shot}")
    assert pools(table) == (0, 2)
    table.do(f"{shot}\ntest Cy bs ruin dice=4,4,4,2,2")
    assert "costs 1 Ruin" in table.forbidden(shot)


def test_glory_buys_dice_damage_and_a_worse_critical(table):
    table.do("adjust glory=5\nshoot Ada Cy gun 15 glory=1 glory-damage=1 dice=2,2,2,4,4,1")
    assert (table["Cy"]["damage"], pools(table)[0]) == (2, 3)
    table.do("shoot Ada Bo gun 15 glory-critical=2 dice=6,2,2,2,1,5,6,1")
    assert (table["Bo"]["damage"], table["Bo"]["conditions"], pools(table)[0]) == (5, ["restrained"], 2)
    table.do("shoot Ada Di gun 15 glory-damage=2 dice=2,2,2,2")
    table.forbidden("shoot Ada Cy gun 15 glory=3")
    table.forbidden("shoot Cy Ada gun 15 glory=1")
    table.do("shoot Ada Di gun 15 shift-glory dice=4,6,6,6,1,4")
    assert (table["Di"]["damage"], pools(table)[0]) == (2, 3)


def test_the_screen_offers_what_can_be_paid_for_and_could_pass(table):
    assert table.asked("test Ada bs 3 dice=4,2,2,2") == []
    table.do("session\nadjust glory=1")
    (offer,) = table.asked("test Ada bs 3 dice=4,2,2,2", ["enter"])
    assert [choice.label for choice in offer.choices][1:] == [
        "Wrath re-roll: 3 dice, 62% (2 left)",
        "Glory: +1 die, 17% (1 left)",
    ]
    assert table.asked("test Ada bs 12 dice=4,2,2,2") == []
    table.asked("test Ada bs 3 dice=4,2,2,2,4,1,1,5", ["w"], ["g"])
    assert (table["Ada"]["tracked"]["wrath"], pools(table)[0]) == (1, 0)


def test_the_screen_offers_glory_where_it_would_wound(table):
    table.do("adjust glory=2")
    offer, _ = table.asked("shoot Ada Cy popper 8 dice=4,4,2,2,1", ["g"], ["no"])
    assert (offer.prompt, table["Cy"]["damage"], pools(table)[0]) == ("2 more damage would wound Cy.", 1, 0)


def test_a_test_shows_its_odds_first_and_takes_a_key_for_each_change(table):
    table.do("session")
    asks = table.asked("test Ada athletics dice=4,4,2", ["2"], ["+"], ["enter"])
    assert [ask.prompt.splitlines()[0] for ask in asks][::2] == [
        "2 dice, DN 3: 14%, or 28% with a re-roll",
        "3 dice, DN 2: 62%, or 87% with a re-roll",
    ]


def test_a_test_that_cannot_be_paid_for_says_so_before_the_dice(table):
    table.do("start first=crew\nshoot Ada Cy gun 40")
    asks = table.asked("test Ada athletics dice=2,2", ["a"], ["a"], ["a"], ["enter"])
    assert ["no Combat action left" in ask.prompt for ask in asks] == [True, False, False, False]


def test_an_opposed_test_goes_to_the_tester_on_a_tie_and_a_penalty_is_dice_for_the_other(table):
    assert table.result("test Ada strength vs=Cy dice=4,2,5,1")["passed"]
    table.do("mark Ada hindered level=2")
    assert not table.result("test Ada strength vs=Cy dice=4,2,5,1,1,4")["passed"]
    assert "no DN" in table.refused("test Ada strength 3 vs=Cy")


def test_a_skill_costs_the_combat_action_in_its_own_turn_and_an_attribute_nothing(table):
    table.do("set Bo tech=2\nstart first=crew\ntest Ada a dice=2,2\ntest Cy awareness dice=2,2,2")
    assert table.turn["active"] is None
    table.do("test Ada tech help=Bo dice=2,2,2,2,2")
    assert table["Ada"]["actions"]["combat"] == 0
    assert table.result("test Ada ballistic-skill 1 dice=4,2,2,2")["passed"]


def test_a_power_says_when_perils_are_due(table):
    assert table.result("test Ada psychic-mastery 2 transcendent dice=1,1,1,6,2")["perils"] == 20
    assert table.result("test Ada psychic-mastery 2 unbound dice=2,4,1,1")["perils"] is None


@pytest.mark.parametrize(
    ("answers", "wounds"),
    [(["4=2", "=1"], 2), (["4=4", 0, "=1"], 2), (["4=4", 1, ["enter"], "=4"], 5), (["4=6", ["enter"], "=6"], 7)],
)
def test_real_dice_take_the_wrath_die_and_a_total_and_ask_for_sixes_only_where_it_matters(table, answers, wounds):
    attempt = table.referee.begin(table.referee.read("shoot Ada Cy gun 15 determination=no"))
    attempt.attended, attempt.dice_mode = True, lambda roll: "table"
    for answer in answers:
        ask = table.referee.advance(attempt).ask
        attempt.answer(read_roll(answer, ask) if isinstance(answer, str) else answer)
    assert table.referee.advance(attempt).saved
    assert table["Cy"]["damage"] == wounds
    table.do("amend ed=0")
    assert table["Cy"]["damage"] == wounds


def test_a_total_that_the_dice_cannot_show_is_refused(table):
    for typed, advice in (("=3", "first die"), ("4=8", "1 to 7"), ("6=1", "2 to 8")):
        attempt = table.referee.begin(table.referee.read("test Ada bs 3"))
        attempt.attended, attempt.dice_mode = True, lambda roll: "table"
        with pytest.raises(Exception, match=advice):
            read_roll(typed, table.referee.advance(attempt).ask)


def test_a_re_roll_counts_in_the_odds(table):
    table.do("session\nset Ada bs=0\nset Cy defence=1")
    assert table.odds("Ada Cy gun 15 wrath")["hit"] == 1 - Fraction(1, 3) * Fraction(1, 4)


def test_a_result_pays_the_costs_and_the_screen_asks_for_the_wrath_die(table):
    table.do("session\nshoot Ada Cy gun full-auto wrath result=3")
    assert (table["Cy"]["damage"], table.weapon("Ada", "gun")[0], table["Ada"]["tracked"]["wrath"]) == (3, "empty", 1)
    table.asked("shoot Ada Rats bomb result=2", ["6"])
    assert (table["Rats"]["models"], table["Ada"]["ammo"], pools(table)[0]) == (7, 2, 1)
    table.asked("shoot Bo Cy gun result=0", ["1"], ["jam"])
    assert table.weapon("Bo", "gun")[0] == "jammed"


def test_the_screen_can_shift_fewer_6s(table):
    for key, ed in (("0", "4"), ("1", "4,4"), ("enter", "4,4,4")):
        table.asked(f"shoot Ada Cy gun 15 dice=4,4,6,6,{ed}", [key], ["no"])
        assert table["Cy"]["damage"] == 1 + ed.count("4")
        table.do("undo")


def test_a_re_roll_bought_after_the_roll_is_undone_with_its_attack(table):
    table.do("session")
    before = table.shown
    table.asked("shoot Ada Cy gun 15 dice=2,2,2,2,3,3,3,3", ["w"])
    assert table["Ada"]["tracked"]["wrath"] == 1
    table.do("undo")
    assert table.shown == before
