"""The keys of a Coreheim ruleset for what happens between battles."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.rulebook import warbands
from companion.rulebook.effects import NUMBER, Point
from companion.rulebook.expression import Expression
from companion.rulebook.schema import Row, Section, about, whole
from companion.rulebook.values import RollRange

STAT_LIMIT = 99

Positive = Annotated[int, Meta(ge=1, le=9999)]
Stat = Literal["m", "ws", "bs", "t", "health", "i", "a", "ld"]
StatLimits = dict[str, Annotated[int, Meta(ge=-STAT_LIMIT, le=STAT_LIMIT)]]


class ShardRow(Row, kw_only=True):
    shards: Annotated[int, whole(0, 999, "Shards found")]


class Find(Section, kw_only=True):
    """One thing that can come of exploring a place."""

    lists: Annotated[list[str], about("The lists that it is for; without any, those that no other find names")] = []
    roll: Annotated[RollRange, about("The results of a d6 that give it")] | None = None
    when: (
        Annotated[
            Literal["passed", "failed", "won", "lost"],
            about("How the leader's Ld test went, or a hero's fight; with both, the fight follows a failed test"),
        ]
        | None
    ) = None
    gold: Annotated[Expression, about("Gold, as a number or dice")] | None = None
    hoard: Annotated[Expression, about("More gold: dice that are multiplied by exploration.hoard")] | None = None
    shards: Annotated[int, whole(0, 99, "Shards")] = 0
    items: Annotated[list[str], about("Items for the stash")] = []
    xp: Annotated[int, whole(0, 99, "Experience for the hero who went; otherwise the player shares it out")] = 0
    leader_xp: Annotated[int, whole(0, 99, "Experience for the leader")] = 0
    recruits: Annotated[list[str], about("Profiles that join, if there is room")] = []
    henchman_worth: Annotated[int, whole(0, 9999, "A henchman of up to this price joins")] = 0
    hired_sword: Annotated[bool, about("A hired sword joins for nothing; the gold is only for when none can")] = False
    extra_dice: Annotated[int, whole(0, 9, "More dice at the next exploration, and as many dropped")] = 0
    misses: Annotated[int, whole(0, 9, "Battles that the hero who went sits out")] = 0
    robbed: Annotated[bool, about("The hero who went loses all its gear")] = False
    injured: Annotated[bool, about("The hero who went rolls a serious injury")] = False
    text: Annotated[str, about("A note for the players")] = ""


class ExplorationPlace(Section, kw_only=True):
    dice: Annotated[int, whole(2, 20, "How many dice must be alike")]
    face: Annotated[int, whole(1, 6, "The face that they show")]
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    volunteer: Annotated[str, about("Where one hero may go, or nobody: the question that asks who")] = ""
    finds: Annotated[list[Find], about("What can come of it")]


class Exploration(Section, kw_only=True):
    kept: Annotated[int, whole(1, 20, "How many of the best dice are added")]
    winner_dice: Annotated[int, whole(0, 20, "Extra dice for the winner")]
    finds: Annotated[dict[str, ShardRow], about("Shards by the sum of the dice")]
    places: Annotated[dict[str, ExplorationPlace], about("What like dice lead a warband on a list to")] = {}
    hoard: Annotated[int, whole(1, 999, "The gold for each pip of a find's hoard")] = 1


class Market(Section, kw_only=True):
    warriors: Annotated[RollRange, about('The sizes of warband that get these prices: "4-6" or "13+"')]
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
    eased_by: Annotated[list[str], about("Skills and items that each ignore one such injury for a battle")] = []
    eased: Annotated[str, about("The condition that the warrior then has")] = ""


class Advance(Row, kw_only=True):
    improves: Annotated[list[Stat], about("The stats from which the player picks one to improve")] = []
    steps: Annotated[int, whole(1, 10, "By how many steps it improves")] = 1
    grants: Annotated[Literal["skill", "talent"], about("A new skill, or promotion to hero")] | None = None


class RankTables(Section, kw_only=True):
    injuries: Annotated[dict[str, SeriousInjury], about("Rolled after going out: d66 for heroes, d12 for henchmen")]
    advance_at: Annotated[list[Positive], about("The experience at which an advance is earned")]
    advances: Annotated[dict[str, Advance], about("The d12 table of advances")]


class Experience(Section, kw_only=True):
    survived: Annotated[int, whole(0, 99, "For each warrior who lives through a battle")]
    enemy_out: Annotated[int, whole(0, 99, "For a hero, per enemy that it put out")]
    winning_leader: Annotated[int, whole(0, 99, "For the leader of the winning warband")]
    hero_out: Annotated[int, whole(0, 99, "On a list, once a battle: for others who put out a hero or a monster")] = 0
    captive_killed: Annotated[int, whole(0, 99, "For the hero who kills a captive")] = 0
    starting: Annotated[dict[str, Annotated[int, Meta(ge=0, le=9999)]], about("What each profile starts with")] = {}
    best: Annotated[StatLimits, about("No advance takes a stat beyond these, for a warrior of no race")] = {}


class Warband(warbands.WarbandRules, kw_only=True):
    POINTS = warbands.WarbandRules.POINTS | {
        "explore": Point("Extra exploration dice from its bearer, with as many dropped", NUMBER),
        "nudge": Point("How far its bearer may move one exploration die, up or down", NUMBER),
        "serious-injury": Point("How many results further on its bearer's d66 for injuries is read", NUMBER),
        "salvage": Point("The items that its bearer saves when a hero of its warband loses all", NUMBER),
    }

    pit_gold: Annotated[int, whole(0, 9999, "Gold for winning a pit fight")]
    pit_xp: Annotated[int, whole(0, 99, "Experience for winning a pit fight")]
    safe_battles: Annotated[int, whole(0, 99, "In this many first battles, a dead hero has multiple injuries")] = 0
    promoted_lists: Annotated[int, whole(0, 9, "The skill lists that a promoted henchman picks")] = 0
    one_holder: Annotated[list[str], about("Skills that only one warrior of a warband may learn")] = []


class WarbandList(warbands.WarbandList, kw_only=True):
    rout: Annotated[int, whole(1, 999, "It tests with this many out, in place of rout.out")] | None = None
    skills: Annotated[dict[str, list[str]], about("More skill lists for a profile")] = {}
    promoted_skills: Annotated[list[str], about("More skill lists for its promoted henchmen")] = []
    hired_swords_die: Annotated[RollRange, about("The only injury rolls that kill its hired swords")] | None = None


class Recruit(warbands.Recruit, kw_only=True):
    race: Annotated[str, about("Its key in races")] = ""
    skills: Annotated[list[str], about("Its skill lists, and any single skills that it may learn")] = []
    repeats: Annotated[int, whole(0, 9, "As a henchman, how many stats it may raise a second time")] = 0
    lore: Annotated[str, about("The lore that it learns spells from")] = ""
    spells: Annotated[int, whole(0, 9, "How many of them it starts with")] = 0
    spells_injure: Annotated[bool, about("Each spell that it learns or eases costs a serious injury roll")] = False


class AfterEffect(Section, kw_only=True):
    """An item that is used up by one battle, and what comes of it."""

    risk: Annotated[RollRange, about("The results of 2d6 on which the condition follows")] | None = None
    condition: Annotated[str, about("A condition for the next battle")] = ""
    worsens: Annotated[
        dict[str, Positive], about("By how much each stat worsens for good, if the warrior went out")
    ] = {}


class Study(Section, kw_only=True):
    """An item that a hero uses up on getting it."""

    lost: Annotated[RollRange, about("The results of a d6 on which the hero only misses a battle")] | None = None
    skill: Annotated[str, about("A skill that it teaches")] = ""
    skill_list: Annotated[str, about("A skill list that it opens")] = ""
    lore: Annotated[str, about("It teaches a random spell: of this lore, to one who has none")] = ""
    needs: Annotated[str, about("The skill list that one who has no lore needs for that")] = ""


class Scenario(warbands.Scenario, kw_only=True):
    dice_for: Annotated[str, about('What gives an exploration die each: "crates"')] = ""
    most_dice: Annotated[int, whole(1, 20, "The most such dice for one warband")] = 20
    winner_dice: Annotated[int, whole(0, 20, "More exploration dice for the winner")] = 0
    reward: Annotated[str, about("A reminder for after the battle")] = ""
