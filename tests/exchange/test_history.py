import pytest

from companion.exchange.reports.history import battle_history, campaign_history

FIRST_BATTLE = """add Vex side=Red profile=trooper
    add Spare side=Red
    add Grim side=Blue profile=trooper health=4
    add Nix side=Blue profile=trooper
    start first=Red bench=Spare title="The ford"
    shoot Vex Grim 5 dice=1,2,9
    next
    shoot Nix Vex 5 dice=7,8,9
    finish winner=Red"""


def history(table):
    return campaign_history(table.referee.store)


def battles(table):
    return [battle_history(table.referee.store, battle) for battle in table.referee.state.battles]


def figures(records):
    return {r.name: (r.side, r.battles, r.shots, r.hits, r.kills, r.injuries, r.fate) for r in records}


@pytest.fixture
def fought(table):
    table.do(FIRST_BATTLE)
    return table


def test_a_battle_keeps_its_result_log_and_figures_across_a_restart(fought):
    fought.restart()
    (battle,) = battles(fought)
    assert (battle.heading, battle.result) == ("Battle 1: The ford", "Red won after 1 round")
    assert (battle.events[0].label, battle.events[-1].label) == ("Battle 1 begins", "Battle 1 ends")
    assert figures(battle.fighters) == {
        "Vex": ("Red", 1, 3, 2, 1, 0, ""),
        "Grim": ("Blue", 1, 0, 0, 0, 1, "out"),
        "Nix": ("Blue", 1, 3, 0, 0, 0, ""),
    }


def test_luck_sets_each_sides_hits_and_faces_against_the_expected(fought):
    fought.do("roll d10 dice=5")
    red, blue = history(fought).luck
    assert (red.side, red.hits, red.expected_hits, blue.hits) == ("Red", 2, pytest.approx(1.8), 0)
    assert [(d.sides, d.counts, d.expected) for d in red.dice] == [(10, [1, 1, 0, 0, 0, 0, 0, 0, 1, 0], 0.3)]


def test_the_campaign_adds_free_play_to_its_battles(fought):
    fought.do("shoot Vex Nix 5 dice=1,8,9\nstart first=Red bench=Spare\nshoot Vex Nix 5 dice=1,2,3")
    told = history(fought)
    assert battles(fought)[1].result == "Under way, in round 1"
    assert figures(battles(fought)[1].fighters)["Nix"] == ("Blue", 1, 0, 0, 0, 1, "out")
    assert figures(told.fighters)["Vex"] == ("Red", 2, 9, 6, 2, 0, "")
    assert figures(told.fighters)["Spare"] == ("Red", 0, 0, 0, 0, 0, "benched")


def test_a_record_follows_a_fighter_who_is_renamed_removed_or_changes_sides(fought):
    fought.do("rename Vex Hex\nremove Hex\nadd Vex side=Red\nset Nix side=Red\nremove Spare\nset Grim dead=yes")
    told = history(fought)
    assert figures(told.fighters) == {
        "Hex": ("Red", 1, 3, 2, 1, 0, "removed"),
        "Nix": ("Red", 1, 3, 0, 0, 0, ""),
        "Vex": ("Red", 0, 0, 0, 0, 0, ""),
        "Grim": ("Blue", 1, 0, 0, 0, 1, "dead"),
    }
    then = {record.name: (record.side, record.fate) for record in battles(fought)[0].fighters}
    assert then == {"Vex": ("Red", ""), "Grim": ("Blue", "out"), "Nix": ("Blue", "")}


def test_a_battle_with_victory_points_gives_the_score(fought):
    fought.do("start first=Red\nscore Blue 3\nscore Red 1\nfinish")
    assert battles(fought)[1].result == "Blue won after 1 round (Red 1, Blue 3)"


def test_a_renamed_side_keeps_its_fighters_and_luck_in_earlier_battles(fought):
    fought.do("rename-side Red Rust\nstart first=Rust\nrename-side Rust Ochre\nfinish\nrename-side Ochre Amber")
    for told in (*battles(fought), history(fought)):
        assert {record.side for record in told.fighters} == {"Amber", "Blue"}
    for told in (battles(fought)[0], history(fought)):
        assert [(luck.side, luck.hits) for luck in told.luck] == [("Amber", 2), ("Blue", 0)]


def test_a_battle_remembers_one_who_did_nothing_in_it_and_was_removed_later(fought):
    fought.do("start first=Red bench=-\nfinish\nremove Spare\nstart first=Red")
    assert figures(battles(fought)[1].fighters)["Spare"] == ("Red", 1, 0, 0, 0, 0, "")


def test_one_who_dies_or_is_removed_during_a_battle_has_that_fate_in_it(fought):
    fought.do("start first=Red bench=-\nremove Spare\nset Nix dead=yes\nfinish")
    battle = battles(fought)[1]
    assert battle.result == "A draw after 1 round"
    assert {r.name: r.fate for r in battle.fighters} == {"Vex": "", "Spare": "removed", "Grim": "", "Nix": "dead"}


def test_undone_and_amended_shots_count_as_they_now_stand(fought):
    fought.do("shoot Grim Vex 5 dice=1,2,3\nundo\nshoot Grim Vex 5 dice=5,6,9\namend 13")
    assert figures(history(fought).fighters)["Grim"][2:4] == (3, 1)


def test_stand_in_faces_are_left_out_and_the_most_rolled_die_comes_first(fought, monkeypatch):
    events = [event for _, event in fought.referee.store.story()]
    blue_roll, red_roll = (roll for event in events for roll in event.rolls)
    blue_roll.counted = True
    events[0].rolls = [type(red_roll)("more", 20, [20] * 4, side="Red"), type(red_roll)("few", 4, [1], side="Red")]
    monkeypatch.setattr(fought.referee.store, "events", lambda: iter(events))
    red, blue = history(fought).luck
    assert ([dice.sides for dice in red.dice], blue.dice) == ([20, 10, 4], [])
