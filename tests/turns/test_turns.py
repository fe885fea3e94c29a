import pytest

from companion.storage import backups

PHASED = """
[turn]
order = "sides"
phases = ["move", "fire", "brawl"]

[turn.deeds]
move = { phases = ["move"] }
shoot = { phases = ["fire"] }
fight = { phases = ["brawl"], any_side = true }
"""


def moment(table):
    return tuple(table.turn[key] for key in ("round", "side", "phase", "active"))


@pytest.fixture
def phased(players):
    table = players("flesh-wound", PHASED, seed=1)
    table.do("add A side=a profile=trooper\nadd B side=b profile=trooper health=99\nadd C side=c\nstart first=a")
    return table


def test_free_play_enforces_no_turn_order_or_cost(table):
    table.do("move Cy\nmove Ada\nmove Ada\nmove Ada")
    assert table.turn is None
    table.forbidden("next")


def test_acting_activates_and_spending_the_last_action_ends_nothing(table):
    table.do("start first=south\nmove Di\nmove Di")
    assert moment(table) == (1, "south", None, "Di")
    assert "no action left" in table.forbidden("move Di")
    assert "Di is acting" in table.forbidden("move Cy")


def test_sides_alternate_and_the_larger_one_finishes_the_round(table):
    table.do("add Eve side=north\nremove Di\nstart first=south")
    order = []
    for name in ("Cy", "Bo", "Eve", "Ada"):
        order.append(table.turn["side"])
        table.do(f"activate {name}\nnext")
    assert (order, moment(table)) == (["south", "north", "north", "north"], (2, "south", None, None))


def test_a_fighter_goes_once_a_round(table):
    table.do("start first=north\nactivate Ada\nnext\nactivate Cy\nnext")
    assert "already gone" in table.forbidden("move Ada")
    assert "north's turn" in table.forbidden("activate Di")


def test_the_turn_moves_on_when_nobody_is_left_to_go(table):
    table.do("start first=north\nactivate Ada\nremove Ada")
    assert moment(table) == (1, "south", None, None)
    table.do("damage Cy 99\ndamage Di 99")
    assert moment(table) == (1, "north", None, None)


def test_force_is_logged_and_leaves_the_turn_where_it_was(table):
    table.do("start first=north\nmove Ada")
    assert "Forced: Ada is acting" in table.log("move Cy force")
    assert moment(table) == (1, "north", None, "Ada")


def test_actions_left_and_the_round_can_be_corrected(table):
    table.do("start first=north\nmove Ada\nmove Ada\nset Ada actions-left=1\nmove Ada\nadjust round=4")
    table.forbidden("move Ada")
    assert table.turn["round"] == 4


def test_actions_left_can_be_set_before_the_fighter_activates_and_above_its_own(table):
    table.do("start first=north\nset Ada actions-left=1\nmove Ada")
    table.forbidden("move Ada")
    table.do("set Ada actions-left=3\nmove Ada\nmove Ada\nmove Ada")
    table.forbidden("move Ada")


def test_the_bench_sits_out_and_starting_wipes_nobody(table):
    table.do("damage Ada 3\nmark Ada prone\nstart first=north bench=Bo")
    assert (table["Ada"]["damage"], table["Ada"]["conditions"]) == (3, ["prone"])
    assert "on the bench" in table.forbidden("move Bo")
    assert [backup.reason for backup in backups.backups(table.folder)] == ["before battle 1"]


def test_finish_clears_what_lasts_for_one_battle(table):
    table.do("start\nengage Ada Cy\nmark Ada prone\nmark Ada scarred lasting\nfinish winner=south")
    assert (table.turn, table["Ada"]["conditions"], table["Ada"]["engaged"]) == (None, ["scarred"], [])


def test_each_step_after_a_battle_can_be_skipped_or_undone(table):
    table.do("start\ndamage Cy 5\nfinish stepwise")
    table.restart()
    table.do("step")
    assert (table["Cy"]["damage"], table.shown["aftermath"]) == (0, [])
    table.do("undo\nskip")
    assert (table["Cy"]["damage"], table.shown["aftermath"]) == (5, [])


def test_each_side_plays_its_phases_in_turn(phased):
    seen = [phased.do("next") and moment(phased)[:3] for _ in range(9)]
    assert seen[1:4] == [(1, "a", "brawl"), (1, "b", "move"), (1, "b", "fire")]
    assert seen[-1] == (2, "a", "move")


def test_next_with_a_phase_goes_on_at_least_one_step(phased):
    phased.do("next move")
    assert moment(phased)[:3] == (1, "b", "move")


def test_a_deed_waits_for_its_phase_and_some_are_open_to_any_side(phased):
    assert "Fire phase" in phased.forbidden("shoot A B 5")
    phased.do("next brawl\nfight B A")
    assert phased["A"]["engaged"] == ["B"]


def test_with_warnings_a_later_phase_moves_the_turn_on_and_an_earlier_one_is_noted(phased):
    phased.do("setting enforce=warn\nshoot A B 5")
    assert moment(phased)[:3] == (1, "a", "fire")
    assert "Against the rules" in phased.log("move A")
    assert moment(phased)[:3] == (1, "a", "fire")
