"""What each unit may still do in this phase, and what it has done."""

from companion.engine.due import Due, may_act, may_do, opponents
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.games.fluffhammer import units
from companion.games.fluffhammer.joining import unit_of, whole_unit
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter


def still_to_do(table: Table[Rules]) -> list[Due]:
    """Fights come last, the side's own before the enemy's, since a charge may add to them."""
    own = may_act(table)
    due = []
    for unit in own:
        if not (unit.engaged or unit_of(table.state, unit)):
            due += _orders(table, unit)
    turn = table.state.turn
    defenders = [unit for unit in table.state.in_play() if turn and unit.side != turn.side]
    fights = [
        Due(unit, "fight", foes[0], why=why, warn=True)
        for side, why in ((own, ""), (defenders, "strikes back"))
        for unit in side
        if table.rules.stats(unit).a
        if (foes := _open_to_attack(table, unit)) and not (units.FOUGHT.get(unit) or table.turn.refusal(unit, "fight"))
    ]
    return due + fights


def _orders(table: Table[Rules], unit: Fighter) -> list[Due]:
    """A unit moves and charges for its characters too, and they shoot straight after it, at its target."""
    due = []
    if not (units.MOVED.get(unit) or unit.has(units.BRACED) or table.turn.refusal(unit, "move")):
        due.append(Due(unit, "move"))
    target = table.state.fighters.get(unit.habits.get("target", "")) if units.FIRED.get(unit) else None
    for each in whole_unit(table.state, unit):
        if units.RAN.get(each) or table.turn.refusal(each, "shoot") or not units.guns_left(table, each):
            continue
        if each is unit:
            due.append(Due(unit, "shoot", words=_next_gun(table, unit), warn=True))
        else:
            due.append(
                Due(each, "shoot", target if target and target.in_play else None, why=f"with {unit.name}", warn=True)
            )
    if (
        table.rules.stats(unit).a
        and may_do(table, unit, "charge")
        and not (units.charge_bans(table, unit) or units.FOUGHT.get(unit))
    ):
        due.append(Due(unit, "charge"))
    return due


def _next_gun(table: Table[Rules], unit: Fighter) -> dict[str, str]:
    """Once a unit has begun to fire, its templates are offered last, since they seldom reach."""
    guns = [each for each in units.guns_left(table, unit) if not table.rules.weapon(each).template]
    return {"weapon": quote(guns[0].label)} if guns and units.FIRED.get(unit) else {}


def is_worth_offering(table: Table[Rules], fighter: Fighter, command: str) -> bool:
    if command not in ("run", "brace"):
        return True
    for each in whole_unit(table.state, fighter):
        if each.engaged or each.has(units.BRACED) or units.RAN.get(each) or units.FIRED.get(each):
            return False
    return command == "run" or not units.MOVED.get(fighter)


def _open_to_attack(table: Table[Rules], unit: Fighter) -> list[Fighter]:
    return [foe for foe in opponents(table, unit) if not unit_of(table.state, foe)]


def done(table: Table[Rules], unit: Fighter) -> list[str]:
    """What it did in its own turn is stale in the enemy's."""
    words = []
    if table.state.turn and table.state.turn.side == unit.side:
        fired = units.FIRED.get(unit)
        if units.MOVED.get(unit):
            words.append("moved")
        if units.RAN.get(unit):
            words.append("ran")
        if fired:
            words.append("fired" if units.firings_left(table.rules, unit) <= 0 else "some fired")
        if units.CHARGED.get(unit):
            words.append("charged")
    if units.FOUGHT.get(unit):
        words.append("fought")
    return words
