"""A shot's options, and whom a warrior may shoot at."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.engine.attack import Order, option
from companion.engine.kinds import Distance, Flag, Whole
from companion.engine.modifier import Modifier, total
from companion.engine.names import FighterName, Fighters, ForSome, Some, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import HIDDEN, enemy_refusal, is_down
from companion.model.fighter import Fighter
from companion.text import possessive


def _has_closest(table: Table[Rules], order: "Order[ShotOptions]") -> bool:
    return order.options.closest is not None


def _is_elevated(table: Table[Rules], order: "Order[ShotOptions]") -> bool:
    return _has_closest(table, order) and order.options.elevated


@dataclass(frozen=True)
class ShotOptions:
    cover: Some = option(ForSome(), "The target is partly hidden", Some(), key="c")
    smoke: Some = option(ForSome(), "The target is in smoke", Some(), key="k")
    moved: float | None = option(Distance(), "Inches that the shooter moved", key="v")
    closest: Fighter | None = option(FighterName(enemies), "The closest enemy, if it is another", key="l")
    closest_cover: bool = option(Flag(), "The closest enemy is in cover", False, key="x", when=_has_closest)
    closest_smoke: bool = option(Flag(), "The closest enemy is in smoke", False, key="z", when=_has_closest)
    elevated: bool = option(Flag(), "The shooter is up high", False, key="e", when=_has_closest)
    near: bool = option(Flag(), "A visible enemy is near the shooter", False, key="n", when=_is_elevated)
    unseen: Some = option(ForSome(), "No line of sight, or an ally blocks it", Some(), key="u")
    mod: int = option(Whole(-20, 20), "Any other modifier to hit", 0, key="o")
    quick: bool = option(Flag(), "Quick Shot: more shots, each harder", False)
    caught: list[Fighter] | None = option(Fighters(), "Who is under the template")


def target_modifiers(
    table: Table[Rules], shooter: Fighter, target: Fighter, cover: bool, smoke: bool
) -> list[Modifier]:
    """What makes this warrior harder or easier to shoot than another."""
    amounts, found = table.rules.modifiers, []
    if cover:
        ignored = "crack-shot" in shooter.traits
        found.append(Modifier(0, "Crack Shot ignores cover") if ignored else Modifier(amounts.cover, "cover"))
    if "dodge" in target.traits:
        found.append(Modifier(0, "no Dodge while down") if is_down(target) else Modifier(amounts.dodge, "Dodge"))
    if smoke:
        found.append(Modifier(amounts.smoke, "smoke"))
    if toughness := table.rules.stats(target).t:
        found.append(Modifier(toughness, "Toughness"))
    return found


def modifiers_against(table: Table[Rules], order: Order[ShotOptions], target: Fighter) -> list[Modifier]:
    return target_modifiers(table, order.attacker, target, target in order.options.cover, target in order.options.smoke)


def melee_around(table: Table[Rules], shooter: Fighter, target: Fighter) -> tuple[Fighter, ...]:
    """Those on whom a hit may land, where the target is in close combat."""
    members = tuple(warrior for warrior in table.state.melee(target) if warrior is not shooter)
    return members if len(members) > 1 else ()


def target_refusals(table: Table[Rules], order: Order[ShotOptions], target: Fighter) -> Iterator[str | None]:
    shooter = order.attacker
    yield enemy_refusal(table, shooter, target)
    if target in order.options.unseen:
        yield f"{shooter.name} needs a line of sight to {target.name}, and not through an ally."
    if friend := _friend_in_melee(table, shooter, target):
        yield f"{target.name} is in close combat with {friend.name}: never shoot into your own warriors' melee."
    yield _closest_refusal(table, order, target)


def _friend_in_melee(table: Table[Rules], shooter: Fighter, target: Fighter) -> Fighter | None:
    others = (each for each in melee_around(table, shooter, target) if each is not target)
    return next((each for each in others if each.side == shooter.side), None)


def _closest_refusal(table: Table[Rules], order: Order[ShotOptions], target: Fighter) -> str | None:
    shooter, options, closest = order.attacker, order.options, order.options.closest
    if closest is None or closest is target:
        return None
    if closest.side == shooter.side:
        raise InputError(
            f"closest names the closest enemy, and {closest.name} is in {possessive(shooter.name)} own warband."
        )
    if _may_be_passed_over(table, shooter, closest) or (options.elevated and not options.near):
        return None
    # A bare `cover` speaks of the targets alone.
    targeted = any(each is closest for each in order.targets)
    cover, smoke = (closest in some if targeted else closest.id in some.ids for some in (options.cover, options.smoke))
    nearer = total(
        target_modifiers(table, shooter, closest, cover or options.closest_cover, smoke or options.closest_smoke)
    )
    farther = total(modifiers_against(table, order, target))
    if nearer < 0 and farther >= nearer:
        return None
    rule = f"{shooter.name} must shoot at the closest enemy, {closest.name}"
    rule += f": {target.name} is harder to hit ({farther:+d} against {nearer:+d})." if nearer < 0 else "."
    near = table.rules.distance(table.rules.combat.near)
    return rule + f" Height gives no choice with an enemy within {near}." * options.elevated


def _may_be_passed_over(table: Table[Rules], shooter: Fighter, closest: Fighter) -> bool:
    gone = not closest.in_play or table.state.has_withdrawn(closest.side)
    return gone or is_down(closest) or closest.has(HIDDEN) or _friend_in_melee(table, shooter, closest) is not None
