from fractions import Fraction

import pytest


def needs(table, words):
    """The plan's line, less its reasons."""
    return table.log(f"odds {words}").splitlines()[1].strip().partition(" (")[0]


def test_each_bs_has_its_roll(table):
    rolls = ["BS 0, which can't hit", "6+", "5+", "4+", "3+", "2+", *(f"2+, re-roll {n}+" for n in (6, 5, 4, 3, 2, 2))]
    for bs, roll in enumerate(rolls):
        table.do(f"set Ash bs={bs}")
        assert needs(table, "Ash Mob rifle 10") == f"1 shot at {roll}"


def test_modifiers_begin_and_end_at_their_distances(table):
    expected = {
        "rifle 6": "1 shot at 3+",
        "rifle 6.5": "1 shot at 4+",
        "rifle 6 partly": "1 shot at 4+",
        "rifle 20": "1 shot at 4+",
        "rifle 20.5": "1 shot at 6+",
        "rifle 26 single": "1 shot at 3+",
        "rifle 27 single": "1 shot at 5+",
        "rifle 10 mod=-1": "1 shot at 5+",
        "repeater 6": "3 shots at 3+",
        "repeater 6 spray": "6 shots at 4+",
        "repeater 11.9 spray": "6 shots at 4+",
        "repeater 12 spray": "6 shots at 5+",
        "repeater 18 spray": "6 shots at 6+",
        "repeater 24 spray": "6 shots at BS 0, which can't hit",
    }
    assert {words: needs(table, f"Ash Mob {words}") for words in expected} == expected


def test_no_weapon_reaches_more_than_six_past_its_range(table):
    assert table.hits("shoot Ash Mob rifle 26 dice=5") == 0
    assert '26"' in table.forbidden("shoot Ash Mob rifle 26.5")
    assert table.hits("shoot Ash Mob rifle 32 single dice=4") == 0
    table.forbidden("shoot Ash Mob rifle 33 single")
    assert table.hits("shoot Ash Mob rifle 33 single force dice=5,1") == 1


def test_spray_stops_at_bs_1_and_never_raises_bs_0(table):
    table.do("set Ash bs=2")
    assert needs(table, "Ash Mob repeater 18 spray") == "6 shots at 6+"
    table.do("set Ash bs=0")
    assert table.do("shoot Ash Mob repeater 18 spray").result == {"hits": 0}


def test_bonuses_come_before_penalties_and_the_cap_comes_last(table):
    table.do("set Ash bs=1\nset Mob models=21")
    assert needs(table, "Ash Mob repeater 18 spray") == "6 shots at 6+"
    table.do("set Ash bs=10")
    assert needs(table, "Ash Mob rifle 21") == "1 shot at 2+, re-roll 3+"


def test_big_targets_give_one_bonus(table):
    table.do("set Mob models=20")
    assert needs(table, "Ash Mob rifle 10") == "1 shot at 4+"
    table.do("set Mob models=21 traits=monstrous")
    assert needs(table, "Ash Mob rifle 10") == needs(table, "Ash Mob rifle 10 target-moved") == "1 shot at 3+"
    assert needs(table, "Ash Wagon rifle 10") == "1 shot at 3+"
    assert needs(table, "Ash Wagon rifle 10 target-moved") == "1 shot at 4+"


def test_a_gun_has_only_its_own_modes(table):
    assert "burst or single" in table.refused("shoot Ash Mob rifle 10 spray")
    table.refused("shoot Ash Mob torch burst")


def test_rerolls_follow_their_rolls(table):
    table.do("set Ash bs=8\nset Mob armour=9")
    reply = table.do("shoot Ash Mob repeater 10 dice=2,1,1,4,3,4,4,1,1,4,3")
    assert (reply.result["hits"], table["Mob"]["models"]) == (2, 11)


def test_wounding_follows_strength_less_toughness(table):
    for toughness, faces in enumerate((5, 5, 4, 3, 2, 1, 1, 0)):
        table.do(f"set Mob t={toughness}")
        assert table.odds("Ash Mob torch")["harm"] == Fraction(faces, 6)
    assert "Can't wound" in table.log("shoot Ash Mob rifle 10 dice=6")


@pytest.mark.parametrize(
    ("stats", "option", "saved"),
    [
        ("armour=1", "", 0),
        ("armour=5", "", Fraction(4, 6)),
        ("armour=9", "cover=2", Fraction(11, 12)),
        ("armour=3", "cover=4+", Fraction(3, 6)),
        ("armour=0", "cover=0", 0),
        ("armour=0", "cover", Fraction(2, 6)),
        ("armour=3 invulnerable=3+", "cover=4", Fraction(4, 6)),
    ],
)
def test_only_the_likeliest_save_is_taken(table, stats, option, saved):
    table.do(f"set Mob {stats}")
    assert table.odds(f"Ash Mob repeater 10 {option}")["mean"] == Fraction(3, 4) * (1 - saved)


