import pytest


@pytest.mark.parametrize(
    ("face", "conditions", "out"),
    [(4, ["knocked-down"], False), (5, ["stunned"], False), (8, ["stunned"], False), (9, [], True)],
)
def test_the_injury_table(table, face, conditions, out):
    table.do(f"shoot Anna Crow dice=6,{face}")
    assert (table["Crow"]["conditions"], table["Crow"]["out"]) == (conditions, out)


def test_only_the_last_wound_and_those_after_it_roll_and_the_highest_counts(table):
    table.do("set Crow health=3\nshoot Anna Crow organ dice=12,6,6,5,2")
    assert (table["Crow"]["damage"], table["Crow"]["conditions"]) == (3, ["stunned"])


def test_a_twelve_is_critical_unless_it_alone_could_hit(table):
    table.do("set Dreg save=0 t=-5\nshoot Anna Dreg dice=12")
    assert table["Dreg"]["damage"] == 2
    assert "no critical" in table.log("shoot Anna Dreg cover dice=12")
    assert table["Dreg"]["damage"] == 3


@pytest.mark.parametrize(
    ("save", "dice", "damage"), [(8, "6,11", 0), (8, "6,10", 1), (9, "6,12", 0), (10, "6", 1), (0, "6", 1)]
)
def test_a_save_is_rolled_only_where_it_can_pass(table, save, dice, damage):
    table.do(f"set Dreg save={save}\nshoot Anna Dreg windlass dice={dice}")
    assert table["Dreg"]["damage"] == damage


def test_the_knocked_down_still_save_and_the_stunned_do_not(table):
    table.do("mark Dreg knocked-down\nshoot Anna Dreg dice=6,8")
    assert not table["Dreg"]["out"]
    table.do("shoot Anna Dreg dice=6,7")
    assert table["Dreg"]["out"]
    table.do("undo\nmark Dreg stunned\nshoot Anna Dreg dice=6")
    assert table["Dreg"]["out"]


def test_a_warrior_who_got_up_again_rolls_for_each_wound(table):
    table.do("shoot Anna Crow dice=6,1\nunmark Crow knocked-down\nshoot Anna Crow dice=12,1,6")
    assert (table["Crow"]["damage"], table["Crow"]["conditions"]) == (1, ["stunned"])


def test_the_optional_wound_roll_comes_before_saves_with_a_die_per_hit(table):
    table.do("setting wound_roll=7\nshoot Anna Dreg organ dice=12,6,6,7,6,7,1,8,1")
    assert table["Dreg"]["damage"] == 2


def test_recorded_damage_skips_armour_but_rolls_for_injury(table):
    table.do("damage Dreg 0\ndamage Dreg 3\ndamage Dreg 2 dice=3,9")
    assert table["Dreg"]["out"]
    table.do("heal Dreg 1")
    assert (table["Dreg"]["out"], table["Dreg"]["damage"]) == (False, 3)


def test_correcting_wounds_puts_nobody_out(table):
    table.do("set Dreg damage=4")
    assert not table["Dreg"]["out"]


def test_a_house_file_changes_single_rows_and_numbers(table_with):
    table = table_with(house='[injury]\nstunned.roll = "5-11"\nout.roll = 12\n[modifiers]\ncover = -3\n')
    assert table.hits("shoot Anna Crow cover dice=8") == 0
    table.do("shoot Anna Crow cover dice=9,11")
    assert table["Crow"]["conditions"] == ["stunned"]
