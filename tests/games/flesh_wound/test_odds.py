from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from companion.dice.distribution import TooMuchWork, in_a_hurry
from tests.support.effect_mixes import mix
from tests.support.exact import assert_exact


@pytest.mark.parametrize(("options", "keep"), [("", None), ("advantage", min), ("disadvantage", max)])
def test_odds_match_counting_every_roll(table, options, keep):
    table.do("set Cy armour=1 damage=10")
    rolls = list(product(range(1, 11), repeat=4 if keep else 2))
    kept = [[keep(roll[:2]), keep(roll[2:])] if keep else roll for roll in rolls]
    hits = [sum(face <= 6 for face in faces) for faces in kept]

    def share(values):
        return Fraction(sum(values), len(rolls))

    assert table.odds(f"Ada Cy burp 12 rof=2 {options}") == {
        "hit": share(count > 0 for count in hits),
        "harm": share(count > 0 for count in hits),
        "out": share(count >= 2 for count in hits),
        "mean": share(hits),
        "empty": share(max(Counter(roll).values()) >= 3 for roll in rolls),
    }


def test_a_pair_adds_damage_and_either_weapon_may_run_dry(table):
    odds = table.odds("Ada Cy snub+snub-2 3")
    assert (odds["mean"], odds["empty"]) == (Fraction(28, 10), Fraction(19, 100))


def test_a_template_is_certain_and_armour_can_stop_all_harm(table):
    table.do("set Cy armour=2")
    odds = table.odds("Ada Cy torch")
    assert (odds["hit"], odds["harm"]) == (1, 0)


SMALL = """
weapon dart type=firearm class=pistol range=10 rof=1 damage=3 capacity=2
weapon fist type=melee rof=2 damage=2
equip Ada dart
equip Ada fist
set Cy armour=1 damage=10
"""


@pytest.mark.parametrize(
    "line",
    [
        "shoot Ada Cy snub+dart 9",
        "shoot Ada Cy dart 25 disadvantage",
        "shoot Ada Cy lobber 25",
        "shoot Ada Cy torch",
        "fight Ada Cy fist",
        "fight Ada Cy - advantage",
    ],
)
def test_odds_are_what_the_dice_do(table, line):
    table.do(SMALL)
    assert_exact(table, line)


@pytest.mark.parametrize("seed", range(10))
def test_odds_are_what_the_dice_do_with_a_mix_of_effects(table_with, seed):
    table = table_with(mix("flesh-wound", seed, ["hit", "damage", "armour", "capacity"]))
    table.do(f"{SMALL}set Ada traits=mixed\nweapon fist rof=1")
    if seed % 2:
        table.do("setting check=over")
    assert_exact(table, "shoot Ada Cy dart 12")
    assert_exact(table, "fight Ada Cy fist")


@pytest.mark.parametrize(
    ("reroll", "words"),
    [("failures", "snub 3"), ("ones", "snub 3"), ("failures, 1, 10", "snub 3"), ("failures, 1", "dart 3 advantage")],
)
def test_the_chance_of_running_dry_counts_rerolls(table_with, reroll, words):
    table = table_with(f'[traits.steady]\neffects = [{{ on = "hit", reroll = "{reroll}" }}]')
    table.do(f"{SMALL}set Ada traits=steady")
    assert assert_exact(table, f"shoot Ada Cy {words}").empty != Fraction(1, 10)


def test_an_effect_on_rate_of_fire_counts_in_the_odds(table_with):
    table = table_with('[traits.quick]\neffects = [{ on = "attacks", add = 1 }]')
    table.do(f"{SMALL}set Ada traits=quick")
    assert assert_exact(table, "shoot Ada Cy dart 3").empty == Fraction(1, 10)


def test_odds_too_large_for_the_screen_say_so(table_with):
    table = table_with('[traits.steady]\neffects = [{ on = "hit", reroll = "failures, 1, 10" }]')
    table.do("weapon burp rof=100 capacity=40\nset Ada traits=steady")
    with in_a_hurry(), pytest.raises(TooMuchWork):
        table.odds("Ada Cy burp 3 advantage")


def test_blasts_that_are_aimed_apart_count_for_the_first_target_and_all_for_capacity(table_with):
    table = table_with('[traits.steady]\neffects = [{ on = "hit", reroll = "failures" }]')
    table.do("weapon lobber capacity=2\nset Ada traits=steady")
    odds = assert_exact(table, "shoot Ada Cy,Di lobber dist=5,15", fields=("damage", "out", "empty"))
    assert odds.hit == 1 - Fraction(3, 10) ** 2
