"""A game's short rules reference, read from `reference.toml` in its folder."""

import inspect
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.rulebook.schema import Topic


def reference(table: Table[Any]) -> list[Topic]:
    game = game_at(table)
    if topics := game.topics(table):
        return topics
    path = Path(inspect.getfile(type(game))).with_name("reference.toml")
    if not path.exists():
        return []
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8"))["topics"], list[Topic])
