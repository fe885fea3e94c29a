import pytest

from companion.errors import RuleRefusal

PIN = "pin Ada Cy gun dice=4,4,2,2"
TAUNT = "interact Ada Cy tech vulnerable dice=4,4,2"


def test_pinning_and_interaction_name_the_number_that_they_must_beat(table):
    table.do("set Cy resolve=3\nset Di tech=4")
    assert "DN 3 (Agility 2 + BS 2, Cy's Resolve 3)" in table.log(PIN)
    assert "DN 4 (Intellect 3 + Tech 0, Di's Tech 4)" in table.log("interact Ada Di tech hindered dice=4,4,4")
    assert table["Cy"]["conditions"] == table["Di"]["conditions"] == []


def test_the_screen_offers_further_targets_for_the_shifts_of_pinning(table):
    asks = table.asked("pin Ada Cy gun dice=4,6,4,2", ["enter"], [table.id_of("Di")])
    assert asks[-1].most == 1
    assert [table[name]["conditions"] for name in ("Cy", "Di", "Rats")] == [["pinned"], ["pinned"], []]


def test_on_screen_what_lasts_until_a_fighter_next_acts_ends_as_it_leaves_the_fight(table):
    table.do("start first=cult\npin Cy Ada gun dice=4,4,2,2\nnext\nnext\ninteract Di Bo tech hindered dice=4,4,2")
    table.do("damage Cy 10")
    assert table["Ada"]["conditions"] == ["pinned"]
    table.do("undo")
    table.asked("damage Cy 10")
    assert (table["Ada"]["conditions"], table["Bo"]["conditions"]) == ([], ["hindered"])
    table.asked("remove Di")
    assert table["Bo"]["conditions"] == []


def test_an_interaction_never_lowers_a_level_or_ends_a_lasting_condition(table):
    assert "vulnerable 3" in table.log(f"mark Cy vulnerable level=3\n{TAUNT}")
    table.do(f"mark Cy vulnerable lasting\nstart first=crew\n{TAUNT}\nfinish")
    assert table["Cy"]["conditions"] == ["vulnerable"]


@pytest.mark.parametrize(
    ("before", "line", "why"),
    [
        ("shoot Ada Cy gun 15 complication=dropped-weapon dice=1,2,2,2", PIN, "has been dropped"),
        ("mark Ada frenzied", PIN, "All-Out"),
        ("engage Ada Di", TAUNT, "may attack only Di"),
        ("start first=crew\nmark Ada multi-action\nshoot Ada Cy gun 15 dice=2,2,2,2", PIN, "one attack at most"),
        (f"start first=crew\nmark Ada multi-action\n{TAUNT}", "shoot Ada Di gun 15 dice=2,2,2,2", "one attack at most"),
        ("session\nstart first=cult\nambush crew\nnext", "seize Di", "without paying"),
    ],
)
def test_the_screen_refuses_and_a_script_goes_ahead_with_a_note(table, before, line, why):
    table.do(before)
    with pytest.raises(RuleRefusal, match=why):
        table.asked(line)
    assert why in table.log(line)


def test_a_friend_can_seize_after_one_who_fell_in_its_own_turn(table):
    table.do("session\nstart first=cult\nactivate Cy\ndamage Cy 10\nnext\nseize Di\nnext")
    assert (table.turn["side"], table.shown["pools"]["ruin"]) == ("crew", 1)


def test_the_alert_pay_to_act_in_an_ambush_and_the_rest_lose_round_one(table):
    table.do("session\nstart first=cult")
    assert "costs 1 Glory" in table.forbidden("ambush crew alert=Ada")
    table.do("test Ada agility dice=6,2\nambush crew alert=Bo\nactivate Cy\nnext")
    assert (table.shown["pools"]["glory"], {each["fighter"] for each in table.shown["due"]}) == (0, {"Bo"})


def test_the_screen_asks_for_terror_and_its_rating_and_hours_end_it(table):
    table.asked("fear Ada,Bo 2 dice=2,2,4,4", ["terror"], 3)
    assert (table["Ada"]["conditions"], table["Bo"]["conditions"]) == (["terror"], [])
    assert "DN 5" in table.log("recover Bo terror patient=Ada dice=2,2,2")
    table.do("mark Bo fear lasting\nrest")
    assert (table["Ada"]["conditions"], table["Bo"]["conditions"]) == ([], ["fear"])


def test_a_fall_hurts_from_five_metres(table):
    table.do("fall Ada 4.9\nfall Bo 5\nfall Cy 9\nfall Di 10 dice=3")
    assert [table[name]["damage"] for name in ("Ada", "Bo", "Cy", "Di")] == [0, 1, 1, 4]


def test_after_a_battle_the_screen_offers_a_regroup_and_each_medic_one_patient(table):
    table.do("set Ada medicae=2\nstart first=crew\ndamage Bo 12\ndamage Ada 1\nfinish stepwise")
    asks = table.asked("step", ["regroup"], [table.id_of("Bo")])
    assert [each.label for each in asks[-1].choices] == ["Bo, Dying", "Ada, 1 Wound", "Nobody's"]
    assert (table["Bo"]["damage"], table["Bo"]["out"], table["Ada"]["damage"]) == (4, False, 1)
    table.do("undo")
    table.asked("step", ["both"], [table.id_of("Bo")])
    assert table["Bo"]["damage"] == table["Ada"]["damage"] == 0


def test_a_weapon_that_was_picked_up_stays_in_hand_when_another_is_dropped(table):
    drop = "complication=dropped-weapon dice=1,2,2,2"
    assert "picks it up · Gun" in table.log(f"shoot Ada Cy gun 15 {drop}\nrecover Ada")
    table.do(f"shoot Ada Cy ripper 15 {drop}")
    assert "Against the rules" not in table.log("shoot Ada Cy gun 15 dice=2,2,2,2")


def test_what_is_forced_for_a_fighter_on_the_bench_takes_effect(table):
    table.do("bench Ada")
    table.asked(f"{TAUNT} force")
    table.do("fear Ada 2 dice=2,2")
    assert (table["Ada"]["conditions"], table["Cy"]["conditions"]) == (["fear"], ["vulnerable"])
