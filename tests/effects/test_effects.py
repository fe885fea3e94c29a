"""What effects and conditions do in any game, tried on Fluffhammer."""

from fractions import Fraction

import pytest

ROSTER = """
add Ash side=north weapons=lasgun,flamer health=3
add Bo side=south health=3 weapons=chainsword
"""


@pytest.fixture
def scenario():
    return "fluffhammer", "", ROSTER


def trait(*effects, more=""):
    return f"[traits.mine]\n{more}\neffects = [{', '.join(effects)}]\n"


def to_hit(table, distance=9):
    return table.odds(f"Ash Bo lasgun {distance} single")["hit"]


def test_a_trait_acts_for_a_fighter_or_a_weapon_and_only_once(table_with):
    table = table_with(trait('{ on = "hit", when = "distance > 12", add = "-rating" }'))
    table.do('set Ash traits="Mine (2)"')
    assert (to_hit(table), to_hit(table, 13)) == (Fraction(2, 3), Fraction(1, 3))
    table.do('weapon lasgun traits="Mine (2)"')
    assert to_hit(table, 13) == Fraction(1, 3)
    assert "-2 Mine (2)" in table.log("shoot Ash Bo lasgun 13 dice=4")


def test_an_effect_on_the_targets_roll_is_the_targets_unless_a_weapon_has_it(table_with):
    table = table_with(trait('{ on = "save", add = 1 }'))
    table.do("set Bo armour=2\nset Ash traits=mine")
    assert table.odds("Ash Bo flamer")["harm"] == Fraction(2, 3)
    assert table.odds("Ash Bo lasgun 9")["harm"] == Fraction(1, 3) * Fraction(2, 3)
    table.do("set Bo traits=mine")
    assert table.odds("Ash Bo lasgun 9")["harm"] == Fraction(1, 3) * Fraction(1, 2)


def test_a_weapon_that_the_target_carries_can_guard_it(table_with):
    table = table_with(trait('{ on = "hit", bearer = "target", add = -1 }'))
    table.do("weapon chainsword traits=mine")
    assert to_hit(table) == Fraction(1, 2)


def test_a_trait_for_everyone_and_one_that_ignores_it(table_with):
    night = trait('{ on = "hit", when = "ranged", add = -1 }', more='everyone = true\nname = "Night"')
    table = table_with(night + '[traits.goggles]\neffects = [{ ignore = "mine" }]')
    assert to_hit(table) == Fraction(1, 2)
    table.do("set Ash traits=goggles")
    assert to_hit(table) == Fraction(2, 3)
    assert "Goggles ignores Night" in table.log("shoot Ash Bo lasgun 9 dice=1")


def test_a_refusal_names_its_rule_and_can_be_forced(table_with):
    table = table_with(trait('{ on = "attack", when = "distance < 10", refuse = "too close" }'))
    table.do("weapon lasgun traits=mine")
    assert table.forbidden("shoot Ash Bo lasgun 9") == "Mine: too close."
    assert table.hits("shoot Ash Bo lasgun 9 force dice=1") == 0


@pytest.mark.parametrize(
    ("effect", "marked_by"),
    [
        ('on = "hit"', ["3,1", "6,1", "3,4"]),
        ('on = "hit", natural = 6', ["6,1"]),
        ('on = "damage"', ["3,4"]),
    ],
)
def test_a_hit_or_harm_gives_a_condition(table_with, effect, marked_by):
    table = table_with(trait(f'{{ {effect}, mark = "pinned", level = 2 }}'))
    table.do("weapon lasgun traits=mine")
    for dice in ("1", "3,1", "6,1", "3,4"):
        log = table.log(f"shoot Ash Bo lasgun 9 dice={dice}")
        assert ("Bo: pinned 2 (Mine)" in log) == (dice in marked_by) == (table["Bo"]["conditions"] == ["pinned"])
        table.do("undo")


