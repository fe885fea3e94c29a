"""The rules that forbid an attack."""

from collections.abc import Iterator
from typing import Any

from companion.engine.attack import Order
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.wrath_and_glory import glory
from companion.games.wrath_and_glory.actions import refusals_by
from companion.games.wrath_and_glory.ammo import shortage
from companion.games.wrath_and_glory.attack_limits import outside_its_melee, second_attack, throwing_reach, unusable
from companion.games.wrath_and_glory.harm import is_mob
from companion.games.wrath_and_glory.options import (
    AttackOptions,
    BlowOptions,
    ShotOptions,
    can_react,
    can_supercharge,
    too_big_to_dodge,
)
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.stances import PRONE, forfeit_refusal

# No script of the first release has these, so a script that uses one is refused like a player.
_LATER_OPTIONS = ("called", "disarm", "charge", "all_out", "reflexive", "sprint", "sweep", "supercharge")


def at_one_mob(order: Order[ShotOptions]) -> bool:
    return len(order.targets) == 1 and is_mob(order.targets[0])


def refuse_attack(table: Table[Rules], order: Order[Any], plan: AttackPlan, effects: Effects) -> None:
    """Adds what shots and blows share. What the first release allowed is only an objection."""
    attacker = order.attacker
    options: AttackOptions = order.options
    plan.refusals += filter(None, [forfeit_refusal(table, attacker), *_costs(table, order)])
    if options.reaction and not can_react(table, order):
        plan.refusals.append("No target has a talent to react with.")
    if {"shoot", "fight"} & set(attacker.did):
        plan.refusals += second_attack(table, attacker)
    if attacker.out or any(getattr(options, name, False) for name in _LATER_OPTIONS):
        plan.refusals += refusals_by(effects)
    else:
        plan.objections += refusals_by(effects)
    if table.rules.whole_combat:
        plan.objections += _objections(table, order, plan)


def _costs(table: Table[Rules], order: Order[Any]) -> Iterator[str | None]:
    attacker = order.attacker
    options: AttackOptions = order.options
    yield glory.glory_shortage(table, attacker, options.glory + options.glory_damage + (options.glory_critical or 0))
    if options.reroll:
        yield glory.point_shortage(table, attacker, "A re-roll")
    if options.ruin and not glory.is_threat(attacker):
        yield f"Ruin is the GM's, and {attacker.does('is')} a character: use wrath."
    if options.shift_glory and glory.is_threat(attacker):
        yield glory.glory_shortage(table, attacker, 1)
    for target in order.targets:
        if options.determination and target in options.determination and not is_mob(target):
            yield glory.determination_shortage(table, target)


def _objections(table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Iterator[str]:
    attacker, determined = order.attacker, order.options.determination
    if plan.deed != "react":
        yield from outside_its_melee(table, attacker, order.targets)
        yield from (reason for reason in second_attack(table, attacker) if reason not in plan.refusals)
    for carried in order.weapons:
        yield from unusable(table, attacker, carried)
    for target in order.targets:
        if determined and target in determined and plan.impact_on(target, False).undetermined:
            yield f"{target.name} can't roll Determination now."


def blow_refusals(table: Table[Rules], order: Order[BlowOptions]) -> Iterator[str]:
    attacker, options = order.attacker, order.options
    if options.charge and attacker.engaged:
        yield f"{attacker.does('is')} already engaged, and can't Charge."
    if options.charge and attacker.has(PRONE):
        yield f"{attacker.does('is')} Prone, and must stand up before it can Charge."
    if options.reflexive and (options.charge or options.all_out or len(order.targets) > 1):
        yield "A free blow is a plain one, at one target."
    if options.reflexive and table.in_battle and "react" in attacker.did:
        yield f"{attacker.does('has')} had its one Reflexive Action of this round."


def shot_refusals(table: Table[Rules], order: Order[ShotOptions], weapon: Weapon) -> Iterator[str]:
    rules, shooter, options = table.rules, order.attacker, order.options
    blast = weapon.rating("blast")
    name = rules.weapon_name(order.weapon)
    if shooter.engaged and not (weapon.has("pistol") or rules.is_power(weapon)):
        yield f"{shooter.does('is')} engaged, and can fire only a Pistol."
    if options.supercharge and not can_supercharge(table, order):
        yield f"{name} can't be Supercharged."
    if options.sprint and not weapon.has("assault"):
        yield f"Only an Assault weapon can be fired in a Sprint, and {name} isn't one."
    if options.sweep and not weapon.has("flamer"):
        yield f"Only a Flamer sweeps an arc, and {name} isn't one."
    if options.mode and not rules.is_power(weapon):
        yield f"Only a psychic power can be {options.mode.title()}, and {name} isn't one."
    if weapon.single_use and (short := shortage(shooter, rules.numbers.throw_ammo, "Each throw")):
        yield short
    if weapon.range == "thrown" and max(order.distances, default=0) > (reach := throwing_reach(rules, shooter)):
        rule = f"Strength x {rules.numbers.throw_per_strength}"
        yield f"A thrown weapon reaches {rule}, which is {rules.distance(reach)} for {shooter.name}."
    if (options.full_auto or options.spray) and weapon.salvo == "-":
        yield f'{name} has Salvo "-", which allows neither Full Auto nor Spray.'
    if options.full_auto and options.spray:
        yield "A shot takes one Salvo option: Full Auto or Spray."
    if options.full_auto and len(order.targets) > 1:
        yield "Full Auto is fired at one target. For several, use Spray."
    if options.spray and len(order.targets) < 2 and not at_one_mob(order):
        yield "Spray needs 2+ targets or a Mob."
    if blast and len(order.targets) > 1:
        yield "A Blast is aimed at one fighter or point, and catches whoever is near."
    if options.dodge and not (blast or weapon.has("flamer")):
        yield "Only a Blast or a Flamer can be dodged."
    if options.dodge and too_big_to_dodge(rules, weapon):
        yield f"Blast {blast} is too big to dodge, unless the GM allows it."
    yield from filter(None, (table.absence(each) for each in options.caught or [] if not each.fielded))
