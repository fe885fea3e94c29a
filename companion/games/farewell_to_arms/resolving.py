"""The dice of an attack, in the order in which they are rolled."""

from dataclasses import dataclass, field

from companion.asks import Procedure, roll_one
from companion.engine.attack import Outcome
from companion.engine.modifier import total
from companion.engine.table import Table
from companion.games.farewell_to_arms import harm, shock
from companion.games.farewell_to_arms.checks import D20, Check, Verdict, stat_test
from companion.games.farewell_to_arms.odds import chance_to_hit
from companion.games.farewell_to_arms.planning import FREE_ATTACK, WATCH_SHOT, AttackPlan, reminders
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import BURNING, FREE_ATTACKS, ON_WATCH, hp
from companion.games.farewell_to_arms.weapons import fumble
from companion.model.fighter import Fighter, WeaponState
from companion.model.log import Die, Mark
from companion.text import possessive

_MARKS: dict[Verdict, Mark] = {"critical": "great", "pass": "pass", "fail": "fail", "fumble": "fail"}
_ATTACK: dict[Verdict, str] = {"critical": "critical hit", "pass": "hit", "fail": "miss", "fumble": "fumble"}
_DEFENCE: dict[Verdict, str] = {"critical": "dodged", "pass": "dodged", "fail": "hit", "fumble": "fumbled defence"}


