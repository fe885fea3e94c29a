"""Whether an attack is allowed, who rolls, and against what DR."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.dice.amount import Amount
from companion.dice.pool import Pool, Reroll
from companion.engine.attack import Attack, Order, Plan
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier, total
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.attack_rolls import attack_pool, defence_pool
from companion.games.farewell_to_arms.checks import stat_pool, terms
from companion.games.farewell_to_arms.gear import breaking_refusal, left_of
from companion.games.farewell_to_arms.omens import omen_refusal
from companion.games.farewell_to_arms.options import FightOptions, OptionsT, ShotOptions, cover_of, roller_of
from companion.games.farewell_to_arms.protection import Protection, protection_of
from companion.games.farewell_to_arms.schema import COVERS, TOTAL_COVER, Rules, Weapon
from companion.games.farewell_to_arms.status import FREE_ATTACK, FREE_ATTACKS, WATCH_SHOT, aim_of, in_watch_phase
from companion.games.farewell_to_arms.weapons import ammo_cost, grip_refusal, slow_by_keyword, slow_change
from companion.model.fighter import Fighter
from companion.text import count_of, signed

AnyAttack = Attack[Any, Any]


class Victim(NamedTuple):
    """What a hit does to one fighter. It is settled before the dice, so that they and the odds agree."""

    fighter: Fighter
    effects: Effects
    damage: Amount  # its `result` changes the damage rolled, to which its own dice are added first
    protection: Protection
    shock_test: Pool | None


@dataclass(kw_only=True, eq=False, repr=False)
class AttackPlan(Plan):
    weapon: Weapon
    targets: list[Fighter]
    first: Victim  # the test is against it
    defended: bool  # the target rolls, not the attacker
    pool: Pool
    damage_modifiers: list[Modifier]
    omen: bool  # the pool's re-roll is bought with one
    breaking: str | None  # what the first target breaks, if it is harmed


def victim_of(table: Table[Rules], effects: Effects, weapon: Weapon) -> Victim:
    rules, fighter = table.rules, effects.target
    assert fighter
    test = stat_pool(table, fighter, "toughness", rules.settings.shock_dr, "shock") if weapon.has("shock") else None
    return Victim(fighter, effects, effects.amount("damage", Amount()), protection_of(rules, effects), test)


def plan_shot(attack: AnyAttack, table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
    rules, shooter, settings = table.rules, order.attacker, table.rules.settings
    weapon, targets = rules.weapon(order.weapon), _targets(order)
    effects = attack.effects(table, order, targets[0], order.weapon)
    to_hit, damage = _cover_modifiers(rules, effects, cover_of(table, order, targets[0])), []
    if weapon.type == "firearm" and shooter.engaged:
        to_hit.append(Modifier(-settings.melee_fire_dr, "in melee", name="melee"))
    scoped = weapon.has("scoped")
    aim = order.options.aim or ("hit" if scoped else aim_of(shooter))
    if aim == "hit":
        to_hit.append(Modifier(settings.aim_dr, "Scoped" if scoped else "aimed", name="aim"))
    elif aim == "damage":
        damage.append(Modifier(settings.aim_damage, "Scoped" if scoped else "aimed", "damage", "aim"))
    plan = _plan(table, order, effects, weapon, targets, to_hit, damage)
    plan.refusals += _shot_refusals(attack, table, order, weapon, targets)
    return plan


def plan_fight(attack: AnyAttack, table: Table[Rules], order: Order[FightOptions]) -> AttackPlan:
    rules, carried = table.rules, order.weapon if order.weapons else None
    weapon = rules.weapon(carried) if carried else Weapon(type="melee", damage=rules.settings.unarmed_damage)
    effects = attack.effects(table, order, order.target, carried)
    cover = cover_of(table, order, order.targets[0]) if rules.settings.cover_in_melee else 0
    return _plan(table, order, effects, weapon, order.targets, _cover_modifiers(rules, effects, cover), [])


def _cover_counted(effects: Effects, level: int) -> int:
    return max(0, min(TOTAL_COVER, effects.number("cover", level)))


def _cover_modifiers(rules: Rules, effects: Effects, level: int) -> list[Modifier]:
    name = COVERS[_cover_counted(effects, level)]
    return [] if name == "none" else [Modifier(-getattr(rules.cover_dr, name), f"{name} cover", name="cover")]


def _plan(
    table: Table[Rules],
    order: Order[OptionsT],
    effects: Effects,
    weapon: Weapon,
    targets: list[Fighter],
    to_hit: list[Modifier],
    damage: list[Modifier],
) -> AttackPlan:
    """In `to_hit`, a positive modifier helps the attacker."""
    rules, attacker, target = table.rules, order.attacker, targets[0]
    defended = roller_of(order) is target
    to_hit = [*to_hit, Modifier(order.options.mod, "from the players")]
    heeded = effects.heed("hit", (each for each in to_hit if each.amount))
    to_dr = [_as_dr(each, defended) for each in heeded]
    damage = [*damage, *(Modifier(-row.damage_penalty, "SHOCK", "damage") for row in shock.effects(rules, attacker))]
    damage = effects.heed("damage", (each for each in damage if each.amount))
    effects.note(*to_dr, *damage)

    stat = (
        "agility"
        if defended
        else {"firearm": "presence", "thrown": rules.settings.throw_with, "melee": "strength"}[weapon.type]
    )
    bonus, dr = getattr(rules.stats(target if defended else attacker), stat), rules.settings.dr + total(to_dr)
    pool = defence_pool(effects, dr - bonus) if defended else attack_pool(effects, dr - bonus)
    refusals = list(_refusals(table, order, weapon))
    omen = order.options.omen and not pool.reroll
    if omen:
        pool = replace(pool, reroll=Reroll(failures=True))
        effects.note("an Omen re-rolls a failure")
    elif order.options.omen:
        refusals.append(f"{pool.reroll.why} re-rolls this d20 already, and no die is rolled a third time.")
    first = victim_of(table, effects, weapon)
    deed, occasion = _occasion(table, attacker, weapon)
    plan = AttackPlan(
        weapon=weapon,
        targets=targets,
        first=first,
        defended=defended,
        pool=pool,
        damage_modifiers=[each for each in damage if each.amount],
        needs=f"{f'{target.name} defends on' if defended else 'Hits on'} {pool}: {terms(stat, bonus, dr)}",
        modifiers=list(effects.shown),
        refusals=refusals,
        omen=omen,
        breaking=order.options.breaking,
        mode=occasion,
        deed=deed,
    )
    plan.chain = _chain(plan)
    if order.weapons and (held := slow_change(table, attacker, order.weapon)):
        name = rules.weapon_name
        rule = f"{name(held)} is Two-Handed, so changing to {name(order.weapon)} takes an action (wield)."
        (plan.refusals if slow_by_keyword(rules, order.weapon) else plan.objections).append(rule)
    return plan


def _chain(plan: AttackPlan) -> str:
    """All that real dice will need against the first target."""
    victim, bonus = plan.first, total(plan.damage_modifiers)
    parts = [f"d20: {f'{victim.fighter.name} defends on' if plan.defended else 'hit'} {plan.pool}"]
    parts.append(f"damage {plan.weapon.damage}{signed(bonus)}")
    if victim.protection.die:
        parts.append(f"armour {victim.protection.die}")
    if victim.shock_test:
        parts.append(f"Shock test {victim.shock_test}")
    return ", ".join(parts)


def _as_dr(modifier: Modifier, defended: bool) -> Modifier:
    """What helps the attack lowers the attacker's DR, or raises the defender's."""
    if not modifier.amount:
        return modifier
    return modifier._replace(amount=modifier.amount if defended else -modifier.amount, unit="DR")


def _occasion(table: Table[Rules], attacker: Fighter, weapon: Weapon) -> tuple[str, str]:
    """The deed of an attack that takes no action, and the headline's words for it."""
    if table.in_battle and FREE_ATTACKS.get(attacker):
        return FREE_ATTACK, "(free attack)"
    if in_watch_phase(table) and weapon.ranged:
        return WATCH_SHOT, "(On Watch)"
    return "", ""


