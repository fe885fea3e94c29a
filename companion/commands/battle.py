"""Starting a battle, moving through its turns, finishing it, and the steps that follow."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from companion import limits
from companion.asks import Procedure, follow
from companion.commands.warband_words import ScenarioKey
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.game import AftermathStep
from companion.engine.kinds import NOBODY, Flag, ListOf, Name, OneOf, Scope, Whole
from companion.engine.names import Fighters, SideName
from companion.engine.syntax import unquote
from companion.engine.table import Table
from companion.errors import InputError, RuleRefusal
from companion.model.campaign import Battle, Campaign, Turn, score_in_words
from companion.model.fighter import Fighter
from companion.text import count_of, listing, possessive, title
from companion.verbs import side_does
from companion.warbands import away, battles
from companion.warbands.members import warbands
from companion.warbands.steps import DEALING, every_step, steps_after


def current_turn(table: Table[Any]) -> Turn:
    if table.state.turn is None:
        raise RuleRefusal("No battle is under way: start one first.", forceable=False)
    return table.state.turn


def current_battle(table: Table[Any]) -> Battle:
    state = table.state
    current_turn(table)
    if state.battle is None:
        state.battles.append(Battle(len(state.battles) + 1))
    return state.battles[-1]


@command(
    "start",
    "Start a battle",
    named("first", SideName(), "The side that goes first"),
    named("bench", Fighters(), "Who sits this battle out; everyone else takes the field"),
    named("sides", ListOf(SideName()), "The sides that play; the others are left as they are"),
    named("scenario", ScenarioKey(), "The scenario, or roll"),
    named("title", Name(), "A name for the battle"),
    named("rounds", Whole(0, limits.ROUNDS), "The round after which the screen offers to finish"),
    family="Battle",
)
def start(
    table: Table[Any],
    first: str | None = None,
    bench: list[Fighter] | None = None,
    sides: list[str] | None = None,
    scenario: str = "",
    title: str = "",
    rounds: int = 0,
) -> Procedure[None]:
    state = table.state
    if state.turn:
        raise RuleRefusal("A battle is under way: finish it first.", forceable=False)
    number = len(state.battles) + 1
    table.log.title(f"Battle {number} begins", title, routine=True)
    if state.aftermath:
        table.log.note(f"Skipped after the last battle: {listing(state.aftermath)}")
        state.aftermath = []
    _set_bench(state, bench, sides)
    yield from follow(table.game.begin_battle(table))
    for fighter in state.fighters.values():
        if not fighter.fielded:
            table.disengage(fighter)
    if absent := [side for side in sides or () if not state.in_play(side)]:
        raise InputError(f"Nobody in {absent[0]} can take the field: leave that side out of sides=.")
    sides = state.sides_in_play()
    if not sides:
        raise InputError("Nobody can take the field: add fighters, or bring some off the bench.")
    if first and first not in sides:
        raise InputError(f"{side_does(first, 'has')} nobody on the field: name {listing(sides, 'or')} to go first.")
    table.forbid(
        None if len(sides) > 1 else f"A battle needs two sides, and only {side_does(sides[0], 'has')} taken the field."
    )
    fielded = [fighter.id for fighter in state.in_play()]
    state.battles.append(
        Battle(number, title, date.today().isoformat(), list(sides), fielded=fielded, round_limit=rounds)
    )
    if rounds:
        table.log.note(f"It lasts {count_of(rounds, 'round')}")
    yield from battles.prepare(table, state.battles[-1], scenario)
    yield from table.turn.machine.start(sides, first)


def _set_bench(state: Campaign, bench: list[Fighter] | None, playing: list[str] | None) -> None:
    sitting = {fighter.id for fighter in bench or ()}
    for fighter in state.fighters.values():
        fighter.this_battle = {}
        if playing is not None and fighter.side not in playing:
            away.send_away(fighter)
        elif bench is not None:
            fighter.benched = fighter.id in sitting


@command("activate", "Begin a fighter's activation", FIGHTER, family="Battle")
def activate(table: Table[Any], fighter: Fighter) -> Procedure[None]:
    current_turn(table)
    table.log.title(fighter.does("activates"), routine=True)
    table.forbid(table.absence(fighter), table.turn.refusal(fighter, "activate"))
    yield from table.turn.machine.activate(fighter)


@command(
    "next",
    "End the activation, phase or turn",
    optional("phase", OneOf(lambda scope: scope.table.rules.turn.phases, "phase"), "Go on until which phase?"),
    family="Battle",
)
def next_step(table: Table[Any], phase: str | None = None) -> Procedure[None]:
    turn = current_turn(table)
    heading = table.log.title(_ending(table, turn), routine=True)
    this_round = turn.round
    may_pass = table.turn.machine.waiting(turn.side) if turn.stage == "choosing" and not table.turn.time_is_up else []
    yield from (table.turn.machine.advance_to(phase) if phase else table.turn.machine.advance())
    if passer := next((each for each in may_pass if each.went == this_round), None):
        heading.text = passer.does("passes")
    if table.turn.time_is_up:
        return
    if turn.stage == "choosing" and table.log.entries[-1] is heading:
        heading.outcome = f"{turn.side} to go"
    elif turn.stage == "choosing":
        table.log.turn(f"{turn.side} to go")


def _ending(table: Table[Any], turn: Turn) -> str:
    if table.turn.time_is_up:
        return "The battle goes on"
    if turn.stage == "acting":
        return f"{table.state.fighters[turn.active or ''].does('is')} done"
    if turn.stage == "choosing":
        return f"{side_does(turn.side, 'passes')} an activation"
    return f"End of {possessive(turn.side)} {title(turn.phase) + ' phase' if turn.phase else 'turn'}"


@command("tick", "Outside a battle, let a turn pass for one fighter", FIGHTER, family="Battle")
def tick(table: Table[Any], fighter: Fighter) -> Procedure[None]:
    table.log.title(f"A turn passes for {fighter.name}")
    table.forbid("In a battle the turn sees to this: use next." if table.in_battle else None)
    table.turn.start_conditions(fighter)
    table.end_conditions(fighter, "round")
    yield from follow(table.game.tick(table, fighter))
    table.turn.run_down_conditions(fighter)
    if not table.in_battle:
        fighter.this_turn = {}


def contenders(state: Campaign) -> dict[str, int]:
    """How many each side of the battle has standing. The highest score comes first, and then the most standing."""
    scores = state.scores()
    standing = {side: 0 if state.has_withdrawn(side) else len(state.in_play(side)) for side in scores}
    return {side: standing[side] for side in sorted(scores, key=lambda side: (-scores[side], -standing[side]))}


class _Winner(SideName):
    """A side, or `-` for a draw, which is read as no name."""

    def read(self, raw: str, scope: Scope) -> str:
        state, name = scope.table.state, unquote(raw)
        if raw == NOBODY and name not in state.sides():
            return ""
        # A side of this battle can win it even with nobody left on the roster.
        return name if name in state.scores() else super().read(raw, scope)


def _step_keys(scope: Scope) -> list[str]:
    """The steps of warbands on a list are left out until there is one, so that no shortened name turns ambiguous."""
    table = scope.table
    return [step.key for step in (every_step(table) if warbands(table) else steps_after(table, Battle(0)))]


@command(
    "finish",
    "End the battle, and take the steps that follow it",
    named("winner", _Winner(), "Who won, or - for a draw; the highest score if left out"),
    named("skip", ListOf(OneOf(_step_keys, "step")), "Steps to leave out"),
    named("take", ListOf(OneOf(_step_keys, "step")), "Optional steps to take as well"),
    named("stepwise", Flag(), "Leave the steps for step and skip, as the screen does"),
    family="Battle",
)
def finish(
    table: Table[Any],
    winner: str | None = None,
    skip: Sequence[str] = (),
    take: Sequence[str] = (),
    stepwise: bool = False,
) -> Procedure[Result]:
    state, turn, battle = table.state, current_turn(table), current_battle(table)
    if winner is None and battle.points:
        winner = state.leader()
    winner = winner or None
    battle.sides += [side for side in turn.sides if side not in battle.sides]
    if battle.points:
        battle.sides = list(state.scores())
    battle.rounds, battle.winner, battle.finished = turn.round, winner, True
    battle.fielded = [f.id for f in state.fighters.values() if f.id in battle.fielded or f.in_play]
    battle.fallen = [fighter.id for fighter in state.by_ids(battle.fielded) if fighter.out]
    result = f"won by {winner}" if winner else "a draw"
    table.log.title(f"Battle {battle.number} ends", f"{result} after {count_of(turn.round, 'round')}")
    if battle.points:
        table.log.note(f"Score: {score_in_words(battle.scores())}")
    state.turn = None
    battles.conclude(table, battle)
    for fighter in away.present(state):
        _clear_battle(fighter)
    yield from follow(table.game.end_battle(table))
    away.bring_home(state)

    steps = [step for step in steps_after(table, battle) if step.key not in skip]
    if stepwise or table.attended:
        state.aftermath = [step.key for step in steps]
    else:
        for step in steps:
            if step.key in take or not step.optional:
                table.log.turn(title(step.key))
                yield from follow(step.run(table, battle))
    return {"winner": winner}


def _clear_battle(fighter: Fighter) -> None:
    fighter.went, fighter.spent, fighter.did = 0, {}, []
    fighter.habits, fighter.engaged = {}, []
    fighter.conditions = [condition for condition in fighter.conditions if condition.lasting]
    for bearer in (fighter, *fighter.weapons):
        bearer.this_turn, bearer.this_battle = {}, {}


def _pending(table: Table[Any], key: str | None) -> AftermathStep:
    steps = {step.key: step for step in every_step(table)}
    waiting = [each for each in table.state.aftermath if each in steps]
    if not waiting or not table.state.battles:
        raise InputError("No step is waiting: they follow a battle's finish.")
    step = steps.get(key or "", steps[waiting[0]])
    table.state.aftermath = [each for each in waiting if each != step.key]
    return step


_WHICH_STEP = Param("which", OneOf(lambda scope: scope.table.state.aftermath, "waiting step"), required=False)


@command("step", "Take the next step after a battle", _WHICH_STEP, family="Battle")
def take_step(table: Table[Any], which: str | None = None) -> Procedure[None]:
    step = _pending(table, which)
    heading = table.log.title(f"After the battle: {step.key.replace('-', ' ')}")
    yield from follow(step.run(table, table.state.battles[-1]))
    if table.log.entries[-1] is heading:
        heading.outcome = "nothing to do"


@command("skip", "Skip the next step after a battle", _WHICH_STEP, family="Battle")
def skip_step(table: Table[Any], which: str | None = None) -> None:
    key = _pending(table, which).key
    # Its deals may have been made already, one by one or on the warband screen.
    table.log.title(f"After the battle: {key.replace('-', ' ')}", "done" if key in DEALING else "skipped")


COMMANDS = (start, activate, next_step, tick, finish, take_step, skip_step)
