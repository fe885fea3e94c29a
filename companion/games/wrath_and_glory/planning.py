"""An attack's pool, DN and damage, each with its reasons."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from companion.engine.attack import Order
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.blow import Blow, work_out_blow
from companion.games.wrath_and_glory.facts import aim_taken, farthest, range_band
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import IconDice, dice_count, for_showing, modifier, rerolled_faces
from companion.games.wrath_and_glory.options import AIM_SAFE, BlowOptions, ShotOptions
from companion.games.wrath_and_glory.plan import POINT, AttackPlan
from companion.games.wrath_and_glory.refusals import at_one_mob, shot_refusals
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.skills import skill_dice, wounded
from companion.games.wrath_and_glory.stances import AIMING, BRACED, forfeit_refusal
from companion.games.wrath_and_glory.vocabulary import SHIFTED
from companion.model.fighter import Fighter
from companion.text import possessive

EffectsOn = Callable[[Fighter | None], Effects]


class Planner:
    """Each rule adds its modifiers at a point. `plan` then lays the effects over them."""

    def __init__(self, table: Table[Rules], order: Order[Any], weapon: Weapon, skill: str, effects_on: EffectsOn):
        if len({target.id for target in order.targets}) < len(order.targets):
            raise InputError("A Multi-Attack names each target once: take the repeat out.")
        self.table, self.rules, self.order, self.weapon = table, table.rules, order, weapon
        self.dice, source = skill_dice(table.rules, order.attacker, skill)
        self.remarks = [source]
        self.own: dict[str, list[Modifier]] = {"dn": wounded(table.rules, order.attacker)}
        self.bystanders: dict[str, list[Fighter]] = {}
        self.deeds: list[str] = []  # those besides the attack's own that it pays for
        self._make_effects = effects_on
        self._effects: dict[str, Effects] = {}
        self._blows: dict[tuple[str, bool], Blow] = {}
        self._shared_rules()

    def add(self, point: str, amount: int, reason: str, name: str = "") -> None:
        self.own.setdefault(point, []).extend(modifier(amount, reason, self.rules.points[point].unit, name))

    def remark(self, text: str) -> None:
        self.remarks.append(Modifier(0, text))

    def _shared_rules(self) -> None:
        attacker = self.order.attacker
        options: BlowOptions = self.order.options
        if is_mob(attacker):
            self.add("hit", half_up(attacker.models), f"Mob of {attacker.models}")
        self.add("hit", options.bonus, "bonus")
        self.add("dn", options.dn, "from the GM")
        if self.weapon.has("heavy") and (options.brace or attacker.has(BRACED)):
            self.remark("braced")
        if options.brace and not attacker.has(BRACED):
            self.deeds.append("brace")

    def plan(self, deed: str, blast: int = 0, spray: int = 0) -> AttackPlan:
        """`spray` is what Spray takes off the Multi-Attack penalty."""
        order = self.order
        pool = self._pool()
        aimed_at: list[Fighter | None] = [*order.targets] or [None]
        dns = {target.id if target else POINT: self._dn(target, blast, spray) for target in aimed_at}
        numbers = list(dns.values())
        goal = "DN " + "/".join(map(str, numbers if len(set(numbers)) > 1 else numbers[:1]))
        for target in aimed_at:
            self._blow_on(target, False)
            self._blow_on(target, True)
        shown = [each for effects in self._effects.values() for each in effects.shown]
        for bystander in (other for others in self.bystanders.values() for other in others):
            dns[bystander.id] = self._dn(bystander, blast, spray)
        takes: Counter[str] = Counter()
        for part in (deed, *self.deeds):
            takes.update(self.rules.turn.deeds[part].takes)
        return AttackPlan(
            needs=f"{dice_count(pool.size)}, {goal}",
            modifiers=for_showing([*self.remarks, *shown]),
            refusals=list(filter(None, [forfeit_refusal(self.table, order.attacker)])),
            deed=deed,
            takes=dict(takes),
            weapon=self.weapon,
            pool=pool,
            dns=dns,
            goal=goal,
            blow_on=self._blow_on,
            blast=blast,
            bystanders=self.bystanders,
        )

    def _effects_on(self, target: Fighter | None) -> Effects:
        key = target.id if target else POINT
        if key not in self._effects:
            self._effects[key] = self._make_effects(target)
        return self._effects[key]

    def _pool(self) -> IconDice:
        """One test serves for all targets, so the first one's effects decide its dice."""
        effects, scores = self._effects_on(self.order.target), tuple(self.rules.numbers.icons)
        size = effects.number("hit", self.dice, self.own.get("hit", ()))
        if size < 1:
            effects.note("the Wrath die is always rolled")
        return IconDice(max(1, size), scores, rerolled_faces(effects, "hit", scores), wrath_dice=1)

    def _dn(self, target: Fighter | None, blast: int, spray: int) -> int:
        effects = self._effects_on(target)
        if blast or target is None:
            base = self.rules.numbers.blast_dn
            effects.note(f"Blast DN {base}")
        else:
            base = self._defence(effects, target)
        return max(0, effects.number("dn", base + self._multi_attack(effects, spray), self.own["dn"]))

    def _defence(self, effects: Effects, target: Fighter) -> int:
        numbers, options = self.rules.numbers, self.order.options
        defence = self.rules.stats(target).guard.defence
        owner = f"{possessive(target.name)} " if len(self.order.targets) > 1 else ""
        effects.note(f"{owner}Defence {defence}")
        own = []
        if target in options.full_cover:
            own += modifier(numbers.full_cover_defence, "full cover", "DN", "cover")
        elif target in options.cover:
            own += modifier(numbers.cover_defence, "cover", "DN", "cover")
        return effects.number("defence", defence, own)

    def _multi_attack(self, effects: Effects, spray: int) -> int:
        count = len(self.order.targets)
        if count < 2:
            return 0
        penalty = self.rules.numbers.extra_target_dn * (count - 1)
        effects.note(*modifier(penalty, f"for {count} targets", "DN"))
        return max(0, effects.number("multi-attack", penalty, modifier(-min(penalty, spray), "Spray", "DN")))

    def _blow_on(self, victim: Fighter | None, shifted: bool) -> Blow:
        key = victim.id if victim else POINT, shifted
        if key not in self._blows:
            effects = self._effects_on(victim)
            if shifted:
                effects = effects.tagged(frozenset({SHIFTED}))
            self._blows[key] = work_out_blow(self.rules, effects, self.weapon, self.own)
        return self._blows[key]


