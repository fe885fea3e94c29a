"""The commands that every game has and those of one game's code, in the order of the menu and the help."""

from typing import Any

from companion.commands import (
    actions,
    battle,
    corrections,
    counters,
    exchange,
    history,
    house_rules,
    roster,
    scoring,
    table_talk,
    trading,
    traits,
    warbands,
)
from companion.commands.attacks import attack_commands
from companion.engine.command import Command
from companion.engine.game import Game


def built_in_commands(game: Game[Any]) -> dict[str, Command]:
    every = (
        *attack_commands(game),
        actions.move_command(game),
        *actions.COMMANDS,
        *game.commands,
        *battle.COMMANDS,
        *scoring.COMMANDS,
        *history.COMMANDS,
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
    # The game's own come once more, to replace any shared one with the same name.
    return {command.name: command for command in (*every, *game.commands)}
