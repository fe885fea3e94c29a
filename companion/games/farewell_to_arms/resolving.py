"""The dice of an attack, in the order in which they are rolled."""

from dataclasses import dataclass, field

from companion.asks import Procedure
from companion.dice.amount import Amount, roll_amounts
from companion.dice.pool import Result, Wording, roll_checks
from companion.engine.attack import Outcome
from companion.engine.attack_effects import marks_on_faces
from companion.engine.conditions import inflict
from companion.engine.modifier import total
from companion.engine.table import Table
from companion.games.farewell_to_arms import harm, shock
from companion.games.farewell_to_arms.checks import Verdict, as_attackers, stat_test, verdict_of
from companion.games.farewell_to_arms.odds import chance_to_hit
from companion.games.farewell_to_arms.planning import FREE_ATTACK, WATCH_SHOT, AttackPlan, Victim, reminders
from companion.games.farewell_to_arms.protection import roll_armour
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import BURNING, FREE_ATTACKS, ON_WATCH, hp
from companion.games.farewell_to_arms.weapons import fumble
from companion.model.fighter import Fighter, WeaponState
from companion.text import possessive

_ATTACK: dict[Verdict, str] = {"doubled": "critical hit", "hit": "hit", "miss": "miss", "botched": "fumble"}
_DEFENCE: dict[Verdict, str] = {"doubled": "fumbled defence", "hit": "hit", "miss": "dodged", "botched": "dodged"}


