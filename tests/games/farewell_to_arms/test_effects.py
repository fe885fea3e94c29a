from fractions import Fraction

HOUSE = """
[traits]
marksman.effects = [{ on = "hit", add = 1 }]
steady.effects = [{ on = "hit", reroll = "failures" }]
nimble.effects = [{ on = "defence", reroll = "failures" }]
hot.effects = [{ on = "damage", add = "d4" }, { on = "hit", natural = 20, mark = "acts-last" }]
numb.effects = [{ on = "test", when = "test.shock", add = 5 }]
"""


def test_a_bonus_to_hit_helps_whoever_attacks_though_the_defender_rolls(table_with):
    table = table_with(HOUSE)
    table.do("set Ana traits=marksman\nset Gnaw traits+=marksman")
    assert "+1 to hit Marksman" in table.log("shoot Ana Gnaw dice=9,1")
    assert table["Gnaw"]["damage"] == 1
    assert (table.hits("shoot Gnaw Ana dice=9,1"), table.hits("shoot Gnaw Ana dice=10")) == (1, 0)


def test_an_enemy_that_rerolls_misses_has_a_dodge_rolled_again(table_with):
    table = table_with(HOUSE)
    table.do("set Gnaw traits+=steady\nset Bram traits=nimble")
    assert table.odds("Gnaw Ana")["hit"] == 1 - Fraction(12, 20) ** 2
    assert table.hits("shoot Gnaw Ana dice=15,3,1") == 1
    table.do("set Gnaw traits=npc")
    assert table.odds("Gnaw Bram")["hit"] == Fraction(8, 20) ** 2


def test_a_blast_shares_the_dice_that_an_effect_adds(table_with):
    table = table_with(HOUSE)
    table.do("weapon scatter traits=hot,blast-2\nshoot Ana Gnaw,Rot scatter dice=20,1,2,4")
    assert (table["Gnaw"]["damage"], table["Rot"]["damage"]) == (7, 7)
    assert table["Rot"]["conditions"] == ["acts-last"]


def test_the_shock_test_takes_effects(table_with):
    table = table_with(HOUSE)
    table.do("set Gnaw traits+=numb")
    assert "+5 Numb" in table.log("shoot Ana Gnaw howler dice=15,1,7")
    assert not table.result("test Gnaw toughness dice=7")["passed"]
