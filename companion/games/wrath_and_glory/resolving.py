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
from companion.games.wrath_and_glory.glory import reward_wrath
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import IconRoll, roll_icons, spare_sixes
from companion.games.wrath_and_glory.odds import expected_hits
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.text import count_of, listing


@dataclass
class Resolution:
    table: Table[Rules]
    order: Order[Any]
    plan: AttackPlan
    hits: int = 0  # strays aside
    headline: str = "miss"
    remarks: list[str] = field(default_factory=list)
    extra: Result = field(default_factory=dict)
    struck: list[Fighter] = field(default_factory=list)

    def run(self) -> Procedure[Outcome]:
        table, order = self.table, self.order
        expected = expected_hits(order, self.plan)
        self._commit()
        if self.plan.missed:
            self.headline = "miss, out of range"
        else:
            yield from self._attack()
        summary = ", ".join(filter(None, [self.headline, *self.remarks, *table.losses(order.weapons)]))
        return Outcome(self.hits, summary, max(1, len(order.targets), self.hits), expected, self.extra, self.struck)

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
        rolled = yield from roll_icons(table.log, plan.pool, "to hit", order.attacker, plan.goal)
        table.log.dice("To hit", rolled.dice(), count_of(rolled.icons, "Icon"))
        reward_wrath(table, order.attacker, rolled)
        targets, complication = order.targets, ""
        if rolled.complicated and plan.bystanders:
            targets = yield from self._astray()
        elif rolled.complicated:
            complication = yield from complicate(table, order, plan)

        passed = rolled.icons >= min(plan.dns_for(targets))
        struck = yield from (self._blast(targets, passed) if plan.blast else self._aimed(targets, rolled))
        self.struck = [hit.victim for hit in struck]
        if struck:
            damage = Damage(table, order.attacker, plan, passed and rolled.critical, order.options.determination)
            damage.dodged = yield from areas.dodge(table, plan, self.struck)
            yield from damage.deal(struck, (yield from self._shift(struck[0].victim, rolled)))
            self._summarise(damage)
        self.remarks.append(complication)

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

    def _aimed(self, targets: list[Fighter], rolled: IconRoll) -> Procedure[list[Hit]]:
        table, plan = self.table, self.plan
        struck = []
        for target in targets:
            spare = rolled.icons - plan.dn(target)
            if spare >= 0:
                struck.append(Hit(target, min(target.models, plan.members_struck(spare)) if is_mob(target) else 1))
            verdict = "missed" if spare < 0 else f"hit, {spare} to spare" if spare else "hit"
            if spare >= 0 and is_mob(target):
                verdict += f": {count_of(struck[-1].members, 'member')} struck"
            if len(targets) > 1 or is_mob(target) or not self._is_named(target):
                table.log.note(f"{target.name}, DN {plan.dn(target)}: {verdict}")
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

    def _shift(self, target: Fighter, rolled: IconRoll) -> Procedure[int]:
        if not self.plan.may_shift(self.order, target):
            return 0
        spare = spare_sixes(rolled.faces.count(SIDES), rolled.icons - self.plan.dn(target), rolled.pool.scores)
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
        if damage.critical:
            self.remarks.append("Critical")
        self.remarks += harm if any(harm) else ["no harm"]
