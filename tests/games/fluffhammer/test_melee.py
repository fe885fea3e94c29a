import pytest


@pytest.mark.parametrize(("their_ws", "needs"), [(2, 3), (3, 4), (6, 4), (7, 5)])
def test_weapon_skills_give_the_roll_to_hit(table, their_ws, needs):
    table.do(f"set Mob ws={their_ws}")
    assert table.hits(f"fight Ash Mob dice={needs - 1},{needs},4") == 1
    assert table["Mob"]["models"] == 11


def test_every_model_strikes_with_one_weapon_the_rarest_first(table):
    table.do("add Thugs side=north profile=ranger models=4 a=1 weapons=knife*2,maul*1\nset Ogres armour=4")
    maul, knives, bare = "4,2", "4,4,4,4,3,2", "1"
    assert table.hits(f"fight Thugs Ogres dice={maul},{knives},{bare}") == 3
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (2, 1)


def test_only_the_models_in_reach_need_fight(table):
    assert table.hits("fight Mob Patrol fighting=1 dice=1,1") == 0
    table.forbidden("fight Mob Patrol fighting=13")


def test_wiping_a_unit_out_ends_the_engagement(table):
    table.do("set Mob models=1\nfight Patrol Mob fighting=1 dice=4,1,4")
    assert table["Mob"]["out"]
    table.do("shoot Patrol Ogres torch dice=1")
