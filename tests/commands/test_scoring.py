import pytest

from companion.cli import main

ROSTER = "add Ada side=red health=6\nadd Bo side=red health=6\nadd Cy side=blue health=6"


@pytest.fixture
def scenario():
    return "flesh-wound", "", ROSTER


@pytest.mark.parametrize(
    ("scoring", "words", "winner"),
    [
        ("note nothing", "", None),
        ('score blue 3 "The bridge"\nscore red 2', "", "blue"),
        ("score blue 2\nscore red 3\nscore red -1", "", None),
        ("score red -1", "", "blue"),
        ("score blue 3", "winner=red", "red"),
        ("score blue 3", "winner=-", None),
        ("score blue 3\nremove Cy", "", "blue"),
        ("score blue 3\nrename-side blue navy", "", "navy"),
    ],
)
def test_the_highest_score_wins_unless_the_players_say_otherwise(table, scoring, words, winner):
    table.do(f"start first=red\n{scoring}")
    assert table.result(f"finish {words}") == {"winner": winner}


def test_scores_are_those_of_this_battle_or_else_the_last(table):
    assert table.shown["scores"] == {}
    table.do("add Dee side=gold\nstart first=red bench=Dee\nscore blue 3\nscore blue 1\nundo")
    assert "gold" in table.refused("score gold 1")
    table.do("finish")
    table.restart()
    assert table.shown["scores"] == {"red": 0, "blue": 3}
    assert "No battle" in table.forbidden("score blue 1")
    table.do("start first=red\nadd Eve side=green\nscore green 1")
    assert table.shown["scores"] == {"red": 0, "blue": 0, "green": 1}


def test_a_script_plays_on_past_the_round_limit(table):
    table.do("start first=red rounds=1\nnext\nnext")
    assert "Round 1 of 1 is over" in table.log("next")
    assert table.turn["round"] == 2


def test_on_screen_play_stops_before_the_next_rounds_upkeep(players):
    table = players("coreheim")
    table.do("setting rout_tests=no\nadd Hans side=a\nadd Rat side=b\nstart first=a rounds=1")
    table.do("next combat\nnext combat\nmark Hans stunned")
    table.asked("next shooting")
    assert (table.turn["round"], table["Hans"]["conditions"]) == (1, ["stunned"])
    table.asked("next")
    assert (table.turn["round"], table["Hans"]["conditions"]) == (2, ["knocked-down"])


def test_a_raised_limit_lets_play_go_on(table):
    table.do("start first=red rounds=1\nnext\nnext")
    table.asked("next")
    table.do("score red 1")
    assert table.turn["round"] == 1
    table.do("adjust rounds+=1")
    assert table.turn["round"] == 2


def test_several_fighters_are_one_step(table):
    table.do("damage Ada,Cy,ada 3\nheal Ada, Bo 1\nmark Ada,Cy prone\nunmark Bo,Cy prone")
    assert [(table[name]["damage"], table[name]["conditions"]) for name in ("Ada", "Bo", "Cy")] == [
        (2, ["prone"]),
        (0, []),
        (3, []),
    ]
    assert "Bo and Cy have no condition" in table.refused("unmark Bo,Cy prone")
    assert "Zed" in table.refused("damage Ada,Zed 1")
    table.refused("damage - 1")
    table.do("undo\nundo\nundo\nundo")
    assert (table["Ada"]["damage"], table["Cy"]["damage"]) == (0, 0)


def test_a_name_with_a_comma_is_one_fighter(table):
    table.do('add "Ada,Bo" side=red\ndamage Ada,Bo 1\ndamage "Ada,Bo",Cy 1')
    assert [table[name]["damage"] for name in ("Ada,Bo", "Ada", "Cy")] == [2, 0, 1]


def test_counters_are_set_shown_kept_and_dropped(table):
    table.do('counter Loot for=fighter\ncounter cp for=side\ncounter "Doom clock" for=table')
    table.do("set Ada loot=+2\nadjust red.cp+=3 doom-clock=4\nstart first=red\nfinish")
    table.restart()
    assert (table["Ada"]["tracked"]["loot"], table["Bo"]["tracked"]["loot"]) == (2, 0)
    assert (table.shown["purses"], table.shown["pools"]) == ({"red": {"cp": 3}, "blue": {"cp": 0}}, {"doom-clock": 4})
    table.do("counter loot for=nobody\ncounter cp for=nobody\ncounter doom-clock for=nobody")
    assert ("loot" in table["Ada"]["tracked"], table.shown["purses"], table.shown["pools"]) == (False, {}, {})
    table.do("counter loot for=fighter")
    assert table["Ada"]["tracked"]["loot"] == 0


@pytest.mark.parametrize(
    "words", ["bs for=fighter", "damage for=fighter", "round for=table", "a.b for=side", "x- for=table", "cp for=table"]
)
def test_a_counter_cannot_take_a_name_that_would_be_misread(table, words):
    table.do("counter cp for=side")
    table.refused(f"counter {words}")


def test_a_warband_carries_its_counters(table, players):
    table.do("counter loot for=fighter\ncounter cp for=side\nset Ada loot=2\nadjust red.cp=3\nsave-warband red")
    other = players("flesh-wound")
    other.do("recruit red\nadd Foe side=b\nset Ada loot-=2\nset Bo loot+=1")
    assert (other["Ada"]["tracked"]["loot"], other["Bo"]["tracked"]["loot"]) == (0, 1)
    assert other.shown["purses"] == {"red": {"cp": 3}, "b": {"cp": 0}}


@pytest.mark.parametrize("flags", [[], ["--html"]])
def test_a_report_gives_the_round_limit_and_the_reasons_as_text(table, tmp_path, flags):
    table.do('start first=red rounds=4\nscore blue 3 "The bridge"\nrename-side blue <u>\nfinish')
    assert main(["report", table.name, *flags, "-o", str(tmp_path / "report")]) == 0
    report = (tmp_path / "report").read_text(encoding="utf-8")
    assert "won after 1 round of 4" in report
    assert "3 The bridge" in report
    assert "<u>" not in report
