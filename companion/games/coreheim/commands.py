"""Coreheim's own commands, in the order of the menu and the help."""

from companion.games.coreheim import (
    advances,
    captives,
    casting,
    hazards,
    injuries,
    movement,
    psychology,
    recovery,
    treasury,
)

COMMANDS = (
    movement.charge,
    recovery.rout,
    casting.cast,
    hazards.fall,
    hazards.jump,
    hazards.climb,
    hazards.hazard,
    psychology.fear,
    psychology.panic,
    psychology.stupidity,
    advances.advance,
    treasury.sell,
    injuries.pit,
    captives.captive,
)
