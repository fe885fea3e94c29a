"""What becomes of warriors who went out."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.asks import Procedure, pick_one, roll_d66, with_rolls
from companion.engine.command import FIGHTER, Param, command
from companion.engine.effects import Effects
from companion.engine.kinds import OneOf
from companion.engine.table import Table
from companion.games.coreheim import losses
from companion.games.coreheim.campaign_schema import SeriousInjury
from companion.games.coreheim.experience import gain
from companion.games.coreheim.leaders import succeed_lost_leaders
from companion.games.coreheim.ranks import is_hired_sword, is_listed, is_monster, list_of, stepped
from companion.games.coreheim.schema import D12, SIDES, Rules
from companion.games.coreheim.warriors import INJURIES, MISSES, hate
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.rulebook.schema import D66, row_for
from companion.rulebook.values import RollRange
from companion.text import keyword, possessive
from companion.warbands import gear
from companion.warbands.members import is_hero, mounts
from companion.warbands.purse import earn
from companion.warbands.standings import record

PIT_FIGHT, IMMORTAL, SHACKLES = "pit-fight", "immortal", "shackles"

Stands = Callable[[SeriousInjury], bool]


def roll_injuries(table: Table[Rules], battle: Battle) -> Procedure[None]:
    """Henchmen first, then heroes. A mount rolls before its rider."""
    fallen = [each for each in sorted(table.state.by_ids(battle.fallen), key=is_hero) if not each.dead]
    for warrior in fallen:
        if warrior in losses.bearers_of(table, warrior.side, SHACKLES):
            gear.take(table, warrior, SHACKLES)
            table.log.effect(f"{warrior.name} went out, and loses its shackles")
    for warrior in fallen:
        for mount in mounts(table, warrior) if is_listed(table, warrior) else ():
            yield from _roll_for_mount(table, warrior, mount)
        yield from roll_injury(table, warrior, battle=battle)


def _roll_for_mount(table: Table[Rules], rider: Fighter, mount: str) -> Procedure[None]:
    row = yield from table.roll_on(table.rules.henchmen.injuries.values(), SIDES, "mount's injury", rider)
    if row.fate == "dead":
        gear.take(table, rider, mount)
        table.log.effect(f"{possessive(rider.name)} {gear.item_name(table, mount)} is dead")


def _rolls_d66(table: Table[Rules], warrior: Fighter) -> bool:
    return (is_hero(warrior) or is_monster(table, warrior)) and not is_hired_sword(table, warrior)


def _rows(table: Table[Rules], warrior: Fighter) -> list[SeriousInjury]:
    if _rolls_d66(table, warrior):
        return list(table.rules.heroes.injuries.values())
    own_list = list_of(table, warrior.side)
    if own_list and (fatal := own_list.hired_swords_die) and is_hired_sword(table, warrior):
        lives = [RollRange(1, fatal.low - 1), RollRange((fatal.high or SIDES) + 1, SIDES)]
        recoveries = (SeriousInjury(roll=span, text="recovers") for span in lives)
        return [SeriousInjury(roll=fatal, text="dead", fate="dead"), *recoveries]
    return list(table.rules.henchmen.injuries.values())


def roll_injury(
    table: Table[Rules],
    warrior: Fighter,
    stands: Stands = lambda row: True,
    *,
    battle: Battle | None = None,
    as_multiple: tuple[str, ...] = (),
) -> Procedure[None]:
    """Rolls until a row stands. `battle` is the one that it went out in; `as_multiple` has fates that don't apply."""
    rows, results = _rows(table, warrior), D66 if _rolls_d66(table, warrior) else D12
    bonus = Effects(table.rules, warrior).number("serious-injury", 0) if _rolls_d66(table, warrior) else 0
    if not any(stands(row_for(rows, _further_on(result, bonus))) for result in results):
        return
    while not stands(row := (yield from _roll_row(table, warrior, bonus))):
        table.log.note("Rolled again: that result can't follow the first")
    if row.fate in as_multiple:
        row = multiple_injuries(table, "instead")
    captor = _enemy_of(table, warrior, battle) if battle and is_listed(table, warrior) else ""
    if row.fate == "dead" and _rolls_d66(table, warrior) and is_listed(table, warrior):
        row, captor = _cheat_death(table, warrior, row, battle, captor)
    yield from suffer(table, warrior, row, captor)


def _further_on(result: int, steps: int) -> int:
    """On a d66, one step on from 16 is 21."""
    return D66[max(0, min(len(D66) - 1, D66.index(result) + steps))] if steps else result


def _roll_row(table: Table[Rules], warrior: Fighter, bonus: int) -> Procedure[SeriousInjury]:
    rows = _rows(table, warrior)
    if not bonus:
        return (yield from table.roll_on(rows, 66 if _rolls_d66(table, warrior) else SIDES, "serious injury", warrior))
    faces, rolled = yield from roll_d66("serious injury", warrior)
    result = _further_on(rolled, bonus)
    row = row_for(rows, result)
    table.log.dice(f"{warrior.name}, serious injury (d66{bonus:+d})", faces, f"{result}, row {row.roll}: {row.text}")
    return row


