def test_a_die_per_attack_with_toughness_but_not_dodge(table):
    table.do("set Anna a=3\nset Dreg t=-1 save=0 traits=dodge\nsetting sparse_terrain=true")
    assert table.hits("fight Anna Dreg dice=7,8,12") == 2
    assert (table["Dreg"]["damage"], table["Dreg"]["engaged"]) == (3, ["Anna"])


def test_unarmed_is_two_worse(table):
    assert table.hits("fight Bert Dreg dice=8") == 0
    assert table.hits("fight Bert Dreg dice=9,8") == 1


def test_a_second_weapon_adds_its_own_attack_and_makes_all_harder(table):
    table.do("equip Anna pick\nset Anna a=2")
    assert table.hits("fight Anna Dreg maul+pick dice=7,8,8,8,10") == 2
    assert table["Dreg"]["damage"] == 1
    assert table.hits("fight Anna Dreg maul hands=2 dice=7,7,7") == 0
    assert table.hits("fight Anna Dreg maul dice=7,6,8") == 1


def test_two_weapons_are_used_unless_one_is_named(table):
    table.do("equip Anna pick")
    assert table.hits("fight Anna Dreg dice=7,7") == 0
    assert table.hits("fight Anna Dreg hands=1 dice=7,8") == 1


def test_some_weapons_are_never_one_of_two(table):
    table.do("equip Anna halberd\nequip Anna dagger")
    assert "Two handed" in table.forbidden("fight Anna Dreg maul+halberd")
    table.forbidden("fight Anna Dreg maul+dagger")
    table.refused("fight Anna Dreg hands=2")
    assert table.hits("fight Anna Dreg halberd dice=6,8") == 1


def test_the_knocked_down_face_the_higher_of_two_dice(table):
    table.do("set Anna a=2\nmark Crow knocked-down")
    assert table.hits("fight Anna Crow dice=7,1,6,6") == 1
    assert table["Crow"]["out"]


def test_bash_helps_only_against_the_knocked_down(table):
    table.do("equip Bert club")
    assert table.hits("fight Bert Crow dice=6") == 0
    table.do("mark Crow knocked-down")
    assert table.hits("fight Bert Crow dice=6,1") == 1


def test_the_stunned_are_put_out_without_a_die(table):
    table.do("set Anna a=2\nmark Dreg stunned")
    assert table.hits("fight Anna Dreg") == 2
    assert table["Dreg"]["out"]


def test_attacks_are_split_before_rolling(table):
    table.do("set Anna a=2\nfight Anna Crow,Esk dice=7,7,1,9")
    assert (table["Crow"]["conditions"], table["Esk"]["out"]) == (["knocked-down"], True)


def test_the_fallen_do_not_fight_and_friends_are_not_fought(table):
    table.forbidden("fight Anna Bert")
    table.do("mark Anna knocked-down")
    table.forbidden("fight Anna Crow")


def test_every_warband_fights_once_in_each_combat_phase(table):
    table.do("start first=watch")
    table.forbidden("fight Anna Crow")
    table.do("next combat\nfight Crow Anna dice=1\nfight Anna Crow dice=1")
    table.forbidden("fight Crow Anna")
    table.do("next combat\nfight Crow Anna dice=1\nfight Anna Crow dice=1")


def test_the_strike_order_is_shown_as_combat_begins(table):
    table.do("equip Esk spear\nset Crow i=3\nmark Bert knocked-down\nengage Bert Esk\nengage Crow Esk")
    table.do("start first=watch\nnext\ncharge Anna Esk")
    assert "Esk (Polearm), Anna (charged), Crow (I 3), Bert (stood up)" in table.log("next combat")
    assert "Crow (I 3), Anna = Bert = Esk (I 8)" in table.log("next combat")


def test_only_the_weapon_that_hit_gives_its_condition(table):
    table.do("trait sticky on=hit mark=hatred\nweapon tar range=melee traits=sticky\nweapon plain range=melee")
    table.do("add Twin side=watch profile=thug a=1 weapons=plain,tar\nset Dreg save=0")
    table.do("fight Twin Dreg plain+tar dice=11,1")
    assert table["Dreg"]["conditions"] == []
    table.do("undo\nfight Twin Dreg plain+tar dice=1,11")
    assert table["Dreg"]["conditions"] == ["hatred"]
