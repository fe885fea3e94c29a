"""What a Wrath & Glory ruleset holds."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from companion.dice.notation import Dice
from companion.games.wrath_and_glory import printed
from companion.games.wrath_and_glory.numbers import Numbers, Settings
from companion.games.wrath_and_glory.stats import TESTED_STATS, Derived, SizeName, Stats
from companion.games.wrath_and_glory.tables import (
    REMEDY_NAMES,
    Complication,
    Critical,
    Dying,
    GmComplication,
    Remedy,
    Size,
)
from companion.games.wrath_and_glory.vocabulary import FIRST_BUILT_IN, SIDES, VOCABULARY
from companion.model.fighter import Fighter
from companion.rulebook import schema
from companion.rulebook.effects import Source, Vocabulary, as_name
from companion.rulebook.schema import D66, Fault, Row, Section, about, coverage_faults, unlisted, whole
from companion.rulebook.values import Trait
from companion.text import keyword

MOST_FROM_DICE = 100
RATED_TRAITS = ("blast", "heavy", "rapid-fire", "sniper")
ROLL_FOR_IT = "roll"  # the GM's answer where it picks no Complication
STANDARD_AMMO = "standard"

Bands = Annotated[list[Annotated[float, Meta(ge=0, le=99_999)]], Meta(min_length=3, max_length=3)]


class Weapon(schema.Weapon, kw_only=True):
    damage: Annotated[int, whole(0, 999, "Damage before the dice; a melee weapon adds Strength")]
    ed: Annotated[int, whole(0, 99, "Extra Damage dice")] = 0
    ap: Annotated[int, whole(-99, 0, "Armour Penetration, which lowers Resilience")] = 0
    range: (
        Annotated[
            Bands | Literal["thrown", "melee"], about("Short, medium and long range in metres; melee if left out")
        ]
        | None
    ) = None
    salvo: (
        Annotated[Annotated[int, Meta(ge=0, le=99)] | Literal["-"], about('Salvo; "-" allows no Salvo options')] | None
    ) = None
    with_strength: Annotated[bool, about("Its melee damage already includes Strength, as a threat's is printed")] = (
        False
    )
    dn: Annotated[int, whole(0, 99, "A power's own DN, in place of the target's Defence")] | None = None
    mortal: Annotated[Dice, about("Mortal Wounds that a hit deals, in place of damage and ED")] | None = None
    potency: Annotated[int, whole(1, 99, "The Shifts that one more ED, or Mortal Wound, costs")] = 1

    @property
    def ranged(self) -> bool:
        return self.range not in (None, "melee")

    @property
    def single_use(self) -> bool:
        return self.range == "thrown" and self.salvo == "-"

    @property
    def reloadable(self) -> bool:
        return self.ranged and not self.single_use

    def faults(self, rules: "Rules") -> Iterator[Fault]:
        if self.ranged and self.salvo is None:
            yield "salvo", 'is missing: a ranged weapon needs a number, or "-".'
        if self.range is None and self.salvo is not None:
            yield "range", 'is missing: give [short, medium, long], "thrown" or "melee".'
        if isinstance(self.range, list) and any(near > far for near, far in pairwise(self.range)):
            yield "range", "must rise from short to long, such as [12, 24, 36]."
        if self.mortal and (self.damage or self.ed):
            yield "mortal", "takes the place of damage and ED: set both to 0."
        yield from _dice_faults("mortal", self.mortal)
        yield from self.unrated(*RATED_TRAITS)


class AmmoType(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    fits: Annotated[list[str], about("The keys of the weapons that take it; all if left out")] = []
    damage: Annotated[int, whole(-99, 99, "Added to the weapon's damage")] = 0
    ed: Annotated[int, whole(-99, 99, "Added to the weapon's ED")] = 0
    ap: Annotated[int, whole(-99, 99, "Added to the weapon's AP")] = 0
    traits: Annotated[list[Trait], about("Traits that the weapon gains")] = []


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("shoot", "spray-mob", "fight", "clear", "move", "aim", "brace", "reload")
    LATER_DEEDS = (
        "charge",
        "run",
        "sprint",
        "defend",
        "fall-back",
        "pin",
        "interact",
        "catch-breath",
        "react",
        "seize",
    )
    VOCABULARY = VOCABULARY
    LINES = printed.LINES
    LATER_STATS = tuple(Stats.__struct_fields__[Stats.__struct_fields__.index("intellect") :])

    settings: Settings
    numbers: Annotated[Numbers, about("The numbers in the rules")]
    derived: Annotated[Derived, about("How the stats that a fighter leaves out are worked out")]
    complications: Annotated[dict[str, Complication], about("The d66 table for a 1 on the Wrath die")]
    gm_complications: Annotated[dict[str, GmComplication], about("Complications that only the GM can pick")] = {}
    criticals: Annotated[dict[str, Critical], about("The d66 table for a Critical Hit")]
    scatter: Annotated[dict[str, Row], about("The d6 table for the way that a Blast scatters")]
    ammo_types: Annotated[dict[str, AmmoType], about("Kinds of Ammo that a reload can choose")] = {}
    dying: Annotated[Dying, about("How the Dying fight on. Without it they are simply out")] | None = None
    remedies: Annotated[dict[str, Remedy], about("The ways to be rid of conditions, for recover")] = {}
    sizes: Annotated[dict[str, Size], about("What each size does to attacks on it")] = {}
    keywords: Annotated[dict[str, list[str]], about("For a trait such as ork, the profiles that have it unlisted")] = {}

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY if self.whole_combat else VOCABULARY._replace(built_in=FIRST_BUILT_IN)

    @property
    def whole_combat(self) -> bool:
        """False for the rules of the first release, which a campaign keeps until `rules update`."""
        return self.dying is not None

    def tidy_line(self, kind: schema.LineKind, line: str) -> str:
        return printed.tidied(kind, line)

    def weapon_as_printed_for(self, stats: Mapping[str, Any], weapon: dict[str, Any]) -> dict[str, Any]:
        """A threat's melee damage is printed with its Strength in it."""
        melee = weapon.get("range", "melee") == "melee"
        return weapon | {"with_strength": True} if melee and stats.get("pool") else weapon

    def is_power(self, weapon: Weapon) -> bool:
        return self.whole_combat and weapon.has("psychic")

    def sources(self, fighter: Fighter) -> list[Source]:
        unlisted_traits = self._keywords_by_profile.get(fighter.profile, ())
        own = super().sources(fighter)
        return own + [self.glossary.trait(trait) for trait in unlisted_traits if trait not in fighter.traits]

    @cached_property
    def _keywords_by_profile(self) -> dict[str, list[str]]:
        lineages = {profile: set(self.profile_lineage(profile)) for profile in self.profiles}
        return {
            profile: [trait for trait, having in self.keywords.items() if lineage.intersection(having)]
            for profile, lineage in lineages.items()
        }

    @cached_property
    def critical_shares(self) -> list[tuple[int, Critical]]:
        """Each row, with the number of the d66's results that it covers."""
        return [(sum(roll in row.roll for roll in D66), row) for row in self.criticals.values()]

    def stats(self, fighter: Fighter) -> Stats:
        given = super().stats(fighter)
        derived = self.derived.values(given)
        return replace(given, **{name: value for name, value in derived.items() if getattr(given, name) is None})

    @property
    def every_complication(self) -> dict[str, Complication | GmComplication]:
        return {**self.gm_complications, **self.complications}

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        yield from coverage_faults("complications", self.complications.values(), D66)
        yield from coverage_faults("criticals", self.criticals.values(), D66)
        yield from coverage_faults("scatter", self.scatter.values(), range(1, SIDES + 1))
        if not self.numbers.icons[-1]:
            yield "numbers.icons", "a 6 must be worth at least one Icon."
        for key in ("fire_wounds", "fall_wounds", "ruin_shock"):
            yield from _dice_faults(f"numbers.{key}", getattr(self.numbers, key))
        for name, row in self.criticals.items():
            yield from unlisted(f"criticals.{name}.conditions", "condition", row.conditions, self.conditions)
            for key in ("wounds", "mortal", "shock", "explosives"):
                yield from _dice_faults(f"criticals.{name}.{key}", getattr(row, key))
            if row.glory:
                yield from unlisted(
                    f"criticals.{name}.glory.conditions", "condition", row.glory.conditions, self.conditions
                )
        yield from self._dying_faults()
        yield from self._remedy_faults()
        yield from unlisted("sizes", "size", self.sizes, get_args(SizeName))
        for name, result in self.every_complication.items():
            place = f"{'' if name in self.complications else 'gm_'}complications.{name}"
            yield from unlisted(f"{place}.conditions", "condition", result.conditions, self.conditions)
            if keyword(name) == ROLL_FOR_IT:
                yield place, f'"{ROLL_FOR_IT}" means rolling on the table: give it another name.'
        for name, ammo in self.ammo_types.items():
            yield from unlisted(f"ammo_types.{name}.fits", "weapon", ammo.fits, self.weapons)
            for key, problem in schema.Weapon(traits=ammo.traits).unrated(*RATED_TRAITS):
                yield f"ammo_types.{name}.{key}", problem
            if keyword(name) == STANDARD_AMMO:
                yield f"ammo_types.{name}", f'"{STANDARD_AMMO}" is ordinary Ammo: give this type another name.'

    def _dying_faults(self) -> Iterator[Fault]:
        if self.dying:
            yield from unlisted("dying.conditions", "condition", self.dying.conditions, self.conditions)
            yield from coverage_faults("dying.memorable", self.dying.memorable.values(), range(1, SIDES + 1))
            yield from coverage_faults("dying.traumatic", self.dying.traumatic.values(), range(1, SIDES + 1))

    def _remedy_faults(self) -> Iterator[Fault]:
        for name, remedy in self.remedies.items():
            place = f"remedies.{name}"
            for key in ("conditions", "unless", "gains", "failure"):
                yield from unlisted(f"{place}.{key}", "condition", getattr(remedy, key), self.conditions)
            yield from unlisted(f"{place}.takes", "action", remedy.takes, self.turn.actions)
            if remedy.test:
                yield from unlisted(f"{place}.test", "attribute or skill", [as_name(remedy.test)], TESTED_STATS)
            if remedy.dn:
                yield from unlisted(f"{place}.dn", "name", sorted(remedy.dn.names), REMEDY_NAMES)
            if remedy.dn and remedy.dn.has_dice:
                yield f"{place}.dn", "has dice, and a plain number is needed here."


def _dice_faults(key: str, dice: Dice | None) -> Iterator[Fault]:
    if dice and (problem := dice.outside(0, MOST_FROM_DICE)):
        yield key, problem
