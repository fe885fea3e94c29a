"""A fighter's attributes, skills and derived stats."""

from typing import Annotated, Literal, NamedTuple

from companion.rulebook import schema
from companion.rulebook.schema import Section, about, whole

SizeName = Literal["tiny", "small", "average", "large", "huge", "gargantuan"]
ATTRIBUTES = ("strength", "toughness", "agility", "initiative", "willpower", "intellect", "fellowship")
# Each skill, and the attribute that is rolled with it.
SKILLS = {
    "bs": "agility",
    "ws": "initiative",
    "athletics": "strength",
    "awareness": "intellect",
    "cunning": "fellowship",
    "deception": "fellowship",
    "insight": "fellowship",
    "intimidation": "willpower",
    "investigation": "intellect",
    "leadership": "willpower",
    "medicae": "intellect",
    "persuasion": "fellowship",
    "pilot": "agility",
    "psychic_mastery": "willpower",
    "scholar": "intellect",
    "stealth": "agility",
    "survival": "willpower",
    "tech": "intellect",
}
TESTED_STATS = (*SKILLS, *ATTRIBUTES, "resolve", "conviction")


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
    toughness: Annotated[int, whole(0, 99, "Adds to Resilience and Max Wounds")]
    willpower: Annotated[int, whole(0, 99, "Adds to Max Shock")]
    tier: Annotated[int, whole(0, 99, "Adds to Max Wounds and Max Shock")]
    armour: Annotated[int, whole(0, 99, "Adds to Resilience")]
    defence: Annotated[int, whole(0, 99, "The DN to hit it; Initiative - 1 if left out")] | None = None
    resilience: Annotated[int, whole(1, 999, "What damage must beat; Toughness + 1 + armour if left out")] | None = None
    health: Annotated[int, whole(0, 9999, "Max Wounds; Toughness + 2 x Tier if left out")] | None = None
    max_shock: Annotated[int, whole(0, 9999, "Max Shock; Willpower + Tier if left out")] | None = None
    intellect: Annotated[int, whole(0, 99, "An attribute")] = 3
    fellowship: Annotated[int, whole(0, 99, "An attribute")] = 3
    rank: Annotated[int, whole(0, 99, "With Tier, the Shock that a point of Wrath removes")] = 1
    speed: Annotated[int, whole(0, 999, "Metres in a Movement")] = 6
    size: Annotated[SizeName, about("Small is harder to hit, and large gives attackers dice")] = "average"
    resolve: Annotated[int, whole(0, 99, "Against Fear and Pinning; Willpower - 1 if left out")] | None = None
    conviction: Annotated[int, whole(0, 99, "Against corruption; Willpower if left out")] | None = None
    determination: Annotated[int, whole(0, 99, "The dice of Determination; Toughness if left out")] | None = None
    pool: Annotated[int, whole(0, 99, "A threat's default pool. With it, each skill given is a finished pool")] = 0
    ruin: Annotated[int, whole(0, 99, "A threat's own Ruin, for each battle")] = 0
    athletics: Annotated[int, whole(0, 99, "A skill, rolled with Strength")] = 0
    awareness: Annotated[int, whole(0, 99, "A skill, rolled with Intellect")] = 0
    cunning: Annotated[int, whole(0, 99, "A skill, rolled with Fellowship")] = 0
    deception: Annotated[int, whole(0, 99, "A skill, rolled with Fellowship")] = 0
    insight: Annotated[int, whole(0, 99, "A skill, rolled with Fellowship")] = 0
    intimidation: Annotated[int, whole(0, 99, "A skill, rolled with Willpower")] = 0
    investigation: Annotated[int, whole(0, 99, "A skill, rolled with Intellect")] = 0
    leadership: Annotated[int, whole(0, 99, "A skill, rolled with Willpower")] = 0
    medicae: Annotated[int, whole(0, 99, "A skill, rolled with Intellect")] = 0
    persuasion: Annotated[int, whole(0, 99, "A skill, rolled with Fellowship")] = 0
    pilot: Annotated[int, whole(0, 99, "A skill, rolled with Agility")] = 0
    psychic_mastery: Annotated[int, whole(0, 99, "A skill, rolled with Willpower")] = 0
    scholar: Annotated[int, whole(0, 99, "A skill, rolled with Intellect")] = 0
    stealth: Annotated[int, whole(0, 99, "A skill, rolled with Agility")] = 0
    survival: Annotated[int, whole(0, 99, "A skill, rolled with Willpower")] = 0
    tech: Annotated[int, whole(0, 99, "A skill, rolled with Intellect")] = 0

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
    resolve_below_willpower: Annotated[int, whole(0, 99, "Resolve is Willpower less this, and at least 1")] = 1

    def values(self, stats: Stats) -> dict[str, int]:
        """Each stat that can be left out."""
        return {
            "defence": max(self.least_defence, stats.initiative - self.defence_below_initiative),
            "resilience": stats.toughness + self.resilience_over_toughness + stats.armour,
            "health": stats.toughness + self.wounds_per_tier * stats.tier,
            "max_shock": stats.willpower + self.shock_per_tier * stats.tier,
            "resolve": max(1, stats.willpower - self.resolve_below_willpower),
            "conviction": stats.willpower,
            "determination": stats.toughness,
        }
