"""An army list as a list builder saved it, and what a game makes of one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from companion.text import fold


class StatLine(Struct):
    """One printed profile: of a model, a weapon or anything else. Its values are free text, keyed as in the file."""

    name: str
    kind: str
    values: dict[str, str] = {}


class Selection(Struct):
    """Something chosen for the army: a formation, a unit, a model or an upgrade."""

    name: str
    kind: str = ""  # as the file has it, which is often wrong
    number: int = 1  # a total, not a number for each of its parent's models
    lines: list[StatLine] = []
    rules: dict[str, str] = {}  # the description of each special rule, by name
    children: list[Selection] = []
    points: float = 0  # its own cost, apart from what is under it
    categories: list[str] = []  # its role and keywords
    custom_name: str = ""  # the player's own
    notes: str = ""  # the player's own

    def walk(self) -> Iterator[Selection]:
        """Itself and everything under it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()


class ArmyList(Struct):
    name: str
    system: str  # the game and edition that it was built for
    selections: list[Selection] = []  # the top ones, of every force in turn
    rules: dict[str, str] = {}  # those of the whole army and its forces
    notes: str = ""


class Guess(Struct, frozen=True):
    """Something that a list left open, and the command that corrects it."""

    text: str  # a sentence that follows the name of the unit or weapon
    key: str = ""  # the value that was guessed, where it is a single one
    command: Literal["set", "equip", "weapon"] = "set"
    target: str = ""  # a weapon's key, or the unit's name once it has joined


class ConvertedUnit(Struct):
    name: str
    values: dict[str, Any]  # the keys of a profile, as `recruiting.enlist` takes them
    profile: str = ""
    kit: list[str] | None = None
    guesses: list[Guess] = []


class Conversion(Struct):
    recruits: list[ConvertedUnit] = []
    weapons: dict[str, dict[str, Any]] = {}  # new ruleset weapons, by key
    problems: list[str] = []  # a sentence for each thing that couldn't be converted
    guesses: list[Guess] = []  # about the weapons; each recruit has its own


def is_dash(value: str) -> bool:
    return fold(value) in ("-", "--", "–", "—", "n/a", "none")
