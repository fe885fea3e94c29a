import json
from fractions import Fraction

import pytest

from companion.dice.distribution import in_a_hurry
from companion.engine.game import game_at
from companion.referee.faces import GivenFaces
from tests.support.exact import assert_exact


@pytest.fixture
def armed(duel):
    def make(*traits, us="", them="", **keys):
        keys = {"range": [8, 24], "accuracy": [1, -1], "traits": list(traits)} | keys
        return duel("necromunda", ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()), us, them)

    return make


def test_modifiers_to_hit(armed):
    table = armed()
    words = ("8", "9", "8 aim cover", "8 mod=9", "9 cover", "9 full-cover", "25")
    assert [12 * table.odds(f"Us Them gun {each}")["hit"] for each in words] == [8, 4, 8, 10, 2, 1, 0]
    table.do("mark Them pinned")
    assert [6 * table.odds(f"Us Them gun {each}")["hit"] for each in ("8", "9")] == [4, 1]
    assert "prone" in table.forbidden("shoot Us Them gun 8 cover")


def test_beyond_long_range_the_firepower_die_is_still_rolled(armed):
    table = armed()
    assert table.hits("shoot Us Them gun 25 dice=1,3") == 0
    assert (table.weapon("Us", "gun")[0], table["Them"]["conditions"]) == ("empty", [])


def test_the_order_of_the_dice(armed):
    table = armed("Rapid Fire (2)", "Unstable", "Scattershot", them="health = 2, save = 6")
    hit, firepower, second, ammo, unstable = "6", "1,1", "4", "1,2", "3"
    scatter, wound, saves, injury = "1,3", "4,4,1,6", "1,6,2", "1"
    dice = ",".join([hit, firepower, second, ammo, unstable, scatter, wound, saves, injury])
    assert table.hits(f"shoot Us Them gun 9 full-cover dice={dice}") == 2
    assert (table["Us"]["out"], table.weapon("Us", "gun")[0]) == (True, "jammed")
    assert (table["Them"]["conditions"], table["Them"]["stats"]["t"]) == (["flesh-wound", "pinned"], 2)


def test_every_injury_die_counts_and_no_toughness_is_out(armed):
    table = armed(damage=2)
    table.do("shoot Us Them gun 5 dice=4,2,4,3,5")
    assert (table["Them"]["conditions"], table["Them"]["out"]) == (["seriously-injured", "flesh-wound"], False)
    table.do("damage Them 1 dice=2")
    assert not table["Them"]["out"]
    table.do("damage Them 1 dice=4")
    assert table["Them"]["out"]


def test_a_hit_pins_unless_the_target_is_engaged(armed):
    table = armed()
    table.do("add Friend side=a\nengage Friend Them\nshoot Us Them gun 5 dice=4,2,1")
    assert table["Them"]["conditions"] == []
    table.do("disengage Them\nshoot Us Them gun 5 dice=3,2,1")
    assert table["Them"]["conditions"] == ["pinned"]


def test_shock_rending_and_melta(armed):
    table = armed("Shock", "Rending", "Melta", them="health = 4")
    table.do("shoot Us Them gun 5 dice=6,2\nshoot Us Them gun 5 dice=5,2,6")
    assert table["Them"]["damage"] == 3
    table.do("shoot Us Them gun 9 dice=6,2,1")
    assert not table["Them"]["out"]
    table.do("shoot Us Them gun 8 dice=6,2")
    assert table["Them"]["out"]


def test_a_template_needs_no_roll_and_cover_helps_the_save(armed):
    table = armed("Template")
    assert [12 * table.odds(f"Us Them gun 5 {cover}")["harm"] for cover in ("", "cover", "full-cover")] == [6, 5, 4]


@pytest.mark.parametrize(("trait", "state"), [("Plentiful", "ready"), ("Scarce", "empty"), ("Limited", "empty")])
def test_reloading_without_a_roll(armed, trait, state):
    table = armed(trait)
    table.do("shoot Us Them gun 5 dice=1,1,1")
    if state == "ready":
        table.do("reload Us")
    else:
        assert trait in table.forbidden("reload Us")
    assert table.weapon("Us", "gun")[0] == state


@pytest.mark.parametrize(
    ("traits", "keys", "them", "words"),
    [(["Shock"], {"damage": 2}, "t = 2", "9 full-cover"), (["Rending", "Unstable"], {}, "health = 2, save = 5", "5")],
)
def test_the_odds_are_what_the_dice_do(armed, traits, keys, them, words):
    assert_exact(armed(*traits, them=them, **keys), f"shoot Us Them gun {words}")


