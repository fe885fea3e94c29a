"""An attack from its test to its summary, in the order that the dice are rolled."""

from dataclasses import dataclass, field
from typing import Any

from companion.asks import Procedure, pick_by_key
from companion.engine.attack import Order, Outcome
from companion.engine.command import Result
from companion.engine.table import Table
from companion.games.wrath_and_glory import areas, dying, glory, stances
from companion.games.wrath_and_glory.ammo import run_empty
from companion.games.wrath_and_glory.complications import complicate, go_astray
from companion.games.wrath_and_glory.damage import AttackDamage, Struck
from companion.games.wrath_and_glory.harm import ON_FIRE, half_up, is_mob, suffer
from companion.games.wrath_and_glory.icons import IconRoll
from companion.games.wrath_and_glory.odds import expected_hits
from companion.games.wrath_and_glory.options import BlowOptions
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import rating
from companion.games.wrath_and_glory.spending import (
    Roller,
    can_shift_for_glory,
    follow_wrath_dice,
    note_denial,
    perils,
    perils_in_words,
    shift,
    shiftable,
)
from companion.model.fighter import Fighter
from companion.text import count_of, listing


@dataclass(eq=False, repr=False)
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
        order = self.order
        expected = expected_hits(order, self.plan)
        self._commit()
        if self.plan.missed:
            self.headline = "miss, out of range"
        else:
            yield from self._attack()
        return Outcome(
            self.hits, self._summary(), max(1, len(order.targets), self.hits), expected, self.extra, self.struck
        )

    def report(self, wounds: list[tuple[Fighter, int]]) -> Procedure[Outcome]:
        """The table has rolled it all. Only the Wrath die is still to be told."""
        table, attacker, options = self.table, self.order.attacker, self.order.options
        self._commit()
        if self.plan.reroll:
            glory.pay_point(table, attacker, "a re-roll")
        choices = {"enter": "2 to 5", "1": "a Complication", "6": "Ruin" if glory.is_threat(attacker) else "Glory"}
        face = "" if self.plan.missed else (yield from pick_by_key("What did the Wrath die show?", choices))
        yield from follow_wrath_dice(table, attacker, six=face == "6", one=face == "1")
        if face == "1" and self.plan.psychic:
            self.remarks.append(perils_in_words(0))
        elif face == "1" and not self.plan.bystanders:
            self.remarks.append((yield from complicate(table, self.order, self.plan)))
        self.struck = [target for target, amount in wounds if amount]
        if self.struck:
            glory.pay_glory(table, options.glory_damage + (options.glory_critical or 0), "damage")
        for target, amount in wounds:
            yield from suffer(table, target, amount, attack=True)
            if amount and self.plan.flamer and target.models:
                table.mark(target, ON_FIRE, "Flamer")
        removed = sum(amount for target, amount in wounds if is_mob(target))
        self.headline = _harm_in_words(sum(amount for _, amount in wounds) - removed, 0, removed) or "no harm"
        return Outcome(len(self.struck), self._summary(), 0, 0, struck=self.struck)

    def _summary(self) -> str:
        touched = self.table.state.by_ids(list(self.table.tallies))
        fates = [fate for fighter in touched if (fate := _fate(self.table.rules, fighter))]
        weapons = [each for each in self.order.weapons if each.state != "ready"]
        stopped = [f"{self.table.rules.weapon_name(each)} {each.state}" for each in weapons]
        return ", ".join(filter(None, [self.headline, *self.remarks, *fates, *stopped]))

    def _commit(self) -> None:
        """What the attack uses up, however it turns out."""
        table, attacker, plan, options = self.table, self.order.attacker, self.plan, self.order.options
        stances.AIMING.clear(attacker)
        if plan.deed in ("charge", "sprint"):
            stances.move(table, attacker)
        if options.brace:
            stances.brace(table, attacker)
        if isinstance(options, BlowOptions):
            self._close_in(options)
        for target in self.order.targets if options.reaction and table.in_battle else ():
            table.mark(target, stances.REACTED, "loses its next turn's Movement")
        if plan.empties:
            run_empty(table, attacker, self.order.weapon, plan.mode)
        if plan.weapon.single_use:
            table.set_ammo(attacker, attacker.ammo - table.rules.numbers.throw_ammo, "thrown")
        glory.pay_glory(table, 0 if plan.missed else options.glory, "dice")

    def _close_in(self, options: BlowOptions) -> None:
        table, attacker = self.table, self.order.attacker
        if options.reflexive:
            stances.FREE_BLOW.clear(attacker)
            return
        for target in self.order.targets:
            if target.in_play and attacker.in_play:
                table.engage(attacker, target)
        if options.all_out:
            table.mark(attacker, "all-out")

    def _attack(self) -> Procedure[None]:
        table, order, plan = self.table, self.order, self.plan
        roller = Roller(table, order.attacker, "to hit", plan.goal)
        rolled = yield from roller.roll(plan.pool, plan.reroll)
        if not (rolled.complicated and plan.bystanders):  # nobody would pay for a shot that has gone astray
            rolled = yield from roller.improve(rolled, max(plan.dns_for(order.targets)))
        yield from roller.finish(rolled)
        targets, complication = order.targets, ""
        if plan.psychic:
            self.extra["perils"] = bonus = perils(table, rolled)
            complication = "" if bonus is None else perils_in_words(bonus)
        elif rolled.complicated and plan.bystanders:
            targets = yield from self._astray()
        elif rolled.complicated:
            complication = yield from complicate(table, order, plan)

        passed = rolled.icons >= min(plan.dns_for(targets))
        damage = AttackDamage(
            table, order.attacker, plan, order.options, passed and rolled.critical and not plan.psychic
        )
        swept = passed and (yield from self._shift(targets, rolled, damage))
        if passed and plan.psychic:
            note_denial(table, min(plan.dns_for(targets)), damage.shifts)
        struck = yield from (self._blast(targets, passed) if plan.blast else self._aimed(targets, rolled, swept))
        self.struck = [hit.victim for hit in struck]
        if struck:
            damage.dodged = yield from areas.dodge(table, plan, self.struck)
            glory.pay_glory(table, order.options.glory_damage, "damage")
            for weapon_plan, hits in self._by_weapon(targets, struck):
                damage.plan = weapon_plan
                yield from damage.deal(hits)
            self._summarise(damage)
        self.remarks.append(complication)

    def _by_weapon(self, targets: list[Fighter], struck: list[Struck]) -> list[tuple[AttackPlan, list[Struck]]]:
        """Each weapon that has hit: its plan, and its hits."""
        plan = self.plan
        if plan.second is None:
            return [(plan, struck)]
        return [(plan if hit.victim is targets[0] else plan.second, [hit]) for hit in struck]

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

    def _aimed(self, targets: list[Fighter], rolled: IconRoll, swept: bool) -> Procedure[list[Struck]]:
        table, plan = self.table, self.plan
        struck = []
        for target in targets:
            spare = rolled.icons - plan.dn(target)
            if spare >= 0:
                struck.append(Struck(target, min(target.models, plan.members_struck(spare)) if is_mob(target) else 1))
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
            if swept:
                metres = rating(table.rules, self.order.attacker, "bs")
                table.log.note(f"A Shift sweeps the Flamer through an arc of {table.rules.distance(metres)}")
            others = yield from areas.in_line(table, plan, [self.order.attacker, *self.order.targets, *targets])
            struck += [Struck(other, min(1, other.models)) for other in others]
        return struck

    def _blast(self, targets: list[Fighter], passed: bool) -> Procedure[list[Struck]]:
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
            struck.append(Struck(victim, min(victim.models, members) if is_mob(victim) else 1))
        if passed and not strays:
            self.hits = max(1, sum(hit.members for hit in struck if is_mob(hit.victim)))
        self.headline = f"{landing}, {sum(hit.members for hit in struck) or 'nobody'} caught"
        return struck

    def _shift(self, targets: list[Fighter], rolled: IconRoll, damage: AttackDamage) -> Procedure[bool]:
        """Shares out the spare 6s: a Flamer's sweep, then Glory, then damage. Returns whether it sweeps."""
        table, plan, attacker, options = self.table, self.plan, self.order.attacker, self.order.options
        for_damage = bool(targets) and plan.may_shift(self.order, targets[0])
        for_glory = options.shift_glory or (plan.blast > 0 and can_shift_for_glory(table, attacker))
        if not (for_damage or plan.sweeps or (plan.blast and for_glory)):
            return False
        spare = yield from shiftable(rolled, min(plan.dns_for(targets)))
        swept = plan.sweeps and spare > 0
        left = spare - 1 if swept else spare
        use = ("Potency" if plan.psychic else "ED") if for_damage else ""
        asked = options.shift is None and (for_damage or plan.blast)
        wanted = options.shift_glory if asked else bool(options.shift_glory)
        kept, gave_glory = yield from shift(table, attacker, left, use, wanted)
        if for_damage:
            damage.shifts = kept if options.shift is None else min(kept, options.shift)
            damage.shifted = damage.shifts > 0 or swept or gave_glory
        return swept

    def _summarise(self, damage: AttackDamage) -> None:
        if damage.critical:
            self.remarks.append("Critical")
        harm = _harm_in_words(damage.wounds, damage.shock, damage.removed)
        hurt = any(self.table.tally(each).injuries for each in self.struck if each.id in self.table.tallies)
        self.remarks.append(harm or ("" if hurt else "no harm"))


def _harm_in_words(wounds: int, shock: int, removed: int) -> str:
    parts = {count_of(wounds, "Wound"): wounds, f"{shock} Shock": shock, f"{removed} removed": removed}
    return ", ".join(words for words, amount in parts.items() if amount)


def _fate(rules: Rules, fighter: Fighter) -> str:
    if fighter.fights_on:
        injuries = dying.INJURIES.get(fighter)
        so_far = f" ({injuries} of {dying.fatal_injuries(rules, fighter)} injuries)" if injuries else ""
        return f"{fighter.does('is')} Dying{so_far}"
    return f"{fighter.does('is')} {'dead' if fighter.dead else 'out'}" if fighter.out else ""
