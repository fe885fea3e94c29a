"""Works out any attack's pool, DN and damage, each with its reasons."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from companion.dice.amount import Amount
from companion.engine.attack import Order
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.sequence import condition_given
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory import dying
from companion.games.wrath_and_glory.glory import point_name
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import IconDice, dice_count, for_showing, modifier, rerolled_faces
from companion.games.wrath_and_glory.impact import Impact, work_out_impact
from companion.games.wrath_and_glory.options import (
    AttackOptions,
)
from companion.games.wrath_and_glory.plan import POINT, AttackPlan, Backlash, dns_in_words
from companion.games.wrath_and_glory.refusals import refuse_attack
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.skills import skill_dice, wounded
from companion.games.wrath_and_glory.stances import BRACED
from companion.games.wrath_and_glory.tables import Size
from companion.games.wrath_and_glory.vocabulary import SHIFTED
from companion.model.fighter import Fighter
from companion.text import listing, possessive

EffectsOn = Callable[[Fighter | None], Effects]


class Planner:
    """Each rule adds its modifiers at a point. `plan` then lays the effects over them."""

    def __init__(self, table: Table[Rules], order: Order[Any], weapon: Weapon, skill: str, effects_on: EffectsOn):
        if len({target.id for target in order.targets}) < len(order.targets):
            raise InputError("A Multi-Attack names each target once: take the repeat out.")
        self.table, self.rules, self.order, self.weapon = table, table.rules, order, weapon
        self.dice, source = skill_dice(table.rules, order.attacker, skill)
        self.remarks = [source]
        self.own: dict[str, list[Modifier]] = {"dn": wounded(table.rules, order.attacker)}
        self.bystanders: dict[str, list[Fighter]] = {}
        self.deeds: list[str] = []  # those besides the attack's own that it pays for
        self.more_wrath_dice = 0
        self._make_effects = effects_on
        self._effects: dict[str, Effects] = {}
        self._impacts: dict[tuple[str, bool], Impact] = {}
        self._shared_rules()

    def add(self, point: str, amount: int, reason: str, name: str = "") -> None:
        self.own.setdefault(point, []).extend(modifier(amount, reason, self.rules.points[point].unit, name))

    def remark(self, text: str) -> None:
        self.remarks.append(Modifier(0, text))

    def _shared_rules(self) -> None:
        attacker, rules = self.order.attacker, self.rules
        options: AttackOptions = self.order.options
        if is_mob(attacker):
            self.add("hit", half_up(attacker.models), f"Mob of {attacker.models}")
        self.add("hit", options.bonus, "bonus")
        self.add("hit", options.glory * rules.settings.glory_dice, "for Glory")
        self.add("dn", options.dn, "from the GM")
        self.add("dn", options.called, "Called Shot")
        self.add("ed", options.called, "Called Shot")
        self.add("ed", options.ed, "bonus")
        self.add("damage", options.glory_damage * rules.settings.glory_damage, "for Glory")
        self.add("resilience", options.through, "through cover")
        # In melee, the first step of poor light costs nothing.
        self.add("dn", options.dark if self.weapon.ranged else max(0, options.dark - 1), "poor light", "poor-light")
        if options.surprise:
            self.add("hit", rules.numbers.surprise_dice, "Surprise")
            self.add("ed", rules.numbers.surprise_ed, "Surprise")
        if options.reroll:
            self.remark(f"{point_name(attacker)} re-rolls the failures")
        if options.disarm:
            self.remark("to disarm: no damage")
        if self.weapon.has("heavy") and (options.brace or attacker.has(BRACED)):
            self.remark("braced")
        if options.brace and not attacker.has(BRACED):
            self.deeds.append("brace")

    def plan(self, deed: str, blast: int = 0, spray: int = 0) -> AttackPlan:
        """`spray` is what Spray takes off the Multi-Attack penalty."""
        order = self.order
        pool, backlash = self._pool(blast), self._backlash()
        aimed_at: list[Fighter | None] = [*order.targets] or [None]
        dns = {target.id if target else POINT: self._dn(target, blast, spray) for target in aimed_at}
        goal = dns_in_words(list(dns.values()))
        for target in aimed_at:
            self._impact_on(target, False)
            self._impact_on(target, True)
        shown = [each for effects in self._effects.values() for each in effects.shown]
        for bystander in (other for others in self.bystanders.values() for other in others):
            dns[bystander.id] = self._dn(bystander, blast, spray)
        takes: Counter[str] = Counter()
        for part in (deed, *self.deeds):
            takes.update(self.rules.turn.deeds[part].takes)
        damage_words = self._damage_in_words()
        plan = AttackPlan(
            needs=f"{dice_count(pool.size)}, {goal}",
            chain=f"{dice_count(pool.size)}, {goal}: {damage_words}",
            modifiers=for_showing([*self.remarks, *shown]),
            backlash=backlash,
            reroll=order.options.reroll,
            deed=deed,
            takes=dict(takes),
            weapon=self.weapon,
            pool=pool,
            dns=dns,
            goal=goal,
            damage_words=damage_words,
            impact_on=self._impact_on,
            blast=blast,
            bystanders=self.bystanders,
        )
        refuse_attack(self.table, order, plan, self._effects_on(order.target))
        return plan

    def _damage_in_words(self) -> str:
        target = self.order.target
        impact = self._impact_on(target, False)
        if self.weapon.mortal:
            return f"{self.weapon.mortal} Mortal Wounds"
        return f"{impact.damage}+{impact.ed.size} ED" + (
            f" against Res {impact.to_beat()}" if target else f", AP {impact.ap}"
        )

    def _backlash(self) -> Backlash:
        effects = self._effects_on(self.order.target)
        acting = effects.at("complication")
        for each in acting:
            if each.effect.mark:
                effects.note_effect(each, f"{each.effect.mark.replace('-', ' ')} on a Complication")
        conditions = [condition_given(each) for each in acting if each.effect.mark]
        why = listing(dict.fromkeys(each.source.name for each in acting if not each.effect.mark))
        return Backlash(effects.amount("complication", Amount()), conditions, why)

    def _effects_on(self, target: Fighter | None) -> Effects:
        key = target.id if target else POINT
        if key not in self._effects:
            self._effects[key] = self._make_effects(target)
        return self._effects[key]

    def _pool(self, blast: int) -> IconDice:
        """One test serves for all targets, so the first one's effects decide its dice."""
        effects, scores = self._effects_on(self.order.target), tuple(self.rules.numbers.icons)
        if self.order.target and not blast:
            name = self.rules.stats(self.order.target).size
            self.add("hit", self.rules.sizes.get(name, Size()).dice, f"{name} target", "size")
        size = effects.number("hit", self.dice, self.own.get("hit", ()))
        if size < 1:
            effects.note("the Wrath die is always rolled")
        size = max(1, size)
        wrath_dice = min(size, dying.wrath_dice(self.order.attacker) + self.more_wrath_dice)
        if wrath_dice > 1:
            effects.note(f"{wrath_dice} Wrath dice")
        return IconDice(size, scores, rerolled_faces(effects, "hit", scores), wrath_dice)

    def _dn(self, target: Fighter | None, blast: int, spray: int) -> int:
        effects = self._effects_on(target)
        if self.weapon.dn is not None:
            base = self.weapon.dn
            effects.note(f"its own DN {base}")
        elif blast or target is None:
            base = self.rules.numbers.blast_dn
            effects.note(f"Blast DN {base}")
        else:
            base = self._defence(effects, target)
        return max(0, effects.number("dn", base + self._multi_attack(effects, spray), self.own["dn"]))

    def _defence(self, effects: Effects, target: Fighter) -> int:
        numbers, options = self.rules.numbers, self.order.options
        stats = self.rules.stats(target)
        defence = stats.guard.defence
        owner = f"{possessive(target.name)} " if len(self.order.targets) > 1 else ""
        effects.note(f"{owner}Defence {defence}")
        own = modifier(self.rules.sizes.get(stats.size, Size()).defence, f"{stats.size} target", "DN", "size")
        if options.through:
            effects.note("no cover Defence")
        elif target in options.full_cover:
            own += modifier(numbers.full_cover_defence, "full cover", "DN", "cover")
        elif target in options.cover:
            own += modifier(numbers.cover_defence, "cover", "DN", "cover")
        return effects.number("defence", defence, own)

    def _multi_attack(self, effects: Effects, spray: int) -> int:
        count = len(self.order.targets)
        if count < 2:
            return 0
        penalty = self.rules.numbers.extra_target_dn * (count - 1)
        effects.note(*modifier(penalty, f"for {count} targets", "DN"))
        return max(0, effects.number("multi-attack", penalty, modifier(-min(penalty, spray), "Spray", "DN")))

    def _impact_on(self, victim: Fighter | None, shifted: bool) -> Impact:
        key = victim.id if victim else POINT, shifted
        if key not in self._impacts:
            effects = self._effects_on(victim)
            if shifted:
                effects = effects.tagged(frozenset({SHIFTED}))
            self._impacts[key] = work_out_impact(self.rules, effects, self.weapon, self.own)
        return self._impacts[key]
