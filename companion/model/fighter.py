"""A fighter or unit, and the weapons that it carries."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion.text import listing
from companion.verbs import is_plural, plural

Count = Annotated[int, Meta(ge=0)]
Value = bool | int | float | str
Readiness = Literal["ready", "empty", "cooling", "jammed", "broken", "spent"]
# When a condition ends by itself. "turn start" and "turn end" are the next of its bearer's own; "next turn" is the end
# of the first of those that has yet to begin.
Ending = Literal["battle", "next turn", "next attack", "turn start", "turn end", "round", "never"]
UNTIL: dict[Ending, str] = {
    "next turn": " until its next turn ends",
    "next attack": " until it has attacked",
    "turn start": " until its next turn",
    "turn end": " until its turn ends",
    "round": " until the round ends",
}


class Tracked(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a game remembers about something, by how long it lasts. Read it through a `Tracker`."""

    this_turn: dict[str, Value] = {}
    this_battle: dict[str, Value] = {}
    lasting: dict[str, Value] = {}


class WeaponState(Tracked):
    label: str  # unique on its bearer: `pistol`, `pistol-2`
    kind: str  # its key in the ruleset
    state: Readiness = "ready"
    wait: Count = 0  # reload actions or activations still needed
    carriers: Count | None = None  # how many models of a unit carry it; None for all

    def make_ready(self) -> None:
        self.state, self.wait = "ready", 0


class Condition(Struct, forbid_unknown_fields=True):
    name: str
    rounds: Count = 0  # 0: until it is removed
    lasting: bool = False  # outlives the battle
    level: Count = 1
    ends: Ending = "battle"

    @property
    def label(self) -> str:
        return self.name.replace("-", " ") + (f" {self.level}" if self.level != 1 else "")


class Fighter(Tracked):
    id: str
    name: str
    side: str
    profile: str = ""
    damage: Count = 0  # in a unit, what the current model has taken
    shock: Count = 0
    ammo: Count = 0
    models: Count = 1
    full_models: Count = 1
    out: bool = False
    fights_on: bool = False  # though out, it can still act and be attacked
    passed_over: bool = False  # it may act, but the turn doesn't wait for it
    dead: bool = False
    benched: bool = False
    went: Count = 0  # the last round in which its activation ended
    traits: list[str] = []
    kit: list[str] = []
    engaged: list[str] = []  # fighter ids
    stats: dict[str, int | str] = {}
    spent: dict[str, int] = {}  # actions used this turn, by kind; below 0 where the players granted more
    did: list[str] = []  # the deeds of this turn, in order
    habits: dict[str, str] = {}  # last answers, to offer again
    conditions: list[Condition] = []
    weapons: list[WeaponState] = []

    @property
    def fielded(self) -> bool:
        return not (self.benched or self.dead)

    @property
    def in_play(self) -> bool:
        return (self.fights_on or not self.out) and not (self.benched or self.dead)

    @property
    def takes_turns(self) -> bool:
        return self.in_play and not self.passed_over

    def does(self, verb: str) -> str:
        """Its name and this verb, in agreement: `does("shoots")` is "Vex shoots" or "Boyz shoot"."""
        return f"{self.name} {plural(verb) if is_plural(self.name, self.full_models) else verb}"

    @property
    def its(self) -> str:
        return "their" if is_plural(self.name, self.full_models) else "its"

    def condition(self, name: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.name == name), None)

    def has(self, *conditions: str) -> bool:
        """Whether it has any of these conditions."""
        return any(condition.name in conditions for condition in self.conditions)

    def weapon(self, label: str) -> WeaponState | None:
        return next((weapon for weapon in self.weapons if weapon.label == label), None)

    def carrying(self, weapon: WeaponState) -> int:
        """How many of its models carry this weapon now."""
        return self.models if weapon.carriers is None else min(weapon.carriers, self.models)


def they_do(fighters: Sequence[Fighter], verb: str, most: int = 12) -> str:
    """The same as `Fighter.does`, for one fighter or several."""
    if len(fighters) == 1:
        return fighters[0].does(verb)
    return f"{listing((fighter.name for fighter in fighters), most=most)} {plural(verb)}"


def sides_of(fighters: Iterable[Fighter]) -> list[str]:
    """Each once, in the order of its first fighter."""
    return list(dict.fromkeys(fighter.side for fighter in fighters))