@dataclass
class Resolution:
    """One attack: `test`, then `follow_through`."""

    table: Table[Rules]
    attacker: Fighter
    carried: WeaponState | None
    plan: AttackPlan
    result: Result = field(default=Result(0, False))  # as the attacker's, whoever rolled
    remarks: list[str] = field(default_factory=list)

    @property
    def hit(self) -> bool:
        return self.result.passed

    @property
    def _verdict(self) -> Verdict:
        return verdict_of(self.result)

    def test(self) -> Procedure[None]:
        plan = self.plan
        roller, purpose = (plan.first.fighter, "defence") if plan.defended else (self.attacker, "to hit")
        wording = Wording(purpose, label=f"{roller.name}, {purpose},")
        checks = yield from roll_checks(self.table.log, [plan.pool], wording, roller)
        self.result = as_attackers(checks.results[0], plan.defended)

    def follow_through(self, victims: list[Victim]) -> Procedure[Outcome]:
        table, plan = self.table, self.plan
        targets = [victim.fighter for victim in victims]
        standing = [fighter for fighter in (*targets, self.attacker) if not fighter.out]
        self._use_up_occasion()
        if self.hit:
            yield from self._land(victims)
        else:
            yield from self._miss(targets)
        for reminder in reminders(table.rules, plan.weapon):
            table.log.note(f"Reminder: {reminder}")
        fallen = [f"{fighter.name} is out" for fighter in standing if fighter.out]
        summary = ", ".join([(_DEFENCE if plan.defended else _ATTACK)[self._verdict], *self.remarks, *fallen])
        return Outcome(int(self.hit), summary, 1, float(chance_to_hit(plan)), struck=targets if self.hit else [])

    def _use_up_occasion(self) -> None:
        if self.plan.deed == FREE_ATTACK:
            FREE_ATTACKS.set(self.attacker, FREE_ATTACKS.get(self.attacker) - 1)
        elif self.plan.deed == WATCH_SHOT:
            self.table.unmark(self.attacker, ON_WATCH, "its free shot is taken")

    def _miss(self, targets: list[Fighter]) -> Procedure[None]:
        table, first = self.table, targets[0]
        if self._verdict == "botched" and self.plan.defended:
            if table.in_battle:
                FREE_ATTACKS.set(first, FREE_ATTACKS.get(first) + 1)
            table.log.effect(f"{first.name} earns a free attack (natural 20 in defence)")
            self.remarks.append(f"free attack for {first.name}")
        elif self._verdict == "botched":
            self.remarks.append((yield from fumble(table, self.attacker, self.carried, self.plan.weapon)))
        for target in targets:
            self._heavy(target)

    def _land(self, victims: list[Victim]) -> Procedure[None]:
        damages = yield from self._roll_damage(victims)
        if blast := self.plan.weapon.rating("blast"):
            names = ", ".join(victim.fighter.name for victim in victims)
            self.table.log.note(f"Blast ({blast}): {damages[0]} damage to {names}")
        dealt = []
        for victim, damage in zip(victims, damages, strict=True):
            if victim is not self.plan.first and victim.effects.shown:
                self.table.log.modifier(f"Against {victim.fighter.name}: {', '.join(map(str, victim.effects.shown))}")
            dealt.append((yield from self._strike(victim, damage)))
        self.remarks.insert(0, f"{' + '.join(map(str, dealt))} damage")

    def _roll_damage(self, victims: list[Victim]) -> Procedure[list[int]]:
        """One roll serves every victim, though an effect may make more or less of it for each."""
        plan, dice, doubled = self.plan, self.plan.weapon.damage, self._verdict == "doubled"
        throws = []
        for _ in range(2 if doubled and not plan.defended else 1):
            throws.append((yield from dice.roll("damage", self.attacker)))
        rolled = sum(thrown.total for thrown in throws) + total(plan.damage_modifiers)
        extras = list(dict.fromkeys(Amount(dice=victim.damage.dice) for victim in victims))
        sums = yield from roll_amounts(self.table.log, extras, "extra damage", "point", self.attacker)
        added = {extra.dice: amount for extra, amount in zip(extras, sums, strict=True)}
        damages = [victim.damage.result(rolled + added[victim.damage.dice]) for victim in victims]

        terms = [f"{dice} twice" if len(throws) > 1 else str(dice)]
        terms += [f"{modifier.amount:+d} {modifier.reason}" for modifier in plan.damage_modifiers]
        if plan.first.damage != Amount():
            terms.append("with effects")
        if doubled and plan.defended:
            damages = [2 * damage for damage in damages]
            terms.append("doubled")
        faces = [die for thrown in throws for die in thrown.dice]
        self.table.log.dice(f"Damage ({', '.join(terms)})", faces, str(damages[0]))
        return damages

    def _strike(self, victim: Victim, damage: int) -> Procedure[int]:
        table, target, protection = self.table, victim.fighter, victim.protection
        marks = marks_on_faces(victim.effects, self.plan.pool, [self.result.face])
        if protection.tier_rules:
            worn = table.rules.stats(target).armour
            counted = f"{possessive(target.name)} armour {worn} counts as {protection.tier}"
            bare = f"{target.name} has no armour"
            table.log.note(f"{protection.tier_rules}: {counted if worn or protection.tier else bare}")
        dealt = yield from roll_armour(table, target, damage, protection)
        table.hurt(target, dealt)
        if self._verdict == "doubled" and victim is self.plan.first:
            harm.wear_armour(table, target, "natural 1 in defence" if self.plan.defended else "natural 20")
        self._heavy(target)
        shock_before = target.shock
        if victim.shock_test and not (yield from stat_test(table, target, victim.shock_test, "Shock test")):
            yield from shock.take(table, target, table.rules.settings.shock_die)
        if rounds := self.plan.weapon.rating("burn"):
            harm.set_alight(table, target, rounds, self.attacker)
        downed = dealt > 0 and hp(table, target) <= 0
        if downed:
            yield from harm.fall(table, target, protection.downed)
        inflict(table, target, marks)
        if not target.out:
            news = {"gets up": downed, f"at SHOCK {target.shock}": target.shock != shock_before, BURNING: rounds > 0}
            if happened := [words for words, happens in news.items() if happens]:
                self.remarks.append(f"{target.name} {' and '.join(happened)}")
        return dealt

    def _heavy(self, target: Fighter) -> None:
        """It comes after the target's armour die, the last roll that cover or armour could change."""
        if not self.plan.weapon.has("heavy"):
            return
        table, stats = self.table, self.table.rules.own_stats(target)
        harm.set_cover(table, target, max(0, stats.cover - 1), "Heavy")
        if self.hit:
            harm.wear_armour(table, target, "Heavy")
        if not stats.cover and not (self.hit and stats.armour):
            table.log.note(f"Heavy: {target.name} has no cover{' or armour' if self.hit else ''} to lose")
