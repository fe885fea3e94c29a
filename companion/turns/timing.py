"""Whether a fighter may do something now, and what it has left to spend. Nothing here changes the turn."""

from collections.abc import Mapping

from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.rulebook.schema import Deed, TurnRules
from companion.text import count_of, listing, possessive, title

Actions = Mapping[str, int]


def out_of_turn(state: Campaign, fighter: Fighter, deed: Deed) -> str | None:
    """Why the turn order forbids this deed now, if it does."""
    turn = state.turn
    if turn is None or turn.stage == "opening":
        return None
    if fighter.side in turn.withdrawn:
        return f"{fighter.side} has left the battle."
    if turn.stage == "acting" and turn.active != fighter.id and not deed.any_side:
        return f"{state.fighters[turn.active or ''].does('is')} acting: end that activation first (next)."
    if turn.stage != "acting" and fighter.side != turn.side and not deed.any_side:
        return f"It is {possessive(turn.side)} turn, and {fighter.does('fights')} for {fighter.side}."
    if turn.stage == "choosing" and fighter.went >= turn.round and not deed.any_side:
        return f"{fighter.does('has')} already gone this round."
    if deed.phases and turn.phase not in deed.phases:
        allowed = listing(map(title, deed.phases), "or")
        return f"That belongs in the {allowed} phase, and this is {title(turn.phase or 'no phase')}: next moves on."
    return None


def later_phase(state: Campaign, rules: TurnRules, fighter: Fighter, deed: Deed) -> str | None:
    """The phase still to come in this side's turn that would allow the deed."""
    turn = state.turn
    if turn is None or turn.phase not in rules.phases or turn.phase in deed.phases:
        return None
    if fighter.side != turn.side and not deed.any_side:
        return None
    return next((phase for phase in rules.phases[rules.phases.index(turn.phase) :] if phase in deed.phases), None)


def left(fighter: Fighter, budget: Actions) -> dict[str, int]:
    return {kind: max(0, count - fighter.spent.get(kind, 0)) for kind, count in budget.items()}


def too_dear(fighter: Fighter, budget: Actions, takes: Actions) -> str | None:
    remaining = left(fighter, budget)
    for kind, count in takes.items():
        have = remaining.get(kind, 0)
        noun = "action" if kind == "action" else f"{title(kind)} action"
        if count and not have:
            return f"{fighter.does('has')} no {noun} left this turn."
        if have < count:
            return f"{fighter.does('has')} only {count_of(have, noun)} left, and this takes {count}."
    return None


def spend(fighter: Fighter, budget: Actions, takes: Actions) -> None:
    for kind, count in takes.items():
        if count:
            fighter.spent[kind] = min(budget.get(kind, 0), fighter.spent.get(kind, 0) + count)