def _enemy_of(table: Table[Rules], warrior: Fighter, battle: Battle) -> str:
    """The side that put it out or, where the app didn't see that, the winner or the first other side."""
    attacker = table.state.fighters.get(battle.put_out_by.get(warrior.id, ""))
    sides = [attacker.side if attacker else None, battle.winner, *battle.sides]
    return next((side for side in sides if side and side != warrior.side), "")


def multiple_injuries(table: Table[Rules], why: str) -> SeriousInjury:
    """In a ruleset that has no such row, the warrior recovers."""
    rows = table.rules.heroes.injuries.values()
    row = next((each for each in rows if each.rolls), SeriousInjury(roll=RollRange(0, 0), text="recovers"))
    table.log.note(f"That counts as {row.text} ({why})")
    return row


def _cheat_death(
    table: Table[Rules], warrior: Fighter, row: SeriousInjury, battle: Battle | None, captor: str
) -> tuple[SeriousInjury, str]:
    """What a roll of dead comes to, and who then holds the warrior."""
    safe = table.rules.warband.safe_battles
    if is_hero(warrior) and record(table, warrior.side).played <= safe:
        return multiple_injuries(table, f"no hero dies in a warband's first {safe} battles"), captor
    enemies = [side for side in battle.sides if side != warrior.side] if battle and is_hero(warrior) else []
    for side in sorted(enemies, key=lambda side: side != captor):
        for bearer in losses.bearers_of(table, side, SHACKLES):
            if battle and bearer.id in battle.fielded:
                gear.take(table, bearer, SHACKLES)
                table.log.effect(f"{bearer.name} uses up its shackles, and takes {warrior.name} alive")
                return replace(row, fate="captured"), side
    return (multiple_injuries(table, "it is immortal") if IMMORTAL in warrior.traits else row), captor


def suffer(table: Table[Rules], warrior: Fighter, row: SeriousInjury, enemy: str = "") -> Procedure[None]:
    if row.fate == "lives" and "unscarred" in warrior.traits and is_listed(table, warrior):
        table.log.note(f"{warrior.name} recovers fully, as its kind does")
        return
    if row.worsens:
        table.set_stat(warrior, row.worsens, stepped(table, warrior, row.worsens, -1), "injury")
    if row.condition:
        of_whom = f"of {enemy}, bar its hired swords" if enemy and row.condition == "hatred" else ""
        losses.mark_for_good(table, warrior, keyword(row.condition), of_whom)
        if of_whom:
            hate(table, warrior, enemy)
    if row.eased_by and is_listed(table, warrior):
        key = next(key for key, each in table.rules.heroes.injuries.items() if each is row or each.text == row.text)
        INJURIES.set(warrior, f"{INJURIES.get(warrior)} {keyword(key)}".strip())
    miss_battles(table, warrior, row.misses)
    gain(table, [warrior], row.xp, row.text)
    match row.fate:
        case "dead":
            yield from losses.kill(table, warrior)
        case "captured":
            yield from losses.capture(table, warrior, enemy)
        case "robbed":
            yield from losses.rob(table, warrior)
        case "pit-fight":
            yield from _sold_to_the_pits(table, warrior)
    for number in range(1, row.rolls + 1):
        yield from with_rolls(roll_injury(table, warrior, _may_follow), about=f"{number} of {row.rolls}")


def _may_follow(row: SeriousInjury) -> bool:
    """Whether it can be one of multiple injuries."""
    return not row.rolls and row.fate in ("lives", "robbed")


def miss_battles(table: Table[Rules], warrior: Fighter, count: int) -> None:
    table.set_count(warrior, MISSES, "battles to miss", MISSES.get(warrior) + count)


def _sold_to_the_pits(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    if is_listed(table, warrior):
        table.log.note("It faces a Pit Fighter with a flail and gauntlet, and Initiative decides who charges")
    choices = [("later", "It will be fought later"), ("won", "Won"), ("lost", "Lost")]
    result = yield from pick_one(f"How does {possessive(warrior.name)} pit fight end?", choices, "later")
    if result == "later":
        losses.mark_for_good(table, warrior, PIT_FIGHT)
    else:
        yield from _leave_the_pit(table, warrior, result == "won")


def _leave_the_pit(table: Table[Rules], warrior: Fighter, won: bool) -> Procedure[None]:
    if won:
        earn(table, warrior.side, table.rules.warband.pit_gold, "pit fight")
        gain(table, [warrior], table.rules.warband.pit_xp, "pit fight")
    else:
        yield from losses.rob(table, warrior)
        yield from roll_injury(table, warrior, lambda row: row.fate != PIT_FIGHT)


@command(
    "pit",
    "Record how a pit fight ended",
    FIGHTER,
    Param("result", OneOf(("won", "lost"), "result"), "How did it end?"),
)
def pit(table: Table[Rules], fighter: Fighter, result: str) -> Procedure[None]:
    table.log.title(f"{fighter.name} fights in the pit", result)
    table.forbid(None if fighter.has(PIT_FIGHT) else f"{fighter.name} hasn't been sold to the pits.")
    table.unmark(fighter, PIT_FIGHT)
    yield from _leave_the_pit(table, fighter, result == "won")
    yield from succeed_lost_leaders(table, [fighter.side])
