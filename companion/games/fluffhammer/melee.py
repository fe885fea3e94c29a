"""Close combat: every model strikes, each with one weapon."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from companion import limits
from companion.asks import Procedure
from companion.dice.distribution import Distribution, binomial
from companion.engine.attack import Attack, Modifier, Odds, Order, Outcome, Plan, option
from companion.engine.kinds import Whole
from companion.engine.table import Table
from companion.games.fluffhammer import units
from companion.games.fluffhammer.harm import Impact, Toll, chance_of_wiping_out, impact_on, strike
from companion.games.fluffhammer.orders import close_with
from companion.games.fluffhammer.rolls import Need, roll_pool
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of

UNARMED = "No weapon"


@dataclass(frozen=True)
class FightOptions:
    fighting: int | None = option(
        Whole(1, limits.MODELS), "How many models are in reach", key="f", when=lambda _, o: o.attacker.models > 1
    )


class Rank(NamedTuple):
    """The models that strike with one weapon."""

    weapon: str
    blows: int
    impact: Impact


@dataclass(kw_only=True)
class FightPlan(Plan):
    ranks: list[Rank]
    blows: int
    to_hit: Need


class Melee(Attack[FightOptions, FightPlan]):
    options = FightOptions
    ranged = False

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        """The rarest comes first, so that a model with a special weapon uses it."""

        def rarity(weapon: WeaponState) -> tuple[bool, bool, int]:
            carrying = units.carriers(table.rules, fighter, weapon)
            return weapon.state != "ready", not carrying, carrying

        return sorted(super().usable(table, fighter), key=rarity)

    def plan(self, table: Table[Rules], order: Order[FightOptions]) -> FightPlan:
        rules, unit, target = table.rules, order.attacker, order.targets[0]
        stats, models = rules.stats(unit), order.options.fighting or unit.models
        theirs = rules.stats(target).ws
        to_hit = _to_hit(rules, stats.ws, theirs)
        ranks = list(self._ranks(table, order, models))
        charges = not any(target is other for other in table.state.melee(unit))
        refusals = _charge_refusals(table, unit, target) if charges else []
        if models > unit.models:
            refusals.append(f"{unit.name} has only {count_of(unit.models, 'model')}.")
        named = rules.weapon_name(order.weapon) if order.weapons else UNARMED
        return FightPlan(
            ranks=ranks,
            blows=models * stats.a,
            to_hit=to_hit,
            needs=f"{count_of(models * stats.a, 'attack')} at {to_hit}",
            modifiers=[Modifier(0, f"WS {stats.ws} against WS {theirs}"), Modifier(0, f"A {stats.a}")],
            refusals=refusals,
            mode="and others" if any(rank.weapon != named for rank in ranks) else "",
        )

    def _ranks(self, table: Table[Rules], order: Order[FightOptions], models: int) -> Iterator[Rank]:
        """The named weapon's carriers, then those of the others, then any models with no melee weapon."""
        rules, unit, target = table.rules, order.attacker, order.targets[0]
        stats = rules.stats(unit)
        others = [w for w in self.usable(table, unit) if w.state == "ready" and order.weapons and w is not order.weapon]
        for carried in (*order.weapons, *others):
            if count := min(models, units.carriers(rules, unit, carried)):
                weapon = rules.weapon(carried)
                strength = weapon.strength.of(stats.s, rules.harm.most_strength)
                impact = impact_on(rules, target, strength, weapon.piercing)
                yield Rank(rules.weapon_name(carried), count * stats.a, impact)
                models -= count
        if models:
            yield Rank(UNARMED, models * stats.a, impact_on(rules, target, stats.s, 0))

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: FightPlan) -> Procedure[Outcome]:
        unit, target = order.attacker, order.targets[0]
        if units.FOUGHT.get(unit):
            table.log.warning(f"{unit.name} has already fought in this phase.")
        units.FOUGHT.set(unit, table.in_battle)
        close_with(table, unit, target)
        toll, hits, blows = Toll(table), 0, 0
        toll.watch(target)
        for rank in plan.ranks:
            if blows and not target.models:
                break
            if plan.mode:
                table.log.note(f"{rank.weapon}: {count_of(rank.blows, 'attack')}")
            landed = yield from roll_pool(table, rank.blows, plan.to_hit, "to hit", "hit", unit)
            yield from strike(table, unit, rank.impact, landed)
            hits, blows = hits + landed, blows + rank.blows
        return Outcome(hits, toll.summary(hits), blows, float(blows * plan.to_hit.chance))

    def odds(self, table: Table[Rules], order: Order[FightOptions], plan: FightPlan) -> Odds:
        each, damage = plan.to_hit.chance, Distribution.certain(0)
        for rank in plan.ranks:
            damage = damage.combine(binomial(rank.blows, each * rank.impact.chance), rank.impact.added)
        return Odds(1 - (1 - each) ** plan.blows, chance_of_wiping_out(table.rules, order.targets[0], damage), damage)


def _to_hit(rules: Rules, own: int, theirs: int) -> Need:
    if own > theirs:
        return Need(rules.melee.better)
    return Need(rules.melee.outclassed if theirs > rules.melee.outclassed_multiple * own else rules.melee.even)


def _charge_refusals(table: Table[Rules], unit: Fighter, target: Fighter) -> list[str]:
    """Fighting a unit that it isn't yet in melee with is a charge."""
    bans = units.charge_bans(table, unit)
    if (turn := table.state.turn) and turn.side != unit.side and (late := table.turn.refusal(unit, "charge")):
        bans.append(late)
    return [f"To fight {target.name}, {unit.name} must charge.", *bans] if bans else []
