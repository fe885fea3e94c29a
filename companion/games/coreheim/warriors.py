"""What the rules ask about a warrior, and what is remembered about it."""

from companion.engine.table import Table
from companion.games.coreheim.battle_schema import Occasion
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.vocabulary import LISTED
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import keyword, possessive
from companion.warbands.members import MISSES as MISSES
from companion.warbands.members import XP as XP
from companion.warbands.members import is_hero as is_hero
from companion.warbands.members import is_hired_sword
from companion.warbands.members import is_leader as is_leader

KNOCKED_DOWN, STUNNED, HIDDEN, IDLE = "knocked-down", "stunned", "hidden", "idle"
DENOUNCED = "denounced"

MOVED = Tracker("moved", 0.0, "this_turn", "Inches moved this turn")
MOVED_UNMEASURED = Tracker("moved-unmeasured", False, "this_turn", "It moved, no more than half its Movement")
CHARGED = Tracker("charged", False, "this_turn", "It charged this turn")
FAILED_CHARGE = Tracker("failed-charge", False, "this_turn", "Its charge failed this turn")
STOOD_UP = Tracker("stood-up", False, "this_turn", "It stood up this turn")
DIVED = Tracker("dived", False, "this_turn", "Its charge this turn was a dive")
FELL = Tracker("fell", False, "this_turn", "A fall ended its turn")
HAS_CAST = Tracker("has-cast", False, "this_turn", "It tried a spell this turn")
# The ids of a hated warband's warriors, any of which finds that warband again after a change of name.
HATES = Tracker("hates", "", "lasting")
DENOUNCED_BY = Tracker("denounced-by", "", "this_battle")  # the id of a Rabble Rouser
COATED = Tracker("coated", "", "this_battle", "The weapon that it has poisoned for this battle")
ADVANCES = Tracker("advances", 0, "lasting", "Advances earned and not yet rolled")
IMPROVED = Tracker("improved", "", "lasting", "The stats that it has improved as a henchman")
SKILL_LISTS = Tracker("skill-lists", "", "lasting", "Skill lists that it has gained, besides its profile's")
INJURIES = Tracker("injuries", "", "lasting", "Its injuries that a skill or an item could ease, by their keys")


def has(table: Table[Rules], warrior: Fighter, *keys: str) -> bool:
    """Whether it has one of these by any means: as a trait, an item or a condition, or included in one."""
    return any(source.key in keys for source in table.rules.sources(warrior))


def is_a(table: Table[Rules], warrior: Fighter, *kinds: str) -> bool:
    """Whether one of these words is a trait of its, or a profile that it counts as."""
    keys = [keyword(kind) for kind in kinds]
    profiles = map(keyword, table.rules.profile_lineage(warrior.profile))
    return has(table, warrior, *keys) or any(profile in keys for profile in profiles)


def hate(table: Table[Rules], warrior: Fighter, side: str) -> None:
    ids = [*HATES.get(warrior).split(), *(each.id for each in table.state.of_side(side) if not is_hired_sword(each))]
    HATES.set(warrior, " ".join(dict.fromkeys(ids)))


def hates(table: Table[Rules], warrior: Fighter, enemy: Fighter) -> bool:
    hated = table.state.by_ids(HATES.get(warrior).split())
    return not is_hired_sword(enemy) and any(each.side == enemy.side for each in hated)


def is_roused_against(table: Table[Rules], warrior: Fighter, enemy: Fighter) -> bool:
    """Whether it is a henchman who earns experience, and of the warband that denounced this enemy, if one did."""
    rouser = table.state.fighters.get(DENOUNCED_BY.get(enemy))
    if is_hero(warrior) or (rouser and rouser.side != warrior.side):
        return False
    return not has(table, warrior, "animal", "monster", "no-experience", "hired-sword")


def reminders(table: Table[Rules], warrior: Fighter, occasion: Occasion) -> list[str]:
    """Its rules that could matter now, and that the players must apply themselves."""
    described = table.rules.glossary.traits
    listed = described.keys() & map(keyword, table.rules.reminders.get(occasion, ()))
    borne = (source for source in table.rules.sources(warrior) if source.key in listed)
    return [f"{source.name}: {described[source.key].text}" for source in borne]


def idle_refusal(table: Table[Rules], warrior: Fighter, verb: str) -> str | None:
    """Why it can't do anything of its own accord, though it stands."""
    if warrior.has(IDLE) and IDLE in table.rules.glossary.conditions:
        return f"{warrior.name} is idle through stupidity, and can't {verb}."
    return f"{warrior.name} fell in this turn, and can't {verb}." if FELL.get(warrior) else None


def is_its_turn(table: Table[Rules], warrior: Fighter) -> bool:
    """What it did `this_turn` stays on record through the enemy's turn. Outside a battle it is always its turn."""
    return table.state.turn is None or table.state.turn.side == warrior.side


def is_charging(table: Table[Rules], warrior: Fighter) -> bool:
    return CHARGED.get(warrior) and is_its_turn(table, warrior)


def in_first_round(table: Table[Rules], warrior: Fighter) -> bool:
    return any(is_charging(table, each) for each in (warrior, *table.state.by_ids(warrior.engaged)))


def keeps_finer_limits(table: Table[Rules], warrior: Fighter) -> bool:
    """Whether overlong moves, hidden targets and the like are refused to it, and not just noted."""
    return table.rules.settings.finer_limits or LISTED.get(warrior)


def others_on_field(table: Table[Rules], warrior: Fighter) -> list[Fighter]:
    """Its enemies first."""
    present = (
        each for each in table.state.in_play() if each is not warrior and not table.state.has_withdrawn(each.side)
    )
    return sorted(present, key=lambda each: each.side == warrior.side)


def nobody() -> Fighter:
    """Stands in as the attacker where there is none."""
    return Fighter(id="", name="", side="")


def is_down(warrior: Fighter) -> bool:
    return warrior.has(KNOCKED_DOWN, STUNNED)


def posture(warrior: Fighter) -> str:
    return "stunned" if warrior.has(STUNNED) else "knocked down" if warrior.has(KNOCKED_DOWN) else "standing"


def down_refusal(warrior: Fighter, verb: str) -> str | None:
    return f"{warrior.name} is {posture(warrior)}, and can't {verb}." if is_down(warrior) else None


def enemy_refusal(table: Table[Rules], attacker: Fighter, target: Fighter) -> str | None:
    if target.side == attacker.side:
        return f"{target.name} is in {possessive(attacker.name)} own warband."
    return f"{target.name} has fled with {target.side}." if table.state.has_withdrawn(target.side) else None


def half_move(table: Table[Rules], warrior: Fighter) -> int:
    return (table.rules.stats(warrior).m + 1) // 2
