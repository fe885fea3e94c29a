"""What a blow or a shot adds to the plan: its options, range, Aim and Salvo."""

from companion.engine.attack import Order
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory.actions import need_whole_combat
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.facts import aim_taken, farthest, range_band
from companion.games.wrath_and_glory.icons import WRATH_DICE_BY_MODE
from companion.games.wrath_and_glory.options import AIM_SAFE, BlowOptions, ShotOptions
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.planner import EffectsOn, Planner
from companion.games.wrath_and_glory.refusals import at_one_mob, blow_refusals, shot_refusals
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.stances import AIMING


def plan_blow(table: Table[Rules], order: Order[BlowOptions], effects_on: EffectsOn) -> AttackPlan:
    rules = table.rules
    weapon = as_loaded(rules, order.weapon) if order.weapons else Weapon(damage=0, ed=rules.settings.unarmed_ed)
    planner = Planner(table, order, weapon, "ws", effects_on)
    options, stats = order.options, rules.stats(order.attacker)
    if not weapon.with_strength:
        planner.add("damage", stats.strength, "for Strength")
    if options.charge or options.all_out or options.reflexive:
        need_whole_combat(rules, "Charges, All-Out Attacks and free blows")
    if options.charge:
        reach = rules.distance(rules.numbers.run_speeds * stats.speed)
        planner.add("hit", rules.numbers.charge_dice, f"Charge of {rules.numbers.least_charge} to {reach}")
    if options.all_out:
        planner.add("hit", rules.numbers.all_out_dice, "All-Out")
    plan = planner.plan("react" if options.reflexive else "charge" if options.charge else "fight")
    modes = {"Charge": options.charge, "All-Out": options.all_out, "free blow": options.reflexive}
    plan.mode = ", ".join(name for name, chosen in modes.items() if chosen)
    plan.refusals += blow_refusals(table, order)
    return plan


def plan_shot(table: Table[Rules], order: Order[ShotOptions], effects_on: EffectsOn) -> AttackPlan:
    rules, shooter, options = table.rules, order.attacker, order.options
    weapon = as_loaded(rules, order.weapon)
    if options.caught and not (weapon.has("blast") or weapon.has("flamer")):
        raise InputError(f"caught is for a Blast or a Flamer, and {table.weapon_of(shooter, order.weapon)} is neither.")
    if options.sprint:
        need_whole_combat(rules, "Sprints")
    psychic = rules.is_power(weapon)
    planner = Planner(table, order, weapon, "psychic_mastery" if psychic else "bs", effects_on)
    if options.mode:
        planner.more_wrath_dice = WRATH_DICE_BY_MODE[options.mode]
        planner.add("hit", planner.more_wrath_dice, options.mode.title())
    missed = range_band(rules, weapon, farthest(order)) == "beyond"
    _range(planner)
    if shooter.engaged and not psychic:
        planner.add("dn", rules.numbers.engaged_dn, "while engaged", "engaged")
    if _aim(planner) != AIM_SAFE and not (missed or psychic):
        _firing_into_melee(planner)
    salvo = weapon.salvo if isinstance(weapon.salvo, int) else 0
    if options.full_auto:
        planner.add("hit", salvo, "Full Auto")
    sprays_mob = options.spray and at_one_mob(order)

    deed = "sprint" if options.sprint else "spray-mob" if sprays_mob else "shoot"
    plan = planner.plan(deed, weapon.rating("blast"), salvo if options.spray else 0)
    plan.measured, plan.flamer, plan.caught, plan.dodgers = True, weapon.has("flamer"), options.caught, options.dodge
    plan.refusals += shot_refusals(table, order, weapon)
    plan.sweeps, plan.psychic = options.sweep, psychic
    plan.empties = options.full_auto or options.spray
    plan.mode = "Full Auto" if options.full_auto else "Spray" if options.spray else ""
    if sprays_mob:
        plan.sprayed = salvo
        plan.modifiers.append(Modifier(salvo, "by Spray", "struck") if salvo else Modifier(0, "Salvo 0"))
    if missed:
        plan.missed, plan.needs = True, "Past long range: it misses, with no roll"
        plan.chain, plan.modifiers = "", []
    return plan


def _range(planner: Planner) -> None:
    order, numbers = planner.order, planner.rules.numbers
    if len(set(order.distances)) > 1:
        planner.remark("the farthest distance serves for all")
    match range_band(planner.rules, planner.weapon, farthest(order)):
        case "short" if order.attacker.engaged:
            planner.remark("no short-range die")
        case "short":
            planner.add("hit", numbers.short_range_dice, "short range")
        case "medium":
            planner.remark("medium range")
        case "long":
            planner.add("dn", numbers.long_range_defence, "long range", "long-range")


def _aim(planner: Planner) -> str | None:
    """The kind of Aim that counts for this shot."""
    aim, shooter = aim_taken(planner.order), planner.order.attacker
    if not aim:
        return None
    if shooter.engaged:
        planner.remark("no Aim while engaged")
        return None
    if planner.rules.is_power(planner.weapon):
        planner.remark("no Aim for a power")
        return None
    if aim == AIM_SAFE:
        planner.remark("Aim spent on safety")
    else:
        planner.add("hit", planner.rules.numbers.aim_dice, "Aim")
    if not AIMING.get(shooter):
        planner.deeds.append("aim")
    return aim


def _firing_into_melee(planner: Planner) -> None:
    order = planner.order
    named = {order.attacker.id, *(target.id for target in order.targets)}
    for target in order.targets:
        if set(target.engaged) - {order.attacker.id}:
            others = [other for other in planner.table.state.melee(target) if other.id not in named and other.in_play]
            if others:
                planner.bystanders[target.id] = others
    if planner.bystanders:
        planner.remark("into melee: a Wrath 1 goes astray")
