"""Every command of one game by name, and its key.

The first frame names keys and runs nothing. So keys stand apart from their commands, which load on first use.
"""

from functools import cache
from typing import Any

from msgspec.structs import replace

from companion.engine.command import Command
from companion.engine.game import Game
from companion.games import game_for, game_ids

SHARED_KEYS = {
    "shoot": "s",
    "fight": "f",
    "move": "m",
    "reload": "r",
    "engage": "g",
    "disengage": "G",
    "damage": "-",
    "heal": "+",
    "mark": "c",
    "unmark": "C",
    "test": "t",
    "start": "b",
    "next": "n",
    "tick": "T",
    "finish": "B",
    "score": "=",
    "undo": "u",
    "redo": "U",
    "amend": "A",
    "reroll": "R",
    "set": "e",
    "adjust": "E",
    "note": "N",
    "roll": "x",
    "add": "a",
    "remove": "delete",
    "setting": "S",
    "weapon": "W",
    "profile": "P",
    "import": "I",
}


@cache
def commands_for(game: Game[Any]) -> dict[str, Command]:
    return _built_in_commands(game) | ruleset_commands(game)


def ruleset_commands(game: Game[Any]) -> dict[str, Command]:
    """Those that a ruleset adds, as `do-NAME` where the name is taken."""
    commands: dict[str, Command] = {}
    for command in game.ruleset_commands:
        taken = command.name in commands or command.name in _built_in_commands(game)
        name = f"do-{command.name}" if taken else command.name
        commands[name] = replace(command, name=name)
    return commands


def keys_for(game: Game[Any]) -> dict[str, str]:
    """The usual key of each command that has one."""
    return {**SHARED_KEYS, **game.keys}


def every_command_name() -> set[str]:
    return {name for game_id in game_ids() for name in commands_for(game_for(game_id))}


@cache
def _built_in_commands(game: Game[Any]) -> dict[str, Command]:
    from companion.commands.built_in import built_in_commands

    return built_in_commands(game)
