"""The keys of a Coreheim ruleset."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from msgspec import field

from companion.games.coreheim import campaign_schema as campaign
from companion.games.coreheim.battle_schema import Durations, Falling, Inches, Lore, Occasion, Spell, magic_faults
from companion.games.coreheim.campaign_checks import campaign_faults
from companion.games.coreheim.campaign_schema import STAT_LIMIT
from companion.games.coreheim.vocabulary import KEYWORDS, LISTED, VOCABULARY
from companion.games.coreheim.vocabulary import SIDES as SIDES
from companion.model.fighter import Fighter
from companion.rulebook import schema
from companion.rulebook.effects import Source, Vocabulary
from companion.rulebook.schema import Fault, Row, Section, about, coverage_faults, whole
from companion.rulebook.values import Needed
from companion.text import keyword

D12 = range(1, SIDES + 1)
MOST_ATTACKS = 20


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
    diving: Annotated[int, whole(-20, 20, "A blow in the turn of a diving charge")] = 1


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
    falling: Annotated[Falling, about("Falls and jumps")] = field(default_factory=Falling)
    durations: Annotated[Durations, about("When some conditions end")] = field(default_factory=Durations)
    reminders: Annotated[dict[Occasion, list[str]], about("The traits whose text is shown on each occasion")] = {}
    lores: Annotated[dict[str, Lore], about("The lores of magic")] = {}
    spells: Annotated[dict[str, Spell], about("The spells and prayers")] = {}
    rout: Annotated[Rout, about("When a warband may flee")]
    injury: Annotated[dict[str, InjuryRow], about("The d12 table for a warrior with no Wounds left")]
    warband: Annotated[campaign.Warband, about("A warband's gold, rating and limits")]
    exploration: Annotated[campaign.Exploration, about("The search for shards after a battle")]
    market: Annotated[dict[str, campaign.Market], about("What shards sell for, by the size of the warband")]
    experience: Annotated[campaign.Experience, about("How experience is earned")]
    heroes: Annotated[campaign.RankTables, about("Injuries and advances of heroes")]
    henchmen: Annotated[campaign.RankTables, about("Injuries and advances of henchmen")]
    skills: Annotated[dict[str, str], about("The skills that an advance offers, each with a reminder")] = {}
    lists: Annotated[Mapping[str, campaign.WarbandList], about("The lists that a warband can be founded from")] = {}
    recruits: Annotated[Mapping[str, campaign.Recruit], about("By profile, the terms of hiring it")] = {}
    scenarios: Annotated[Mapping[str, campaign.Scenario], about("The scenarios")] = {}
    skill_lists: Annotated[dict[str, list[str]], about("The skills of each list, for warbands on a list")] = {}
    races: Annotated[dict[str, campaign.StatLimits], about("The best that advances can make each stat")] = {}
    after_effects: Annotated[dict[str, campaign.AfterEffect], about("By item, what follows a battle with it")] = {}
    studies: Annotated[dict[str, campaign.Study], about("By item, what a hero learns in using it up")] = {}

    @property
    def vocabulary(self) -> Vocabulary:
        """The procedures that came with the spells read traits that are only reminders to an older ruleset."""
        if not self.spells:
            return self.VOCABULARY
        return self.VOCABULARY._replace(built_in=(*self.VOCABULARY.built_in, *KEYWORDS, *map(keyword, self.spells)))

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
        yield from coverage_faults("injury", self.injury.values(), D12)
        yield from magic_faults(self.spells, self.lores, self.durations, self.glossary.conditions)
        yield from campaign_faults(self)
