"""Rolling up a grvnt."""

from bisect import bisect_right

from companion.asks import Choice, Procedure, roll
from companion.engine import recruiting
from companion.engine.command import Param, command, named
from companion.engine.kinds import Name, Scope
from companion.engine.names import Listed, SideName
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.omens import roll_omens
from companion.games.farewell_to_arms.schema import ABILITIES, Rules
from companion.games.farewell_to_arms.status import NPC, is_npc
from companion.text import keyword

DICE_PER_STAT = 3


class GrvntProfile(Listed):
    """Any profile can be named, but those of enemies aren't offered."""

    def __init__(self) -> None:
        super().__init__("profile")

    def choices(self, scope: Scope) -> list[Choice]:
        profiles = scope.table.rules.profiles
        enemies = {quote(key) for key in profiles if NPC in map(keyword, profiles[key].get("traits", []))}
        return [choice for choice in super().choices(scope) if choice.key not in enemies]


@command(
    "grvnt",
    "Roll up a new grvnt",
    Param("name", Name(), "What is its name?"),
    named("side", SideName(or_new=True), "For which side?"),
    named("profile", GrvntProfile(), "With whose weapons and armour?", prompted=True, without="Unarmed"),
    family="Roster",
)
def grvnt(table: Table[Rules], name: str, side: str = "", profile: str = "") -> Procedure[None]:
    settings = table.rules.settings
    side = side or next((each.side for each in table.state.fighters.values() if not is_npc(each)), "Grvnts")
    heading = table.log.title(f"{name} joins {side}")
    fighter = recruiting.enlist(table, name, side, profile)
    needs = "three dice each for " + ", ".join(stat.capitalize() for stat in ABILITIES)
    faces = yield from roll(DICE_PER_STAT * len(ABILITIES), 6, "stats", fighter, needs=needs)
    steps = sorted(settings.stat_steps)
    for place, stat in enumerate(ABILITIES):
        own = faces[place * DICE_PER_STAT : (place + 1) * DICE_PER_STAT]
        fighter.stats[stat] = bisect_right(steps, sum(own)) - len(steps) // 2
        table.log.dice(stat.capitalize(), own, f"{sum(own)} gives {fighter.stats[stat]:+}")
    rolled = yield from roll_amount(table, settings.hp_die, "HP", fighter)
    fighter.stats["health"] = max(1, rolled + table.rules.own_stats(fighter).toughness)
    yield from roll_omens(table, fighter)
    stats = [f"{stat[:3].capitalize()} {fighter.stats[stat]:+}" for stat in ABILITIES]
    heading.outcome = ", ".join([*stats, f"{fighter.stats['health']} HP"])
