"""`shoot`, `fight` and `odds`: the steps that every game's attacks share."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from msgspec import Struct

from companion import limits
from companion.asks import Number, Procedure
from companion.commands.binding import read_words
from companion.commands.results import RESULT, resolve_by_result
from companion.dice.distribution import TooMuchWork, in_a_hurry
from companion.engine.attack import Attack, Odds, Order, Plan, options_of
from companion.engine.attack_effects import Consequences, plan_attack
from companion.engine.command import FIGHTER, Command, Param, Result, named, optional
from companion.engine.game import Game
from companion.engine.kinds import NOBODY, Distances, ListOf
from companion.engine.names import CarriedWeapon, FighterName, Some, enemies
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState
from companion.text import listing, percent

AnyAttack = Attack[Any, Any]


def verb(attack: AnyAttack) -> str:
    return "shoot" if attack.ranged else "fight"


def attack_commands(game: Game[Any]) -> list[Command]:
    shot = _params(game.shooting)
    commands = [Command("shoot", "Resolve a shot", (*shot, RESULT), partial(_attack, game.shooting), family="Combat")]
    if melee := game.melee:
        commands.append(
            Command(
                "fight", "Attack in close combat", (*_params(melee), RESULT), partial(_attack, melee), family="Combat"
            )
        )
    odds = Command("odds", "Show a shot's exact odds", shot, partial(_odds, game), family="Combat", only_looks=True)
    return [*commands, odds]


def _params(attack: AnyAttack) -> tuple[Param, ...]:
    return (
        FIGHTER,
        Param("target", ListOf(FighterName(enemies)), "At whom?"),
        optional("weapon", ListOf(CarriedWeapon(), "+"), "With which weapon?"),
        *([optional("dist", Distances(), "How far?")] if attack.ranged else []),
        *(named(option.name, option.kind, option.help) for option in options_of(attack.options)),
    )


def make_order(
    attack: AnyAttack,
    table: Table[Any],
    fighter: Fighter,
    target: list[Fighter],
    weapon: list[WeaponState] | None = None,
    dist: list[float] | None = None,
    **options: Any,
) -> Order[Any]:
    unnamed = attack.default_weapons if table.attended else attack.weapons_in_a_script
    weapons = unnamed(table, fighter) if weapon is None else weapon
    _check_weapons(attack, table, fighter, weapons)
    if any(each is fighter for each in target):
        raise InputError(f"{fighter.name} can't attack itself: name another target, or record harm with damage.")
    if len(target) > 1 and not attack.many_targets:
        raise InputError(f"In {table.rules.name}, {verb(attack)} takes one target: name just one.")
    if not target and not (weapons and all(attack.aims_at_points(table, each) for each in weapons)):
        raise InputError("This attack can't be aimed at a point on the table: name a target.")
    if dist and len(dist) not in (1, len(target)):
        raise InputError(
            f"That is {len(dist)} distances: give one for all, or one for each target. Write 7.5, not 7,5."
        )
    return Order(fighter, target, weapons, dist or [], attack.options(**options))


def read_order(attack: AnyAttack, table: Table[Any], command: Command, words: dict[str, str]) -> Order[Any]:
    declared = {name: raw for name, raw in words.items() if name != RESULT.name}
    return make_order(attack, table, **read_words(table, command, declared))


def _check_weapons(attack: AnyAttack, table: Table[Any], fighter: Fighter, weapons: list[WeaponState]) -> None:
    if attack.ranged and not weapons:
        raise InputError(f"{fighter.does('has')} nothing to shoot with: equip a ranged weapon first.")
    if len(weapons) > (2 if attack.pairs_weapons else 1):
        most = "at most two weapons" if attack.pairs_weapons else "one weapon"
        raise InputError(f"In {table.rules.name}, {verb(attack)} takes {most} at a time.")
    if len(weapons) == 2 and weapons[0] is weapons[1]:
        raise InputError(f"That names one weapon twice: a second copy is {weapons[0].kind}-2.")
    usable = attack.usable(table, fighter)
    for weapon in weapons:
        if not any(weapon is each for each in usable):
            other = "fight" if attack.ranged else "shoot"
            raise InputError(f"{table.weapon_of(fighter, weapon)} is not a weapon to {verb(attack)} with: use {other}.")


class Forecast(Struct, frozen=True, dict=True):
    """An attack as it would go, for `odds` and the shot panel."""

    attack: AnyAttack
    table: Table[Any]
    order: Order[Any]
    plan: Plan
    refusals: list[str]

    def odds(self) -> Odds:
        return self.attack.odds(self.table, self.order, self.plan)

    @cached_property
    def quick_odds(self) -> Odds | None:
        """None where working them out would hold up the screen."""
        try:
            with in_a_hurry():
                return self.odds()
        except TooMuchWork:
            return None


def forecast(attack: AnyAttack, table: Table[Any], order: Order[Any]) -> Forecast:
    plan = plan_attack(attack, table, order)
    timing = table.turn.refusal(order.attacker, plan.deed or verb(attack), plan.takes)
    return Forecast(
        attack, table, order, plan, [*_refusals(table, order, plan), *plan.objections, *filter(None, [timing])]
    )


def _refusals(table: Table[Any], order: Order[Any], plan: Plan) -> list[str]:
    absent = [table.absence(fighter) for fighter in (order.attacker, *order.targets)]
    unready = [table.unready(order.attacker, weapon) for weapon in order.weapons]
    return list(dict.fromkeys(filter(None, [*absent, *unready, *plan.refusals])))


def headline(attack: AnyAttack, table: Table[Any], order: Order[Any], plan: Plan) -> str:
    targets = listing(dict.fromkeys(target.name for target in order.targets)) or "at a point"
    weapons = " + ".join(map(table.rules.weapon_name, order.weapons)) or "unarmed"
    distances = ", ".join(map(table.rules.distance, order.distances)) if plan.measured else ""
    parts = (f"{order.attacker.does(verb(attack) + 's')} {targets}", f"{weapons} {plan.mode}".strip(), distances)
    return " · ".join(filter(None, parts))


def _attack(
    attack: AnyAttack, table: Table[Any], /, result: list[int] | None = None, **arguments: Any
) -> Procedure[Result]:
    order = make_order(attack, table, **arguments)
    attacker = order.attacker
    plan = plan_attack(attack, table, order)
    title = table.log.title(headline(attack, table, order, plan))
    table.forbid(*_refusals(table, order, plan))
    yield from table.turn.enter(attacker, plan.deed or verb(attack))
    unmeasured = plan.measured and not order.distances and result is None
    if unmeasured and (table.attended or not plan.distance_optional):
        table.forbid(table.turn.refusal(attacker, plan.deed or verb(attack), plan.takes))
        order = replace(order, distances=(yield from _measure(attack, table, order)))
    # Being activated can change a fighter, and the distance can change the shot.
    plan = plan_attack(attack, table, order)
    title.text = headline(attack, table, order, plan)
    if not attacker.takes_turns and attacker.id in table.tallies:
        title.outcome = f"{attacker.does('falls')} before attacking"
        return {"hits": 0}
    table.forbid(*_refusals(table, order, plan))
    table.object_to(*plan.objections)
    table.turn.pay(attacker, plan.deed or verb(attack), plan.takes)

    _log_plan(table, order, plan, by_result=result is not None)
    table.attacker, table.weapons_in_use = attacker, order.weapons
    consequences = Consequences(attack, table, order)
    if result is None:
        outcome = yield from attack.resolve(table, order, plan)
        tally = table.tally(attacker)
        tally.shots, tally.hits, tally.expected_hits = outcome.attempts, outcome.hits, float(outcome.expected_hits)
    else:
        outcome = yield from resolve_by_result(attack, table, order, plan, result, consequences)
        table.tally(attacker)  # it tells who attacked, though there is no luck to count
    consequences.apply(outcome)
    table.attacker, table.weapons_in_use = None, []
    title.outcome, title.tone = outcome.summary, "hit" if outcome.hits else "miss"
    _remember(attack, order)
    table.declared = order_words(
        order.attacker, order.targets, order.weapons, [f"{each:g}" for each in order.distances]
    )
    return {"hits": outcome.hits, **outcome.extra}


def order_words(
    attacker: Fighter, targets: list[Fighter], weapons: list[WeaponState], distances: list[str]
) -> dict[str, str]:
    words = {
        "fighter": quote(attacker.name),
        "target": ",".join(quote(target.name) for target in targets) or NOBODY,
        "weapon": "+".join(quote(weapon.label) for weapon in weapons),
        "dist": distances[0] if len(set(distances)) == 1 else ",".join(distances),
    }
    return {name: raw for name, raw in words.items() if raw}


def _log_plan(table: Table[Any], order: Order[Any], plan: Plan, by_result: bool = False) -> None:
    near = {other.id for target in order.targets for other in table.state.melee(target)}
    for name, value in vars(order.options).items():
        if isinstance(value, Some) and (strangers := table.state.by_ids(sorted(value.ids - near))):
            names = listing(each.name for each in strangers)
            table.log.warning(f"{name.replace('_', '-')} names {names}, and this attack is aimed elsewhere.")
    needs = f"Rolled on the table: {plan.chain or plan.needs}" if by_result else plan.needs
    table.log.modifier(needs + (f" ({', '.join(map(str, plan.modifiers))})" if plan.modifiers else ""))


def _measure(attack: AnyAttack, table: Table[Any], order: Order[Any]) -> Procedure[list[float]]:
    if attack.declared_before_measuring and not table.attended:
        return []
    if attack.one_distance and len(order.targets) > 1:
        return [(yield from _ask_distance(table, "the farthest target", last_distance(order.attacker, order.target)))]
    found: dict[str, float] = {}
    for target in _aimed_at(order):
        key = target.id if target else ""
        if key in order.attacker.engaged:
            found[key] = 1
        elif key not in found:
            name = target.name if target else "that point"
            found[key] = yield from _ask_distance(table, name, last_distance(order.attacker, target))
    return [found[target.id] for target in order.targets] or [found[""]]


def _ask_distance(table: Table[Any], to: str, last: float | None) -> Procedure[float]:
    unit = {"": "", '"': " (inches)"}.get(table.rules.unit, f" ({table.rules.unit})")
    hint = "Put the distance on the line, as a bare number or as dist=N."
    distance: float = yield Number(f"How far is {to}?{unit}", 0, limits.NUMBER - 1, None, last, whole=False, hint=hint)
    return distance


def _aimed_at(order: Order[Any]) -> list[Fighter | None]:
    return [*order.targets] if order.targets else [None]


def last_distance(attacker: Fighter, target: Fighter | None) -> float | None:
    try:
        return float(attacker.habits[f"distance {target.id if target else '-'}"])
    except (KeyError, ValueError):
        return None


def _remember(attack: AnyAttack, order: Order[Any]) -> None:
    habits = order.attacker.habits
    habits[f"{verb(attack)} weapon"] = "+".join(weapon.label for weapon in order.weapons)
    if order.target:
        habits["target"] = order.target.id
    if attack.one_distance and len(order.targets) > 1:
        return  # it was the distance to the farthest, whichever that is
    for place, target in enumerate(_aimed_at(order)):
        if (distance := order.distance(place)) is not None:
            habits[f"distance {target.id if target else '-'}"] = f"{distance:g}"
            if target:
                target.habits[f"distance {order.attacker.id}"] = f"{distance:g}"


def odds_in_words(odds: Odds) -> str:
    words = f"hit {percent(odds.hit)}, harm {percent(odds.harm)}, out {percent(odds.out)}"
    words += f", mean damage {float(odds.damage.mean()):.1f}"
    return f"{words}, dry {percent(odds.empty)}" if odds.empty else words


def _attack_for_odds(game: Game[Any], table: Table[Any], arguments: dict[str, Any]) -> AnyAttack:
    """Close combat, where the weapon is one that can't shoot."""
    melee, fighter = game.melee, arguments["fighter"]
    if not (melee and melee.answers_odds):
        return game.shooting
    guns = game.shooting.usable(table, fighter)
    if any(weapon is gun for weapon in arguments.get("weapon") or guns for gun in guns) or not fighter.weapons:
        return game.shooting
    known = {"dist", *(param.name.replace("-", "_") for param in _params(melee))}
    if unknown := sorted(set(arguments) - known):
        raise InputError(f"Close combat has no option {listing(unknown, 'or')}: leave it out.")
    return melee


def _odds(game: Game[Any], table: Table[Any], /, **arguments: Any) -> Result:
    attack = _attack_for_odds(game, table, arguments)
    shot = forecast(attack, table, make_order(attack, table, **arguments))
    odds = shot.odds()
    table.log.title(f"If {headline(attack, table, shot.order, shot.plan)}", odds_in_words(odds))
    _log_plan(table, shot.order, shot.plan)
    if shot.plan.measured and not shot.order.distances:
        table.log.note("No distance was given, so these odds assume that range changes nothing.")
    for refusal in shot.refusals:
        table.log.warning(f"Not allowed now: {refusal}")
    chances = {"hit": odds.hit, "harm": odds.harm, "out": odds.out, "mean": odds.damage.mean(), "empty": odds.empty}
    return {name: fraction_text(chance) for name, chance in chances.items()} | {"refusals": shot.refusals}


def fraction_text(value: Fraction) -> str:
    try:
        return str(value)
    except ValueError:
        raise InputError("These odds run to over 4,300 digits, too long to write exactly: use fewer dice.") from None
