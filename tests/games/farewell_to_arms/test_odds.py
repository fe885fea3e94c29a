from fractions import Fraction

import pytest
from icepool import Die, d

from tests.support.effect_mixes import mix
from tests.support.exact import assert_exact


def test_a_shot_agrees_with_icepool(table):
    table.do("set Gnaw armour=3 cover=1 damage=24\naim Ana damage")
    plain, critical = ((roll + 2 - d(2)).clip(0, None) for roll in (d(8), 2 @ d(8)))
    dealt = Die([0, plain, critical], times=[11, 8, 1])
    assert table.odds("Ana Gnaw awl") == {
        "hit": Fraction(9, 20),
        "harm": dealt.probability(">", 0),
        "out": dealt.probability(">=", 6),
        "mean": dealt.mean(),
        "empty": 0,
    }


def test_a_defence_in_melee_agrees_with_icepool(table):
    table.do("set Ana armour=2 damage=26\nengage Gnaw Ana")
    plain, doubled = ((roll - d(4)).clip(0, None) for roll in (d(6), d(6) * 2))
    dealt = Die([0, plain, doubled], times=[14, 5, 1])
    assert table.odds("Gnaw Ana pepperbox") == {
        "hit": Fraction(6, 20),
        "harm": dealt.probability(">", 0),
        "out": dealt.probability(">=", 6) + (dealt.probability(4) + dealt.probability(5)) / 3,
        "mean": dealt.mean(),
        "empty": 1,
    }


@pytest.mark.parametrize(("mod", "hit"), [(20, Fraction(19, 20)), (-20, Fraction(1, 20))])
def test_naturals_keep_every_attack_uncertain(table, mod, hit):
    assert table.odds(f"Ana Gnaw mod={mod}")["hit"] == table.odds(f"Gnaw Ana mod={mod}")["hit"] == hit


SMALL = """
weapon sting damage=d2 traits=Shock
weapon nail type=melee damage=d2
equip Ana sting
equip Gnaw sting
equip Ana nail
equip Gnaw nail
"""


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("set Ana damage=28 shock=10", "shoot Gnaw Ana sting"),
        ("set Gnaw damage=27 shock=9\nset Ana shock=4", "shoot Ana Gnaw sting"),
        ("set Bram damage=28 shock=11 armour=1", "fight Ana Bram nail"),
        ("set Gnaw damage=28 armour=3", "shoot Ana Gnaw awl cover"),
    ],
)
def test_odds_are_what_the_dice_do(table, before, line):
    table.do(SMALL + before)
    assert_exact(table, line, fields=("hit", "out"))  # a grvnt that gets up has healed


@pytest.mark.parametrize("seed", range(8))
def test_odds_are_what_the_dice_do_with_a_mix_of_effects(table_with, seed):
    table = table_with(mix("farewell-to-arms", seed, ["hit", "defence", "damage", "armour", "harm", "cover"]))
    table.do(f"{SMALL}weapon sting traits=-\nset Ana traits=mixed armour=1\nset Gnaw traits+=mixed damage=28 armour=1")
    assert_exact(table, "shoot Ana Gnaw sting")
    assert_exact(table, "fight Gnaw Ana nail")


def test_the_odds_count_the_larger_shock_die(table_with):
    table = table_with('[shock.on-edge]\nnext_die = "d12"')
    table.do("set Gnaw shock=2")
    assert table.odds("Ana Gnaw howler")["out"] == Fraction(11, 20) * Fraction(11, 20) * Fraction(3, 12)
