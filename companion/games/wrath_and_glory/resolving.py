"""An attack from its test to its summary, in the order that the dice are rolled."""

from dataclasses import dataclass, field
from typing import Any

from companion.asks import Procedure, ask_number
from companion.engine.attack import Order, Outcome
from companion.engine.command import Result
from companion.engine.table import Table
from companion.games.wrath_and_glory import areas, stances
from companion.games.wrath_and_glory.ammo import run_empty
from companion.games.wrath_and_glory.complications import complicate, go_astray
from companion.games.wrath_and_glory.damage import Damage, Hit
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import Pool, reward_wrath, roll_test, spare_sixes
from companion.games.wrath_and_glory.odds import expected_hits
from companion.games.wrath_and_glory.planning import AttackPlan
from companion.games.wrath_and_glory.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.text import count_of, listing


@dataclass
class Resolution:
    table: Table[Rules]
    order: Order[Any]
    plan: AttackPlan
    hits: int = 0  # strays aside
    headline: str = "miss"
    effects: list[str] = field(default_factory=list)
    extra: Result = field(default_factory=dict)

    def run(self) -> Procedure[Outcome]:
        table, order = self.table, self.order
        expected = expected_hits(table.rules, order, self.plan)
        self._commit()
        if self.plan.missed:
            self.headline = "miss, out of range"
        else:
            yield from self._attack()
        summary = ", ".join(filter(None, [self.headline, *self.effects, *table.losses(order.weapons)]))
        return Outcome(self.hits, summary, max(1, len(order.targets), self.hits), expected, self.extra)

    def _commit(self) -> None:
        """What the attack uses up, however it turns out."""
        table, attacker, plan = self.table, self.order.attacker, self.plan
        stances.AIMING.clear(attacker)
        if self.order.options.brace:
            stances.brace(table, attacker)
        if plan.empties:
            run_empty(table, attacker, self.order.weapon, plan.mode)
        if plan.weapon.single_use:
            table.set_ammo(attacker, attacker.ammo - table.rules.numbers.throw_ammo, "thrown")

    def _attack(self) -> Procedure[None]:
        table, order, plan = self.table, self.order, self.plan
        pool = yield from roll_test(table, plan.pool, "to hit", order.attacker, plan.goal)
        table.log.dice("To hit", pool.dice(wrath=True), count_of(pool.icons, "Icon"))
        reward_wrath(table, order.attacker, pool)
        targets, complication = order.targets, ""
        if pool.complicated and plan.bystanders:
            targets = yield from self._astray()
        elif pool.complicated:
            complication = yield from complicate(table, order, plan)

        passed = pool.icons >= min(plan.dns_for(table.rules, targets))
        struck = yield from (self._blast(targets, passed) if plan.blast else self._aimed(targets, pool))
        if struck:
            damage = Damage(table, order.attacker, plan, passed and pool.glorious, order.options.determination)
            damage.dodged = yield from areas.dodge(table, plan, [hit.victim for hit in struck])
            yield from damage.deal(struck, (yield from self._shift(struck[0].victim, pool)))
            self._summarise(damage)
        self.effects.append(complication)

    def _astray(self) -> Procedure[list[Fighter]]:
        """The targets, with each that is in a melee swapped for someone else in it."""
        targets = []
        for target in self.order.targets:
            others = self.plan.bystanders.get(target.id)
            targets.append(
                (yield from go_astray(self.table, self.order.attacker, target, others)) if others else target
            )
        return list({target.id: target for target in targets}.values())

    def _is_named(self, fighter: Fighter) -> bool:
        return any(fighter is target for target in self.order.targets)

    def _aimed(self, targets: list[Fighter], pool: Pool) -> Procedure[list[Hit]]:
        table, plan = self.table, self.plan
        struck = []
        for target in targets:
            spare = pool.icons - plan.dn(table.rules, target)
            if spare >= 0:
                struck.append(Hit(target, min(target.models, plan.members_struck(spare)) if is_mob(target) else 1))
            verdict = "missed" if spare < 0 else f"hit, {spare} to spare" if spare else "hit"
            if spare >= 0 and is_mob(target):
                verdict += f": {count_of(struck[-1].members, 'member')} struck"
            if len(targets) > 1 or is_mob(target) or not self._is_named(target):
                table.log.note(f"{target.name}, DN {plan.dn(table.rules, target)}: {verdict}")
        self.hits = sum(hit.members for hit in struck if self._is_named(hit.victim))
        strays = [f"a stray hits {hit.victim.name}" for hit in struck if not self._is_named(hit.victim)]
        named = ["hit" if len(targets) == 1 else f"{self.hits} struck"] if self.hits else []
        self.headline = ", ".join([*named, *strays]) or "miss"
        if struck and plan.flamer:
            others = yield from areas.in_line(table, plan, [self.order.attacker, *self.order.targets, *targets])
            struck += [Hit(other, min(1, other.models)) for other in others]
        return struck

    def _blast(self, targets: list[Fighter], passed: bool) -> Procedure[list[Hit]]:
        table, plan = self.table, self.plan
        strays = [target.name for target in targets if not self._is_named(target)]
        if passed:
            metres, landing = 0, f"lands on {listing(strays) or 'target'}"
        else:
            metres, landing = yield from areas.scatter(table, self.order.attacker)
        self.extra["scatter"] = [metres]
        struck = []
        for victim in (yield from areas.under_blast(table, plan, landing, targets if passed else [])):
            members = plan.members_struck(0) if passed and self._is_named(victim) else half_up(plan.blast)
            struck.append(Hit(victim, min(victim.models, members) if is_mob(victim) else 1))
        if passed and not strays:
            self.hits = max(1, sum(hit.members for hit in struck if is_mob(hit.victim)))
        self.headline = f"{landing}, {sum(hit.members for hit in struck) or 'nobody'} caught"
        return struck

    def _shift(self, target: Fighter, pool: Pool) -> Procedure[int]:
        if not self.plan.may_shift(self.order, target):
            return 0
        spare = spare_sixes(pool.faces.count(SIDES), pool.icons - self.plan.dn(self.table.rules, target), pool.scores)
        wanted: int | None = self.order.options.shift
        if wanted is not None:
            return min(wanted, spare)
        prompt = f"The hit has {count_of(spare, 'spare 6')}. Shift how many, for +1 ED each?"
        return (yield from ask_number(prompt, 0, spare, spare))

    def _summarise(self, damage: Damage) -> None:
        harm = [
            count_of(damage.wounds, "Wound") if damage.wounds else "",
            f"{damage.shock} Shock" if damage.shock else "",
            f"{damage.removed} removed" if damage.removed else "",
        ]
        self.effects += ["Critical"] * damage.critical + (harm if any(harm) else ["no harm"])