def test_the_odds_of_rapid_fire_are_what_the_dice_do(armed):
    assert_exact(armed("Rapid Fire (1)", "Template", them="health = 3"), "shoot Us Them gun 5")


def test_three_firepower_dice_get_their_odds_while_the_screen_waits(armed):
    table = armed("Rapid Fire (3)", "Unstable", damage=2, them="health = 2, t = 4, save = 5")
    with in_a_hurry():
        assert table.odds("Us Them gun 5")["empty"] == 1 - Fraction(11, 12) ** 3


def test_a_round(armed):
    table = armed("Unwieldy", them='weapons = ["slug-gun"]')
    table.do("start dice=3,3,5,2")
    assert "takes 3" in table.forbidden("shoot Us Them gun 5 aim")
    table.do("shoot Us Them gun 5 dice=4,2,1\nnext")
    assert "stand up" in table.forbidden("shoot Them Us 5")
    table.do("stand-up Them\nshoot Them Us 5 dice=4,2,4,3")
    stay, recovery, priority = "6,6", "1", "4,4"
    table.do(f"next dice={stay},{recovery},{priority}")
    assert (table.shown["purses"]["a"], table["Us"]["conditions"]) == ({"bottled": 1}, ["flesh-wound", "pinned"])
    assert (table.turn["round"], table.turn["side"]) == (2, "b")


def test_a_result_from_the_table_rolls_injuries_and_asks_about_the_ammo(armed):
    table = armed(them="health = 2")
    (question,) = table.asked("shoot Us Them gun 5 result=1", ["yes"])
    assert "Ammo check" in question.prompt
    assert (table.weapon("Us", "gun")[0], table["Them"]["conditions"]) == ("empty", ["pinned"])
    table.do("shoot Us Them gun 5 result=1 force dice=6")
    assert table["Them"]["out"]


def test_the_end_phase_belongs_to_its_round_and_follows_the_last_one_too(armed):
    table = armed()
    table.do("add Pal side=b profile=them\nstart first=a rounds=2\nmark Them seriously-injured")
    table.do("next\nactivate Them\nnext\nactivate Pal")
    log = table.log("next dice=1,3,6,1")
    assert log.index("Bottle test") < log.index("Recovery") < log.index("Round 2")
    table.do("next\nactivate Them\nnext\nactivate Pal")
    table.asked("next dice=1,6")
    assert table["Them"]["out"] and table.turn["round"] == 2


def test_a_reload_without_a_roll_is_no_hit(armed):
    table = armed("Plentiful")
    table.do("shoot Us Them gun 25 dice=1,1")
    assert "Plentiful: passes without a roll" in table.log("reload Us gun")


def test_a_warband_of_another_game_written_in_toml_is_refused(players):
    army = players("forty-k")
    army.do("add Squad side=a profile=troopers\nsave-warband a Host")
    assert "is a warband for Warhammer 40,000" in players("necromunda").refused("recruit Host")
    with_house_rules = players("forty-k", "[weapons]\nstick = { range = 1 }")
    with_house_rules.do("recruit Host")
    assert with_house_rules["Squad"]["models"] == 5


def test_the_prompt_for_a_special_die_says_which_number_each_symbol_is(armed):
    (firepower,) = armed().asked("shoot Us Them gun 25", GivenFaces([2]), dice="table")
    assert firepower.needs == "Table: 1 = 1 hit and Ammo; 2-3 = 1 hit; 4-5 = 2 hits; 6 = 3 hits"


def test_a_wound_on_a_fighter_with_no_health_left_is_harm(armed):
    table = armed()
    table.do("shoot Us Them gun 8 dice=4,2,4,1")
    assert "1 hit, 1 damage, Them is out" in table.log("shoot Us Them gun 8 dice=4,2,4,6")


def test_a_pinned_fighter_is_due_to_stand_up_and_not_to_shoot(armed):
    table = armed()
    table.do("start first=a\nmark Us pinned")
    view = table.referee.view()
    assert [each.command for each in game_at(view).due(view)] == ["stand-up", "crawl"]


def test_the_log_names_pinning_and_says_in_words_why_one_is_out(duel):
    table = duel("necromunda", "range = [8, 24]", them="t = 1")
    assert "1 hit, no harm, pinned" in table.log("shoot Us Them gun 5 dice=6,2,1")
    assert "out (T is at most 0)" in table.log("shoot Us Them gun 5 dice=6,2,6,1")
