"""What the game remembers about a fighter, and the plain questions that its rules ask of one."""

from companion.engine.table import Table
from companion.games.farewell_to_arms.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker

# Deeds
WATCH_SHOT = "watch-shot"
FREE_ATTACK = "free-attack"

ON_WATCH = "on-watch"
ACTS_LAST = "acts-last"
BURNING = "burning"
IN_GAS = "in-gas"
WEAK_LUNGS = "weak-lungs"
ILL_OMENED = "ill-omened"
LOCKED_GRIP = "locked-grip"
RETREATED = "retreated"
SURRENDERED = "surrendered"
LEADER = "leader"
NPC = "npc"
AIMS = ("hit", "damage")

AIM = Tracker("aim", "", "lasting", "What its next shot is aimed for: hit or damage")
IN_HAND = Tracker("in-hand", "", "lasting", "The key of the weapon in its hands; the first if left empty")
FREE_ATTACKS = Tracker("free-attacks", 0, "this_battle", "Attacks earned by a natural 20 in defence")
OMENS = Tracker("omens", 0, "lasting", "Its Omens, each of which buys a re-roll")
SEARCHED = Tracker("searched", False, "lasting", "Whether its body has been searched")


def is_npc(fighter: Fighter) -> bool:
    return NPC in fighter.traits


def is_fallen(fighter: Fighter) -> bool:
    return fighter.out or fighter.dead


def is_a_body(fighter: Fighter) -> bool:
    return is_fallen(fighter) and not fighter.has(RETREATED, SURRENDERED)


def living_grvnts(table: Table[Rules]) -> list[Fighter]:
    """Those on the bench too."""
    return [fighter for fighter in table.state.fighters.values() if not is_npc(fighter) and not is_fallen(fighter)]


def hp(table: Table[Rules], fighter: Fighter) -> int:
    """It can be below 0."""
    return table.rules.stats(fighter).health - fighter.damage


def aim_of(fighter: Fighter) -> str:
    aim = AIM.get(fighter).lower()
    return aim if aim in AIMS else ""


def in_hand(fighter: Fighter) -> WeaponState | None:
    return fighter.weapon(IN_HAND.get(fighter)) or next(iter(fighter.weapons), None)


def hands_full(rules: Rules, fighter: Fighter) -> bool:
    held = in_hand(fighter)
    return held is not None and rules.weapon(held).has("two-handed")


def in_watch_phase(table: Table[Rules]) -> bool:
    return table.state.turn is not None and table.state.turn.stage == "opening"
