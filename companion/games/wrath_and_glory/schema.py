"""What a Wrath & Glory ruleset holds."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from companion.dice.notation import Dice
from companion.games.wrath_and_glory.vocabulary import SIDES, VOCABULARY
from companion.model.fighter import Fighter
from companion.rulebook import schema
from companion.rulebook.schema import D66, Fault, Row, Section, about, coverage_faults, unlisted, whole
from companion.rulebook.values import Trait
from companion.text import keyword

MOST_FROM_DICE = 100
RATED_TRAITS = ("blast", "heavy", "rapid-fire", "sniper")
ROLL_FOR_IT = "roll"  # the GM's answer where it picks no Complication
STANDARD_AMMO = "standard"

Bands = Annotated[list[Annotated[float, Meta(ge=0, le=99_999)]], Meta(min_length=3, max_length=3)]
Scores = Annotated[list[Annotated[int, Meta(ge=0, le=9)]], Meta(min_length=SIDES, max_length=SIDES)]


class Guard(NamedTuple):
    """The stats that an attack is measured against."""

    defence: int
    resilience: int
    health: int
    max_shock: int


class Stats(schema.Stats, kw_only=True):
    agility: Annotated[int, whole(0, 99, "With Ballistic Skill, the dice of a shot")]
    bs: Annotated[int, whole(0, 99, "Ballistic Skill")]
    ws: Annotated[int, whole(0, 99, "Weapon Skill")]
    initiative: Annotated[int, whole(0, 99, "With Weapon Skill, the dice of a blow; alone, those of a dodge")]
    strength: Annotated[int, whole(0, 99, "Adds to melee damage, and sets how far it throws")]
    toughness: Annotated[int, whole(0, 99, "The dice of Determination")]
    willpower: Annotated[int, whole(0, 99, "Adds to Max Shock")]
    tier: Annotated[int, whole(0, 99, "Adds to Max Wounds and Max Shock")]
    armour: Annotated[int, whole(0, 99, "Adds to Resilience")]
    defence: Annotated[int, whole(0, 99, "The DN to hit it; Initiative - 1 if left out")] | None = None
    resilience: Annotated[int, whole(1, 999, "What damage must beat; Toughness + 1 + armour if left out")] | None = None
    health: Annotated[int, whole(0, 9999, "Max Wounds; Toughness + 2 x Tier if left out")] | None = None
    max_shock: Annotated[int, whole(0, 9999, "Max Shock; Willpower + Tier if left out")] | None = None

    @property
    def guard(self) -> Guard:
        """`Rules.stats` has filled in any of the four that were left out."""
        return Guard(self.defence or 0, self.resilience or 0, self.health or 0, self.max_shock or 0)


class Derived(Section, kw_only=True):
    defence_below_initiative: Annotated[int, whole(0, 99, "Defence is Initiative less this")]
    least_defence: Annotated[int, whole(0, 99, "The lowest Defence that this can give")]
    resilience_over_toughness: Annotated[int, whole(1, 99, "Resilience is Toughness, armour and this")]
    wounds_per_tier: Annotated[int, whole(0, 99, "Max Wounds is Toughness and this for each Tier")]
    shock_per_tier: Annotated[int, whole(0, 99, "Max Shock is Willpower and this for each Tier")]

    def guard(self, stats: Stats) -> Guard:
        return Guard(
            defence=max(self.least_defence, stats.initiative - self.defence_below_initiative),
            resilience=stats.toughness + self.resilience_over_toughness + stats.armour,
            health=stats.toughness + self.wounds_per_tier * stats.tier,
            max_shock=stats.willpower + self.shock_per_tier * stats.tier,
        )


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
        yield from self.unrated(*RATED_TRAITS)


class AmmoType(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    fits: Annotated[list[str], about("The keys of the weapons that take it; all if left out")] = []
    damage: Annotated[int, whole(-99, 99, "Added to the weapon's damage")] = 0
    ed: Annotated[int, whole(-99, 99, "Added to the weapon's ED")] = 0
    ap: Annotated[int, whole(-99, 99, "Added to the weapon's AP")] = 0
    traits: Annotated[list[Trait], about("Traits that the weapon gains")] = []


class GmComplication(Section, kw_only=True):
    text: Annotated[str, about("What the log says")]
    weapon: Annotated[Literal["empty", "jammed"], about("The state that it leaves the weapon in")] | None = None
    ammo: Annotated[int, whole(0, 99, "Ammo that the attacker loses")] = 0
    conditions: Annotated[list[str], about("Conditions that the attacker gains")] = []


class Complication(Row, kw_only=True):
    weapon: Annotated[Literal["empty", "jammed"], about("The state that it leaves the weapon in")] | None = None
    ammo: Annotated[int, whole(0, 99, "Ammo that the attacker loses")] = 0
    conditions: Annotated[list[str], about("Conditions that the attacker gains")] = []


class Critical(Row, kw_only=True):
    wounds: Annotated[Dice, about('Extra Wounds, such as "d3+1"')] | None = None
    mortal: Annotated[Dice, about("Mortal Wounds, which Determination can't stop")] | None = None
    shock: Annotated[Dice, about("Shock")] | None = None
    conditions: Annotated[list[str], about("Conditions that the victim gains")] = []
    lasting: Annotated[bool, about("Whether those conditions outlive the battle")] = False


class Settings(schema.Settings, kw_only=True):
    criticals: Annotated[Literal["table", "simple"], about("table rolls a d66; simple gives extra ED instead")]
    players: Annotated[int, whole(0, 99, "Players, for the cap on Glory; 0 counts the fighters without npc")]
    starting_ammo: Annotated[int, whole(0, 999, "The Ammo of a new fighter")]
    unarmed_ed: Annotated[int, whole(0, 99, "ED of a blow without a weapon, whose damage is Strength")]


class Numbers(Section, kw_only=True):
    icons: Annotated[Scores, about("The Icons of each face, from 1 to 6")]
    brutal_icons: Annotated[Scores, about("What each face of a Brutal weapon's ED scores")]
    test_dn: Annotated[int, whole(0, 99, "The DN of a test where none is given")]
    short_range_dice: Annotated[int, whole(0, 99, "Extra dice at short range")]
    long_range_defence: Annotated[int, whole(0, 99, "Added to Defence at long range")]
    aim_dice: Annotated[int, whole(0, 99, "Extra dice for Aim")]
    sniper_dice: Annotated[int, whole(0, 99, "Further dice for Aim with a Sniper weapon")]
    cover_defence: Annotated[int, whole(0, 99, "Added to Defence in cover")]
    full_cover_defence: Annotated[int, whole(0, 99, "Added to Defence in full cover")]
    wounded_dn: Annotated[int, whole(0, 99, "Added to the DN of a fighter with any Wounds")]
    engaged_dn: Annotated[int, whole(0, 99, "Added to the DN of a shot while engaged")]
    heavy_dn: Annotated[int, whole(0, 99, "Added to the DN for a weapon that is too Heavy")]
    extra_target_dn: Annotated[int, whole(0, 99, "Added to the DN for each target after the first")]
    tie_shock: Annotated[int, whole(0, 99, "Shock where damage equals Resilience")]
    critical_wounds: Annotated[int, whole(0, 99, "Wounds from a Critical Hit that doesn't beat Resilience")]
    simple_critical_ed: Annotated[int, whole(0, 99, 'Extra ED for a Critical Hit when criticals is "simple"')]
    throw_per_strength: Annotated[int, whole(0, 99, "Metres that a thrown weapon reaches per point of Strength")]
    blast_dn: Annotated[int, whole(0, 99, "The DN to place a Blast")]
    scatter_per_pip: Annotated[int, whole(0, 99, "Metres that a Blast scatters per pip of its second die")]
    dodge_resilience: Annotated[int, whole(0, 99, "Resilience that a dodge gives besides its Icons")]
    undodgeable_blast: Annotated[int, whole(1, 9999, "The smallest Blast rating that is too big to dodge")]
    widest_dodge: Annotated[int, whole(0, 9999, "The largest radius that can be dodged, in metres")]
    reload_ammo: Annotated[int, whole(0, 99, "Ammo that a reload costs")]
    throw_ammo: Annotated[int, whole(0, 99, "Ammo that throwing a single-use weapon costs")]
    fire_wounds: Annotated[Dice, about("Mortal Wounds as the turn of a fighter on fire starts")]
    least_glory_cap: Annotated[int, whole(0, 999, "The cap on Glory, however few the players")]
    glory_over_players: Annotated[int, whole(0, 999, "Added to the number of players for the cap on Glory")]


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("shoot", "spray-mob", "fight", "clear", "move", "aim", "brace", "reload")
    VOCABULARY = VOCABULARY
    LINES = schema.Lines(
        stats=["strength", "toughness", "agility", "initiative", "willpower", "-?", "-?"],
        weapon=["damage+ed", "ap", "range?", "salvo?", "traits"],
    )

    settings: Settings
    numbers: Annotated[Numbers, about("The numbers in the rules")]
    derived: Annotated[Derived, about("How the stats that a fighter leaves out are worked out")]
    complications: Annotated[dict[str, Complication], about("The d66 table for a 1 on the Wrath die")]
    gm_complications: Annotated[dict[str, GmComplication], about("Complications that only the GM can pick")] = {}
    criticals: Annotated[dict[str, Critical], about("The d66 table for a Critical Hit")]
    scatter: Annotated[dict[str, Row], about("The d6 table for the way that a Blast scatters")]
    ammo_types: Annotated[dict[str, AmmoType], about("Kinds of Ammo that a reload can choose")] = {}

    def stats(self, fighter: Fighter) -> Stats:
        given = super().stats(fighter)
        derived = self.derived.guard(given)._asdict()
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
        yield from _dice_faults("numbers.fire_wounds", self.numbers.fire_wounds)
        for name, row in self.criticals.items():
            yield from unlisted(f"criticals.{name}.conditions", "condition", row.conditions, self.conditions)
            for key in ("wounds", "mortal", "shock"):
                yield from _dice_faults(f"criticals.{name}.{key}", getattr(row, key))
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


def _dice_faults(key: str, dice: Dice | None) -> Iterator[Fault]:
    if dice and (problem := dice.outside(0, MOST_FROM_DICE)):
        yield key, problem
