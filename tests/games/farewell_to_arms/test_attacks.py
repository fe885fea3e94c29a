import pytest


@pytest.mark.parametrize(("cover", "lowest"), [(0, 10), (1, 12), (2, 14)])
def test_cover_raises_the_dr_of_a_shot(table, cover, lowest):
    table.do(f"set Gnaw cover={cover}")
    assert table.hits(f"shoot Ana Gnaw dice={lowest - 1}") == 0
    assert table.hits(f"shoot Ana Gnaw dice={lowest},5") == 1
    assert table["Gnaw"]["damage"] == 5


def test_only_heavy_shoots_at_total_cover_and_counts_it_as_full(table):
    table.do("cover Gnaw total")
    assert "total cover" in table.forbidden("shoot Ana Gnaw")
    table.forbidden("shoot Ana Rot,Gnaw scatter")
    assert table.hits("shoot Ana Gnaw mortar dice=13") == 0
    table.do("cover Gnaw 3")
    assert table.hits("shoot Ana Gnaw mortar dice=14,1") == 1


def test_cover_can_be_amended_into_a_shot_and_then_stays(table):
    table.do("shoot Ana Gnaw dice=11,4")
    assert table.hits("amend cover") == 0
    assert (table["Gnaw"]["damage"], table["Gnaw"]["stats"]["cover"], table["Ana"]["ammo"]) == (0, 1, 8)


@pytest.mark.parametrize(("tier", "sides"), [(1, 2), (2, 4), (3, 6), (4, 8)])
def test_each_armour_tier_has_its_die_and_never_adds_damage(table, tier, sides):
    table.do(f"set Gnaw armour={tier}")
    assert table.do(f"shoot Ana Gnaw dice=10,1,{sides}").rolls[-1].sides == sides
    assert table["Gnaw"]["damage"] == 0


def test_a_natural_20_always_hits_rolls_twice_and_then_costs_a_tier(table):
    table.do("set Gnaw armour=3\naim Ana damage\nshoot Ana Gnaw mod=-20 dice=20,6,3,6")
    assert (table["Gnaw"]["damage"], table["Gnaw"]["stats"]["armour"]) == (5, 2)


@pytest.mark.parametrize(
    ("face", "ammo", "state", "damage"),
    [("1", 0, "ready", 0), ("2", 8, "jammed", 0), ("3", 8, "broken", 0), ("4,5,2", 8, "ready", 3)],
)
def test_a_natural_1_always_misses_and_rolls_on_the_fumble_table(table, face, ammo, state, damage):
    table.do("set Ana armour=1")
    assert table.hits(f"shoot Ana Gnaw mod=20 dice=1,{face}") == 0
    assert (table["Ana"]["ammo"], table.weapon("Ana", "pepperbox")[0], table["Ana"]["damage"]) == (ammo, state, damage)


@pytest.mark.parametrize(
    ("before", "weapon", "lowest"),
    [
        ("set Ana cover=0", "pepperbox", 9),
        ("set Ana cover=1", "pepperbox", 7),
        ("set Ana cover=3", "mortar", 5),
        ("engage Gnaw Bram", "pepperbox", 7),
        ("aim Gnaw hit", "pepperbox", 11),
        ("set Ana cover=0", "glass", 11),
    ],
)
def test_a_grvnt_defends_with_the_enemys_modifiers_reversed(table, before, weapon, lowest):
    table.do(before)
    dodge = table.do(f"shoot Gnaw Ana {weapon} dice={lowest}")
    assert (dodge.result["hits"], dodge.rolls[0].by) == (0, table.id_of("Ana"))
    table.do("undo")
    assert table.hits(f"shoot Gnaw Ana {weapon} dice={lowest - 1},2") == 1


def test_a_fumbled_defence_doubles_damage_before_armour_and_costs_a_tier(table):
    table.do("set Ana armour=2\nshoot Gnaw Ana dice=1,5,3")
    assert (table["Ana"]["damage"], table["Ana"]["stats"]["armour"]) == (7, 1)


def test_a_20_in_defence_earns_one_attack_in_the_enemys_turn(table):
    table.do("start first=dead\nshoot Gnaw Ana dice=20")
    table.forbidden("shoot Bram Gnaw")
    table.forbidden("aim Ana hit")
    table.do("shoot Ana Gnaw dice=2")
    table.forbidden("shoot Ana Gnaw")
    table.do("next\nshoot Ana Gnaw dice=2")


def test_a_free_attack_is_extra_to_the_action_and_lapses_with_the_grvnts_turn(table):
    table.do("start first=dead\nshoot Gnaw Ana dice=20\nfight Rot Bram dice=20\nnext")
    table.do("shoot Ana Gnaw dice=2\nshoot Ana Gnaw dice=2")
    table.forbidden("shoot Ana Gnaw")
    table.do("next")
    table.forbidden("fight Bram Rot")


def test_an_enemy_attacks_an_enemy_as_a_grvnt_would_without_ammo(table):
    assert table.hits("shoot Gnaw Rot dice=12") == 0
    assert table.hits("shoot Gnaw Rot dice=13,1") == 1


def test_close_combat_uses_strength_counts_total_cover_as_full_and_keeps_the_aim(table):
    table.do("cover Gnaw total\naim Ana hit")
    assert table.hits("fight Ana Gnaw dice=14") == 0
    table.do("fight Ana Gnaw dice=15,6")
    ana = table["Ana"]
    assert (table["Gnaw"]["damage"], ana["engaged"], ana["ammo"], ana["tracked"]["aim"]) == (6, ["Gnaw"], 9, "hit")


def test_bare_hands_deal_d2_and_cannot_break(table):
    assert table.do("fight Rot Ana dice=8,2").rolls[-1].sides == 2
    assert "no harm done" in table.log("fight Bram Rot dice=1,3")


@pytest.mark.parametrize(("face", "left"), [(1, 3), (2, 2), (3, 1)])
@pytest.mark.parametrize("damage", [30, 31])
def test_a_grvnt_at_0_or_minus_1_may_get_up(table, damage, face, left):
    table.do(f"damage Ana {damage} dice={face}")
    assert (table["Ana"]["damage"], table["Ana"]["out"]) == (30 - left, False)


def test_a_4_at_0_hp_brings_shock(table):
    table.do("damage Ana 30 dice=4,2")
    assert (table["Ana"]["damage"], table["Ana"]["shock"]) == (29, 2)


@pytest.mark.parametrize("words", ["Ana 30 dice=5", "Ana 31 dice=6", "Ana 32", "Gnaw 30"])
def test_the_rest_are_out(table, words):
    table.do(f"damage {words}")
    assert table[words.split()[0]]["out"]


def test_an_ordinary_test_is_d20_plus_the_stat_against_12(table):
    assert not table.result("test Ana agility dice=8")["passed"]
    assert table.result("test Ana agility dice=9")["passed"]
    assert table.result("test Ana agility mod=1 dice=8")["passed"]
