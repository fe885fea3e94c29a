"""The games. Each folder here is one, found by its name, and offers a `GAME`; `custom` builds one from a ruleset."""

from importlib import import_module
from pathlib import Path
from typing import Any

from companion.engine.game import Game
from companion.rulebook.checking import Schema
from companion.rulebook.document import Document
from companion.text import keyword, unknown

CUSTOM = "custom"

_loaded: dict[str, Game[Any]] = {}


def game_ids() -> list[str]:
    """The games that are written in Python."""
    folders = (module.parent for place in __path__ for module in Path(place).glob("*/__init__.py"))
    return sorted(keyword(folder.name) for folder in folders if folder.name != CUSTOM)


def game_for(rules: Document | str) -> Game[Any]:
    """The game of this ruleset, or with this id. Only that one is imported, which keeps start-up short."""
    document = {"game": rules} if isinstance(rules, str) else rules
    game_id = str(document.get("game", ""))
    key = keyword(game_id)
    if key == CUSTOM:
        from companion.games.custom.game import build_game

        return build_game(document)
    if key not in _loaded:
        if key not in game_ids():
            raise unknown("game", game_id, [*game_ids(), CUSTOM])
        _loaded[key] = import_module(f"{__name__}.{key.replace('-', '_')}").GAME
    return _loaded[key]


def schema_for(rules: Document | str) -> Schema:
    """It is found even for a ruleset that is too faulty to give a game."""
    if not isinstance(rules, str) and keyword(str(rules.get("game", ""))) == CUSTOM:
        from companion.games.custom.declarations import build_schema

        return build_schema(rules)
    return game_for(rules).schema
