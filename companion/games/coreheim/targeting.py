"""A shot's options, and whom a warrior may shoot at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from companion.engine.attack import Order, option
from companion.engine.effects import Effects
from companion.engine.kinds import Distance, Flag, Whole
from companion.engine.modifier import Modifier, total
from companion.engine.names import FighterName, Fighters, ForSome, Some, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strikes import toughness
from companion.games.coreheim.warriors import HIDDEN, enemy_refusal, is_down
from companion.model.fighter import Fighter
from companion.text import possessive


def _has_closest(table: Table[Rules], order: "Order[ShotOptions]") -> bool:
    return order.options.closest is not None


def _height_matters(table: Table[Rules], order: "Order[ShotOptions]") -> bool:
    conditions = (effect.when for source in table.rules.sources(order.attacker) for effect in source.effects)
    return _has_closest(table, order) or any(when and "elevated" in when.names for when in conditions)


def _is_elevated(table: Table[Rules], order: "Order[ShotOptions]") -> bool:
    return order.options.elevated and _height_matters(table, order)


@dataclass(frozen=True, eq=False, repr=False)
class ShotOptions:
    cover: Some = option(ForSome(), "The target is partly hidden", Some(), key="c")
    smoke: Some = option(ForSome(), "The target is in smoke", Some(), key="k")
    moved: float | None = option(Distance(), "Inches that the shooter moved", key="v")
    closest: Fighter | None = option(FighterName(enemies), "The closest enemy, if it is another", key="l")
    closest_cover: bool = option(Flag(), "The closest enemy is in cover", False, key="x", when=_has_closest)
    closest_smoke: bool = option(Flag(), "The closest enemy is in smoke", False, key="z", when=_has_closest)
    elevated: bool = option(Flag(), "The shooter is up high", False, key="e", when=_height_matters)
    near: bool = option(Flag(), "A visible enemy is near the shooter", False, key="n", when=_is_elevated)
    unseen: Some = option(ForSome(), "No line of sight, or an ally blocks it", Some(), key="u")
    mod: int = option(Whole(-20, 20), "Any other modifier to hit", 0, key="o")
    quick: bool = option(Flag(), "Quick Shot: more shots, each harder", False)
    caught: list[Fighter] | None = option(Fighters(), "Who is under the template")

    def in_cover(self, warrior: Fighter, targets: list[Fighter]) -> bool:
        return self._holds(self.cover, self.closest_cover, warrior, targets)

    def in_smoke(self, warrior: Fighter, targets: list[Fighter]) -> bool:
        return self._holds(self.smoke, self.closest_smoke, warrior, targets)

    def _holds(self, some: Some, for_closest: bool, warrior: Fighter, targets: list[Fighter]) -> bool:
        # A bare `cover` speaks of those who are shot at, and so not of a closest enemy that is passed over.
        if warrior is self.closest and not any(each is warrior for each in [*targets, *(self.caught or [])]):
            return for_closest or warrior.id in some.ids
        return warrior in some


def target_modifiers(rules: Rules, order: Order[ShotOptions], target: Fighter) -> list[Modifier]:
    """The game's own reasons why this warrior is harder or easier to shoot than another."""
    options = order.options
    return _modifiers(rules, target, options.in_cover(target, order.targets), options.in_smoke(target, order.targets))


def _modifiers(rules: Rules, target: Fighter, cover: bool, smoke: bool) -> list[Modifier]:
    found = []
    if cover:
        found.append(Modifier(rules.modifiers.cover, "cover", name="cover"))
    if smoke:
        found.append(Modifier(rules.modifiers.smoke, "smoke", name="smoke"))
    return found + toughness(rules, target)


def melee_around(table: Table[Rules], shooter: Fighter, target: Fighter) -> list[Fighter]:
    """Those on whom a hit may land: the target alone, unless it is in close combat."""
    return [warrior for warrior in table.state.melee(target) if warrior is not shooter] or [target]


def target_refusals(
    table: Table[Rules], order: Order[ShotOptions], target: Fighter, effects_on: Callable[[Fighter], Effects]
) -> Iterator[str | None]:
    shooter, options = order.attacker, order.options
    yield enemy_refusal(table, shooter, target)
    if target in options.unseen:
        yield f"{shooter.name} needs a line of sight to {target.name}, and not through an ally."
    friend = friend_in_melee(table, shooter, target)
    if friend and table.rules.weapon(order.weapon).range != "template":
        yield f"{target.name} is in close combat with {friend.name}: never shoot into your own warriors' melee."

    def penalty(warrior: Fighter) -> int:
        cover, smoke = options.in_cover(warrior, order.targets), options.in_smoke(warrior, order.targets)
        if warrior is options.closest:
            cover, smoke = cover or options.closest_cover, smoke or options.closest_smoke
        return penalty_to_hit(effects_on(warrior), _modifiers(table.rules, warrior, cover, smoke))

    closest = options.closest
    if closest and closest is not target and not effects_on(target).ignored_by("closest", "hit"):
        passed_over = friend_in_melee(table, shooter, closest) is not None
        yield closest_refusal(table, shooter, target, closest, penalty, options.elevated, options.near, passed_over)


def friend_in_melee(table: Table[Rules], shooter: Fighter, target: Fighter) -> Fighter | None:
    others = (each for each in melee_around(table, shooter, target) if each is not target)
    return next((each for each in others if each.side == shooter.side), None)


def penalty_to_hit(effects: Effects, own: list[Modifier]) -> int:
    """The sum of the modifiers that are the target's own doing."""
    borne = (each for each in effects.at("hit") if each.effect.add and each.effect.bearer == "target")
    added = [Modifier(each.whole("add"), each.source.name) for each in borne]
    return total(effects.heed("hit", [*own, *added]))


def closest_refusal(
    table: Table[Rules],
    shooter: Fighter,
    target: Fighter,
    closest: Fighter,
    penalty: Callable[[Fighter], int],
    elevated: bool,
    near: bool,
    passed_over: bool = False,
) -> str | None:
    """`passed_over` is for a closest enemy that this kind of attack can't be aimed at."""
    if closest.side == shooter.side:
        raise InputError(
            f"closest names the closest enemy, and {closest.name} is in {possessive(shooter.name)} own warband."
        )
    gone = not closest.in_play or table.state.has_withdrawn(closest.side)
    if gone or passed_over or is_down(closest) or closest.has(HIDDEN) or (elevated and not near):
        return None
    nearer, farther = penalty(closest), penalty(target)
    if nearer < 0 and farther >= nearer:
        return None
    rule = f"{shooter.name} must shoot at the closest enemy, {closest.name}"
    rule += f": {target.name} is harder to hit ({farther:+d} against {nearer:+d})." if nearer < 0 else "."
    if elevated:
        rule += f" Height gives no choice with an enemy within {table.rules.distance(table.rules.combat.near)}."
    return rule
