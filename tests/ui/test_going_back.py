"""Repeating, amending and re-rolling from the screen."""

import pytest

from tests.support.screen import campaign, playing

ROSTER = """
add Vex side=red profile=trooper
add Rat-1 side=blue profile=trooper health=30
add Rat-10 side=blue profile=trooper health=30
add Tuck side=blue profile=trooper health=30
"""


def after(script=""):
    return playing(campaign("flesh-wound", ROSTER + script))


def faces(player):
    return [rolled.faces for rolled in player.last.rolls]


async def test_the_same_shooter_fires_again_after_another_has_taken_its_name():
    async with after("shoot Vex Rat-1 5 los=Tu dice=1,2,3\nrename Vex Zed\nrename Tuck Vex") as player:
        await player.keys(".")
        assert player.last.label.startswith("Zed shoots Rat-1 ")
        assert player.last.call.words["los"] == '"Vex"'


async def test_a_shot_is_not_repeated_at_a_namesake_of_a_removed_target():
    async with after("shoot Vex Rat-1 5 dice=1,2,3\nremove Rat-1") as player:
        await player.keys(".")
        assert player["Rat-10"].damage == 0
        assert "Rat-1 is no longer on the roster" in player.text


async def test_an_option_lets_go_of_a_removed_fighter():
    async with after("shoot Vex Tuck 5 los=Rat-1 dice=1,2,3\nremove Rat-1") as player:
        await player.keys(".")
        assert player.last.call.words["los"] == "-"


async def test_a_shot_is_not_repeated_with_a_second_copy_of_a_weapon_that_is_gone():
    async with after("equip Vex carbine\nshoot Vex Tuck carbine 5 dice=1,2,3\nunequip Vex carbine") as player:
        await player.keys(".")
        assert "Carbine is no longer on the roster" in player.text


async def test_the_amend_panel_uses_todays_names():
    async with after("shoot Vex Tuck 5 dice=1,2,3\nrename Vex Zed\nrename Tuck Vex") as player:
        await player.keys("A6<enter>")
        assert player.last.label.startswith("Amend: Zed shoots Vex ")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [("r2<enter>5", [1, 5, 6, 1]), ("o45", [4, 3, 6, 5]), ("f456", [4, 5, 6, 6]), ("rf<enter>456", [4, 5, 6, 6])],
)
async def test_real_dice_that_are_rerolled_at_the_prompt_are_asked_for(keys, expected):
    async with after() as player:
        await player.keys("dx4d6 4+<enter>")
        player.paste("1361")  # typed, a complete roll would count at once
        await player.keys(f"{keys}<enter><enter>")
        assert (faces(player), player.last.rolls[0].typed) == ([expected], True)


async def test_the_failures_of_a_counted_roll_are_rerolled_at_the_prompt_and_afterwards():
    async with after() as player:
        await player.keys("dx9d6 4+<enter>")
        player.paste("=4")
        await player.keys("f=3<enter><enter>")
        assert player.last.entries[0].outcome == "7"
        await player.keys("Rf<enter>62<enter>")
        assert player.last.entries[0].outcome == "8"
        assert player.last.entries[-1].plain().endswith("7 more dice counted on the table: [6✓] [2✗]")


async def test_one_key_picks_the_ones_of_the_roll_under_the_cursor():
    async with after("shoot Vex Tuck 5 los=Rat-1 dice=1,2,9,1") as player:
        await player.keys("R<tab>o<enter>2<enter>")
        assert faces(player) == [[1, 2, 9], [2]]


async def test_a_test_is_rerolled_with_real_dice():
    async with after("shoot Vex Tuck 5 dice=1,2,3\ntest Vex luck dice=10") as player:
        await player.keys("R1<enter>1<enter>")
        assert (faces(player), player.last.entries[0].outcome) == ([[1]], "passed")


async def test_a_reroll_that_lays_more_templates_offers_those_who_were_ticked():
    async with after("equip Vex flamer\nunequip Vex carbine") as player:
        await player.keys("ds3<enter>")
        count = player.dialog.roll.count
        await player.keys("9" * count + "<enter>3<enter>")
        assert player["Tuck"].damage
        await player.keys("R1<enter>1<enter>")
        assert "[x] Tuck" in player.text
