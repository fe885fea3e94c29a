"""A test that is rolled as a fighter's turn starts stands, though the deed that began the turn is refused."""

from tests.games.custom.test_language import PAIR, SMALLEST
from tests.support.screen import campaign, playing

ORDERS = SMALLEST.replace("refuse = [", 'refuse = [{ when = "attacker.down", why = "It has gone to ground" }, ') + (
    """
[conditions.down]
text = "can't shoot"

[tests.order]
die = "2d6"
under = true
needs = 8
fail = { mark = "down" }

[turn]
events = [{ at = "turn start", test = "order" }]
"""
)


async def test_the_failed_test_is_saved_and_is_not_rolled_again(tmp_path):
    (tmp_path / "orders.toml").write_text(ORDERS, encoding="utf-8")
    async with playing(campaign(str(tmp_path / "orders.toml"), f"{PAIR} health=5\nstart first=a")) as player:
        await player.keys("ds5<enter>56<enter>")
        assert "It has gone to ground" in player.text
        assert player["Us"].has("down")
        assert [(each.faces, each.typed) for each in player.last.rolls] == [([5, 6], True)]
        await player.keys("<escape>s5<enter>")
        assert player["Them"].damage == 0
        await player.keys("<escape><escape>us5<enter>66<enter>!44<enter>11<enter>")
        assert player["Them"].damage == 2
        assert [each.faces for each in player.last.rolls] == [[4, 4], [1, 1]]
        await player.keys("uu")
        await player.command("shoot Us Them 5 dice=5,6,4,4,1,1")
        await player.keys("!")
        assert [each.faces for each in player.last.rolls] == [[5, 6], [4, 4], [1, 1]]
