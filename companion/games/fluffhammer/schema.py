"""The keys of a Fluffhammer ruleset."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from companion.games.fluffhammer.values import MODE_KINDS, MOST_STRENGTH, FireMode, Save, Strength
from companion.rulebook import schema
from companion.rulebook.effects import NUMBER, ROLL, STEP, Point, Vocabulary
from companion.rulebook.schema import Fault, Section, about, whole

Inches = Annotated[float, Meta(ge=0, le=1000)]
Face = Annotated[int, Meta(ge=2, le=6)]
SIDES = 6
NO_COVER = SIDES + 1  # the cover save of a unit in the open

VOCABULARY = Vocabulary(
    points={
        "attacks": Point("Each model's shots or blows", NUMBER, unit="attacks"),
        "hit": Point("The roll to hit", STEP | {"backfire"}, sides=SIDES, tagged=True),
        "scatter": Point("A blast's scatter die", ROLL - {"natural"}, unit="to scatter", sides=SIDES),
        "strength": Point("The Strength of a hit", NUMBER, unit="Strength", tagged=True),
        "wound": Point("The roll to wound", STEP, unit="to wound", sides=SIDES, tagged=True),
        "penetrate": Point("The roll against a vehicle", STEP, unit="to penetrate", sides=SIDES, tagged=True),
        "pen": Point("The Pen of a hit", NUMBER, unit="Pen", tagged=True),
        "cover": Point("The roll that a cover save needs; 7 in the open", NUMBER, "target", "cover save", tagged=True),
        "save": Point("The target's likeliest save", STEP, "target", "to save", SIDES, tagged=True),
        "damage": Point("The Wounds lost to each", NUMBER | {"spread", "mark"}, rolled=True, tagged=True),
        "feel-no-pain": Point("The roll to ignore each lost Wound", ROLL, "target", "to ignore", SIDES, tagged=True),
        "test": Point("A test of a stat", ROLL, sides=SIDES),
    },
    facts={
        "cover": "The target has the option cover",
        "charging": "These are its first blows after a charge",
        **{kind: f"The fire mode is {kind.capitalize()}" for kind in MODE_KINDS},
    },
    tracked={"moved": "It moved in its last Movement phase", "ran": "It ran this turn"},
    modifiers=("cover",),
    built_in=("blast", "vehicle", "monstrous", "braced"),
)


class Stats(schema.Stats, kw_only=True):
    ws: Annotated[int, whole(0, 20, "Weapon Skill")]
    bs: Annotated[int, whole(0, 20, "Ballistic Skill")]
    s: Annotated[int, whole(0, MOST_STRENGTH, "Strength")]
    t: Annotated[int, whole(0, 20, "Toughness")]
    health: Annotated[int, whole(1, 999, "Wounds of each model, or a vehicle's hull points")]
    i: Annotated[int, whole(0, 20, "Initiative")]
    a: Annotated[int, whole(0, 99, "Attacks of each model in close combat")]
    ld: Annotated[int, whole(0, 20, "Leadership")]
    armour: Annotated[int, whole(0, 10, "Less a weapon's Pen, it is read like BS to give the save")]
    invulnerable: Annotated[Save, about("The roll that its invulnerable save needs; 0 for none")]
    av: Annotated[int, whole(0, 30, "A vehicle's armour value; 0 for anything else")]


class Weapon(schema.Weapon, kw_only=True):
    range: Annotated[
        Annotated[float, Meta(ge=1, le=1000)] | Literal["template", "melee"], about("Inches, or how else it attacks")
    ]
    strength: Annotated[Strength, about("Strength of each hit; the bearer's if left out")] = msgspec.field(
        default_factory=Strength
    )
    pen: Annotated[Annotated[int, Meta(ge=0, le=10)] | Literal["-"], about("Taken off the target's armour")] = "-"
    modes: Annotated[list[FireMode], about("A gun's fire modes; a script that names none gets the first")] = []

    @property
    def ranged(self) -> bool:
        return self.range != "melee"

    @property
    def template(self) -> bool:
        return self.range == "template"

    @property
    def blast(self) -> int:
        """The marker's diameter; 0 for any other weapon."""
        return 0 if isinstance(self.range, str) else self.rating("blast")

    @property
    def piercing(self) -> int:
        return 0 if isinstance(self.pen, str) else self.pen

    @property
    def fire_modes(self) -> list[FireMode]:
        return [FireMode("spray")] if self.template else self.modes if self.ranged else []

    def mode(self, kind: str) -> FireMode | None:
        return next((mode for mode in self.fire_modes if mode.kind == kind), None)

    def faults(self, rules: "Rules") -> Iterator[Fault]:
        kinds = [mode.kind for mode in self.modes]
        yield from self.unrated("blast")
        if self.template and set(kinds) - {"spray"}:
            yield "modes", 'a template weapon has only "spray": take the others out.'
        elif self.ranged and not self.template:
            if not kinds:
                yield "modes", f"is missing: a gun needs at least one of {FireMode.TAKES}."
            elif len(set(kinds)) < len(kinds):
                yield "modes", "a mode is listed twice: keep one of each kind."
            elif "spray" in kinds and "burst" not in kinds:
                yield "modes", 'Spray multiplies the Burst rating: list a "burst N" as well.'


class Settings(schema.Settings, kw_only=True):
    usual_cover: Annotated[Face, about("The cover save where the option cover has no number")]
    scatter_on_target: Annotated[Face, about("The least roll on the scatter d6 that puts a blast on target")]


