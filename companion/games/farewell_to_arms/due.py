"""What is still to be done: morale, free attacks, shots from the watch, and each fighter's one action."""

from companion.engine.due import Due, may_act, may_do, opponents
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.morale import morale_due
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import ACTS_LAST, FREE_ATTACKS, ON_WATCH, in_watch_phase
from companion.games.farewell_to_arms.weapons import can_fire, slow_change
from companion.model.fighter import Fighter


def due(table: Table[Rules]) -> list[Due]:
    listed = morale_due(table)
    for fighter in table.state.in_play():
        if FREE_ATTACKS.get(fighter):
            listed += _attacks(table, fighter, "a free attack")[:1]
    for fighter in sorted(may_act(table), key=lambda each: each.has(ACTS_LAST)):
        if not in_watch_phase(table):
            listed += _action(table, fighter)
        elif fighter.has(ON_WATCH):
            listed += [each for each in _attacks(table, fighter, "On Watch") if each.command == "shoot"]
    return listed


def _attacks(table: Table[Rules], fighter: Fighter, why: str = "") -> list[Due]:
    if shock.is_frozen(table.rules, fighter):
        return []
    if foes := opponents(table, fighter):
        return [Due(fighter, "fight", foes[0], why=why, warn=True)]
    armed = any(can_fire(table, fighter, each) and not slow_change(table, fighter, each) for each in fighter.weapons)
    return [Due(fighter, "shoot", why=why, warn=True)] if armed else []


def _action(table: Table[Rules], fighter: Fighter) -> list[Due]:
    listed = [each for each in _attacks(table, fighter) if may_do(table, fighter, each.command)]
    if any(weapon.state == "jammed" for weapon in fighter.weapons) and may_do(table, fighter, "clear"):
        listed.append(Due(fighter, "clear", why="a jam"))
    if listed or shock.is_frozen(table.rules, fighter):
        return listed
    loaded = [each for each in fighter.weapons if can_fire(table, fighter, each)]
    if loaded and may_do(table, fighter, "wield"):
        why = "it can't fire what it holds"
        if len(loaded) > 1:
            return [Due(fighter, "wield", why=why)]
        label = f"wield {table.rules.weapon_name(loaded[0])}"
        return [Due(fighter, "wield", words={"weapon": quote(loaded[0].label)}, why=why, label=label)]
    return [Due(fighter, "fight", why="nothing to fire")] if may_do(table, fighter, "fight") else []
