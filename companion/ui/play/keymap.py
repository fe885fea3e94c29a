"""Which key does what: each command's own key, the screen's actions, and the players' changes."""

from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from companion.text import keyword, shorten, suggestion
from companion.ui.kit.keys import every_terminal_sends, read_key

# The screen's and Textual's own. `read_key` itself knows no Enter, Tab, Esc or key that moves the cursor up or down.
FIXED_KEYS = ("f1", "ctrl+p", "ctrl+q", "ctrl+c")
SCREEN_KEYS = {
    "go": " ",
    "select": "/",
    "again": ".",
    "several": "*",
    "dice": "d",
    "dice-by-side": "D",
    "command": ":",
    "warbands": "Y",
    "history": "h",
    "help": "?",
    "home": "H",
    "quit": "q",
}


class Action(Struct, frozen=True):
    name: str
    help: str
    family: str
    run: Callable[[], object]
    usage: str = ""  # how it is typed, where it is a table command
    key: str = ""  # the keymap fills it in


class Keymap:
    """The keys are known at once. The actions are made on first use, since that loads every command."""

    def __init__(
        self,
        command_keys: Mapping[str, str],
        wanted: Mapping[str, str],
        every_action: Callable[[], list[Action]],
        other_games: Callable[[], set[str]],
    ) -> None:
        self._keys = {**command_keys, **SCREEN_KEYS}
        self._second_keys: dict[str, str] = {}
        self._every_action = every_action
        self.problems: list[str] = []
        for spelled_name, spelled_key in wanted.items():
            name, key = keyword(spelled_name), read_key(spelled_key)
            if name not in self._keys and name not in (known := [action.name for action in every_action()]):
                if name not in other_games():
                    self._report(f'there is no action "{shorten(spelled_name)}": {suggestion(name, known)}')
            elif key is None or key in FIXED_KEYS or key.isdecimal():
                self._report(f'{name} can\'t have the key "{shorten(spelled_key)}". Try "z", "f5" or "ctrl+z".')
            elif every_terminal_sends(key):
                self._give(name, key)
            else:
                self._second_keys[key] = name
                self._report(f'most terminals never send "{key}", so {name} keeps its usual key too.')

    @cached_property
    def actions(self) -> dict[str, Action]:
        return {action.name: replace(action, key=self.key_of(action.name)) for action in self._every_action()}

    @cached_property
    def by_key(self) -> dict[str, Action]:
        usual = {action.key: action for action in self.actions.values() if action.key}
        return usual | {key: self.actions[name] for key, name in self._second_keys.items()}

    def key_of(self, name: str) -> str:
        return self._keys.get(name, "")

    def _report(self, problem: str) -> None:
        self.problems.append(f"settings.toml: {problem}")

    def _give(self, name: str, key: str) -> None:
        """Whatever had the key takes the one that this action gives up."""
        given_up = self.key_of(name)
        for other, its_key in self._keys.items():
            if key and its_key == key:
                self._keys[other] = given_up
        self._keys[name] = key
