import errno
import os

import pytest

from companion import paths
from companion.engine.syntax import quote
from companion.referee.referee import Referee
from companion.ui.play import layout
from tests.support.random_keys import mash
from tests.support.screen import GAMES, campaign, demo, playing

NAMES = ["[/]", "[/", "Bob [leader]", "$x {y}", "Zoë O'Neil", "=1+1", "../x", "CON", "<b>", "斥候の長", "N" * 60]


@pytest.mark.parametrize("name", NAMES)
async def test_names_stay_text_in_every_panel_and_prompt(name):
    named, shown = quote(name), name[:10]
    script = f"add {named} side={named} profile=trooper\nadd Foe side=b profile=trooper\nadd Other side=b\nstart"
    folder = campaign("flesh-wound", script, name=name)
    assert folder.parent == paths.campaigns_folder()
    async with playing(folder, size=(140, 40)) as player:
        assert f"Weapons · {shown}" in player.text
        for keys, expected in [
            ("ds", f"Shot · {shown}"),
            ("5<enter>", f"to hit · {shown}"),
            ("199<enter>", "A miss strays"),
            ("<enter>e", f"Edit · {shown}"),
            ("<escape>h", f" {shown}"),
            ("<escape>H", f"▶ {shown}"),
        ]:
            await player.keys(keys)
            assert expected in player.text


async def test_pasted_control_characters_never_reach_the_terminal():
    async with demo() as player:
        await player.command("note \x1b[2J\x07")
        assert "\x1b" not in player.text


async def test_resizing_in_a_prompt_loses_nothing_and_a_tiny_window_says_so():
    async with demo() as player:
        await player.keys("ds<enter>4 5")
        await player.resize(40, 10)
        assert "80x24" in player.text
        await player.resize(140, 40)
        assert "> 4 5" in player.text


async def test_without_colour_every_meaning_still_has_a_sign(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with demo() as player:
        await player.command("shoot Vex Grim carbine 5 los=- dice=1,9,2")
        assert all(sign in player.text for sign in ("▶V Vex", "[1✓] [9✗] [2✓]", "cooling", "fired"))


async def test_a_failed_save_is_shown_and_retried_with_the_same_dice(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with demo() as player:
        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", full)
            await player.keys("dsG5<enter>123<enter>")
            assert "SAVE FAILED" in player.text
            assert "saved" not in player.text.split("\n")[0]
        await player.keys("<enter>")
        assert player.last.rolls[0].faces == [1, 2, 3]
        assert "saved" in player.text.split("\n")[0]


async def test_a_second_window_is_read_only_and_says_so():
    folder = campaign("flesh-wound", "add Vex side=red")
    with Referee.open(folder):
        async with playing(folder) as player:
            assert "read-only" in player.text.split("\n")[0]
            await player.keys("-1<enter>")
            assert player["Vex"].damage == 0


async def test_a_fault_on_screen_names_the_log_file_and_the_app_goes_on(monkeypatch):
    async with demo(faults_expected=True) as player:
        with monkeypatch.context() as broken:
            broken.setattr(layout, "draw_roster", lambda *_: 1 / 0)
            await player.keys("<down>")
            assert "went wrong" in player.text
        await player.keys("<up>m")
        assert player.last.label == "Vex moves"


@pytest.mark.parametrize("game", GAMES)
async def test_random_keys_and_clicks_break_nothing(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with demo(game) as player:
        assert len(await mash(player, seed=GAMES.index(game), bursts=20)) >= 6


async def test_a_profile_can_be_changed_in_a_ruleset_that_has_no_defaults():
    async with playing(campaign("tracker")) as player:
        await player.keys("P1")
        assert "Name" in player.text and not player.dialog.problem
