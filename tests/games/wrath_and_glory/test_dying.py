HIT = "shoot Cy Bo gun 15 dice=4,4,4,2,1"  # 1 Wound, against the Defence of one who is Prone


def injuries(table, name="Bo"):
    return table[name]["tracked"]["traumatic-injuries"]


def test_a_dying_character_is_prone_and_takes_injuries_in_place_of_wounds(table):
    table.do(f"damage Bo 10\n{HIT}")
    bo = table["Bo"]
    assert (bo["out"], bo["damage"], bo["conditions"], injuries(table)) == (True, 10, ["dying", "prone"], 1)
    table.do(f"{HIT},4,1 determination\n{HIT}")
    assert (injuries(table), table["Bo"]["dead"]) == (2, False)
    assert table.odds("Cy Bo gun 15")["out"] == table.odds("Cy Bo gun 15")["harm"]
    assert "Bo is dead" in table.log(HIT)


def test_each_injury_makes_a_wrath_die(table):
    table.do("damage Bo 10\nset Bo traumatic-injuries=1 tier=3")
    assert "Critical" not in table.log("shoot Bo Cy gun 15 dice=6,4,2,2,1")
    table.do("shoot Bo Cy gun 15 complication=none dice=2,1,2,2")
    assert injuries(table) == 2


def test_the_dying_do_one_plain_thing_in_a_turn(table):
    table.do("session\ndamage Bo 10\nstart first=crew")
    for line in ("shoot Bo Cy gun 15 aim", "reload Bo", "recover Bo prone", "run Bo"):
        table.forbidden(line)
    table.do("move Bo")
    table.forbidden("shoot Bo Cy gun 15")


def test_the_turn_waits_for_the_dying_except_in_a_script_from_before_sessions(table):
    table.do("start first=crew\ndamage Bo 10\nnext\nnext")
    assert table.turn["side"] == "cult"
    table.do("undo\nsession\nnext")
    assert table.turn["side"] == "crew"


def test_medicae_heals_from_the_maximum_and_takes_the_combat_action(table):
    table.do("set Ada medicae=1\ndamage Bo 14\nstart first=crew")
    assert table.shown["due"][0]["why"] == "Bo is Dying"
    table.do("test Ada medicae patient=Bo dice=4,6,6,2")
    assert (table["Bo"]["damage"], table["Bo"]["out"], table["Ada"]["actions"]["combat"]) == (7, False, 0)
    table.do("finish\nregroup Ada Bo")
    assert table["Bo"]["damage"] == 3


def test_one_attack_of_over_twice_max_wounds_kills(table):
    table.do("set Bo health=1\nshoot Cy Bo gun 15 result=2")
    assert not table["Bo"]["dead"]
    table.do("undo\ndamage Bo 3")
    assert not table["Bo"]["dead"]
    table.do("undo\nshoot Cy Bo gun 15 dice=4,4,2,2,6")
    assert table["Bo"]["dead"]


def test_a_threat_stays_out_unless_the_setting_says_otherwise(table):
    table.do("damage Cy 10\nrest")
    assert "Cy is out" in table.forbidden("shoot Ada Cy gun 15")
    table.do("setting threats=dying\nshoot Ada Cy gun 15 dice=4,4,4,2,1")
    assert injuries(table, "Cy") == 1


def test_the_screen_offers_the_injury_tables_and_asks_before_resting_the_dying(table):
    table.asked("damage Bo 10 dice=3", ["yes"])
    table.asked("damage Bo 1 dice=2,5", ["yes"])
    assert table["Bo"]["kit"] == ["Memorable Injury: burn", "Traumatic Injury: right arm"]
    table.asked("rest Bo", ["no"])
    assert table["Bo"]["out"]


def test_a_condition_that_a_player_made_lasting_outlives_a_rest(table):
    table.do("mark Ada exhausted lasting\nset Bo shock=9\ndamage Ada 1\nrest")
    assert (table["Ada"]["conditions"], table["Bo"]["conditions"]) == (["exhausted"], [])
