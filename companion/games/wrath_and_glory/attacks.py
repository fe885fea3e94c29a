"""Shooting and close combat. They differ in their plans, and are rolled alike."""

from typing import Any

from companion.asks import Procedure
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.complications import disabled_by
from companion.games.wrath_and_glory.dual_wield import plan_each_weapon
from companion.games.wrath_and_glory.facts import blow_facts, shot_facts
from companion.games.wrath_and_glory.odds import attack_odds
from companion.games.wrath_and_glory.options import BlowOptions, ShotOptions, can_dual_wield
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.planner import EffectsOn
from companion.games.wrath_and_glory.planning import plan_blow, plan_shot
from companion.games.wrath_and_glory.resolving import Resolution
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.model.fighter import Fighter, WeaponState


class _Attack(Attack[Any, AttackPlan]):
    many_targets = True
    pairs_weapons = True
    result_question = "How many Wounds, or members of a Mob, got through"

    def weapon_rules(self, table: Table[Rules], carried: WeaponState) -> Weapon:
        return as_loaded(table.rules, carried)

    def offers_pair(self, table: Table[Rules], fighter: Fighter) -> bool:
        return can_dual_wield(table.rules, fighter)

    def effects(
        self, table: Table[Rules], order: Order[Any], target: Fighter | None, carried: WeaponState | None
    ) -> Effects:
        """Of two weapons, only the one that is for this target acts on it."""
        if len(order.weapons) == 2:
            carried = order.weapons[1] if target is order.targets[-1] else order.weapon
        return super().effects(table, order, target, carried)

    def resolve(self, table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Procedure[Outcome]:
        return Resolution(table, order, plan).run()

    def apply_result(
        self, table: Table[Rules], order: Order[Any], plan: AttackPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        return Resolution(table, order, plan).report(harm)

    def odds(self, table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Odds:
        return attack_odds(table.rules, order, plan)

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        def drawbacks(carried: WeaponState) -> tuple[bool, ...]:
            weapon = as_loaded(table.rules, carried)
            unready = carried.state != "ready" or bool(disabled_by(fighter, carried))
            return unready, bool(fighter.engaged) and weapon.ranged and not weapon.has("pistol")

        return sorted(super().usable(table, fighter), key=drawbacks)

    def _effects_on(self, table: Table[Rules], order: Order[Any]) -> EffectsOn:
        return lambda target: self.effects(table, order, target, order.weapon if order.weapons else None)


class Shooting(_Attack):
    options = ShotOptions
    one_distance = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
        return plan_each_weapon(table, order, lambda each: plan_shot(table, each, self._effects_on(table, each)))

    def facts(self, table: Table[Rules], order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
        return shot_facts(table.rules, order, target)

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if table.rules.weapon(order.weapon).salvo == "-" or len(order.weapons) > 1:
            return []
        return [Mode("Single", {}), Mode("Full Auto", {"full-auto": ""}), Mode("Spray", {"spray": ""})]

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return as_loaded(table.rules, weapon).has("blast")


class Melee(_Attack):
    options = BlowOptions
    ranged = False

    def plan(self, table: Table[Rules], order: Order[BlowOptions]) -> AttackPlan:
        return plan_each_weapon(table, order, lambda each: plan_blow(table, each, self._effects_on(table, each)))

    def facts(self, table: Table[Rules], order: Order[BlowOptions], target: Fighter | None) -> dict[str, object]:
        return blow_facts(order, target)
