"""Firearms with their strays, blasts and templates."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from companion.asks import Procedure, Roll, clock_direction, pick_fighters, with_rolls
from companion.dice.pool import Checks, Wording, roll_checks
from companion.engine.attack import Attack, Blow, Mode, Odds, Order, Outcome, reported
from companion.engine.attack_effects import marks_on_faces
from companion.engine.conditions import inflict
from companion.engine.sequence import condition_given
from companion.engine.table import Table
from companion.games.flesh_wound.capacity import ask_if_dry, check_capacity
from companion.games.flesh_wound.checks import margin, stat_check, stat_pool
from companion.games.flesh_wound.harm import harm_of, harm_summary, strike
from companion.games.flesh_wound.planning import AnyShooting, ShotOptions, ShotPlan, plan_shot
from companion.games.flesh_wound.salvos import Salvo, odds_of, rate_modes
from companion.games.flesh_wound.schema import SIDES, Rules
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, possessive


class Shooting(Attack[ShotOptions, ShotPlan]):
    options = ShotOptions
    pairs_weapons = True
    many_targets = True  # for a blast weapon, one a shot

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
        return plan_shot(self, table, order)

    def facts(self, table: Table[Rules], order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
        return {"unseen": order.options.unseen, "line": order.options.line}

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return table.rules.weapon(weapon).type in ("blast", "template")

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        return rate_modes(table, order)

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        shot = _Firing(self, table, order, list(order.options.caught or []), order.options.los)
        for carried, salvo in zip(order.weapons, plan.salvos, strict=True):
            yield from shot.fire(carried, salvo)
        shot.give_conditions()
        aimed = [salvo for salvo in plan.salvos if salvo.weapon.type != "template"]
        # A template can't miss, so it is neither good nor bad luck.
        return Outcome(
            hits=shot.hits + shot.under_templates,
            summary=", ".join([shot.headline(), *dict.fromkeys(shot.remarks), *table.losses(order.weapons)]),
            attempts=sum(salvo.rate for salvo in aimed) + shot.under_templates,
            expected_hits=float(sum(salvo.expected_hits for salvo in aimed)) + shot.under_templates,
            extra=shot.extra,
            struck=[],  # marked above, each by the weapon that hit it
            harmed_by=shot.harmed_by,
        )

    def apply_result(
        self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        shot = _Firing(self, table, order, [], None)
        for target, amount in harm:
            table.hurt(target, amount)
            table.game.reassess(table, target)
        all_hit = sum(amount for _, amount in harm) == plan.most != 0
        for carried, salvo in zip(order.weapons, plan.salvos, strict=True):
            if salvo.weapon.type != "firearm" or not all_hit:
                yield from shot.ask_who_else_was_hit(carried, salvo)
            yield from ask_if_dry(table, order.attacker, carried, salvo.capacity)
        shot.give_conditions()
        outcome = reported(table, order, harm)
        # The players don't say which weapon of a pair did a target's damage.
        on_targets = [Blow(target, carried) for target, amount in harm if amount for carried in order.weapons]
        outcome.harmed_by = on_targets + shot.harmed_by
        outcome.summary = ", ".join([outcome.summary, *shot.remarks])
        return outcome

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Odds:
        return odds_of(table, plan.salvos)


@dataclass(eq=False, repr=False)
class _Firing:
    """One shot as it is resolved, weapon after weapon."""

    shooting: AnyShooting
    table: Table[Rules]
    order: Order[ShotOptions]
    groups: list[list[Fighter]]  # who was said to be caught, for the blasts and templates still to come
    in_sight: list[Fighter] | None
    strays: Counter[str] = field(default_factory=Counter)  # by id, how many each has been dealt
    hits: int = 0
    under_templates: int = 0
    struck: int = 0  # hits that fighters took, strays aside
    damage: int = 0
    landings: list[str] = field(default_factory=list)  # how its blasts and templates fell
    remarks: list[str] = field(default_factory=list)
    marks: list[tuple[Fighter, list[tuple[str, int, str]]]] = field(default_factory=list)  # given when it is over
    harmed_by: list[Blow] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    def headline(self) -> str:
        if not self.landings:
            return harm_summary(self.struck, self.damage)
        caught = f"{count_of(self.struck, 'hit')}, {self.damage} damage" if self.struck else "nobody is hit"
        return ", ".join([*self.landings, caught])

    def fire(self, carried: WeaponState, salvo: Salvo) -> Procedure[None]:
        if not salvo.rate:
            return
        table, shooter = self.table, self.order.attacker
        name = table.rules.weapon_name(carried)
        rolling = roll_checks(
            table.log,
            salvo.pools,
            Wording("to hit", label=f"{name},"),
            shooter,
            in_order=True,
            every_face=salvo.capacity is not None or salvo.weapon.type == "blast",
        )
        checks = yield from with_rolls(rolling, about=name)
        by_type = {"firearm": self._firearm, "blast": self._blast, "template": self._template}
        yield from by_type[salvo.weapon.type](salvo, checks)
        if salvo.capacity:
            check_capacity(table, shooter, carried, salvo.capacity, checks.faces)

    def ask_who_else_was_hit(self, carried: WeaponState, salvo: Salvo) -> Procedure[None]:
        """For a shot that was rolled on the table."""
        others = [each for each in self._bystanders() if self._can_affect(salvo, each)]
        how = "a stray from " if salvo.weapon.type == "firearm" else ""
        prompt = f"Who else was hit by {how}the {self.table.rules.weapon_name(carried)}?"
        for fighter in (yield from pick_fighters(prompt, others)):
            yield from self._strike(salvo, fighter, [])
            self.remarks.append(f"{fighter.name} is hit too")

    def give_conditions(self) -> None:
        for victim, marks in self.marks:
            inflict(self.table, victim, marks)

    def _bystanders(self) -> list[Fighter]:
        named = [self.order.attacker, *self.order.targets]
        return [each for each in self.table.state.in_play() if not any(each is other for other in named)]

    def _can_affect(self, salvo: Salvo, victim: Fighter) -> bool:
        effects = self.shooting.effects(self.table, self.order, victim, salvo.first.aim.effects.carried)
        marks = any(each.effect.mark for each in effects.at("hit"))
        return marks or harm_of(self.table.rules, effects, salvo.weapon.damage).most > 0

    def _strike(self, salvo: Salvo, victim: Fighter, faces: list[int], hits: int = 1, shot: int = 0) -> Procedure[int]:
        """`faces` is those of the passed checks behind these hits. Returns the damage dealt."""
        check = salvo.checks[shot] if salvo.checks else salvo.first
        effects, harm = check.aim.effects, check.harm
        if victim is not effects.target:
            effects = self.shooting.effects(self.table, self.order, victim, effects.carried)
            harm = harm_of(self.table.rules, effects, salvo.weapon.damage)
            if effects.shown:
                self.table.log.modifier(f"Against {victim.name}: {', '.join(map(str, effects.shown))}")
        marks = [condition_given(each) for each in effects.at("hit") if each.effect.mark]
        self.marks.append((victim, marks + marks_on_faces(effects, check.pool, faces)))
        dealt = yield from strike(self.table, self.order.attacker, victim, harm, hits)
        if dealt and victim is not self.order.attacker:
            self.harmed_by.append(Blow(victim, effects.carried))
        return dealt

    def _firearm(self, salvo: Salvo, checks: Checks) -> Procedure[None]:
        assert self.order.target
        self.hits += checks.passes
        self.struck += checks.passes
        if checks.passes:
            self.damage += yield from self._strike(salvo, self.order.target, _passing(checks), checks.passes)
        if misses := salvo.rate - checks.passes:
            yield from self._strays(salvo, misses)

    def _deal_strays(self, misses: int) -> Procedure[list[Fighter]]:
        """Who gets each: round and round from the lowest Luck."""
        table, shooter, target = self.table, self.order.attacker, self.order.target
        assert target
        others = self._bystanders()
        if self.in_sight is None:
            prompt = f"A miss strays. Who else is in {possessive(shooter.name)} sight?"
            self.in_sight = yield from pick_fighters(
                prompt, others, remember=(shooter, f"in sight past {target.id}"), dice_follow=True
            )
        seen = {fighter.id for fighter in self.in_sight}
        exposed = [each for each in others if each.id in seen]
        if not table.rules.settings.pairs_share_strays:
            self.strays.clear()
        luck = {each.id: table.rules.stats(each).luck for each in exposed}
        dealt = []
        for _ in range(misses if exposed else 0):
            fighter = min(exposed, key=lambda each: (self.strays[each.id], luck[each.id]))
            self.strays[fighter.id] += 1
            dealt.append(fighter)
        return dealt

    def _strays(self, salvo: Salvo, misses: int) -> Procedure[None]:
        table, carried = self.table, salvo.first.aim.effects.carried
        assert carried
        dealt = yield from self._deal_strays(misses)
        pools = [stat_pool(table, fighter, "luck", "stray") for fighter in dealt]
        rolls = [
            Roll(
                pool.dice_each,
                SIDES,
                "Luck against a stray",
                fighter,
                pool.wanted,
                fails=pool.failing,
                idle=not self._can_affect(salvo, fighter),
            )
            for fighter, pool in zip(dealt, pools, strict=True)
        ]
        name = table.rules.weapon_name(carried)
        for place, (fighter, pool) in enumerate(zip(dealt, pools, strict=True)):
            check = stat_check(table, fighter, "luck", "against a stray", pool)
            ahead = tuple(roll for roll in rolls[place + 1 :] if roll.count)
            if not (yield from with_rolls(check, about=name, ahead=ahead, idle=rolls[place].idle)):
                yield from self._strike(salvo, fighter, [])
                self.remarks.append(f"a stray hits {fighter.name}")

    def _blast(self, salvo: Salvo, checks: Checks) -> Procedure[None]:
        table = self.table
        size = table.rules.distance(table.rules.diameter(salvo.weapon))
        self.hits += checks.passes
        scatters = [each * table.rules.numbers.scatter_per_margin for each in map(margin, salvo.pools, checks.results)]
        self.extra["scatter"] = [*self.extra.get("scatter", []), *scatters]
        lone = "on target" if checks.passes else "scatters"
        self.landings.append(lone if salvo.rate == 1 else f"{checks.passes} of {salvo.rate} on target")
        for number, yards in enumerate(scatters, 1):
            landing = (yield from self._scatter(yards, checks)) if yards else "lands on target"
            which = "The shot" if salvo.rate == 1 else f"Shot {number}"
            target = salvo.checks[number - 1].aim.target
            if len(self.order.targets) > 1 or self.order.options.points:
                which += f", at {target.name if target else 'a point'},"
            table.log.note(f"{which} {landing}")
            prompt = f"{which} {landing}. Who is inside the {size} blast?"
            yield from self._catch(
                salvo,
                prompt,
                table.state.in_play(),
                None if yards else target,
                [] if yards else [checks.results[number - 1].face],
                number - 1,
            )

    def _scatter(self, yards: int, checks: Checks) -> Procedure[str]:
        distance = self.table.rules.distance(yards)
        if checks.faces.on_table:
            return f"scatters {distance}, the way its die points"
        return f"scatters {distance} {(yield from clock_direction())}"

    def _template(self, salvo: Salvo, checks: Checks) -> Procedure[None]:
        table, shooter = self.table, self.order.attacker
        added = checks.passes * table.rules.numbers.templates_per_pass
        count = salvo.rate + added
        self.landings.append(count_of(count, "template"))
        self.extra["templates"] = self.extra.get("templates", 0) + count
        laid = f"{count_of(count, 'template')} of {table.rules.distance(table.rules.numbers.template_length)}"
        table.log.note(f"{laid} (RoF {salvo.rate} + {added}), side by side from {possessive(shooter.name)} base")
        others = [fighter for fighter in table.state.in_play() if fighter is not shooter]
        caught = yield from self._catch(
            salvo, f"Lay {laid} side by side. Who is under any?", others, self.order.target, _passing(checks)
        )
        self.under_templates += caught

    def _catch(
        self, salvo: Salvo, prompt: str, among: list[Fighter], likely: Fighter | None, faces: list[int], shot: int = 0
    ) -> Procedure[int]:
        if self.groups:
            caught = self.groups.pop(0)
        else:
            # One who fell to an earlier shot of this attack is still where it lands.
            among = among if likely is None or likely.in_play else [likely, *among]
            caught = yield from pick_fighters(prompt, among, [likely] if likely else [])
        for fighter in caught:
            self.damage += yield from self._strike(salvo, fighter, faces, shot=shot)
        self.struck += len(caught)
        return len(caught)


def _passing(checks: Checks) -> list[int]:
    return [result.face for result in checks.results if result.passed]
