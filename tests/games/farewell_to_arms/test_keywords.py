import pytest


def test_scoped_has_one_aim_and_aiming_adds_nothing(table):
    table.do("aim Ana hit")
    assert table.hits("shoot Ana Gnaw glass dice=7") == 0
    table.do("aim Ana damage\nshoot Ana Gnaw glass dice=8,4")
    assert table["Gnaw"]["damage"] == 4
    assert table.hits("shoot Ana Rot glass aim=damage dice=9") == 0
    table.do("shoot Ana Rot glass aim=damage dice=10,4")
    assert table["Rot"]["damage"] == 6


def test_scoped_is_no_use_in_melee_and_no_other_weapon_aims_for_free(table):
    table.forbidden("shoot Ana Gnaw pepperbox aim=hit")
    table.do("engage Ana Rot")
    assert "Scoped" in table.forbidden("shoot Ana Gnaw glass")


def test_a_blast_tests_against_the_first_and_each_rolls_its_own_armour(table):
    table.do("set Gnaw armour=1\nset Rot armour=4 cover=2")
    assert table.hits("shoot Ana Gnaw,Rot scatter dice=10,6,1,4") == 1
    assert (table["Gnaw"]["damage"], table["Rot"]["damage"], table["Ana"]["ammo"]) == (5, 2, 8)


def test_a_blast_catches_no_more_than_its_rating(table):
    table.forbidden("shoot Ana Gnaw,Rot,Bram scatter")
    table.forbidden("shoot Ana Gnaw scatter caught=Rot,Bram")
    table.forbidden("shoot Ana Gnaw,Rot pepperbox")
    table.refused("shoot Ana Gnaw,Gnaw scatter")


def test_the_screen_asks_who_else_is_in_the_blast_only_where_it_matters(table):
    assert table.asked("shoot Ana Gnaw mortar dice=2") == []
    table.asked("shoot Ana Gnaw scatter dice=10,3", [table.id_of("Rot")])
    assert table["Rot"]["damage"] == 3
    table.do("cover Bram full")
    (ask,) = table.asked("shoot Ana Gnaw mortar dice=2", [table.id_of("Bram")])
    assert (len(ask.choices), table["Bram"]["stats"]["cover"]) == (1, 1)


@pytest.mark.parametrize(("tier", "dice"), [(1, []), (2, []), (3, [2]), (4, [4])])
def test_impact_lowers_the_armour_die_for_this_hit_alone(table, tier, dice):
    table.do(f"set Gnaw armour={tier}")
    rolls = table.do("shoot Ana Gnaw awl dice=10,8" + ",1" * len(dice)).rolls
    assert ([roll.sides for roll in rolls[2:]], table["Gnaw"]["stats"]["armour"]) == (dice, tier)


@pytest.mark.parametrize(
    ("dice", "armour"), [("2", [2, 2]), ("1,2", [2, 2]), ("12,9,4,4", [1, 1]), ("20,5,5,4,4", [0, 1])]
)
def test_heavy_wears_every_targets_cover_and_on_a_hit_its_armour(table, dice, armour):
    table.do(f"set Gnaw armour=2 cover=1\nset Rot armour=2 cover=3\nshoot Ana Gnaw,Rot mortar dice={dice}")
    stats = [table[name]["stats"] for name in ("Gnaw", "Rot")]
    assert ([each["cover"] for each in stats], [each["armour"] for each in stats]) == ([0, 2], armour)


def test_shock_is_a_toughness_test_at_14_after_a_hit(table):
    table.do("shoot Ana Gnaw howler dice=9\nshoot Ana Gnaw howler dice=10,1,12")
    assert table["Gnaw"]["shock"] == 0
    table.do("shoot Ana Gnaw howler dice=10,1,11,3")
    assert (table["Gnaw"]["shock"], table["Gnaw"]["conditions"]) == (3, ["item-left"])


def test_burn_comes_as_each_round_begins_and_ignores_armour(table):
    table.do("set Gnaw armour=4\nstart first=line\nshoot Ana Gnaw pitch dice=10,1,8")
    table.do("next\nnext dice=4\nnext\nnext dice=2\nnext\nnext dice=1\nnext\nnext")
    assert (table["Gnaw"]["damage"], table["Gnaw"]["conditions"]) == (7, [])


@pytest.mark.parametrize("weapons", [("pitch", "ember"), ("ember", "pitch")])
def test_a_new_burn_keeps_the_longer_count(table, weapons):
    for weapon in weapons:
        table.do(f"shoot Ana Gnaw {weapon} dice=10,1")
    table.do("tick Gnaw dice=1\ntick Gnaw dice=1\ntick Gnaw dice=1\ntick Gnaw")
    assert table["Gnaw"]["damage"] == 5


def test_a_miss_sets_no_fire_and_a_fire_that_kills_is_credited(table):
    table.do("set Gnaw damage=27\nshoot Ana Rot pitch dice=9\nstart first=line\nshoot Ana Gnaw pitch dice=10,1")
    table.do("next\nnext dice=2")
    assert table.referee.state.battles[-1].kills == {table.id_of("Ana"): 1}


def test_keywords_apply_in_the_rules_order_however_they_are_listed(table):
    table.do("set Gnaw armour=2")
    log = table.log("shoot Ana Gnaw doom dice=10,5,1,3,1")
    keywords = ("Scoped", "Blast", "Impact (1):", "Heavy", "Shock", "Burn", "Cursed", "Crows")
    places = [log.index(word) for word in keywords]
    assert places == sorted(places)


def test_each_target_rolls_all_its_dice_before_the_next(table):
    table.do("set Ana armour=2 damage=26\nset Bram armour=3")
    rolls = table.do("shoot Gnaw Ana,Bram doom dice=2,5,1,3,1,2,4,19").rolls
    assert [roll.purpose for roll in rolls] == [
        *("defence", "damage"),
        *("armour", "Shock test", "SHOCK", "at 0 HP"),
        *("armour", "Shock test"),
    ]
    assert table["Ana"]["damage"] == 28


def test_the_targets_own_side_is_offered_first_for_a_blast(table):
    (ask,) = table.asked("shoot Ana Gnaw scatter dice=15,1", [])
    assert [choice.key for choice in ask.choices] == [table.id_of("Rot"), table.id_of("Bram")]
