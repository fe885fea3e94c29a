"""Shooting and close combat, which share one test and one way of doing harm."""

from companion.asks import Procedure, pick_fighters
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.table import Table
from companion.games.farewell_to_arms.harm import set_cover
from companion.games.farewell_to_arms.odds import attack_odds
from companion.games.farewell_to_arms.planning import (
    AttackPlan,
    FightOptions,
    OptionsT,
    ShotOptions,
    Victim,
    cover_of,
    plan_fight,
    plan_shot,
    too_many_targets,
    victim_of,
)
from companion.games.farewell_to_arms.resolving import Resolution
from companion.games.farewell_to_arms.schema import TOTAL_COVER, Rules
from companion.games.farewell_to_arms.status import AIM, aim_of, in_hand
from companion.games.farewell_to_arms.weapons import discharge, slow_change, take_in_hand
from companion.model.fighter import Fighter, WeaponState


class _Attack(Attack[OptionsT, AttackPlan]):
    def odds(self, table: Table[Rules], order: Order[OptionsT], plan: AttackPlan) -> Odds:
        return attack_odds(table, order.attacker, plan)

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        """The weapon in hand comes first, unless only another can be used now."""

        def hindered(weapon: WeaponState) -> bool:
            return weapon.state != "ready" or slow_change(table, fighter, weapon) is not None

        held = in_hand(fighter)
        return sorted(super().usable(table, fighter), key=lambda weapon: (hindered(weapon), weapon is not held))


class Shooting(_Attack[ShotOptions]):
    options = ShotOptions
    many_targets = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
        return plan_shot(self, table, order)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if not table.rules.weapon(order.weapon).has("scoped"):
            return []
        return [Mode("Aim to hit", {"aim": "hit"}), Mode("Aim damage", {"aim": "damage"})]

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Procedure[Outcome]:
        shot = self._begin(table, order, plan)
        yield from shot.test()
        last = discharge(table, order.attacker, order.weapon)
        bystanders = yield from _also_in_blast(table, order, plan, shot.hit)
        outcome = yield from shot.follow_through(self._victims(table, order, plan, bystanders))
        return _with_remark(outcome, last)

    def apply_result(
        self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        shot = self._begin(table, order, plan)
        last = discharge(table, order.attacker, order.weapon)
        given = {target.id: amount for target, amount in harm}
        dealt = [given.get(target.id, 0) for target in plan.targets]
        return _with_remark((yield from shot.report(self._victims(table, order, plan, []), dealt)), last)

    def _begin(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Resolution:
        shooter = order.attacker
        take_in_hand(table, shooter, order.weapon)
        if order.options.cover:
            for target in order.targets:
                set_cover(table, target, cover_of(table, order, target), "declared")
        if aim_of(shooter) and plan.weapon.has("scoped"):
            table.log.note("Aiming adds nothing to a Scoped weapon")
        AIM.clear(shooter)
        return Resolution(table, shooter, order.weapon, plan)

    def _victims(
        self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, bystanders: list[Fighter]
    ) -> list[Victim]:
        others = (self.effects(table, order, each, order.weapon) for each in (*plan.targets[1:], *bystanders))
        return [plan.first, *(victim_of(table, effects, plan.weapon) for effects in others)]


def _with_remark(outcome: Outcome, remark: str) -> Outcome:
    if remark:
        outcome.summary += f", {remark}"
    return outcome


def _also_in_blast(
    table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan, hit: bool
) -> Procedure[list[Fighter]]:
    """Asked where only one target was named, and only about those whom the blast can change."""
    room, heavy, target = plan.weapon.rating("blast") - 1, plan.weapon.has("heavy"), plan.targets[0]
    if room < 1 or len(plan.targets) > 1 or order.options.caught is not None:
        return []

    def exposed(fighter: Fighter) -> bool:
        cover = table.rules.stats(fighter).cover
        return (heavy or cover < TOTAL_COVER) if hit else (heavy and cover > 0)

    near = [f for f in table.state.in_play() if f is not order.attacker and f is not target and exposed(f)]
    near.sort(key=lambda fighter: fighter.side != target.side)
    prompt = f"Who else is in the blast? Up to {room}."
    caught = yield from pick_fighters(prompt, near, remember=(order.attacker, f"in the blast with {target.id}"))
    table.forbid(too_many_targets(plan.weapon, 1 + len(caught)))
    return caught


class Melee(_Attack[FightOptions]):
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
        if carried:
            take_in_hand(table, fighter, carried)
        if fighter.in_play and target.in_play:
            table.engage(fighter, target)
        return Resolution(table, fighter, carried, plan)
