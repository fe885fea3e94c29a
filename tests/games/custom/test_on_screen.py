import subprocess
import sys

from tests.games.custom.test_language import PAIR, SMALLEST
from tests.support.screen import campaign, playing


async def test_a_game_of_ones_own_is_played_with_typed_dice_and_updated(write):
    async with playing(campaign(write(SMALLEST), f"{PAIR} health=5\nstart first=a"), size=(140, 40)) as player:
        await player.keys("ds5c")
        assert "2 dice: hit 4+, block 4+" in player.text
        await player.keys("<enter>4613")
        assert player["Them"].damage == 2
        write(
            SMALLEST.replace("options.cover", 'options.fog = { help = "Fog hides it" }\noptions.cover')
            + "[turn.deeds.duck]"
        )
        await player.command("rules update")
        await player.accept_offers()
        await player.keys("s")
        assert "Fog hides it" in player.text
        await player.keys("<escape>")
        await player.command("duck Us")
        assert player.last.label == "Us: duck"


async def test_the_tracker_asks_for_the_damage_and_shows_no_odds():
    async with playing(campaign("tracker", "add Us side=a profile=hero\nadd Them side=b\nstart first=a")) as player:
        await player.keys("s")
        assert "6/6 loaded" in player.text
        assert "harm" not in player.text
        await player.keys("<enter>4<enter>")
        assert player["Them"].damage == 4
        await player.keys("f<enter>3<enter>")
        assert "Us fights Them · Blade" in player.text


def test_another_game_starts_without_this_code():
    folder = campaign("flesh-wound")
    code = (
        "import sys, pathlib, companion.ui.app; from companion.referee.referee import Referee;"
        "Referee.open(pathlib.Path(sys.argv[1])).run('show'); print([m for m in sys.modules if 'games.custom' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, str(folder)], text=True).strip() == "[]"


async def test_a_first_battle_is_offered_the_rulesets_round_limit():
    async with playing(campaign("grimdark-future", "add Us side=a\nadd Them side=b")) as player:
        await player.keys("b<enter><enter>")
        await player.accept_offers()
        assert "It lasts 4 rounds" in player.text
