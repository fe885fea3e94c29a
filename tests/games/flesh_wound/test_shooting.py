import pytest


@pytest.mark.parametrize(("distance", "hits"), [(0, 3), (9.5, 3), (10, 2), (19, 2), (20, 1), (30, 0)])
def test_each_whole_multiple_of_range_is_minus_one(table, distance, hits):
    assert table.hits(f"shoot Ada Cy burp {distance} dice=7,6,5") == hits


def test_no_face_passes_or_fails_by_itself(table):
    assert table.hits("shoot Ada Cy burp 70 dice=1,2,3") == 0
    table.do("set Ada bs=10")
    assert table.hits("shoot Ada Cy burp 1 dice=10,9,8") == 3


def test_rolling_over_mirrors_the_check_and_its_margin(table):
    table.do("setting check=over")
    assert table.hits("shoot Ada Cy burp 5 dice=3,4,10") == 2
    assert table.result("shoot Ada - lobber 10 dice=5,2")["scatter"] == [0, 3]


def test_armour_comes_off_each_hit_and_never_heals(table):
    table.do("set Cy armour=1\nshoot Ada Cy burp 5 dice=1,2,3")
    assert table["Cy"]["damage"] == 3
    table.do("set Cy armour=9\nshoot Ada Cy burp 5 dice=1,2,3")
    assert table["Cy"]["damage"] == 3


def test_a_fighter_is_out_when_damage_reaches_health(table):
    table.do("damage Cy 11")
    assert not table["Cy"]["out"]
    table.do("shoot Ada Cy snub 1 dice=1,9")
    assert table["Cy"]["out"]
    assert "Cy is out" in table.forbidden("shoot Ada Cy burp 5")
    assert "Cy is out" in table.forbidden("shoot Cy Ada burp 5")


def test_only_a_listed_rate_of_fire_can_be_picked(table):
    assert table.hits("shoot Ada Cy burp 5 rof=2 dice=1,2") == 2
    assert "3 or 2" in table.refused("shoot Ada Cy burp 5 rof=1")


def test_a_firearm_is_aimed_at_an_enemy(table):
    table.forbidden("shoot Ada Bo burp 5")
    table.refused("shoot Ada - burp 5")


@pytest.mark.parametrize(
    ("options", "dice", "hits"),
    [("advantage", "9,1,8,9", 1), ("disadvantage", "9,1,2,3", 1), ("advantage disadvantage", "9,1", 1)],
)
def test_advantage_and_disadvantage_roll_pairs_and_cancel(table, options, dice, hits):
    assert table.hits(f"shoot Ada Cy burp 5 rof=2 {options} dice={dice}") == hits


def test_third_eye_shoots_the_unseen_along_a_straight_line(table):
    table.forbidden("shoot Ada Cy burp 5 unseen line")
    table.do('set Ada traits="Third Eye"')
    table.forbidden("shoot Ada Cy burp 5 unseen")
    assert table.hits("shoot Ada Cy burp 5 unseen line dice=1,2,9") == 2


def test_an_engaged_fighter_fires_only_pistols_at_its_own_opponents(table):
    table.do("engage Ada Cy\nengage Cy Bo\nengage Bo Di")
    table.forbidden("shoot Ada Cy burp 1")
    table.forbidden("shoot Ada Cy snub+burp 1")
    table.forbidden("shoot Ada Di snub 1")
    assert table.hits("shoot Ada Cy snub dice=1,2") == 2


def test_a_heavy_weapon_takes_two_actions_or_one_at_disadvantage(table):
    table.do("start first=north\nshoot Ada Cy thumper 5 dice=1,9")
    table.forbidden("move Ada")
    table.do("undo\nmove Ada")
    assert table.hits("shoot Ada Cy thumper 5 dice=1,9,2,3") == 1
    table.forbidden("shoot Ada Cy thumper 5")


def test_a_fighter_with_one_action_is_always_hurried(table):
    table.do("set Ada actions=1")
    assert table.hits("shoot Ada Cy thumper 5 dice=1,9,9,2") == 0


def test_paired_weapons_resolve_one_after_the_other_for_one_action(table):
    table.do("start first=north\nshoot Ada Cy snub+snub-2 3 los=Di dice=1,9,5,2,2")
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (3, 1)
    assert (table.weapon("Ada", "snub"), table.weapon("Ada", "snub-2")) == (("ready", 0), ("empty", 1))
    assert table["Ada"]["actions"] == {"action": 1}


def test_heavy_weapons_cannot_be_paired(table):
    table.forbidden("shoot Ada Cy thumper+snub 3")
    table.refused("shoot Ada Cy snub+snub 3")


def test_strays_go_round_from_the_lowest_luck(table):
    table.do("shoot Ada Cy burp 5 los=Bo,Di dice=8,9,10,3,9,2")
    assert [table[name]["damage"] for name in ("Bo", "Cy", "Di")] == [2, 0, 2]


def test_equal_luck_takes_strays_in_roster_order(table):
    table.do("set Di luck=8\nshoot Ada Cy burp 5 los=Di,Bo dice=1,2,10,9")
    assert (table["Bo"]["damage"], table["Di"]["damage"]) == (2, 0)


def test_who_is_in_sight_is_asked_only_after_a_miss_and_offered_again(table):
    assert table.asked("shoot Ada Cy burp 5 dice=1,2,3") == []
    table.asked("shoot Ada Cy burp 5 dice=1,2,9,1", [table.id_of("Di")])
    (again,) = table.asked("shoot Ada Cy burp 5 dice=8,9,10", [])
    assert again.suggested == (table.id_of("Di"),)


