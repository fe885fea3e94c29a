"""Shooting and close combat. They differ in their plans, and are rolled alike."""

from companion.asks import Procedure
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.table import Table
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.odds import attack_odds
from companion.games.wrath_and_glory.options import BlowOptions, ShotOptions
from companion.games.wrath_and_glory.planning import AttackPlan, plan_blow, plan_shot
from companion.games.wrath_and_glory.resolving import Resolution
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter, WeaponState


class Shooting(Attack[ShotOptions, AttackPlan]):
    options = ShotOptions
    one_distance = True
    many_targets = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
        return plan_shot(table, order)

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Procedure[Outcome]:
        return Resolution(table, order, plan).run()

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Odds:
        return attack_odds(table.rules, order, plan)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if table.rules.weapon(order.weapon).salvo == "-":
            return []
        return [Mode("Single", {}), Mode("Full Auto", {"full-auto": ""}), Mode("Spray", {"spray": ""})]

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return as_loaded(table.rules, weapon).has("blast")

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        def drawbacks(carried: WeaponState) -> tuple[bool, ...]:
            weapon = as_loaded(table.rules, carried)
            return carried.state != "ready", bool(fighter.engaged) and not weapon.has("pistol")

        return sorted(super().usable(table, fighter), key=drawbacks)


class Melee(Attack[BlowOptions, AttackPlan]):
    options = BlowOptions
    ranged = False
    many_targets = True

    def plan(self, table: Table[Rules], order: Order[BlowOptions]) -> AttackPlan:
        return plan_blow(table, order)

    def resolve(self, table: Table[Rules], order: Order[BlowOptions], plan: AttackPlan) -> Procedure[Outcome]:
        for target in order.targets:
            if target.in_play and order.attacker.in_play:
                table.engage(order.attacker, target)
        return Resolution(table, order, plan).run()

    def odds(self, table: Table[Rules], order: Order[BlowOptions], plan: AttackPlan) -> Odds:
        return attack_odds(table.rules, order, plan)
