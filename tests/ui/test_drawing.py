"""What is drawn where room runs out, and in each theme's colours."""

import random

import pytest
from rich.cells import cell_len
from textual.color import Color
from textual.theme import BUILTIN_THEMES

from companion.model.event import Event
from companion.model.log import Entry
from companion.referee.referee import Referee
from companion.ui.kit.ink import Inks, contrast
from companion.ui.kit.line import clip_names
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.panels.dice_log import DiceLog, harm_in_words
from tests.support.screen import campaign, demo, playing


def test_cut_names_fit_and_differ():
    words = ["Squad", "Intercessor", "Intercessors", "of", "Alpha", "Beta", "Sergeant", "戦士", "2"]
    chance = random.Random(1)
    for _ in range(200):
        start = " ".join(chance.choices(words, k=chance.randint(1, 4)))
        names = {f"{start} {' '.join(chance.choices(words, k=chance.randint(1, 2)))}" for _ in range(3)}
        drawn = clip_names(names, 15).values()
        assert len(set(drawn)) == len(names), names
        assert max(map(cell_len, drawn)) <= 15


def test_the_row_under_the_cursor_is_whole_and_a_cut_detail_says_so():
    label = "A spell with a name so long that no row of this menu could hold it"
    items = [MenuItem(str(place), label, "and so on " * 30, "7+") for place in range(20)]
    lines = Menu("Cast", "Which?", items, print).draw(41, 12)
    assert label in " ".join(" ".join(line.text for line in lines).split())
    assert len(lines) == 12
    assert lines[-1].text.endswith("…")


def test_rows_that_are_cut_still_differ():
    items = [
        MenuItem(name, f"Intercessor Assault Squad {name}", aside="Ultramarines") for name in ("A", "Beta", "Gamma")
    ]
    *_, beta, gamma = Menu("Several", "Who?", items, print).draw(41, 12)
    assert "Beta" in beta.text
    assert "Gamma" in gamma.text


def test_a_long_result_starts_at_its_outcome():
    before = [Entry("change", f"burning {number}") for number in range(9)]
    dice = [Entry("note", f"roll {number}") for number in range(9)]
    log = DiceLog()
    log.follow(iter([(1, Event("", entries=[*before, Entry("title", "Shot", outcome="2 hits", tone="hit"), *dice]))]))
    assert "2 hits" in log.draw([], [], 78, 6).lines[0].text


async def test_a_long_result_shows_its_casualties_without_scrolling():
    script = "add Ada side=red\nadd Rat side=blue health=1 count=8\nadd Ogre side=blue health=9"
    async with playing(campaign("flesh-wound", script)) as player:
        await player.command(f"damage {','.join(f'Rat-{number}' for number in range(1, 9))},Ogre 2")
        assert all(text in player.text for text in ("more: PgDn", "Rat-8 out", "Ogre takes 2 damage"))


async def test_a_roster_that_scrolls_keeps_its_columns_and_cuts_no_word():
    script = 'found "Skaven Clan Eshin" eshin\nadd Rat side="Skaven Clan Eshin" profile=clanrat count=14'
    async with playing(campaign("coreheim", script)) as player:
        assert "BS  WS Sv" in player.text
        assert "Skaven Clan Eshin  gold 500  " in player.text


async def test_a_long_card_is_whole_and_leaves_no_heading_over_nothing():
    async with demo("wrath-and-glory", size=(140, 40)) as player:
        assert "adds to Strength" in player.text and "Likely target" not in player.text


@pytest.mark.parametrize("name", ["textual-dark", "textual-light"])
def test_every_ink_can_be_read_also_on_the_row_under_the_cursor(name):
    theme = BUILTIN_THEMES[name]
    inks = Inks(theme.to_color_system().generate(), theme.dark)
    for ink in ("", "dim", "good", "bad", "warn", "key", *(f"side{place}" for place in range(6))):
        for style, least in ((inks[ink], 4.5), (inks[f"cursor {ink}"], 3.3)):
            assert contrast(Color.from_rich_color(style.color), Color.from_rich_color(style.bgcolor)) >= least, ink


def test_one_who_is_out_and_fights_on_is_not_called_out():
    with Referee.open(campaign("wrath-and-glory", "add Oda side=a profile=guardsman\nsession")) as referee:
        before = referee.state
        referee.run("damage Oda 6")
        assert harm_in_words(before, referee.state).startswith("Oda dying")
