import pytest


def pool_and_dn(table, words):
    return table.log(f"odds {words}").splitlines()[1].split(" (")[0].strip()


def test_each_range_band_includes_its_upper_bound(table):
    bands = {distance: pool_and_dn(table, f"Ada Cy gun {distance}") for distance in (0, 10, 10.5, 20, 20.5, 30)}
    assert list(bands.values()) == ["5 dice, DN 2"] * 2 + ["4 dice, DN 2"] * 2 + ["4 dice, DN 4"] * 2


def test_past_long_range_the_shot_is_taken_and_misses_without_dice(table):
    table.do("start first=crew")
    assert table.hits("shoot Ada Cy gun 30.5 full-auto") == 0
    assert (table.weapon("Ada", "gun"), table["Ada"]["actions"]["combat"]) == (("empty", 1), 0)


def test_icons_must_reach_defence_and_a_six_is_two(table):
    assert table.hits("shoot Ada Cy gun 15 dice=3,5,3,2") == 0
    assert table.hits("shoot Ada Cy gun 15 dice=3,6,3,2,4") == 1
    assert (table["Cy"]["damage"], table["Ada"]["ammo"]) == (2, 3)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Ada Cy gun 15 aim bonus=2 dn=1", "7 dice, DN 3"),
        ("Ada Cy gun 15 cover", "4 dice, DN 3"),
        ("Ada Cy gun 15 cover full-cover", "4 dice, DN 4"),
        ("Ada Cy gun 15 bonus=-9", "1 die, DN 2"),
        ("Ada Cy,Di gun 15 full-cover=Cy", "4 dice, DN 6/5"),
        ("Ada Cy,Di gun 5,25", "4 dice, DN 6/7"),
        ("Ada Cy gun 15 full-auto", "7 dice, DN 2"),
        ("Ada Cy,Di gun 15 spray", "4 dice, DN 2/3"),
        ("Ada Cy,Di,Bo gun 15 spray", "4 dice, DN 3/4/3"),
        ("Ada Cy cannon 15", "4 dice, DN 4"),
        ("Ada Cy cannon 15 brace", "4 dice, DN 2"),
        ("Ada Cy needle 15 aim=safe", "4 dice, DN 2"),
        ("Ada Cy torch 5 full-cover", "4 dice, DN 2"),
        ("Ada Cy dart 1", "4 dice, DN 2"),
        ("Rats Ada gun 15", "9 dice, DN 2"),
    ],
)
def test_modifiers_change_the_pool_and_the_dn(table, words, expected):
    assert pool_and_dn(table, words) == expected


def test_wounds_hinder_the_shooter_but_shock_does_not(table):
    table.do("set Ada shock=2")
    assert pool_and_dn(table, "Ada Cy gun 15") == "4 dice, DN 2"
    table.do("damage Ada 1")
    assert pool_and_dn(table, "Ada Cy gun 15") == "4 dice, DN 3"


def test_enough_strength_carries_a_heavy_weapon(table):
    table.do("set Ada strength=3")
    assert pool_and_dn(table, "Ada Cy cannon 15") == "4 dice, DN 2"


def test_an_engaged_fighter_fires_only_a_pistol_without_aim_or_the_short_range_die(table):
    table.do("engage Ada Cy")
    assert "only a Pistol" in table.forbidden("shoot Ada Di gun 15")
    assert "can't Aim" in table.forbidden("aim Ada")
    assert pool_and_dn(table, "Ada Cy 1 aim") == "4 dice, DN 4"


def test_only_sixes_that_the_hit_can_spare_are_shifted(table):
    table.do("shoot Ada Di gun 15 dice=2,6,6,2,4")
    assert table["Di"]["damage"] == 2
    table.do("shoot Ada Cy gun 15 dice=2,6,6,6,4,4,4")
    table.do("shoot Ada Bo gun 15 shift=1 dice=2,6,6,6,4,4")
    assert (table["Cy"]["damage"], table["Bo"]["damage"]) == (4, 3)


@pytest.mark.parametrize(
    ("words", "wounds"),
    [
        ("ripper 10 dice=4,4,2,2,2,2,3,5", 6),
        ("ripper 11 dice=4,4,2,2,4", 4),
        ("cooker 10 dice=4,4,2,2,2,5", 3),
        ("cooker 11 dice=4,4,2,2,5", 2),
        ("needle 15 aim dice=4,4,2,2,2,2,6,4", 4),
        ("needle 15 dice=4,4,2,2", 1),
    ],
)
def test_traits_change_the_extra_damage(table, words, wounds):
    table.do(f"shoot Ada Cy {words}")
    assert table["Cy"]["damage"] == wounds


