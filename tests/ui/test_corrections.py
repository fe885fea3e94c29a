import pytest

from tests.support.screen import campaign, playing

ROSTER = "add Hans side=mercs t=-1\nadd Rat side=skaven"


@pytest.mark.parametrize(("typed", "gold"), [("+10", 510), ("-10", 490), ("-=10", 490), ("<end>+10", 510), ("10", 10)])
async def test_a_sign_in_a_form_changes_a_count(typed, gold):
    async with playing(campaign("coreheim", ROSTER)) as player:
        await player.keys(f"E{typed}<enter>")
        assert player.state.purses["mercs"]["gold"] == gold


@pytest.mark.parametrize(("typed", "toughness"), [("+2", 2), ("-2", -2), ("+=2", 1), ("-=2", -3)])
async def test_a_sign_in_a_form_sets_a_stat_that_can_be_negative(typed, toughness):
    async with playing(campaign("coreheim", ROSTER)) as player:
        await player.keys("e")
        while "▶T " not in player.text:
            assert player.pressed < 30
            await player.keys("<down>")
        await player.keys(f"{typed}<enter>")
        assert player["Hans"].stats["t"] == toughness
