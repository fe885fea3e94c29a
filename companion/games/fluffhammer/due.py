"""What each unit may still do in this phase, and what it has done."""

from companion.engine.due import Due, may_act, may_do, opponents
from companion.engine.table import Table
from companion.games.fluffhammer import units
from companion.games.fluffhammer.schema import Rules
from companion.games.fluffhammer.shooting import Shooting
from companion.model.fighter import Fighter


def still_to_do(table: Table[Rules], shooting: Shooting) -> list[Due]:
    """Fights come last, the side's own before the enemy's, since a charge may add to them."""
    own = may_act(table)
    due = []
    for unit in own:
        if unit.engaged:
            continue
        if not (units.MOVED.get(unit) or unit.has(units.BRACED) or table.turn.refusal(unit, "move")):
            due.append(Due(unit, "move"))
        if not (units.RAN.get(unit) or table.turn.refusal(unit, "shoot")) and shooting.guns_left(table, unit):
            due.append(Due(unit, "shoot", warn=True))
        if may_do(table, unit, "charge") and not (units.charge_bans(table, unit) or units.FOUGHT.get(unit)):
            due.append(Due(unit, "charge"))
    turn = table.state.turn
    defenders = [unit for unit in table.state.in_play() if turn and unit.side != turn.side]
    fights = [
        Due(unit, "fight", foes[0], why=why, warn=True)
        for side, why in ((own, ""), (defenders, "strikes back"))
        for unit in side
        if (foes := opponents(table, unit)) and not (units.FOUGHT.get(unit) or table.turn.refusal(unit, "fight"))
    ]
    return due + fights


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
            words.append("fired" if fired >= unit.models else f"{fired} fired")
        if units.CHARGED.get(unit):
            words.append("charged")
    if units.FOUGHT.get(unit):
        words.append("fought")
    return words
