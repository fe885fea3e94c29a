import pytest


@pytest.fixture
def scenario():
    roster = "add Hans side=mercs\nadd Otto side=mercs\nadd Rat side=skaven health=3\nadd Ghoul side=undead t=-1"
    return "coreheim", "", roster


def gold(table):
    return {side: purse["gold"] for side, purse in table.shown["purses"].items()}


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("mercs.gold=+10", 510),
        ("mercs.gold = +10", 510),
        ("mercs.gold+=10", 510),
        ("mercs.gold += 10", 510),
        ('"Mercs".gold -= 10', 490),
        ("mercs.gold−=500", 0),
        ("mercs.gold=10", 10),
    ],
)
def test_a_sign_on_a_count_changes_it(table, words, left):
    table.do(f"adjust {words}")
    assert gold(table)["mercs"] == left


def test_a_sign_sets_only_a_stat_that_can_be_negative(table):
    table.do("set Ghoul t=+1 xp=3\nset Ghoul xp=+2 ws-=1 m+=2")
    ghoul = table["Ghoul"]
    assert (ghoul["stats"]["t"], ghoul["tracked"]["xp"], ghoul["stats"]["ws"], ghoul["stats"]["m"]) == (1, 5, 8, 9)
    table.do("set Ghoul t=-1\nset Ghoul t-=2")
    assert table["Ghoul"]["stats"]["t"] == -3


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("adjust mercs.gold=-10", "write mercs.gold-=10"),
        ("adjust mercs.gold-=501", "is 500, and -501 would make it -1"),
        ("adjust mercs.gold+=1.5", "whole number"),
        ("adjust mercs.gold-=-5", "without a sign"),
        ("adjust mercs.gold+=1 mercs.gold=3", "given twice"),
        ("set Rat out+=1", "no number"),
        ("set Rat name+=1", "no number"),
        ("set Rat kit-=rope", 'no "rope"'),
        ("set Rat ws=+1", "not a roll to reach"),
        ("set Rat save+=1", "means none"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(table, line, why):
    assert why in table.refused(line)


def test_lists_gain_and_lose_entries(table):
    table.do("set Rat kit=rope traits=dodge\nset Rat kit+=Lamp,rope traits+=yeoman\nset Rat kit-=ROPE traits-=Dodge")
    assert (table["Rat"]["kit"], table["Rat"]["traits"]) == (["Lamp", "rope"], ["yeoman"])


def test_a_renamed_side_keeps_its_purse_its_turn_and_its_battles(table):
    table.do("adjust mercs.gold=37\nsetting rout_tests=no")
    table.do("start first=mercs\nfinish winner=mercs stepwise\nstart first=mercs")
    table.do("rename-side mercs Reikland")
    table.restart()
    assert gold(table) == {"Reikland": 37, "skaven": 500, "undead": 500}
    assert (table.turn["side"], table["Otto"]["side"]) == ("Reikland", "Reikland")
    assert table.referee.state.battles[0].winner == "Reikland"
    table.do("undo")
    assert (gold(table)["mercs"], table.turn["side"]) == (37, "mercs")


def test_a_side_cannot_take_anothers_name_but_can_respell_its_own(table):
    assert "choose another name" in table.refused("rename-side mercs SKAVEN")
    table.do("rename-side mercs Mercs")
    assert table["Hans"]["side"] == "Mercs"


def test_a_side_moved_fighter_by_fighter_takes_its_purse_along(table):
    table.do("adjust mercs.gold=37 undead.gold=12\nset Ghoul side=crypt\nset Hans side=reikland")
    assert gold(table) == {"reikland": 500, "mercs": 37, "skaven": 500, "crypt": 12}
    table.do("set Otto side=reikland")
    assert gold(table) == {"reikland": 37, "skaven": 500, "crypt": 12}


def test_a_last_fighter_who_joins_another_side_leaves_both_purses_as_they_were(table):
    table.do("adjust undead.gold=12")
    assert "keeps its 12 gold" in table.log("set Ghoul side=skaven")
    assert gold(table) == {"mercs": 500, "skaven": 500, "undead": 12}
    table.do("add Bat side=UNDEAD")
    assert gold(table) == {"mercs": 500, "skaven": 500, "undead": 12}
