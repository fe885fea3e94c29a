"""Keys as terminals send them. Dialogs and screens get one plain name for each, whatever the terminal."""

import re
import string
import unicodedata
from collections.abc import Container
from contextlib import suppress
from types import SimpleNamespace
from typing import cast

from textual import events

# The kitty keyboard protocol can report these as presses of their own.
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super|hyper|meta)|iso_level[35]_shift|(caps|num|scroll)_lock")
# It also tells apart keys that other terminals send alike.
_SAME_AS = {
    "shift+space": " ",
    "shift+enter": "enter",
    "shift+backspace": "backspace",
    "decimal": ".",
    "separator": ",",
    "divide": "/",
    "multiply": "*",
    "subtract": "-",
    "add": "+",
    "equal": "=",
}
_MODIFIER_ORDER = ("alt", "ctrl", "shift")
_NAMED_KEY = re.compile(r"f([1-9]|1[0-9]|2[0-4])|left|right|insert|delete")
# Most terminals send these as Backspace, Tab, Enter, or a jump by one word.
_SENT_AS_OTHER_KEYS = ("ctrl+h", "ctrl+i", "ctrl+m", "alt+b", "alt+f")


def recognise_alt_keys() -> None:
    """Teaches Textual that Esc and a key, sent together, are Alt and that key.

    Left to itself it drops the Alt from a sign, and from a letter if the mouse moves just after, so that the hotkey
    acts. Its table of sequences is private: should that go, Alt is only read less well, and a test fails.
    """
    with suppress(ImportError, AttributeError):
        from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

        sequences = cast(dict[str, object], ANSI_SEQUENCES_KEYS)
        names = {key: f"shift+{key.lower()}" if key.isupper() else key for key in map(chr, range(32, 127))}
        for key, name in (names | {"\r": "enter"}).items():
            # These two begin longer sequences.
            if key not in "[O":
                sequences.setdefault(f"\x1b{key}", (SimpleNamespace(value=f"alt+{name}"),))


def key_pressed(event: events.Key) -> str | None:
    """The letter typed, or a name such as `ctrl+z`. None for Shift or the like on its own."""
    if _MODIFIER.fullmatch(event.key.rpartition("+")[2]):
        return None
    # Without the kitty protocol, Alt+N comes with the letter `n`, though nothing was typed.
    if event.is_printable and event.character and not event.key.startswith("alt+"):
        return event.character
    return _SAME_AS.get(event.key, event.key)


def read_key(spelled: str) -> str | None:
    """A key from the settings file, as `key_pressed` names it. None where there is no such key."""
    if len(spelled) < 2:
        return spelled if spelled.isprintable() else None
    *modifiers, key = (part.strip() for part in spelled.lower().split("+"))
    is_letter = len(key) == 1 and key in string.ascii_lowercase
    if not modifiers and key == "space":
        return " "
    if modifiers == ["shift"] and is_letter:
        return key.upper()
    if set(modifiers) <= set(_MODIFIER_ORDER) and (is_letter or key == "backspace" or _NAMED_KEY.fullmatch(key)):
        name = "+".join([*(each for each in _MODIFIER_ORDER if each in modifiers), key])
        return _SAME_AS.get(name, name)
    return None


def every_terminal_sends(key: str) -> bool:
    """False for a key that arrives only under the kitty protocol."""
    if len(key) < 2 or "+" not in key:
        return True
    modifiers, _, last = key.rpartition("+")
    if len(last) == 1:
        return modifiers in ("ctrl", "alt", "alt+shift") and key not in _SENT_AS_OTHER_KEYS
    return last != "backspace" and not (modifiers != "shift" and last == "insert")


def keyboard_hint(key: str, hotkeys: Container[str]) -> str:
    """Why a key that does nothing may not be the one that was meant; empty where there is no telling."""
    if len(key) != 1 or not key.isalpha():
        return ""
    if not unicodedata.name(key, "").startswith("LATIN"):
        return f"{key} does nothing: the keys are Latin letters, so switch the keyboard's layout."
    if key.lower() in hotkeys:
        return f"{key} does nothing, but {key.lower()} does. Is Caps Lock on?"
    return ""
