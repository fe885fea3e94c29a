"""The keys of a Coreheim ruleset."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from companion.games.coreheim.vocabulary import LISTED, VOCABULARY
from companion.games.coreheim.vocabulary import SIDES as SIDES
from companion.model.fighter import Fighter
from companion.rulebook import schema
from companion.rulebook.effects import Source
from companion.rulebook.schema import D66, Fault, Row, Section, about, coverage_faults, unlisted, whole
from companion.rulebook.values import Needed, Results
from companion.text import keyword

D12 = range(1, SIDES + 1)
STAT_LIMIT = 99
MOST_ATTACKS = 20

Inches = Annotated[float, Meta(ge=0, le=1000)]
Step = Annotated[int, Meta(ge=1, le=9999)]
Stat = Literal["m", "ws", "bs", "t", "health", "i", "a", "ld"]


class Stats(schema.Stats, kw_only=True):
    m: Annotated[int, whole(0, STAT_LIMIT, "Movement, in inches")]
    ws: Annotated[Needed, about("Weapon Skill: the roll to hit in close combat")]
    bs: Annotated[Needed, about("Ballistic Skill: the roll to hit with a shot")]
    t: Annotated[int, whole(-STAT_LIMIT, STAT_LIMIT, "Toughness: added to attacks on it, so negative is tougher")]
    health: Annotated[int, whole(1, STAT_LIMIT, "Wounds")]
    i: Annotated[Needed, about("Initiative: the roll to pass; the lowest strikes first")]
    a: Annotated[int, whole(0, MOST_ATTACKS, "Attacks in close combat")]
    ld: Annotated[Needed, about("Leadership: the roll to pass")]
    save: Annotated[Needed, about("Armour: the roll to save. 11 is light, 9 is heavy and 0 is none")]


class Weapon(schema.Weapon, kw_only=True):
    range: Annotated[Inches | Literal["template", "melee"], about('Range in inches, or "template" or "melee"')]
    to_hit: Annotated[int, whole(-20, 20, "Added to its rolls to hit")] = 0
    ap: Annotated[int, whole(0, 20, "Armour Piercing: taken off saves")] = 0
    shots: Annotated[int, whole(1, MOST_ATTACKS, "Shots each time that it is fired")] = 1
    injury: Annotated[int, whole(-20, 20, "Added to its injury rolls")] = 0

    @property
    def ranged(self) -> bool:
        return self.range != "melee"


class Settings(schema.Settings, kw_only=True):
    finer_limits: Annotated[
        bool, about("Refuse, not just note: overlong moves, leaving a melee, hidden targets, slow Quick Shots")
    ]
    rout_tests: Annotated[bool, about("Whether a battered warband tests for rout in its Recovery phase")]
    sparse_terrain: Annotated[bool, about("For tables well under 70% terrain: every shot is harder")]
    wound_roll: Annotated[int, whole(0, SIDES, "What a d12 must reach for a hit to wound; 0 for no such roll")]


class Modifiers(Section, kw_only=True):
    cover: Annotated[int, whole(-20, 20, "A shot at a target that is partly hidden")]
    moved: Annotated[int, whole(-20, 20, "A shot after moving")]
    dodge: Annotated[int, whole(-20, 20, "A shot at a standing warrior with Dodge")]
    smoke: Annotated[int, whole(-20, 20, "A shot at a target in smoke")]
    sparse_terrain: Annotated[int, whole(-20, 20, "Every shot, with the setting sparse_terrain")]
    quick_shot: Annotated[int, whole(-20, 20, "Each shot of a Quick Shot")]
    unarmed: Annotated[int, whole(-20, 20, "A blow without a weapon")]
    two_weapons: Annotated[int, whole(-20, 20, "Every blow of a warrior who fights with two weapons")]
    bash: Annotated[int, whole(-20, 20, "A blow at a knocked-down warrior, from a weapon with Bash")]


class Combat(Section, kw_only=True):
    critical_wounds: Annotated[int, whole(1, 5, "Wounds from a natural 12 to hit")]
    quick_shots: Annotated[int, whole(1, MOST_ATTACKS, "Shots of a Quick Shot")]
    parry: Annotated[int, whole(0, 20, "How much better Initiative is in the strike order, with Parry")]
    failed_charge: Annotated[Inches, about("How far a warrior moves when its charge fails")]
    near: Annotated[Inches, about("An enemy this near takes away an elevated shooter's free choice")]
    best_armour: Annotated[int, whole(1, SIDES, "Armour and shields add up to no better a save than this")] = 1


class Rout(Section, kw_only=True):
    out: Annotated[int, whole(1, 999, "A warband tests with this many warriors out, or more")]
    left: Annotated[int, whole(0, 999, "A warband tests with this many warriors left, or fewer")]
    voluntary: Annotated[int, whole(0, 999, "A warband may choose to rout with this many out")]


class InjuryRow(Row, kw_only=True):
    result: Annotated[Literal["knocked-down", "stunned", "out"], about("What becomes of the warrior")]


class ShardRow(Row, kw_only=True):
    shards: Annotated[int, whole(0, 999, "Shards found")]


class Exploration(Section, kw_only=True):
    kept: Annotated[int, whole(1, 20, "How many of the best dice are added")]
    winner_dice: Annotated[int, whole(0, 20, "Extra dice for the winner")]
    finds: Annotated[dict[str, ShardRow], about("Shards by the sum of the dice")]


class Market(Section, kw_only=True):
    warriors: Annotated[Results, about('The sizes of warband that get these prices: "4-6" or "13+"')]
    gold: Annotated[
        list[Annotated[int, Meta(ge=0, le=99_999)]],
        Meta(min_length=1, description="Gold for selling one shard, two shards and so on"),
    ]


class SeriousInjury(Row, kw_only=True):
    fate: Annotated[
        Literal["lives", "dead", "captured", "robbed", "pit-fight"], about("What becomes of the warrior")
    ] = "lives"
    rolls: Annotated[int, whole(0, 10, "Further rolls on this table")] = 0
    worsens: Annotated[Stat, about("A stat that gets one step worse")] | None = None
    condition: Annotated[str, about("A lasting condition that the warrior gets")] = ""
    misses: Annotated[int, whole(0, 99, "Battles that the warrior sits out")] = 0
    xp: Annotated[int, whole(0, 99, "Experience gained")] = 0


class Advance(Row, kw_only=True):
    improves: Annotated[list[Stat], about("The stats from which the player picks one to improve")] = []
    steps: Annotated[int, whole(1, 10, "By how many steps it improves")] = 1
    grants: Annotated[Literal["skill", "talent"], about("A new skill, or promotion to hero")] | None = None


class Rank(Section, kw_only=True):
    injuries: Annotated[dict[str, SeriousInjury], about("Rolled after going out: d66 for heroes, d12 for henchmen")]
    advance_at: Annotated[list[Step], about("The experience at which an advance is earned")]
    advances: Annotated[dict[str, Advance], about("The d12 table of advances")]


class Experience(Section, kw_only=True):
    survived: Annotated[int, whole(0, 99, "For each warrior who lives through a battle")]
    enemy_out: Annotated[int, whole(0, 99, "For a hero, per enemy that it put out")]
    winning_leader: Annotated[int, whole(0, 99, "For the leader of the winning warband")]
    starting: Annotated[dict[str, Annotated[int, Meta(ge=0, le=9999)]], about("What each profile starts with")] = {}
    best: Annotated[
        dict[str, Annotated[int, Meta(ge=-STAT_LIMIT, le=STAT_LIMIT)]], about("No advance takes a stat beyond these")
    ] = {}


class Warband(Section, kw_only=True):
    gold: Annotated[int, whole(0, 999_999, "The gold that a warband starts with")]
    rating_per_warrior: Annotated[int, whole(0, 999, "Rating for each warrior, besides its experience")]
    most_heroes: Annotated[int, whole(0, 999, "No henchman is promoted in a warband with this many heroes")]
    pit_gold: Annotated[int, whole(0, 9999, "Gold for winning a pit fight")]
    pit_xp: Annotated[int, whole(0, 99, "Experience for winning a pit fight")]


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("charge", "move", "shoot", "fight")
    LINES = schema.Lines(
        stats=["m", "a", "health", "t", "ws", "bs", "i", "ld", "save?"],
        weapon=["range", "to_hit?", "ap?", "shots?", "traits"],
    )
    VOCABULARY = VOCABULARY

    settings: Settings
    modifiers: Annotated[Modifiers, about("What is added to a roll to hit")]
    combat: Annotated[Combat, about("Other numbers of shooting, charging and wounding")]
    rout: Annotated[Rout, about("When a warband may flee")]
    injury: Annotated[dict[str, InjuryRow], about("The d12 table for a warrior with no Wounds left")]
    warband: Annotated[Warband, about("A warband's gold, rating and limits")]
    exploration: Annotated[Exploration, about("The search for shards after a battle")]
    market: Annotated[dict[str, Market], about("What shards sell for, by the size of the warband")]
    experience: Annotated[Experience, about("How experience is earned")]
    heroes: Annotated[Rank, about("Injuries and advances of heroes")]
    henchmen: Annotated[Rank, about("Injuries and advances of henchmen")]
    skills: Annotated[dict[str, str], about("The skills that an advance offers, each with a reminder")] = {}

    def sources(self, fighter: Fighter) -> list[Source]:
        """Kit is only a note unless the warrior belongs to a list: any other has its armour in its `save`."""
        return self.glossary.of_fighter(fighter, fighter.kit if LISTED.get(fighter) else ())

    def is_kind(self, key: str, kind: Literal["bow", "pistol"]) -> bool:
        """A weapon is a bow or a pistol by a trait of that name, or by the word in a key that it counts as."""
        keys = (keyword(each).replace("cross-bow", "crossbow") for each in self.weapon_lineage(key))
        words = [word for each in keys for word in each.split("-")]
        return self.weapons[key].has(kind) or any(word.endswith(kind) and word != "crossbow" for word in words)

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        if self.turn.order != "sides":
            yield "turn.order", 'must be "sides": Recovery and rout tests belong to a warband\'s turn.'
        sums = range(1, 6 * self.exploration.kept + 1)
        yield from coverage_faults("injury", self.injury.values(), D12)
        yield from coverage_faults("exploration.finds", self.exploration.finds.values(), sums)
        yield from coverage_faults("heroes.injuries", self.heroes.injuries.values(), D66)
        yield from coverage_faults("henchmen.injuries", self.henchmen.injuries.values(), D12)
        yield from coverage_faults("heroes.advances", self.heroes.advances.values(), D12)
        yield from coverage_faults("henchmen.advances", self.henchmen.advances.values(), D12)
        bands = [Row(roll=band.warriors, text="") for band in self.market.values()]
        yield from coverage_faults("market", bands, range(1, 31))
        yield from unlisted("experience.starting", "profile", self.experience.starting, self.profiles)
        yield from unlisted("experience.best", "stat", self.experience.best, Stats.__struct_fields__)
