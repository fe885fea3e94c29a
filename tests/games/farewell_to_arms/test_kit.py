"""Sidearms, helmets, shields, Omens, the optional keywords, morale, gas and new grvnts."""

from fractions import Fraction

import pytest

from companion.errors import RuleRefusal
from companion.referee.faces import GivenFaces
from tests.support.exact import assert_exact


def morale_due(table):
    view = table.referee.view()
    return [each.why for each in view.game.due(view) if each.command == "morale"]


def test_a_grenade_is_a_sidearm_on_screen_and_a_script_gets_a_note(table):
    table.do("equip Bram grenade\nstart first=line")
    with pytest.raises(RuleRefusal, match="takes an action"):
        table.asked("shoot Bram Gnaw grenade dice=2")
    assert "Against the rules" in table.log("shoot Bram Gnaw grenade dice=2")
    table.do("undo")
    assert "Against the rules" in table.log("wield Bram grenade")
    assert table["Bram"]["actions"] == {"action": 1}
    table.do("undo")
    table.asked("wield Bram grenade")
    assert table["Bram"]["actions"] == {"action": 0}


def test_cover_counts_in_close_combat_on_both_sides(table):
    table.do("cover Gnaw full\ncover Ana partial")
    assert (table.hits("fight Ana Gnaw spade dice=14"), table.hits("fight Ana Gnaw spade dice=15,1")) == (0, 1)
    assert (table.hits("fight Gnaw Ana spade dice=7"), table.hits("fight Gnaw Ana spade dice=6,1")) == (0, 1)


def test_throwing_can_use_strength(table):
    assert table.odds("Ana Gnaw pitch")["hit"] == Fraction(11, 20)
    table.do("setting throw_with=strength")
    assert table.odds("Ana Gnaw pitch")["hit"] == Fraction(10, 20)


@pytest.mark.parametrize("dice", ["3,1", "3,1,2"])
def test_sleeping_down_to_5_freezes_nobody_and_an_old_scripts_die_is_passed_over(table, dice):
    table.do(f"set Ana shock=6\nrest Ana night dice={dice}")
    assert (table["Ana"]["shock"], table["Ana"]["conditions"]) == (5, [])


def test_a_helmet_cancels_one_attack_and_only_when_asked(table):
    table.do("set Ana kit=helmet\nshoot Gnaw Ana dice=2,3")
    assert (table["Ana"]["damage"], table["Ana"]["kit"]) == (3, ["helmet"])
    assert assert_exact(table, "shoot Gnaw Ana breaking=helmet").harm == 0
    table.asked("shoot Gnaw Ana dice=2,6", ["helmet"])
    assert (table["Ana"]["damage"], table["Ana"]["kit"]) == (3, [])
    assert "no helmet" in table.forbidden("shoot Gnaw Ana breaking=helmet")


def test_a_shield_helps_while_a_hand_is_free_and_breaks_against_a_blow(table):
    table.do("equip Bram large-shield")
    assert table.odds("Gnaw Bram")["hit"] == Fraction(8, 20)
    table.do("wield Bram pepperbox")
    assert assert_exact(table, "shoot Gnaw Bram").hit == Fraction(4, 20)
    assert "not a shot" in table.forbidden("shoot Gnaw Bram breaking=shield")
    table.do("fight Gnaw Bram spade dice=8,5")
    assert table["Bram"]["damage"] == 3
    table.do("fight Gnaw Bram spade breaking=shield dice=8,6")
    assert (table["Bram"]["damage"], list(table["Bram"]["weapons"])) == (3, ["musket", "pepperbox"])


def test_an_omen_is_spent_only_on_a_failure_and_can_be_added_afterwards(table):
    assert "no Omen" in table.forbidden("shoot Ana Gnaw omen")
    table.do("omen Ana roll dice=2\nshoot Ana Gnaw omen dice=15,1\nshoot Ana Gnaw dice=3\namend omen dice=12,4")
    assert (table["Ana"]["tracked"]["omens"], table["Gnaw"]["damage"]) == (1, 5)
    assert assert_exact(table, "fight Gnaw Ana - omen").hit == Fraction(8, 20) ** 2
    table.asked("damage Ana 30", GivenFaces([6]), ["yes"], GivenFaces([1]), dice="table")
    assert (table["Ana"]["out"], table["Ana"]["tracked"]["omens"]) == (False, 0)


