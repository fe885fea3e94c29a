"""The commands that work on the journal. They are declared here, and the referee runs them."""

from typing import NoReturn

from companion.engine.command import Command, optional
from companion.engine.kinds import Text


def _by_the_referee(*_: object, **__: object) -> NoReturn:
    raise AssertionError("The referee runs this itself, since it needs the journal.")


UNDO = Command("undo", "Take back the last command", (), _by_the_referee, family="History")
REDO = Command("redo", "Put back what undo took", (), _by_the_referee, family="History")
AMEND = Command(
    "amend",
    "Resolve the last attack again, with other options and the same dice",
    (optional("changes", Text("OPTIONS", keeps_options=True)),),
    _by_the_referee,
    family="History",
)
REROLL = Command(
    "reroll",
    "Roll some dice of the last attack, test or roll again, and keep the rest",
    (optional("which", Text("N,…|ones|failures")),),
    _by_the_referee,
    family="History",
)

COMMANDS = (UNDO, REDO, AMEND, REROLL)
