"""Whether a shot is allowed, and what each weapon in it rolls."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from companion.engine.attack import Mode, Order, Plan, option
from companion.engine.kinds import Flag, ListOf, Whole
from companion.engine.modifier import Modifier, total
from companion.engine.names import FighterGroups, Fighters
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.flesh_wound.checks import Check, edge_of
from companion.games.flesh_wound.schema import Rules, Weapon
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, listing, possessive


@dataclass(frozen=True)
class CheckOptions:
    advantage: bool = option(Flag(), "Advantage: the better of two dice", False, key="a")
    disadvantage: bool = option(Flag(), "Disadvantage: the worse of two dice", False, key="d")
    mod: int = option(Whole(-20, 20), "A modifier, such as -1 for cover", 0, key="o")
    rof: list[int] | None = option(ListOf(Whole(1, 100)), "The Rate of Fire; for a pair, one each")

    def modifiers(self) -> list[Modifier]:
        return [Modifier(self.mod, "from the players")] if self.mod else []


@dataclass(frozen=True)
class ShotOptions(CheckOptions):
    unseen: bool = option(Flag(), "Normal sight is blocked", False, key="u")
    line: bool = option(Flag(), "Third Eye has a straight line", False, key="l", when=lambda _, o: o.options.unseen)
    los: list[Fighter] | None = option(Fighters(), "Who else is in sight, for strays")
    caught: list[list[Fighter]] | None = option(FighterGroups(), "Who is under it; A,B/C is one group a shot")


@dataclass(frozen=True)
class Salvo:
    """One weapon's part in a shot."""

    carried: WeaponState
    weapon: Weapon
    rate: int
    check: Check


@dataclass(kw_only=True)
class ShotPlan(Plan):
    salvos: list[Salvo]


def plan_shot(table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
    shooter, options, rules = order.attacker, order.options, table.rules
    weapons = [rules.weapon(carried) for carried in order.weapons]
    heavy = any(weapon.weight == "heavy" for weapon in weapons)
    cost = rules.turn.deeds["shoot-heavy" if heavy else "shoot"].takes.get("action", 0)
    actions = table.turn.left(shooter)["action"]
    hurried = heavy and 0 < actions < cost
    edge = edge_of(options.advantage, options.disadvantage or hurried)

    skill = rules.stats(shooter).bs
    modifiers = [Modifier(0, f"BS {skill}"), *options.modifiers()]
    salvos = []
    for carried, weapon, rate in zip(order.weapons, weapons, chosen_rates(table, order), strict=True):
        distance = _range_steps(table, weapon, order.distance())
        check = Check(rules.settings, skill + options.mod + total(distance), edge)
        salvos.append(Salvo(carried, weapon, rate, check))
        modifiers += [modifier for modifier in distance if modifier not in modifiers]
    if hurried:
        modifiers.append(Modifier(0, "heavy with one action"))
    if options.advantage and not edge:
        modifiers.append(Modifier(0, "advantage and disadvantage cancel"))
    return ShotPlan(
        salvos=salvos,
        needs="; then ".join(f"{count_of(salvo.rate, 'check')} at {salvo.check.needs}" for salvo in salvos),
        modifiers=modifiers,
        refusals=list(_refusals(table, order, weapons)),
        mode="×" + "+".join(str(salvo.rate) for salvo in salvos),
        measured=any(weapon.type != "template" for weapon in weapons),
        deed="shoot-heavy" if heavy else "shoot",
        takes={"action": actions} if hurried else None,
    )


def _range_steps(table: Table[Rules], weapon: Weapon, distance: float | None) -> list[Modifier]:
    if weapon.type == "template" or not weapon.range or distance is None or distance < weapon.range:
        return []
    penalty = int(distance // weapon.range) * table.rules.numbers.range_penalty
    return [Modifier(-penalty, f"for {table.rules.distance(distance)} at Range {weapon.range:g}")]


def rate_modes(table: Table[Rules], order: Order[Any]) -> list[Mode]:
    every = product(*(table.rules.weapon(weapon).rates for weapon in order.weapons)) if order.weapons else ()
    return [Mode("RoF " + "+".join(map(str, rates)), {"rof": ",".join(map(str, rates))}) for rates in every]


def chosen_rates(table: Table[Rules], order: Order[Any]) -> list[int]:
    weapons = [table.rules.weapon(carried) for carried in order.weapons]
    wanted: list[int] | None = order.options.rof
    if not wanted:
        return [weapon.rates[0] for weapon in weapons]
    if len(wanted) > len(weapons):
        raise InputError("rof takes one Rate of Fire for each weapon that is used.")
    if len(wanted) < len(weapons) and any(wanted[0] in weapon.rates for weapon in weapons):
        return [wanted[0] if wanted[0] in weapon.rates else weapon.rates[0] for weapon in weapons]
    for carried, weapon, rate in zip(order.weapons, weapons, wanted, strict=False):
        if rate not in weapon.rates:
            listed = listing(map(str, weapon.rates), "or")
            raise InputError(f"{table.weapon_of(order.attacker, carried)} has Rate of Fire {listed}, not {rate}.")
    return wanted


def _refusals(table: Table[Rules], order: Order[ShotOptions], weapons: list[Weapon]) -> Iterator[str]:
    shooter, target, options = order.attacker, order.target, order.options
    if options.unseen and "third-eye" not in shooter.traits:
        yield f"The target must be in sight, and {shooter.name} has no Third Eye."
    elif options.unseen and not options.line:
        yield "Third Eye needs a straight line to the target: confirm it with line."
    if target and target.side == shooter.side and any(weapon.type == "firearm" for weapon in weapons):
        yield f"A firearm is aimed at an enemy, and {target.name} is on {possessive(shooter.name)} side."
    if len(weapons) > 1 and any(weapon.weight == "heavy" for weapon in weapons):
        yield "Heavy weapons can't be paired."
    if shooter.engaged and any(weapon.weight != "pistol" for weapon in weapons):
        yield f"{shooter.name} is engaged, and can shoot only a pistol."
    elif shooter.engaged and not (target and target.id in shooter.engaged):
        foes = listing((foe.name for foe in table.state.by_ids(shooter.engaged)), "or")
        yield f"{shooter.name} is engaged, and can shoot only at {foes}."
    caught = [each for group in options.caught or [] for each in group]
    yield from filter(None, (table.absence(each) for each in caught if not each.fielded))
