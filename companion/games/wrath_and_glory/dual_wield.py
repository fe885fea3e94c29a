"""A Multi-Attack with a weapon for each of its two targets: one test, and a damage roll for each weapon."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from companion.engine.attack import Order
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory.icons import dice_count
from companion.games.wrath_and_glory.options import can_dual_wield
from companion.games.wrath_and_glory.plan import AttackPlan, dns_in_words
from companion.games.wrath_and_glory.schema import Rules

DICE = ("die", "dice")  # the units of what changes a pool, which the first weapon alone decides


def plan_each_weapon(
    table: Table[Rules], order: Order[Any], plan_for: Callable[[Order[Any]], AttackPlan]
) -> AttackPlan:
    """The first weapon's plan. Where there are two, it has the second target's DN from the second weapon's."""
    if len(order.weapons) < 2:
        return plan_for(order)
    if len(order.targets) != 2:
        raise InputError("Two weapons take a target each: name two targets, or one weapon.")
    plan = plan_for(order)
    second = plan_for(replace(order, targets=order.targets[::-1], weapons=order.weapons[::-1]))
    for each in (plan, second):
        if each.blast or each.flamer or each.psychic or each.empties or each.weapon.single_use:
            raise InputError("A power, a Blast, a Flamer, a single-use weapon or a Salvo option takes one weapon.")
    if plan.missed != second.missed:
        raise InputError("One of the two weapons is past its long range: attack with the other alone.")
    if not can_dual_wield(table.rules, order.attacker):
        plan.refusals.append(f"{order.attacker.does('has')} no talent such as Dual Wield, and attacks with one weapon.")
    plan.refusals += second.refusals
    if not plan.missed:
        _take_in(order, plan, second)
    return plan


def _take_in(order: Order[Any], plan: AttackPlan, second: AttackPlan) -> None:
    target = order.targets[1]
    for fighter in (target, *second.bystanders.get(target.id, ())):
        plan.dns[fighter.id] = second.dn(fighter)
    plan.second = second
    plan.goal = dns_in_words(plan.dns_for(order.targets))
    plan.needs = f"{dice_count(plan.pool.size)}, {plan.goal}"
    plan.chain = f"{plan.needs}: {plan.damage_words}; {second.damage_words}"
    plan.modifiers += [each for each in second.modifiers if each not in plan.modifiers and each.unit not in DICE]
