"""What a fighter carries from one action or turn to the next: Aim, Brace, debts of actions, and others' holds on it."""

from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Condition, Fighter
from companion.model.tracker import Tracker

AIMING = Tracker("aiming", False, "this_turn", "It has taken Aim for its next shot this turn")
FREE_BLOW = Tracker("free-blow-at", "", "this_battle")  # the id of one who has just left its melee
BRACED, FULL_DEFENCE, REACTED = "braced", "full-defence", "reacted"
PINNED, PRONE, MULTI_ACTION = "pinned", "prone", "multi-action"
FEAR, TERROR = "fear", "terror"


def brace(table: Table[Rules], fighter: Fighter) -> None:
    table.mark(fighter, BRACED, "ignores Heavy until it moves")


def move(table: Table[Rules], fighter: Fighter) -> None:
    table.unmark(fighter, BRACED, "it moved")
    if AIMING.get(fighter):
        AIMING.clear(fighter)
        table.log.effect(f"{fighter.name}: no longer aiming (it moved)")


def actions(table: Table[Rules], fighter: Fighter) -> dict[str, int]:
    budget = table.rules.turn.actions
    if forfeits_turn(table, fighter):
        return dict.fromkeys(budget, 0)
    if table.rules.whole_combat and (several := fighter.condition(MULTI_ACTION)):
        return budget | {kind: budget[kind] + several.level for kind in table.rules.turn.deeds["shoot"].takes}
    return budget


def forfeits_turn(table: Table[Rules], fighter: Fighter) -> bool:
    """Whether the turn that it has yet to begin is already spent on Full Defence."""
    return table.in_battle and fighter.has(FULL_DEFENCE) and not table.turn.is_acting(fighter)


def forfeit_refusal(table: Table[Rules], fighter: Fighter) -> str | None:
    if forfeits_turn(table, fighter):
        return f"{fighter.name} dodged, and Full Defence takes its next turn's actions."
    return None


def pay_debts(table: Table[Rules], fighter: Fighter) -> None:
    """As its turn begins."""
    turn = table.rules.turn
    debts = (
        (REACTED, turn.deeds["move"].takes, "the reaction took this turn's Movement"),
        (FULL_DEFENCE, turn.actions, "the dodge took this turn's actions"),
    )
    for condition, owed, why in debts:
        if fighter.has(condition) and condition in table.rules.glossary.built_in:
            table.unmark(fighter, condition, why)
            if table.in_battle:
                fighter.spent |= owed


def holder_of(condition: str) -> Tracker[str]:
    """The id of the fighter whose next turn ends this condition."""
    return Tracker(f"{condition}-by", "", "this_battle")


def hold(table: Table[Rules], holder: Fighter, victim: Fighter, condition: str, level: int) -> None:
    """Gives a condition until the holder's next turn. A higher level that the victim has already stays."""
    had = victim.condition(condition)
    if had and had.lasting:
        table.log.note(f"{victim.does('is')} already {had.label}")
        return
    level = max(level, had.level) if had else level
    table.mark(victim, condition, f"until {holder.name} next acts", level=level, ends="battle")
    holder_of(condition).set(victim, holder.id)


def release_holds(table: Table[Rules], holder: Fighter) -> None:
    for victim in table.state.fighters.values():
        for condition in list(victim.conditions):
            if holder_of(condition.name).get(victim) == holder.id:
                _release(table, victim, condition, f"{holder.does('acts')} again")


def release_lost_holds(table: Table[Rules], victim: Fighter) -> None:
    """A holder who has left the fight has no next turn."""
    for condition in list(victim.conditions):
        if key := holder_of(condition.name).get(victim):
            holder = table.state.fighters.get(key)
            if holder is None or ((holder.out or holder.dead) and not holder.in_play):
                _release(table, victim, condition, f"{holder.does('is')} out of the fight" if holder else "")


def _release(table: Table[Rules], victim: Fighter, condition: Condition, why: str) -> None:
    holder_of(condition.name).clear(victim)
    if condition.ends == "battle" and not condition.lasting:  # or else something has given it afresh
        table.unmark(victim, condition.name, why)
