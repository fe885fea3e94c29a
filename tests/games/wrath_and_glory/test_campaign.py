import shutil

import pytest

from companion.errors import InputError
from companion.referee.referee import Referee
from tests.support.frozen import FIXTURES

GUARD = ("defence", "resilience", "health", "max_shock")


def guard(table, name):
    return [table[name]["stats"][stat] for stat in GUARD]


def test_stats_that_are_left_out_follow_the_others(table):
    table.do("add Eve side=crew initiative=1 toughness=4 armour=2 tier=3 willpower=2")
    assert guard(table, "Eve") == [1, 7, 10, 5]
    table.do("set Eve initiative=6 armour=5 health=20")
    table.restart()
    assert guard(table, "Eve") == [5, 10, 20, 5]


def test_the_tactical_marine_has_its_printed_figures(table):
    table.do("add Eve side=crew profile=tactical-marine")
    assert guard(table, "Eve") == [4, 10, 12, 8]
    assert "8 dice" in table.log("odds Eve Cy boltgun 20")


def test_wounds_shock_ammo_and_their_conditions_carry_over(table):
    table.do("start first=crew\nset Bo damage=10 shock=4 ammo=1\nmark Bo prone\nmark Bo exhausted\nfinish")
    bo = table["Bo"]
    assert (bo["damage"], bo["shock"], bo["ammo"], bo["out"]) == (10, 4, 1, True)
    assert sorted(bo["conditions"]) == ["dying", "exhausted"]


def test_resting_after_a_battle_clears_wounds_and_shock_alone(table):
    table.do("start first=crew\nset Bo damage=10 shock=4 ammo=1\ndamage Rats 9")
    table.do("shoot Ada Cy gun 15 dice=6,2,2,2,2,6,6\nfinish take=rest")
    bo = table["Bo"]
    assert (bo["damage"], bo["shock"], bo["ammo"], bo["out"], bo["conditions"]) == (0, 0, 1, False, [])
    assert (table["Rats"]["out"], table["Cy"]["conditions"]) == (True, ["lost-limb"])


def test_one_fighter_can_rest_alone(table):
    table.do("damage Ada 2\ndamage Bo 2\nrest Ada")
    assert (table["Ada"]["damage"], table["Bo"]["damage"]) == (0, 2)


def test_the_last_action_that_is_left_is_the_combat_action(table):
    table.do("start first=crew\nactivate Ada\nset Ada actions-left=1")
    assert table["Ada"]["actions"] == {"combat": 1, "movement": 0, "simple": 0}


def test_the_screen_asks_before_a_rest_in_mid_battle(table):
    table.do("damage Ada 2")
    assert table.asked("rest Ada") == []
    table.do("start first=crew\ndamage Ada 2")
    table.asked("rest Ada", ["no"])
    assert table["Ada"]["damage"] == 2
    table.asked("rest Ada", ["yes"])
    assert table["Ada"]["damage"] == 0


def test_the_ruleset_says_how_left_out_stats_are_worked_out(players):
    table = players("wrath-and-glory", "derived = { wounds_per_tier = 1, defence_below_initiative = 0 }")
    table.do("add Ada side=a toughness=4 tier=3 initiative=3")
    assert (table["Ada"]["stats"]["health"], table["Ada"]["stats"]["defence"]) == (7, 3)


def test_a_campaign_of_the_first_release_keeps_its_rules_until_they_are_updated(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1" / "wrath-and-glory", tmp_path / "old")
    with Referee.open(folder, seed=1) as referee:
        for line in ("finish", "add Eve side=Agents profile=guardsman", "damage Eve 9"):
            referee.run(line)
        with pytest.raises(InputError, match="rules update"):
            referee.run("run Foe-1")
        assert referee.run("odds Eve Foe-1 9").result["refusals"] == ["Eve is out."]
        referee.run("rules update")
        assert referee.run("odds Eve Foe-1 9").result["refusals"] == []


def test_a_battle_that_starts_on_screen_benches_the_threats_that_fell_before(table):
    table.do("session\ndamage Cy 10\ndamage Bo 10")
    table.asked("start first=crew bench=-")
    assert [table[name]["benched"] for name in ("Bo", "Cy", "Di")] == [False, True, False]
