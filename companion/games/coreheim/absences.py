"""Who must sit a battle out, and everyone's return after it."""

from companion.engine.table import Table
from companion.games.coreheim import losses
from companion.games.coreheim.injuries import IMMORTAL
from companion.games.coreheim.losses import CAPTURED
from companion.games.coreheim.ranks import is_listed
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import MISSES
from companion.model.tracker import Tracker
from companion.text import listing
from companion.warbands.away import present

# It was the rules that benched it, so it comes back by itself.
_SITTING_OUT = Tracker("sitting-out", False, "lasting")


def sit_out(table: Table[Rules]) -> None:
    """As a battle begins. Only a battle of its own warband counts as missed."""
    playing = table.state.sides_in_play()
    for warrior in table.state.fighters.values():
        if warrior.side in playing and not warrior.dead and (MISSES.get(warrior) or warrior.has(CAPTURED)):
            table.log.effect(f"{warrior.name} misses this battle ({CAPTURED if warrior.has(CAPTURED) else 'injured'})")
            MISSES.set(warrior, max(0, MISSES.get(warrior) - 1))
            _SITTING_OUT.set(warrior, not warrior.benched)
            warrior.benched = True


def rejoin(table: Table[Rules]) -> None:
    """As a battle ends: lost Wounds return, and so do those who sat it out."""
    mended = []
    for warrior in present(table.state):
        if _SITTING_OUT.get(warrior):
            _SITTING_OUT.clear(warrior)
            warrior.benched = False
            if warrior.has(CAPTURED) and IMMORTAL in warrior.traits and is_listed(table, warrior):
                losses.release(table, warrior, "an immortal is held for one battle at most")
        if not warrior.dead and (warrior.damage or warrior.out):
            warrior.damage, warrior.out = 0, False
            mended.append(warrior.name)
    if mended:
        table.log.effect(f"Lost Wounds return to {listing(mended)}")
