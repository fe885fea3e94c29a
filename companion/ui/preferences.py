"""The players' settings file, and what the screen remembers between runs."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from companion import disk, limits, paths
from companion.asks import DiceMode
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.text import decode, read_bytes, shorten, suggestion

MOST_LINES_REMEMBERED = 200


class Preferences(Struct):
    theme: str = ""
    keys: dict[str, str] = {}  # action name to key
    problems: list[str] = []


def read_preferences() -> Preferences:
    """What is wrong in the file is reported, and the rest applies."""
    path, found = paths.settings_file(), Preferences()
    if not path.exists():
        return found
    import tomllib

    try:
        document = tomllib.loads(decode(read_bytes(path, limits.RULESET_BYTES)))
    except (InputError, ValueError, RecursionError) as error:
        return Preferences(problems=[f"{path} was not used: {error}. Mend it and start again."])
    for key, value in document.items():
        if key == "theme" and isinstance(value, str):
            found.theme = value
        elif key == "keys" and isinstance(value, dict):
            found.keys = {action: str(key) for action, key in value.items()}
        elif key in ("theme", "keys"):
            found.problems.append(f'{path.name}: write theme = "NAME", and keys as lines under [keys].')
        else:
            found.problems.append(f'{path.name} has no "{shorten(key)}": {suggestion(key, ["theme", "keys"])}')
    return found


class DiceChoice(Struct):
    """Who rolls real dice."""

    everyone: bool = False
    sides: list[str] = []
    shown: bool = False  # the app's dice wait to be accepted or re-rolled

    def follow_renames(self, before: Campaign, after: Campaign) -> bool:
        """A side that goes by a new name still rolls real dice. Returns whether any does."""
        sides = list(self.sides)
        for place, side in enumerate(sides):
            if side not in after.sides():
                members = after.by_ids([fighter.id for fighter in before.of_side(side)])
                if members and len(after.of_side(members[0].side)) == len(members):
                    self.sides[place] = members[0].side
        return sides != self.sides

    def mode_for(self, side: str | None) -> DiceMode:
        return "table" if self.everyone or side in self.sides else "shown" if self.shown else "app"


class Memory(Struct):
    """Conveniences only: losing this file loses nothing of a game."""

    theme: str = ""
    lines: list[str] = []
    dice: dict[str, DiceChoice] = {}  # by campaign folder

    @classmethod
    def read(cls) -> "Memory":
        try:
            return msgspec.json.decode(_memory_file().read_bytes(), type=cls)
        except (OSError, ValueError):
            return cls()

    def write(self) -> None:
        import json  # loaded late, to keep start-up short

        self.lines = self.lines[-MOST_LINES_REMEMBERED:]
        with suppress(OSError):
            disk.write_atomically(_memory_file(), json.dumps(msgspec.to_builtins(self)).encode())


def _memory_file() -> Path:
    return paths.data_folder() / "screen.json"
