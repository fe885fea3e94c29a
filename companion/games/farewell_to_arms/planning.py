"""Whether an attack is allowed, who rolls, and against what DR."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from companion.engine.attack import Order, Plan, option
from companion.engine.kinds import OneOf, Scope, Whole
from companion.engine.modifier import Modifier, total
from companion.engine.names import Fighters
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.checks import CombatCheck
from companion.games.farewell_to_arms.schema import COVERS, KEYWORDS, TOTAL_COVER, Rules, Weapon
from companion.games.farewell_to_arms.status import AIMS, FREE_ATTACKS, aim_of, in_watch_phase, is_npc
from companion.games.farewell_to_arms.weapons import ammo_cost, slow_change
from companion.model.fighter import Fighter
from companion.text import count_of

WATCH_SHOT = "watch-shot"
FREE_ATTACK = "free-attack"


class CoverLevel(OneOf):
    """A level of cover, by name or by its number as a stat."""

    def __init__(self) -> None:
        super().__init__(COVERS, "cover", alone="partial")

    def read(self, raw: str, scope: Scope) -> str:
        return super().read({str(level): name for level, name in enumerate(COVERS)}.get(raw, raw), scope)


@dataclass(frozen=True)
class FightOptions:
    mod: int = option(Whole(-20, 20), "Any other modifier; + helps the attack", 0, key="o")


@dataclass(frozen=True)
class ShotOptions(FightOptions):
    cover: str | None = option(CoverLevel(), "The target's cover, from now on", key="c", once=True)
    aim: str | None = option(OneOf(AIMS, "aim"), "What a Scoped weapon is aimed for")
    caught: list[Fighter] | None = option(Fighters(), "Who else is in the blast")


OptionsT = TypeVar("OptionsT", bound=FightOptions)


@dataclass(kw_only=True)
class AttackPlan(Plan):
    weapon: Weapon
    targets: list[Fighter]  # the test is against the first
    defended: bool  # the target rolls, not the attacker
    check: CombatCheck
    damage_modifiers: list[Modifier]


def plan_shot(table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
    rules, shooter, settings = table.rules, order.attacker, table.rules.settings
    weapon, targets = rules.weapon(order.weapon), _targets(order)
    harder, damage = [], []
    if cover := cover_of(table, order, targets[0]):
        harder.append(Modifier(getattr(rules.cover_dr, COVERS[cover]), f"{COVERS[cover]} cover", "DR"))
    if weapon.type == "firearm" and shooter.engaged:
        harder.append(Modifier(settings.melee_fire_dr, "in melee", "DR"))
    scoped = weapon.has("scoped")
    aim = order.options.aim or ("hit" if scoped else aim_of(shooter))
    if aim == "hit":
        harder.append(Modifier(-settings.aim_dr, "Scoped" if scoped else "aimed", "DR"))
    elif aim == "damage":
        damage.append(Modifier(settings.aim_damage, "Scoped" if scoped else "aimed", "damage"))
    plan = _plan(table, order, weapon, targets, harder, damage)
    plan.refusals += _shot_refusals(table, order, weapon, targets)
    return plan


def plan_fight(table: Table[Rules], order: Order[FightOptions]) -> AttackPlan:
    rules = table.rules
    weapon = rules.weapon(order.weapon) if order.weapons else Weapon(type="melee", damage=rules.settings.unarmed_damage)
    return _plan(table, order, weapon, order.targets, [], [])


def _plan(
    table: Table[Rules],
    order: Order[OptionsT],
    weapon: Weapon,
    targets: list[Fighter],
    harder: list[Modifier],
    damage: list[Modifier],
) -> AttackPlan:
    """`harder` is what changes the attacker's DR, and `damage` what changes its damage."""
    rules, attacker, target = table.rules, order.attacker, targets[0]
    if order.options.mod:
        harder = [*harder, Modifier(-order.options.mod, "from the players", "DR")]
    penalties = [row.damage_penalty for row in shock.effects(rules, attacker) if row.damage_penalty]
    damage = [*damage, *(Modifier(-penalty, "SHOCK", "damage") for penalty in penalties)]

    defended = is_npc(attacker) and not is_npc(target)
    if defended:
        harder = [modifier._replace(amount=-modifier.amount) for modifier in harder]
    stat = "agility" if defended else "presence" if weapon.ranged else "strength"
    bonus = getattr(rules.stats(target if defended else attacker), stat)
    check = CombatCheck(stat, bonus, rules.settings.dr + total(harder))
    deed, occasion = _occasion(table, attacker, weapon)
    return AttackPlan(
        weapon=weapon,
        targets=targets,
        defended=defended,
        check=check,
        damage_modifiers=damage,
        needs=f"{f'{target.name} defends on' if defended else 'Hits on'} {check.needs}: {check.terms}",
        modifiers=[modifier for modifier in (*harder, *damage) if modifier.amount],
        refusals=list(_refusals(table, order, weapon)),
        mode=occasion,
        deed=deed,
    )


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


def cover_of(table: Table[Rules], order: Order[ShotOptions], target: Fighter) -> int:
    if order.options.cover and any(target is named for named in order.targets):
        return COVERS.index(order.options.cover)
    return table.rules.stats(target).cover


def too_many_targets(weapon: Weapon, count: int) -> str | None:
    blast = weapon.rating("blast")
    if count <= max(1, blast):
        return None
    if not blast:
        return "Only a Blast weapon can hit more than one target."
    return f"Blast ({blast}) catches at most {count_of(blast, 'target')}, and that is {count}."


def reminders(weapon: Weapon) -> list[str]:
    """What the weapon does that is for the players to apply."""
    unknown = [str(trait) for trait in weapon.traits if trait.key not in (*KEYWORDS, "sidearm", "shield")]
    return [text for text in (", ".join(unknown), weapon.effects) if text]


def _refusals(table: Table[Rules], order: Order[OptionsT], weapon: Weapon) -> Iterator[str]:
    attacker, name = order.attacker, table.rules.weapon_name
    if any(row.no_attacks for row in shock.effects(table.rules, attacker)):
        yield f"SHOCK has frozen {attacker.name}, who can't pick a target."
    if weapon.has("scoped") and (attacker.engaged or not weapon.ranged):
        yield "A Scoped weapon can't be used in melee."
    if order.weapons and (held := slow_change(table, attacker, order.weapon)):
        yield f"{name(held)} is Two-Handed, so changing to {name(order.weapon)} takes an action (wield)."


def _shot_refusals(
    table: Table[Rules], order: Order[ShotOptions], weapon: Weapon, targets: list[Fighter]
) -> Iterator[str]:
    shooter, aim = order.attacker, order.options.aim
    cost = ammo_cost(table.rules, shooter, weapon)
    if shooter.ammo < cost:
        yield f"{shooter.name} has {shooter.ammo or 'no'} Ammo, and a shot spends {cost}."
    if aim and not weapon.has("scoped") and aim != aim_of(shooter):
        yield f"Only a Scoped weapon is aimed for free: spend a round aiming for {aim} first."
    yield from filter(None, [too_many_targets(weapon, len(targets)), *map(table.absence, targets)])
    for target in targets:
        if cover_of(table, order, target) == TOTAL_COVER and not weapon.has("heavy"):
            yield f"{target.name} is in total cover, which only a Heavy weapon can shoot at."
