"""Whether an attack is allowed, and its pool, DN and damage, each with its reasons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from companion.engine.attack import Order, Plan
from companion.engine.modifier import Modifier, total
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory.ammo import as_loaded, shortage
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import dice_count, extra_dice, extra_dn, skill_dice, wounded
from companion.games.wrath_and_glory.options import (
    AIM_DIE,
    AIM_SAFE,
    BlowOptions,
    ShotOptions,
    too_big_to_dodge,
    too_heavy,
)
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.stances import AIMING, BRACED, forfeit_refusal
from companion.model.fighter import Fighter
from companion.text import possessive

Band = Literal["", "short", "medium", "long", "beyond"]


@dataclass(kw_only=True)
class AttackPlan(Plan):
    """A shot or a blow. It starts bare, and each rule adds its part."""

    needs: str = ""
    goal: str = ""  # "DN 3", or "DN 5/6" for several targets
    weapon: Weapon  # as loaded
    pool: int = 0
    difficulty: int = 0  # added to the DN, whoever the target is
    dns: dict[str, int] = field(default_factory=dict)  # by the id of each target or bystander
    damage: int
    ed: int
    brutal: bool
    missed: bool = False  # past long range
    empties: bool = False
    sprayed: int = 0  # further members of a Mob that a hit strikes
    blast: int = 0
    flamer: bool = False
    bystanders: dict[str, list[Fighter]] = field(default_factory=dict)  # by target: whom a 1 may hit instead
    caught: list[Fighter] | None = None  # None where it is still to be asked, like the next
    dodgers: list[Fighter] | None = None

    def add_dice(self, amount: int, reason: str) -> None:
        self.pool += amount
        self.modifiers += extra_dice(amount, reason)

    def add_dn(self, amount: int, reason: str) -> None:
        self.difficulty += amount
        self.modifiers += extra_dn(amount, reason)

    def add_ed(self, amount: int, reason: str) -> None:
        self.ed += amount
        self.modifiers += [Modifier(amount, reason, "ED")] if amount else []

    def remark(self, text: str) -> None:
        self.modifiers.append(Modifier(0, text))

    def dn(self, rules: Rules, target: Fighter | None) -> int:
        if self.blast or target is None:
            return max(0, rules.numbers.blast_dn + self.difficulty)
        return self.dns[target.id]

    def dns_for(self, rules: Rules, targets: list[Fighter]) -> list[int]:
        return [self.dn(rules, target) for target in targets] or [self.dn(rules, None)]

    def ed_scores(self, rules: Rules) -> tuple[int, ...]:
        return tuple(rules.numbers.brutal_icons if self.brutal else rules.numbers.icons)

    def may_shift(self, order: Order[Any], target: Fighter) -> bool:
        return len(order.targets) == 1 and not self.blast and not is_mob(target)

    def members_struck(self, spare_icons: int) -> int:
        """Of a Mob that the attack is aimed at, however few are left."""
        return (half_up(self.blast) if self.blast else 1 + spare_icons) + self.sprayed


def plan_blow(table: Table[Rules], order: Order[BlowOptions]) -> AttackPlan:
    rules = table.rules
    weapon = rules.weapon(order.weapon) if order.weapons else Weapon(damage=0, ed=rules.settings.unarmed_ed)
    plan = _begin(table, order, weapon, "ws")
    strength = rules.stats(order.attacker).strength
    plan.damage += strength
    plan.modifiers += [Modifier(strength, "for Strength", "damage")] if strength else []
    _multi_attack(rules, order, plan, 0)
    return _complete(table, order, plan, "fight")


def plan_shot(table: Table[Rules], order: Order[ShotOptions]) -> AttackPlan:
    rules, shooter, options = table.rules, order.attacker, order.options
    weapon = as_loaded(rules, order.weapon)
    plan = _begin(table, order, weapon, "bs")
    plan.measured, plan.blast, plan.flamer = True, weapon.rating("blast"), weapon.has("flamer")
    plan.caught, plan.dodgers = options.caught, options.dodge
    if options.caught and not (plan.blast or plan.flamer):
        raise InputError(f"caught is for a Blast or a Flamer, and {table.weapon_of(shooter, order.weapon)} is neither.")
    plan.refusals += _shot_refusals(table, order, plan)
    _range(rules, order, plan)
    if shooter.engaged:
        plan.add_dn(rules.numbers.engaged_dn, "while engaged")
    aim = _aim(rules, order, plan)
    if aim != AIM_SAFE and not plan.missed:
        _firing_into_melee(table, order, plan)
    _salvo(rules, order, plan)
    deed = "spray-mob" if options.spray and _at_one_mob(order) else "shoot"
    return _complete(table, order, plan, deed, aims=bool(aim) and not AIMING.get(shooter))


def range_band(weapon: Weapon, distance: float | None) -> Band:
    if distance is None or not isinstance(weapon.range, list):
        return ""
    short, medium, long = weapon.range
    return (
        "short" if distance <= short else "medium" if distance <= medium else "long" if distance <= long else "beyond"
    )


def throwing_reach(rules: Rules, fighter: Fighter) -> int:
    return rules.stats(fighter).strength * rules.numbers.throw_per_strength


def _begin(table: Table[Rules], order: Order[Any], weapon: Weapon, skill: str) -> AttackPlan:
    """What shots and blows share."""
    rules, attacker = table.rules, order.attacker
    options: BlowOptions = order.options
    if len({target.id for target in order.targets}) < len(order.targets):
        raise InputError("A Multi-Attack names each target once: take the repeat out.")
    dice, source = skill_dice(rules, attacker, skill)
    plan = AttackPlan(weapon=weapon, pool=dice, damage=weapon.damage, ed=weapon.ed, brutal=weapon.has("brutal"))
    plan.modifiers += [source, *wounded(rules, attacker)]
    plan.difficulty = total(wounded(rules, attacker))
    plan.refusals += filter(None, [forfeit_refusal(table, attacker)])
    if is_mob(attacker):
        plan.add_dice(half_up(attacker.models), f"Mob of {attacker.models}")
    plan.add_dice(options.bonus, "bonus")
    plan.add_dn(options.dn, "from the GM")
    if too_heavy(rules, attacker, weapon) and not options.brace:
        plan.add_dn(rules.numbers.heavy_dn, f"Heavy {weapon.rating('heavy')} unbraced")
    elif weapon.has("heavy") and (options.brace or attacker.has(BRACED)):
        plan.remark("braced")
    return plan


def _range(rules: Rules, order: Order[ShotOptions], plan: AttackPlan) -> None:
    weapon, distance = plan.weapon, max(order.distances, default=None)
    if len(set(order.distances)) > 1:
        plan.remark("the farthest distance serves for all")
    match range_band(weapon, distance):
        case "short":
            if order.attacker.engaged:
                plan.remark("no short-range die")
            else:
                plan.add_dice(rules.numbers.short_range_dice, "short range")
            plan.add_ed(weapon.rating("rapid-fire"), "Rapid Fire")
            if weapon.has("melta"):
                plan.brutal = True
                plan.remark("Melta is Brutal")
        case "medium":
            plan.remark("medium range")
        case "long":
            plan.add_dn(rules.numbers.long_range_defence, "long range")
        case "beyond":
            plan.missed = True


def _aim(rules: Rules, order: Order[ShotOptions], plan: AttackPlan) -> str | None:
    """The kind of Aim that counts for this shot."""
    aim = order.options.aim or (AIM_DIE if AIMING.get(order.attacker) else None)
    if aim and order.attacker.engaged:
        plan.remark("no Aim while engaged")
        return None
    if aim == AIM_SAFE:
        plan.remark("Aim spent on safety")
    elif aim:
        plan.add_dice(rules.numbers.aim_dice, "Aim")
        if plan.weapon.has("sniper"):
            plan.add_dice(rules.numbers.sniper_dice, "Sniper")
            plan.add_ed(plan.weapon.rating("sniper"), "Sniper")
    return aim


def _firing_into_melee(table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> None:
    named = {order.attacker.id, *(target.id for target in order.targets)}
    for target in order.targets:
        if set(target.engaged) - {order.attacker.id}:
            others = [other for other in table.state.melee(target) if other.id not in named and other.in_play]
            plan.bystanders |= {target.id: others} if others else {}
    if plan.bystanders:
        plan.remark("into melee: a Wrath 1 goes astray")


def _at_one_mob(order: Order[ShotOptions]) -> bool:
    return len(order.targets) == 1 and is_mob(order.targets[0])


def _salvo(rules: Rules, order: Order[ShotOptions], plan: AttackPlan) -> None:
    options = order.options
    salvo = plan.weapon.salvo if isinstance(plan.weapon.salvo, int) else 0
    plan.empties = options.full_auto or options.spray
    plan.mode = "Full Auto" if options.full_auto else "Spray" if options.spray else ""
    if options.full_auto:
        plan.add_dice(salvo, "Full Auto")
    if options.spray and _at_one_mob(order):
        plan.sprayed = salvo
        plan.modifiers.append(Modifier(salvo, "by Spray", "struck") if salvo else Modifier(0, "Salvo 0"))
    _multi_attack(rules, order, plan, salvo if options.spray else 0)


def _multi_attack(rules: Rules, order: Order[Any], plan: AttackPlan, relief: int) -> None:
    penalty = rules.numbers.extra_target_dn * max(0, len(order.targets) - 1)
    plan.add_dn(penalty, f"for {len(order.targets)} targets")
    plan.add_dn(-min(penalty, relief), "Spray")


def _complete(table: Table[Rules], order: Order[Any], plan: AttackPlan, deed: str, aims: bool = False) -> AttackPlan:
    rules = table.rules
    if plan.pool < 1:
        plan.pool = 1
        plan.remark("the Wrath die is always rolled")
    if plan.blast:
        plan.remark(f"Blast DN {rules.numbers.blast_dn}")
    else:
        _defences(rules, order, plan)
    dns = plan.dns_for(rules, order.targets)
    plan.goal = "DN " + "/".join(map(str, dns if len(set(dns)) > 1 else dns[:1]))
    plan.needs = f"{dice_count(plan.pool)}, {plan.goal}"
    if plan.missed:
        plan.needs, plan.modifiers = "Past long range: it misses, with no roll", []
    braces = order.options.brace and not order.attacker.has(BRACED)
    takes: Counter[str] = Counter()
    for part in (deed, *["aim"] * aims, *["brace"] * braces):
        takes.update(rules.turn.deeds[part].takes)
    plan.deed, plan.takes = deed, dict(takes)
    return plan


def _defences(rules: Rules, order: Order[Any], plan: AttackPlan) -> None:
    for fighter in (*order.targets, *(other for others in plan.bystanders.values() for other in others)):
        defence, cover = rules.stats(fighter).guard.defence, _cover(rules, order.options, fighter)
        if plan.flamer and cover:
            cover = [Modifier(0, "Flamer ignores cover")]
        plan.dns[fighter.id] = max(0, defence + total(cover) + plan.difficulty)
        if any(fighter is target for target in order.targets):
            plan.remark(
                f"{possessive(fighter.name)} Defence {defence}" if len(order.targets) > 1 else f"Defence {defence}"
            )
            plan.modifiers += cover


def _cover(rules: Rules, options: BlowOptions, target: Fighter) -> list[Modifier]:
    if target in options.full_cover:
        return extra_dn(rules.numbers.full_cover_defence, "full cover")
    return extra_dn(rules.numbers.cover_defence if target in options.cover else 0, "cover")


def _shot_refusals(table: Table[Rules], order: Order[ShotOptions], plan: AttackPlan) -> Iterator[str]:
    rules, shooter, options, weapon = table.rules, order.attacker, order.options, plan.weapon
    name = rules.weapon_name(order.weapon)
    if shooter.engaged and not weapon.has("pistol"):
        yield f"{shooter.name} is engaged, and can fire only a Pistol."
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
    if options.spray and len(order.targets) < 2 and not _at_one_mob(order):
        yield "Spray needs 2+ targets or a Mob."
    if plan.blast and len(order.targets) > 1:
        yield "A Blast is aimed at one fighter or point, and catches whoever is near."
    if options.dodge and not (plan.blast or plan.flamer):
        yield "Only a Blast or a Flamer can be dodged."
    if options.dodge and too_big_to_dodge(rules, weapon):
        yield f"Blast {plan.blast} is too big to dodge, unless the GM allows it."
    yield from filter(None, (table.absence(each) for each in options.caught or [] if not each.fielded))
