import pytest

CRITICAL = "shoot Ada Cy gun 15 dice=6,2,2,2,2"  # 1 Wound before the table


def harm(table, name):
    return table[name]["damage"], table[name]["shock"]


@pytest.mark.parametrize(("die", "expected"), [(3, (0, 0)), (4, (0, 1)), (6, (1, 0))])
def test_damage_under_at_and_over_resilience(table, die, expected):
    table.do(f"shoot Ada Cy popper 8 dice=4,4,2,2,{die}")
    assert harm(table, "Cy") == expected


def test_ap_leaves_at_least_one_resilience(table):
    table.do("set Cy resilience=2\nshoot Ada Cy ripper 15 dice=4,4,2,2,1")
    assert harm(table, "Cy") == (6, 0)


def test_a_critical_that_does_not_beat_resilience_is_one_wound_and_nothing_else(table):
    table.do("shoot Ada Cy popper 8 dice=6,2,2,2,4")
    assert harm(table, "Cy") == (1, 0)


@pytest.mark.parametrize(
    ("dice", "wounds", "shock", "conditions"),
    [
        ("1,6,3", 3, 0, ["staggered"]),
        ("2,3,1", 1, 0, ["hindered"]),
        ("2,4,2", 2, 0, ["vulnerable"]),
        ("3,6", 1, 0, []),
        ("4,3,2", 2, 0, []),
        ("4,4", 1, 0, []),
        ("4,6,3", 4, 0, ["prone"]),
        ("5,3,4", 0, 4, ["staggered", "exhausted"]),
        ("5,4,1", 2, 0, ["on-fire"]),
        ("5,6,2", 3, 0, []),
        ("6,3,1", 4, 0, []),
        ("6,4,6", 6, 0, []),
        ("6,6", 1, 0, ["lost-limb"]),
    ],
)
def test_the_critical_table_adds_its_row(table, dice, wounds, shock, conditions):
    table.do(f"{CRITICAL},{dice}")
    assert (*harm(table, "Cy"), table["Cy"]["conditions"]) == (1 + wounds, shock, conditions)


def test_simple_criticals_are_three_more_ed(table):
    table.do(f"setting criticals=simple\n{CRITICAL},4,4,6")
    assert harm(table, "Cy") == (5, 0)


def test_a_critical_removes_at_least_one_of_a_mob_without_the_table(table):
    table.do("shoot Ada Rats popper 8 dice=6,6,2,2,1")
    assert table["Rats"]["models"] == 8
    table.do("shoot Ada Rats popper 8 dice=6,6,2,2,6")
    assert table["Rats"]["models"] == 5


def test_determination_turns_wounds_into_shock_but_not_mortal_ones(table):
    table.do(f"{CRITICAL},6,1,1,6,6 determination")
    assert harm(table, "Cy") == (4, 1)
    table.do(f"undo\n{CRITICAL},6,4,5,6,4 determination")
    assert harm(table, "Cy") == (3, 3)


def test_determination_is_not_rolled_without_wounds_and_can_be_for_some(table):
    table.do("shoot Ada Cy popper 8 determination dice=4,4,2,2,1")
    table.do("shoot Ada Cy,Di gun 15 determination=Di dice=4,6,6,2,4,4,1")
    assert (harm(table, "Cy"), harm(table, "Di")) == ((2, 0), (1, 1))


def test_exhausted_and_dying_begin_above_the_maximum(table):
    table.do("set Cy shock=3\ndamage Cy 9")
    assert (table["Cy"]["conditions"], table["Cy"]["out"]) == ([], False)
    table.do("set Cy shock=4\ndamage Cy 1")
    assert (table["Cy"]["conditions"], table["Cy"]["out"]) == (["exhausted", "dying"], True)
    table.do("heal Cy 1\nset Cy max_shock=4")
    assert (table["Cy"]["conditions"], table["Cy"]["out"]) == ([], False)


def test_recorded_wounds_and_healing_count_members_of_a_mob(table):
    table.do("damage Rats 20")
    assert (table["Rats"]["models"], table["Rats"]["out"]) == (0, True)
    table.do("heal Rats 2")
    assert (table["Rats"]["models"], table["Rats"]["out"]) == (2, False)


def test_a_wrath_six_gives_glory_or_ruin_even_on_a_miss(table):
    table.do("shoot Ada Di gun 15 dice=6,2,2,2\nshoot Cy Di gun 15 dice=6,2,2,2\ntest Cy strength dice=6,1")
    assert (table.shown["pools"], harm(table, "Di")) == ({"glory": 1, "ruin": 2}, (0, 0))
    table.forbidden("spend glory 2")
    table.do("spend ruin")
    assert table.shown["pools"]["ruin"] == 1


@pytest.mark.parametrize(("setup", "cap"), [("show", 6), ("add Pal side=crew count=3", 7), ("setting players=6", 8)])
def test_glory_is_capped_by_the_number_of_players(table, setup, cap):
    table.do(f"{setup}\nadjust glory={cap - 1}\ntest Ada agility dice=6,1\ntest Ada agility dice=6,1")
    assert table.shown["pools"]["glory"] == cap


def test_a_test_rolls_a_skill_with_its_attribute_against_a_dn(table):
    assert table.result("test Ada bs dice=4,6,2,2")["passed"]
    assert not table.result("test Ada ws 4 mod=1 dice=4,6,2,2")["passed"]
    table.do("damage Ada 1")
    assert not table.result("test Ada willpower dice=4,6,2")["passed"]


def test_the_screen_asks_for_the_complication_shifting_and_determination_as_they_arise(table):
    asks = table.asked("shoot Ada Bo gun 15 dice=1,6,6,6,4,4,4,1", ["lose-ammo"], ["g"], ["yes"])
    assert ("2 spare 6s" in asks[1].prompt, asks[2].suggested, table.shown["pools"]["glory"]) == (True, ("yes",), 1)
    assert (harm(table, "Bo"), table["Ada"]["ammo"]) == ((2, 1), 2)
    assert table.asked("shoot Ada Cy popper 8 dice=4,4,2,2,1") == []


def test_the_question_of_determination_gives_the_wounds_and_the_shock_at_stake(table):
    table.do("set Cy shock=2")
    (question,) = table.asked("shoot Ada Cy gun 15 dice=4,4,2,2,6", ["no"])
    assert ("against 3 Wounds" in question.prompt, "2/3" in question.prompt) == (True, True)


def test_determination_is_suggested_for_a_threat_only_where_it_could_keep_it_up(table):
    shot = "shoot Ada Cy gun 15 dice=4,4,2,2,4"  # 2 Wounds
    assert table.asked(shot, ["no"])[0].suggested == ("no",)
    table.do("damage Cy 6")
    (ask,) = table.asked(shot, ["no"])
    assert (ask.suggested, ask.prompt.endswith("It is 75% to stay up.")) == (("yes",), True)


def test_a_critical_hit_and_its_damage_take_a_line_each(table):
    log = table.log("shoot Ada Cy gun 15 dice=6,2,2,2,4,5,4,2")
    assert "1 ED: [4✓] 7 + 1 = 8 against Res 6: 2 Wounds" in log
    assert "[5] [4] [then 2] row 54-55: d3+1 = 3 Wounds, on fire" in log
