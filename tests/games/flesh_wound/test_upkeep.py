def test_equal_dice_empty_a_weapon_only_at_capacity_and_the_log_says_why(table):
    table.do("shoot Ada Cy burp 5 dice=4,4,5")
    assert table.weapon("Ada", "burp") == ("ready", 0)
    assert "three 4s reach Capacity 3" in table.log("shoot Ada Cy burp 5 dice=4,4,4")
    assert (table.weapon("Ada", "burp"), table["Cy"]["damage"]) == (("empty", 3), 12)
    assert "3 reload actions to go" in table.forbidden("shoot Ada Di burp 5")


def test_discarded_dice_count_toward_capacity_and_luck_dice_do_not(table):
    table.do("shoot Ada Cy burp 5 los=Di dice=9,9,1,9,9")
    assert table.weapon("Ada", "burp") == ("ready", 0)
    table.do("shoot Ada Cy burp 5 advantage dice=1,9,2,9,3,9")
    assert table.weapon("Ada", "burp") == ("empty", 3)


def test_reloading_keeps_its_progress_and_grit_counts_double(table):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=9,9,9\nreload Ada dice=7")
    table.forbidden("reload Ada burp")
    table.do("next\nnext\nnext\nnext")
    assert table.weapon("Ada", "burp") == ("empty", 2)
    table.do("reload Ada burp dice=6")
    assert table.weapon("Ada", "burp") == ("ready", 0)
    table.forbidden("reload Ada burp")


def test_cooling_skips_the_activation_in_which_it_overheated(table):
    table.do("start first=north\nshoot Ada Cy sun 5 dice=9,9")
    table.forbidden("reload Ada sun")
    table.do("next\nnext\nnext\nnext")
    assert table.weapon("Ada", "sun") == ("cooling", 3)
    table.do("activate Ada\nnext dice=5")
    assert table.weapon("Ada", "sun") == ("cooling", 2)
    table.do("next\nnext\nnext\nactivate Ada\nnext dice=4")
    assert table.weapon("Ada", "sun") == ("ready", 0)


def test_a_setting_counts_the_first_activation(table):
    table.do("setting cooldown_counts_first_activation=true\nstart first=north\nshoot Ada Cy sun 5 dice=9,9")
    table.do("next dice=10")
    assert table.weapon("Ada", "sun") == ("cooling", 2)


def test_tick_cools_each_weapon_with_its_own_check(table):
    table.do("equip Ada sun\nshoot Ada Cy sun+sun-2 5 dice=9,9,8,8\ntick Ada dice=4,5")
    assert (table.weapon("Ada", "sun"), table.weapon("Ada", "sun-2")) == (("cooling", 1), ("cooling", 2))


def test_between_battles_fighters_heal_and_weapons_are_ready(table):
    table.do("start first=north\nshoot Ada Cy sun 5 dice=1,1\ndamage Di 20\nfinish winner=north")
    assert (table["Cy"]["damage"], table["Di"]["out"], table.weapon("Ada", "sun")) == (0, False, ("ready", 0))
