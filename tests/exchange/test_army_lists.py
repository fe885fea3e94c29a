import io
import zipfile

import pytest

from tests.support.army_list import ARMY, SPARK_GUN, VAGUE_ARMY
from tests.support.screen import campaign, playing


def test_an_army_list_joins_under_its_own_name_with_its_weapons_as_one_undo_step(players, sheet):
    table, zipped = players("fluffhammer"), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("army.ros", ARMY)
    table.do(f"import {sheet(zipped.getvalue(), 'misnamed.csv')}")
    scouts = table["Scouts"]
    assert (scouts["side"], scouts["models"], list(scouts["weapons"])) == ("Outriders", 5, ["spark-gun"])
    assert list(table.referee.state.house["weapons"]) == ["spark-gun"]
    table.do("undo")
    assert (table.referee.state.fighters, table.referee.state.house) == ({}, {})


def test_the_screen_asks_for_a_side_and_offers_the_lists_name_first(players, sheet):
    table = players("fluffhammer")
    table.do("add Guard side=Blue")
    (ask,) = table.asked(f"import {sheet(ARMY, 'army.ros')}", ['"Blue"'])
    assert [choice.label for choice in ask.choices][:2] == ["Outriders", "Blue"]
    assert table["Scouts"]["side"] == "Blue"


def test_a_game_without_a_conversion_refuses_an_army_list(table, sheet):
    assert "Flesh Wound!" in table.refused(f"import {sheet(ARMY, 'army.ros')} side=Red")


OTHER_FILES = {
    "a web page": "<!DOCTYPE html><html><body>Scouts</body></html>",
    "an Army Builder roster": '<?xml version="1.0"?><document signature="Army Builder Roster"/>',
    "BattleScribe's or New Recruit's text": "++ Patrol (Rangers) [120pts] ++\n\n+ Troops +\nScouts [60pts]: 5x Gun",
    "a list builder's text": "Outriders (500 points)\n\nScouts (60 points)\n  • 5x Scout",
    "JSON from Army Forge": '{"list": {"units": [{"armyId": "x"}]}}',
    "JSON from another program": '[{"name": "Scouts"}]',
    "JSON that can't be read": '{"roster": {"forces": [',
    "a catalogue": '{"catalogue": {"name": "Rangers"}}',
    "a game system": "<gameSystem/>",
    "a PDF": "%PDF-1.7",
    "a picture": b"\x89PNG\r\n",
    "a word processor's document": r"{\rtf1 Scouts}",
}


@pytest.mark.parametrize("what", OTHER_FILES)
def test_another_programs_file_is_refused_as_what_it_is(players, sheet, what):
    assert f"list.txt is {what}" in players("fluffhammer").refused(f"import {sheet(OTHER_FILES[what], 'list.txt')}")


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_guesses_come_first_and_each_correction_is_a_step_to_undo(sheet, size):
    async with playing(campaign("fluffhammer"), size=size) as player:
        await player.command(f"import {sheet(VAGUE_ARMY, 'army.ros')} side=Red")
        assert "2 guesses to check" in player.text
        await player.keys("<enter>many<enter>")
        assert "many" in player.dialog.problem
        await player.keys("<escape><enter>2<enter>")
        assert (player["Scouts"].weapons[0].carriers, "1 guess to check" in player.text) == (2, True)
        await player.keys("<enter>36<enter>")
        assert player.state.house["weapons"]["spark-gun"]["range"] == 36
        await player.keys("uuu")
        assert (player["Scouts"].weapons[0].carriers, player.state.house["weapons"]["spark-gun"]["range"]) == (
            None,
            240,
        )
        await player.keys("  ")
        assert player.dialog is None


async def test_the_checklist_arms_an_unarmed_unit(sheet):
    async with playing(campaign("fluffhammer")) as player:
        await player.command(f"import {sheet(ARMY.replace(SPARK_GUN, ''), 'army.ros')} side=Red")
        await player.keys("<enter>lasg<enter><escape>")
        assert ([weapon.kind for weapon in player["Scouts"].weapons], player.dialog) == (["lasgun"], None)


async def test_the_checklist_opens_again_and_follows_a_new_name(sheet):
    async with playing(campaign("fluffhammer")) as player:
        await player.command(f"import {sheet(ARMY.replace(SPARK_GUN, ''), 'army.ros')} side=Red")
        await player.keys("<escape>")
        assert ":guesses opens the list again" in player.text
        await player.keys(":rename Scouts Eyes<enter>:guesses<enter><enter>lasg<enter><escape>")
        assert [weapon.kind for weapon in player["Eyes"].weapons] == ["lasgun"]
        await player.keys("uuu:add Other side=Red<enter>:guesses<enter>")
        assert "import has been undone" in player.text
