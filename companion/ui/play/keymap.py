"""Which key does what: each command's own key, the screen's actions, and the players' changes."""

import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from companion.text import keyword, shorten, suggestion

FIXED_KEYS = (
    "up",
    "down",
    "home",
    "end",
    "pageup",
    "pagedown",
    "tab",
    "shift+tab",
    "enter",
    "escape",
    "f1",
    "ctrl+p",
    "ctrl+q",
)
_NAMED_KEY = re.compile(r"(ctrl\+|alt\+|shift\+)*([a-z]|f[0-9]{1,2}|left|right|insert|delete|backspace)")


class Action(Struct, frozen=True):
    name: str
    key: str
    help: str
    family: str
    run: Callable[[], object]
    usage: str = ""  # how it is typed, where it is a table command


class Keymap:
    def __init__(
        self, actions: Iterable[Action], wanted: Mapping[str, str], other_games: Callable[[], set[str]]
    ) -> None:
        self.actions = {action.name: action for action in actions}
        self.problems: list[str] = []
        for spelled, key in wanted.items():
            name, key = keyword(spelled), " " if key.lower() == "space" else key if len(key) < 2 else key.lower()
            if name not in self.actions:
                if name not in other_games():
                    self.problems.append(
                        f'settings.toml: there is no action "{shorten(spelled)}": {suggestion(name, self.actions)}'
                    )
            elif key in FIXED_KEYS or key.isdecimal() or not (len(key) < 2 or _NAMED_KEY.fullmatch(key)):
                self.problems.append(
                    f'settings.toml: {name} can\'t have the key "{shorten(key)}". Try "z", "f5" or "ctrl+z".'
                )
            else:
                self._give(name, key)
        self.by_key = {action.key: action for action in self.actions.values() if action.key}

    def _give(self, name: str, key: str) -> None:
        """Whatever had the key takes the one that this action gives up."""
        for other in list(self.actions.values()):
            if key and other.key == key:
                self.actions[other.name] = replace(other, key=self.actions[name].key)
        self.actions[name] = replace(self.actions[name], key=key)

    def key_of(self, name: str) -> str:
        return self.actions[name].key if name in self.actions else ""