@dataclass
class Resolution:
    """One attack: `test`, then `follow_through`."""

    table: Table[Rules]
    attacker: Fighter
    carried: WeaponState | None
    plan: AttackPlan
    verdict: Verdict = "fail"  # of whoever rolls
    remarks: list[str] = field(default_factory=list)

    @property
    def hit(self) -> bool:
        return (self.verdict in ("critical", "pass")) != self.plan.defended

    @property
    def doubled(self) -> bool:
        """An attacker's natural 20, or a defender's natural 1."""
        return self.hit and self.verdict in ("critical", "fumble")

    @property
    def _result(self) -> str:
        return (_DEFENCE if self.plan.defended else _ATTACK)[self.verdict]

    def test(self) -> Procedure[None]:
        plan, check = self.plan, self.plan.check
        roller, purpose = (plan.targets[0], "defence") if plan.defended else (self.attacker, "to hit")
        fails = [face for face in range(1, D20 + 1) if check.verdict(face) in ("fail", "fumble")]
        face = yield from roll_one(D20, purpose, roller, needs=check.needs, fails=fails)
        self.verdict = check.verdict(face)
        reached = f"natural {face}" if face in (1, D20) else f"{face + check.bonus} against DR {check.dr}"
        die = Die(face, _MARKS[self.verdict])
        self.table.log.dice(f"{roller.name}, {purpose}", [die], f"{reached}, {self._result}")

    def follow_through(self, targets: list[Fighter]) -> Procedure[Outcome]:
        table, plan = self.table, self.plan
        standing = [fighter for fighter in (*targets, self.attacker) if not fighter.out]
        self._use_up_occasion()
        if self.hit:
            yield from self._land(targets)
        else:
            yield from self._miss(targets)
        for reminder in reminders(plan.weapon):
            table.log.note(f"Reminder: {reminder}")
        fallen = [f"{fighter.name} is out" for fighter in standing if fighter.out]
        summary = ", ".join([self._result, *self.remarks, *fallen])
        return Outcome(int(self.hit), summary, 1, float(chance_to_hit(plan)))

    def _use_up_occasion(self) -> None:
        if self.plan.deed == FREE_ATTACK:
            FREE_ATTACKS.set(self.attacker, FREE_ATTACKS.get(self.attacker) - 1)
        elif self.plan.deed == WATCH_SHOT:
            self.table.unmark(self.attacker, ON_WATCH, "its free shot is taken")

    def _miss(self, targets: list[Fighter]) -> Procedure[None]:
        table, first = self.table, targets[0]
        if self.verdict == "fumble":
            self.remarks.append((yield from fumble(table, self.attacker, self.carried, self.plan.weapon)))
        elif self.verdict == "critical":
            if table.in_battle:
                FREE_ATTACKS.set(first, FREE_ATTACKS.get(first) + 1)
            table.log.effect(f"{first.name} earns a free attack (natural 20 in defence)")
            self.remarks.append(f"free attack for {first.name}")
        for target in targets:
            self._heavy(target)

    def _land(self, targets: list[Fighter]) -> Procedure[None]:
        damage = yield from self._roll_damage()
        if blast := self.plan.weapon.rating("blast"):
            self.table.log.note(f"Blast ({blast}): {damage} damage to {', '.join(each.name for each in targets)}")
        dealt = []
        for target in targets:
            dealt.append((yield from self._strike(target, damage)))
        self.remarks.insert(0, f"{' + '.join(map(str, dealt))} damage")

    def _roll_damage(self) -> Procedure[int]:
        plan, dice = self.plan, self.plan.weapon.damage
        throws = []
        for _ in range(2 if self.verdict == "critical" else 1):
            throws.append((yield from dice.roll("damage", self.attacker)))
        damage = max(0, sum(thrown.total for thrown in throws) + total(plan.damage_modifiers))
        terms = [f"{dice} twice" if len(throws) > 1 else str(dice)]
        terms += [f"{modifier.amount:+d} {modifier.reason}" for modifier in plan.damage_modifiers]
        if self.verdict == "fumble":
            damage *= 2
            terms.append("doubled")
        faces = [die for thrown in throws for die in thrown.dice]
        self.table.log.dice(f"Damage ({', '.join(terms)})", faces, str(damage))
        return damage

    def _strike(self, target: Fighter, damage: int) -> Procedure[int]:
        table, weapon = self.table, self.plan.weapon
        dealt = yield from harm.past_armour(table, target, damage, self._impact(target))
        table.hurt(target, dealt)
        if self.doubled and target is self.plan.targets[0]:
            harm.wear_armour(table, target, "natural 1 in defence" if self.plan.defended else "natural 20")
        self._heavy(target)
        shock_before = target.shock
        if weapon.has("shock"):
            yield from self._shock(target)
        if rounds := weapon.rating("burn"):
            harm.set_alight(table, target, rounds, self.attacker)
        downed = dealt > 0 and hp(table, target) <= 0
        if downed:
            yield from harm.fall(table, target)
        if not target.out:
            news = {"gets up": downed, f"at SHOCK {target.shock}": target.shock != shock_before, BURNING: rounds > 0}
            if happened := [words for words, happens in news.items() if happens]:
                self.remarks.append(f"{target.name} {' and '.join(happened)}")
        return dealt

    def _impact(self, target: Fighter) -> int:
        """The tier that the target's armour counts as."""
        worn, impact = self.table.rules.stats(target).armour, self.plan.weapon.rating("impact")
        tier = max(0, worn - impact)
        if impact:
            effect = (
                f"{possessive(target.name)} armour {worn} counts as {tier}" if worn else f"{target.name} has no armour"
            )
            self.table.log.note(f"Impact ({impact}): {effect}")
        return tier

    def _heavy(self, target: Fighter) -> None:
        """It comes after the target's armour die, the last roll that cover or armour could change."""
        if not self.plan.weapon.has("heavy"):
            return
        table, stats = self.table, self.table.rules.stats(target)
        harm.set_cover(table, target, max(0, stats.cover - 1), "Heavy")
        if self.hit:
            harm.wear_armour(table, target, "Heavy")
        if not stats.cover and not (self.hit and stats.armour):
            table.log.note(f"Heavy: {target.name} has no cover{' or armour' if self.hit else ''} to lose")

    def _shock(self, target: Fighter) -> Procedure[None]:
        rules = self.table.rules
        check = Check("toughness", rules.stats(target).toughness, rules.settings.shock_dr)
        if not (yield from stat_test(self.table, target, check, "Shock test")):
            yield from shock.take(self.table, target, rules.settings.shock_die)
