"""How a command is declared. One declaration feeds the parser, completion, the menu, the palette and help."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from companion.engine.kinds import Distance, Kind, Pairs, Text
from companion.engine.names import FighterName, anyone

# What a command gives to `run --json`.
Result = dict[str, Any]


class Param(Struct, frozen=True):
    """A word of a command. The command's function gets it as a keyword argument, with `_` for `-`."""

    name: str
    kind: Kind
    help: str = ""  # also the question, where the screen asks for it
    positional: bool = True
    required: bool = True
    prompted: bool = False  # optional, but a key or the palette asks for it
    without: str = ""  # what leaving it out means or, for a required one, why there is nothing to pick

    @property
    def argument(self) -> str:
        return self.name.replace("-", "_")

    @property
    def takes_any_number(self) -> bool:
        """A bare number anywhere on the line is this one."""
        return self.positional and isinstance(self.kind, Distance)

    @property
    def usage(self) -> str:
        kind = self.kind
        if self.positional or isinstance(kind, Pairs) or kind.shorthands():
            words = kind.hint
        elif kind.stands_alone:
            words = f"{self.name}[={kind.hint}]" if kind.hint else self.name
        else:
            words = f"{self.name}={kind.hint}"
        return words if self.required else f"[{words}]"


def optional(name: str, kind: Kind, help: str = "", *, prompted: bool = False) -> Param:
    """A word that may be left off the end."""
    return Param(name, kind, help, required=False, prompted=prompted)


def named(name: str, kind: Kind, help: str = "", *, prompted: bool = False, without: str = "") -> Param:
    """An option: `name=VALUE`, or a bare flag."""
    return Param(name, kind, help, positional=False, required=False, prompted=prompted, without=without)


# The fighter that a command is about. On screen, it is the selected one.
FIGHTER = Param("fighter", FighterName(anyone), "Who?")


class Command(Struct, frozen=True):
    """`run(table, **arguments)` is a plain function or a procedure, and may return a Result."""

    name: str
    help: str
    params: tuple[Param, ...]
    run: Callable[..., Any]
    family: str = "This game"
    only_looks: bool = False  # it is no undo step, and isn't saved

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(param.usage for param in self.params)])

    @property
    def rest(self) -> Param | None:
        return next((param for param in self.params if isinstance(param.kind, Text)), None)

    @property
    def pairs(self) -> Param | None:
        return next((param for param in self.params if isinstance(param.kind, Pairs)), None)

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)


def command(
    name: str, help: str, *params: Param, family: str = "This game", only_looks: bool = False
) -> Callable[[Callable[..., Any]], Command]:
    return lambda run: Command(name, help, params, run, family, only_looks)
