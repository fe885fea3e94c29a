"""Keys as real terminals send them."""

import os
import sys

import pytest
from textual import events
from textual._xterm_parser import XTermParser

from companion import paths
from companion.ui.app import Crash
from companion.ui.kit.keys import every_terminal_sends, key_pressed, read_key, recognise_alt_keys
from tests.support.screen import demo, playing

SHIFT, SHIFT_TAB = "\x1b[57441;2u", "\x1b[9;2u"


def arriving(sequence):
    recognise_alt_keys()
    parser = XTermParser()
    return [key_pressed(event) for event in (*parser.feed(sequence), *parser.feed("")) if isinstance(event, events.Key)]


@pytest.mark.parametrize(
    ("sequence", "key"),
    [
        (SHIFT, None),
        ("\x1b[57358;65u", None),
        (SHIFT_TAB, "shift+tab"),
        ("\x1bn", "alt+n"),
        ("\x1bn\x1b[<35;9;9M", "alt+n"),
        ("\x1b.", "alt+."),
        ("\x1b[110;3u", "alt+n"),
        ("\x1b[113;7;64u", "@"),
        ("\x1b[32;2u", " "),
        ("\x1b[57409;129u", "."),
        ("\x1b[57406;129u", "7"),
    ],
)
def test_a_key_has_one_name_in_every_terminal(sequence, key):
    assert arriving(sequence) == [key]


@pytest.mark.parametrize("letter", "abcdefghijklmnopqrstuvwxyz")
def test_a_key_counts_as_sent_only_if_a_plain_terminal_sends_it(letter):
    sequences = {
        f"Ctrl+{letter}": chr(ord(letter) - 96),
        f"Ctrl+Shift+{letter}": chr(ord(letter) - 96),
        f"Alt+{letter}": f"\x1b{letter}",
        f"Shift+Alt+{letter}": f"\x1b{letter.upper()}",
        f"Shift+{letter}": letter.upper(),
    }
    for spelled, sequence in sequences.items():
        key = read_key(spelled)
        assert every_terminal_sends(key) == (arriving(sequence) == [key]), spelled


async def test_a_key_that_might_never_fire_takes_nothing_away(home):
    home.mkdir()
    keys = '[keys]\nshoot = "ctrl+i"\nundo = "ctrl+c"\nnext = "f99"\nmove = "shift+z"'
    paths.settings_file().write_text(keys, encoding="utf-8")
    async with demo(size=(140, 40)) as player:
        keymap = player.app.screen.keymap
        assert [keymap.key_of(name) for name in ("shoot", "undo", "next", "move")] == ["s", "u", "n", "Z"]
        assert all(f'"{key}"' in player.text for key in ("ctrl+i", "ctrl+c", "f99"))
        await player.keys("<ctrl+i>")
        assert "Shot · Vex" in player.text


async def test_caps_lock_and_another_layout_get_a_hint():
    async with demo() as player:
        await player.keys("Q")
        assert "Caps Lock" in player.text
        await player.keys("ы")
        assert "layout" in player.text
        await player.keys("sA")
        assert "Caps Lock" in player.dialog.problem
    async with playing() as player:
        await player.keys("Q")
        assert "Q does nothing" in player.text


async def test_a_fault_inside_textual_ends_in_a_sentence_and_no_traceback(capsys):
    with pytest.raises(Crash):
        async with demo() as player:
            player.app.call_later(lambda: 1 / 0)
            await player.keys("")
    printed = " ".join(capsys.readouterr().err.split())
    assert "Your campaign is saved" in printed
    assert "Traceback" not in printed
    assert "ZeroDivisionError" in paths.error_log().read_text(encoding="utf-8")
    assert player.app.return_code == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals of this kind")
def test_in_a_real_terminal_shift_and_alt_change_nothing_and_text_is_asked_for_plain():
    from tests.support.terminal import Terminal

    with Terminal([sys.executable, "-m", "companion", "demo", "flesh-wound"]) as terminal:
        terminal.until("explains the rest", terminal.started)
        assert terminal.keyboard_requests == ["\x1b[>1u"]
        terminal.time(f"ы{SHIFT}\x1b[57358;65u\x1b[112;5u", "Search for commands")
        terminal.time("\x1b[27u", "ы does nothing")
        terminal.time("\x1bn\x1b[110;3us", "Shot · Vex")
        assert "Vex is done" not in terminal.text
        terminal.time(f"\x1b[27u:sho\t\t{SHIFT}{SHIFT_TAB}Vex", ": shoot Vex")
