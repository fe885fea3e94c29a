"""What a game written in TOML remembers about fighters and weapons, and the names by which expressions read it."""

from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker

MOVED = Tracker("moved", False, "this_turn", "It has moved in this turn")
TURN_ENDED = Tracker("turn ended", False, "this_turn")

# These count one activation, or one phase, and only in a battle.
SHOTS = Tracker("has-shot", 0, "this_turn")
FIGHTS = Tracker("has-fought", 0, "this_turn")
ATTACKS = {"shoot": SHOTS, "fight": FIGHTS}
DEALT = Tracker("dealt", 0, "this_turn")
TAKEN = Tracker("taken", 0, "this_turn")
MODELS_LOST = Tracker("models-lost", 0, "this_turn")
FOE = Tracker("foe", "", "this_turn")  # the id of whoever it last fought, or was fought by
CHOSEN = Tracker("chosen", "", "this_turn")  # the options of its last attack, with spaces between
USED_BY = Tracker("used by", 0, "this_turn")  # how many models have used this weapon

HEATED = Tracker("heated", False, "this_turn")  # the weapon's cooldown began in this turn
FROM_MAGAZINE = Tracker("from magazine", 0, "this_battle")
USES = Tracker("uses", 0, "this_battle")

FIGHTER_NAMES = {
    "remaining": "The share that is left of its models or, for a single model, of its health: 0.5 is half",
    "has_turn": "A battle is under way, and it is the turn of its side",
    "moved": "It has moved in this turn",
    "has_shot": "How often it has shot in this activation or phase of a battle",
    "has_fought": "The same for close combat",
    "dealt": "The damage that it has dealt in this activation or phase of a battle",
    "taken": "The damage that it has taken in that time",
    "models_lost": "The models that it has lost to damage in that time",
}
WEAPON_NAMES = {
    "carriers": "How many models are attacking with it",
    "range": "Its longest range",
    "used": "Every model that carries it has used it in this activation or phase of a battle",
    **{state: f"Its state is {state}" for state in ("ready", "empty", "cooling", "jammed", "broken", "spent")},
}
SIDE_NAMES = {"size": "How many fighters the bearer's side has fielded", "out": "How many of them are out"}

_TALLIES: tuple[Tracker[Any], ...] = (SHOTS, FIGHTS, DEALT, TAKEN, MODELS_LOST, FOE, CHOSEN)


def count(table: Table[Any], tracker: Tracker[int], fighter: Fighter, amount: int) -> None:
    if table.in_battle:
        tracker.set(fighter, tracker.get(fighter) + amount)


def has_moved(table: Table[Any], fighter: Fighter) -> bool:
    """`MOVED` lasts until its next activation begins, so for one who has yet to go it is last round's."""
    turn = table.state.turn
    if turn and turn.stage in ("choosing", "acting") and fighter.went != turn.round and turn.active != fighter.id:
        return False
    return MOVED.get(fighter)


def _has_tallies(fighter: Fighter) -> bool:
    return any(tracker.key in fighter.this_turn for tracker in _TALLIES)


def clear_tallies(table: Table[Any]) -> None:
    for fighter in table.state.fighters.values():
        if _has_tallies(fighter):
            for tracker in _TALLIES:
                tracker.clear(fighter)
            for weapon in fighter.weapons:
                USED_BY.clear(weapon)
