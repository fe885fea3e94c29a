"""Glory and Ruin: how they are earned and spent."""

from companion.engine.table import Table
from companion.games.wrath_and_glory.icons import IconRoll
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter

GLORY, RUIN = "glory", "ruin"
NPC = "npc"


def glory_cap(table: Table[Rules]) -> int:
    fighters, numbers = table.state.fighters.values(), table.rules.numbers
    players = table.rules.settings.players or sum(each.fielded and NPC not in each.traits for each in fighters)
    return max(numbers.least_glory_cap, players + numbers.glory_over_players)


def reward_wrath(table: Table[Rules], fighter: Fighter, rolled: IconRoll) -> None:
    if not rolled.glorious:
        return
    name = RUIN if NPC in fighter.traits else GLORY
    held = table.state.pools.get(name, 0)
    if name == GLORY and held >= glory_cap(table):
        table.log.note(f"The Wrath die shows 6, but Glory is capped at {glory_cap(table)}")
    else:
        table.set_pool(name, held + 1, "6 on the Wrath die")
