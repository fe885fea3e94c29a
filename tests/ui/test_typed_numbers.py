import pytest
from textual import events

from tests.support.screen import campaign, demo, playing

DUEL = """
add Vex side=red profile=trooper weapons=carbine
add Grim side=blue profile=trooper health=20
add Tuck side=blue profile=trooper health=20
"""


async def paste(player, text):
    player.app.post_message(events.Paste(text))
    await player.keys("")


async def declared_by(player, keys):
    await player.keys("<escape>s" + keys)
    return player.dialog.declared.words()


@pytest.mark.parametrize(("ruleset", "unit"), [("flesh-wound", "yd"), ("wrath-and-glory", "m")])
async def test_a_distance_is_read_however_it_is_typed_and_changes_nothing_else(ruleset, unit):
    script = DUEL if unit == "yd" else "add Vex side=red weapons=autogun\nadd Grim side=blue\nadd Tuck side=blue"
    async with playing(campaign(ruleset, script)) as player:
        plain = await declared_by(player, "7.5")
        assert plain["dist"] == "7.5"
        for keys in ("7,5", "7 1/2", "7½", "7 ½", f"7.5{unit}", f"7,5 {unit}", f"7 1/2{unit}", "７．５"):
            assert await declared_by(player, keys) == plain, keys
            assert "Backspace" not in player.text, keys


async def test_a_shot_that_is_declared_first_keeps_the_first_key_of_its_distance():
    async with demo("coreheim") as player:
        await player.keys('s,5"')
        assert player.dialog.editor.text == ',5"'


async def test_a_shot_takes_no_distance_and_no_second_target_where_the_rules_have_none():
    async with demo("farewell-to-arms") as player:
        plain = await declared_by(player, "")
        assert await declared_by(player, "15") == plain
        assert "distance doesn't matter" in player.text
        assert await declared_by(player, " ") == plain
        assert "target" in player.dialog.problem


async def test_each_of_several_targets_takes_its_own_distance():
    script = "add Vex side=red weapons=autogun\nadd Grim side=blue\nadd Tuck side=blue"
    async with playing(campaign("wrath-and-glory", script)) as player:
        await player.keys("s10 7 1/2")
        assert player.dialog.declared.distances == {player["Grim"].id: "10", player["Tuck"].id: "7.5"}


async def test_a_click_between_two_numbers_keeps_them_apart():
    async with playing(campaign("flesh-wound", DUEL)) as player:
        await player.keys("s14")
        await player.click("Tuck")
        await player.keys("5")
        assert player.dialog.declared.words().items() >= {"target": '"Tuck"', "dist": "5"}.items()


async def test_a_hotkey_after_a_distance_still_acts_and_never_joins_two_numbers():
    async with playing(campaign("flesh-wound", DUEL)) as player:
        plain = await declared_by(player, "14")
        assert await declared_by(player, "14 yards") == plain
        assert await declared_by(player, "14d") == plain | {"disadvantage": ""}
        assert await declared_by(player, "14ydd") == plain | {"disadvantage": ""}
        assert await declared_by(player, "7d14") == plain | {"disadvantage": ""}
        for keys, hint in [("14X", "has the letter X"), ("14t", "takes Shift: T"), ("14z", "z does nothing")]:
            assert await declared_by(player, keys) == plain
            assert hint in player.text


async def test_what_is_no_distance_is_never_fired():
    async with playing(campaign("flesh-wound", DUEL)) as player:
        for keys, why in [("14cm", "not centimetres"), ('14"', "not inches"), ("7;5", "7;5"), ("7..5", "7..5")]:
            await player.keys(f"<escape>s{keys}<enter>!")
            assert not player.last.call
            assert why in player.dialog.problem
        await player.keys("<escape>s14cm<backspace><enter>")
        await player.accept_offers()
        assert player.last.call.words["dist"] == "14"


async def test_a_number_prompt_reads_the_same_way():
    async with playing(campaign("flesh-wound", DUEL)) as player:
        await player.keys("s<enter>14m<enter>")
        assert "not metres" in player.dialog.problem
        await player.keys("<ctrl+u>7 1/2 yd<enter>")
        await player.accept_offers()
        assert player.last.call.words["dist"] == "7.5"


async def test_pasted_text_is_never_a_hotkey():
    async with playing(campaign("flesh-wound", DUEL)) as player:
        plain = await declared_by(player, "14")
        await paste(player, "14 yd\r")
        assert player.dialog.declared.words() == plain
        await paste(player, "bad day!")
        assert "disadvantage" not in player.dialog.declared.options
        await player.keys("<escape><enter>")
        menu = player.dialog
        await paste(player, "1")
        assert player.dialog is menu
        assert not player.last.call


@pytest.mark.parametrize("pieces", [["1\r4"], ["1\r\n4"], ["1\n", "4\n"], ["1", "\r4"]])
async def test_a_pasted_line_break_keeps_numbers_apart(pieces):
    async with playing(campaign("flesh-wound", DUEL)) as player:
        await player.keys("s<enter>")
        for piece in pieces:
            await paste(player, piece)
        await player.keys("<enter>")
        assert '"1 4" is not a number' in player.dialog.problem
