"""The keys of a Farewell to Arms ruleset."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from companion.dice.notation import Dice
from companion.errors import InputError
from companion.rulebook import schema
from companion.rulebook.effects import NUMBER, ROLL, Point, Vocabulary
from companion.rulebook.schema import Fault, Row, Section, about, coverage_faults, unlisted, whole
from companion.rulebook.values import Trait

D20 = 20
ABILITIES = ("strength", "agility", "presence", "toughness")
COVERS = ("none", "partial", "full", "total")
TOTAL_COVER = COVERS.index("total")
TOP_ARMOUR = 4
# In the order in which they apply.
KEYWORDS = ("scoped", "blast", "impact", "heavy", "shock", "burn", "two-handed")
# What the code applies only in a ruleset that describes it, since it was once a mere reminder.
OPTIONAL_RULES = ("no-ammo", "spray", "used-up", "leader", "in-gas", "weak-lungs", "ill-omened", "locked-grip")
# Keeps the odds quick enough to follow every key.
HIGHEST_AMOUNT = 200

# A number that has been rolled can be changed, but not replaced.
_ROLLED = NUMBER - {"set"}
VOCABULARY = Vocabulary(
    points={
        "cover": Point("The target's cover, from 0 to 3", NUMBER, "target", "cover"),
        "hit": Point("The attack's d20; it acts upside down on a defence", ROLL | {"mark"}, unit="to hit", sides=D20),
        "defence": Point("A grvnt's d20 against an npc", ROLL - {"natural"}, "target", "to defend", D20),
        "damage": Point("The damage rolled, before armour", _ROLLED | {"mark"}, unit="damage", rolled=True),
        "armour": Point("The tier that the target's armour counts as", NUMBER, "target", "armour tier"),
        "armour-roll": Point("What the armour die shows", _ROLLED, "target", "armour roll"),
        "harm": Point("The damage that gets past armour", _ROLLED, "target", "harm"),
        "downed": Point("A grvnt's roll at 0 HP", frozenset({"add"}), "target", "at 0 HP"),
        "test": Point("Any other test, and morale", ROLL, sides=D20),
    },
    facts={"hands_full": "The target holds a Two-Handed weapon"},
    tests={"shock": "Toughness, against Shock", "gas": "Toughness, against gas"},
    modifiers=("cover", "melee", "aim"),
    built_in=(
        *KEYWORDS,
        "npc",
        "sidearm",
        "shield",
        "on-watch",
        "burning",
        "on-edge",
        "trembling",
        "frozen",
        "retreated",
        "surrendered",
    ),
    format_1=Path(__file__).with_name("format_1.toml"),
)


RowT = TypeVar("RowT", bound=Row)


def _dice(notation: str) -> Any:
    return msgspec.field(default_factory=lambda: Dice.parse(notation))


def needed_table(rows: Mapping[str, RowT], key: str) -> list[RowT]:
    if not rows:
        raise InputError(f"This campaign's rules have no {key} table: take the ruleset's with rules update.")
    return list(rows.values())


def amount_faults(key: str, dice: Dice | None) -> Iterator[Fault]:
    """Dice that the odds read must have an exact and modest distribution."""
    if dice and (problem := dice.outside(-HIGHEST_AMOUNT, HIGHEST_AMOUNT)):
        yield key, problem


class Stats(schema.Stats, kw_only=True):
    strength: Annotated[int, whole(-20, 20, "Added to the d20 in close combat")]
    agility: Annotated[int, whole(-20, 20, "Added to the d20 in defence")]
    presence: Annotated[int, whole(-20, 20, "Added to the d20 when shooting")]
    toughness: Annotated[int, whole(-20, 20, "Added to the d20 against Shock")]
    health: Annotated[int, whole(1, 9999, "HP when unhurt")]
    armour: Annotated[int, whole(0, TOP_ARMOUR, "Armour tier")]
    cover: Annotated[int, whole(0, TOTAL_COVER, "0 none, 1 partial, 2 full, 3 total")]
    ammo_die: Annotated[Dice, about("The Ammo that dawn brings to a grvnt with none")]
    omen_die: Annotated[Dice, about("The die that a grvnt rolls for its Omens")] = _dice("d2")
    morale: Annotated[int, whole(0, 12, "An enemy breaks on 2d6 over this")] = 8


class Weapon(schema.Weapon, kw_only=True):
    type: Annotated[Literal["firearm", "thrown", "melee"], about("Only a firearm spends Ammo")] = "firearm"
    damage: Annotated[Dice, about("The dice of a hit")] = _dice("d4")
    description: Annotated[str, about("What it is, for the weapon panel")] = ""
    effects: Annotated[str, about("Rules for the players to apply, shown with each attack")] = ""

    @property
    def ranged(self) -> bool:
        return self.type != "melee"

    @property
    def keywords(self) -> list[Trait]:
        """In the order in which they apply, and then those that the app doesn't know."""
        return sorted(self.traits, key=lambda t: KEYWORDS.index(t.key) if t.key in KEYWORDS else len(KEYWORDS))

    def faults(self, rules: "Rules") -> Iterator[Fault]:
        yield from self.unrated("blast", "impact", "burn")
        yield from amount_faults("damage", self.damage)