def test_grenades_run_out_and_the_starter_grenade_does_not(table):
    table.do("equip Ana hand-grenade\nshoot Ana Gnaw hand-grenade dice=2,3")
    assert "last Hand" in table.log("shoot Ana Gnaw hand-grenade result=0")
    assert "no Hand" in table.forbidden("shoot Ana Gnaw hand-grenade")
    assert "3 left" in table.log("supply Ana hand-grenade dice=3")
    assert "Used Up" in table.refused("supply Ana pitch")


def test_the_games_own_pistol_and_machine_gun(table):
    table.do("equip Ana trench-pistol\nequip Ana trench-sweeper")
    table.do("shoot Ana Gnaw,Rot trench-sweeper dice=15,1,4\nshoot Ana Gnaw,Rot trench-sweeper dice=15,2,3")
    assert (table["Gnaw"]["damage"], table["Rot"]["damage"], table["Ana"]["ammo"]) == (7, 3, 7)
    table.do("set Ana ammo=0\nengage Ana Gnaw")
    odds = assert_exact(table, "shoot Ana Gnaw trench-pistol")
    assert (odds.hit, odds.empty) == (Fraction(11, 20), 0)


def test_morale_is_due_once_for_each_reason(table):
    table.do("add Boss side=dead profile=warden\nstart first=line")
    assert morale_due(table) == []
    table.do("damage Boss 10")
    assert morale_due(table) == ["their leader is dead"]
    assert table.result("morale dice=4,4") == {"passed": True}
    assert morale_due(table) == []
    table.do("damage Rot 30")
    assert morale_due(table) == ["half of them are dead"]
    table.do("next\nnext\ndamage Gnaw 20")
    assert morale_due(table) == []
    table.do("damage Gnaw 1")
    assert morale_due(table) == ["it is alone and badly hurt"]


@pytest.mark.parametrize(
    ("die", "after"),
    [(3, (True, "dead", ["retreated"])), (5, (True, "dead", ["surrendered"])), (6, (False, "line", []))],
)
def test_broken_enemies_leave_alive_or_change_sides(table, die, after):
    table.do(f"start first=dead\nmorale dead dice=5,4,{die}\nnext\nnext\nfinish take=loot")
    assert (table["Rot"]["out"], table["Rot"]["side"], table["Rot"]["conditions"]) == after
    assert not table["Rot"]["dead"]


def test_gas_tests_each_round_and_weak_lungs_make_the_next_fatal(table):
    table.do("start first=line\ngas Ana,Bram dice=12,2,13\ngas Bram off\nnext\nnext dice=13\nnext\nnext dice=2\nfinish")
    assert (table["Ana"]["dead"], table["Bram"]["conditions"]) == (True, [])


def test_what_gas_leaves_behind(table):
    table.do("set Ana armour=4 omens=1 damage=26")
    for die in (3, 4, 5, 6, 7):
        table.do(f"gas Ana dice=2,{die}")
    assert "without Omens" in table.forbidden("omen Ana")
    assert "can't aim" in table.forbidden("aim Ana hit")
    assert "locked" in table.forbidden("wield Ana musket")
    assert table.odds("Ana Gnaw glass")["hit"] == Fraction(11, 20)
    assert_exact(table, "shoot Gnaw Ana", fields=("hit", "out"))
    table.do("shoot Gnaw Ana dice=2,5,3")
    assert table["Ana"]["out"]


@pytest.mark.parametrize(
    ("dice", "stats"),
    [("1,1,2,1,2,2,2,2,3,3,3,3,5", [-3, -2, -1, 0, 5]), ("4,4,5,5,5,5,6,6,5,2,2,2,1", [1, 2, 3, -2, 1])],
)
def test_a_new_grvnt_is_rolled(table, dice, stats):
    table.do(f"grvnt Newt profile=rifleman dice={dice},2")
    newt = table["Newt"]
    assert [newt["stats"][stat] for stat in ("strength", "agility", "presence", "toughness", "health")] == stats
    assert (newt["side"], newt["tracked"]["omens"], "rifle" in newt["weapons"]) == ("line", 2, True)
