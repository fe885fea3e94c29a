import pytest


@pytest.mark.parametrize(("face", "side"), [(3, "dead"), (4, "line")])
def test_initiative_is_rolled_once_and_holds_for_every_round(table, face, side):
    table.do(f"start dice={face}")
    assert table.turn["side"] == side
    table.do("next\nnext")
    assert (table.turn["round"], table.turn["side"]) == (2, side)


def test_the_enemies_are_found_wherever_they_stand_on_the_roster(table):
    table.do("set Ana traits=npc\nset Bram traits=npc\nset Gnaw traits=-\nstart dice=1")
    assert table.turn["side"] == "line"


def test_each_watcher_has_one_ranged_attack_and_still_acts_in_round_one(table):
    table.do("watch Ana\nstart first=line")
    assert table.turn["phase"] == "watch"
    for line in ("shoot Bram Gnaw", "shoot Gnaw Ana", "fight Ana Gnaw", "aim Ana hit"):
        table.forbidden(line)
    table.do("shoot Ana Gnaw pitch dice=2")
    table.forbidden("shoot Ana Gnaw")
    table.do("next\nshoot Ana Gnaw dice=2")
    assert (table.turn["round"], table.turn["phase"]) == (1, None)


def test_an_unused_watch_ends_with_initiative(table):
    table.do("watch Ana\nstart\nnext dice=1")
    assert table["Ana"]["conditions"] == []
    table.forbidden("shoot Ana Gnaw")


def test_only_a_grvnt_outside_combat_goes_on_watch(table):
    table.forbidden("watch Gnaw")
    table.do("start first=line")
    table.forbidden("watch Ana")


def test_a_watcher_rests_only_after_standing_down(table):
    table.do("damage Ana 5\nwatch Ana\nwatch Ana")
    assert "On Watch" in table.forbidden("rest Ana night")
    table.asked("watch Ana", ["yes"])
    table.do("rest Ana dice=4")
    assert table["Ana"]["damage"] == 1


def test_a_night_heals_d6_and_removes_d2_shock_down_to_0(table):
    table.do("set Ana damage=4 shock=1\nrest Ana night dice=6,2")
    assert (table["Ana"]["damage"], table["Ana"]["shock"]) == (0, 0)


def test_nobody_rests_in_a_battle_or_in_death(table):
    table.do("damage Bram 40")
    table.forbidden("rest Bram")
    table.do("start first=line")
    table.forbidden("rest Ana")


def test_dawn_rolls_the_ammo_die_of_each_living_grvnt_with_none(table):
    table.do("set Ana ammo=1\nset Bram ammo=0\nadd Cole side=line\nadd Dun side=line\ndamage Dun 20\ndawn dice=8,3")
    assert [table[name]["ammo"] for name in ("Ana", "Bram", "Cole", "Dun", "Gnaw")] == [1, 8, 3, 0, 0]


@pytest.mark.parametrize(
    ("dice", "ammo", "kit", "damage"),
    [
        ("1", 9, [], 0),
        ("2", 10, [], 0),
        ("3", 9, ["ration"], 0),
        ("4,5,2", 9, ["dog tags (52 silver)"], 0),
        ("5", 9, ["grenade"], 0),
        ("6", 11, [], 0),
        ("7", 9, ["special Ammo"], 0),
        ("8", 9, ["scroll"], 0),
        ("9", 9, ["helmet"], 0),
        ("0,3", 9, [], 3),
    ],
)
def test_each_find_goes_where_it_belongs(table, dice, ammo, kit, damage):
    table.do(f"set Ana armour=1\ndamage Rot 30\nloot Ana Rot dice={dice}")
    assert (table["Ana"]["ammo"], table["Ana"]["kit"], table["Ana"]["damage"]) == (ammo, kit, damage)


def test_only_a_grvnt_searches_only_the_dead_and_only_once(table):
    table.forbidden("loot Ana Rot")
    table.do("damage Rot 30")
    table.forbidden("loot Gnaw Rot")
    table.do("loot Ana Rot dice=1")
    table.forbidden("loot Bram Rot")


def test_moving_and_searching_leave_the_action(table):
    table.do("damage Rot 30\nstart first=line\nmove Ana\nloot Ana Rot dice=1")
    assert table["Ana"]["actions"] == {"action": 1}
    table.do("shoot Ana Gnaw dice=2\ndamage Gnaw 30\nnext\nloot Ana Gnaw dice=2")
    assert table["Ana"]["ammo"] == 9


def test_wounds_shock_armour_and_ammo_outlast_a_battle_but_cover_and_fire_do_not(table):
    table.do("set Ana armour=3 cover=2\nstart first=dead\nshoot Gnaw Ana doom dice=2,9,2,3,1\ndamage Bram 40\nfinish")
    ana = table["Ana"]
    assert (ana["damage"], ana["shock"], ana["stats"]["armour"], ana["ammo"]) == (7, 1, 2, 9)
    assert (ana["stats"]["cover"], ana["conditions"], table["Bram"]["dead"]) == (0, ["acts-last"], True)


def test_a_script_takes_the_steps_after_a_battle_that_it_names(table):
    table.do("start first=line\nset Ana damage=9 shock=3\nset Bram ammo=0\ndamage Rot 30")
    table.do("finish take=loot,rest,dawn dice=3,5,2,7")
    assert (table["Bram"]["kit"], table["Bram"]["ammo"]) == (["ration"], 7)
    assert (table["Ana"]["damage"], table["Ana"]["shock"]) == (4, 1)


def test_the_screen_asks_who_searches_whom_and_who_rests(table):
    table.do("start first=line\ndamage Ana 5\ndamage Bram 5\ndamage Gnaw 30\ndamage Rot 30\nfinish stepwise")
    bram = table.id_of("Bram")
    asks = table.asked("step dice=6", ["-"], [bram])
    assert [ask.prompt for ask in asks] == ["Who searches Gnaw?", "Who searches Rot?"]
    table.asked("step dice=4", [bram], ["short"])
    assert (table["Bram"]["ammo"], table["Bram"]["damage"], table["Ana"]["damage"]) == (11, 1, 5)


def test_bodies_of_an_earlier_battle_are_not_offered_again(table):
    table.do("start first=line\ndamage Rot 30\nfinish\nstart first=line\nfinish stepwise")
    assert table.asked("step loot") == []
