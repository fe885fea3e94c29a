import pytest

ROSTER = """
setting rout_tests=false
add Karl side=red profile=captain
add Yuri side=red profile=youngblood save=11
add Milo side=red profile=marksman
add Snik side=grey profile=adept
add Rat side=grey profile=clanrat count=2
"""


@pytest.fixture
def table(players):
    table = players("coreheim")
    table.do(ROSTER)
    return table


def after(table, *fallen, winner=""):
    table.do("start first=red")
    for name in fallen:
        table.do(f"set {name} out=true")
    table.do(f"finish stepwise {winner and f'winner={winner}'}")


def purse(table, side):
    return table.shown["purses"][side]


def xp(table, name):
    return table[name]["tracked"]["xp"]


def summary(table, side):
    view = table.referee.view()
    return view.game.side_summary(view, side)


@pytest.mark.parametrize(
    ("dice", "shards"),
    [
        ("1,1,1,1,1,1,1", 2),
        ("1,2,2,2,2,2,1", 2),
        ("2,2,2,2,2,2,2", 3),
        ("3,3,3,3,3,3,1", 4),
        ("4,4,4,4,4,4,4", 4),
        ("1,5,4,4,4,4,4", 5),
        ("6,6,6,6,6,5,5", 6),
        ("6,6,6,1,6,6,6", 7),
    ],
)
def test_exploration_adds_the_best_six(table, dice, shards):
    table.do("add Hero side=red traits=hero count=5")
    after(table, "Snik", "Hero-1", winner="red")
    table.do(f"step exploration dice={dice}")
    assert (purse(table, "red")["shards"], purse(table, "grey")["shards"]) == (shards, 0)


def test_henchmen_roll_before_heroes_and_die_on_four_or_less(table):
    after(table, "Yuri", "Rat-1", "Rat-2")
    table.do("step injuries dice=4,5,1,4")
    assert [table[name]["dead"] for name in ("Rat-1", "Rat-2", "Yuri")] == [True, False, True]


@pytest.mark.parametrize(
    ("dice", "changed"),
    [
        ("2,3", {"t": 1}),
        ("2,5", {"m": 6}),
        ("2,6", {"ws": 11}),
        ("3,1", {"bs": 11}),
        ("3,3", {"i": 8}),
        ("3,4", {"ld": 10}),
        ("4,1", {"save": 0}),
        ("4,5", {}),
        ("6,4", {}),
        ("1,6,3,1,1,1,1,5,4,4,2,2,3,1,5,5,2,5", {"bs": 12, "m": 6}),
    ],
)
def test_injuries_to_a_heros_stats(table, dice, changed):
    before = table["Yuri"]["stats"]
    after(table, "Yuri")
    table.do(f"step injuries dice={dice}")
    assert table["Yuri"]["stats"] == before | changed
    assert bool(table["Yuri"]["weapons"]) == ("save" not in changed)


@pytest.mark.parametrize(
    ("dice", "condition"), [("1,5", "captured"), ("2,4", "arm-wound"), ("4,4", "pit-fight"), ("6,5", "hatred")]
)
def test_injuries_that_last_as_conditions(table, dice, condition):
    after(table, "Yuri")
    table.do(f"step injuries dice={dice}\nstart first=red")
    assert table["Yuri"]["benched"] == (condition == "captured")
    table.do("finish stepwise")
    assert (table["Yuri"]["conditions"], table["Yuri"]["benched"]) == ([condition], False)


def test_a_pit_fight_pays_or_robs_and_rolls_again(table):
    after(table, "Yuri")
    table.do("step injuries dice=4,4\npit Yuri won")
    assert (purse(table, "red")["gold"], xp(table, "Yuri")) == (525, 1)
    table.forbidden("pit Yuri won")
    table.do("undo\nundo")
    table.asked("step injuries dice=4,4,4,4,6,6", ["lost"])
    assert (table["Yuri"]["weapons"], xp(table, "Yuri")) == ({}, 1)


def test_only_heroes_gain_for_kills_and_animals_gain_nothing(table):
    table.do("add Pet side=grey profile=giant-rat\nstart first=red\nnext shooting")
    table.do("shoot Yuri Rat-1 dice=10,9\nshoot Milo Rat-2 dice=10,9\nfinish winner=red stepwise\nstep experience")
    assert [xp(table, name) for name in ("Karl", "Yuri", "Milo", "Snik", "Rat-1", "Pet")] == [22, 2, 1, 5, 1, 0]


@pytest.mark.parametrize(("name", "before", "due"), [("Milo", 6, 1), ("Milo", 7, 0), ("Yuri", 6, 0), ("Yuri", 7, 1)])
def test_heroes_and_henchmen_advance_at_their_own_steps(table, name, before, due):
    table.do(f"set {name} xp={before}")
    after(table)
    table.do("step experience")
    assert table[name]["tracked"]["advances"] == due


