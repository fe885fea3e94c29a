import json
from fractions import Fraction

import pytest

from tests.support.exact import assert_exact


@pytest.fixture
def armed(duel):
    def make(*traits, us="", them="", **keys):
        keys = {"range": 24, "traits": list(traits)} | keys
        text = ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items())
        return duel("grimdark-future", text, us, them)

    return make


@pytest.mark.parametrize(
    ("traits", "us", "them", "words", "sixths"),
    [
        ([], "", "Stealth", "9", 3),
        ([], "", "Stealth", "10", 2),
        ([], "Artillery", "Artillery", "10", 2),
        ([], "", "", "10 mod=-9", 1),
        ([], "", "", "10 mod=9", 5),
        (["Reliable"], "", "Stealth", "10", 4),
        (["Unstoppable"], "Artillery", "Stealth", "10 mod=-1", 4),
        (["Indirect"], "", "", "10 moved", 2),
    ],
)
def test_modifiers_to_hit(armed, traits, us, them, words, sixths):
    table = armed(*traits, us=f'traits = "{us}"', them=f'traits = "{them}"')
    assert table.odds(f"Us Them gun {words}")["hit"] == Fraction(sixths, 6)


def test_the_highest_ap_is_blocked_first_and_bane_rolls_after_all_of_it(armed):
    table = armed("Rending", "Surge", "Bane", attacks=2, them='models = 5, traits = ["Regeneration"]')
    assert table.hits("shoot Us Them gun 5 dice=4,6,5,4,6,3") == 3
    assert table["Them"]["models"] == 3


def test_blast_copies_extra_hits_too_and_deadly_is_regenerated_point_by_point(armed):
    them = 'models = 2, health = 2, traits = ["Regeneration"]'
    table = armed("Blast (3)", "Deadly (3)", us='traits = ["Relentless"]', them=them)
    assert table.hits("shoot Us Them gun 12 cover dice=6,3,4,4,3,1,1,1,5,6,1") == 4
    assert (table["Them"]["models"], table["Them"]["damage"]) == (1, 1)


def test_takedown_harms_one_model(armed):
    table = armed("Takedown", attacks=3, them="models = 3")
    table.do("shoot Us Them gun 5 dice=4,4,4,1,1,1")
    assert (table["Them"]["models"], table.odds("Us Them gun 5")["out"]) == (2, 0)


def test_impact_comes_first_with_none_of_the_weapons_rules(armed):
    us, them = 'traits = ["Impact (3)", "Furious"]', 'models = 5, weapons = ["pike*1"]'
    table = armed("Thrust", range="melee", ap=1, us=us, them=them)
    impact, its_blocks, hit, blocks = "2,6", "4,3", "6", "5,6"
    assert table.hits(f"fight Us Them gun charging dice={impact},{its_blocks},{hit},{blocks}") == 4
    assert (table["Them"]["models"], table["Us"]["engaged"]) == (3, [])
    assert table.hits("fight Us Them gun dice=3") == 0


@pytest.mark.parametrize(
    ("traits", "keys", "us", "them", "line"),
    [
        (["Rending", "Surge", "Bane"], {}, "", "models = 2", "shoot Us Them gun 5"),
        (["Deadly (2)"], {}, "", 'health = 2, traits = ["Regeneration"]', "shoot Us Them gun 5"),
        ([], {"range": "melee"}, 'traits = ["Impact (1)", "Furious"]', "models = 3", "fight Us Them gun charging"),
    ],
)
def test_the_odds_are_what_the_dice_do(armed, traits, keys, us, them, line):
    assert_exact(armed(*traits, us=us, them=them, **keys), line)


def test_counter_strikes_first_and_a_fallen_charger_still_tires_its_foe(armed):
    table = armed(range="melee", us="models = 2", them='models = 2, weapons = ["pike"]')
    table.do("add Late side=a\nstart first=a\nfight Them Us pike fighting=1 dice=4,1")
    table.do("fight Us Them gun charging dice=1\nfight Them Us pike dice=4,1\nnext\nactivate Them")
    assert (table["Us"]["out"], table["Them"]["conditions"]) == (True, ["fatigued"])


def test_blast_counts_the_target_as_it_was_declared(armed):
    table = armed("Blast (3)", them="models = 3")
    table.do("equip Us rifle\nstart first=a\nshoot Us Them rifle 5 dice=4,1")
    assert table.hits("shoot Us Them gun 5 dice=4,6,6,6") == 3
    assert "from 0" in table.refused("weapon gun ap=-1")


def test_morale_fatigue_and_who_opens_the_round(armed):
    table = armed(attacks=2, them='models = 4, traits = ["Fearless"], weapons = ["blade"]')
    table.do("add Late side=a profile=walker\nstart first=a\nshoot Us Them gun 5 dice=4,4,1,1\nnext dice=3,3")
    assert table["Them"]["conditions"] == ["shaken"]
    assert "recover" in table.forbidden("move Them")
    table.do("activate Them\nnext")
    assert table["Them"]["conditions"] == []
    table.do("fight Late Them stomp charging dice=1,1,1,1,1,1,1\nfight Them Late blade dice=4,1,1")
    assert "Routed" not in table.log("next dice=1,4")  # Fear (2) beats one wound, and Fearless saves the test
    assert (table.turn["round"], table.turn["side"], table["Them"]["conditions"]) == (2, "b", [])
    table.do("fight Them Late blade charging dice=1,1\nnext dice=4")
    assert table["Them"]["conditions"] == ["fatigued"]
    table.do("fight Late Them stomp charging dice=1,1,1,1,1,1,1")
    assert table.hits("fight Them Late blade dice=5,5") == 0
    table.do("next dice=1,1")
    assert table["Them"]["out"]


def test_one_charge_covers_every_weapon(duel):
    table = duel("grimdark-future", 'range = "melee"')
    table.do("equip Us blade\nstart first=a\nfight Us Them gun charging dice=1")
    assert table.hits("fight Us Them blade charging dice=6,6") == 1


def test_artillery_and_a_unit_that_has_shot_neither_charge_nor_rush(duel):
    table = duel("grimdark-future", "range = 24", them='traits = ["Artillery"], weapons = ["blade"]')
    table.do("equip Us blade\nstart first=a\nshoot Us Them gun 5 dice=1")
    assert "has shot" in table.forbidden("fight Us Them blade charging")
    assert "has shot" in table.forbidden("rush Us")
    table.do("next")
    assert "only Holds" in table.forbidden("fight Them Us blade charging")


def test_a_unit_is_typed_as_its_army_list_prints_it(armed):
    table = armed()
    read = table.log('add A side=a line="Brothers Q3+ D2+ | 150pts | Fearless, Impact(3)"')
    assert "Quality 3, Defense 2, Traits Fearless, Impact (3)" in read
    assert "Quality 4, Defense 5, Health 6" in table.log('add B side=a line="Q4 D5 Tough 6"')


def test_a_rule_is_noted_once_beside_one_that_tags_hits(armed):
    log = armed("Rending", "Bane").log("odds Us Them gun 5")
    assert "Bane: re-roll 6s to block" in log
    assert "rolled again" not in log


def test_a_count_before_a_weapons_line_says_how_many_the_unit_has(armed):
    table = armed()
    table.do('add A side=a models=5 arms="5x Popgun (18"", A1)","2x Lance (A2)","10x Lance"')
    assert {label: each["carriers"] for label, each in table["A"]["weapons"].items()} == {
        "popgun": 5,
        "lance": 2,
        "lance-2": 5,
        "lance-3": 5,
    }
    assert "Range 12" in table.log('weapon stubber line="3× Stubber (12"", A3)"')
