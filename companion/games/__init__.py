"""The games. Each folder here is one, found by its name, and offers a `GAME`."""

from importlib import import_module
from pathlib import Path
from typing import Any

from companion.engine.game import Game
from companion.rulebook.checking import Schema
from companion.text import keyword, unknown

_loaded: dict[str, Game[Any]] = {}


def game_ids() -> list[str]:
    folders = (module.parent for place in __path__ for module in Path(place).glob("*/__init__.py"))
    return sorted(keyword(folder.name) for folder in folders)


def game_for(game_id: str) -> Game[Any]:
    """Only the game that is asked for is imported, which keeps start-up short."""
    key = keyword(game_id)
    if key not in _loaded:
        if key not in game_ids():
            raise unknown("game", game_id, game_ids())
        _loaded[key] = import_module(f"{__name__}.{key.replace('-', '_')}").GAME
    return _loaded[key]


def schema_for(game_id: str) -> Schema:
    return game_for(game_id).schema
