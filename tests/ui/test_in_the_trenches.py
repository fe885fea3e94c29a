"""Farewell to Arms on screen: sides, who is in a blast, and Omens."""

from companion.games.farewell_to_arms.status import OMENS
from tests.support.screen import campaign, playing

ROSTER = """
add Dray side=Grvnts profile=sapper
add Ant side=Hollow profile=conscript health=20
add Bee side=Hollow profile=conscript health=20
add Cod side=Hollow profile=conscript health=20
set Dray omens=2
mark Dray muddy
cover Dray full
"""


async def test_a_blast_takes_no_more_ticks_than_it_catches_and_an_omen_pays_for_any_die():
    async with playing(campaign("farewell-to-arms", ROSTER), size=(140, 40)) as player:
        assert "muddy" in player.text.lower()
        assert "full cover" in player.text
        assert "until the battle ends" not in player.text
        await player.command("shoot Dray Ant rocket-launcher dice=15,1")
        await player.keys("*")
        assert "no more than 1" in player.text
        await player.keys("ABC<enter>")
        assert [player[name].damage for name in ("Ant", "Bee", "Cod")] == [1, 0, 1]

        await player.keys("dR2<enter><enter><escape>")
        assert OMENS.get(player["Dray"]) == 2
        await player.keys("R2<enter><enter>7")
        assert (player["Cod"].damage, OMENS.get(player["Dray"])) == (7, 1)
        await player.keys("R2<enter><enter>5")
        assert (player["Cod"].damage, OMENS.get(player["Dray"])) == (5, 0)
        await player.keys("u")
        assert (player["Cod"].damage, OMENS.get(player["Dray"])) == (7, 1)
        await player.keys("Ao1<enter><enter>")
        assert "Amended" in player.text
        assert (player["Cod"].damage, OMENS.get(player["Dray"])) == (7, 1)
        await player.keys(".3")
        assert (player["Dray"].ammo, OMENS.get(player["Dray"])) == (0, 1)


async def test_enemies_and_grvnts_are_offered_sides_of_their_own():
    async with playing(campaign("farewell-to-arms")) as player:
        await player.keys("a1")
        assert "Rifle, Pistol, Bayonet" in player.text
        await player.keys("<enter>a8<enter>a2<enter>a9<enter>")
        assert [each.side for each in player.state.fighters.values()] == ["Grvnts", "Enemies", "Grvnts", "Enemies"]
        await player.keys("XPike<enter>")
        assert "Trench fighter" in player.text
        assert "Enemy marksman" not in player.text
        await player.keys("1")
        assert "Weapons · Pike" in player.text


async def test_the_only_die_of_a_roll_needs_no_tick_to_be_rolled_again():
    async with playing(campaign("farewell-to-arms", f"{ROSTER}shoot Dray Ant pistol dice=2")) as player:
        await player.keys("R<enter>")
        assert "Who pays for it?" in player.text
