"""An army list as a list builder saved it, and what a game makes of one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass
class StatLine:
    """One printed profile: of a model, a weapon or anything else. Its values are free text, keyed as in the file."""

    name: str
    kind: str
    values: dict[str, str] = field(default_factory=dict)


@dataclass
class Selection:
    """Something chosen for the army: a formation, a unit, a model or an upgrade."""

    name: str
    kind: str = ""  # as the file has it, which is often wrong
    number: int = 1  # a total, not a number for each of its parent's models
    lines: list[StatLine] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)  # the names of its special rules
    children: list[Selection] = field(default_factory=list)
    costs_points: bool = False  # itself, apart from what is under it

    def walk(self) -> Iterator[Selection]:
        """Itself and everything under it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class ArmyList:
    name: str
    system: str  # the game and edition that it was built for
    selections: list[Selection] = field(default_factory=list)  # the top ones, of every force in turn


@dataclass
class Recruit:
    name: str
    values: dict[str, Any]  # the keys of a profile, as `recruiting.enlist` takes them
    profile: str = ""


@dataclass
class Conversion:
    recruits: list[Recruit] = field(default_factory=list)
    weapons: dict[str, dict[str, Any]] = field(default_factory=dict)  # new ruleset weapons, by key
    problems: list[str] = field(default_factory=list)  # a sentence for each thing that couldn't be converted
