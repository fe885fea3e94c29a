"""Climbing, jumping and falling, and other attacks that no weapon makes."""

from msgspec.structs import replace

from companion.asks import Procedure
from companion.engine.attack import Outcome
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.effects import Effects
from companion.engine.kinds import Distance, Whole
from companion.engine.names import Fighters
from companion.engine.table import Table
from companion.games.coreheim.d12 import d12, stat_test
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.resolving import log_and_resolve
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strikes import Strike, Wounding, plan_strike, toughness
from companion.games.coreheim.warriors import FELL, down_refusal, has, is_its_turn
from companion.model.fighter import Fighter
from companion.text import listing

_HEIGHT = Param("inches", Distance(), "How many inches?")


def _strike(table: Table[Rules], victim: Fighter, needs: int, ap: int = 0, *, fall: bool = False) -> Strike:
    # The victim's own player rolls, but none of the victim's skills helps the attack.
    roller = replace(victim, traits=[], kit=[], conditions=[])
    effects = Effects(table.rules, roller, victim, None, shared_facts(table, roller, victim))
    harm = Wounding(table.rules, effects, ap, criticals=not fall, saves=not fall)
    return plan_strike(effects, d12(needs), toughness(table.rules, victim), [harm])


def _safe_drop(table: Table[Rules], warrior: Fighter, inches: float) -> str | None:
    """Why a drop of this height can't hurt it, if it can't."""
    least = table.rules.falling.least
    if inches < least:
        return f"A drop of under {table.rules.distance(least)} does no harm"
    sparing = Effects(table.rules, warrior, facts={"height": inches}).at("fall")
    return next((f"{each.source.name}: {each.effect.refuse}" for each in sparing if each.effect.refuse), None)


def _fall(table: Table[Rules], warrior: Fighter, inches: float) -> Procedure[Outcome]:
    if reason := _safe_drop(table, warrior, inches):
        table.log.note(reason)
        return Outcome(0, "unharmed", 0, 0)
    if table.in_battle and is_its_turn(table, warrior):
        FELL.set(warrior, True)
        table.log.note(f"{warrior.name} can't move, charge, shoot or cast for the rest of this turn")
    strike = _strike(table, warrior, table.rules.falling.needs - int(inches), fall=True)
    outcome = yield from log_and_resolve(table, warrior, [strike])
    if not outcome.hits:
        outcome.summary = "unharmed"
    return outcome


@command("fall", "Fall from a height", FIGHTER, _HEIGHT)
def fall(table: Table[Rules], fighter: Fighter, inches: float) -> Procedure[Result]:
    title = table.log.title(f"{fighter.name} falls {table.rules.distance(inches)}")
    table.forbid(table.absence(fighter))
    outcome = yield from _fall(table, fighter, inches)
    title.outcome, title.tone = outcome.summary, "hit" if outcome.hits else "miss"
    return {"hits": outcome.hits}


@command("jump", "Jump down, with a test for each 2 inches", FIGHTER, _HEIGHT)
def jump(table: Table[Rules], fighter: Fighter, inches: float) -> Procedure[Result]:
    rules = table.rules
    title = table.log.title(f"{fighter.name} jumps down {rules.distance(inches)}")
    table.forbid(table.absence(fighter), down_refusal(fighter, "jump"))
    if reason := _safe_drop(table, fighter, inches):
        table.log.note(reason)
        title.outcome = "lands safely"
        return {"passed": True}
    passed = inches <= rules.falling.highest_jump
    if not passed:
        table.log.note(f"A jump of over {rules.distance(rules.falling.highest_jump)} is always a fall")
    for _ in range(int(inches // rules.falling.least)):
        if not passed:
            break
        passed = yield from stat_test(table, fighter, "i", "jump")
    if passed:
        title.outcome = "lands safely"
    else:
        title.outcome = f"falls: {(yield from _fall(table, fighter, inches)).summary}"
    return {"passed": passed}


@command("climb", "Test to climb", FIGHTER, optional("down", Distance(), "The inches, if it climbs down"))
def climb(table: Table[Rules], fighter: Fighter, down: float | None = None) -> Procedure[Result]:
    title = table.log.title(
        f"{fighter.name} climbs " + ("up" if down is None else f"down {table.rules.distance(down)}")
    )
    earthbound = has(table, fighter, "animal", "mounted")
    table.forbid(
        table.absence(fighter),
        down_refusal(fighter, "climb"),
        f"Animals and riders can't climb, and {fighter.name} is one." if earthbound else None,
    )
    passed = yield from stat_test(table, fighter, "i", "climb")
    if passed:
        title.outcome = "gets there"
    elif down is None:
        title.outcome = "its move stops"
    else:
        title.outcome = f"falls: {(yield from _fall(table, fighter, down)).summary}"
    return {"passed": passed}


@command(
    "hazard",
    "One attack on each of these warriors, from no weapon",
    Param("targets", Fighters(), "On whom?"),
    Param("needs", Whole(1, 99), "What does it need on a d12?"),
    named("ap", Whole(0, 20), "Its Armour Piercing"),
)
def hazard(table: Table[Rules], targets: list[Fighter], needs: int, ap: int = 0) -> Procedure[Result]:
    title = table.log.title(f"An attack on {listing(each.name for each in targets) or 'nobody'}")
    table.forbid(*map(table.absence, targets))
    if not targets:
        return {"hits": 0}
    outcome = yield from log_and_resolve(table, targets[0], [_strike(table, each, needs, ap) for each in targets])
    title.outcome, title.tone = outcome.summary, "hit" if outcome.hits else "miss"
    return {"hits": outcome.hits}
