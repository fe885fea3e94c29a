import pytest

from companion.errors import InputError


def test_at_2_the_next_shock_roll_is_a_d6_and_only_the_next(table):
    table.do("set Gnaw shock=2")
    assert table.do("shoot Ana Gnaw howler dice=10,1,2,5").rolls[-1].sides == 6
    assert table.do("shoot Ana Gnaw howler dice=10,1,2,1").rolls[-1].sides == 4
    assert (table["Gnaw"]["shock"], table["Gnaw"]["conditions"]) == (8, ["self-wounding"])


@pytest.mark.parametrize(("shock", "damage"), [(3, 6), (4, 4), (6, 6)])
def test_only_at_4_does_a_fighter_deal_less(table, shock, damage):
    table.do(f"set Ana shock={shock}\nshoot Ana Gnaw dice=10,3\nfight Ana Gnaw dice=11,3")
    assert table["Gnaw"]["damage"] == damage


@pytest.mark.parametrize("rounds", [1, 2])
def test_at_5_a_fighter_picks_no_target_for_d2_of_its_turns(table, rounds):
    table.do(f"set Ana shock=1\nstart first=dead\nshoot Gnaw Ana howler dice=2,1,2,4,{rounds}\nnext")
    for _ in range(rounds):
        assert "can't pick a target" in table.forbidden("shoot Ana Gnaw")
        table.forbidden("fight Ana Gnaw")
        table.do("next\nnext")
    table.do("shoot Ana Gnaw dice=2")
    assert (table["Ana"]["shock"], table["Ana"]["conditions"]) == (5, [])


@pytest.mark.parametrize(("face", "out"), [(1, False), (2, True), (4, True)])
def test_12_or_more_kills(table, face, out):
    table.do(f"set Ana shock=10\nshoot Gnaw Ana howler dice=2,1,2,{face}")
    assert table["Ana"]["out"] is out


def test_one_killed_by_shock_does_not_roll_at_0_hp(table):
    table.do("set Ana shock=11 damage=29\nshoot Gnaw Ana howler dice=2,1,2,1")
    assert table["Ana"]["out"]


def test_the_effect_follows_corrections(table):
    table.do("set Ana shock=5")
    table.forbidden("shoot Ana Gnaw")
    table.do("set Ana shock=12")
    assert table["Ana"]["out"]
    table.do("set Ana shock=0")
    assert (table["Ana"]["out"], table["Ana"]["conditions"]) == (False, [])


def test_the_effect_outlives_the_battle_and_ends_with_rest(table):
    table.do("start first=line\nset Ana shock=6\nfinish")
    table.restart()
    assert table["Ana"]["conditions"] == ["firing-wild"]
    table.do("rest Ana night dice=1,2")
    assert (table["Ana"]["shock"], table["Ana"]["conditions"]) == (4, [])


def test_a_house_file_changes_one_row_of_the_track(table_with):
    table = table_with("[shock.trembling]\ndamage_penalty = 3")
    table.do("set Ana shock=4\nshoot Ana Gnaw dice=10,5\nshoot Ana Gnaw dice=10,1")
    assert table["Gnaw"]["damage"] == 2


def test_a_track_with_an_end_is_refused(table_with):
    with pytest.raises(InputError, match="no row covers 13"):
        table_with("[shock.dead]\nroll = 12")
