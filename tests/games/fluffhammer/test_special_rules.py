from fractions import Fraction

import pytest


@pytest.fixture
def armed(table):
    def arm(traits, weapon="rifle"):
        table.do(f'weapon {weapon} traits="{traits}"')
        return table

    return arm


def test_twin_linked_rerolls_misses_under_its_own_name(armed):
    log = armed("Twin-linked").log("shoot Ash Mob rifle 9 dice=2,4,4")
    assert "Twin-linked: re-roll failures" in log
    assert "Re-roll 4+ (Twin-linked): [4✓] 1 hit" in log


def test_twin_linked_takes_the_place_of_a_high_bs_reroll(armed):
    table = armed("Twin-linked")
    table.do("set Ash bs=6")
    assert table.odds("Ash Mob rifle 9")["hit"] == Fraction(35, 36)


def test_twin_linked_rerolls_the_scatter_die(armed):
    assert armed("Twin-linked, Blast (5)", "lobber").result("shoot Ash Mob lobber 9 dice=1,5,1")["scatter"] == [0]


def test_rending_wounds_what_it_otherwise_could_not_and_keeps_its_pen_to_that_hit(armed):
    table = armed("Rending", "repeater")
    table.do("set Ogres t=9 armour=5\nshoot Ash Ogres repeater 9 dice=4,4,4,6,5,1")
    assert table["Ogres"]["damage"] == 1
    table.do("set Mob armour=5")
    log = table.log("shoot Ash Mob repeater 9 dice=4,4,4,6,5,1,3")
    assert "No save for 1 of 2 (armour 5, Pen 5)" in log
    assert table["Mob"]["models"] == 11


@pytest.mark.parametrize(
    ("trait", "toughness", "chance"),
    [
        ("Fleshbane", 9, "5/6"),
        ("Sniper", 1, "1/2"),
        ("Sniper", 9, "1/2"),
        ("Poisoned (3+)", 9, "2/3"),
        ("Poisoned (4+)", 2, "2/3"),
        ("Poisoned", 5, "1/2"),
        ("Gauss", 9, "1/6"),
        ("Shred", 3, "3/4"),
        ("Master-crafted", 3, "1/2"),
    ],
)
def test_the_chance_to_wound(armed, trait, toughness, chance):
    table = armed(trait)
    table.do(f"set Mob t={toughness}")
    assert table.odds("Ash Mob rifle 9")["harm"] == Fraction(chance) / 2


@pytest.mark.parametrize(
    ("trait", "distance", "chance"),
    [("Fleshbane", 9, 0), ("Gauss", 9, "1/6"), ("Armourbane", 19, "7/12"), ("Melta", 10, "7/12"), ("Melta", 10.5, 0)],
)
def test_the_chance_against_a_vehicle(armed, trait, distance, chance):
    assert armed(trait).odds(f"Ash Wagon rifle {distance} target-moved")["harm"] == Fraction(chance) / 2


@pytest.mark.parametrize(
    ("traits", "cover", "unsaved"),
    [("stealth", "", "5/6"), ("shrouded", "cover=4", "1/6"), ("stealth,shrouded", "cover=4", "1/6")],
)
def test_stealth_and_shrouded_improve_cover(table, traits, cover, unsaved):
    table.do(f"set Mob traits={traits}")
    assert table.odds(f"Ash Mob rifle 9 {cover}")["harm"] == Fraction(unsaved) / 4
    assert table.odds("Ash Mob torch")["harm"] == Fraction(1, 2)
    table.do('weapon rifle traits="Ignores Cover"')
    assert table.odds(f"Ash Mob rifle 9 {cover}")["harm"] == Fraction(1, 4)


def test_instant_death_and_eternal_warrior(armed):
    table = armed("Instant Death")
    table.do("shoot Ash Ogres rifle 9 dice=4,4")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (2, 0)
    table.do('set Ogres traits="Eternal Warrior"\nshoot Ash Ogres rifle 9 dice=4,4')
    table.do("shoot Ash Ogres cannon 9 force dice=4,1,4")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (2, 2)


def test_feel_no_pain_is_rolled_unless_the_wound_kills_outright(table):
    table.do('set Mob traits="Feel No Pain (4+)"\nshoot Ash Mob repeater 9 dice=4,4,1,4,4,4,3')
    assert table["Mob"]["models"] == 11
    table.do("shoot Ash Mob cannon 9 force dice=4,1,4")
    assert table["Mob"]["models"] == 10


def test_gets_hot_wounds_the_firers_last_of_all(armed):
    table = armed("Gets Hot")
    table.do("set Patrol armour=2\nshoot Patrol Mob rifle 9 dice=1,1,4,2,4,5,4")
    assert (table["Patrol"]["models"], table["Mob"]["models"]) == (5, 11)


def test_one_use_only_is_spent_until_the_battle_ends(armed):
    table = armed("One Use Only")
    table.do("start first=north\nnext\nshoot Ash Mob rifle 9 dice=1")
    assert table.weapon("Ash", "rifle") == ("spent", 0)
    table.do("finish skip=recovery")
    assert table.weapon("Ash", "rifle") == ("ready", 0)
    table.do("shoot Ash Mob rifle 9 dice=1\nstart first=north")
    assert table.weapon("Ash", "rifle") == ("spent", 0)
    table.do("undo")
    table.asked("start first=north")
    assert table.weapon("Ash", "rifle") == ("ready", 0)


def test_a_monster_goes_by_other_names(table):
    table.do('set Ogres traits="Monstrous Creature"')
    assert table.odds("Ash Ogres rifle 9")["hit"] == Fraction(2, 3)
