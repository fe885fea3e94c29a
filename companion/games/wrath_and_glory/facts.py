"""What the plain names in an attack's effects read."""

from typing import Any, Literal

from companion.engine.attack import Order
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.harm import is_mob
from companion.games.wrath_and_glory.options import AIM_DIE, BlowOptions, ShotOptions
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.stances import AIMING, BRACED
from companion.model.fighter import Fighter

Band = Literal["", "short", "medium", "long", "beyond"]


def range_band(weapon: Weapon, distance: float | None) -> Band:
    if distance is None or not isinstance(weapon.range, list):
        return ""
    short, medium, long = weapon.range
    if distance <= short:
        return "short"
    if distance <= medium:
        return "medium"
    return "long" if distance <= long else "beyond"


def farthest(order: Order[Any]) -> float | None:
    """One distance serves for all targets."""
    return max(order.distances, default=None)


def aim_taken(order: Order[ShotOptions]) -> str | None:
    """The kind of Aim that was declared with the shot or before it."""
    return order.options.aim or (AIM_DIE if AIMING.get(order.attacker) else None)


def attack_facts(order: Order[Any], target: Fighter | None) -> dict[str, object]:
    options: BlowOptions = order.options
    facts: dict[str, object] = {
        "braced": options.brace or order.attacker.has(BRACED),
        "targets": len(order.targets),
    }
    if target:
        facts["mob"] = is_mob(target)
        facts["cover"] = 2 if target in options.full_cover else int(target in options.cover)
    return facts


def shot_facts(rules: Rules, order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
    band = range_band(as_loaded(rules, order.weapon), farthest(order))
    return attack_facts(order, target) | {
        "distance": farthest(order),
        "short_range": band == "short",
        "long_range": band == "long",
        "aim": aim_taken(order) == AIM_DIE and not order.attacker.engaged,
    }