class ShootingRules(Section, kw_only=True):
    single_range: Annotated[Inches, about("The range that Single adds")]
    single_bonus: Annotated[int, whole(0, 10, "The BS that Single adds")]
    close_range: Annotated[Inches, about("A target wholly within this distance is close")]
    close_bonus: Annotated[int, whole(0, 10, "The BS added at a close target, except in Spray")]
    horde_above: Annotated[int, whole(0, 500, "A unit of more models than this is a big target")]
    big_target_bonus: Annotated[int, whole(0, 10, "The BS added at a horde, or a monster or vehicle that stood still")]
    spray_multiple: Annotated[int, whole(1, 10, "Spray fires this many times the Burst rating")]
    spray_free: Annotated[Inches, about("The first stretch of distance, which costs Spray nothing")]
    spray_step: Annotated[float, Meta(ge=1, le=1000), about("Each whole stretch of this length after it is -1 BS")]
    spray_floor: Annotated[int, whole(0, 10, "The Spray penalty takes BS no lower than this")]
    over_range: Annotated[Inches, about("How far any weapon reaches past its range")]
    over_range_penalty: Annotated[int, whole(0, 10, "The BS lost past a weapon's range")]
    covered_bonus: Annotated[int, whole(0, 10, "The Strength added by a blast marker wholly over one model")]
    vehicle_weapons: Annotated[int, whole(0, 99, "The weapons that a vehicle fires in a turn; 0 for all")] = 1
    monster_weapons: Annotated[int, whole(0, 99, "The weapons that a monster fires in a turn; 0 for all")] = 1


class HarmRules(Section, kw_only=True):
    most_strength: Annotated[int, whole(1, MOST_STRENGTH, "No bonus takes Strength above this")]
    outright_multiple: Annotated[int, whole(1, 99, "Strength of this many times Toughness kills a model outright")]


class MeleeRules(Section, kw_only=True):
    better: Annotated[Face, about("The roll to hit with the higher WS")]
    even: Annotated[Face, about("The roll to hit when neither better nor outclassed")]
    outclassed: Annotated[Face, about("The roll to hit when outclassed")]
    outclassed_multiple: Annotated[int, whole(1, 99, "An enemy with more than this many times one's WS outclasses")]


class Rating(Section, kw_only=True):
    needs: Annotated[Face, about("The roll to hit or to save")]
    reroll: Annotated[Face, about("What a failure needs when it is rolled again; no re-roll if left out")] | None = None


class ConversionRules(Section, kw_only=True):
    pen_from: Annotated[int, whole(1, 11, "An imported weapon's Pen is this less its AP")]
    rapid_fire_range: Annotated[Inches, about("The range that an imported Rapid Fire weapon gains")]
    rapid_fire_burst: Annotated[int, whole(1, 99, "The Burst rating of an imported Rapid Fire weapon")]
    armour: Annotated[dict[str, Annotated[int, Meta(ge=0, le=10)]], about("The armour for each imported save")]
    blasts: Annotated[dict[str, Annotated[int, Meta(ge=1, le=99)]], about("The diameter of each imported blast")]


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("move", "brace", "shoot", "run", "charge", "fight")
    VOCABULARY = VOCABULARY
    LINES = schema.Lines(
        stats=["ws", "bs", "s", "t", "health", "i", "a", "ld", "armour", "invulnerable?"],
        weapon=["range", "strength", "pen", "modes", "traits"],
    )

    settings: Settings
    shooting: Annotated[ShootingRules, about("The fire modes and the modifiers to a shot")]
    harm: Annotated[HarmRules, about("What Strength can do")]
    melee: Annotated[MeleeRules, about("Hitting in close combat")]
    ratings: Annotated[dict[str, Rating], about("The roll for each BS or armour less Pen; the highest row is the cap")]
    to_wound: Annotated[
        dict[str, Face], about("The roll by Strength less Toughness; nothing below the lowest row can wound")
    ]
    conversion: Annotated[ConversionRules, about("How ordinary 40k profiles are imported")]

    def as_printed(self, key: str, cell: str) -> dict[str, object]:
        """An ordinary 40k save, such as `3+` or `2+/5++`, is converted as it is in an army list."""
        save = re.fullmatch(r"(?:([2-6])\+|-)(?:/([2-6])\+{0,2})?", cell)
        if key != "armour" or not save:
            return {key: cell}
        armour = {"armour": self.conversion.armour.get(save[1], 0)}
        return {**armour, "invulnerable": save[2]} if save[2] else {**armour}

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        yield from _ladder_faults("ratings", self.ratings, lowest=1)
        yield from _ladder_faults("to_wound", self.to_wound)
        yield from _ladder_faults("conversion.armour", self.conversion.armour)


def _ladder_faults(key: str, rows: Iterable[str], lowest: int | None = None) -> Iterator[Fault]:
    """A table's rows must be whole numbers, with none missing between them."""
    steps = []
    for row in rows:
        if not re.fullmatch(r"0|-?[1-9][0-9]?", row):
            yield f"{key}.{row}", "a row's key is a whole number with no plus sign, such as 2 or -1."
        elif lowest is not None and int(row) < lowest:
            yield f"{key}.{row}", f"the rows start at {lowest}: take this one out."
        else:
            steps.append(int(row))
    if not steps:
        yield key, "has no rows: add at least one."
        return
    for step in range(min(steps) if lowest is None else lowest, max(steps)):
        if step not in steps:
            yield f"{key}.{step}", "is missing: a table can't skip a row."