def test_a_multi_attack_judges_one_test_against_each_defence_without_shifting(table):
    assert table.hits("shoot Ada Cy,Di gun 15 dice=4,4,4,4,6") == 1
    assert table.hits("shoot Ada Cy,Di gun 15 dice=4,6,6,6,4") == 2
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (5, 2)
    table.refused("shoot Ada Cy,Cy gun 15")


def test_spare_icons_strike_more_of_a_mob_which_falls_only_above_its_resilience(table):
    assert table.hits("shoot Ada Rats popper 8 dice=4,6,2,2,4") == 2
    assert (table["Rats"]["models"], table["Rats"]["shock"]) == (9, 0)
    assert table.hits("shoot Ada Rats popper 8 dice=4,6,6,2,6") == 4
    assert table["Rats"]["models"] == 5


def test_spray_at_a_mob_takes_the_whole_turn_and_strikes_no_more_than_are_there(table):
    table.do("set Rats models=3\nstart first=crew\nmove Ada")
    assert "Movement" in table.forbidden("shoot Ada Rats gun 15 spray")
    table.do("undo")
    assert table.hits("shoot Ada Rats gun 15 spray dice=4,4,2,2,1") == 3
    assert table["Rats"]["out"]
    assert not any(table["Ada"]["actions"].values())


@pytest.mark.parametrize(
    "words",
    ["Cy,Di gun 15 full-auto", "Cy gun 15 spray", "Rats gun 15 spray full-auto", "Cy mortar 15 full-auto", "Cy dart 9"],
)
def test_salvo_options_and_throws_have_their_limits(table, words):
    table.forbidden(f"shoot Ada {words}")


def test_a_wrath_one_sends_the_shot_at_another_in_the_melee_by_its_own_defence(table):
    table.do("engage Cy Bo\nengage Bo Di")
    assert table.hits("shoot Ada Cy gun 15 dice=1,4,4,2,1,6") == 0
    assert (table["Bo"]["damage"], table["Cy"]["damage"]) == (3, 0)
    table.do("shoot Ada Cy gun 15 dice=1,4,4,2,2")
    assert (table["Di"]["damage"], table.weapon("Ada", "gun")) == (0, ("ready", 0))


def test_the_shooter_is_never_the_one_hit_in_its_own_melee(table):
    table.do("engage Ada Cy\nshoot Ada Cy popper 1 dice=1,2,2,2,5,5")
    assert table["Ada"]["conditions"] == ["prone"]
    table.do("engage Cy Bo\nshoot Ada Cy popper 1 dice=1,6,6,2,6")
    assert table["Bo"]["damage"] == 1


def test_aim_taken_earlier_can_be_spent_on_safety(table):
    table.do("engage Cy Bo\nstart first=crew\naim Ada\nshoot Ada Cy gun 15 aim=safe dice=1,4,4,2,3,1,4")
    assert (table["Cy"]["damage"], table["Bo"]["damage"], table.weapon("Ada", "gun")[0]) == (2, 0, "jammed")


def test_aim_uses_the_movement_and_lasts_for_one_shot(table):
    table.do("aim Ada\nshoot Ada Cy gun 15 dice=2,2,2,2,2")
    assert pool_and_dn(table, "Ada Cy gun 15") == "4 dice, DN 2"
    table.do("start first=crew\nmove Ada")
    assert "Movement" in table.forbidden("shoot Ada Cy gun 15 aim")
    table.do("undo\naim Ada\nnext")
    assert pool_and_dn(table, "Ada Cy gun 15") == "4 dice, DN 2"


def test_bracing_holds_until_the_fighter_moves(table):
    table.do("start first=crew\nbrace Ada")
    table.forbidden("move Ada")
    table.do("next\nnext\nnext\nnext\nnext")
    assert pool_and_dn(table, "Ada Cy cannon 15") == "4 dice, DN 2"
    table.do("move Ada")
    assert pool_and_dn(table, "Ada Cy cannon 15") == "4 dice, DN 4"


def test_fighting_engages_and_adds_strength(table):
    table.do("fight Ada Cy dice=4,4,2,6")
    assert (table["Cy"]["damage"], table["Cy"]["engaged"]) == (3, ["Ada"])
    table.do("set Bo strength=6\nfight Bo Cy dice=4,4,2,4")
    assert table["Cy"]["damage"] == 4


def test_the_wrath_die_is_set_apart_in_the_log(table):
    assert "[Wrath 3✗] [5✓] [2✗] [2✗] 1 Icon" in table.log("shoot Ada Cy gun 15 dice=3,5,2,2")


def test_the_numbers_come_from_the_ruleset(table_with):
    table = table_with("[numbers]\nshort_range_dice = 2\nicons = [0, 0, 1, 1, 1, 2]")
    table.do("shoot Ada Cy gun 5 dice=3,3,2,2,2,2,3")
    assert table["Cy"]["damage"] == 2
