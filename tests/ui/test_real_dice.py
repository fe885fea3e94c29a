import pytest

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
        await player.keys("ds5<enter>189<enter>1<enter><shift+tab><shift+tab>")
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
