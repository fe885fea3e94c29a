"""Close combat: every model strikes, each with one weapon."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from companion import limits
from companion.asks import Procedure
from companion.dice.pool import Pool
from companion.engine.attack import Attack, Blow, Odds, Order, Outcome, Plan, option, reported
from companion.engine.kinds import Whole
from companion.engine.modifier import Modifier
from companion.engine.sequence_odds import Volley, mean_past
from companion.engine.table import Table
from companion.games.fluffhammer import units
from companion.games.fluffhammer.harm import Casualties, health_left
from companion.games.fluffhammer.joining import characters_in, sheltered
from companion.games.fluffhammer.orders import close_with
from companion.games.fluffhammer.results import RESULT_QUESTION, most_wounds, take_result
from companion.games.fluffhammer.rolls import d6
from companion.games.fluffhammer.schema import Rules
from companion.games.fluffhammer.strikes import WeaponAttack, odds_of, plan_strike, roll_backfires, roll_hits
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of

UNARMED = "No weapon"


@dataclass(frozen=True, eq=False, repr=False)
class FightOptions:
    fighting: int | None = option(
        Whole(1, limits.MODELS), "How many models are in reach", key="f", when=lambda _, o: o.attacker.models > 1
    )


class WeaponGroup(NamedTuple):
    """The models that strike with one weapon."""

    weapon: str
    blows: int
    strike: WeaponAttack

    @property
    def volley(self) -> Volley:
        return Volley.of(self.blows, self.strike.first)


@dataclass(kw_only=True, eq=False, repr=False)
class FightPlan(Plan):
    groups: list[WeaponGroup]


class Melee(Attack[FightOptions, FightPlan]):
    options = FightOptions
    ranged = False
    result_question = RESULT_QUESTION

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
        groups = list(self._groups(table, order, models, _to_hit(rules, stats.ws, theirs)))
        charges = not any(target is other for other in table.state.melee(unit))
        refusals = _charge_refusals(table, unit, target) if charges else []
        refusals += sheltered(table.state, target)
        if models > unit.models:
            refusals.append(f"{unit.does('has')} only {count_of(unit.models, 'model')}.")
        named = rules.weapon_name(order.weapon) if order.weapons else UNARMED
        shown = dict.fromkeys(each for group in groups for each in group.strike.effects.shown)
        if charges and table.in_battle:
            shown[Modifier(0, f"not yet engaged with {target.name}, so this is a charge")] = None
        return FightPlan(
            groups=groups,
            needs=_needs(groups),
            chain=_chain(groups),
            most=most_wounds((group.blows, group.strike) for group in groups),
            objections=[f"{unit.does('has')} already fought in this phase."] if units.FOUGHT.get(unit) else [],
            modifiers=[Modifier(0, f"WS {stats.ws} against WS {theirs}"), Modifier(0, f"A {stats.a}"), *shown],
            refusals=refusals,
            mode="and others" if any(group.weapon != named for group in groups) else "",
        )

    def facts(self, table: Table[Rules], order: Order[FightOptions], target: Fighter | None) -> dict[str, object]:
        unit = order.attacker
        return {"charging": units.CHARGED.get(unit) or not any(target is other for other in table.state.melee(unit))}

    def _groups(
        self, table: Table[Rules], order: Order[FightOptions], models: int, to_hit: Pool
    ) -> Iterator[WeaponGroup]:
        """The named weapon's carriers, then those of the others, then any models with no melee weapon."""
        rules, unit, target = table.rules, order.attacker, order.targets[0]
        stats = rules.stats(unit)

        def group(carried: WeaponState | None, count: int) -> WeaponGroup:
            effects, name, strength, pen = self.effects(table, order, target, carried), UNARMED, stats.s, 0
            if carried:
                weapon, name = rules.weapon(carried), rules.weapon_name(carried)
                strength, pen = weapon.strength.of(stats.s, rules.harm.most_strength), weapon.piercing
            blows = count * max(0, effects.number("attacks", stats.a))
            on_characters = [self.effects(table, order, each, carried) for each in characters_in(table.state, target)]
            return WeaponGroup(name, blows, plan_strike(rules, effects, to_hit, strength, pen, None, on_characters))

        others = [w for w in self.usable(table, unit) if w.state == "ready" and order.weapons and w is not order.weapon]
        for carried in (*order.weapons, *others):
            if count := min(models, units.carriers(rules, unit, carried)):
                yield group(carried, count)
                models -= count
        if models:
            yield group(None, models)

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: FightPlan) -> Procedure[Outcome]:
        unit, target = order.attacker, order.targets[0]
        _begin_fight(table, unit, target)
        casualties, hits, backfires = Casualties(table), 0, 0
        casualties.watch(target)
        struck: list[WeaponGroup] = []
        defenders = [target, *characters_in(table.state, target)]
        hit_by: list[Blow] = []
        harmed_by: list[Blow] = []
        for group in plan.groups:
            if any(each.blows for each in struck) and not any(each.models for each in defenders):
                break
            if plan.mode:
                table.log.note(f"{group.weapon}: {count_of(group.blows, 'attack')}")
            before = [(each, health_left(table.rules, each)) for each in defenders]
            landed, backfired = yield from roll_hits(table, group.strike, group.blows)
            carried = group.strike.effects.carried
            if landed:
                hit_by.append(Blow(target, carried))
            harmed_by += [Blow(each, carried) for each, health in before if health_left(table.rules, each) < health]
            hits, backfires = hits + landed, backfires + backfired
            struck.append(group)
        summary = casualties.summary(hits)
        yield from roll_backfires(table, unit, backfires)
        expected = mean_past([group.volley for group in struck], "hit")
        blows = sum(group.blows for group in struck)
        return Outcome(hits, summary, blows, float(expected), hit_by=hit_by, harmed_by=harmed_by)

    def apply_result(
        self, table: Table[Rules], order: Order[FightOptions], plan: FightPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        ((target, wounds),) = harm
        _begin_fight(table, order.attacker, target)
        if not plan.groups:
            return reported(table, order, [])
        return (yield from take_result(table, [group.strike for group in plan.groups], wounds))

    def odds(self, table: Table[Rules], order: Order[FightOptions], plan: FightPlan) -> Odds:
        return odds_of(table.rules, order.targets[0], [group.volley for group in plan.groups])


def _begin_fight(table: Table[Rules], unit: Fighter, target: Fighter) -> None:
    units.FOUGHT.set(unit, table.in_battle)
    units.CHARGED.clear(unit)
    close_with(table, unit, target)


def _chain(groups: list[WeaponGroup]) -> str:
    if len(groups) == 1:
        return f"{count_of(groups[0].blows, 'die', 'dice')}: {groups[0].strike.chain}"
    return ". ".join(
        f"{group.weapon}, {count_of(group.blows, 'die', 'dice')}: {group.strike.chain}" for group in groups
    )


def _to_hit(rules: Rules, own: int, theirs: int) -> Pool:
    if own > theirs:
        return d6(rules.melee.better)
    return d6(rules.melee.outclassed if theirs > rules.melee.outclassed_multiple * own else rules.melee.even)


def _needs(groups: list[WeaponGroup]) -> str:
    blows: Counter[str] = Counter()
    for group in groups:
        blows[str(group.strike.to_hit)] += group.blows
    return "; ".join(f"{count_of(count, 'attack')} at {needs}" for needs, count in blows.items()) or "no attacks"


def _charge_refusals(table: Table[Rules], unit: Fighter, target: Fighter) -> list[str]:
    """Fighting a unit that it isn't yet in melee with is a charge."""
    bans = units.charge_bans(table, unit)
    if (turn := table.state.turn) and turn.side != unit.side and (late := table.turn.refusal(unit, "charge")):
        bans.append(late)
    return [f"To fight {target.name}, {unit.name} must charge.", *bans] if bans else []
