"""What becomes of warriors who went out, and who must sit the next battle out."""

from collections.abc import Callable

from companion.asks import Procedure, pick_one
from companion.engine.command import FIGHTER, Param, command
from companion.engine.kinds import OneOf
from companion.engine.table import Table
from companion.games.coreheim.campaign_schema import SeriousInjury
from companion.games.coreheim.experience import gain
from companion.games.coreheim.schema import D12, SIDES, Rules
from companion.games.coreheim.treasury import GOLD, earn
from companion.games.coreheim.warriors import MISSES, is_hero, rank_of, stepped
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.rulebook.schema import D66, row_for
from companion.text import keyword, listing, possessive

CAPTURED, PIT_FIGHT = "captured", "pit-fight"
# It was the rules that benched it, so it comes back by itself.
_SITTING_OUT = Tracker("sitting-out", False, "lasting")


def roll_injuries(table: Table[Rules], battle: Battle) -> Procedure[None]:
    """Henchmen first, then heroes."""
    for warrior in sorted(table.state.by_ids(battle.fallen), key=is_hero):
        if not warrior.dead:
            yield from _roll(table, warrior, lambda row: True)


def _roll(table: Table[Rules], warrior: Fighter, stands: Callable[[SeriousInjury], bool]) -> Procedure[None]:
    """Rolls until a row stands."""
    rows = rank_of(table, warrior).injuries.values()
    sides, results = (66, D66) if is_hero(warrior) else (SIDES, tuple(D12))
    if not any(stands(row_for(rows, result)) for result in results):
        return
    while not stands(row := (yield from table.roll_on(rows, sides, "serious injury", warrior))):
        table.log.note("Rolled again: that result can't follow the first")
    yield from _apply(table, warrior, row)


def _apply(table: Table[Rules], warrior: Fighter, row: SeriousInjury) -> Procedure[None]:
    if row.worsens:
        table.set_stat(warrior, row.worsens, stepped(table, warrior, row.worsens, -1), "injury")
    if row.condition:
        _mark_for_good(table, warrior, keyword(row.condition))
    table.log.change(f"{warrior.name}: battles to miss", MISSES.get(warrior), MISSES.get(warrior) + row.misses)
    MISSES.set(warrior, MISSES.get(warrior) + row.misses)
    gain(table, warrior, row.xp, row.text)
    match row.fate:
        case "dead":
            warrior.dead, warrior.out, warrior.damage = True, True, table.rules.stats(warrior).health
            table.log.effect(f"{warrior.name} is dead")
        case "captured":
            _mark_for_good(table, warrior, CAPTURED)
        case "robbed":
            _rob(table, warrior)
        case "pit-fight":
            yield from _sold_to_the_pits(table, warrior)
    for _ in range(row.rolls):
        yield from _roll(table, warrior, lambda further: not further.rolls and further.fate in ("lives", "robbed"))


def _mark_for_good(table: Table[Rules], warrior: Fighter, condition: str) -> None:
    table.mark(warrior, condition, table.rules.glossary.reminder(condition), lasting=True)


def _rob(table: Table[Rules], warrior: Fighter) -> None:
    armour = ["armour"] if table.rules.stats(warrior).save else []
    lost = [*map(table.rules.weapon_name, warrior.weapons), *armour, *warrior.kit]
    table.log.effect(f"{warrior.name} loses {listing(lost)}" if lost else f"{warrior.name} has nothing to lose")
    warrior.weapons, warrior.kit, warrior.stats["save"] = [], [], 0


def _sold_to_the_pits(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    choices = [("later", "It will be fought later"), ("won", "Won"), ("lost", "Lost")]
    result = yield from pick_one(f"How does {possessive(warrior.name)} pit fight end?", choices, "later")
    if result == "later":
        _mark_for_good(table, warrior, PIT_FIGHT)
    else:
        yield from _leave_the_pit(table, warrior, result == "won")


def _leave_the_pit(table: Table[Rules], warrior: Fighter, won: bool) -> Procedure[None]:
    if won:
        earn(table, warrior.side, GOLD, table.rules.warband.pit_gold, "pit fight")
        gain(table, warrior, table.rules.warband.pit_xp, "pit fight")
    else:
        _rob(table, warrior)
        yield from _roll(table, warrior, lambda row: row.fate != PIT_FIGHT)


@command(
    "pit",
    "Record how a pit fight ended",
    FIGHTER,
    Param("result", OneOf(("won", "lost"), "result"), "How did it end?"),
    key="F",
)
def pit(table: Table[Rules], fighter: Fighter, result: str) -> Procedure[None]:
    table.log.title(f"{fighter.name} fights in the pit", result)
    table.forbid(None if fighter.has(PIT_FIGHT) else f"{fighter.name} hasn't been sold to the pits.")
    table.unmark(fighter, PIT_FIGHT)
    yield from _leave_the_pit(table, fighter, result == "won")
    if fighter.dead:
        table.disengage(fighter)


def sit_out(table: Table[Rules]) -> None:
    """As a battle begins."""
    for warrior in table.state.fighters.values():
        if not warrior.dead and (MISSES.get(warrior) or warrior.has(CAPTURED)):
            table.log.effect(f"{warrior.name} misses this battle ({CAPTURED if warrior.has(CAPTURED) else 'injured'})")
            MISSES.set(warrior, max(0, MISSES.get(warrior) - 1))
            _SITTING_OUT.set(warrior, not warrior.benched)
            warrior.benched = True


def rejoin(table: Table[Rules]) -> None:
    """As a battle ends: lost Wounds return, and so do those who sat it out."""
    mended = []
    for warrior in table.state.fighters.values():
        if _SITTING_OUT.get(warrior):
            _SITTING_OUT.clear(warrior)
            warrior.benched = False
        if not warrior.dead and (warrior.damage or warrior.out):
            warrior.damage, warrior.out = 0, False
            mended.append(warrior.name)
    if mended:
        table.log.effect(f"Lost Wounds return to {listing(mended)}")
