"""Close combat, which is a house rule of ours."""

from dataclasses import dataclass

from companion.asks import Procedure
from companion.dice.distribution import binomial
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome, Plan
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.flesh_wound.checks import Check, edge_of
from companion.games.flesh_wound.harm import damage_per_hit, harm_summary, health_left, strike
from companion.games.flesh_wound.planning import CheckOptions, chosen_rates, rate_modes
from companion.games.flesh_wound.schema import Rules
from companion.text import count_of


@dataclass(kw_only=True)
class FightPlan(Plan):
    blows: int
    damage: int
    check: Check


class Melee(Attack[CheckOptions, FightPlan]):
    options = CheckOptions
    ranged = False

    def plan(self, table: Table[Rules], order: Order[CheckOptions]) -> FightPlan:
        rules, options = table.rules, order.options
        weapon = rules.weapon(order.weapon) if order.weapons else None
        skill = rules.stats(order.attacker).ws
        check = Check(rules.settings, skill + options.mod, edge_of(options.advantage, options.disadvantage))
        (blows,) = chosen_rates(table, order) or [1]
        return FightPlan(
            blows=blows,
            damage=weapon.damage if weapon else rules.settings.unarmed_damage,
            check=check,
            needs=f"{count_of(blows, 'check')} at {check.needs}",
            modifiers=[Modifier(0, f"WS {skill}"), *options.modifiers()],
        )

    def modes(self, table: Table[Rules], order: Order[CheckOptions]) -> list[Mode]:
        return rate_modes(table, order)

    def resolve(self, table: Table[Rules], order: Order[CheckOptions], plan: FightPlan) -> Procedure[Outcome]:
        table.engage(order.attacker, order.targets[0])
        checked = yield from plan.check.roll(plan.blows, "to hit", order.attacker)
        table.log.dice("To hit", checked.dice, f"{checked.passes} of {plan.blows} passed")
        damage = strike(table, order.targets[0], plan.damage, checked.passes)
        summary = ", ".join([harm_summary(checked.passes, damage), *table.losses()])
        return Outcome(checked.passes, summary, plan.blows, float(plan.blows * plan.check.chance))

    def odds(self, table: Table[Rules], order: Order[CheckOptions], plan: FightPlan) -> Odds:
        hits = binomial(plan.blows, plan.check.chance)
        each, left = damage_per_hit(table, order.targets[0], plan.damage), health_left(table, order.targets[0])
        damage = hits.map(lambda count: count * each)
        return Odds(hits.chance(bool), damage.chance(lambda dealt: dealt >= max(1, left)), damage)