class Settings(schema.Settings, kw_only=True):
    dr: Annotated[int, whole(1, 40, "The DR of an attack, a defence or an ordinary test")]
    melee_fire_dr: Annotated[int, whole(0, 20, "Added to the DR of a firearm that is fired in melee")]
    aim_dr: Annotated[int, whole(0, 20, "Taken off the DR by aiming to hit")]
    aim_damage: Annotated[int, whole(0, 20, "Added to the damage by aiming for damage")]
    ammo_per_shot: Annotated[int, whole(0, 20, "Ammo that an attack with a firearm spends")]
    slow_to_draw: Annotated[
        list[Trait], about("The weapon types and keywords that take an action to draw after a Two-Handed weapon")
    ]
    shock_dr: Annotated[int, whole(1, 40, "The DR of the Toughness test against Shock")]
    shock_die: Annotated[Dice, about("The SHOCK that a failed test adds")]
    burn_die: Annotated[Dice, about("The damage of each round of Burn")]
    unarmed_damage: Annotated[Dice, about("The damage of a blow without a weapon")]
    lowest_hp: Annotated[int, whole(-99, 0, "The lowest HP at which a grvnt still rolls to get up")]
    armour_stops_bursts: Annotated[bool, about("Whether armour counts against one's own bursting weapon")]
    armour_stops_traps: Annotated[bool, about("Whether armour counts against a trap on a body")]
    rest_heals: Annotated[Dice, about("HP that a short rest heals")]
    night_heals: Annotated[Dice, about("HP that a night's rest heals")]
    night_calms: Annotated[Dice, about("SHOCK that a night's rest removes")]
    sidearms: Annotated[list[str], about("Weapons with one of these words in their key are sidearms too")] = []
    cover_in_melee: Annotated[bool, about("Whether cover raises the DR of close combat")] = False
    throw_with: Annotated[Literal["presence", "strength"], about("The stat for a thrown weapon")] = "presence"
    gas_dr: Annotated[int, whole(1, 40, "The DR of the Toughness test against gas")] = 14
    supply_die: Annotated[Dice, about("How many of a Used Up weapon come at a time")] = _dice("d3")
    hp_die: Annotated[Dice, about("A new grvnt's HP, before its Toughness")] = _dice("d8")
    stat_steps: Annotated[
        list[Annotated[int, Meta(ge=3, le=18)]],
        Meta(
            max_length=16, description="The 3d6 totals at which a new grvnt's stat goes up by 1; the middle band is 0"
        ),
    ] = msgspec.field(default_factory=lambda: [5, 7, 9, 13, 15, 17])


class CoverDR(Section, kw_only=True):
    partial: Annotated[int, whole(0, 20, "Added to the DR by partial cover")]
    full: Annotated[int, whole(0, 20, "Added to the DR by full cover")]
    total: Annotated[int, whole(0, 20, "Added to the DR by total cover, which only Heavy can shoot at")]


class TableDice(Section, kw_only=True):
    initiative: Annotated[int, whole(2, 20, "Sides of the initiative die")]
    fumbles: Annotated[int, whole(2, 20, "Sides of the fumble die")]
    downed: Annotated[int, whole(2, 20, "Sides of the die that a grvnt rolls at 0 HP")]
    loot: Annotated[int, whole(2, 20, "Sides of the die for searching a body")]
    morale: Annotated[int, whole(2, 20, "Sides of the die for broken morale")] = 6
    gas: Annotated[int, whole(2, 20, "Sides of the die for a failed test against gas")] = 8


class InitiativeRow(Row, kw_only=True):
    enemies_first: Annotated[bool, about("Whether the enemies go first")] = False


class FumbleRow(Row, kw_only=True):
    effect: Annotated[Literal["none", "lose-ammo", "jam", "break", "burst"], about("What the app applies")] = "none"


class DownedRow(Row, kw_only=True):
    hp: Annotated[int, whole(0, 999, "The HP that the grvnt gets up with; 0 is dead")] = 0
    shock: Annotated[Dice, about("SHOCK that it takes as it gets up")] | None = None


class ShockRow(Row, kw_only=True):
    next_die: Annotated[Dice, about("Takes the place of the next roll that adds SHOCK")] | None = None
    damage_penalty: Annotated[int, whole(0, 99, "Taken off the damage that the fighter deals")] = 0
    no_attacks: Annotated[bool, about("Whether the fighter can't pick a target")] = False
    rounds: Annotated[Dice, about("How long it lasts; until the total changes if left out")] | None = None
    kills: Annotated[bool, about("Whether the fighter dies")] = False


