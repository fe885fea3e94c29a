"""The dice of an attack, in the order in which they are rolled."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from companion.asks import Procedure, confirm, pick_one, with_rolls
from companion.dice.amount import Amount, roll_amounts
from companion.dice.pool import CheckResult, Pool, Reroll, Wording, roll_checks
from companion.engine.attack import Outcome
from companion.engine.attack_effects import marks_on_faces
from companion.engine.conditions import inflict
from companion.engine.modifier import total
from companion.engine.table import Table
from companion.games.farewell_to_arms import gear, harm, shock
from companion.games.farewell_to_arms.attack_rolls import Verdict, as_attackers, verdict_of
from companion.games.farewell_to_arms.checks import stat_test
from companion.games.farewell_to_arms.odds import chance_to_hit
from companion.games.farewell_to_arms.omens import spend_omen
from companion.games.farewell_to_arms.planning import AttackPlan, Victim, reminders
from companion.games.farewell_to_arms.protection import roll_armour
from companion.games.farewell_to_arms.schema import D20, FumbleRow, Rules
from companion.games.farewell_to_arms.status import BURNING, FREE_ATTACK, FREE_ATTACKS, ON_WATCH, WATCH_SHOT, hp
from companion.games.farewell_to_arms.weapons import fumble
from companion.model.fighter import Fighter, WeaponState
from companion.text import possessive

_RESULTS = {
    "doubled": CheckResult(D20, True),
    "hit": CheckResult(0, True),
    "miss": CheckResult(0, False),
    "botched": CheckResult(1, False),
}
_ATTACK: dict[Verdict, str] = {"doubled": "critical hit", "hit": "hit", "miss": "miss", "botched": "fumble"}
_DEFENCE: dict[Verdict, str] = {"doubled": "fumbled defence", "hit": "hit", "miss": "dodged", "botched": "dodged"}


@dataclass(eq=False, repr=False)
class Resolution:
    """One attack: `test` and then `follow_through` or, where the table rolled it all, `report`."""

    table: Table[Rules]
    attacker: Fighter
    carried: WeaponState | None
    plan: AttackPlan
    result: CheckResult = field(default=_RESULTS["miss"])  # as the attacker's, whoever rolled
    fumbled: FumbleRow | None = None  # where the players have said which
    reported: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def hit(self) -> bool:
        return self.result.passed

    @property
    def _verdict(self) -> Verdict:
        return verdict_of(self.result)

    @property
    def _weapon_name(self) -> str:
        return self.table.rules.weapon_name(self.carried) if self.carried else ""

    def test(self) -> Procedure[None]:
        plan = self.plan
        roller, purpose = (plan.first.fighter, "defence") if plan.defended else (self.attacker, "to hit")
        pool = replace(plan.pool, reroll=Reroll()) if plan.omen else plan.pool
        result = yield from self._roll_d20(pool, purpose, roller)
        if plan.omen and not result.passed and pool.dice_each:
            spend_omen(self.table, roller)
            result = yield from self._roll_d20(pool, f"{purpose} again", roller)
        self.result = as_attackers(result, plan.defended)

    def _roll_d20(self, pool: Pool, purpose: str, roller: Fighter) -> Procedure[CheckResult]:
        rolling = roll_checks(self.table.log, [pool], Wording(purpose, label=f"{roller.name}, {purpose},"), roller)
        checks = yield from with_rolls(rolling, about=self._weapon_name)
        return checks.results[0]

    def follow_through(self, victims: list[Victim]) -> Procedure[Outcome]:
        return self._conclude(victims, self._land(victims))

    def report(self, victims: list[Victim], dealt: list[int]) -> Procedure[Outcome]:
        """`dealt` is what got through to each victim."""
        self.reported = True
        yield from self._ask_for_the_d20(any(dealt))
        return (yield from self._conclude(victims, self._land_reported(victims, dealt)))

    def _ask_for_the_d20(self, harmed: bool) -> Procedure[None]:
        """Only what would change something is offered."""
        plan, fumbles = self.plan, self.table.rules.fumbles
        choices = {"hit": "A hit"} if harmed else {"miss": "A miss"}
        if not harmed and any(map(plan.weapon.has, ("heavy", "shock", "burn"))):
            choices["hit"] = "A hit that did no damage"
        if self.table.rules.own_stats(plan.first.fighter).armour:
            choices["doubled"] = "A natural 1 in defence" if plan.defended else "A natural 20"
        if not harmed and plan.defended:
            choices["botched"] = "A natural 20 in defence"
        elif not harmed:
            choices |= {f"fumble {key}": f"A natural 1: {row.text}" for key, row in fumbles.items()}
        answer = next(iter(choices))
        if len(choices) > 1:
            answer = yield from pick_one("What did the d20 show?", choices.items(), answer)
        self.fumbled = next((row for key, row in fumbles.items() if answer == f"fumble {key}"), None)
        self.result = _RESULTS["botched" if self.fumbled else answer]

    def _conclude(self, victims: list[Victim], landing: Procedure[list[int]]) -> Procedure[Outcome]:
        table, plan = self.table, self.plan
        targets = [victim.fighter for victim in victims]
        standing = [fighter for fighter in (*targets, self.attacker) if not fighter.out]
        self._use_up_occasion()
        if self.hit:
            dealt = yield from landing
            self.remarks.insert(0, f"{' + '.join(map(str, dealt))} damage")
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
            rows, sides = table.rules.fumbles.values(), table.rules.table_dice.fumbles
            row = self.fumbled or (yield from table.roll_on(rows, sides, "fumble", self.attacker))
            self.remarks.append((yield from fumble(table, self.attacker, self.carried, self.plan.weapon, row)))
        for target in targets:
            self._heavy(target)

    def _land(self, victims: list[Victim]) -> Procedure[list[int]]:
        damages = yield from self._roll_damage(victims)
        if blast := self.plan.weapon.rating("blast"):
            names = ", ".join(victim.fighter.name for victim in victims)
            self.table.log.note(f"Blast ({blast}): {damages[0]} damage to {names}")
        dealt = []
        for victim, damage in zip(victims, damages, strict=True):
            if victim is not self.plan.first and victim.effects.shown:
                self.table.log.modifier(f"Against {victim.fighter.name}: {', '.join(map(str, victim.effects.shown))}")
            through = yield from self._past_armour(victim, damage)
            dealt.append((yield from self._strike(victim, through)))
        return dealt

    def _land_reported(self, victims: list[Victim], dealt: list[int]) -> Procedure[list[int]]:
        taken = []
        for victim, amount in zip(victims, dealt, strict=True):
            taken.append((yield from self._strike(victim, amount)))
        return taken

    def _roll_damage(self, victims: list[Victim]) -> Procedure[list[int]]:
        """One roll serves every victim, though an effect may make more or less of it for each."""
        plan, dice, doubled = self.plan, self.plan.weapon.damage, self._verdict == "doubled"
        throws = []
        for _ in range(2 if doubled and not plan.defended else 1):
            throws.append((yield from with_rolls(dice.roll("damage", self.attacker), about=self._weapon_name)))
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

    def _past_armour(self, victim: Victim, damage: int) -> Procedure[int]:
        table, target, protection = self.table, victim.fighter, victim.protection
        if protection.tier_rules:
            worn = table.rules.stats(target).armour
            counted = f"{possessive(target.name)} armour {worn} counts as {protection.tier}"
            bare = f"{target.name} has no armour"
            table.log.note(f"{protection.tier_rules}: {counted if worn or protection.tier else bare}")
        return roll_armour(table, target, damage, protection)

    def _strike(self, victim: Victim, dealt: int) -> Procedure[int]:
        """All that follows from a hit, once it is known what got past armour."""
        table, target = self.table, victim.fighter
        marks = marks_on_faces(victim.effects, self.plan.pool, [self.result.face])
        if dealt and (item := (yield from self._what_breaks(victim, dealt))):
            gear.break_item(table, target, item, dealt)
            self.remarks.append(f"{possessive(target.name)} {item} breaks")
            dealt = 0
        table.hurt(target, dealt)
        if self._verdict == "doubled" and victim is self.plan.first:
            harm.wear_armour(table, target, "natural 1 in defence" if self.plan.defended else "natural 20")
        self._heavy(target)
        shock_before = target.shock
        if victim.shock_test:
            yield from with_rolls(self._shock(target, victim.shock_test), idle=harm.is_past_saving(table, target))
        if rounds := self.plan.weapon.rating("burn"):
            harm.set_alight(table, target, rounds, self.attacker)
        downed = dealt > 0 and hp(table, target) <= 0
        if downed:
            yield from harm.fall(table, target, victim.protection.downed)
        inflict(table, target, marks)
        if not target.out:
            news = {"gets up": downed, f"at SHOCK {target.shock}": target.shock != shock_before, BURNING: rounds > 0}
            if happened := [words for words, happens in news.items() if happens]:
                self.remarks.append(f"{target.name} {' and '.join(happened)}")
        return dealt

    def _what_breaks(self, victim: Victim, dealt: int) -> Procedure[str | None]:
        if self.plan.breaking and victim is self.plan.first:
            return self.plan.breaking
        return (yield from gear.ask_to_break(self.table.rules, victim.fighter, dealt, self.plan.weapon.ranged))

    def _shock(self, target: Fighter, test: Pool) -> Procedure[None]:
        table = self.table
        if not self.reported:
            failed = not (yield from stat_test(table, target, test, "Shock test"))
        elif harm.is_past_saving(table, target):
            return
        else:
            failed = yield from confirm(f"Did {target.name} fail its Shock test, of {test}?")
        if failed:
            yield from shock.take(table, target, table.rules.settings.shock_die)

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