def plan_blow(table: Table[Rules], order: Order[BlowOptions], effects_on: EffectsOn) -> AttackPlan:
    rules = table.rules
    weapon = as_loaded(rules, order.weapon) if order.weapons else Weapon(damage=0, ed=rules.settings.unarmed_ed)
    planner = Planner(table, order, weapon, "ws", effects_on)
    planner.add("damage", rules.stats(order.attacker).strength, "for Strength")
    return planner.plan("fight")


def plan_shot(table: Table[Rules], order: Order[ShotOptions], effects_on: EffectsOn) -> AttackPlan:
    rules, shooter, options = table.rules, order.attacker, order.options
    weapon = as_loaded(rules, order.weapon)
    if options.caught and not (weapon.has("blast") or weapon.has("flamer")):
        raise InputError(f"caught is for a Blast or a Flamer, and {table.weapon_of(shooter, order.weapon)} is neither.")
    planner = Planner(table, order, weapon, "bs", effects_on)
    missed = range_band(weapon, farthest(order)) == "beyond"
    _range(planner)
    if shooter.engaged:
        planner.add("dn", rules.numbers.engaged_dn, "while engaged", "engaged")
    if _aim(planner) != AIM_SAFE and not missed:
        _firing_into_melee(planner)
    salvo = weapon.salvo if isinstance(weapon.salvo, int) else 0
    if options.full_auto:
        planner.add("hit", salvo, "Full Auto")
    sprays_mob = options.spray and at_one_mob(order)

    plan = planner.plan("spray-mob" if sprays_mob else "shoot", weapon.rating("blast"), salvo if options.spray else 0)
    plan.measured, plan.flamer, plan.caught, plan.dodgers = True, weapon.has("flamer"), options.caught, options.dodge
    plan.refusals += shot_refusals(table, order, weapon)
    plan.empties = options.full_auto or options.spray
    plan.mode = "Full Auto" if options.full_auto else "Spray" if options.spray else ""
    if sprays_mob:
        plan.sprayed = salvo
        plan.modifiers.append(Modifier(salvo, "by Spray", "struck") if salvo else Modifier(0, "Salvo 0"))
    if missed:
        plan.missed, plan.needs, plan.modifiers = True, "Past long range: it misses, with no roll", []
    return plan


def _range(planner: Planner) -> None:
    order, numbers = planner.order, planner.rules.numbers
    if len(set(order.distances)) > 1:
        planner.remark("the farthest distance serves for all")
    match range_band(planner.weapon, farthest(order)):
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