@pytest.mark.parametrize(
    ("words", "changed"),
    [
        ("dice=2", {"i": 3}),
        ("dice=4,5", {"t": -1}),
        ("dice=6", {"health": 2}),
        ("dice=7", {"a": 2}),
        ("dice=8", {"ws": 7}),
        ("pick=bs dice=10", {"bs": 7}),
    ],
)
def test_a_heros_advance_is_rolled_again_at_the_limit(table, words, changed):
    before = table["Karl"]["stats"]
    table.forbidden("advance Karl")
    table.do(f"set Karl advances=1\nadvance Karl {words}")
    assert table["Karl"]["stats"] == before | changed


def test_a_henchman_improves_each_stat_once_and_talent_makes_a_hero(table):
    table.do("set Milo advances=3\nadvance Milo dice=8\nadvance Milo dice=9,4")
    assert (table["Milo"]["stats"]["ld"], table["Milo"]["stats"]["ws"]) == (7, 9)
    table.asked("advance Milo dice=10,11", ["dodge"])
    assert table["Milo"]["traits"] == ["hero", "dodge"]


def test_a_warband_with_six_heroes_promotes_nobody(table):
    table.do("add Hero side=red traits=hero count=4\nset Milo advances=1\nadvance Milo dice=12,1")
    assert (table["Milo"]["traits"], table["Milo"]["stats"]["i"]) == ([], 5)


def test_shards_fetch_less_in_a_larger_warband_and_may_be_kept(table):
    table.do("adjust red.shards=9 grey.shards=3\nadd Extra side=grey")
    after(table)
    table.asked("step gold", 8, 0)
    assert purse(table, "red") == {"gold": 650, "shards": 1}
    table.forbidden("sell red 2")
    table.do("sell grey 2")
    assert purse(table, "grey") == {"gold": 555, "shards": 1}


def test_a_scripts_finish_takes_the_steps_and_leaves_advances_due(table):
    table.do("set Milo xp=1\nstart first=red\nset Rat-1 out=true\nfinish winner=grey dice=2,3,6,6,12")
    assert (purse(table, "red"), purse(table, "grey")) == ({"gold": 545, "shards": 0}, {"gold": 575, "shards": 0})
    assert (table["Milo"]["tracked"]["advances"], table["Rat-1"]["out"]) == (1, False)


def test_a_campaign_of_three_battles_across_restarts(table):
    assert summary(table, "red") == "rating 35"
    table.do("start first=red\nnext shooting\nshoot Yuri Rat-1 dice=10,9\nnext shooting\nshoot Snik Yuri dice=11,3,9")
    table.restart()
    table.do("finish winner=red stepwise\nstep dice=6,6,4")
    table.restart()
    assert table.shown["aftermath"] == ["injuries", "experience", "advances", "gold", "rating"]
    table.do("step dice=2,1,1")
    assert table["Yuri"]["dead"]
    table.restart()
    table.do("undo\nstep dice=2,4,2\nstep\nstep dice=6,7\nstep")
    assert "rating 40" in table.log("step")
    assert (table["Yuri"]["stats"]["health"], table["Snik"]["stats"]["a"]) == (2, 2)
    assert (purse(table, "red")["gold"], purse(table, "grey")["gold"]) == (575, 545)

    table.restart()
    table.do("start first=grey")
    assert (table["Yuri"]["benched"], table["Rat-1"]["dead"]) == (True, True)
    table.do("next charge\ncharge Snik Karl\nnext combat\nfight Snik Karl dice=10,1,9\ndamage Milo 1 dice=5")
    table.forbidden("fight Yuri Snik")
    table.do("finish winner=grey stepwise\nskip\nskip")
    table.restart()
    table.do("step\nskip\nskip\nskip")
    assert [(table[n]["out"], table[n]["damage"], table[n]["conditions"]) for n in ("Karl", "Milo")] == [
        (False, 0, [])
    ] * 2
    assert [xp(table, name) for name in ("Karl", "Yuri", "Milo", "Snik", "Rat-1")] == [23, 2, 2, 8, 0]

    table.restart()
    table.do("advance Milo pick=bs dice=5\nstart first=red\nnext shooting\nshoot Yuri Rat-2 dice=1")
    table.do("shoot Milo Snik dice=8,12\nfinish winner=red stepwise\nstep dice=1,1,1\nstep dice=1,2\nstep")
    table.restart()
    table.do("step dice=7,1\nstep\nstep")
    assert (table.shown["battles"], table.shown["aftermath"]) == (3, [])
    assert [name for name, warrior in table.shown["fighters"].items() if warrior["dead"]] == ["Snik", "Rat-1"]
    assert (table["Karl"]["stats"]["a"], table["Rat-2"]["stats"]["i"]) == (2, 3)
    assert (summary(table, "red"), summary(table, "grey")) == ("rating 46", "rating 8")
    assert purse(table, "red") == {"gold": 620, "shards": 0}
