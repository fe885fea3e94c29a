"""The keys of a Flesh Wound! ruleset."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta

from companion.rulebook import schema
from companion.rulebook.effects import NUMBER, ROLL, Point, Vocabulary
from companion.rulebook.schema import Fault, about, unlisted, whole
from companion.rulebook.values import misspelt

SIDES = 10
MOST_CHECKS = 100
VOCABULARY = Vocabulary(
    points={
        "attacks": Point("A weapon's checks: its Rate of Fire", NUMBER, unit="RoF"),
        "hit": Point("Each BS or WS check", ROLL | {"mark"}, sides=SIDES),
        "damage": Point("The Damage of each hit, before armour", NUMBER | {"mark"}, unit="Damage", rolled=True),
        "armour": Point("The armour of whoever is hit", NUMBER, "target", "armour"),
        "capacity": Point("The equal dice that empty a weapon", NUMBER, unit="Capacity"),
        "test": Point("Any other check", ROLL, sides=SIDES),
    },
    facts={"unseen": "Normal sight is blocked", "line": "There is a straight line to the unseen target"},
    tests={"reload": "Grit, to reload", "cooling": "Luck, to cool a weapon", "stray": "Luck, against a stray"},
    modifiers=("range", "sight"),
    format_1=Path(__file__).with_name("format_1.toml"),
)

Rate = Annotated[int, Meta(ge=1, le=MOST_CHECKS)]
Yards = Annotated[float, Meta(ge=0.5, le=1000)]


class Reload:
    """Reload actions or, with a star, activations of cooling."""

    TAKES = 'a number of actions, or a starred number of activations such as "2*"'

    def __init__(self, count: int, cools: bool = False) -> None:
        self.count = count
        self.cools = cools

    @classmethod
    def parse(cls, raw: object) -> Self:
        found = re.fullmatch(r"\s*([1-9][0-9]?)\s*(\*?)\s*", str(raw))
        if not found:
            raise misspelt(f"{cls.TAKES}, from 1 to 99", raw)
        return cls(int(found[1]), bool(found[2]))

    def __str__(self) -> str:
        return f"{self.count}{'*' if self.cools else ''}"


class Stats(schema.Stats, kw_only=True):
    bs: Annotated[int, whole(0, 99, "Ballistic Skill")]
    ws: Annotated[int, whole(0, 99, "Weapon Skill")]
    luck: Annotated[int, whole(0, 99, "Dodges strays and cools weapons")]
    grit: Annotated[int, whole(0, 99, "Speeds up reloading")]
    health: Annotated[int, whole(1, 9999, "The damage that puts it out")]
    armour: Annotated[int, whole(0, 99, "Taken off the Damage of each hit")]
    actions: Annotated[int, whole(0, 20, "Actions in an activation")]


class Weapon(schema.Weapon, kw_only=True, rename={"weight": "class"}):
    type: Annotated[Literal["firearm", "blast", "template", "melee"], about("How it attacks")]
    weight: Annotated[Literal["basic", "pistol", "heavy"], about("Pistols fire in melee; heavy takes 2 actions")] = (
        "basic"
    )
    range: Annotated[Yards, about("Each whole multiple of it in the distance is -1")] | None = None
    rof: Annotated[
        Rate | Annotated[list[Rate], Meta(min_length=1)], about("Rate of Fire, or a list to pick from", "Rate of Fire")
    ] = 1
    damage: Annotated[int, whole(0, 999, "Damage of each hit")]
    capacity: Annotated[int, whole(1, 200, "This many equal dice empty it; never if left out")] | None = None
    reload: Annotated[Reload, about("Actions to reload; with *, activations to cool")] = msgspec.field(
        default_factory=lambda: Reload(1)
    )
    blast: Annotated[Yards | str, about("A blast's diameter, or the name of a blast type")] | None = None

    @property
    def ranged(self) -> bool:
        return self.type != "melee"

    @property
    def rates(self) -> list[int]:
        return self.rof if isinstance(self.rof, list) else [self.rof]

    def faults(self, rules: "Rules") -> Iterator[Fault]:
        if self.type in ("firearm", "blast") and self.range is None:
            yield "range", f"is missing: a {self.type} weapon needs its Range in yards."
        if self.type == "blast" and self.blast is None:
            yield "blast", "is missing: give a diameter in yards, or the name of a blast type."
        if isinstance(self.blast, str):
            yield from unlisted("blast", "blast type", [self.blast], rules.blasts)


class Settings(schema.Settings, kw_only=True):
    check: Annotated[
        Literal["under", "over"], about("under: a d10 at or under the stat. over: d10 + stat reaches check_target")
    ]
    check_target: Annotated[int, whole(1, 99, 'What a check must reach when check is "over"')]
    cooldown_counts_first_activation: Annotated[
        bool, about("Whether the activation in which a weapon overheats counts toward cooling")
    ]
    unarmed_damage: Annotated[int, whole(0, 99, "Damage of a blow without a melee weapon")]
    pairs_share_strays: Annotated[
        bool, about("Whether a pair deals its strays in one round, or each weapon starts at the lowest Luck")
    ] = False


class Numbers(schema.Section, kw_only=True):
    range_penalty: Annotated[int, whole(0, 99, "Taken off a check for each whole multiple of Range")]
    scatter_per_margin: Annotated[int, whole(1, 99, "Yards that a failed blast moves per point of margin")]
    template_length: Annotated[Yards, about("The length of a template")]
    templates_per_pass: Annotated[int, whole(0, 99, "Extra templates for each passed check")]
    passed_reload_counts: Annotated[int, whole(1, 99, "What a reload action counts for when Grit is passed")]
    passed_cooling_counts: Annotated[int, whole(1, 99, "What an activation of cooling counts for when Luck is passed")]


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("move", "shoot", "shoot-heavy", "fight", "reload")
    VOCABULARY = VOCABULARY
    LINES = schema.Lines(
        stats=["bs", "ws", "luck", "grit", "health", "armour?", "actions?"],
        weapon=["type", "class?", "range", "rof", "damage", "capacity?", "reload?", "blast?", "traits"],
    )

    settings: Settings
    numbers: Annotated[Numbers, about("The numbers in the rules")]
    blasts: Annotated[dict[str, Yards], about("Blast types and their diameters")] = {}

    def diameter(self, weapon: Weapon) -> float:
        return self.blasts[weapon.blast] if isinstance(weapon.blast, str) else weapon.blast or 0
