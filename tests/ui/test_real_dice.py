import pytest
from textual import events

from companion.asks import Roll
from companion.referee.faces import is_complete
from companion.ui.play.dice_prompt import DicePrompt
from tests.support.screen import GAMES, campaign, demo, playing

SKIRMISH = """
add Vex side=red profile=trooper
add Grim side=blue profile=trooper health=20
add Tuck side=blue profile=trooper health=20
"""


def skirmish():
    return playing(campaign("flesh-wound", SKIRMISH))


@pytest.mark.parametrize("game", GAMES)
async def test_every_roll_of_a_shot_is_asked_for_and_kept(game):
    async with demo(game) as player:
        await player.keys("ds<enter>")
        while player.dialog:
            roll = player.dialog.roll if isinstance(player.dialog, DicePrompt) else None
            assert roll is None or f"{roll.count}d{roll.sides}" in player.text
            await player.keys(" ".join([str(roll.sides - 1)] * roll.count) + "<enter>" if roll else "<enter>")
        assert player.last.call
        assert all(rolled.typed and set(rolled.faces) == {rolled.sides - 1} for rolled in player.last.rolls)


async def test_a_volley_takes_a_count_of_successes():
    async with demo("fluffhammer") as player:
        await player.keys("ds<enter>=27<enter>")
        assert "27d6" in player.text


async def test_back_mends_an_answer_and_escape_cancels_the_command():
    async with skirmish() as player:
        await player.keys("ds5<enter>189<enter>T<enter><shift+tab><shift+tab>")
        assert "> 1 8 9" in player.text
        await player.keys("789<enter>")
        await player.keys("199<enter>")
        assert [rolled.faces for rolled in player.last.rolls] == [[7, 8, 9], [1], [9], [9]]
        before = player.state
        await player.keys("s<enter>12<escape>")
        assert (player.dialog, player.state) == (None, before)


async def test_wrong_faces_keep_the_prompt_and_what_was_typed():
    async with skirmish() as player:
        await player.keys("ds5<enter>1 2<enter>")
        assert "needs 3 faces" in player.text
        await player.keys(" 3<enter>")
        assert player["Grim"].damage == 6


async def test_enter_alone_has_the_app_roll_that_one():
    async with skirmish() as player:
        await player.keys("dx2d6<enter><enter>")
        assert [rolled.typed for rolled in player.last.rolls] == [False]


async def test_one_side_can_roll_real_dice_while_the_app_rolls_for_the_other():
    async with skirmish() as player:
        await player.keys("D1<enter>s5<enter>129<enter>1<enter>")
        assert [(rolled.side, rolled.typed) for rolled in player.last.rolls] == [("red", True), ("blue", False)]


async def test_a_die_is_rerolled_before_it_counts_and_the_others_are_kept():
    async with skirmish() as player:
        await player.keys("dx3d1000<enter>1 2 3r2<enter><enter><enter>")
        first, second, third = player.last.rolls[0].faces
        assert (first, second != 2, third, player.last.rolls[0].typed) == (1, True, 3, False)


async def test_the_apps_dice_can_wait_to_be_accepted():
    async with skirmish() as player:
        await player.keys("D3<enter>x3d6<enter>")
        offered = player.dialog.editor.text
        await player.keys("<enter>")
        assert " ".join(map(str, player.last.rolls[0].faces)) == offered


async def test_a_die_of_the_last_shot_is_rerolled_afterwards():
    async with skirmish() as player:
        await player.keys("ds5<enter>129<enter><enter>R3<enter>3<enter>")
        assert (player.last.rolls[0].faces, player["Grim"].damage) == ([1, 2, 3], 6)


async def test_a_shot_with_two_strays_takes_eleven_keys():
    script = f"{SKIRMISH}add Mora side=red profile=gunslinger\nstart first=red"
    async with playing(campaign("flesh-wound", script)) as player:
        await player.keys("d")
        player.pressed = 0
        await player.keys("s14<enter>189*<enter>")
        assert "Tuck 5 or less, then Mora 7 or less" in player.text
        await player.keys("93")
        assert (player.dialog, player.pressed) == (None, 11)
        assert [player[name].damage for name in ("Grim", "Tuck", "Mora")] == [2, 2, 0]


async def test_a_whole_roll_needs_no_enter_and_an_enter_from_habit_rolls_nothing():
    async with demo("fluffhammer") as player:
        await player.keys("ds<enter>5561")
        assert "4 of 60 dice, 3 passed" in player.text
        assert "Shoota" in player.dialog.roll.about
        await player.keys("<ctrl+u>=12")
        late = events.Key("enter", None)
        late.time += 60
        await player.app.on_event(late)
        assert (player.dialog.roll.count, player.dialog.roll.purpose) == (12, "to wound")
        await player.keys("=3=3<enter>")
        assert player.dialog is None
        assert all(rolled.typed for rolled in player.last.rolls)


@pytest.mark.parametrize(
    ("sides", "count", "whole", "unfinished"),
    [
        (6, 3, ["416", "4 1 6", "4?6", "=2", "=0"], ["41", "417", "4 1 ", "="]),
        (10, 3, ["440", "10 4 2", "4 4 10"], ["441", "4 4 1", "104"]),
        (10, 1, ["0", "7", "10"], ["1"]),
        (12, 2, ["1 2", "12 11"], ["12", "2 1"]),
        (20, 1, ["3", "17"], ["1", "2"]),
        (6, 60, ["=7", "=27"], ["=6"]),
    ],
)
def test_a_roll_is_complete_only_where_no_further_digit_could_change_it(sides, count, whole, unfinished):
    roll = Roll(count, sides, "to hit", passes=lambda face: face > 3)
    assert [text for text in whole + unfinished if is_complete(text, roll)] == whole


async def test_a_mistyped_die_is_mended_from_the_amend_panel():
    async with skirmish() as player:
        await player.keys("ds5<enter>129T8A#")
        assert "> 1 2 9" in player.text
        await player.keys("<enter><enter>")
        assert (player["Grim"].damage, player["Tuck"].damage) == (4, 2)
        await player.keys("A#123")
        assert (player["Grim"].damage, player["Tuck"].damage, player.dialog) == (6, 0, None)


async def test_the_outcome_alone_is_taken_repeated_and_amended():
    async with demo("fluffhammer") as player:
        await player.keys("s")
        assert "60 dice: hit 5+, wound 4+, save 3+" in player.text
        await player.keys("=3<enter>")
        assert (player["Tacticals"].models, player.last.rolls) == (4, [])
        await player.keys("A=2<enter>")
        assert player["Tacticals"].models == 5
        await player.keys("/b.!0")
        assert (player["Tacticals"].models, player.last.entries[0].outcome) == (5, "no harm")


async def test_a_renamed_side_still_rolls_real_dice_and_so_it_does_after_undo():
    async with skirmish() as player:
        await player.keys("D1<enter>")
        await player.command("rename-side red green")
        assert player.app.screen.dice.sides == ["green"]
        await player.keys("u")
        assert player.app.screen.dice.sides == ["red"]


async def test_each_shot_of_a_blast_takes_its_own_target_and_distance():
    async with playing(campaign("flesh-wound", f"{SKIRMISH}equip Vex grenade-launcher")) as player:
        await player.keys("d3mT11 21<enter>")
        assert "Needs 5 or less, 4 or less" in player.text
        await player.keys("54<enter><enter><enter>")
        assert [player[name].damage for name in ("Tuck", "Grim")] == [2, 2]
