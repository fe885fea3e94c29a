"""What a 1 on the Wrath die does."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from companion.asks import Procedure, pick_one, roll_one
from companion.dice.amount import roll_amounts
from companion.engine.conditions import inflict
from companion.engine.table import Table
from companion.games.wrath_and_glory.ammo import jam, run_empty
from companion.games.wrath_and_glory.harm import suffer
from companion.games.wrath_and_glory.icon_odds import icon_results
from companion.games.wrath_and_glory.schema import ROLL_FOR_IT, Rules, Weapon
from companion.games.wrath_and_glory.tables import Complication, GmComplication
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.rulebook.schema import D66
from companion.text import listing, title

if TYPE_CHECKING:
    from companion.engine.attack import Order
    from companion.games.wrath_and_glory.plan import AttackPlan, Backlash

RELIABLE_USED = Tracker("reliable-used", False, "this_battle")
DISABLED = Tracker("disabled-by", "", "this_battle")
DROPPED = "dropped-weapon"
WHY = "Complication"


def is_reliable(weapon: Weapon, carried: WeaponState) -> bool:
    """Whether it will ignore its next Complication."""
    return weapon.has("reliable") and not RELIABLE_USED.get(carried)


def go_astray(table: Table[Rules], shooter: Fighter, target: Fighter, others: list[Fighter]) -> Procedure[Fighter]:
    """Whom a shot into a melee goes at instead."""
    if len(others) == 1:
        table.log.note(f"{WHY}: the shot goes at {others[0].name}, in melee with {target.name}")
        return others[0]
    needs = listing((f"{face} for {other.name}" for face, other in enumerate(others, 1)), "or")
    face = yield from roll_one(len(others), "who in the melee", shooter, needs=needs)
    victim = others[face - 1]
    table.log.dice(f"{WHY}, into the melee (d{len(others)})", [face], f"{victim.name} instead of {target.name}")
    return victim


def complicate(table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Procedure[str]:
    """Rolls a Complication or takes the GM's pick, and applies it. Returns a few words for the summary.

    Of two weapons, it strikes the first.
    """
    rules, attacker = table.rules, order.attacker
    if order.weapons and is_reliable(plan.weapon, order.weapon):
        RELIABLE_USED.set(order.weapon, True)
        table.log.note("Reliable: the weapon ignores its first Complication of the battle")
        return ""
    name = order.options.complication or (yield from _gm_pick(rules))
    result: Complication | GmComplication
    if name == ROLL_FOR_IT:
        result = yield from table.roll_on(rules.complications.values(), 66, WHY, attacker)
    else:
        result = rules.every_complication[name]
        table.log.note(f"{WHY}, picked by the GM: {result.text}")
    for carried in order.weapons[:1] if result.weapon else ():
        (jam if result.weapon == "jammed" else run_empty)(table, attacker, carried, WHY)
    table.set_ammo(attacker, attacker.ammo - result.ammo, WHY)
    for condition in result.conditions:
        table.mark(attacker, condition, WHY)
    for carried in order.weapons[:1] if result.disables and result.conditions else ():
        DISABLED.set(carried, result.conditions[0])
    yield from _backlash(table, attacker, plan.backlash)
    # The summary names an empty or jammed weapon by itself.
    return f"{WHY}: {result.text}" if result.conditions or result.ammo else ""


def _backlash(table: Table[Rules], attacker: Fighter, backlash: Backlash) -> Procedure[None]:
    inflict(table, attacker, backlash.conditions)
    (wounds,) = yield from roll_amounts(table.log, [backlash.mortal], "backlash", "Mortal Wound", attacker)
    if wounds:
        yield from suffer(table, attacker, wounds, backlash.why)


def disabled_by(fighter: Fighter, carried: WeaponState) -> str:
    """The condition that keeps the fighter from using this weapon, if one does."""
    condition = DISABLED.get(carried)
    return condition if fighter.has(condition) else ""


def forget_mended(fighter: Fighter) -> None:
    """So that the same condition, come again, disables only the weapon that it then strikes."""
    for carried in fighter.weapons:
        if carried.this_battle and not disabled_by(fighter, carried):
            DISABLED.clear(carried)


def disarm(table: Table[Rules], victim: Fighter) -> Procedure[None]:
    """It is offered the weapon that it last used."""
    used = victim.habits.get("fight weapon" if victim.engaged else "shoot weapon")
    if victim.weapons:
        among = sorted(victim.weapons, key=lambda each: each.label != used)
        carried = yield from table.pick_weapon(f"Which weapon does {victim.name} drop?", among)
        DISABLED.set(carried, DROPPED)
        table.mark(victim, DROPPED, table.rules.weapon_name(carried))


def _gm_pick(rules: Rules) -> Procedure[str]:
    choices = [(name, title(result.text)) for name, result in rules.every_complication.items()]
    prompt = "The Wrath die shows 1. Which Complication, GM?"
    return pick_one(prompt, [(ROLL_FOR_IT, "Roll a d66 for it"), *choices], ROLL_FOR_IT)


def chance_of_empty(rules: Rules, order: Order[Any], plan: AttackPlan) -> Fraction:
    if not plan.weapon.reloadable:
        return Fraction(0)
    if plan.empties:
        return Fraction(1)
    if plan.missed or plan.psychic or plan.bystanders or is_reliable(plan.weapon, order.weapon):
        return Fraction(0)
    name = order.options.complication or ROLL_FOR_IT
    complicated = icon_results(plan.final_pool, 0, False).chance(lambda result: result.complicated)
    if name != ROLL_FOR_IT:
        return complicated if rules.every_complication[name].weapon == "empty" else Fraction(0)
    emptying = [row for row in rules.complications.values() if row.weapon == "empty"]
    return complicated * Fraction(sum(result in row.roll for row in emptying for result in D66), len(D66))
