"""The ruleset's tables: Complications, Critical Hits, injuries, remedies and sizes."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.dice.notation import Dice
from companion.rulebook.expression import Expression
from companion.rulebook.schema import Row, Section, about, whole
from companion.rulebook.values import RollRange

REMEDY_NAMES = ("level", "hurt", "oneself")


class GmComplication(Section, kw_only=True):
    text: Annotated[str, about("What the log says")]
    weapon: Annotated[Literal["empty", "jammed"], about("The state that it leaves the weapon in")] | None = None
    ammo: Annotated[int, whole(0, 99, "Ammo that the attacker loses")] = 0
    conditions: Annotated[list[str], about("Conditions that the attacker gains")] = []
    disables: Annotated[bool, about("The weapon can't be used while the attacker has those conditions")] = False


class Complication(Row, kw_only=True):
    weapon: Annotated[Literal["empty", "jammed"], about("The state that it leaves the weapon in")] | None = None
    ammo: Annotated[int, whole(0, 99, "Ammo that the attacker loses")] = 0
    conditions: Annotated[list[str], about("Conditions that the attacker gains")] = []
    disables: Annotated[bool, about("The weapon can't be used while the attacker has those conditions")] = False


class CriticalGlory(Section, kw_only=True):
    wounds: Annotated[int, whole(0, 99, "Wounds for each Glory")] = 0
    mortal: Annotated[int, whole(0, 99, "Mortal Wounds for each Glory")] = 0
    shock: Annotated[int, whole(0, 99, "Shock for each Glory")] = 0
    conditions: Annotated[list[str], about("Conditions that the victim gains")] = []
    or_shock: Annotated[int, whole(0, 99, "Shock that the attacker may choose in place of those conditions")] = 0
    or_another: Annotated[int, whole(0, 999, "Or the row's Wounds reach another target within these metres")] = 0


class Critical(Row, kw_only=True):
    wounds: Annotated[Dice, about('Extra Wounds, such as "d3+1"')] | None = None
    mortal: Annotated[Dice, about("Mortal Wounds, which Determination can't stop")] | None = None
    shock: Annotated[Dice, about("Shock")] | None = None
    conditions: Annotated[list[str], about("Conditions that the victim gains")] = []
    lasting: Annotated[bool, about("Whether those conditions outlive the battle")] = False
    level: Annotated[int, whole(1, 99, "The level of those conditions")] = 1
    glory: Annotated[CriticalGlory, about("What each Glory that is spent adds")] | None = None
    memorable: Annotated[RollRange, about("The results that also give a Memorable Injury")] | None = None
    topples: Annotated[int, whole(0, 99, "The DN of Agility for those engaged with the victim, or they go Prone")] = 0
    explosives: Annotated[Dice, about("More Mortal Wounds for a victim that carries explosives")] | None = None
    limb: Annotated[bool, about("A d6 is rolled, and on an even face the attacker picks the limb")] = False


class InjuryRow(Row, kw_only=True):
    sided: Annotated[bool, about("Another d6 says which side: 1-3 is the left")] = False


class Dying(Section, kw_only=True):
    conditions: Annotated[list[str], about("Conditions that come with Dying")] = []
    injuries_over_tier: Annotated[int, whole(0, 99, "More Traumatic Injuries than Tier and this are death")]
    annihilation: Annotated[int, whole(1, 99, "One attack of over this many times Max Wounds kills")]
    memorable: Annotated[dict[str, InjuryRow], about("The d6 table of Memorable Injuries")]
    traumatic: Annotated[dict[str, InjuryRow], about("The d6 table of Traumatic Injuries")]


class Remedy(Section, kw_only=True):
    """One way to be rid of a condition."""

    conditions: Annotated[list[str], about("The conditions that it is for")]
    text: Annotated[str, about("What is done")]
    test: Annotated[str, about("The attribute or skill that is tested; it just works if left out")] = ""
    dn: Annotated[Expression, about("The test's DN, which can read level, hurt and oneself")] | None = None
    by: Annotated[Literal["bearer", "ally", "anyone"], about("Who can do it")] = "bearer"
    takes: Annotated[dict[str, Annotated[int, Meta(ge=0, le=99)]], about("Actions that it uses, by kind")] = {}
    unless: Annotated[list[str], about("Conditions that rule it out")] = []
    gains: Annotated[list[str], about("Conditions that trying it gives")] = []
    failure: Annotated[list[str], about("Conditions that a failure gives. With these, a pass ends nothing")] = []


class Size(Section, kw_only=True):
    defence: Annotated[int, whole(-99, 99, "Added to its Defence")] = 0
    dice: Annotated[int, whole(-99, 99, "Extra dice for those who attack it")] = 0
