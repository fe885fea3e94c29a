"""`result=N`: an attack that the players rolled on the table, of which the app is told only the outcome."""

from typing import Any

from companion.asks import Number, Procedure, confirm
from companion.engine.attack import Attack, Order, Outcome, Plan
from companion.engine.attack_effects import Consequences
from companion.engine.command import named
from companion.engine.kinds import Kind, Scope, Whole
from companion.engine.syntax import split_list
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import count_of

AMOUNT = Whole(0, 9999)


class _Amounts(Kind):
    """One number for each target. The bare word has the screen ask for them."""

    hint = "N"
    stands_alone = True

    def read(self, raw: str, scope: Scope) -> list[int]:
        return [AMOUNT.read(part, scope) for part in split_list(raw)] if raw else []


RESULT = named("result", _Amounts(), "What got through, where the table rolled it all")


def resolve_by_result(
    attack: Attack[Any, Any],
    table: Table[Any],
    order: Order[Any],
    plan: Plan,
    amounts: list[int],
    consequences: Consequences,
) -> Procedure[Outcome]:
    targets = list({target.id: target for target in order.targets}.values())
    if amounts:
        harm = _shared_out(targets, amounts)
    else:
        harm = []
        for target in targets:
            prompt, hint = f"{attack.result_question} to {target.name}?", "Give it as result=N."
            amount = yield Number(prompt, AMOUNT.low, AMOUNT.high, None, hint=hint, most=plan.most or AMOUNT.high)
            harm.append((target, int(amount)))
    grazed = []
    for target, amount in harm:
        if not amount and consequences.marked_by_a_hit(target) and (yield from confirm(f"Was {target.name} hit?")):
            grazed.append(target)
    outcome = yield from attack.apply_result(table, order, plan, harm)
    struck = outcome.struck if outcome.struck is not None else [target for target, amount in harm if amount]
    outcome.struck = struck + [target for target in grazed if target not in struck]
    outcome.hits = len(outcome.struck)
    return outcome


def _shared_out(targets: list[Fighter], amounts: list[int]) -> list[tuple[Fighter, int]]:
    if amounts == [0]:
        return [(target, 0) for target in targets]
    if not targets:
        raise InputError("result= needs a target to take the harm: name one, or give result=0 and then use damage.")
    if len(amounts) != len(targets):
        given, wanted = count_of(len(amounts), "number"), count_of(len(targets), "target")
        raise InputError(f"result= has {given} for {wanted}: give one for each, in order, as in result=2,0.")
    return list(zip(targets, amounts, strict=True))
