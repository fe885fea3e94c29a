"""A volley, from the dice to hit to the casualties, and its odds."""

from fractions import Fraction

from companion.asks import Procedure
from companion.dice.distribution import Distribution
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome, reported
from companion.engine.command import Result
from companion.engine.sequence_odds import Volley, harm_done, mean_past
from companion.engine.table import Table
from companion.games.fluffhammer import markers, units
from companion.games.fluffhammer.harm import Casualties, health_left, models_of
from companion.games.fluffhammer.joining import characters_in
from companion.games.fluffhammer.planning import ShotOptions, ShotPlan, plan_shot, shot_facts
from companion.games.fluffhammer.results import RESULT_QUESTION, take_result
from companion.games.fluffhammer.schema import Rules
from companion.games.fluffhammer.strikes import WeaponAttack, odds_of, roll_backfires, roll_harm, roll_hits
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, listing


class Shooting(Attack[ShotOptions, ShotPlan]):
    options = ShotOptions
    result_question = RESULT_QUESTION

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
        return plan_shot(table, order, self.effects(table, order, order.target, order.weapon))

    def facts(self, table: Table[Rules], order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
        return shot_facts(table, order)

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return table.rules.weapon(weapon).template or bool(table.rules.weapon(weapon).blast)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        return [Mode(mode.label, {"mode": mode.kind}) for mode in table.rules.weapon(order.weapon).fire_modes]

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        return sorted(super().usable(table, fighter), key=lambda weapon: not units.can_fire(table, fighter, weapon))

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        _record_fire(table, order, plan)
        if self.aims_at_points(table, order.weapon):
            outcome = yield from self._lay_markers(table, order, plan)
        else:
            outcome = yield from _volley(table, order, plan, self._strike(table, order, plan, order.targets[0]))
        self._note_what_follows(table, order.attacker, plan)
        return outcome

    def apply_result(
        self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        _record_fire(table, order, plan)
        outcome = reported(table, order, harm)
        for target, wounds in harm:
            outcome = yield from take_result(table, [self._strike(table, order, plan, target)], wounds)
        self._note_what_follows(table, order.attacker, plan)
        return outcome

    def spend(self, table: Table[Rules], attacker: Fighter, carried: WeaponState, why: str) -> None:
        if left := units.STILL_LOADED.get(carried):
            table.log.note(f"{why}: {count_of(left, 'model')} can still fire the {table.rules.weapon_name(carried)}")
        else:
            super().spend(table, attacker, carried, why)

    def _note_what_follows(self, table: Table[Rules], unit: Fighter, plan: ShotPlan) -> None:
        if plan.fire_mode.kind == "single":
            table.log.note(f"{unit.name} can't charge this turn (Single)")
        if table.in_battle and (waiting := units.firings_left(table.rules, unit)) > 0:
            guns = [table.rules.weapon_name(weapon) for weapon in units.guns_left(table, unit)]
            if guns and units.weapons_each(table.rules, unit) > 1:
                table.log.note(f"{unit.name} may also fire: {listing(guns)}")
            elif guns:
                table.log.note(f"{count_of(waiting, 'model')} yet to fire: {listing(guns)}")

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Odds:
        if plan.strike and not self.aims_at_points(table, order.weapon):
            return odds_of(table.rules, plan.strike.victim, [Volley.of(plan.shots, plan.strike.first)])
        each, caught = markers.chance_on_target(plan), order.options.caught
        hit = 1 - (1 - each) ** plan.shots
        target = order.target or next((unit for unit, _ in caught or []), None)
        if target is None:
            return Odds(hit, Fraction(0), Distribution.certain(0))
        under = plan.shots
        if caught is not None:
            under = sum(plan.shots if count is None else count for unit, count in caught if unit is target)
        if plan.weapon.template and not under:
            hit = Fraction(0)
        volley = Volley(markers.models_caught(plan.shots, under, each), self._strike(table, order, plan, target).first)
        damage, out = harm_done([volley], models_of(table.rules, target))
        return Odds(hit, out, damage)

    def _strike(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, unit: Fighter) -> WeaponAttack:
        on_characters = [self.effects(table, order, each, order.weapon) for each in characters_in(table.state, unit)]
        if plan.strike and plan.strike.victim is unit and not on_characters:
            return plan.strike
        return plan.strike_with(table.rules, self.effects(table, order, unit, order.weapon), on_characters)

    def _lay_markers(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        distances = []
        for number in range(1, plan.shots + 1) if plan.weapon.blast else ():
            label = f"Scatter die {number}," if plan.shots > 1 else "Scatter die"
            distances.append((yield from markers.scatter(table, order.attacker, plan, label)))
        strays = [distance for distance in distances if distance]
        caught = yield from markers.catch(table, order, plan, plan.shots - len(strays))

        casualties, hits = Casualties(table), sum(count for _, count in caught)
        for unit, count in caught:
            strike = self._strike(table, order, plan, unit)
            own = ", ".join(str(each) for each in strike.effects.shown if each not in plan.modifiers)
            table.log.note(f"{unit.name}: {count_of(count, 'model')} hit" + (f" ({own})" if own else ""))
            casualties.watch(unit)
            yield from roll_harm(table, strike, [strike.first] * count)
        summary = casualties.summary(hits)
        if strays and plan.shots == 1:
            summary += f", scatters {table.rules.distance(strays[0])}"
        elif strays:
            summary += f", {len(strays)} scattered"
        extra: Result = {"scatter": distances} if plan.weapon.blast else {"templates": plan.shots}
        # How many models stand under a marker isn't the dice's doing, so it is neither good nor bad luck.
        return Outcome(hits, summary, hits + len(strays), hits, extra, [unit for unit, count in caught if count])


def _record_fire(table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> None:
    if plan.one_use:
        loaded = units.loaded(order.weapon, units.carriers(table.rules, order.attacker, order.weapon))
        units.STILL_LOADED.set(order.weapon, max(0, loaded - plan.firing))
    if order.target and (distance := order.distance(0)) is not None:
        # Its characters shoot next, from the same place, so the screen needn't ask how far it is again.
        for character in characters_in(table.state, order.attacker):
            character.habits[f"distance {order.target.id}"] = f"{distance:g}"
    units.record_fire(table, order.attacker, order.weapon, plan.firing, plan.fire_mode.kind == "single")


def _volley(table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, strike: WeaponAttack) -> Procedure[Outcome]:
    casualties = Casualties(table)
    casualties.watch(strike.victim)
    hits, backfires = yield from roll_hits(table, strike, plan.shots)
    summary = casualties.summary(hits)
    before = health_left(table.rules, order.attacker)
    yield from roll_backfires(table, order.attacker, backfires)
    if lost := before - health_left(table.rules, order.attacker):
        summary += f", {count_of(lost, 'wound')} to {order.attacker.name}"
    expected = mean_past([Volley.of(plan.shots, strike.first)], "hit")
    return Outcome(hits, summary, plan.shots, float(expected))
