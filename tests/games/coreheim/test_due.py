"""What is due in each phase, psychology included."""

import pytest

ROSTER = """
found red reikland
hire Cap side=red profile=captain
hire Bow side=red profile=marksman
buy Bow bow
add Ghoul side=blue profile=crypt-ghoul
add Rat side=blue profile=clanrat
add Troll side=blue profile=river-troll
"""


@pytest.fixture
def scenario():
    return "coreheim", "[settings]\nrout_tests = false\n", ROSTER


def due(table):
    return [
        " ".join(filter(None, (each["command"], each["fighter"], each["target"])))
        for each in table.result("show")["due"]
    ]


def test_a_turn_with_fear_and_the_defenders_blows(table):
    table.do("start first=red")
    assert due(table) == []
    table.do("next\ncharge Cap Ghoul")
    assert due(table) == ["fear Cap", "charge Bow"]
    table.do("fear Cap dice=3\nnext")
    assert due(table) == ["move Bow"]
    table.do("move Bow 4\nnext")
    assert due(table) == ["shoot Bow"]
    table.do("next")
    assert due(table) == ["fight Cap Ghoul", "fight Ghoul Cap"]
    assert "1 attack, 12+" in table.log("fight Cap Ghoul dice=11")  # WS 8, a dagger, Toughness and fear
    assert due(table) == ["fight Ghoul Cap"]
    table.do("next")
    assert table["Cap"]["conditions"] == []


def test_fear_is_cumulative_and_a_leader_lends_its_ld(table):
    table.do("start first=blue\nnext\ncharge Ghoul Bow\ncharge Troll Bow")
    assert table.result("fear Bow led dice=4")["passed"]
    table.do("undo\nfear Bow dice=7\nfear Bow dice=7")
    assert "fear Bow" not in due(table)
    assert "-4 Afraid" in table.log("next combat\nfight Bow Ghoul dice=1")


def test_a_lone_warrior_panics_unless_the_test_is_skipped(table):
    table.do("engage Bow Rat\nengage Bow Ghoul\nstart first=red\nnext combat")
    assert due(table)[0] == "panic Bow"
    table.asked("panic Bow", ["x"])
    assert "fight Bow Rat" in due(table)
    table.do("undo\npanic Bow dice=7")
    assert due(table) == ["fight Rat Bow", "fight Ghoul Bow"]
    assert "Panicked" in table.forbidden("fight Bow Rat")


def test_a_side_without_a_list_owes_no_panic_tests(table):
    table.do("engage Rat Bow\nengage Rat Cap\nstart first=blue\nnext combat")
    assert not any(each.startswith("panic") for each in due(table))


def test_the_stupid_stay_idle_until_a_hero_is_near(table):
    table.do("start first=blue")
    assert due(table) == ["stupidity Troll"]
    table.do("stupidity Troll\nnext")
    assert "idle" in table.forbidden("charge Troll Cap")
    table.do("set Rat traits=hero\nstupidity Troll\ncharge Troll Cap")


def test_a_move_asks_half_or_full_only_where_that_matters(table):
    table.do("start first=red\nnext movement")
    assert table.asked("move Cap") == []
    table.asked("move Bow", ["f"])
    table.do("next")
    assert due(table) == []
    assert "half a move" in table.forbidden("shoot Bow Rat")


def test_a_charge_at_the_unseen_takes_a_test_and_blaze_passes_it(table):
    table.do("charge Bow Rat unseen dice=6")
    assert table["Bow"]["engaged"] == []
    table.do("set Bow traits=blaze\ncharge Bow Rat unseen")
    assert table["Bow"]["tracked"]["moved"] == 9
