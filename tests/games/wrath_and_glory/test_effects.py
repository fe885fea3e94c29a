"""A group's own traits and conditions."""

from fractions import Fraction

import pytest


def with_trait(table_with, effects, bearer="Ada"):
    table = table_with(f"[traits.mine]\neffects = [{effects}]\n")
    table.do(f"set {bearer} traits+=mine")
    return table


@pytest.mark.parametrize(
    ("effect", "bearer", "dice", "wounds", "shown"),
    [
        ('on = "hit", add = 1', "Ada", "2,2,2,4,4,1", 1, "+1 die Mine"),
        ('on = "dn", add = -1', "Ada", "2,2,2,4,1", 1, "-1 DN Mine"),
        ('on = "defence", add = 1', "Cy", "2,2,4,4", 0, "+1 Defence Mine"),
        ('on = "ed", add = 1', "Ada", "2,2,4,4,4,4", 3, "+1 ED Mine"),
        ('on = "ed", reroll = "ones"', "Ada", "2,2,4,4,1,6", 3, "Mine: re-roll 1s ED"),
        ('on = "damage", add = 2', "Ada", "2,2,4,4,1", 3, "+2 damage Mine"),
        ('on = "ap", when = "hit.shifted", add = -2', "Ada", "2,6,4,4,1,1", 3, "Mine: -2 AP"),
        ('on = "resilience", add = 2', "Cy", "2,2,4,4,6", 1, "+2 Resilience Mine"),
    ],
)
def test_an_effect_acts_at_its_point_under_its_name(table_with, effect, bearer, dice, wounds, shown):
    table = with_trait(table_with, f"{{ {effect} }}", bearer)
    assert shown in table.log(f"shoot Ada Cy gun 15 dice={dice}")
    assert table["Cy"]["damage"] == wounds


def test_a_re_roll_follows_its_roll_and_leaves_a_wrath_one(table_with):
    table = with_trait(table_with, '{ on = "hit", reroll = "failures" }, { on = "test", reroll = "ones" }')
    assert table.hits("shoot Ada Cy gun 15 complication=none dice=1,2,4,3,2,5,1") == 1
    assert table.result("test Ada agility 2 dice=2,1,6")["passed"]
    table.do("set Ada agility=2 bs=0\nset Cy defence=1")
    assert table.odds("Ada Cy gun 15")["hit"] == 1 - Fraction(1, 3) * Fraction(1, 4)
