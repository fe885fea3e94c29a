"""Close combat, which is a house rule of ours."""

from dataclasses import dataclass

from companion.asks import Procedure, with_rolls
from companion.dice.pool import Wording, roll_checks
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome, Plan
from companion.engine.attack_effects import marks_on_faces
from companion.engine.conditions import inflict
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.flesh_wound.harm import harm_summary, strike
from companion.games.flesh_wound.salvos import Aim, CheckOptions, Salvo, chosen_rates, odds_of, plan_salvo, rate_modes
from companion.games.flesh_wound.schema import Rules, Weapon


@dataclass(kw_only=True, eq=False, repr=False)
class FightPlan(Plan):
    blows: Salvo


class Melee(Attack[CheckOptions, FightPlan]):
    options = CheckOptions
    ranged = False

    def plan(self, table: Table[Rules], order: Order[CheckOptions]) -> FightPlan:
        rules, options = table.rules, order.options
        carried = order.weapon if order.weapons else None
        weapon = rules.weapon(carried) if carried else Weapon(type="melee", damage=rules.settings.unarmed_damage)
        effects = self.effects(table, order, order.target, carried)
        skill = rules.stats(order.attacker).ws
        (rate,) = chosen_rates(table, order) or [1]
        blows = plan_salvo(
            rules,
            weapon,
            [Aim(order.target, effects, options.modifiers())],
            rate=rate,
            skill=skill,
            advantage=options.advantage,
            disadvantage=options.disadvantage,
        )
        return FightPlan(
            blows=blows,
            needs=blows.needs,
            chain=blows.chain,
            most=blows.most_damage,
            modifiers=[Modifier(0, f"WS {skill}"), *effects.shown],
        )

    def modes(self, table: Table[Rules], order: Order[CheckOptions]) -> list[Mode]:
        return rate_modes(table, order)

    def resolve(self, table: Table[Rules], order: Order[CheckOptions], plan: FightPlan) -> Procedure[Outcome]:
        fighter, target, blows = order.attacker, order.targets[0], plan.blows
        table.engage(fighter, target)
        rolling = roll_checks(table.log, blows.pools, Wording("to hit", "hit"), fighter)
        checks = yield from with_rolls(rolling, about=table.rules.weapon_name(order.weapon) if order.weapons else "")
        marks = marks_on_faces(
            blows.first.aim.effects, blows.first.pool, [each.face for each in checks.results if each.passed]
        )
        damage = yield from strike(table, fighter, target, blows.first.harm, checks.passes)
        inflict(table, target, marks)
        summary = ", ".join([harm_summary(checks.passes, damage), *table.losses()])
        return Outcome(checks.passes, summary, blows.rate, float(blows.expected_hits))

    def odds(self, table: Table[Rules], order: Order[CheckOptions], plan: FightPlan) -> Odds:
        return odds_of(table, [plan.blows])
