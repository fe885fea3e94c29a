"""Every command of one game, by name."""

from functools import cache
from typing import Any, NoReturn

from msgspec.structs import replace

from companion.commands import (
    actions,
    battle,
    corrections,
    counters,
    exchange,
    house_rules,
    roster,
    scoring,
    table_talk,
    trading,
    traits,
    warbands,
)
from companion.commands.attacks import attack_commands
from companion.engine.command import Command, optional
from companion.engine.game import Game
from companion.engine.kinds import Text
from companion.games import game_for, game_ids


def _by_the_referee(*_: object, **__: object) -> NoReturn:
    raise AssertionError("The referee runs this itself, since it needs the journal.")


UNDO = Command("undo", "Take back the last command", (), _by_the_referee, "u", "History")
REDO = Command("redo", "Put back what undo took", (), _by_the_referee, "U", "History")
AMEND = Command(
    "amend",
    "Resolve the last attack again, with other options and the same dice",
    (optional("changes", Text("OPTIONS", keeps_options=True)),),
    _by_the_referee,
    "A",
    "History",
)
REROLL = Command(
    "reroll",
    "Roll some dice of the last attack, test or roll again, and keep the rest",
    (optional("which", Text("N,…|ones|failures")),),
    _by_the_referee,
    "R",
    "History",
)


@cache
def commands_for(game: Game[Any]) -> dict[str, Command]:
    every = (
        *attack_commands(game),
        actions.move_command(game),
        *actions.COMMANDS,
        *game.commands,
        *battle.COMMANDS,
        *scoring.COMMANDS,
        *(UNDO, REDO, AMEND, REROLL),
        *corrections.COMMANDS,
        *counters.COMMANDS,
        *table_talk.COMMANDS,
        *roster.COMMANDS,
        *warbands.COMMANDS,
        *trading.COMMANDS,
        *house_rules.COMMANDS,
        *traits.COMMANDS,
        *exchange.COMMANDS,
    )
    commands = {command.name: command for command in every} | {command.name: command for command in game.commands}
    for command in game.ruleset_commands:
        name = f"do-{command.name}" if command.name in commands else command.name
        commands[name] = replace(command, name=name)
    return commands


def every_command_name() -> set[str]:
    return {name for game_id in game_ids() for name in commands_for(game_for(game_id))}