def _targets(order: Order[ShotOptions]) -> list[Fighter]:
    if len({target.id for target in order.targets}) < len(order.targets):
        raise InputError("A blast catches each fighter once: name each target once.")
    targets = {fighter.id: fighter for fighter in (*order.targets, *(order.options.caught or []))}
    if order.attacker.id in targets:
        raise InputError(f"{order.attacker.name} can't be in its own blast: record any harm with damage.")
    return list(targets.values())


def too_many_targets(rules: Rules, weapon: Weapon, count: int) -> str | None:
    most, name = max((weapon.rating("blast"), "Blast"), (rules.keyword(weapon, "spray"), "Spray"))
    if count <= max(1, most):
        return None
    if not most:
        return "Only a Blast weapon can hit more than one target."
    return f"{name} ({most}) catches at most {count_of(most, 'target')}, and that is {count}."


def reminders(rules: Rules, weapon: Weapon) -> list[str]:
    """What the weapon does that is for the players to apply."""
    glossary = rules.glossary
    unknown = [str(trait) for trait in weapon.traits if not glossary.is_applied(glossary.trait(trait))]
    return [text for text in (", ".join(unknown), weapon.effects) if text]


def _refusals(table: Table[Rules], order: Order[OptionsT], weapon: Weapon) -> Iterator[str]:
    attacker, options = order.attacker, order.options
    if shock.is_frozen(table.rules, attacker):
        yield f"SHOCK has frozen {attacker.name}, who can't pick a target."
    if order.weapons and (stuck := grip_refusal(table, attacker, order.weapon)):
        yield stuck
    if options.omen and (no_omen := omen_refusal(roller_of(order))):
        yield no_omen
    if options.breaking and (whole := breaking_refusal(table.rules, order.targets[0], options.breaking, weapon.ranged)):
        yield whole


def _shot_refusals(
    attack: AnyAttack, table: Table[Rules], order: Order[ShotOptions], weapon: Weapon, targets: list[Fighter]
) -> Iterator[str]:
    shooter, aim = order.attacker, order.options.aim
    cost = ammo_cost(table.rules, shooter, weapon)
    if shooter.ammo < cost:
        yield f"{shooter.name} has {shooter.ammo or 'no'} Ammo, and a shot spends {cost}."
    if left_of(table.rules, order.weapon) == 0:
        yield f"{shooter.name} has no {table.rules.weapon_name(order.weapon)} left: supply brings more."
    if aim and not weapon.has("scoped") and aim != aim_of(shooter):
        yield f"Only a Scoped weapon is aimed for free: spend a round aiming for {aim} first."
    yield from filter(None, [too_many_targets(table.rules, weapon, len(targets)), *map(table.absence, targets)])
    for target in targets:
        effects = attack.effects(table, order, target, order.weapon)
        if _cover_counted(effects, cover_of(table, order, target)) == TOTAL_COVER and not weapon.has("heavy"):
            yield f"{target.name} is in total cover, which only a Heavy weapon can shoot at."
