from companion.storage import library
from tests.support.screen import playing


async def test_a_battle_from_the_home_screen_to_finish_with_a_restart_in_the_middle():
    async with playing() as player:
        await player.keys("aflesh<enter>Club night<enter>")
        assert "Press a to add" in player.text
        await player.keys("atrooper<enter>Vex<enter>")
        await player.keys("aseer<enter>Osk<down><right><enter>")
        await player.keys("b<enter><enter>d")
        assert "Round 1 ▸ Red to go" in player.text

        await player.keys("s14<enter>")
        assert "3d10" in player.text
        assert "Needs 5 or less" in player.text
        await player.keys("999<enter>")
        assert "empty ●● 2 reload actions" in player.text
        assert "three 9s reach Capacity 3" in player.text
        await player.keys("r9<enter>")

    async with playing() as player:
        await player.keys("<enter>")
        assert "Round 1 ▸ Red ▸ Vex" in player.text
        assert "Vex reloads Carbine" in player.text
        await player.keys("nmn")
        assert "Round 2" in player.text
        await player.keys("rs<enter>1 2 9<enter>")
        assert "Osk is out" in player.text
        assert "B finish" in player.text

        await player.keys("B1")
        assert "Recovery" in player.text
        await player.keys("<enter>")
        assert (player.state.battles[0].winner, player["Osk"].out, player.state.turn) == ("Red", False, None)
        await player.keys("h")
        assert "Red won after 2 rounds" in player.text
    assert [each.name for each in library.campaigns()] == ["Club night"]


async def test_two_warbands_are_built_equipped_and_mustered_without_typing_a_command():
    async with playing() as player:
        await player.keys("acore<enter><enter>")
        await player.keys("acaptain<enter>Aldo<down>Wolves<enter>")
        await player.keys("amilitia<enter>Militia<down><down>3<enter>")
        await player.keys("<enter>equip<enter>crossbow<enter>")
        await player.keys("<enter>copy<enter><enter>rename<enter>Rolf<enter>")
        await player.keys("acaptain<enter>Skab<down>Rats<enter>")
        await player.keys("amarksman<enter><down><down>2<enter><delete>")
        roster = {fighter.name: fighter.side for fighter in player.state.fighters.values()}
        wolves = dict.fromkeys(["Aldo", "Militia-1", "Militia-2", "Militia-3", "Rolf"], "Wolves")
        assert roster == wolves | {"Skab": "Rats", "Marksman-1": "Rats"}
        assert player["Rolf"].weapon("crossbow")

        await player.keys("b2<enter>1")
        assert [fighter.name for fighter in player.state.fighters.values() if fighter.benched] == ["Militia-1"]
        assert player.state.turn.side == "Wolves"
