"""What is due, letters and `result=`, without a screen."""

import pytest

from companion.commands.declaration import Declaration
from companion.model.letters import letters_of
from tests.support.screen import GAMES

ARMIES = """
add Boyz side=Orks profile=ork-mob
add Nobz side=Orks profile=ork-nobz
add Tacticals side=Imperium profile=tactical-squad
add Terminators side=Imperium profile=terminators
"""


def due(table):
    return [(each["fighter"], each["command"], each["target"]) for each in table.shown["due"]]


def test_show_lists_what_is_due_in_each_phase(players):
    table = players("fluffhammer")
    table.do(ARMIES)
    assert due(table) == []
    table.do("start first=Orks\nmove Nobz")
    assert due(table) == [("Boyz", "move", None)]
    table.do("next\nrun Nobz")
    assert due(table) == [("Boyz", "shoot", None)]
    table.do("next\ncharge Boyz Tacticals")
    assert due(table) == [("Boyz", "fight", "Tacticals"), ("Tacticals", "fight", "Boyz")]
    table.do("fight Boyz Tacticals result=2")
    assert (due(table), table["Tacticals"]["models"]) == ([("Tacticals", "fight", "Boyz")], 8)


def test_a_result_keeps_the_limits_and_the_injury_rules_and_tallies_no_luck(players):
    table = players("fluffhammer")
    table.do(ARMIES + "equip Tacticals lascannon\nstart first=Imperium\nbrace Tacticals\nnext")
    table.do("shoot Tacticals Nobz lascannon result=2")
    assert (table["Nobz"]["models"], table["Nobz"]["damage"]) == (3, 0)
    assert not any(tally.shots for tally in next(table.referee.store.story())[1].tallies)
    assert "already fired" in table.forbidden("shoot Tacticals Nobz lascannon result=1")


@pytest.mark.parametrize(
    ("words", "message"), [("result", "result=N"), ("result=-1", "from 0"), ("result=1,2", "2 numbers for 1 target")]
)
def test_a_result_that_is_missing_or_makes_no_sense_is_refused(players, words, message):
    table = players("fluffhammer")
    table.do(ARMIES)
    assert message in table.refused(f"shoot Boyz Tacticals {words}")


@pytest.mark.parametrize("game", GAMES)
def test_every_game_takes_a_result_of_nothing_without_dice_or_a_distance(players, game):
    table = players(game)
    rules = table.referee.view().rules
    gun = next(key for key, weapon in rules.weapons.items() if weapon.ranged)
    table.do(f"add A side=red weapons={gun}\nadd B side=blue")
    before = table["B"]
    assert table.hits("shoot A B result=0 force") == 0
    assert table["B"] == before


def test_an_act_forced_out_of_turn_is_paid_from_that_fighters_activation(players):
    table = players("flesh-wound")
    table.do("add Vex side=red profile=trooper\nadd Grim side=blue profile=trooper\nstart first=red")
    table.do("move Grim force\nnext\nactivate Grim")
    assert table["Grim"]["actions"] == {"action": 1}
    table.do("move Vex force\nnext")
    assert table["Vex"]["actions"] == {"action": 2}


def test_letters_are_initials_where_they_can_be_and_come_round_only_past_26(players):
    table = players("flesh-wound")
    table.do("add Grim side=red\nadd Gorm side=red\nadd Osk side=red\nadd Ж side=red\nadd Rat side=blue count=24")
    letters = [letters_of(table.referee.state)[key] for key in table.referee.state.fighters]
    assert letters[:5] == ["G", "M", "O", "A", "R"]
    assert len(set(letters)) == 26


def test_the_target_on_offer_is_one_that_the_rules_allow(players):
    table = players("fluffhammer")
    table.do(ARMIES + "shoot Boyz Tacticals 90 result=0 force")
    referee = table.referee
    boyz = referee.state.fighters[table.id_of("Boyz")]
    likely = Declaration.likely(referee.view(), referee.commands["shoot"], referee.game.shooting, boyz)
    assert (likely.target.name, likely.is_legal()) == ("Terminators", True)
