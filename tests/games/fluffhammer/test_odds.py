from fractions import Fraction

import pytest
from icepool import Die, d6

from companion.commands.attacks import forecast, make_order
from companion.engine.table import Table
from companion.referee.validation import game_of, rules_of
from tests.support.effect_mixes import mix
from tests.support.exact import assert_exact


def passes(needs, again=7):
    return d6.map(lambda face: 1 if face >= needs else (d6 >= again).if_else(1, 0))


def chained(*steps):
    """One die through each step in turn."""
    result = Die([1])
    for step in steps:
        result = result * step
    return result


def expected(hits, damage, health):
    return {
        "hit": hits.probability(">", 0),
        "harm": damage.probability(">", 0),
        "out": damage.probability(">=", health),
        "mean": damage.mean(),
        "empty": 0,
    }


def test_a_volley_with_both_rerolls_matches_icepool(table):
    table.do("set Mob models=10 bs=7\nequip Mob repeater\nset Ogres armour=9 damage=1")
    hit = passes(2, 5)
    assert table.odds("Mob Ogres repeater 9 spray") == expected(
        60 @ hit, 60 @ chained(hit, passes(4), 1 - passes(2, 4)), 8
    )


def test_killing_outright_counts_what_each_model_had_left(table):
    table.do("set Ogres models=2 damage=2")
    kills = 2 @ chained(passes(4), passes(2))
    assert table.odds("Ash Ogres cannon 9") == expected(2 @ passes(4), kills.map({1: 1, 2: 4}), 4)


def test_a_blast_matches_icepool(table):
    lands = d6.map(lambda face: 1 if face >= 5 else (2 @ d6 <= 3).if_else(1, 0))
    assert table.odds("Ash Mob lobber 9") == expected(lands, chained(lands, passes(2)), 12)
    assert table.odds("Ash Mob lobber 9 caught=Mob:4") == expected(lands, lands * (4 @ passes(2)), 12)


def test_a_vehicle_matches_icepool(table):
    assert table.odds("Ash Wagon cannon 9") == expected(2 @ passes(3), 2 @ chained(passes(3), passes(4)), 2)


def test_mixed_melee_weapons_are_counted_in_their_order(table):
    table.do("add Thugs side=north profile=ranger models=2 a=1 weapons=maul*1\nset Ogres models=1 damage=1")
    state = table.referee.state
    game = game_of(state)
    at = Table(state, game, rules_of(state))
    thugs, ogres = (state.fighters[table.id_of(name)] for name in ("Thugs", "Ogres"))
    odds = forecast(game.melee, at, make_order(game.melee, at, thugs, [ogres])).odds()
    assert (odds.hit, odds.out) == (Fraction(3, 4), Fraction(5, 12))
    assert odds.damage.mean() == 2 * Fraction(5, 12) + Fraction(1, 4)


@pytest.mark.parametrize(
    "line",
    [
        "shoot Ash Mob repeater 5 mod=3 cover=5",
        "shoot Ash Mob lobber 25 single",
        "shoot Ash Mob torch caught=Mob:3",
        "shoot Ash Ogres cannon 9",
        "shoot Ash Wagon cannon 9",
        "fight Ogres Mob",
    ],
)
def test_the_odds_are_what_the_dice_do(table, line):
    assert_exact(table, line)


RULES = [
    "twin-linked",
    "shred",
    "rending",
    "fleshbane",
    "sniper",
    "poisoned-3",
    "gauss",
    "armourbane",
    "melta",
    "instant-death",
    "gets-hot",
]


@pytest.mark.parametrize("rule", RULES)
def test_each_special_rule_has_the_odds_of_its_dice(table, rule):
    table.do(f"weapon rifle traits={rule}\nweapon lobber traits={rule}")
    table.do("set Ogres t=7 armour=7 damage=1 traits=feel-no-pain,stealth\nset Ash bs=7")
    for target in ("Ogres", "Wagon", "Mob"):
        assert_exact(table, f"shoot Ash {target} rifle 9")
    assert_exact(table, "shoot Ash Ogres lobber 9")


@pytest.mark.parametrize("seed", range(40))
def test_seeded_mixes_of_effects_have_the_odds_of_their_dice(table_with, seed):
    table = table_with(mix("fluffhammer", seed, ["hit", "strength", "wound", "pen", "cover", "save", "damage"]))
    table.do("set Ash traits=mixed a=1\nset Ogres models=2 health=2 damage=1 armour=2")
    assert_exact(table, "fight Ash Ogres" if seed % 2 else "shoot Ash Ogres rifle 9")


def test_damage_that_stays_on_one_model_is_folded_hit_by_hit(table_with):
    table = table_with('[traits.heavy-shot]\neffects = [{ on = "damage", set = "d2", spread = "model" }]')
    table.do(
        "weapon repeater traits=heavy-shot\nset Ogres models=2 health=2 damage=1 traits=feel-no-pain\nset Ash bs=5"
    )
    table.do('weapon repeater modes="burst 2"')
    odds = assert_exact(table, "shoot Ash Ogres repeater 9", fields=("hit", "out"))
    assert odds.damage.mean() == 2 * Fraction(5, 6) * Fraction(1, 2) * Fraction(3, 2) * Fraction(2, 3)