def test_wounds_fill_one_model_before_the_next(table):
    table.do("shoot Ash Ogres repeater 10 spray dice=4,4,4,4,1,1,4,4,4,4")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (2, 1)


def test_twice_toughness_kills_outright(table):
    table.do("brace Ash\ndamage Ogres 1\nshoot Ash Ogres cannon 10 dice=4,4,2,2")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (1, 0)
    table.do("set Ogres t=4\nshoot Ash Ogres cannon 10 dice=4,4,2,2")
    assert (table["Ogres"]["models"], table["Ogres"]["damage"]) == (1, 2)


def test_a_vehicle_is_hurt_by_reaching_its_av_and_takes_no_save(table):
    table.do("brace Ash\nshoot Ash Wagon cannon 10 cover=2 dice=3,3,3,4")
    assert table["Wagon"]["damage"] == 1
    assert "Wagon is out" in table.log("shoot Ash Wagon cannon 10 dice=3,3,6,6").splitlines()[0]


def test_a_template_hits_without_a_roll_or_cover(table):
    assert table.result("shoot Ash Mob torch cover=2 caught=Mob:2,Ogres dice=4,3,4") == {"hits": 3, "templates": 1}
    assert (table["Mob"]["models"], table["Ogres"]["damage"]) == (11, 1)
    assert table.hits("shoot Ash - torch") == 0
    table.forbidden("shoot Ash Ogres torch caught=Ogres:4")
    table.refused("shoot Ash Mob rifle 10 caught=Mob:2")


def test_a_blast_scatters_by_2d6_less_the_modified_bs(table):
    assert table.result("shoot Ash Mob lobber 10 dice=5,1") == {"hits": 1, "scatter": [0]}
    assert table.result("shoot Ash Mob lobber 10 dice=4,2,2") == {"hits": 0, "scatter": [1]}
    assert table.result("shoot Ash Mob lobber 10 single dice=4,2,2,1") == {"hits": 1, "scatter": [0]}
    table.do("shoot Ash Mob lobber 10 caught=Patrol:2 cover=4 dice=1,6,6,2,2,4,3")
    assert table["Patrol"]["models"] == 5


def test_a_marker_wholly_over_one_model_is_stronger_up_to_10(table):
    table.do("shoot Ash Ogres lobber 10 covered dice=6,2")
    assert table["Ogres"]["models"] == 2
    table.do("weapon lobber strength=10\nset Wagon av=14")
    table.do("shoot Ash Wagon lobber 10 covered dice=6,3")
    assert table["Wagon"]["damage"] == 0


def test_the_screen_asks_who_is_caught_and_how_many_only_of_a_unit(table):
    caught = [table.id_of("Mob"), table.id_of("Wagon")]
    who, how_many = table.asked("shoot Ash Mob torch dice=4,4,4,1", caught, 3)
    assert (who.suggested, how_many.high, table["Mob"]["models"]) == ((caught[0],), 12, 9)


def test_amending_adds_the_cover_save_to_the_same_dice(table):
    table.do("shoot Ash Mob repeater 10 dice=4,4,1,4,4\namend cover=4 dice=4,3")
    assert table["Mob"]["models"] == 11


def test_a_volley_of_sixty_fits_the_log(table_with):
    table = table_with(seed=3)
    table.do("set Mob models=10\nequip Mob repeater\nset Ogres armour=8")
    lines = table.log("shoot Mob Ogres repeater 9 spray").splitlines()
    assert "60 shots" in lines[1]
    assert len(lines) < 12
    assert max(map(len, lines)) <= 76


def test_a_volleys_dice_and_reasons_take_five_lines(table):
    lines = table.log("set Mob armour=4\nshoot Ash Mob repeater 10 dice=4,4,1,4,1,6").splitlines()
    assert len(lines) == 5
    assert lines[3:] == [
        "Wound 4+ (S3 vs T3): [4✓] [1✗] 1 wound",
        "Save 4+ (armour 4, Pen 1): [6✓] 1 save",
    ]


def test_the_rulesets_numbers_change_the_game(table_with):
    table = table_with("[shooting]\nspray_multiple = 3\n[ratings]\n3 = { needs = 2 }\n[to_wound]\n0 = 6")
    assert table.odds("Ash Mob repeater 10 spray")["mean"] == 9 * Fraction(5, 6) * Fraction(1, 6)


def test_faulty_weapons_are_refused(table):
    assert "at least one" in table.refused("weapon dud range=10")
    assert "Burst rating" in table.refused("weapon dud range=10 modes=spray")
    assert "only" in table.refused("weapon dud range=template modes=single")
    assert "rating" in table.refused("weapon dud range=10 modes=single traits=blast")