def test_an_effect_that_needs_a_distance_asks_on_screen_and_spares_a_script(table_with):
    table = table_with(trait('{ on = "wound", when = "distance < 3", result = "pass" }'))
    table.do("weapon flamer traits=mine")
    assert "Mine depends on the distance" in table.log("shoot Ash Bo flamer dice=1")
    assert table.asked("shoot Ash Bo flamer caught=Bo:1", 2)[0].prompt.startswith("How far is Bo?")
    assert table["Bo"]["damage"] == 1


def test_a_division_by_zero_at_the_table_names_its_key(table_with):
    table = table_with(trait('{ on = "hit", add = "2 / target.armour" }'))
    table.do("set Ash traits=mine")
    assert table.refused("shoot Ash Bo lasgun 9").startswith('traits.mine.effects[1].add: "2 / target.armour" divides')


def test_a_test_takes_effects(table_with):
    table = table_with(trait('{ on = "test", when = "test.ld", reroll = "failures" }', '{ on = "test", add = 1 }'))
    table.do("set Ash traits=mine")
    assert table.result("test Ash ld dice=6,6,4,4")["passed"]
    assert not table.result("test Ash t dice=5")["passed"]


SHAKEN = '[conditions.shaken]\nends = "{}"\neffects = [{{ stat = "bs", add = "-level" }}]\n'


def test_a_condition_changes_a_stat_by_its_level_and_leaves_the_sheet_alone(table_with):
    table = table_with(SHAKEN.format("battle"))
    table.do("mark Ash shaken level=2")
    assert (table["Ash"]["conditions"], table["Ash"]["stats"]["bs"], to_hit(table)) == (["shaken"], 1, Fraction(1, 3))
    table.do("mark Ash shaken level=9")
    assert table["Ash"]["stats"]["bs"] == 0
    table.do("set Ash bs+=1\nunmark Ash shaken")
    assert table["Ash"]["stats"]["bs"] == 4


def test_a_condition_that_takes_the_last_health_puts_its_bearer_out(table_with):
    table = table_with('[conditions.frail]\neffects = [{ stat = "health", add = -1 }]')
    table.do("damage Bo 2\nmark Bo frail")
    assert table["Bo"]["out"]


@pytest.mark.parametrize(
    ("ends", "turns"),
    [("turn end", (1, 2)), ("turn start", (2, 1)), ("next turn", (3, 2)), ("round", (2, 2)), ("battle", (6, 6))],
)
def test_a_condition_ends_by_itself(table_with, ends, turns):
    """Both are marked in Ash's turn, and each side's turn is counted until the condition has gone."""
    table = table_with(SHAKEN.format(ends))
    table.do("start first=north\nmark Ash,Bo shaken")
    lasted = {"Ash": 0, "Bo": 0}
    for _ in range(6):
        for name in lasted:
            lasted[name] += bool(table[name]["conditions"])
        table.do("next\nnext\nnext")
    assert tuple(lasted.values()) == turns
    table.do("finish")
    assert table["Ash"]["conditions"] == []


def test_a_condition_ends_after_the_attack_that_it_spoils(table_with):
    table = table_with(SHAKEN.format("next attack"))
    table.do("mark Ash shaken")
    assert (table.hits("shoot Ash Bo lasgun 9 dice=3"), table["Ash"]["conditions"]) == (0, [])


def test_the_players_own_length_wins_over_the_rules(table_with):
    table = table_with(SHAKEN.format("next turn"))
    table.do("mark Ash shaken rounds=2\nmark Bo shaken\ntick Ash\ntick Bo")
    assert (table["Ash"]["conditions"], table["Bo"]["conditions"]) == (["shaken"], [])
    table.do("mark Bo shaken ends=never\nstart first=north\nfinish")
    assert table["Bo"]["conditions"] == ["shaken"]


def test_a_condition_given_as_text_keeps_the_effects_that_it_inherits(players, home):
    home.mkdir(parents=True)
    (home / "base.toml").write_text('extends = "fluffhammer"\n' + SHAKEN.format("battle"), encoding="utf-8")
    table = players("base.toml", '[conditions]\nshaken = "our words"')
    table.do(ROSTER)
    assert "our words" in table.log("mark Ash shaken")
    assert table["Ash"]["stats"]["bs"] == 2