class LootRow(Row, kw_only=True):
    ammo: Annotated[int, whole(0, 99, "Ammo for the finder's pool")] = 0
    kit: Annotated[str, about("An item for the finder's kit")] = ""
    silver: Annotated[Dice, about("What the find is worth")] | None = None
    damage: Annotated[Dice, about("Damage to the finder")] | None = None


class MoraleRow(Row, kw_only=True):
    effect: Annotated[Literal["none", "retreat", "surrender", "change-sides"], about("What the app applies")] = "none"


class GasRow(Row, kw_only=True):
    condition: Annotated[str, about("The lasting condition that it gives")] = ""
    kills: Annotated[bool, about("Whether the fighter dies")] = False


class Rules(schema.Rules[Stats, Weapon], kw_only=True):
    DEEDS = ("shoot", "fight", "move", "aim", "clear", "loot", "wield", "draw", "watch-shot", "free-attack")
    VOCABULARY = VOCABULARY
    LINES = schema.Lines(
        stats=["strength", "agility", "presence", "toughness", "health", "armour?"],
        weapon=["type?", "damage", "traits"],
    )

    settings: Settings
    armour_dice: Annotated[
        list[Dice],
        Meta(min_length=TOP_ARMOUR, max_length=TOP_ARMOUR, description="What each armour tier takes off the damage"),
    ]
    cover_dr: Annotated[CoverDR, about("What cover adds to the DR of a shot")]
    table_dice: Annotated[TableDice, about("The die of each table")]
    initiative: Annotated[dict[str, InitiativeRow], about("Who goes first")]
    fumbles: Annotated[dict[str, FumbleRow], about("What an attacker's natural 1 does")]
    downed: Annotated[dict[str, DownedRow], about("What becomes of a grvnt at 0 HP")]
    shock: Annotated[dict[str, ShockRow], about("The SHOCK track; each row's key is the condition that it gives")]
    loot: Annotated[dict[str, LootRow], about("What is found on a body")]
    morale: Annotated[dict[str, MoraleRow], about("What enemies do when their morale breaks")] = {}
    gas: Annotated[dict[str, GasRow], about("What a failed test against gas does")] = {}

    @property
    def vocabulary(self) -> Vocabulary:
        described = [key for key in OPTIONAL_RULES if key in self.traits or key in self.conditions]
        return VOCABULARY._replace(built_in=(*VOCABULARY.built_in, *described))

    def keyword(self, weapon: Weapon, key: str) -> int:
        """The rating of one of the optional keywords on this weapon; 0 where it doesn't apply."""
        if key not in self.traits:
            return 0
        ratings = (source.rating for source in self.glossary.of_weapon(weapon.traits) if source.key == key)
        return next((rating for rating in ratings if isinstance(rating, int)), 0)

    def armour_die(self, tier: int) -> Dice | None:
        return self.armour_dice[tier - 1] if tier > 0 else None

    def shock_row(self, total: int) -> tuple[str, ShockRow] | None:
        """The condition and the row that a SHOCK total lands on."""
        return next(((key, row) for key, row in self.shock.items() if total and total in row.roll), None)

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        rolled_on: dict[str, Mapping[str, Row]] = {
            "initiative": self.initiative,
            "fumbles": self.fumbles,
            "downed": self.downed,
            "loot": self.loot,
        }
        optional: dict[str, Mapping[str, Row]] = {"morale": self.morale, "gas": self.gas}
        rolled_on |= {key: rows for key, rows in optional.items() if rows}
        for key, gassed in self.gas.items():
            yield from unlisted(f"gas.{key}.condition", "condition", filter(None, [gassed.condition]), self.conditions)
        for key, rows in rolled_on.items():
            yield from coverage_faults(key, rows.values(), range(1, getattr(self.table_dice, key) + 1))
        past_the_end = max((row.roll.high or row.roll.low for row in self.shock.values()), default=0) + 1
        yield from coverage_faults("shock", self.shock.values(), range(1, past_the_end + 1))
        for key, dice in self._amounts():
            yield from amount_faults(key, dice)

    def _amounts(self) -> Iterator[tuple[str, Dice | None]]:
        yield "settings.shock_die", self.settings.shock_die
        yield "settings.unarmed_damage", self.settings.unarmed_damage
        yield "settings.hp_die", self.settings.hp_die
        for tier, dice in enumerate(self.armour_dice, 1):
            yield f"armour_dice[{tier}]", dice
        for key, downed in self.downed.items():
            yield f"downed.{key}.shock", downed.shock
        for key, row in self.shock.items():
            yield f"shock.{key}.next_die", row.next_die
            yield f"shock.{key}.rounds", row.rounds
