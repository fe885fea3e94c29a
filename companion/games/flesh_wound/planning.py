"""Whether a shot is allowed, and what each weapon in it rolls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.engine.attack import Attack, Order, Plan, option
from companion.engine.kinds import Distance, Flag, Kind, Scope
from companion.engine.modifier import Modifier
from companion.engine.names import FighterGroups, Fighters
from companion.engine.syntax import split_list
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.flesh_wound.salvos import Aim, CheckOptions, Salvo, chosen_rates, plan_salvo
from companion.games.flesh_wound.schema import Rules, Weapon
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, listing, possessive


class _Points(Kind):
    """`14` or `14,20`: a distance for each further shot."""

    hint = "N,…"

    def read(self, raw: str, scope: Scope) -> list[float]:
        return [Distance().read(part, scope) for part in split_list(raw) or [""]]


def _has_several_blasts(table: Table[Rules], order: Order["ShotOptions"]) -> bool:
    blasts = all(table.rules.weapon(carried).type == "blast" for carried in order.weapons)
    return blasts and sum(chosen_rates(table, order)) > 1


@dataclass(frozen=True, eq=False, repr=False)
class ShotOptions(CheckOptions):
    unseen: bool = option(Flag(), "Normal sight is blocked", False, key="u")
    line: bool = option(Flag(), "Third Eye has a straight line", False, key="l", when=lambda _, o: o.options.unseen)
    points: list[float] | None = option(
        _Points(), "Distances to the points of later shots", key="p", when=_has_several_blasts
    )
    los: list[Fighter] | None = option(Fighters(), "Who else is in sight, for strays")
    caught: list[list[Fighter]] | None = option(FighterGroups(), "Who is under it; A,B/C is one group a shot")


@dataclass(kw_only=True, eq=False, repr=False)
class ShotPlan(Plan):
    salvos: list[Salvo]


AnyShooting = Attack[ShotOptions, ShotPlan]


def _places(order: Order[ShotOptions]) -> list[tuple[Fighter | None, float | None]]:
    """Where the shots are aimed, in order, and how far away: at each target, and then at each further point."""
    named: list[Fighter | None] = [*order.targets] or [None]
    places = [(target, order.distance(place)) for place, target in enumerate(named)]
    return [*places, *((None, distance) for distance in order.options.points or [])]


def _aims(shooting: AnyShooting, table: Table[Rules], order: Order[ShotOptions], carried: WeaponState) -> list[Aim]:
    # The odds of a shot at a point are for the first who is said to be caught.
    caught = next((fighter for group in order.options.caught or [] for fighter in group), None)
    aims = []
    for target, distance in _places(order):
        alone = replace(order, distances=[] if distance is None else [distance])
        effects = shooting.effects(table, alone, target if order.targets else caught, carried)
        steps = _range_steps(table, table.rules.weapon(carried), distance)
        aims.append(Aim(target, effects, [*order.options.modifiers(), *steps]))
    return aims


def plan_shot(shooting: AnyShooting, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
    shooter, options, rules = order.attacker, order.options, table.rules
    weapons = [rules.weapon(carried) for carried in order.weapons]
    heavy = any(weapon.weight == "heavy" for weapon in weapons)
    cost = rules.turn.deeds["shoot-heavy" if heavy else "shoot"].takes.get("action", 0)
    actions = table.turn.left(shooter)["action"]
    hurried = heavy and 0 < actions < cost

    skill = rules.stats(shooter).bs
    places = len(_places(order))
    if places > 1 and any(weapon.type != "blast" for weapon in weapons):
        raise InputError("Only the shots of a blast weapon can be aimed apart: name one target.")
    salvos: list[Salvo] = []
    for carried, weapon, rate in zip(order.weapons, weapons, chosen_rates(table, order), strict=True):
        aims = _aims(shooting, table, order, carried)
        aims = aims[sum(salvo.rate for salvo in salvos) :] or aims[-1:]
        if hurried:
            aims[0].effects.note("heavy with one action")
        disadvantage = options.disadvantage or hurried
        salvos.append(
            plan_salvo(
                rules, weapon, aims, rate=rate, skill=skill, advantage=options.advantage, disadvantage=disadvantage
            )
        )
    refusals = [*_sight_refusals(shooting, table, order), *_refusals(table, order, weapons)]
    if places > max(1, shots := sum(salvo.rate for salvo in salvos)):
        refusals.append(f"That aims at {places} places, with {count_of(shots, 'shot')}.")
    markers = sum({"blast": salvo.rate, "template": 1}.get(salvo.weapon.type, 0) for salvo in salvos)
    if len(options.caught or []) > markers:
        raise InputError("caught has more groups than there are blasts or templates: take the spare ones out.")
    if options.unseen and (seeing := _sees_by(shooting, table, order)):
        salvos[0].first.aim.effects.note(f"unseen, but for {seeing}")
    shown = dict.fromkeys(
        modifier for salvo in salvos for check in salvo.checks for modifier in check.aim.effects.shown
    )
    return ShotPlan(
        salvos=salvos,
        needs="; then ".join(salvo.needs for salvo in salvos),
        chain=_chain(salvos),
        most=sum(salvo.most_damage for salvo in salvos),
        modifiers=[Modifier(0, f"BS {skill}"), *shown],
        refusals=refusals,
        mode="×" + "+".join(str(salvo.rate) for salvo in salvos),
        measured=any(weapon.type != "template" for weapon in weapons),
        deed="shoot-heavy" if heavy else "shoot",
        takes={"action": actions} if hurried else None,
    )


def _chain(salvos: list[Salvo]) -> str:
    chains = [salvo.chain for salvo in salvos]
    if len(chains) > 1 and len(set(chains)) == 1:
        return f"Each weapon, {chains[0]}"
    return "; then ".join(chains)


def _range_steps(table: Table[Rules], weapon: Weapon, distance: float | None) -> list[Modifier]:
    if weapon.type == "template" or not weapon.range or distance is None or distance < weapon.range:
        return []
    penalty = int(distance // weapon.range) * table.rules.numbers.range_penalty
    return [Modifier(-penalty, f"for {table.rules.distance(distance)} at Range {weapon.range:g}", name="range")]


def _sees_by(shooting: AnyShooting, table: Table[Rules], order: Order[ShotOptions]) -> str:
    """The rule that lets each of these weapons fire without sight, if one does."""
    every = [shooting.effects(table, order, order.target, carried) for carried in order.weapons]
    names = [effects.ignored_by("sight", "attack") for effects in every]
    return names[0] if all(names) else ""


def _sight_refusals(shooting: AnyShooting, table: Table[Rules], order: Order[ShotOptions]) -> Iterator[str]:
    if not order.options.unseen or _sees_by(shooting, table, order):
        return
    if rule := _sees_by(shooting, table, replace(order, options=replace(order.options, line=True))):
        yield f"{rule} needs a straight line to the target: confirm it with line."
    else:
        yield f"The target must be in sight, and {order.attacker.name} has no Third Eye."


def _refusals(table: Table[Rules], order: Order[ShotOptions], weapons: list[Weapon]) -> Iterator[str]:
    shooter, target, options = order.attacker, order.target, order.options
    if target and target.side == shooter.side and any(weapon.type == "firearm" for weapon in weapons):
        yield f"A firearm is aimed at an enemy, and {target.name} is on {possessive(shooter.name)} side."
    if len(weapons) > 1 and any(weapon.weight == "heavy" for weapon in weapons):
        yield "Heavy weapons can't be paired."
    if shooter.engaged and any(weapon.weight != "pistol" for weapon in weapons):
        yield f"{shooter.name} is engaged, and can shoot only a pistol."
    elif shooter.engaged and not all(each and each.id in shooter.engaged for each, _ in _places(order)):
        foes = listing((foe.name for foe in table.state.by_ids(shooter.engaged)), "or")
        yield f"{shooter.name} is engaged, and can shoot only at {foes}."
    caught = [each for group in options.caught or [] for each in group]
    yield from filter(None, (table.absence(each) for each in caught if not each.fielded))
