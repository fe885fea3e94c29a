import pytest


def test_a_profile_fills_in_from_the_defaults_and_the_line_wins(table):
    table.do("add Eve side=NORTH profile=hand ws=9 weapons=snub,snub ammo=2")
    eve = table["Eve"]
    assert (eve["side"], eve["ammo"], list(eve["weapons"])) == ("north", 2, ["snub", "snub-2"])
    assert eve["stats"] == {"bs": 7, "ws": 9, "luck": 4, "grit": 6, "health": 12, "armour": 0, "actions": 2}


def test_count_numbers_fighters_and_no_two_share_a_label(table):
    table.do("add Rat side=south count=2\nadd Rat side=south count=2\ncopy Rat-1\ncopy Cy")
    assert list(table.shown["fighters"])[4:] == ["Rat-1", "Rat-2", "Rat-3", "Rat-4", "Rat-5", "Cy-2"]


def test_a_copy_is_fresh(table):
    table.do("damage Cy 3\nset Cy burp.state=empty\ncopy Cy Eve")
    assert (table["Eve"]["damage"], table.weapon("Eve", "burp"), table["Eve"]["stats"]["bs"]) == (0, ("ready", 0), 7)


def test_a_removed_fighter_comes_back_to_its_place_and_its_melee(table):
    table.do("engage Bo Cy\nremove Bo")
    assert table["Cy"]["engaged"] == []
    table.do("undo")
    assert (list(table.shown["fighters"]), table["Cy"]["engaged"]) == (["Ada", "Bo", "Cy", "Di"], ["Bo"])


def test_rename_equip_and_unequip(table):
    table.do("rename Di Dora\nequip Dora snub\nequip Dora snub\nunequip Dora snub")
    assert list(table["Dora"]["weapons"]) == ["snub-2"]
    table.refused("rename Dora ada")


def test_set_corrects_several_values_as_one_step(table):
    before = table.shown
    table.do("set Cy bs=2 damage=4 side=north traits=a,b bur.state=empty burp.wait=1")
    cy = table["Cy"]
    assert (cy["stats"]["bs"], cy["damage"], cy["side"], cy["traits"]) == (2, 4, "north", ["a", "b"])
    assert table.weapon("Cy", "burp") == ("empty", 1)
    table.do("undo")
    assert table.shown == before


def test_a_weapon_set_to_a_state_waits_as_the_rules_say(table):
    table.do("set Ada burp.state=empty sun.state=cooling")
    assert (table.weapon("Ada", "burp"), table.weapon("Ada", "sun")) == (("empty", 3), ("cooling", 3))
    table.do("set Ada burp.state=ready sun.wait=0")
    assert (table.weapon("Ada", "burp"), table.weapon("Ada", "sun")) == (("ready", 0), ("ready", 0))


@pytest.mark.parametrize("mending", ["heal Cy 1", "set Cy damage=11", "set Cy health=13"])
def test_out_follows_damage_both_ways(table, mending):
    table.do("set Cy damage=12")
    assert table["Cy"]["out"]
    table.do(mending)
    assert not table["Cy"]["out"]


def test_healing_stops_at_full_health(table):
    table.do("damage Cy 2\nheal Cy 9")
    assert table["Cy"]["damage"] == 0


def test_any_word_is_a_condition_and_a_timed_one_runs_out_on_its_bearers_turn(table):
    table.do('mark Cy "On Fire" rounds=2\nmark Cy prone\nstart first=north\nnext\nnext')
    assert table["Cy"]["conditions"] == ["on-fire", "prone"]
    table.do("next\nnext\nnext\nnext\nunmark Cy pro")
    assert table["Cy"]["conditions"] == []


def test_the_ordinary_check(table):
    assert [table.result(f"test Ada grit {words}")["passed"] for words in ("dice=6", "dice=7", "mod=1 dice=7")] == [
        True,
        False,
        True,
    ]


def test_a_refund_in_a_game_without_prices_is_no_fault(table):
    table.do("dismiss Ada refund")
    assert "Ada" not in table.shown["fighters"]
