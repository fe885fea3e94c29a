from collections import Counter
from fractions import Fraction
from itertools import product

import pytest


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


@pytest.mark.parametrize("words", ["Ada Cy burp 25", "Ada Cy lobber 25", "Ada Cy snub+sun 9 advantage"])
def test_seeded_shots_agree_with_the_odds(table_with, words):
    table = table_with(seed=7)
    odds = table.odds(words)
    hit, mean = table.sample(f"shoot {words}", 300, lambda result: (result["hits"] > 0, table["Cy"]["damage"]))
    assert hit == pytest.approx(odds["hit"], abs=0.08)
    assert mean == pytest.approx(odds["mean"], rel=0.12)
