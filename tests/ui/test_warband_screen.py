"""Founding, hiring, buying and selling on the warband screen."""

from companion import paths
from companion.warbands import list_limits, members
from tests.exchange.test_sharing_a_campaign import CLUB, SCAVENGERS
from tests.support.screen import campaign, playing

MOST_KEYS = 120


def gold(player, side="Reik"):
    return player.state.purses[side]["gold"]


async def test_a_legal_warband_of_ten_takes_few_keys():
    async with playing(campaign("coreheim")) as player:
        assert "Y warbands" in player.text
        await player.keys("Yreik<enter><enter>")
        await player.keys("cap<enter>sw<enter>pis<enter>hea")
        assert "I 5+ → 7+" in player.text
        await player.keys("<enter><tab>ser<enter>hal<enter><tab>ser<enter>sw<enter>shi<enter>")
        await player.keys("<tab>you<enter>ax<enter><tab>you<enter>sp<enter>")
        await player.keys("<tab>mar<enter>3<enter>bow<enter><tab>mil<enter>2<enter>cl<enter>")
        assert all(text in player.text for text in ("65 gold", "warriors 10/15", "heroes 5/6", "rating 82", "✓ legal"))
        await player.keys("<escape><escape>")
        table = player.app.referee.view()
        assert (members.size(table, "Reikland"), list_limits.problems(table, "Reikland")) == (10, [])
        assert all(len(fighter.weapons) > 1 for fighter in player.state.fighters.values())
        assert player.pressed <= MOST_KEYS
        assert "Roster" in player.text and "Y warbands" in player.text


async def test_a_limit_is_named_and_can_be_forced_and_undone():
    async with playing(campaign("coreheim", CLUB)) as player:
        await player.keys("Yhcap")
        assert "only 1 of Captain, not 2" in player.text
        await player.keys("<enter>")
        assert "Against the rules" in player.text
        await player.keys("!")
        assert (gold(player), "1 fault" in player.text) == (167, True)
        await player.keys("<ctrl+z><escape><home>btro")
        assert "has 227 gold, and needs 280" in player.text
        await player.keys("!")
        assert (gold(player), "troll-hide" in player["Boss"].kit) == (0, True)
        await player.keys("<escape>u")
        assert (gold(player), "✓ legal" in player.text) == (227, True)


async def test_selling_passing_groups_names_and_the_sheet():
    async with playing(campaign("coreheim", CLUB), size=(140, 40)) as player:
        await player.keys("Yshea<enter>")
        assert gold(player) == 277  # refunded
        await player.keys("psw<enter>sta<enter><down>b1<escape>")
        assert (player.state.side_records["Reik"].stash, player["Sarge"].weapons[-1].kind) == (["sword"], "axe")
        await player.keys("n[/]<enter><down>d<enter>")
        assert ("[/]" in player.text, "Lad" in [each.name for each in player.state.fighters.values()]) == (True, False)
        await player.keys("g1")
        assert (gold(player), "Bows ×4" in player.text) == (260, True)
        await player.keys("w1")
        assert "Bows ×4" in (paths.exports_folder() / "reik-sheet.html").read_text(encoding="utf-8")
        await player.keys("<tab><tab>")
        assert "Nuns has no leader" in player.text


async def test_the_steps_after_a_battle_lead_here_and_history_has_the_standings():
    script = f"{CLUB}\nstart sides=Rats,Reik\nfinish winner=Reik stepwise"
    async with playing(campaign("coreheim", script)) as player:
        await player.keys("<tab>" * player.state.aftermath.index("selling"))
        assert "Y warband screen" in player.text
        await player.keys("Y")
        if "Snik" in player.text:
            await player.keys("<shift+tab>")
        await player.keys("shea<enter><escape>")
        assert (gold(player), player.state.aftermath[0], "After battle 1" in player.text) == (252, "selling", True)
        await player.keys("<escape>hs")
        assert "1 Reik      1   1     0    0     56" in player.text
        await player.keys("<enter>2")
        assert "## Standings" in (paths.exports_folder() / "test-campaign.md").read_text(encoding="utf-8")
        await player.keys("<escape>:sheet<enter>")
        assert "sheet is no table command: press w" in player.text
        await player.keys("<escape>:report<enter>")
        await player.keys("2")
        assert "Reik won" in (paths.exports_folder() / "test-battle-1.md").read_text(encoding="utf-8")


async def test_a_captive_is_in_view_and_is_ransomed_there():
    battle = "start sides=Rats,Reik\nset Snik out=true\nfinish winner=Reik stepwise\nstep injuries dice=1,5"
    async with playing(campaign("coreheim", f"{CLUB}\n{battle}")) as player:
        await player.keys("Y")
        if "▶Rats" in player.text:
            await player.keys("<shift+tab>")
        assert "Captives  Snik" in player.text
        await player.keys("h9<tab>")
        assert "Buy for Boss" in player.text  # and not for the hired sword, who buys nothing
        await player.keys("<escape>c120<enter>")
        assert (gold(player), gold(player, "Rats"), player["Snik"].conditions) == (227 - 15 + 20, 410, [])


async def test_a_step_shows_the_warrior_that_it_asks_about_and_the_free_dagger_comes_last():
    battle = "start sides=Rats,Reik\nset Snik out=true\nfinish winner=Reik stepwise\nskip"
    async with playing(campaign("coreheim", f"{CLUB}\n{battle}"), size=(140, 40)) as player:
        await player.keys("<escape>dn<enter>")
        assert "▶N Snik" in player.text and "Weapons · Snik" in player.text
        await player.keys("<escape><escape>")
        assert "1 Sword" in player.text and "2 Dagger" in player.text
        await player.keys("2")
        assert "w Dagger" in player.text


async def test_any_ruleset_with_lists_has_the_screen(tmp_path):
    (tmp_path / "own.toml").write_text(f'extends = "flesh-wound"\n{SCAVENGERS}', encoding="utf-8")
    async with playing(campaign(str(tmp_path / "own.toml"))) as player:
        await player.keys("Y<enter><enter>11")
        assert "185 credits   warriors 1/8   rating 10" in player.text
    async with playing(campaign("flesh-wound", name="Plain")) as player:
        await player.keys("Y")
        assert "no warband lists" in player.text