def test_a_blast_hits_each_group_once_a_shot_friend_or_foe(table):
    assert table.result("shoot Ada - lobber 10 caught=Cy,Bo/Cy dice=6,9") == {"hits": 1, "scatter": [0, 3]}
    assert (table["Cy"]["damage"], table["Bo"]["damage"]) == (6, 3)


def test_a_blast_catches_its_target_unless_it_scatters(table):
    table.do("shoot Ada Cy lobber 5 dice=7,8")
    assert table["Cy"]["damage"] == 3
    table.refused("shoot Ada Cy lobber 5 caught=Cy/-/Di dice=7,8")


def test_only_the_apps_own_dice_get_a_clock_direction(table_with):
    table = table_with(seed=1)
    assert "o'clock" in table.log("shoot Ada - lobber 90")
    assert "the way its die points" in table.log("shoot Ada - lobber 90 dice=1,2")


def test_passed_checks_add_templates_that_hit_once_at_any_range(table):
    assert table.result("shoot Ada - torch 40 caught=Cy,Bo dice=7,8")["templates"] == 3
    assert (table["Cy"]["damage"], table["Bo"]["damage"]) == (2, 2)


def test_close_combat_is_a_check_per_rate_of_fire_and_engages(table):
    assert table.hits("fight Ada Cy dice=4,5,1") == 2
    assert (table["Cy"]["damage"], table["Cy"]["engaged"]) == (4, ["Ada"])
    table.do("fight Di Ada dice=4")
    assert table["Ada"]["damage"] == 1


def test_a_blow_picks_among_its_weapons_rates_and_may_fall_on_a_friend(players):
    table = players("flesh-wound", '[weapons]\nflail = { type = "melee", rof = [1, 3], damage = 1 }')
    table.do("add Ada side=north weapons=flail\nadd Bo side=north")
    assert (table.hits("fight Ada Bo dice=1"), table.hits("fight Ada Bo rof=3 dice=1,2,3")) == (1, 3)
    assert "1 or 3" in table.refused("fight Ada Bo rof=2")


def test_nobody_on_the_bench_is_caught(table):
    table.do("bench Di")
    assert "on the bench" in table.forbidden("shoot Ada - lobber 5 caught=Cy/Di")


@pytest.mark.parametrize(
    ("shot", "summary"),
    [
        ("lobber 5 caught=Cy/Di dice=8,9", "0 of 2 on target, 2 hits, 6 damage"),
        ("lobber 5 dice=1,9", "1 of 2 on target, nobody is hit"),
        ("torch caught=Cy dice=1,9", "3 templates, 1 hit, 2 damage"),
    ],
)
def test_an_area_attack_is_summed_up_by_how_it_fell_and_whom_it_hit(table, shot, summary):
    assert summary in table.log(f"shoot Ada - {shot}")


def test_the_rulesets_numbers_change_the_game(players):
    numbers = "range_penalty = 2\nscatter_per_margin = 3\ntemplates_per_pass = 2\n"
    numbers += "passed_reload_counts = 1\npassed_cooling_counts = 3"
    table = players("flesh-wound", f"[numbers]\n{numbers}")
    table.do("add Ada side=north bs=6 weapons=grenade-launcher,flamer,plasma-gun\nadd Cy side=south")
    assert table.result("shoot Ada - grenade-launcher 10 dice=6")["scatter"] == [6]
    assert table.result("shoot Ada - flamer dice=1,1")["templates"] == 6
    table.do("reload Ada flamer dice=1\nshoot Ada Cy plasma-gun 5 dice=9,9\ntick Ada dice=1")
    assert (table.weapon("Ada", "flamer"), table.weapon("Ada", "plasma-gun")) == (("empty", 1), ("ready", 0))


def test_each_shot_of_a_blast_can_have_its_own_target_and_distance(table):
    assert table.result("shoot Ada Cy,Di lobber dist=5,25 dice=7,7")["scatter"] == [0, 2]
    table.do("shoot Ada Cy,Di lobber dist=5,25 dice=8,5")
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (3, 3)
    assert table.result("shoot Ada - lobber 15 points=35 caught=-/Di dice=7,4")["scatter"] == [1, 0]
    assert table["Di"]["damage"] == 6
    assert "3 places" in table.forbidden("shoot Ada Cy,Di lobber 5 points=9")
    assert "one target" in table.refused("shoot Ada Cy,Di burp 5")


@pytest.mark.parametrize(("shared", "hurt"), [("false", (2, 0)), ("true", (1, 1))])
def test_a_pair_can_deal_its_strays_in_one_round(table, shared, hurt):
    table.do(f"setting pairs_share_strays={shared}\nshoot Ada Cy snub+snub-2 3 los=Bo,Di dice=1,9,10,1,9,10")
    assert (table["Di"]["damage"], table["Bo"]["damage"]) == hurt


def test_a_pair_deals_no_stray_to_one_whom_its_first_weapon_put_out(table):
    table.do("setting pairs_share_strays=true\nset Di health=1")
    log = table.log("shoot Ada Cy snub+snub-2 3 los=Bo,Di dice=9,10,10,1,9,10,10,10")
    assert (table["Di"]["damage"], table["Bo"]["damage"]) == (1, 2)
    assert log.count("Di, Luck") == 1
