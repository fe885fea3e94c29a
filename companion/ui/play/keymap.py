"""Which key does what: each command's own key, the screen's actions, and the players' changes."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from companion.text import keyword, shorten, suggestion
from companion.ui.kit.keys import every_terminal_sends, read_key

# The screen's and Textual's own. `read_key` itself knows no Enter, Tab, Esc or key that moves the cursor up or down.
FIXED_KEYS = ("f1", "ctrl+p", "ctrl+q", "ctrl+c")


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
        second_keys = {}
        for spelled_name, spelled_key in wanted.items():
            name, key = keyword(spelled_name), read_key(spelled_key)
            if name not in self.actions:
                if name not in other_games():
                    self._report(f'there is no action "{shorten(spelled_name)}": {suggestion(name, self.actions)}')
            elif key is None or key in FIXED_KEYS or key.isdecimal():
                self._report(f'{name} can\'t have the key "{shorten(spelled_key)}". Try "z", "f5" or "ctrl+z".')
            elif every_terminal_sends(key):
                self._give(name, key)
            else:
                second_keys[key] = name
                self._report(f'most terminals never send "{key}", so {name} keeps its usual key too.')
        self.by_key = {action.key: action for action in self.actions.values() if action.key}
        self.by_key |= {key: self.actions[name] for key, name in second_keys.items()}

    def _report(self, problem: str) -> None:
        self.problems.append(f"settings.toml: {problem}")

    def _give(self, name: str, key: str) -> None:
        """Whatever had the key takes the one that this action gives up."""
        for other in list(self.actions.values()):
            if key and other.key == key:
                self.actions[other.name] = replace(other, key=self.actions[name].key)
        self.actions[name] = replace(self.actions[name], key=key)

    def key_of(self, name: str) -> str:
        return self.actions[name].key if name in self.actions else ""
