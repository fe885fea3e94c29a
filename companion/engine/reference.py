"""A game's short rules reference, read from `reference.toml` in its folder."""

import inspect
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from companion.engine.game import Game


class Topic(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    rule: str = ""  # the game's own rule, in our words
    house: str = ""  # our default, where the game is silent


def reference(game: Game[Any]) -> list[Topic]:
    path = Path(inspect.getfile(type(game))).with_name("reference.toml")
    if not path.exists():
        return []
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8"))["topics"], list[Topic])
