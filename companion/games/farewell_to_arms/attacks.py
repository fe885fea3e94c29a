"""Shooting and close combat, which share one test and one way of doing harm."""

from companion.asks import Procedure, pick_fighters, roll_one, with_rolls
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.table import Table
from companion.games.farewell_to_arms.gear import SHIELD, count_if_new, left_of
from companion.games.farewell_to_arms.harm import set_cover
from companion.games.farewell_to_arms.odds import attack_odds
from companion.games.farewell_to_arms.options import FightOptions, OptionsT, ShotOptions, cover_of
from companion.games.farewell_to_arms.planning import (
    AttackPlan,
    Victim,
    plan_fight,
    plan_shot,
    victim_of,
)
from companion.games.farewell_to_arms.resolving import Resolution
from companion.games.farewell_to_arms.schema import TOTAL_COVER, Rules
from companion.games.farewell_to_arms.status import AIM, aim_of, hands_full, in_hand
from companion.games.farewell_to_arms.weapons import discharge, slow_by_keyword, slow_change, take_in_hand
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of


class _D20Attack(Attack[OptionsT, AttackPlan]):
    def odds(self, table: Table[Rules], order: Order[OptionsT], plan: AttackPlan) -> Odds:
        return attack_odds(table, order.attacker, plan)

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        """The weapon in hand comes first, unless only another can be used now."""

        rules, held = table.rules, in_hand(fighter)

        def hindered(weapon: WeaponState) -> bool:
            slow = slow_change(table, fighter, weapon) is not None and slow_by_keyword(rules, weapon)
            return weapon.state != "ready" or slow or left_of(rules, weapon) == 0

        def order(weapon: WeaponState) -> tuple[bool, bool, bool]:
            return hindered(weapon), rules.weapon(weapon).rating(SHIELD) > 0, weapon is not held

        return sorted(super().usable(table, fighter), key=order)

    def facts(self, table: Table[Rules], order: Order[OptionsT], target: Fighter | None) -> dict[str, object]:
        return {"hands_full": target is not None and hands_full(table.rules, target)}

    def _declare(self, table: Table[Rules], order: Order[OptionsT]) -> None:
        """What naming a weapon and a level of cover records."""
        if order.weapons:
            take_in_hand(table, order.attacker, order.weapon)
        if order.options.cover:
            for target in order.targets:
                set_cover(table, target, cover_of(table, order, target), "declared")


class Shooting(_D20Attack[ShotOptions]):
    options = ShotOptions
    many_targets = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
        return plan_shot(self, table, order)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if not table.rules.weapon(order.weapon).has("scoped"):
            return []
        return [Mode("Aim to hit", {"aim": "hit"}), Mode("Aim damage", {"aim": "damage"})]

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Procedure[Outcome]:
        shot = yield from self._begin(table, order, plan)
        yield from shot.test()
        last = discharge(table, order.attacker, order.weapon)
        others = yield from _others_reached(table, order, plan, shot.hit)
        outcome = yield from shot.follow_through(self._victims(table, order, plan, others))
        return _with_remark(outcome, last)

    def apply_result(
        self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        shot = yield from self._begin(table, order, plan)
        last = discharge(table, order.attacker, order.weapon)
        given = {target.id: amount for target, amount in harm}
        dealt = [given.get(target.id, 0) for target in plan.targets]
        return _with_remark((yield from shot.report(self._victims(table, order, plan, plan.targets[1:]), dealt)), last)

    def _begin(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Procedure[Resolution]:
        shooter = order.attacker
        self._declare(table, order)
        yield from count_if_new(table, shooter, order.weapon)
        if aim_of(shooter) and plan.weapon.has("scoped"):
            table.log.note("Aiming adds nothing to a Scoped weapon")
        AIM.clear(shooter)
        return Resolution(table, shooter, order.weapon, plan)

    def _victims(
        self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, others: list[Fighter]
    ) -> list[Victim]:
        every = (self.effects(table, order, each, order.weapon) for each in others)
        return [plan.first, *(victim_of(table, effects, plan.weapon) for effects in every)]


def _with_remark(outcome: Outcome, remark: str) -> Outcome:
    if remark:
        outcome.summary += f", {remark}"
    return outcome


def _others_reached(
    table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, hit: bool
) -> Procedure[list[Fighter]]:
    """Those besides the first target. They are asked for where none was named, among those whom it can change."""
    heavy, target, named = plan.weapon.has("heavy"), plan.targets[0], plan.targets[1:]

    def exposed(fighter: Fighter) -> bool:
        cover = table.rules.stats(fighter).cover
        return (heavy or cover < TOTAL_COVER) if hit else (heavy and cover > 0)

    near = [f for f in table.state.in_play() if f is not order.attacker and f is not target and exposed(f)]
    near.sort(key=lambda fighter: fighter.side != target.side)
    most, where = plan.weapon.rating("blast"), "in the blast"
    if hit and (sides := table.rules.keyword(plan.weapon, "spray")) > max(1, most):
        face = yield from with_rolls(roll_one(sides, "targets sprayed", order.attacker), idle=not near)
        table.log.dice(f"Spray (d{sides})", [face], count_of(face, "target"))
        most, where = max(most, face), "sprayed"
        named = named[: most - 1]
    if most < 2 or len(plan.targets) > 1 or order.options.caught is not None:
        return named
    prompt = f"Who else is {where}? Up to {most - 1}."
    remember = (order.attacker, f"{where} with {target.id}")
    caught = yield from pick_fighters(prompt, near, remember=remember, most=most - 1)
    if len(caught) >= most:
        table.forbid(f"This shot catches at most {count_of(most, 'target')}, and that is {1 + len(caught)}.")
    return caught


class Melee(_D20Attack[FightOptions]):
    options = FightOptions
    ranged = False

    def plan(self, table: Table[Rules], order: Order[FightOptions]) -> AttackPlan:
        return plan_fight(self, table, order)

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: AttackPlan) -> Procedure[Outcome]:
        blow = self._begin(table, order, plan)
        yield from blow.test()
        return (yield from blow.follow_through([plan.first]))

    def apply_result(
        self, table: Table[Rules], order: Order[FightOptions], plan: AttackPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        return self._begin(table, order, plan).report([plan.first], [amount for _, amount in harm])

    def _begin(self, table: Table[Rules], order: Order[FightOptions], plan: AttackPlan) -> Resolution:
        fighter, target = order.attacker, order.targets[0]
        carried = order.weapon if order.weapons else None
        self._declare(table, order)
        if fighter.in_play and target.in_play:
            table.engage(fighter, target)
        return Resolution(table, fighter, carried, plan)
