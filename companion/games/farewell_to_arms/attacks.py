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
    cover_of,
    plan_fight,
    plan_shot,
    too_many_targets,
    victim_of,
)
from companion.games.farewell_to_arms.resolving import Resolution
from companion.games.farewell_to_arms.schema import TOTAL_COVER, Rules
from companion.games.farewell_to_arms.status import AIM, aim_of, in_hand
from companion.games.farewell_to_arms.weapons import ammo_cost, discharge, slow_change, take_in_hand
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
        shooter = order.attacker
        take_in_hand(table, shooter, order.weapon)
        if order.options.cover:
            for target in order.targets:
                set_cover(table, target, cover_of(table, order, target), "declared")
        if aim_of(shooter) and plan.weapon.has("scoped"):
            table.log.note("Aiming adds nothing to a Scoped weapon")
        AIM.clear(shooter)
        shot = Resolution(table, shooter, order.weapon, plan)
        yield from shot.test()
        discharge(table, shooter, order.weapon)
        ran_dry = ammo_cost(table.rules, shooter, plan.weapon) > 0 and not shooter.ammo
        bystanders = yield from _also_in_blast(table, order, plan, shot.hit)
        others = [*plan.targets[1:], *bystanders]
        victims = [victim_of(table, self.effects(table, order, each, order.weapon), plan.weapon) for each in others]
        outcome = yield from shot.follow_through([plan.first, *victims])
        if ran_dry:
            outcome.summary += ", last Ammo"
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
        fighter, target = order.attacker, order.targets[0]
        carried = order.weapon if order.weapons else None
        if carried:
            take_in_hand(table, fighter, carried)
        if fighter.in_play and target.in_play:
            table.engage(fighter, target)
        blow = Resolution(table, fighter, carried, plan)
        yield from blow.test()
        return (yield from blow.follow_through([plan.first]))
