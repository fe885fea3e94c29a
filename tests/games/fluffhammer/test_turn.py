import pytest

MISS = "dice=1,1,1,1"


@pytest.fixture
def battle(table):
    table.do("start first=north")
    return table


def shots(table, words):
    return int(table.log(f"odds {words}").splitlines()[1].split()[0])


def test_each_model_fires_once_a_turn(battle):
    battle.do("brace Patrol\nnext\nshoot Patrol Mob rifle 10 firing=3 dice=1,1,1")
    assert "only 1 model" in battle.forbidden("shoot Patrol Mob rifle 10 firing=2")
    assert "Torch and Cannon" in battle.log("shoot Patrol Mob 10 dice=1")
    battle.forbidden("shoot Patrol Mob rifle 10")
    assert battle.result("shoot Patrol Mob dice=1")["templates"] == 1
    battle.do("shoot Patrol Mob 10 dice=1,1")
    assert "already fired" in battle.forbidden("shoot Patrol Mob 10")
    battle.do("next shooting\nnext shooting\nshoot Patrol Mob torch dice=1")
    battle.do(f"shoot Patrol Mob rifle 10 {MISS}")


def test_a_model_with_two_guns_fires_one_until_corrected(battle):
    battle.do("next\nshoot Ash Mob rifle 10 dice=1")
    battle.forbidden("shoot Ash Mob repeater 10")
    battle.do("set Ash fired=0\nshoot Ash Mob rifle 10 dice=1")


def test_no_more_models_fire_than_carry_the_weapon(table):
    assert "only 4 models" in table.forbidden("shoot Patrol Mob rifle 10 firing=5")


def test_special_weapons_fall_last_and_return_after_the_battle(battle):
    battle.do("damage Patrol 3")
    assert shots(battle, "Patrol Mob rifle 10") == 1
    battle.do("damage Patrol 2\nbrace Patrol\nnext")
    battle.forbidden("shoot Patrol Mob torch")
    battle.do("shoot Patrol Mob 10 dice=1,1\nfinish")
    assert (battle["Patrol"]["models"], shots(battle, "Patrol Mob rifle 10")) == (6, 4)


def test_players_can_say_that_a_specialist_fell(table):
    table.refused("lost Patrol torch")
    table.do("damage Patrol 1\nlost Patrol torch")
    assert shots(table, "Patrol Mob rifle 10") == 4
    table.forbidden("shoot Patrol Mob torch")


def test_bracing_and_moving_exclude_each_other_for_one_turn(battle):
    battle.do("brace Ash\nmove Patrol")
    battle.forbidden("move Ash")
    assert "moved" in battle.forbidden("brace Patrol")
    battle.do("next")
    battle.forbidden("run Ash")
    battle.forbidden("shoot Patrol Mob cannon 10")
    battle.do("shoot Ash Mob cannon 10 dice=1,1\nnext movement\nnext movement\nbrace Patrol\nnext")
    battle.forbidden("shoot Ash Mob cannon 10")


def test_outside_a_battle_a_unit_stays_braced_until_it_moves(table):
    table.do("move Ash\nbrace Ash\ntick Ash\nshoot Ash Mob cannon 10 dice=1,1\nshoot Ash Mob cannon 10 dice=1,1")
    table.forbidden("charge Ash Mob")
    table.do("move Ash")
    table.forbidden("shoot Ash Mob cannon 10")
    table.do("brace Ash\nstart first=north\nmove Ash")


def test_outside_a_battle_a_move_ends_the_last_turns_bans(table):
    table.do("shoot Ash Mob rifle 10 single dice=1")
    assert "tick" in table.forbidden("charge Ash Mob")
    table.do("move Ash\ncharge Ash Mob")


@pytest.mark.parametrize("deed", ["brace Ash\nnext", "next\nrun Ash", "next\nshoot Ash Mob rifle 10 single dice=1"])
def test_a_ban_on_charging_holds_for_fight_too_but_not_against_a_charger(battle, deed):
    battle.do(f"{deed}\nnext")
    battle.forbidden("charge Ash Mob")
    assert "must charge" in battle.forbidden("fight Ash Mob")
    battle.do("next assault\ncharge Mob Ash\nfight Ash Mob dice=1,1")


def test_a_second_move_goes_ahead_with_a_warning(battle):
    assert "already" not in battle.log("move Ash 3")
    assert "already moved" in battle.log("move Ash 3")


def test_running_takes_the_place_of_shooting(battle):
    battle.forbidden("run Ash")
    assert "dangerous" in battle.log("next\nrun Ash")
    battle.forbidden("run Ash")
    battle.forbidden("shoot Ash Mob rifle 10")
    battle.do("shoot Patrol Mob torch dice=1")
    battle.forbidden("run Patrol")


def test_a_move_protects_a_vehicle_through_the_enemys_turn_only(battle):
    battle.do("next movement\nmove Wagon\nnext shooting\nnext shooting")
    assert battle.hits("shoot Ash Wagon rifle 10 dice=3") == 0
    battle.do("next shooting\nnext shooting")
    assert battle.hits("shoot Ash Wagon rifle 10 dice=3,6") == 1


def test_both_sides_fight_in_each_turn_but_only_one_charges(battle):
    battle.do("next assault")
    battle.forbidden("fight Ogres Ash")
    battle.do("fight Ash Ogres dice=1,1\nfight Ogres Ash dice=1,1,1,1,1,1")
    assert "already fought" in battle.log("fight Ash Ogres dice=1,1")
    assert "already" not in battle.log("next assault\nfight Ash Ogres dice=1,1")
    battle.do("next shooting")
    assert "engaged" in battle.forbidden("shoot Ash Mob rifle 10")


def test_damage_and_corrections_follow_the_models(table):
    table.do("damage Ogres 5\nheal Ogres 9")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (2, 0)
    table.do("set Ogres damage=7")
    assert table["Ogres"]["out"]
    table.do("heal Ogres 1")
    assert (table["Ogres"]["out"], table["Ogres"]["models"], table["Ogres"]["damage"]) == (False, 1, 2)


def test_leadership_is_two_dice_and_other_stats_one(table):
    table.do("set Ash s=8")
    lines = ("ld dice=3,4", "ld dice=4,4", "ld mod=1 dice=4,4", "t dice=3", "t dice=4", "s dice=6")
    assert [table.result(f"test Ash {line}")["passed"] for line in lines] == [True, False, True, True, False, False]
