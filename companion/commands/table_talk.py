"""Commands that change nothing on the table: a note, a roll, and the state for scripts."""

from typing import Any

import msgspec

from companion.asks import Procedure
from companion.commands.suggestions import due_now
from companion.commands.warbands import warband_data
from companion.engine.command import Param, Result, command
from companion.engine.counters import counts_of
from companion.engine.due import Due
from companion.engine.kinds import Text
from companion.engine.table import Table
from companion.model.campaign import score_in_words
from companion.model.fighter import Fighter
from companion.rulebook.values import write_spelled
from companion.text import count_of
from companion.warbands.members import warbands

STATE_VERSION = 1


@command("note", "Write a line in the log", Param("text", Text(keeps_options=True), "Your note"), family="Table")
def note(table: Table[Any], text: str) -> None:
    wrapped = len(text) > 1 and text[0] == text[-1] == '"' and text.count('"') == 2
    table.log.title(f"Note: {text[1:-1] if wrapped else text}")


@command(
    "roll",
    "Roll any dice",
    Param("expression", Text("EXPR"), "Roll what? 2d6+1, d66, 2d6>=7, 10d6 4+, 10d6r1 4+"),
    family="Table",
)
def roll(table: Table[Any], expression: str) -> Procedure[Result]:
    from companion.dice.notation import FreeRoll

    dice = FreeRoll(expression)
    title = table.log.title(f"Roll {dice}")
    thrown = yield from dice.roll()
    if thrown.dice:
        table.log.dice(str(dice), thrown.dice)
    if doubt := dice.doubt():
        table.log.note(doubt)
    title.outcome = dice.outcome(thrown.total)
    if dice.goal:
        return {"total": thrown.total, "passed": dice.goal.met_by(thrown.total)}
    return {"total": thrown.total}


@command("show", "List the state of the table", family="Table", only_looks=True)
def show(table: Table[Any]) -> Result:
    state, turn = table.state, table.state.turn
    active = state.fighters.get(turn.active or "") if turn else None
    moment = [f"round {turn.round}", turn.side, turn.phase, active.name if active else None] if turn else ["no battle"]
    table.log.title(state.name, ", ".join(filter(None, moment)))
    if state.battles and state.battles[-1].points:
        table.log.note(f"Score: {score_in_words(state.scores())}")
    for fighter in state.fighters.values():
        table.log.note(_in_words(table, fighter))
    return {
        "version": STATE_VERSION,
        "turn": turn
        and {"round": turn.round, "side": turn.side, "phase": turn.phase, "active": active and active.name},
        "due": [_due_as_data(each) for each in due_now(table)],
        "pools": table.pools() | state.pools,
        "purses": {side: purse for side in state.sides_with_purses() if (purse := table.purse(side))},
        "warbands": {side: warband_data(table, side) for side in warbands(table)},
        "scores": state.scores(),
        "battles": len(state.battles),
        "aftermath": list(state.aftermath),
        "settings": msgspec.to_builtins(table.rules.settings, enc_hook=write_spelled),
        "fighters": {fighter.name: _as_data(table, fighter) for fighter in state.fighters.values()},
    }


def _in_words(table: Table[Any], fighter: Fighter) -> str:
    health = table.game.health(table, fighter)
    parts = [f"{health.left}/{count_of(health.full, health.noun) if health.noun else health.full}"]
    parts += [flag for flag in ("out", "dead", "benched") if getattr(fighter, flag)]
    parts += [condition.name for condition in fighter.conditions] + table.game.badges(table, fighter)
    parts += [f"{key} {count}" for key, count in counts_of(table.state, fighter).items()]
    parts += [f"{weapon.label} {weapon.state}" for weapon in fighter.weapons]
    return f"{fighter.name} ({fighter.side}): {', '.join(parts)}"


def _due_as_data(due: Due) -> Result:
    target = due.target.name if due.target else None
    return {
        "fighter": due.fighter.name,
        "command": due.command,
        "target": target,
        "words": dict(due.words),
        "why": due.why,
    }


def _as_data(table: Table[Any], fighter: Fighter) -> Result:
    return {
        "side": fighter.side,
        "damage": fighter.damage,
        "shock": fighter.shock,
        "models": fighter.models,
        "ammo": fighter.ammo,
        "out": fighter.out,
        "dead": fighter.dead,
        "benched": fighter.benched,
        "conditions": [condition.name for condition in fighter.conditions],
        "traits": list(fighter.traits),
        "kit": list(fighter.kit),
        "engaged": [other.name for other in table.state.by_ids(fighter.engaged)],
        "actions": table.turn.left(fighter),
        "stats": msgspec.to_builtins(table.rules.stats(fighter), enc_hook=write_spelled),
        "tracked": {tracker.key: tracker.get(fighter) for tracker in table.game.trackers}
        | counts_of(table.state, fighter),
        "weapons": {
            weapon.label: {"state": weapon.state, "wait": weapon.wait, "carriers": fighter.carrying(weapon)}
            for weapon in fighter.weapons
        },
    }


COMMANDS = (note, roll, show)
