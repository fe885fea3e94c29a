"""What is still to be done in each phase."""

from collections.abc import Iterator

from companion.engine.due import Due, may_act, may_do, opponents
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim import psychology, spellbook
from companion.games.coreheim.guns import ready_to_fire
from companion.games.coreheim.movement import EXTRA_MOVE, charge_refusal, move_refusal
from companion.games.coreheim.recovery import is_recovery
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strike_order import melees, strike_order
from companion.games.coreheim.warriors import MOVED, MOVED_UNMEASURED, is_down
from companion.model.fighter import Fighter


def due(table: Table[Rules]) -> list[Due]:
    turn = table.state.turn
    if turn is None or table.state.has_withdrawn(turn.side) or len(table.state.sides_in_play()) < 2:
        return []
    deeds = (each for warrior in may_act(table) for each in _deeds(table, warrior))
    return [*_tests(table, turn.phase), *deeds, *_blows(table, turn.side)]


def _tests(table: Table[Rules], phase: str | None) -> Iterator[Due]:
    """A fear test that is passed over at the charge comes up once more before the blows."""
    deeds = table.rules.turn.deeds
    fear_matters = any(not deeds[deed].phases or phase in deeds[deed].phases for deed in ("charge", "fight"))
    for warrior in table.state.in_play():
        if fear_matters and warrior.engaged and (enemies := psychology.feared(table, warrior)):
            yield Due(warrior, "fear", why=f"of {enemies[0].name}", warn=True, in_order=True, label="fear test")
        if psychology.PANIC_OWED.get(warrior) and not is_down(warrior):
            yield Due(warrior, "panic", warn=True, in_order=True, label="panic test")
    if is_recovery(table, phase):
        for warrior in may_act(table):
            if psychology.owes_stupidity_check(table, warrior):
                yield Due(warrior, "stupidity", warn=True, in_order=True, label="stupidity check")


def _deeds(table: Table[Rules], warrior: Fighter) -> Iterator[Due]:
    if is_down(warrior):
        return
    if (warrior.has(EXTRA_MOVE) or may_do(table, warrior, "charge")) and not charge_refusal(table, warrior):
        yield Due(warrior, "charge", why="by a spell" if warrior.has(EXTRA_MOVE) else "")
    has_moved = MOVED.get(warrior) or MOVED_UNMEASURED.get(warrior)
    if may_do(table, warrior, "move") and not (warrior.engaged or has_moved or move_refusal(table, warrior)):
        yield Due(warrior, "move")
    if may_do(table, warrior, "shoot"):
        if _can_cast(table, warrior):
            yield Due(warrior, "cast", warn=True)
        if guns := ready_to_fire(table, warrior):
            every_gun = [each for each in warrior.weapons if table.rules.weapon(each).ranged and each.state == "ready"]
            yield Due(warrior, "shoot", words={} if guns == every_gun else {"weapon": guns[0].label}, warn=True)


def _can_cast(table: Table[Rules], warrior: Fighter) -> bool:
    if not spellbook.castable(table, warrior):
        return False
    from companion.games.coreheim.casting import can_cast  # a warband without a caster starts sooner without it

    return can_cast(table, warrior)


def _blows(table: Table[Rules], side: str) -> Iterator[Due]:
    """Melee by melee, in strike order. A warrior fights in the turn of each warband that it is engaged with."""
    for melee in melees(table, side):
        if not any(may_do(table, warrior, "fight") for warrior in melee):
            continue
        for rank, warrior in strike_order(table, melee):
            foes = [each for each in opponents(table, warrior) if side in (warrior.side, each.side)]
            if foes and may_do(table, warrior, "fight") and _has_attacks(table, warrior):
                yield Due(warrior, "fight", min(foes, key=is_down), why=rank.why, warn=True, in_order=True)


def _has_attacks(table: Table[Rules], warrior: Fighter) -> bool:
    refused = any(each.effect.refuse for each in Effects(table.rules, warrior, facts={"melee": True}).at("attack"))
    return table.rules.stats(warrior).a > 0 and not refused
