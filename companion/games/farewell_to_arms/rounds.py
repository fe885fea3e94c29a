"""The course of a battle: the watch, initiative, each round's start, and what ends with it."""

from companion.asks import Procedure, confirm
from companion.engine.command import FIGHTER, Param, command, named
from companion.engine.kinds import Flag
from companion.engine.table import Table
from companion.games.farewell_to_arms import gas, harm, morale
from companion.games.farewell_to_arms.cover import CoverLevel
from companion.games.farewell_to_arms.schema import COVERS, Rules
from companion.games.farewell_to_arms.status import FREE_ATTACK, FREE_ATTACKS, ON_WATCH, WATCH_SHOT, is_npc
from companion.model.fighter import Fighter
from companion.text import listing, possessive


@command("watch", "Go On Watch, or stand down", FIGHTER, named("off", Flag(), "Stand down"))
def watch(table: Table[Rules], fighter: Fighter, off: bool = False) -> Procedure[None]:
    if off or (fighter.has(ON_WATCH) and (yield from confirm(f"{fighter.name} is On Watch. Stand down?"))):
        table.log.title(f"{fighter.name} stands down")
        table.unmark(fighter, ON_WATCH)
        return
    table.log.title(f"{fighter.name} goes On Watch")
    table.forbid(
        table.absence(fighter),
        f"Only a grvnt can go On Watch, and {fighter.name} is an enemy." if is_npc(fighter) else None,
        "A grvnt can go On Watch only outside combat." if table.in_battle or fighter.engaged else None,
    )
    table.mark(fighter, ON_WATCH, table.rules.glossary.reminder(ON_WATCH))


@command("cover", "Record a fighter's cover", FIGHTER, Param("level", CoverLevel(), "What cover is it in?"))
def cover(table: Table[Rules], fighter: Fighter, level: str) -> None:
    table.log.title(f"{fighter.name} is in {'no' if level == 'none' else level} cover")
    harm.set_cover(table, fighter, COVERS.index(level))


def watching_side(table: Table[Rules]) -> str | None:
    return next((fighter.side for fighter in table.state.in_play() if fighter.has(ON_WATCH)), None)


def watch_refusal(fighter: Fighter, deed: str) -> str | None:
    if deed in (FREE_ATTACK, "draw") or (fighter.has(ON_WATCH) and deed in (WATCH_SHOT, "activate")):
        return None
    if fighter.has(ON_WATCH):
        return "Being On Watch gives one ranged attack and nothing else: next rolls initiative."
    return f"Before initiative, only a grvnt On Watch acts, and only once. {fighter.name} must wait for next."


def initiative(table: Table[Rules], sides: list[str]) -> Procedure[str]:
    """The enemies are the side with the largest share of `npc`s or, among equals, the last on the roster."""

    def share_of_npcs(side: str) -> float:
        fighters = table.state.of_side(side)
        return sum(map(is_npc, fighters)) / max(1, len(fighters))

    ranked, rules = sorted(sides, key=share_of_npcs), table.rules
    grvnts, enemies = ranked[0], ranked[-1]
    roller = next(iter(table.state.in_play(grvnts)), None)
    row = yield from table.roll_on(rules.initiative.values(), rules.table_dice.initiative, "initiative", roller)
    return enemies if row.enemies_first else grvnts


def begin_round(table: Table[Rules]) -> Procedure[None]:
    if table.state.turn and table.state.turn.round > 1:
        morale.let_pass(table)
    for fighter in table.state.in_play():
        table.unmark(fighter, ON_WATCH, "the fight has begun")
        yield from round_passes(table, fighter)


def round_passes(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    yield from harm.burn(table, fighter)
    yield from gas.breathe(table, fighter)


def end_turn(table: Table[Rules], fighter: Fighter) -> None:
    if FREE_ATTACKS.get(fighter):
        table.log.effect(f"{possessive(fighter.name)} free attack lapses")
        FREE_ATTACKS.clear(fighter)


def end_battle(table: Table[Rules]) -> None:
    sheltered = []
    for fighter in table.state.fighters.values():
        if fighter.out and harm.is_slain(table, fighter):
            fighter.dead = True
        elif not fighter.dead:
            if fighter.fielded and table.rules.own_stats(fighter).cover:
                fighter.stats["cover"] = 0
                sheltered.append(fighter.name)
            for weapon in fighter.weapons:
                if weapon.state in ("broken", "jammed"):
                    table.set_weapon(fighter, weapon, "ready", "the battle is over")
    if sheltered:
        table.log.effect(f"No longer in cover: {listing(sheltered)}")
