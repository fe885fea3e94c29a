"""A volley, from the dice to hit to the casualties, and its odds."""

from fractions import Fraction

from companion.asks import Procedure
from companion.dice.distribution import Distribution, binomial
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.command import Result
from companion.engine.table import Table
from companion.games.fluffhammer import markers, units
from companion.games.fluffhammer.harm import Toll, chance_of_wiping_out, strike
from companion.games.fluffhammer.planning import ShotOptions, ShotPlan, plan_shot
from companion.games.fluffhammer.rolls import chance_of, roll_pool
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, listing


class Shooting(Attack[ShotOptions, ShotPlan]):
    options = ShotOptions

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
        return plan_shot(table, order)

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return table.rules.weapon(weapon).template or bool(table.rules.weapon(weapon).blast)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        return [Mode(mode.label, {"mode": mode.kind}) for mode in table.rules.weapon(order.weapon).fire_modes]

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        return sorted(super().usable(table, fighter), key=lambda weapon: not _can_fire(table, fighter, weapon))

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        unit, single = order.attacker, plan.fire_mode.kind == "single"
        units.record_fire(table, unit, order.weapon, plan.firing, single)
        fire = _lay_markers if self.aims_at_points(table, order.weapon) else _volley
        outcome = yield from fire(table, order, plan)
        if single:
            table.log.note(f"{unit.name} can't charge this turn (Single)")
        if table.in_battle and (waiting := unit.models - units.FIRED.get(unit)) > 0:
            guns = [table.rules.weapon_name(w) for w in self.usable(table, unit) if _can_fire(table, unit, w)]
            if guns:
                table.log.note(f"{count_of(waiting, 'model')} yet to fire: {listing(guns)}")
        return outcome

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Odds:
        rules, caught = table.rules, order.options.caught
        laid = self.aims_at_points(table, order.weapon)
        each = markers.chance_on_target(rules, plan) if laid else chance_of(plan.to_hit)
        hit = 1 - (1 - each) ** plan.shots
        target = order.target or next((unit for unit, _ in caught or []), None)
        if target is None:
            return Odds(hit, Fraction(0), Distribution.certain(0))
        impact = plan.impact(rules, target)
        if caught is None:
            unsaved = binomial(plan.shots, each * impact.chance)
        else:
            under = sum(plan.shots if count is None else count for unit, count in caught if unit is target)
            unsaved = markers.unsaved_under(plan.shots, under, each, impact.chance)
            if plan.weapon.template and not under:
                hit = Fraction(0)
        damage = unsaved.map(lambda wounds: impact.added(0, wounds)) if impact.outright else unsaved
        return Odds(hit, chance_of_wiping_out(rules, target, damage), damage)


def _can_fire(table: Table[Rules], unit: Fighter, weapon: WeaponState) -> bool:
    modes = table.rules.weapon(weapon).fire_modes
    steady = unit.has(units.BRACED) or any(mode.kind != "braced" for mode in modes)
    free = units.yet_to_fire(table, unit, weapon, units.carriers(table.rules, unit, weapon))
    return steady and free > 0 and weapon.state == "ready"


def _volley(table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
    target, toll, hits = order.targets[0], Toll(table), 0
    toll.watch(target)
    if plan.to_hit:
        hits = yield from roll_pool(table, plan.shots, plan.to_hit, "to hit", "hit", order.attacker)
    yield from strike(table, order.attacker, plan.impact(table.rules, target), hits)
    return Outcome(hits, toll.summary(hits), plan.shots, float(plan.shots * chance_of(plan.to_hit)))


def _lay_markers(table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
    distances = []
    for number in range(1, plan.shots + 1) if plan.weapon.blast else ():
        label = f"Scatter die {number}," if plan.shots > 1 else "Scatter die"
        distances.append((yield from markers.scatter(table, order.attacker, plan.bs, label)))
    strays = [distance for distance in distances if distance]
    caught = yield from markers.catch(table, order, plan, plan.shots - len(strays))

    toll, hits = Toll(table), sum(count for _, count in caught)
    for unit, count in caught:
        table.log.note(f"{unit.name}: {count_of(count, 'model')} hit")
        toll.watch(unit)
        yield from strike(table, order.attacker, plan.impact(table.rules, unit), count)
    summary = toll.summary(hits)
    if strays:
        summary += f", scatters {table.rules.distance(strays[0])}" if plan.shots == 1 else f", {len(strays)} scattered"
    extra: Result = {"scatter": distances} if plan.weapon.blast else {"templates": plan.shots}
    # How many models stand under a marker isn't the dice's doing, so it is neither good nor bad luck.
    return Outcome(hits, summary, hits + len(strays), hits, extra)
