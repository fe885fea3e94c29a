"""A unit as an army list has it: its models, their weapons and their other wargear."""

from dataclasses import dataclass, field
from typing import Any

from companion.engine import list_names as names
from companion.engine.army_list import Guess, StatLine
from companion.games.fluffhammer.importing import stat_lines
from companion.rulebook.values import Trait


@dataclass
class Gear:
    """One profile of a weapon."""

    line: StatLine
    number: int
    copies: int  # 2 for `2x Lascannon`
    for_all: bool
    plural: bool
    points: float  # what a unit comes with costs none, and an upgrade does
    source: int  # the same for the profiles of one weapon
    rules: list[Trait]  # those that its selection states
    listed_as: str  # the name of its selection, where that is this weapon alone


@dataclass(eq=False)
class Member:
    """Models of one profile."""

    line: StatLine
    number: int
    custom_name: str = ""
    gear: list[Gear] = field(default_factory=list)
    heads_squad: bool = False  # the squad is named after it, as a character with a retinue
    stats: dict[str, Any] = field(default_factory=dict)
    guesses: list[Guess] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.custom_name or names.short(self.line.name)

    @property
    def is_vehicle(self) -> bool:
        return stat_lines.is_vehicle(self.line)

    @property
    def is_character(self) -> bool:
        return stat_lines.is_character(self.line)


@dataclass
class Extra:
    """A special rule, or wargear that isn't a weapon."""

    name: str
    text: str
    is_rule: bool
    context: str = ""  # of a rule: the text of the wargear that lists it
    holders: list[Member] = field(default_factory=list)
    is_certain: bool = True  # that every one of the holders' models has it
    applied: bool = False


@dataclass
class Squad:
    name: str
    listed_as: str
    members: list[Member] = field(default_factory=list)
    shared: list[Gear] = field(default_factory=list)  # listed beside the models, and not under any
    extras: list[Extra] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # the player's own
    remarks: list[str] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)  # about no model in particular


def on_foot(members: list[Member]) -> list[Member]:
    return [member for member in members if not member.is_vehicle] or members
