"""Whether a shot is allowed, how many models fire, and at what BS."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion import limits
from companion.dice.pool import Pool
from companion.engine.attack import Order, Plan, option
from companion.engine.effects import Effects
from companion.engine.kinds import Flag, Kind, OneOf, Scope, Whole
from companion.engine.modifier import Modifier, total
from companion.engine.names import FighterCounts
from companion.engine.syntax import unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.fluffhammer import units
from companion.games.fluffhammer.joining import models_with_characters, sheltered, whole_unit
from companion.games.fluffhammer.results import most_wounds
from companion.games.fluffhammer.rolls import d6, rated, top_rating
from companion.games.fluffhammer.schema import Rules, Weapon
from companion.games.fluffhammer.strikes import WeaponAttack, plan_strike
from companion.games.fluffhammer.values import MODE_KINDS, FireMode, Save
from companion.model.fighter import Fighter
from companion.text import count_of, listing


class _CoverSave(Kind):
    """The roll needed, or 0 for none. The option's bare name is the campaign's usual cover."""

    hint = "N"
    stands_alone = True

    def read(self, raw: str, scope: Scope) -> int:
        return int(Save.parse(unquote(raw)) if raw else scope.table.rules.settings.usual_cover)


def _has_bs(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    return not table.rules.weapon(order.weapon).template


def _cover_counts(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    return _has_bs(table, order) and not (order.target and units.is_vehicle(table.rules, order.target))


def _is_close(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    distance = order.distance()
    near = order.target is not None and distance is not None and distance <= table.rules.shooting.close_range
    return near and _has_bs(table, order) and order.options.mode != "spray"


def _stood_still(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    target = order.target
    return bool(target and units.bulk(table.rules, target) and not units.MOVED.get(target) and _has_bs(table, order))


def _is_blast(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    return bool(table.rules.weapon(order.weapon).blast)


@dataclass(frozen=True, eq=False, repr=False)
class ShotOptions:
    mode: str | None = option(OneOf(MODE_KINDS, "fire mode", bare=True), "The fire mode")
    cover: int = option(_CoverSave(), "The roll that its cover save needs", 0, key="c", when=_cover_counts)
    firing: int | None = option(
        Whole(1, limits.MODELS),
        "How many models fire",
        key="f",
        when=lambda table, order: units.carriers(table.rules, order.attacker, order.weapon) > 1,
        once=True,
    )
    partly: bool = option(Flag(), "Some of the target is farther off", False, key="p", when=_is_close)
    target_moved: bool = option(Flag(), "It moved in its last Movement phase", False, key="t", when=_stood_still)
    covered: bool = option(Flag(), "The marker is wholly over one model", False, key="v", when=_is_blast, once=True)
    mod: int = option(Whole(-10, 10), "Any other modifier to BS", 0, key="o", when=_has_bs)
    caught: list[tuple[Fighter, int | None]] | None = option(FighterCounts(), "Models under it, as UNIT:N", once=True)


@dataclass(kw_only=True, eq=False, repr=False)
class ShotPlan(Plan):
    weapon: Weapon
    fire_mode: FireMode
    firing: int  # models
    one_use: bool
    shots: int  # dice, markers or templates
    bs: int
    scatter: Pool | None  # a blast's die
    strength: int
    cover: int | None
    strike: WeaponAttack | None = None  # at the target

    def strike_with(self, rules: Rules, effects: Effects, on_characters: Sequence[Effects] = ()) -> WeaponAttack:
        """At the target of these effects."""
        to_hit = None if self.weapon.template or self.weapon.blast else rated(rules, self.bs)
        return plan_strike(rules, effects, to_hit, self.strength, self.weapon.piercing, self.cover, on_characters)


def shot_facts(table: Table[Rules], order: Order[ShotOptions]) -> dict[str, object]:
    mode = _mode(table, order, table.rules.weapon(order.weapon))
    return {"cover": bool(order.options.cover), mode.kind: True}


def plan_shot(table: Table[Rules], order: Order[ShotOptions], effects: Effects) -> ShotPlan:
    rules, options = table.rules, order.options
    weapon = rules.weapon(order.weapon)
    mode = _mode(table, order, weapon)
    firing, too_many = _firing(table, order)
    shots = firing * max(1, effects.number("attacks", shots_each(rules, weapon, mode)))
    if shots > limits.DICE_PER_ROLL:
        raise InputError(f"That is {shots:,} shots, and the limit is {limits.DICE_PER_ROLL:,}: split it with firing=N.")
    if options.caught is not None and not (weapon.template or weapon.blast):
        raise InputError(f"{rules.weapon_name(order.weapon)} has no blast or template: leave caught out.")
    bs, modifiers = (0, []) if weapon.template else _ballistic_skill(table, order, weapon, mode)
    scatter = effects.pool("scatter", d6(rules.settings.scatter_on_target)) if weapon.blast else None

    strength = weapon.strength.of(rules.stats(order.attacker).s, rules.harm.most_strength)
    if options.covered and weapon.blast:
        bonus = max(0, min(rules.shooting.covered_bonus, rules.harm.most_strength - strength))
        modifiers.append(Modifier(bonus, "over one model", "Strength" if bonus else "no more Strength"))
        strength += bonus
    plan = ShotPlan(
        weapon=weapon,
        fire_mode=mode,
        firing=firing,
        one_use=any(each.effect.spend for each in effects.at("attack")),
        shots=shots,
        bs=bs,
        scatter=scatter,
        strength=strength,
        cover=None if weapon.template else options.cover,
        needs="",
        refusals=[*_refusals(table, order, weapon, mode), *too_many, *_overcaught(table, order, shots)],
        mode=f"×{firing} {mode.label}" if order.attacker.full_models > 1 else mode.label,
        measured=not weapon.template,
    )
    if effects.target:
        plan.strike = plan.strike_with(rules, effects)
    plan.needs, plan.modifiers = _needs(rules, plan), modifiers + effects.shown
    if plan.strike and (weapon.template or weapon.blast):
        plan.chain = f"{plan.needs}; {plan.strike.chain}"
    elif plan.strike and plan.strike.to_hit.chance:
        plan.chain = f"{count_of(shots, 'die', 'dice')}: {plan.strike.chain}"
        plan.most = most_wounds([(shots, plan.strike)])
    if mode.kind == "single" and table.in_battle:
        plan.modifiers.append(Modifier(0, "no charge after Single"))
    return plan


def _needs(rules: Rules, plan: ShotPlan) -> str:
    if plan.weapon.template:
        return f"{count_of(plan.shots, 'template')}: no roll to hit, no cover save"
    if plan.scatter:
        return f"{count_of(plan.shots, 'blast')} of {rules.distance(plan.weapon.blast)}, on target on {plan.scatter}"
    assert plan.strike
    shots = count_of(plan.shots, "shot")
    if not plan.strike.to_hit.chance:
        return f"{shots} at BS {plan.bs}, which can't hit"
    return f"{shots} at {plan.strike.to_hit}"


def shots_each(rules: Rules, weapon: Weapon, mode: FireMode) -> int:
    burst = weapon.mode("burst")
    return rules.shooting.spray_multiple * burst.rating if mode.kind == "spray" and burst else mode.rating or 1


def _mode(table: Table[Rules], order: Order[ShotOptions], weapon: Weapon) -> FireMode:
    wanted = order.options.mode or weapon.fire_modes[0].kind
    if mode := weapon.mode(wanted):
        return mode
    own = listing((mode.kind for mode in weapon.fire_modes), "or")
    raise InputError(f"{table.rules.weapon_name(order.weapon)} has no {wanted.capitalize()} mode: use {own}.")


def _firing(table: Table[Rules], order: Order[ShotOptions]) -> tuple[int, list[str]]:
    """How many models fire, and the rule against that, if there is one."""
    unit, carried, wanted = order.attacker, order.weapon, order.options.firing
    # Players who give the number know better than we do which models have fallen.
    carrying = units.possible_carriers(unit, carried) if wanted else units.carriers(table.rules, unit, carried)
    free = units.yet_to_fire(table, unit, carried, carrying)
    firing = wanted or free or carrying or 1
    if firing <= free or not unit.models:
        return firing, []
    name, each = table.rules.weapon_name(carried), units.weapons_each(table.rules, unit)
    once = "a model shoots once a turn, with one weapon"
    if each > 1:
        once = f"a {units.bulk(table.rules, unit)} fires {each} weapons a turn, each once"
    if not carrying:
        return firing, [f"No model left in {unit.name} carries the {name}."]
    if firing > carrying:
        return firing, [f"{unit.does('has')} only {count_of(carrying, 'model')} with the {name}."]
    if free and free == units.loaded(carried, carrying):
        return firing, [f"Only {count_of(free, 'model')} of {unit.name} can still fire the {name}, which is used once."]
    if free:
        return firing, [f"{unit.does('has')} only {count_of(free, 'model')} left to fire the {name}: {once}."]
    done = f"{unit.name}" if units.firings_left(table.rules, unit) <= 0 else table.weapon_of(unit, carried)
    return firing, [f"{done} has already fired: {once}."]


def _range(rules: Rules, weapon: Weapon, mode: FireMode) -> float:
    listed = 0 if isinstance(weapon.range, str) else weapon.range
    return listed + (rules.shooting.single_range if mode.kind == "single" else 0)


def _ballistic_skill(
    table: Table[Rules], order: Order[ShotOptions], weapon: Weapon, mode: FireMode
) -> tuple[int, list[Modifier]]:
    """Bonuses, then the Spray penalty with its floor, then the over-range penalty, then the cap."""
    rules, numbers, distance = table.rules, table.rules.shooting, order.distance() or 0
    base = rules.stats(order.attacker).bs
    modifiers = [Modifier(0, f"BS {base}"), *(bonus for bonus in _bonuses(table, order, mode) if bonus.amount)]

    def lower(by: int, floor: int, reason: str) -> None:
        if by > 0:
            lost = max(0, min(by, base + total(modifiers) - floor))
            modifiers.append(Modifier(-lost, reason if lost == by else f"{reason}, to no less than BS {floor}"))

    if mode.kind == "spray":
        steps = int((distance - numbers.spray_free) // numbers.spray_step)
        lower(steps, numbers.spray_floor, f"Spray at {rules.distance(distance)}")
    if distance > (reach := _range(rules, weapon, mode)):
        lower(numbers.over_range_penalty, 0, f"past its {rules.distance(reach)} range")
    lower(base + total(modifiers) - top_rating(rules), 0, f"as BS tops out at {top_rating(rules)}")
    return max(0, base + total(modifiers)), modifiers


def _bonuses(table: Table[Rules], order: Order[ShotOptions], mode: FireMode) -> Iterator[Modifier]:
    rules, numbers, options, target = table.rules, table.rules.shooting, order.options, order.target
    if mode.kind == "single":
        yield Modifier(numbers.single_bonus, "Single")
    if _is_close(table, order) and mode.kind != "spray" and not options.partly:
        yield Modifier(numbers.close_bonus, f"within {rules.distance(numbers.close_range)}")
    if target and sum(each.models for each in whole_unit(table.state, target)) > numbers.horde_above:
        yield Modifier(numbers.big_target_bonus, f"over {numbers.horde_above} models")
    elif target and _stood_still(table, order) and not options.target_moved:
        yield Modifier(numbers.big_target_bonus, f"{units.bulk(rules, target)} that didn't move")
    yield Modifier(options.mod, "from the players")


def _refusals(table: Table[Rules], order: Order[ShotOptions], weapon: Weapon, mode: FireMode) -> Iterator[str]:
    rules, unit = table.rules, order.attacker
    yield from sheltered(table.state, order.target)
    if unit.engaged:
        yield f"{unit.does('is')} engaged, and engaged units don't shoot."
    if units.RAN.get(unit):
        yield f"{unit.name} ran {units.this_turn(table)}, which gives up shooting."
    if mode.kind == "braced" and not unit.has(units.BRACED):
        yield f"{mode.label} needs the Movement phase spent on bracing, and {unit.name} isn't braced."
    reach, beyond = _range(rules, weapon, mode), rules.shooting.over_range
    if not weapon.template and (order.distance() or 0) > reach + beyond:
        yield (
            f"{rules.weapon_name(order.weapon)} reaches {rules.distance(reach + beyond)} at most in {mode.label}: "
            f"{rules.distance(beyond)} past its range of {rules.distance(reach)}."
        )


def _overcaught(table: Table[Rules], order: Order[ShotOptions], shots: int) -> Iterator[str]:
    for unit, count in order.options.caught or []:
        models = models_with_characters(table.state, unit)
        if count and count > models * shots:
            yield f"{unit.does('has')} {count_of(models, 'model')}, and a blast or template hits each only once."
